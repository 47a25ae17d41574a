//! The Rust type of each type of the typed tree.

use syn::{Path, Type, parse_quote};

use super::code::path;
use super::{Lowering, terraform};
use crate::plan::Direction;
use crate::program::typed::Ty;

pub fn lower(cx: &mut Lowering<'_>, ty: &Ty) -> Type {
    let sdks = cx.sdks;
    let name: Path = match ty {
        Ty::Bool => path("bool"),
        Ty::Integer => path("i64"),
        Ty::Number => path("f64"),
        Ty::String => path("String"),
        Ty::Null | Ty::Any | Ty::Record(_) => cx.runtime("Value"),
        Ty::Asset => cx.runtime("Asset"),
        Ty::Archive => cx.runtime("Archive"),
        Ty::List(_) => path("Vec"),
        Ty::Map(_) => cx.runtime("Map"),
        Ty::Optional(_) => path("Option"),
        Ty::Output(_) => cx.runtime("Output"),
        Ty::Set(_) => cx.runtime("SetOf"),
        Ty::MixedList => cx.runtime("MixedList"),
        Ty::MixedMap => cx.runtime("MixedMap"),
        Ty::Struct(definition) => terraform::structure(cx, definition).into(),
        Ty::Tuple(items) => {
            let items: Vec<_> = items.iter().map(|item| lower(cx, item)).collect();
            return parse_quote!((#(#items,)*));
        }
        Ty::Pairs(item) => {
            let (key, item) = (cx.runtime("Value"), lower(cx, item));
            return parse_quote!(Vec<(#key, #item)>);
        }
        Ty::Object(sdk, id) => match sdks.plan(*sdk)[*id].path(Direction::Output) {
            Some(path) => cx.item(path),
            None => cx.runtime("Value"),
        },
        Ty::Enum(sdk, id) => cx.item(&sdks.plan(*sdk)[*id].path),
        Ty::Union(sdk, id) => cx.item(&sdks.plan(*sdk)[*id].path),
        Ty::Resource(id) => cx.item(&sdks.resource(*id).path),
        Ty::UntypedResource => cx.runtime("Resource"),
        Ty::StackReference => cx.runtime("StackReference"),
        Ty::Component(_) | Ty::Hook { .. } | Ty::Input | Ty::Options => return parse_quote!(_),
        Ty::Module | Ty::Counted(_) | Ty::Keyed(_) => return parse_quote!(_),
    };
    match ty.inner().map(|inner| lower(cx, inner)) {
        Some(inner) => parse_quote!(#name<#inner>),
        None => Type::Path(syn::TypePath { attrs: Vec::new(), qself: None, path: name }),
    }
}

/// The Rust type of what the collection, optional or output `ty` holds.
pub fn held(cx: &mut Lowering<'_>, ty: &Ty) -> Type {
    lower(cx, ty.inner().unwrap_or(&Ty::Any))
}
