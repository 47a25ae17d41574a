//! PCL's built-in functions, as plain Rust and well-known crates wherever those will do.

use super::input::Slot;
use super::ty::{Form, Ty, Typed};
use super::{Checked, Checker};
use crate::program::emit::Code;
use crate::program::tree::{Expr, ExprKind};

const BASE64: (&str, &str) = ("base64", "0.22");
const SHA1: (&str, &str) = ("sha1", "0.10");
const SHA2: (&str, &str) = ("sha2", "0.10");
const FORM_URLENCODED: (&str, &str) = ("form_urlencoded", "1");
pub(super) const SEGMENTATION: (&str, &str) = ("unicode-segmentation", "1");

/// Every crate from the registry that a translation may use, with its version requirement.
pub const CRATES: [(&str, &str); 5] = [BASE64, FORM_URLENCODED, SEGMENTATION, SHA1, SHA2];

/// Each argument of a call nests its code once more, and layout recurses over that.
const MAX_ARGUMENTS: usize = 64;

impl Checker<'_> {
    pub(super) fn built_in(&mut self, name: &str, arguments: &[Expr], spread: bool) -> Checked<Typed> {
        if arguments.len() > MAX_ARGUMENTS {
            return Err(self.fault(format!("a call can have at most {MAX_ARGUMENTS} arguments")));
        }
        match (name, arguments) {
            ("min" | "max", _) => self.extreme(name, arguments, spread),
            (_, [leading @ .., last]) if spread => match &last.kind {
                ExprKind::List(items) => self.built_in(name, &[leading, items].concat(), false),
                _ => Err(self.fault(format!("only a literal list can be spread into `{name}`"))),
            },
            ("invoke", [token, rest @ ..]) => self.invoke(token, rest),
            ("call", [receiver, method, inputs]) => self.call(receiver, method, inputs),
            ("resourceExists", [token, id, rest @ ..]) if rest.len() < 3 => self.exists(token, id, rest),
            ("getOutput", [reference, name]) => self.stack_output(reference, name),
            ("pulumiResourceName" | "pulumiResourceType", [resource]) => {
                self.identity(resource, name.ends_with("Name"))
            }
            ("try", [first, rest @ ..]) => self.first_that_works(first, rest),
            ("can", [expr]) => self.works(expr),
            ("recover", [source, fallback]) => self.recover(source, fallback),
            ("lookup", [map, key, default]) => self.look_up(map, key, default),
            ("lookup", [map, key]) => self.open(&map.clone().index(key.clone())),
            ("length", [expr]) => self.length(expr),
            ("element", [list, index]) => self.element(list, index),
            ("singleOrNone", [list]) => self.single_or_none(list),
            ("entries", [expr]) => self.entries(expr),
            ("range", [to]) => self.range(None, to),
            ("range", [from, to]) => self.range(Some(from), to),
            ("secret" | "unsecret", [expr]) => {
                let value = self.expression(expr)?;
                self.marked(name, value)
            }
            ("toJSON", [expr]) => {
                let input = self.input(expr, Slot::ANY)?.code;
                Ok(Typed::new(Code::call("pulumi::to_json", [input]), Ty::String.output()))
            }
            ("join", [separator, list]) => {
                let separator = self.value_as(separator, &Ty::String)?.borrowed();
                let list = match self.value_as(list, &Ty::String.list())?.code {
                    Code::Group(opening, items) if opening == "vec![" => Code::array(items),
                    list => list,
                };
                Ok(Typed::new(list.method("join", [separator]), Ty::String))
            }
            ("assetArchive", [entries]) => {
                let entries = self.value_as(entries, &Ty::Asset.map())?.owned();
                Ok(Typed::new(Code::call(self.runtime("Archive") + "::assets", [entries]), Ty::Archive))
            }
            _ => self.on_strings(name, arguments),
        }
    }

    /// `secret(value)` or `unsecret(value)`.
    pub(super) fn marked(&mut self, function: &str, value: Typed) -> Checked<Typed> {
        if !value.ty.is_data() {
            return Err(self.fault(format!("{} cannot be a secret", value.ty.noun())));
        }
        let value = if value.ty.holds_output() { self.output_of(value) } else { value };
        let ty = value.ty.clone().output();
        let argument = if value.ty.is_output() || value.ty == Ty::String { value.lent() } else { value.owned() };
        Ok(Typed::new(Code::call(format!("pulumi::{function}"), [argument]), ty))
    }

    /// The functions whose arguments are all strings. Those of the `std` package are under its prefix.
    fn on_strings(&mut self, name: &str, arguments: &[Expr]) -> Checked<Typed> {
        let at = self.at;
        let strings =
            arguments.iter().map(|argument| self.value_as(argument, &Ty::String)).collect::<Checked<Vec<_>>>()?;
        let lent: Vec<Code> = strings.iter().cloned().map(Typed::lent).collect();
        let borrowed = |index: usize| strings[index].clone().borrowed();
        let text = |code| Ok(Typed::new(code, Ty::String));
        let bytes_of = |path: &Code| Code::call("std::fs::read", [path.clone()]).tried();
        let path_text = |path: Code| path.method("display", []).method("to_string", []);
        match (name, &lent[..]) {
            ("stack" | "project" | "organization", []) => {
                Ok(Typed { code: self.ctx().method(name, []), ty: Ty::String, form: Form::Borrowed })
            }
            ("cwd", []) => text(path_text(Code::call("std::env::current_dir", []).tried())),
            ("rootDirectory", []) => text(path_text(self.ctx().method("root_directory", []))),
            ("readFile", [path]) => text(Code::call("std::fs::read_to_string", [path.clone()]).tried()),
            ("toBase64", [plain]) => text(self.base64("encode", plain.clone())),
            ("fromBase64", [encoded]) => {
                text(Code::call("String::from_utf8", [self.base64("decode", encoded.clone()).tried()]).tried())
            }
            ("filebase64", [path]) => text(self.base64("encode", bytes_of(path))),
            ("filebase64sha256", [path]) => {
                let digest = self.digest(SHA2, "Sha256", bytes_of(path));
                text(self.base64("encode", digest))
            }
            ("sha1", [plain]) => {
                text(Code::call("format!", [Code::text("{:x}"), self.digest(SHA1, "Sha1", plain.clone())]))
            }
            ("split", [_, whole]) => {
                let parts = match arguments[0].as_text() {
                    Some("") => whole.clone().method("chars", []),
                    _ => whole.clone().method("split", [borrowed(0)]),
                };
                let parts = parts.method("map", [Code::atom("String::from")]);
                Ok(Typed::new(self.collect(parts, false, false), Ty::String.list()))
            }
            ("fileAsset" | "stringAsset" | "remoteAsset" | "fileArchive" | "remoteArchive", [source]) => {
                let (kind, ty) = if name.ends_with("Asset") { ("Asset", Ty::Asset) } else { ("Archive", Ty::Archive) };
                let constructor = name.trim_end_matches(kind).replace("string", "text");
                Ok(Typed::new(Code::call(format!("{}::{constructor}", self.runtime(kind)), [source.clone()]), ty))
            }
            ("notImplemented", [_]) => {
                let failure =
                    Code::call(format!("Err::<{}, _>", self.runtime("Value")), [borrowed(0).method("to_string", [])]);
                Ok(Typed::new(failure.tried(), Ty::Any))
            }
            ("std:lower", [input]) => text(input.clone().method("to_lowercase", [])),
            ("std:upper", [input]) => text(input.clone().method("to_uppercase", [])),
            ("std:trimspace", [input]) => text(input.clone().method("trim", []).method("to_owned", [])),
            ("std:replace", [input, _, _]) => text(input.clone().method("replace", [borrowed(1), borrowed(2)])),
            ("std:trimprefix" | "std:trimsuffix", [input, _]) => {
                let stripped = self.again(input)?.method(name.replace("std:trim", "strip_"), [borrowed(1)]);
                text(stripped.method("unwrap_or", [borrowed(0)]).method("to_owned", []))
            }
            ("std:urlencode", [input]) => {
                let function = self.external(FORM_URLENCODED, "form_urlencoded", "byte_serialize");
                text(Code::call(function, [input.clone().method("as_bytes", [])]).method("collect::<String>", []))
            }
            _ => Err(at.fault(format!("there is no function `{name}` that takes these arguments"))),
        }
    }

    fn base64(&mut self, method: &str, input: Code) -> Code {
        self.external(BASE64, "base64", "Engine");
        Code::atom(self.external(BASE64, "base64::prelude", "BASE64_STANDARD")).method(method, [input])
    }

    fn digest(&mut self, krate: (&'static str, &'static str), hash: &str, input: Code) -> Code {
        // Both crates re-export the one trait, so whichever is imported first serves both.
        self.external(krate, krate.0, "Digest");
        Code::call(self.external(krate, krate.0, hash) + "::digest", [input])
    }
}
