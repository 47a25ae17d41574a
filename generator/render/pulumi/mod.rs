//! The items of a Pulumi crate.

mod enumeration;
mod object;
mod rules;
mod shape;
mod union;

use askama::Template;

use self::rules::{Applied, FunctionSpec, Rules};
use self::shape::ShapeOf;
use super::append;
use super::file::{File, Method};
use super::layout::Content;
use super::syntax::{Header, literal};
use crate::plan::api::{Call, Presence, Purpose};
use crate::plan::{self, ObjectId, Ty};

pub fn render(text: &mut String, file: &File<'_>) {
    match &file.unit.content {
        Content::Resource(item) => append(text, &Resource::new(file, item)),
        Content::Function(item) => append(text, &Function::new(file, item)),
        Content::Config(id) => append(text, &Config::new(file, *id)),
        Content::Types(types) => {
            return types.iter().for_each(|ty| match ty {
                Ty::Object(id) => object::render(text, file, *id),
                Ty::Enum(id) => enumeration::render(text, file, *id),
                Ty::Union(id) => union::render(text, file, *id),
                _ => {}
            });
        }
    }
    file.objects.iter().for_each(|id| object::render(text, file, *id));
}

#[derive(Template)]
#[template(path = "pulumi/resource.rs.j2", escape = "none")]
struct Resource<'p> {
    item: &'p plan::Resource<'p>,
    name: &'p str,
    header: Header,
    /// The tables that are not empty, by their field in the spec; then the same for lists of strings.
    tables: Vec<(&'static str, Rules<'p>)>,
    lists: Vec<(&'static str, &'p [String])>,
    shape: ShapeOf,
    built_in: Vec<Method<'p>>,
    getters: Vec<Method<'p>>,
    /// Each with its spec, its arguments' table, and whether it waits for its result.
    methods: Vec<(Method<'p>, FunctionSpec<'p>, ShapeOf, bool)>,
}

impl<'p> Resource<'p> {
    fn new(file: &File<'p>, item: &'p plan::Resource<'p>) -> Self {
        let api = file.api;
        let tables = [("inputs", item.inputs, Applied::All), ("outputs", item.outputs, Applied::Secrets)];
        let tables = tables.into_iter().chain(item.state.map(|state| ("state", state, Applied::Secrets)));
        let tables = tables.map(|(key, id, applied)| (key, Rules::of(file, id, applied)));
        let lists = [("aliases", &item.model.aliases[..]), ("replace_on_changes", &item.replace_on_changes[..])];
        let methods = item.methods.iter().flat_map(|method| {
            api.calls(method).map(|call| {
                (
                    file.call(method, &call),
                    FunctionSpec::of(file, method),
                    ShapeOf::new(file, method.inputs),
                    call.waits(),
                )
            })
        });
        Self {
            item,
            name: &item.path.name,
            header: file.resource_header(item, item.token),
            tables: tables.filter(|(_, rules)| !rules.is_empty()).collect(),
            lists: lists.into_iter().filter(|(_, list)| !list.is_empty()).collect(),
            shape: ShapeOf::new(file, item.inputs),
            built_in: api
                .constructors(item)
                .iter()
                .chain(&api.identifiers(item))
                .map(|own| file.built_in(own))
                .collect(),
            getters: file.getters(item.outputs).collect(),
            methods: methods.collect(),
        }
    }
}

#[derive(Template)]
#[template(path = "pulumi/function.rs.j2", escape = "none")]
struct Function<'p> {
    spec: FunctionSpec<'p>,
    args: String,
    forms: Vec<Method<'p>>,
    /// If the usual form has positional parameters: for each, the setter that it goes to and its own name.
    positional: Option<Vec<(&'p str, String)>>,
}

impl<'p> Function<'p> {
    fn new(file: &File<'p>, item: &'p plan::Function<'p>) -> Self {
        let usual = file.api.call(item, Call::Usual).filter(|usual| usual.arguments().is_none());
        let passed = |(name, field): (&str, _)| (file.api.setter(item.inputs, field).name, name.to_owned());
        Self {
            spec: FunctionSpec::of(file, item),
            args: file.args(item.inputs),
            forms: file.api.calls(item).map(|call| file.call(item, &call)).collect(),
            positional: usual.map(|usual| usual.properties().map(passed).collect()),
        }
    }
}

#[derive(Template)]
#[template(path = "pulumi/config.rs.j2", escape = "none")]
struct Config<'p> {
    rules: Rules<'p>,
    getters: Vec<(Method<'p>, Variable)>,
}

/// How a configuration variable is read.
enum Variable {
    Secret,
    Required,
    Optional,
}

impl<'p> Config<'p> {
    fn new(file: &File<'p>, id: ObjectId) -> Self {
        let getters = file.api.getters(id).map(|getter| {
            let variable = match getter.reading().map(|reading| reading.presence) {
                _ if !getter.waits() => Variable::Secret,
                Some(Presence::Optional) => Variable::Optional,
                _ => Variable::Required,
            };
            (file.accessor(id, &getter), variable)
        });
        Self { rules: Rules::of(file, id, Applied::All), getters: getters.collect() }
    }
}
