//! What lowering keeps while it writes one file.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use syn::Path;

use super::code::{ident, member};
use super::imports::Imports;
use super::pulumi::{Modules, Pulumi};
use super::terraform::{Structs, Terraform};
use super::variables::Variables;
use super::{Backend, Code, Form, Needs, expression};
use crate::model::{Docs, Engine};
use crate::plan;
use crate::program::sdks::Sdks;
use crate::program::typed::{Expr, Variable};

pub struct Lowering<'p> {
    pub sdks: &'p Sdks<'p>,
    pub backend: &'static dyn Backend,
    pub modules: Modules<'p>,
    pub structs: Structs,
    pub imports: Imports,
    pub variables: Variables,
    pub needs: Needs,
    /// Inside a callback, which cannot borrow the parameters of the function around it.
    pub is_in_callback: bool,
    pub uses_context: bool,
    pub uses_deprecated: bool,
    /// The lints by which Clippy would take for a mistake what the source says, such as `x * 0`.
    pub odd: BTreeSet<&'static str>,
    /// Some path begins with the name of the runtime crate.
    pub names_runtime: bool,
}

impl<'p> Lowering<'p> {
    pub fn new(sdks: &'p Sdks<'p>, modules: Modules<'p>) -> Self {
        Self {
            sdks,
            backend: match sdks.plans().first().map_or(Engine::Pulumi, |plan| plan.package.engine) {
                Engine::Pulumi => &Pulumi,
                Engine::Terraform => &Terraform,
            },
            modules,
            structs: Structs::default(),
            imports: Imports::default(),
            variables: Variables::default(),
            needs: Needs::default(),
            is_in_callback: false,
            uses_context: false,
            uses_deprecated: false,
            odd: BTreeSet::new(),
            names_runtime: false,
        }
    }

    /// `expr` as a value of its own, cloned if need be.
    pub fn owned(&mut self, expr: &Expr) -> Code {
        expression::lower(self, expr).owned(&expr.ty)
    }

    /// A reference to `expr`.
    pub fn borrowed(&mut self, expr: &Expr) -> Code {
        expression::lower(self, expr).borrowed()
    }

    /// `expr` as the argument of a function that takes an input.
    pub fn passed(&mut self, expr: &Expr) -> Code {
        expression::lower(self, expr).passed(&expr.ty).code
    }

    /// `expr` as it is, for what borrows by itself: a method, a field, an index or a macro.
    pub fn as_is(&mut self, expr: &Expr) -> Code {
        expression::lower(self, expr).code
    }

    /// The variable that resources are registered with.
    pub fn context(&mut self) -> Code {
        self.uses_context = true;
        Code::name(self.backend.context())
    }

    /// Brings `variable` into scope, under a name that is as much like its own as possible.
    pub fn declare(&mut self, variable: &Variable, form: Form) -> Ident {
        let name = self.variables.fresh(&variable.name, &self.imports);
        self.variables.bind(variable, name, form)
    }

    /// Imports a type of the runtime.
    pub fn runtime(&mut self, name: &str) -> Path {
        self.runtime_in("", name)
    }

    /// Imports an item of the runtime from `module`, which is empty or begins with `::`.
    pub fn runtime_in(&mut self, module: &str, name: &str) -> Path {
        let module = [self.backend.runtime(), module].concat();
        let path = match self.variables.is_taken(name) {
            true => member(super::code::path(&module), name),
            false => self.imports.name(&module, name),
        };
        self.names_runtime |= path.segments.len() > 1;
        path
    }

    /// A function, macro or alias of the runtime, by its whole path. Those read better with the crate's name.
    pub fn qualified(&mut self, name: &str) -> Path {
        self.names_runtime = true;
        member(ident(self.backend.runtime()).into(), name)
    }

    /// Imports an item of a crate from the registry.
    pub fn external(&mut self, (krate, version): (&'static str, &'static str), module: &str, name: &str) -> Path {
        self.needs.crates.insert(krate, version);
        self.imports.name(module, name)
    }

    /// Imports an item of an SDK.
    pub fn item(&mut self, item: &plan::Path) -> Path {
        self.needs.sdks.entry(item.placement.krate.clone()).or_default().extend(item.placement.feature.clone());
        let absolute = item.absolute();
        match absolute.rsplit_once("::") {
            Some((module, name)) if !self.variables.is_taken(name) => self.imports.name(module, name),
            _ => super::code::path(&absolute),
        }
    }

    /// Notes the use of what has these docs, since a file that uses something deprecated has to allow that.
    pub fn note_use(&mut self, docs: &Docs) {
        self.uses_deprecated |= docs.deprecation.is_some();
    }
}
