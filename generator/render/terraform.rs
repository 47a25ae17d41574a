//! The items that differ in a Terraform crate. Argument structs, projections and modules are those of any crate.

use askama::Template;

use super::docs::Member;
use super::file::File;
use super::syntax::{alias, deprecated, literal};
use super::{append, rendered};
use crate::model::{Property, ResourceKind, Syntax};
use crate::plan::{self, Field, Object, Side, Spelling, Ty};

#[derive(Template)]
#[template(path = "terraform/resource.rs.j2", escape = "none")]
struct Resource<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Resource<'a>,
    name: &'t str,
    args: String,
    outputs: &'t Object<'a>,
    shape: String,
}

pub fn resource<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Resource<'a>) {
    let (inputs, outputs) = (&file.plan[item.inputs], &file.plan[item.outputs]);
    let read_only = outputs.fields.iter().filter(|field| !field.property.is_written());
    let shape = shape(file, inputs.fields.iter().chain(read_only));
    append(text, &Resource { file, item, name: &item.path.name, args: file.args(&item.inputs), outputs, shape });
}

impl Resource<'_, '_, '_> {
    fn kind(&self) -> &'static str {
        match self.item.model.kind {
            ResourceKind::Custom | ResourceKind::Component => "Resource",
            ResourceKind::DataSource => "DataSource",
            ResourceKind::Ephemeral => "Ephemeral",
            ResourceKind::Provider => "Provider",
        }
    }

    /// Its token without the section in front.
    fn type_name(&self) -> &str {
        self.item.token.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Template)]
#[template(path = "terraform/function.rs.j2", escape = "none")]
struct Function<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Function<'a>,
    parameters: Vec<&'t Field<'a>>,
}

pub fn function<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Function<'a>) {
    let parameters = item.positional.iter().flatten().map(|&index| &file.plan[item.inputs].fields[index]).collect();
    append(text, &Function { file, item, parameters });
}

/// The Terraform type of an argument struct, and the expression for its shape.
pub fn type_and_shape(file: &File<'_, '_>, object: &Object<'_>) -> (String, String) {
    match object.output.as_ref().map(|output| file.item(output)) {
        Some(output) => (output.clone(), format!("<{output} as rt::Object>::SHAPE")),
        None => ("rt::ResourceArgs".to_owned(), "SPEC.shape".to_owned()),
    }
}

/// No Rust program ever holds such an object, so its type is only a name for references to carry.
#[derive(Template)]
#[template(path = "terraform/object.rs.j2", escape = "none")]
struct Marker<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    object: &'t Object<'a>,
    name: &'t str,
    projection: &'t str,
    shape: String,
}

pub fn output<'a>(text: &mut String, file: &File<'_, 'a>, object: &Object<'a>) {
    if let (Some(output), Some(projection)) = (&object.output, &object.projection) {
        let shape = shape(file, object.fields.iter().filter(|field| object.args.is_some() || is_special(field)));
        append(text, &Marker { file, object, name: &output.name, projection: &projection.name, shape });
    }
}

#[derive(Template)]
#[template(path = "terraform/shape.rs.j2", escape = "none")]
struct Shape<'a> {
    lists: [(&'static str, Vec<&'a str>); 5],
    nested: Vec<(&'a str, &'static str, String)>,
    every_key: bool,
}

/// The table from which the runtime knows how to write these properties, and how to refer to them.
fn shape<'f, 'a: 'f>(file: &File<'_, 'a>, fields: impl Iterator<Item = &'f Field<'a>> + Clone) -> String {
    let names =
        |test: fn(&Property) -> bool| fields.clone().filter(|field| test(field.property)).map(Field::wire).collect();
    let lists = [
        ("required", names(|property| property.required)),
        ("optional", names(|property| property.is_written() && !property.required)),
        ("read_only", names(|property| !property.is_written())),
        ("secret", names(|property| property.secret)),
        ("write_only", names(|property| !property.is_read())),
    ];
    let nested = fields.clone().filter_map(|field| {
        let (nesting, object) = nesting(field)?;
        Some((field.wire(), nesting, file.item(file.plan.path_of(object, Side::Output)?)))
    });
    let every_key = fields.clone().any(|field| field.property.syntax == Syntax::Member);
    rendered(&Shape { lists, nested: nested.collect(), every_key })
}

/// Whether the runtime has to know of a field even to refer to it.
fn is_special(field: &Field<'_>) -> bool {
    field.property.secret || nesting(field).is_some()
}

/// The runtime's name for the way that a field holds its objects, and their type.
fn nesting<'f>(field: &'f Field<'_>) -> Option<(&'static str, &'f Ty)> {
    Some(match (field.property.syntax, &field.ty) {
        (Syntax::Attribute | Syntax::Member, _) => return None,
        (Syntax::BlockInList, object) => ("BlockInList", object),
        (Syntax::BlockInSet, object) => ("BlockInSet", object),
        (Syntax::Block, Ty::List(object)) => ("BlockList", object),
        (Syntax::Block, Ty::Set(object)) => ("BlockSet", object),
        (Syntax::Block, Ty::Map(object)) => ("BlockMap", object),
        (Syntax::Block, object) => ("Block", object),
        (Syntax::Nested, Ty::List(object)) => ("ObjectList", object),
        (Syntax::Nested, Ty::Set(object)) => ("ObjectSet", object),
        (Syntax::Nested, Ty::Map(object)) => ("ObjectMap", object),
        (Syntax::Nested, object) => ("Object", object),
    })
}
