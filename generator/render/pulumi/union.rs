//! Unions: an enum to read. A setter that takes one also takes each of its members directly.

use std::collections::BTreeSet;

use askama::Template;

use crate::plan::{Path, Ty, UnionId};
use crate::render::append;
use crate::render::file::File;
use crate::render::syntax::{Header, literal};

#[derive(Template)]
#[template(path = "pulumi/union.rs.j2", escape = "none")]
struct Union<'p> {
    name: &'p str,
    header: Header,
    variants: Vec<Variant<'p>>,
    /// The variant that a placeholder is.
    default: &'p str,
    /// The union's own, then a marker for the items wherever several members are lists, or maps.
    targets: Vec<Target>,
}

struct Variant<'p> {
    header: Header,
    name: &'p str,
    ty: String,
    /// The discriminator with each value that selects it. The first is sent.
    tags: Vec<(&'p str, &'p str)>,
}

/// A type that a setter's argument has to fit.
#[derive(Default)]
struct Target {
    name: String,
    /// The types of the single values that fit it.
    accepted: BTreeSet<String>,
    /// Whether a JSON document fits it, because an object, a map or a list does.
    takes_json: bool,
    /// What the items of a list have to fit, if a list fits it; and likewise the values of a map.
    list_item: Option<String>,
    map_value: Option<String>,
}

pub fn render(text: &mut String, file: &File<'_>, id: UnionId) {
    let item = &file.plan[id];
    let mut targets = Vec::new();
    if !item.takes_anything() {
        add_target(file, item.path.name.clone(), item.members.iter().map(|member| &member.ty).collect(), &mut targets);
    }
    let variants = item.members.iter().zip(file.api.variants(id)).map(|(member, (name, held))| Variant {
        header: Header::new(file.docs.member(item, member)).indented(),
        name,
        ty: file.read(held),
        tags: item.tags(member).collect(),
    });
    let (header, default) = (Header::new(file.docs.union(id)), &item.members[item.default].name);
    append(text, &Union { name: &item.path.name, header, variants: variants.collect(), default, targets });
}

fn add_target<'p>(file: &File<'p>, name: String, mut members: Vec<&'p Ty>, targets: &mut Vec<Target>) {
    let (plan, index) = (file.plan, targets.len());
    targets.push(Target::default());
    let (mut accepted, mut lists, mut maps) = (BTreeSet::new(), Vec::new(), Vec::new());
    let mut takes_json = false;
    while let Some(member) = members.pop() {
        takes_json |= matches!(member.unplain(), Ty::Object(_) | Ty::Map(_) | Ty::List(_));
        match member.unplain() {
            Ty::List(item) => lists.push(&**item),
            Ty::Map(item) => maps.push(&**item),
            leaf => {
                accepted.insert(file.written(leaf));
                match leaf {
                    Ty::Number => accepted.extend([file.written(&Ty::Integer)]),
                    Ty::Asset => accepted.extend([file.written(&Ty::Archive)]),
                    Ty::Union(id) => members.extend(plan[*id].members.iter().map(|member| &member.ty)),
                    // Another crate's output struct cannot name an argument struct that this crate supplies.
                    Ty::Object(id) if plan[*id].args.as_ref().is_some_and(Path::is_local) => {
                        accepted.extend(
                            plan[*id].output.iter().filter(|path| !path.is_local()).map(|path| file.name(path)),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
    let takes_anything = |ty: &&Ty| match ty.unplain() {
        Ty::Union(id) => plan[*id].takes_anything(),
        other => *other == Ty::Any,
    };
    let [list_item, map_value] = [("Item", lists), ("Value", maps)].map(|(suffix, items)| match items[..] {
        [] => None,
        [item] => Some(file.written(item)),
        _ if items.iter().any(takes_anything) => Some(file.written(&Ty::Any)),
        _ => {
            // No name from the schema has an underscore before a capital.
            let marker = format!("{name}_{suffix}");
            add_target(file, marker.clone(), items, targets);
            Some(marker)
        }
    });
    targets[index] = Target { name, accepted, takes_json, list_item, map_value };
}
