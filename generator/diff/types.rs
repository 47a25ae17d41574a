//! Whether an element has the same Rust type in both crates.

use crate::plan::{Direction, Plan, Ty};

/// Whether two types are the same lists, maps and tuples around leaves that `same_leaf` accepts.
pub fn same_shape(old: &Ty, new: &Ty, direction: Direction, same_leaf: &mut impl FnMut(&Ty, &Ty) -> bool) -> bool {
    let (old, new) = if direction == Direction::Output { (old.unplain(), new.unplain()) } else { (old, new) };
    match (old, new) {
        (Ty::List(old), Ty::List(new))
        | (Ty::Map(old), Ty::Map(new))
        | (Ty::Set(old), Ty::Set(new))
        | (Ty::Plain(old), Ty::Plain(new)) => same_shape(old, new, direction, same_leaf),
        // A set is written as a list.
        (Ty::List(old), Ty::Set(new)) | (Ty::Set(old), Ty::List(new)) if direction == Direction::Input => {
            same_shape(old, new, direction, same_leaf)
        }
        (Ty::Tuple(old), Ty::Tuple(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same_shape(old, new, direction, same_leaf))
        }
        _ => same_leaf(old, new),
    }
}

/// Whether a program spells both types alike.
pub fn same_leaf(plans: [&Plan<'_>; 2], old: &Ty, new: &Ty, direction: Direction) -> bool {
    match (plans[0].path_of(old, direction), plans[1].path_of(new, direction)) {
        (Some(old), Some(new)) => {
            (&old.name, &old.scope, old.space, &old.placement.module)
                == (&new.name, &new.scope, new.space, &new.placement.module)
                && old.placement.foreign == new.placement.foreign
                && (old.is_local() || old.placement.krate == new.placement.krate)
        }
        (None, None) => old == new,
        _ => false,
    }
}
