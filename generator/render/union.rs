//! Unions: an enum to read, which as a setter's slot also takes each of its members directly.

use std::collections::BTreeSet;

use askama::Template;

use super::append;
use super::file::File;
use super::syntax::literal;
use crate::plan::{self, Member, Side, Spelling, Ty};

#[derive(Template)]
#[template(path = "rust/union.rs.j2", escape = "none")]
struct Union<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Union<'a>,
    name: &'t str,
    /// The union's own, then a marker for the items wherever several members are lists, or maps.
    slots: Vec<Slot>,
}

/// A type that a setter's argument has to fit.
#[derive(Default)]
struct Slot {
    name: String,
    /// The kinds of leaf that it takes.
    kinds: BTreeSet<String>,
    /// `ListSlot` or `MapSlot`, and the slot of their items.
    containers: Vec<(&'static str, String)>,
}

pub fn render<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Union<'a>) {
    let mut slots = Vec::new();
    if !item.takes_anything() {
        add_slot(file, item.path.name.clone(), item.members.iter().map(|member| &member.ty).collect(), &mut slots);
    }
    append(text, &Union { file, item, name: &item.path.name, slots });
}

impl Union<'_, '_, '_> {
    fn held(&self, member: &Member<'_>) -> String {
        let ty = self.file.plan.spell(&member.ty, Side::Output, self.file);
        if member.boxed { format!("{}<{ty}>", self.file.prelude("Box")) } else { ty }
    }
}

fn add_slot<'p>(file: &File<'p, '_>, name: String, mut members: Vec<&'p Ty>, slots: &mut Vec<Slot>) {
    let index = slots.len();
    slots.push(Slot::default());
    let (mut kinds, mut lists, mut maps) = (BTreeSet::new(), Vec::new(), Vec::new());
    while let Some(member) = members.pop() {
        match member.unplain() {
            Ty::List(item) => lists.push(&**item),
            Ty::Map(item) => maps.push(&**item),
            leaf => {
                kinds.insert(file.slot(leaf));
                match leaf {
                    Ty::Number => kinds.extend([file.slot(&Ty::Integer)]),
                    Ty::Asset => kinds.extend([file.slot(&Ty::Archive)]),
                    Ty::Union(id) => members.extend(file.plan[*id].members.iter().map(|member| &member.ty)),
                    // Another crate's output struct names only itself as its kind, if we supply the writing half.
                    Ty::Object(id) if file.plan[*id].args.as_ref().is_some_and(plan::Path::is_local) => {
                        kinds.extend(
                            file.plan[*id].output.iter().filter(|path| !path.is_local()).map(|path| file.item(path)),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
    let mut containers = Vec::new();
    for (container, suffix, items) in [("ListSlot", "Item", lists), ("MapSlot", "Value", maps)] {
        let item = match items[..] {
            [] => continue,
            [item] => file.slot(item),
            _ if items.iter().any(|item| file.slot(item.unplain()) == file.slot(&Ty::Any)) => file.slot(&Ty::Any),
            _ => {
                // No name from the schema has an underscore before a letter.
                let marker = format!("{name}_{suffix}");
                add_slot(file, marker.clone(), items, slots);
                marker
            }
        };
        containers.push((container, item));
    }
    slots[index] = Slot { name, kinds, containers };
}
