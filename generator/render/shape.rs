//! The tables from which the Pulumi runtime knows the names and the nesting of an object's properties.

use std::collections::BTreeSet;

use askama::Template;

use super::append;
use super::file::File;
use super::syntax::literal;
use crate::plan::{Field, Object, Path, Spelling, Ty};

#[derive(Template)]
#[template(path = "rust/shape.rs.j2", escape = "none")]
struct Shape<'t> {
    name: &'t str,
    /// For each property, its wire name, its Rust name, and an `rt::Holds` expression.
    rows: Vec<(&'t str, &'t str, String)>,
}

/// The struct that carries an object's table.
fn owner<'p>(object: &'p Object<'_>) -> &'p Path {
    object.args.as_ref().or(object.output.as_ref()).expect("an object that is reached has a struct")
}

impl File<'_, '_> {
    /// The function that gives an object's table.
    pub fn shape(&self, object: &Object<'_>) -> String {
        format!("<{} as rt::Shaped>::shape", self.item(owner(object)))
    }

    /// Appends the table of an object, if this crate has it. The table also lists the properties of `related`: a
    /// resource has one for its inputs, outputs and state, which are nearly the same.
    pub fn shape_table(&self, text: &mut String, object: &Object<'_>, related: &[&Object<'_>]) {
        let path = owner(object);
        if !path.is_local() {
            return;
        }
        let fields = object.fields.iter().chain(related.iter().flat_map(|other| &other.fields));
        let rows: BTreeSet<_> = fields.map(|field| (field.wire(), field.name.as_str(), self.row(field))).collect();
        append(text, &Shape { name: &path.name, rows: rows.into_iter().collect() });
    }

    fn row(&self, field: &Field<'_>) -> String {
        let holds = self.holds(&field.ty);
        if field.property.secret { format!("rt::Holds::Secret(&{holds})") } else { holds }
    }

    fn holds(&self, ty: &Ty) -> String {
        match ty {
            Ty::Plain(inner) => self.holds(inner),
            Ty::Bool | Ty::Integer | Ty::Number | Ty::String | Ty::Enum(_) => "rt::Holds::Scalar".to_owned(),
            Ty::Any | Ty::Asset | Ty::Archive | Ty::Resource(_) | Ty::Tuple(_) => "rt::Holds::Anything".to_owned(),
            Ty::List(item) | Ty::Set(item) => format!("rt::Holds::List(&{})", self.holds(item)),
            Ty::Map(value) => format!("rt::Holds::Map(&{})", self.holds(value)),
            Ty::Object(id) => format!("rt::Holds::Object({})", self.shape(&self.plan[*id])),
            Ty::Union(id) => {
                let members: Vec<_> = self.plan[*id].members.iter().map(|member| self.holds(&member.ty)).collect();
                format!("rt::Holds::Union(&[{}])", members.join(", "))
            }
        }
    }
}
