//! The structs that stand for the `object` types of variables, and references to their fields.

use std::collections::HashMap;

use proc_macro2::Ident;
use quote::quote;
use syn::parse_quote;

use super::super::code::{ident, member, path};
use super::super::{Code, Lowering, types};
use crate::plan::names;
use crate::program::print::{self, stand_ins};
use crate::program::typed::{Expr, Op, Reference, Struct, Ty};

const SERDE: (&str, &str) = ("serde", "1");

/// Those that one file defines.
#[derive(Default)]
pub struct Structs {
    /// The name of each by its id, and those of its fields.
    names: HashMap<usize, (Ident, Vec<String>)>,
    definitions: Vec<String>,
}

impl Structs {
    pub fn text(&self) -> String {
        self.definitions.join("\n")
    }
}

/// The name of a struct, which is defined when it is first asked for.
pub fn structure(cx: &mut Lowering<'_>, definition: &Struct) -> Ident {
    if let Some((name, _)) = cx.structs.names.get(&definition.id) {
        return name.clone();
    }
    // The program's own name for something must not hide what the runtime or serde calls so.
    let usual = names::type_name(&names::camel(&definition.name));
    let reserved = ["Deserialize", "Map", "Ref", "Result", "Serialize", "SetOf", "Value", "Variable"];
    let mut candidates =
        [usual.clone()].into_iter().chain((2..).map(|number| format!("{}{number}", names::stem(&usual))));
    let name = candidates.find(|name| cx.imports.is_free(name) && !reserved.contains(&&**name)).unwrap_or(usual);
    cx.imports.reserve(&name);
    let (name, mut taken, mut fields) = (ident(&name), Vec::new(), Vec::new());
    for (wire, ty, comments) in &definition.fields {
        let mut own = names::ident(&names::snake(wire), &[]);
        while taken.contains(&own) {
            own = format!("{}_", own.trim_start_matches("r#"));
        }
        let rename = (own.trim_start_matches("r#") != wire).then(|| quote!(#[serde(rename = #wire)]));
        let (comments, field, ty) =
            (comments.0.iter().map(|line| stand_ins::comment(line)), ident(&own), types::lower(cx, ty));
        fields.push(quote!(#(#comments: (),)* #rename #field: #ty));
        taken.push(own);
    }
    let [serialize, deserialize] = ["Serialize", "Deserialize"].map(|name| cx.external(SERDE, "serde", name));
    let item = parse_quote!(#[derive(Clone, #serialize, #deserialize)] struct #name { #(#fields),* });
    let registration = member(path(cx.backend.runtime()), "serde_type");
    cx.structs.definitions.push(print::items(vec![item, parse_quote!(#registration!(#name);)]));
    cx.structs.names.insert(definition.id, (name.clone(), taken));
    name
}

/// A [`Reference::Field`], together with those that it is taken from.
pub fn field(cx: &mut Lowering<'_>, expr: &Expr, wire: &str) -> Code {
    let (mut steps, mut base) = (Vec::new(), expr);
    while let Op::Reference(Reference::Field(wire)) = &base.op
        && let Some(name) = field_name(cx, &base.operands[0].ty, wire)
    {
        steps.push(name);
        base = &base.operands[0];
    }
    if steps.is_empty() {
        let object = cx.as_is(&expr.operands[0]).method_of("cast", &types::lower(cx, &Ty::Any), []);
        return object.method("attribute", [Code::text(wire)]).method_of("cast", &types::held(cx, &expr.ty), []);
    }
    let object = match cx.as_is(base) {
        variable if variable.as_name().is_some() => variable,
        other => other.parenthesized(),
    };
    Code::macro_call(cx.runtime("field"), [steps.into_iter().rfold(object, Code::field)])
}

/// The field for the attribute `wire`, if `field!` can tell the attribute by it.
fn field_name(cx: &mut Lowering<'_>, object: &Ty, wire: &str) -> Option<Ident> {
    let Ty::Struct(definition) = object.core() else { return None };
    structure(cx, definition);
    let position = definition.fields.iter().position(|(name, ..)| name == wire)?;
    let name = &cx.structs.names[&definition.id].1[position];
    let letters = |name: &str| name.trim_start_matches("r#").replace(['_', '-'], "").to_lowercase();
    let alike = definition.fields.iter().filter(|(other, ..)| letters(other) == letters(name));
    (name == wire || alike.map(|(other, ..)| other).eq([wire])).then(|| ident(name))
}
