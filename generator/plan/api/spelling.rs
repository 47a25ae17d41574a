//! How types are written as Rust.

use crate::plan::{Field, Path, Plan, Side, Ty};

/// How the names within a type are written in some place.
pub trait Spelling {
    /// A generated item.
    fn item(&self, path: &Path) -> String {
        path.to_string()
    }

    /// A type of the standard prelude: `String`, `Vec`, `Option` or `Box`.
    fn prelude(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A type of the runtime.
    fn runtime(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// The spelling for people: items by their path in the crate, everything else by its name.
pub struct Readable;

impl Spelling for Readable {}

impl Plan<'_> {
    /// The Rust type of `ty`: on the input side, the slot that a setter's argument has to fit.
    pub fn spell(&self, ty: &Ty, side: Side, names: &impl Spelling) -> String {
        let wrapped = |outer: String, inner| format!("{outer}<{}>", self.spell(inner, side, names));
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Integer => "i64".to_owned(),
            Ty::Number => "f64".to_owned(),
            Ty::String => names.prelude("String"),
            Ty::Any => names.runtime("Value"),
            Ty::Asset => names.runtime("Asset"),
            Ty::Archive => names.runtime("Archive"),
            Ty::List(inner) => wrapped(names.prelude("Vec"), inner),
            Ty::Map(inner) => wrapped(names.runtime("Map"), inner),
            Ty::Set(inner) if side == Side::Input => wrapped(names.prelude("Vec"), inner),
            Ty::Set(inner) => wrapped(names.runtime("SetOf"), inner),
            Ty::Tuple(items) => {
                format!(
                    "({})",
                    items.iter().map(|item| self.spell(item, side, names) + ",").collect::<Vec<_>>().join(" ")
                )
            }
            Ty::Plain(inner) if side == Side::Input => wrapped(names.runtime("Plain"), inner),
            Ty::Plain(inner) => self.spell(inner, side, names),
            Ty::Union(id) if side == Side::Input && self[*id].takes_anything() => names.runtime("Value"),
            Ty::Object(_) | Ty::Enum(_) | Ty::Union(_) | Ty::Resource(_) => {
                names.item(self.path_of(ty, side).expect("an object has each half that something reaches"))
            }
        }
    }

    /// What a getter's output holds.
    pub fn spell_getter(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        optional(field, self.spell(&field.ty, Side::Output, names), names)
    }

    /// The type of an output struct's field.
    pub fn spell_field(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        let ty = self.spell(&field.ty, Side::Output, names);
        optional(field, if field.boxed { format!("{}<{ty}>", names.prelude("Box")) } else { ty }, names)
    }
}

fn optional(field: &Field<'_>, ty: String, names: &impl Spelling) -> String {
    if field.required_output { ty } else { format!("{}<{ty}>", names.prelude("Option")) }
}
