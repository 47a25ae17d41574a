//! Lists of properties, and the sections for nested types.

use askama::Template;

use super::site::Here;
use crate::docs::{self, bare, linked, paragraphs};
use crate::plan::api::{ByName, Presence, Reading};
use crate::plan::{Direction, Field, ObjectId, Path, Role, Ty};
use crate::prose;
use crate::render::rendered;

/// One entry of a list: a line of facts, and text below it.
struct Bullet {
    name: String,
    facts: Vec<String>,
    text: String,
}

#[derive(Template)]
#[template(path = "reference/members.md.j2", escape = "none")]
struct Members {
    members: Vec<Bullet>,
}

/// The section for one object, enum or union.
pub struct NestedType {
    pub name: String,
    pub anchor: String,
    pub text: String,
}

/// An object's setters, or its getters. A written object also lists what can only be read from it.
pub fn properties(here: &Here<'_>, id: ObjectId, direction: Direction) -> String {
    let object = &here.site.plan[id];
    if direction == Direction::Output {
        return list(object.fields_for(direction).map(|field| getter(here, id, field)).collect());
    }
    let mut written: Vec<_> = object.fields_for(direction).collect();
    written.sort_by_key(|field| !field.required_input);
    let read_only = object.fields.iter().filter(|field| !field.property.is_written() && object.output.is_some());
    let read_only = read_only.map(|field| {
        let mut bullet = getter(here, id, field);
        bullet.facts.push("read-only".to_owned());
        bullet
    });
    list(written.into_iter().map(|field| setter(here, id, field)).chain(read_only).collect())
}

fn setter(here: &Here<'_>, id: ObjectId, field: &Field<'_>) -> Bullet {
    let (plan, api) = (here.site.plan, here.site.plan.api());
    let ty = plan.spell(&field.ty, Direction::Input, &ByName);
    let mut bullet = property(here, id, field, Direction::Input, api.setter(id, field).name, &ty);
    bullet.facts.push(if field.required_input { "**required**" } else { "optional" }.to_owned());
    bullet.facts.extend(api.helper(id, field).map(|helper| format!("or `{}(|x| ..)`", helper.name)));
    bullet
}

/// The entry for a getter, with the type that it has when the object itself is there.
fn getter(here: &Here<'_>, id: ObjectId, field: &Field<'_>) -> Bullet {
    let getter = here.site.plan.api().getter(id, field);
    let reading = getter.reading().filter(|reading| reading.presence == Presence::Optional);
    let ty = here.site.plan.spell_reading(None, reading.unwrap_or(Reading::of(Some(&field.ty))), &ByName);
    property(here, id, field, Direction::Output, getter.name, &ty)
}

fn property(here: &Here<'_>, id: ObjectId, field: &Field<'_>, direction: Direction, name: &str, ty: &str) -> Bullet {
    let text = here.site.text.field(&here.site.plan[id], field, direction, here);
    Bullet {
        name: name.to_owned(),
        facts: vec![linked(ty, here.link(&field.ty)), format!("wire name {}", prose::code(field.wire()))],
        text: paragraphs([text, deprecation(field.property.docs.deprecation.as_deref())]),
    }
}

pub fn nested_types(here: &Here<'_>) -> Vec<NestedType> {
    let section = |ty| {
        let path = here.path(ty)?;
        Some(NestedType {
            name: bare(&path.name).to_owned(),
            anchor: here.anchor(ty).to_owned(),
            text: nested_type(here, ty, path),
        })
    };
    let mut sections: Vec<_> = here.types.iter().filter_map(section).collect();
    sections.sort_by(|a, b| a.name.cmp(&b.name));
    sections
}

pub fn nested_type(here: &Here<'_>, ty: &Ty, path: &Path) -> String {
    let (plan, text, direction) = (here.site.plan, here.site.text, here.direction(ty));
    let full = format!("`{}`", path.absolute());
    match ty {
        Ty::Object(id) => {
            let object = &plan[*id];
            let output = object.output.as_ref().filter(|_| direction == Direction::Input && object.role == Role::Type);
            let read_as = output.map(|output| format!(", read as `{}`", output.name)).unwrap_or_default();
            let description = text.description(object.description, &[object], here);
            paragraphs([
                format!("{full}{read_as}."),
                description,
                deprecation(object.deprecation),
                properties(here, *id, direction),
            ])
        }
        Ty::Enum(id) => {
            let item = &plan[*id];
            let variants = item.variants.iter().map(|variant| {
                let docs = &variant.model.docs;
                let text = paragraphs([
                    text.description(&docs.description, &[], here),
                    deprecation(docs.deprecation.as_deref()),
                ]);
                Bullet { name: variant.name.clone(), facts: vec![docs::literal(&variant.model.value)], text }
            });
            let description = text.description(&item.docs.description, &[], here);
            paragraphs([
                format!("{full}, an enum."),
                description,
                deprecation(item.docs.deprecation.as_deref()),
                list(variants.collect()),
            ])
        }
        Ty::Union(id) => {
            let members = plan[*id].members.iter().map(|member| {
                let facts = vec![linked(&plan.spell(&member.ty, direction, &ByName), here.link(&member.ty))];
                Bullet { name: member.name.clone(), facts, text: String::new() }
            });
            paragraphs([format!("{full}, one of these. A setter takes any of them as it is."), list(members.collect())])
        }
        _ => String::new(),
    }
}

pub fn deprecation(message: Option<&str>) -> String {
    message
        .map(|message| format!("**Deprecated.** {}", prose::escape(message)).trim_end().to_owned())
        .unwrap_or_default()
}

fn list(members: Vec<Bullet>) -> String {
    rendered(&Members { members }).trim().to_owned()
}
