//! Signatures, their parameters and their results.

use super::{Spelling, State, Writer};
use crate::model::SchemaKind;
use crate::plan::api::{Gives, Purpose, Receiver, Signature, Takes, Wrapper};
use crate::plan::{Direction, ObjectId, Plan, Ty};

impl Plan<'_> {
    /// A function's signature, from `fn` to its result. Its parameters are marked for breaking in any spelling.
    pub fn spell_signature(&self, signature: &Signature<'_>, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.signature(signature))
    }
}

impl<N: Spelling> Writer<'_, N> {
    fn signature(&mut self, signature: &Signature<'_>) {
        self.push("fn ").push(signature.name);
        // `V` is what a helper's closure returns.
        match signature.purpose {
            Purpose::Build(field, _) => self.of(|writer| writer.push("V: ").input(&field.ty, field.required_input)),
            Purpose::Append(_, helper) => self.of(|writer| writer.push("V: ").input(&Ty::Object(helper.object), true)),
            _ => {}
        }
        let receiver = match signature.receiver {
            Some(Receiver::Owned) => "self",
            Some(Receiver::Borrowed) => "&self",
            None => "",
        };
        let takes_nothing = receiver.is_empty() && signature.parameters.is_empty();
        let (open, close) = if takes_nothing { ("(", ") -> ") } else { ("(«", ",») -> ") };
        self.push(open).push(receiver);
        for (index, parameter) in signature.parameters.iter().enumerate() {
            self.push(if index == 0 && receiver.is_empty() { "" } else { ",¦" });
            self.push(&parameter.name).push(": ").takes(parameter.takes);
        }
        self.push(close).gives(signature.gives);
    }

    fn takes(&mut self, takes: Takes<'_>) {
        match takes {
            Takes::Context => _ = self.push("&").runtime("Context"),
            Takes::Stack => _ = self.push("&").runtime("Stack"),
            Takes::Name => _ = self.push("impl ").in_source("::std::convert::").push("AsRef<str>"),
            Takes::Id => self.push("impl ").input(&Ty::String, true),
            Takes::ResourceOptions if self.plan.package.kind == SchemaKind::Module => _ = self.runtime("ModuleOptions"),
            Takes::ResourceOptions => _ = self.runtime("ResourceOptions"),
            Takes::InvokeOptions => _ = self.runtime("InvokeOptions"),
            Takes::Args(id) => self.args(id).of(|writer| _ = writer.push("impl ").runtime("Complete")),
            Takes::State(id) => _ = self.args(id),
            Takes::Property(field) => self.push("impl ").input(&field.ty, field.required_input),
            Takes::Closure(_, helper) => {
                self.push("impl FnOnce(«").unset_args(helper.object);
                self.push("») -> V");
            }
            Takes::Wire(ty) => self.wire(ty),
        }
    }

    pub(super) fn gives(&mut self, gives: Gives<'_>) {
        match gives {
            Gives::Own => _ = self.push("Self"),
            Gives::ArgsWith(id, field) => {
                self.args(id).push("<").state(id, State::With(field));
                self.push(">");
            }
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
        self.runtime(if is_required { "IntoInput" } else { "IntoOptional" })
            .of(|writer| writer.ty(ty, Direction::Input));
    }

    pub(super) fn args(&mut self, id: ObjectId) -> &mut Self {
        self.ty(&Ty::Object(id), Direction::Input);
        self
    }

    fn wire(&mut self, ty: &Ty) {
        if *ty == Ty::String { _ = self.push("&str") } else { self.ty(ty, Direction::Output) }
    }
}
