//! Which properties each nested type belongs to. Its name often does not say, and most have no description.

use foldhash::HashMap;

use super::links::Rustdoc;
use crate::docs::{Item, Medium, bare, linked};
use crate::plan::{Direction, Field, Function, Object, Plan, Role, Ty};

/// More lines than this are folded, since the type's methods come below them.
const UNFOLDED_LINES: usize = 8;

/// For each object, enum and union, the places whose type it is or is within.
pub struct Holders<'p, 'a>(HashMap<Ty, Vec<Holder<'p, 'a>>>);

#[derive(Clone, Copy)]
enum Holder<'p, 'a> {
    Property(&'p Object<'a>, &'p Field<'a>),
    Result(&'p Function<'a>),
}

impl<'p, 'a> Holders<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>) -> Self {
        let mut holders = Self(HashMap::default());
        for object in &plan.objects {
            // The state given to `get` mostly repeats the inputs, and is named only where it does not.
            let inputs = || plan.resource(object.token).map(|resource| &plan[resource.inputs]);
            let repeated = (object.role == Role::ResourceState).then(inputs).flatten();
            let is_repeat = |field: &Field<'_>| repeated?.field(field.wire()).filter(|input| input.ty == field.ty);
            for field in object.fields.iter().filter(|field| is_repeat(field).is_none()) {
                holders.add(plan, &field.ty, Holder::Property(object, field));
            }
        }
        for function in plan.callables() {
            function.returns.iter().for_each(|ty| holders.add(plan, ty, Holder::Result(function)));
        }
        holders
    }

    fn add(&mut self, plan: &Plan<'_>, ty: &Ty, holder: Holder<'p, 'a>) {
        ty.each_leaf(&mut |leaf| {
            if matches!(leaf, Ty::Object(_) | Ty::Enum(_) | Ty::Union(_)) {
                self.0.entry(leaf.clone()).or_default().push(holder);
            }
            if let Ty::Union(id) = leaf {
                plan[*id].members.iter().for_each(|member| self.add(plan, &member.ty, holder));
            }
        });
    }

    /// The places where an object is written, or read; if there is none, the others.
    pub fn of(&self, ty: &Ty, direction: Direction, at: &Rustdoc<'_>) -> String {
        let other = if direction == Direction::Input { Direction::Output } else { Direction::Input };
        Some(self.text(ty, &[direction], at))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| self.text(ty, &[other], at))
    }

    /// The places of an enum or a union, which is the same type whether it is written or read.
    pub fn of_either(&self, ty: &Ty, at: &Rustdoc<'_>) -> String {
        self.text(ty, &[Direction::Input, Direction::Output], at)
    }

    /// A sentence for each place, on a line of its own so that a new property changes no other.
    fn text(&self, ty: &Ty, directions: &[Direction], at: &Rustdoc<'_>) -> String {
        let holders = self.0.get(ty).into_iter().flatten();
        let sentences =
            holders.flat_map(|holder| directions.iter().filter_map(|direction| holder.sentence(ty, *direction, at)));
        let mut lines: Vec<_> = sentences.collect();
        lines.sort_unstable();
        lines.dedup();
        match (lines.len(), lines.join("\n")) {
            (0..=UNFOLDED_LINES, text) => text,
            (_, text) => {
                format!("<details><summary>The properties that have this type</summary>\n\n{text}\n\n</details>")
            }
        }
    }
}

impl Holder<'_, '_> {
    /// As in "An item of `shelves` in `KilnArgs`.", if the holder has it in that direction.
    fn sentence(self, ty: &Ty, direction: Direction, at: &Rustdoc<'_>) -> Option<String> {
        let own = at.plan.path_of(ty, direction).filter(|own| own.scope.is_some());
        let link = |item: Item<'_>| match item.path() {
            // The blocks of one Terraform item share a file, so no path is needed. A `Copy` could also be the derive macro.
            path if own.is_some_and(|own| own.scope == path.scope) => format!("[`type@{}`]", path.name),
            path => linked(bare(&path.name), at.item(item)),
        };
        let (whole, place) = match self {
            Self::Result(_) if direction == Direction::Input => return None,
            Self::Result(function) if function.model.is_method => {
                (function.returns.as_ref()?, format!("what the method `{}` returns", bare(&function.path.name)))
            }
            Self::Result(function) => {
                (function.returns.as_ref()?, format!("what {} returns", link(Item::Function(&function.path))))
            }
            Self::Property(object, field) => {
                let is_there =
                    if direction == Direction::Input { field.property.is_written() } else { field.property.is_read() };
                let owner = match (object.role, direction) {
                    _ if !is_there => return None,
                    (Role::ResourceOutputs, Direction::Output) => {
                        link(Item::Resource(&at.plan.resource(object.token)?.path))
                    }
                    (Role::Config, Direction::Output) => "`config`".to_owned(),
                    (Role::FunctionInputs, Direction::Input) if object.args.is_none() => {
                        link(Item::Function(&at.plan.function(object.token)?.path))
                    }
                    _ => link(Item::Type(object.path(direction)?)),
                };
                (&field.ty, format!("`{}` in {owner}", bare(&field.name)))
            }
        };
        let relation = match whole.unplain() {
            whole if whole == ty => "The type",
            Ty::Union(_) => "One form",
            Ty::Map(_) => "A value",
            _ => "An item",
        };
        Some(format!("{relation} of {place}."))
    }
}
