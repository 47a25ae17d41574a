//! The items of a Terraform crate.

use askama::Template;

use super::append;
use super::file::{File, Method};
use super::layout::Content;
use super::structs::{self, Projection};
use super::syntax::{Header, literal};
use crate::model::{Property, ResourceKind, Syntax};
use crate::plan::api::Purpose;
use crate::plan::{self, Direction, Field, ObjectId, Ty};

pub fn render(text: &mut String, file: &File<'_>) {
    match &file.unit.content {
        Content::Resource(item) => resource(text, file, item),
        Content::Function(item) => function(text, file, item),
        Content::Config(_) | Content::Types(_) => {}
    }
    file.objects.iter().for_each(|id| object(text, file, *id));
}

#[derive(Template)]
#[template(path = "terraform/resource.rs.j2", escape = "none")]
struct Resource<'p> {
    name: &'p str,
    header: Header,
    kind: Kind,
    /// Its token without the section in front.
    type_name: &'p str,
    shape: Shape<'p>,
    args: String,
    constructors: Vec<Method<'p>>,
    getters: Vec<Method<'p>>,
}

/// The runtime has the same names.
#[derive(Debug, PartialEq)]
enum Kind {
    Resource,
    DataSource,
    Ephemeral,
    Provider,
    Module,
}

fn resource<'p>(text: &mut String, file: &File<'p>, item: &'p plan::Resource<'p>) {
    let read_only = file.plan[item.outputs].fields.iter().filter(|field| !field.property.is_written());
    let type_name = item.token.rsplit('.').next().unwrap_or_default();
    let template = Resource {
        name: &item.path.name,
        header: file.resource_header(item, type_name),
        kind: match item.model.kind {
            ResourceKind::Custom | ResourceKind::Component => Kind::Resource,
            ResourceKind::DataSource => Kind::DataSource,
            ResourceKind::Ephemeral => Kind::Ephemeral,
            ResourceKind::Provider => Kind::Provider,
            ResourceKind::Module => Kind::Module,
        },
        type_name,
        shape: Shape::new(file, file.plan[item.inputs].fields.iter().chain(read_only)),
        args: file.args(item.inputs),
        constructors: file.api.constructors(item).iter().map(|constructor| file.built_in(constructor)).collect(),
        getters: file.getters(item.outputs).collect(),
    };
    append(text, &template);
}

#[derive(Template)]
#[template(path = "terraform/function.rs.j2", escape = "none")]
struct Function<'t> {
    item: &'t plan::Function<'t>,
    form: Method<'t>,
    parameters: Vec<&'t str>,
}

fn function<'p>(text: &mut String, file: &File<'p>, item: &'p plan::Function<'p>) {
    for call in file.api.calls(item) {
        let parameters = call.properties().map(|(name, _)| name).collect();
        append(text, &Function { item, form: file.call(item, &call), parameters });
    }
}

/// The traits of an argument struct.
#[derive(Template)]
#[template(path = "terraform/args.rs.j2", escape = "none")]
struct Args<'t> {
    name: &'t str,
    /// The type that the object is read as. The arguments of a resource have none.
    output: Option<String>,
}

/// No Rust program ever holds such an object, so its type is only a name for references to carry.
#[derive(Template)]
#[template(path = "terraform/object.rs.j2", escape = "none")]
struct Marker<'t, 'p> {
    name: &'p str,
    header: Header,
    shape: Shape<'p>,
    projection: Projection<'t, 'p>,
}

fn object(text: &mut String, file: &File<'_>, id: ObjectId) {
    let object = &file.plan[id];
    if let Some(name) = structs::args(text, file, id) {
        append(text, &Args { name, output: object.output.as_ref().map(|path| file.name(path)) });
    }
    if let Some(projection) = Projection::new(file, id) {
        let shape = Shape::new(file, object.fields.iter().filter(|field| object.args.is_some() || is_special(field)));
        let header = Header::new(file.docs.object(id, Direction::Output)).deprecated(object.deprecation);
        append(text, &Marker { name: projection.of, header, shape, projection });
    }
}

/// The table from which the runtime knows how to write some properties, and how to refer to them.
#[derive(Template)]
#[template(path = "terraform/shape.rs.j2", escape = "none")]
struct Shape<'p> {
    /// The lists of wire names that are not empty, by their field.
    lists: Vec<(&'static str, Vec<&'p str>)>,
    /// The wire name of each property that holds objects, how it does, and their type.
    nested: Vec<(&'p str, Nesting, String)>,
    every_key: bool,
}

impl<'p> Shape<'p> {
    fn new(file: &File<'p>, fields: impl Iterator<Item = &'p Field<'p>> + Clone) -> Self {
        let names = |test: fn(&Property) -> bool| {
            Vec::from_iter(fields.clone().filter(|field| test(field.property)).map(Field::wire))
        };
        let lists = [
            ("required", names(|property| property.required)),
            ("optional", names(|property| property.is_written() && !property.required)),
            ("read_only", names(|property| !property.is_written())),
            ("secret", names(|property| property.secret)),
            ("write_only", names(|property| !property.is_read())),
        ];
        let nested = fields.clone().filter_map(|field| {
            let (nesting, object) = Nesting::of(field)?;
            Some((field.wire(), nesting, file.name(file.plan.path_of(object, Direction::Output)?)))
        });
        Self {
            lists: lists.into_iter().filter(|(_, names)| !names.is_empty()).collect(),
            nested: nested.collect(),
            every_key: fields.clone().any(|field| field.property.syntax == Syntax::Member),
        }
    }
}

/// Whether the runtime has to know of a field even to refer to it.
fn is_special(field: &Field<'_>) -> bool {
    field.property.secret || Nesting::of(field).is_some()
}

/// How a property holds its objects. The runtime has the same names.
#[derive(Debug)]
enum Nesting {
    Block,
    BlockInList,
    BlockInSet,
    BlockList,
    BlockSet,
    BlockMap,
    Object,
    ObjectList,
    ObjectSet,
    ObjectMap,
}

impl Nesting {
    /// That of a field, with the type of the objects.
    fn of<'f>(field: &'f Field<'_>) -> Option<(Self, &'f Ty)> {
        Some(match (field.property.syntax, &field.ty) {
            (Syntax::Attribute | Syntax::Member, _) => return None,
            (Syntax::BlockInList, object) => (Self::BlockInList, object),
            (Syntax::BlockInSet, object) => (Self::BlockInSet, object),
            (Syntax::Block, Ty::List(object)) => (Self::BlockList, object),
            (Syntax::Block, Ty::Set(object)) => (Self::BlockSet, object),
            (Syntax::Block, Ty::Map(object)) => (Self::BlockMap, object),
            (Syntax::Block, object) => (Self::Block, object),
            (Syntax::Nested, Ty::List(object)) => (Self::ObjectList, object),
            (Syntax::Nested, Ty::Set(object)) => (Self::ObjectSet, object),
            (Syntax::Nested, Ty::Map(object)) => (Self::ObjectMap, object),
            (Syntax::Nested, object) => (Self::Object, object),
        })
    }
}
