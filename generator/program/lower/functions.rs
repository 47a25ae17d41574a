//! The built-in functions, as plain Rust and well-known crates wherever those will do.

use super::code::{member, path};
use super::expression::slice_of_strings;
use super::{Code, Lowering, loops, rust, types};
use crate::program::typed::{Expr, Function, Ty};

type Crate = (&'static str, &'static str);

const BASE64: Crate = ("base64", "0.22");
const FORM_URLENCODED: Crate = ("form_urlencoded", "1");
const SEGMENTATION: Crate = ("unicode-segmentation", "1");
const SHA1: Crate = ("sha1", "0.10");
const SHA2: Crate = ("sha2", "0.10");

/// Every crate from the registry that a translation may use, with its version requirement.
pub const CRATES: [Crate; 5] = [BASE64, FORM_URLENCODED, SEGMENTATION, SHA1, SHA2];

pub fn lower(cx: &mut Lowering<'_>, function: Function, expr: &Expr) -> Code {
    let operand = |index: usize| &expr.operands[index];
    let constructor =
        |cx: &mut Lowering<'_>, ty, name| Code::call(member(cx.runtime(ty), name), [cx.passed(operand(0))]);
    let bytes_of_file = |cx: &mut Lowering<'_>| Code::call(path("std::fs::read"), [cx.passed(operand(0))]).tried();
    match function {
        Function::Cwd => displayed_cwd().method("to_string", []),
        Function::ReadFile => Code::call(path("std::fs::read_to_string"), [cx.passed(operand(0))]).tried(),
        Function::ToBase64 => base64(cx).method("encode", [cx.passed(operand(0))]),
        Function::FromBase64 => {
            let (base64, encoded) = (base64(cx), cx.passed(operand(0)));
            rust!([base64, encoded] String::from_utf8(#base64.decode(#encoded)?)?)
        }
        Function::FileBase64 => base64(cx).method("encode", [bytes_of_file(cx)]),
        Function::FileBase64Sha256 => {
            let digest = Code::call(digest(cx, SHA2, "Sha256"), [bytes_of_file(cx)]);
            base64(cx).method("encode", [digest])
        }
        Function::Sha1 => {
            let digest = Code::call(digest(cx, SHA1, "Sha1"), [cx.passed(operand(0))]);
            Code::macro_call(path("format"), [Code::text("{:x}"), digest])
        }
        Function::Lower => cx.as_is(operand(0)).method("to_lowercase", []),
        Function::Upper => cx.as_is(operand(0)).method("to_uppercase", []),
        Function::TrimSpace => cx.as_is(operand(0)).method("trim", []).method("to_owned", []),
        Function::TrimPrefix | Function::TrimSuffix => {
            let strip = if function == Function::TrimPrefix { "strip_prefix" } else { "strip_suffix" };
            let (stripped, whole) =
                (cx.as_is(operand(0)).method(strip, [cx.borrowed(operand(1))]), cx.borrowed(operand(2)));
            rust!([stripped, whole] #stripped.unwrap_or(#whole).to_owned())
        }
        Function::Replace => cx.as_is(operand(0)).method("replace", [cx.borrowed(operand(1)), cx.borrowed(operand(2))]),
        Function::UrlEncode => {
            let (encode, text) =
                (cx.external(FORM_URLENCODED, "form_urlencoded", "byte_serialize"), cx.as_is(operand(0)));
            rust!([text] #encode(#text.as_bytes()).collect::<String>())
        }
        Function::Split => {
            let parts = match operand(0).as_text() {
                Some("") => cx.as_is(operand(1)).method("chars", []),
                _ => cx.as_is(operand(1)).method("split", [cx.borrowed(operand(0))]),
            };
            rust!([parts] #parts.map(String::from).collect::<Vec<_>>())
        }
        Function::Join => slice_of_strings(cx, operand(1)).code.method("join", [cx.borrowed(operand(0))]),
        Function::NotImplemented => {
            let (value, message) = (cx.runtime("Value"), cx.as_is(operand(0)));
            rust!([message] Err::<#value, _>(#message.to_string())?)
        }
        Function::FileAsset => constructor(cx, "Asset", "file"),
        Function::StringAsset => constructor(cx, "Asset", "text"),
        Function::RemoteAsset => constructor(cx, "Asset", "remote"),
        Function::FileArchive => constructor(cx, "Archive", "file"),
        Function::RemoteArchive => constructor(cx, "Archive", "remote"),
        Function::AssetArchive => Code::call(member(cx.runtime("Archive"), "assets"), [cx.owned(operand(0))]),
        Function::Length => {
            let count = length(cx, operand(0));
            rust!([count] #count as i64)
        }
        Function::SingleOrNone => {
            let one = match operand(0).ty.inner() {
                Some(Ty::Optional(_)) => rust!([] one.clone()),
                _ => rust!([] Some(one.clone())),
            };
            let list = cx.as_is(operand(0));
            rust!([list, one] match #list.as_slice() {
                [] => None,
                [one] => #one,
                _ => Err("the list has more than one item")?,
            })
        }
        Function::Range => Code::call(path("Vec::from_iter"), [loops::range(cx, expr)]),
        Function::Extreme { is_max, spread } => extreme(cx, if is_max { "max" } else { "min" }, spread, expr),
    }
}

pub fn displayed_cwd() -> Code {
    rust!([] std::env::current_dir()?.display())
}

fn base64(cx: &mut Lowering<'_>) -> Code {
    cx.external(BASE64, "base64", "Engine");
    Code::path(cx.external(BASE64, "base64::prelude", "BASE64_STANDARD"))
}

fn digest(cx: &mut Lowering<'_>, krate: Crate, hash: &str) -> syn::Path {
    // Both crates re-export the one trait, so whichever is imported first serves both.
    cx.external(krate, krate.0, "Digest");
    member(cx.external(krate, krate.0, hash), "digest")
}

/// The length as a `usize`. In a string, PCL counts what a reader takes for one character.
fn length(cx: &mut Lowering<'_>, value: &Expr) -> Code {
    if value.ty.inner().is_some() {
        return cx.as_is(value).method("len", []);
    }
    cx.external(SEGMENTATION, "unicode_segmentation", "UnicodeSegmentation");
    if value.ty == Ty::String {
        let text = cx.as_is(value);
        return rust!([text] #text.graphemes(true).count());
    }
    let (dynamic, value) = (cx.runtime("Value"), cx.borrowed(value));
    rust!([value] match #value {
        #dynamic::String(text) => text.graphemes(true).count(),
        collection => collection.entries()?.len(),
    })
}

fn extreme(cx: &mut Lowering<'_>, name: &str, spread: bool, expr: &Expr) -> Code {
    let (ty, name) = (types::lower(cx, &expr.ty), super::code::ident(name));
    let mut numbers: Vec<_> = expr.operands.iter().map(|number| cx.owned(number)).collect();
    let Some(list) = numbers.pop_if(|_| spread) else {
        let best = numbers.into_iter().reduce(|best, next| rust!([best, next] #ty::#name(#best, #next)));
        return best.expect("the checker refuses a call with no number");
    };
    let mut all = list.method("into_iter", []);
    if !numbers.is_empty() {
        all = all.method("chain", [Code::array(numbers)]);
    }
    rust!([all] #all.reduce(#ty::#name).ok_or("the list is empty")?)
}
