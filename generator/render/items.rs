//! The templates of resources, functions, config getters, output structs and enums.

use askama::Template;

use super::append;
use super::docs::Member;
use super::file::File;
use super::rules::Applied;
use super::syntax::{alias, deprecated, literal, value};
use crate::model::ResourceKind;
use crate::plan::{self, Field, Object, Side, Spelling, Ty, UNRECOGNIZED, names};

#[derive(Template)]
#[template(path = "rust/resource.rs.j2", escape = "none")]
struct Resource<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Resource<'a>,
    name: &'t str,
    args: String,
    inputs: &'t Object<'a>,
    outputs: &'t Object<'a>,
    state: Option<&'t Object<'a>>,
}

pub fn resource<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Resource<'a>) {
    let plan = file.plan;
    let (inputs, outputs, state) = (&plan[item.inputs], &plan[item.outputs], item.state.map(|id| &plan[id]));
    append(
        text,
        &Resource { file, item, name: &item.path.name, args: file.args(&item.inputs), inputs, outputs, state },
    );
}

#[derive(Template)]
#[template(path = "rust/function.rs.j2", escape = "none")]
struct Function<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Function<'a>,
    name: &'t str,
    args: String,
    returned: String,
    deprecated: String,
}

pub fn function<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Function<'a>) {
    let (args, returned) = (file.args(&item.inputs), file.returned(item));
    let deprecated = deprecated(item.model.docs.deprecation.as_deref(), 0);
    append(text, &Function { file, item, name: &item.path.name, args, returned, deprecated });
}

impl<'a> Function<'_, '_, 'a> {
    /// The positional parameters, if the function has them.
    fn parameters(&self) -> Option<Vec<(String, &Field<'a>)>> {
        let fields =
            self.item.positional.as_ref()?.iter().map(|&index| &self.file.plan[self.item.inputs].fields[index]);
        Some(fields.map(|field| (names::ident(&field.name, &["ctx"]), field)).collect())
    }
}

#[derive(Template)]
#[template(path = "rust/config.rs.j2", escape = "none")]
struct Config<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    object: &'t Object<'a>,
}

pub fn config<'a>(text: &mut String, file: &File<'_, 'a>, object: &Object<'a>) {
    append(text, &Config { file, object });
}

#[derive(Template)]
#[template(path = "rust/output.rs.j2", escape = "none")]
struct Output<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    object: &'t Object<'a>,
    name: &'t str,
    projection: &'t str,
}

pub fn output<'a>(text: &mut String, file: &File<'_, 'a>, object: &Object<'a>) {
    if let (Some(output), Some(projection)) = (&object.output, &object.projection)
        && output.is_local()
    {
        append(text, &Output { file, object, name: &output.name, projection: &projection.name });
    }
}

impl<'a> Output<'_, '_, 'a> {
    fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.object.fields_on(Side::Output)
    }
}

#[derive(Template)]
#[template(path = "rust/enum.rs.j2", escape = "none")]
struct Enum<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    item: &'t plan::Enum<'a>,
    name: &'t str,
    base: String,
    borrowed: &'t str,
}

pub fn enumeration<'a>(text: &mut String, file: &File<'_, 'a>, item: &plan::Enum<'a>) {
    let base = file.slot(&item.base);
    let borrowed = if item.base == Ty::String { "&str" } else { &base.clone() };
    append(text, &Enum { file, item, name: &item.path.name, base, borrowed });
}

impl Enum<'_, '_, '_> {
    /// Whether every value of its base type is listed.
    fn is_exhaustive(&self) -> bool {
        self.item.base == Ty::Bool && self.item.variants.iter().filter(|variant| variant.decoded).count() == 2
    }
}
