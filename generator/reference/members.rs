//! Lists of properties, and the sections for nested types.

use askama::Template;

use super::site::Here;
use crate::docs::{self, bare, linked, paragraphs};
use crate::plan::{Field, Object, Path, Role, Side, Spelling, Ty};
use crate::prose;
use crate::render::rendered;

/// One entry of a list: a line of facts, and text below it.
struct Member {
    name: String,
    facts: Vec<String>,
    text: String,
}

#[derive(Template)]
#[template(path = "reference/members.md.j2", escape = "none")]
struct Members {
    members: Vec<Member>,
}

/// The section for one object, enum or union.
pub struct NestedType {
    pub name: String,
    pub anchor: String,
    pub text: String,
}

/// A page shows the module once, and then calls types by their names.
pub struct ByName;

impl Spelling for ByName {
    fn item(&self, path: &Path) -> String {
        path.name.clone()
    }
}

/// An object's setters, or its getters. A written object also lists what can only be read from it.
pub fn properties(here: &Here<'_>, object: &Object<'_>, side: Side) -> String {
    let read_only = object.fields_on(Side::Output).filter(|field| !field.property.is_written());
    let read_only = read_only.filter(|_| side == Side::Input && object.output.is_some());
    let mut fields: Vec<_> = object.fields_on(side).map(|field| (field, side)).collect();
    fields.sort_by_key(|(field, _)| side == Side::Input && !field.required_input);
    fields.extend(read_only.map(|field| (field, Side::Output)));
    list(fields.into_iter().map(|(field, shown)| property(here, object, field, shown, shown != side)).collect())
}

fn property(here: &Here<'_>, object: &Object<'_>, field: &Field<'_>, side: Side, is_read_only: bool) -> Member {
    let plan = here.site.plan;
    let (name, ty) = match side {
        Side::Input => (&field.name, plan.spell(&field.ty, side, &ByName)),
        Side::Output => (&field.getter, plan.spell_getter(field, &ByName)),
    };
    let mut facts = vec![linked(&ty, here.link(&field.ty)), format!("wire name {}", prose::code(field.wire()))];
    if side == Side::Input {
        facts.push(if field.required_input { "**required**" } else { "optional" }.to_owned());
        facts.extend(field.helper.iter().map(|helper| format!("or `{}(|x| ..)`", helper.name)));
    }
    facts.extend(is_read_only.then(|| "read-only".to_owned()));
    let text = here.site.text.field(object, field, side, here);
    Member {
        name: name.clone(),
        facts,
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

fn nested_type(here: &Here<'_>, ty: &Ty, path: &Path) -> String {
    let (plan, text, side) = (here.site.plan, here.site.text, here.side(ty));
    let full = format!("`{}`", path.absolute());
    match ty {
        Ty::Object(id) => {
            let object = &plan[*id];
            let output = object.output.as_ref().filter(|_| side == Side::Input && object.role == Role::Type);
            let read_as = output.map(|output| format!(", read as `{}`", output.name)).unwrap_or_default();
            let description = text.description(object.description, &[object], here);
            paragraphs([
                format!("{full}{read_as}."),
                description,
                deprecation(object.deprecation),
                properties(here, object, side),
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
                Member { name: variant.name.clone(), facts: vec![docs::literal(&variant.model.value)], text }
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
                let facts = vec![linked(&plan.spell(&member.ty, side, &ByName), here.link(&member.ty))];
                Member { name: member.name.clone(), facts, text: String::new() }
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

fn list(members: Vec<Member>) -> String {
    rendered(&Members { members }).trim().to_owned()
}
