//! The tables from which the runtime knows the names and the nesting of an object's properties.

use askama::Template;

use crate::plan::{Field, Object, ObjectId, Path, Ty};
use crate::render::append;
use crate::render::file::File;
use crate::render::syntax::literal;

#[derive(Template)]
#[template(path = "pulumi/shape.rs.j2", escape = "none")]
struct Shape<'t> {
    name: &'t str,
    /// For each property, its wire name, its Rust name and its type.
    rows: Vec<(&'t str, &'t str, Holds)>,
}

/// The function that gives an object's table.
#[derive(Template, PartialEq, Eq, PartialOrd, Ord)]
#[template(path = "pulumi/shape_of.rs.j2", escape = "none")]
pub struct ShapeOf {
    carrier: String,
}

/// The runtime's `Holds`.
#[derive(Template, PartialEq, Eq, PartialOrd, Ord)]
#[template(path = "pulumi/holds.rs.j2", escape = "none")]
enum Holds {
    Scalar,
    Anything,
    Object(ShapeOf),
    List(Box<Self>),
    Map(Box<Self>),
    Union(Vec<Self>),
    Secret(Box<Self>),
    Plain(Box<Self>),
}

/// The struct that carries an object's table.
fn carrier<'p>(object: &'p Object<'_>) -> &'p Path {
    object.args.as_ref().or(object.output.as_ref()).expect("an object that is reached has a struct")
}

impl ShapeOf {
    pub fn new(file: &File<'_>, id: ObjectId) -> Self {
        Self { carrier: file.name(carrier(&file.plan[id])) }
    }
}

/// Appends the table of the first object, if this crate has it. It lists the properties of the others too.
pub fn render(text: &mut String, file: &File<'_>, objects: &[ObjectId]) {
    let path = carrier(&file.plan[objects[0]]);
    if path.is_local() {
        let fields = objects.iter().flat_map(|id| &file.plan[*id].fields);
        let mut rows: Vec<_> = fields.map(|field| (field.wire(), &*field.name, Holds::property(file, field))).collect();
        rows.sort();
        rows.dedup();
        append(text, &Shape { name: &path.name, rows });
    }
}

impl Holds {
    fn property(file: &File<'_>, field: &Field<'_>) -> Self {
        let holds = Self::of(file, &field.ty);
        if field.property.secret { Self::Secret(holds.into()) } else { holds }
    }

    fn of(file: &File<'_>, ty: &Ty) -> Self {
        match ty {
            Ty::Plain(inner) => Self::Plain(Self::of(file, inner).into()),
            Ty::Bool | Ty::Integer | Ty::Number | Ty::String | Ty::Enum(_) => Self::Scalar,
            Ty::Any | Ty::Asset | Ty::Archive | Ty::Resource(_) | Ty::Tuple(_) => Self::Anything,
            Ty::List(item) | Ty::Set(item) => Self::List(Self::of(file, item).into()),
            Ty::Map(value) => Self::Map(Self::of(file, value).into()),
            Ty::Object(id) => Self::Object(ShapeOf::new(file, *id)),
            Ty::Union(id) => {
                Self::Union(file.plan[*id].members.iter().map(|member| Self::of(file, &member.ty)).collect())
            }
        }
    }
}
