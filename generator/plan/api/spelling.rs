//! How types and signatures are written as Rust. Besides the templates and the lowering of programs, nothing else
//! writes any.
//!
//! A signature holds the marks of [`lines`](crate::render::lines), which say where a long one may be broken.

use super::{Gives, Presence, Reading, Receiver, Signature, Takes, Wrapper};
use crate::plan::{Field, Helper, ObjectId, Path, Plan, Side, Ty};

/// How the names within a type are written in some place.
pub trait Spelling {
    /// A generated item.
    fn item(&self, path: &Path) -> String {
        path.to_string()
    }

    /// A type of the standard prelude: `String`, `Vec`, `Option` or `Box`.
    fn prelude(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A type or trait of the runtime.
    fn runtime(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// The spelling for people: items by their path in the crate, everything else by its name.
pub struct Readable;

impl Spelling for Readable {}

/// The spelling for a place that shows the module already: everything by its name.
pub struct ByName;

impl Spelling for ByName {
    fn item(&self, path: &Path) -> String {
        path.name.clone()
    }
}

impl Plan<'_> {
    /// The Rust type of `ty`: as it is read, or as a setter's argument has to fit it.
    pub fn spell(&self, ty: &Ty, side: Side, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.ty(ty, side))
    }

    /// The type of a value that is read, within the runtime's `wrapper` if one is given.
    pub fn spell_reading(&self, wrapper: Option<Wrapper>, reading: Reading<'_>, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| match wrapper {
            Some(wrapper) => writer.gives(Gives::Value(wrapper, reading)),
            None => writer.reading(reading),
        })
    }

    /// A function's signature, from `fn` to its result.
    pub fn spell_signature(&self, signature: &Signature<'_>, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.signature(signature))
    }

    /// What a getter's output holds.
    pub fn spell_getter(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        let presence = if field.required_output { Presence::Always } else { Presence::Optional };
        self.spell_reading(None, Reading { presence, ..Reading::of(Some(&field.ty)) }, names)
    }

    /// The type of an output struct's field.
    pub fn spell_field(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        let presence = if field.required_output { Presence::Always } else { Presence::Optional };
        self.spell_reading(None, Reading { presence, boxed: field.boxed, ty: Some(&field.ty) }, names)
    }
}

/// Appends Rust to one string.
struct Writer<'w, N> {
    plan: &'w Plan<'w>,
    names: &'w N,
    text: String,
}

impl<'w, N: Spelling> Writer<'w, N> {
    fn text(plan: &'w Plan<'w>, names: &'w N, write: impl FnOnce(&mut Self)) -> String {
        let mut writer = Self { plan, names, text: String::new() };
        write(&mut writer);
        writer.text
    }

    fn push(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn item(&mut self, path: &Path) -> &mut Self {
        self.push(&self.names.item(path))
    }

    fn prelude(&mut self, name: &str) -> &mut Self {
        self.push(&self.names.prelude(name))
    }

    fn runtime(&mut self, name: &str) -> &mut Self {
        self.push(&self.names.runtime(name))
    }

    /// The type argument of the name that was just written.
    fn of(&mut self, argument: impl FnOnce(&mut Self)) {
        argument(self.push("<"));
        self.push(">");
    }

    fn ty(&mut self, ty: &Ty, side: Side) {
        let outer = match ty {
            Ty::Bool => self.push("bool"),
            Ty::Integer => self.push("i64"),
            Ty::Number => self.push("f64"),
            Ty::String => self.prelude("String"),
            Ty::Any => self.runtime("Value"),
            Ty::Asset => self.runtime("Asset"),
            Ty::Archive => self.runtime("Archive"),
            Ty::List(_) => self.prelude("Vec"),
            Ty::Map(_) => self.runtime("Map"),
            Ty::Set(_) if side == Side::Input => self.prelude("Vec"),
            Ty::Set(_) => self.runtime("SetOf"),
            Ty::Plain(_) if side == Side::Input => self.runtime("Plain"),
            Ty::Plain(inner) => return self.ty(inner, side),
            Ty::Tuple(items) => return self.tuple(items, side),
            Ty::Union(id) if side == Side::Input && self.plan[*id].takes_anything() => self.runtime("Value"),
            Ty::Object(_) | Ty::Enum(_) | Ty::Union(_) | Ty::Resource(_) => {
                self.item(self.plan.path_of(ty, side).expect("an object has each struct that something reaches"))
            }
        };
        if let Ty::List(inner) | Ty::Map(inner) | Ty::Set(inner) | Ty::Plain(inner) = ty {
            outer.of(|writer| writer.ty(inner, side));
        }
    }

    fn tuple(&mut self, items: &[Ty], side: Side) {
        for (index, item) in items.iter().enumerate() {
            self.push(if index == 0 { "(" } else { " " }).ty(item, side);
            self.push(",");
        }
        self.push(")");
    }

    fn reading(&mut self, reading: Reading<'_>) {
        let bare = |writer: &mut Self| match reading.ty {
            Some(ty) => writer.ty(ty, Side::Output),
            None => _ = writer.push("()"),
        };
        let held = |writer: &mut Self| if reading.boxed { writer.prelude("Box").of(bare) } else { bare(writer) };
        match reading.presence {
            Presence::Always => held(self),
            Presence::Optional => self.prelude("Option").of(held),
            Presence::LikeItsObject => self.push("M::Of").of(held),
        }
    }

    fn signature(&mut self, signature: &Signature<'_>) {
        self.push("fn ").push(signature.name).push("(«");
        let mut is_first = signature.receiver.is_none();
        match signature.receiver {
            Some(Receiver::Owned) => self.push("self"),
            Some(Receiver::Borrowed) => self.push("&self"),
            None => self,
        };
        for parameter in &signature.parameters {
            self.push(if std::mem::take(&mut is_first) { "" } else { ",¦" });
            self.push(&parameter.name).push(": ").takes(parameter.takes);
        }
        self.push(",») -> ").gives(signature.gives);
    }

    fn takes(&mut self, takes: Takes<'_>) {
        match takes {
            Takes::Context => _ = self.push("&").runtime("Context"),
            Takes::Stack => _ = self.push("&").runtime("Stack"),
            Takes::Name => _ = self.push("impl AsRef<str>"),
            Takes::Id => self.push("impl ").input(&Ty::String, true),
            Takes::ResourceOptions => _ = self.runtime("ResourceOptions"),
            Takes::InvokeOptions => _ = self.runtime("InvokeOptions"),
            Takes::Args(id) => self.args(id).of(|writer| _ = writer.push("impl ").runtime("Complete")),
            Takes::State(id) => _ = self.args(id),
            Takes::Property(field) => self.push("impl ").input(&field.ty, field.required_input),
            Takes::Closure(_, Helper { object, .. }) => _ = self.push("impl FnOnce(").args(*object).push(") -> V"),
            Takes::Wire(ty) => self.wire(ty),
        }
    }

    fn gives(&mut self, gives: Gives<'_>) {
        match gives {
            Gives::Own => _ = self.push("Self"),
            Gives::ArgsWith(id, _) => _ = self.args(id),
            Gives::Wire(ty) => self.wire(ty),
            Gives::Value(wrapper, reading) => {
                let name = match wrapper {
                    Wrapper::Output => "Output",
                    Wrapper::Ref => "Ref",
                    Wrapper::Result => "Result",
                };
                self.runtime(name).of(|writer| writer.reading(reading));
            }
        }
    }

    /// The trait of whatever can be given for a value of that type.
    fn input(&mut self, ty: &Ty, is_required: bool) {
        self.runtime(if is_required { "IntoInput" } else { "IntoOptional" }).of(|writer| writer.ty(ty, Side::Input));
    }

    fn args(&mut self, id: ObjectId) -> &mut Self {
        self.ty(&Ty::Object(id), Side::Input);
        self
    }

    fn wire(&mut self, ty: &Ty) {
        if *ty == Ty::String { _ = self.push("&str") } else { self.ty(ty, Side::Output) }
    }
}
