//! Whether a member has the same Rust type in both crates, and how that type is shown.

use super::api::{Member, Slot};
use crate::plan::{Path, Plan, Readable, Side, Spelling, Ty};

/// Whether two types are the same lists, maps and tuples around leaves that `same_leaf` accepts.
pub fn same_shape(old: &Ty, new: &Ty, side: Side, same_leaf: &mut impl FnMut(&Ty, &Ty) -> bool) -> bool {
    let (old, new) = if side == Side::Output { (old.unplain(), new.unplain()) } else { (old, new) };
    match (old, new) {
        (Ty::List(old), Ty::List(new))
        | (Ty::Map(old), Ty::Map(new))
        | (Ty::Set(old), Ty::Set(new))
        | (Ty::Plain(old), Ty::Plain(new)) => same_shape(old, new, side, same_leaf),
        // A set is written as a list.
        (Ty::List(old), Ty::Set(new)) | (Ty::Set(old), Ty::List(new)) if side == Side::Input => {
            same_shape(old, new, side, same_leaf)
        }
        (Ty::Tuple(old), Ty::Tuple(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same_shape(old, new, side, same_leaf))
        }
        _ => same_leaf(old, new),
    }
}

/// Whether a program spells both types alike.
pub fn same_leaf(plans: [&Plan<'_>; 2], old: &Ty, new: &Ty, side: Side) -> bool {
    match (plans[0].path_of(old, side), plans[1].path_of(new, side)) {
        (Some(old), Some(new)) => {
            (&old.name, &old.scope, old.space, &old.home.module) == (&new.name, &new.scope, new.space, &new.home.module)
                && old.home.foreign == new.home.foreign
                && (old.is_local() || old.home.krate == new.home.krate)
        }
        (None, None) => old == new,
        _ => false,
    }
}

/// Generated items by their bare names.
struct Short;

impl Spelling for Short {
    fn item(&self, path: &Path) -> String {
        path.name.clone()
    }
}

/// The member's type, with the `Option` and whatever else a reader finds around it.
pub fn spell(plan: &Plan<'_>, member: &Member<'_>, with_paths: bool) -> String {
    let side = member.slot.side();
    let ty = match &member.ty {
        Some(ty) if with_paths => plan.spell(ty, side, &Readable),
        Some(ty) => plan.spell(ty, side, &Short),
        None => "()".to_owned(),
    };
    let wrap = |outer: Option<&str>, ty: String| outer.map_or_else(|| ty.clone(), |outer| format!("{outer}<{ty}>"));
    let option = (member.optional && side == Side::Output).then_some("Option");
    match member.slot {
        Slot::Field => wrap(option, wrap(member.wrapper, ty)),
        _ => wrap(member.wrapper, wrap(option, ty)),
    }
}

/// The old type and the new one, as briefly as tells them apart.
pub fn spell_both(plans: [&Plan<'_>; 2], old: &Member<'_>, new: &Member<'_>) -> [String; 2] {
    let both = |with_paths| [spell(plans[0], old, with_paths), spell(plans[1], new, with_paths)];
    let short = both(false);
    if short[0] == short[1] { both(true) } else { short }
}
