//! All that stands for one list of properties: its structs, the traits of those, and its tables.

use askama::Template;

use super::rules::{self, Tagged};
use super::shape::{self, ShapeOf};
use crate::plan::{Direction, Object, ObjectId, Role};
use crate::render::append;
use crate::render::file::File;
use crate::render::layout::Content;
use crate::render::structs::{self, Projection};
use crate::render::syntax::{Header, literal};

/// The traits of an argument struct.
#[derive(Template)]
#[template(path = "pulumi/args.rs.j2", escape = "none")]
struct Args<'t> {
    object: &'t Object<'t>,
    name: &'t str,
    shape: &'t ShapeOf,
    /// It can be given to a setter.
    is_value: bool,
    /// The output struct, if another crate has that, and so could not name this one.
    foreign_output: Option<String>,
}

#[derive(Template)]
#[template(path = "pulumi/output.rs.j2", escape = "none")]
struct Output<'t, 'p> {
    object: &'p Object<'p>,
    name: &'p str,
    header: Header,
    fields: Vec<StructField<'p>>,
    shape: &'t ShapeOf,
    /// The argument struct that it can be given in place of.
    args: Option<String>,
    projection: Projection<'t, 'p>,
}

struct StructField<'p> {
    header: Header,
    name: &'p str,
    ty: String,
    /// A literal.
    wire: String,
}

pub fn render(text: &mut String, file: &File<'_>, id: ObjectId) {
    let object = &file.plan[id];
    // A resource has one table for its inputs, outputs and state, which are nearly the same.
    let listed = match file.unit.content {
        Content::Resource(item) if item.inputs == id || item.state == Some(id) => {
            [item.inputs, item.outputs].into_iter().chain(item.state).collect()
        }
        _ => vec![id],
    };
    let shape = &ShapeOf::new(file, listed[0]);
    if let Some(name) = structs::args(text, file, id) {
        let foreign_output = object.output.as_ref().filter(|path| !path.is_local()).map(|path| file.name(path));
        append(text, &Args { object, name, shape, is_value: object.role == Role::Type, foreign_output });
    }
    if let Some(projection) = Projection::new(file, id) {
        let fields = file.api.fields(id).map(|(field, reading)| StructField {
            header: file.property(id, field, Direction::Output, &field.name).indented(),
            name: &field.name,
            ty: file.read(reading),
            wire: literal(field.wire()),
        });
        let header = Header::new(file.docs.object(id, Direction::Output)).deprecated(object.deprecation);
        let args = object.args.as_ref().map(|path| file.name(path));
        append(
            text,
            &Output { object, name: projection.of, header, fields: fields.collect(), shape, args, projection },
        );
    }
    if listed[0] == id {
        shape::render(text, file, &listed);
    }
    rules::render(text, file, id);
}
