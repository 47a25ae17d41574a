//! Enums.

use askama::Template;

use crate::plan::{EnumId, Ty, UNRECOGNIZED};
use crate::render::append;
use crate::render::file::{File, Method};
use crate::render::syntax::{Header, value};

#[derive(Template)]
#[template(path = "pulumi/enum.rs.j2", escape = "none")]
struct Enum<'p> {
    name: &'p str,
    header: Header,
    /// The type of its values.
    base: String,
    is_text: bool,
    is_hashable: bool,
    /// Every value of its base type is listed.
    is_exhaustive: bool,
    variants: Vec<Variant<'p>>,
    to_wire: Method<'p>,
    from_wire: Method<'p>,
}

struct Variant<'p> {
    header: Header,
    name: &'p str,
    /// A literal.
    value: String,
    /// Its value decodes to it, and not to another variant with the same value.
    decoded: bool,
}

pub fn render(text: &mut String, file: &File<'_>, id: EnumId) {
    let item = &file.plan[id];
    let variants = item.variants.iter().map(|variant| {
        let header = Header::new(file.docs.variant(variant)).alias(&variant.model.value.to_string(), &variant.name);
        let header = header.deprecated(variant.model.docs.deprecation.as_deref()).indented();
        Variant { header, name: &variant.name, value: value(&variant.model.value), decoded: variant.decoded }
    });
    let [to_wire, from_wire] = file.api.conversions(item).map(|conversion| file.built_in(&conversion));
    let template = Enum {
        name: &item.path.name,
        header: Header::new(file.docs.enumeration(id)).deprecated(item.docs.deprecation.as_deref()),
        base: file.written(&item.base),
        is_text: item.base == Ty::String,
        is_hashable: item.base != Ty::Number,
        is_exhaustive: item.base == Ty::Bool && item.variants.iter().filter(|variant| variant.decoded).count() == 2,
        variants: variants.collect(),
        to_wire,
        from_wire,
    };
    append(text, &template);
}
