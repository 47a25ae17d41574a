//! Local components. Each is a module with its `Args`, its `Outputs` and a function `new`.

use proc_macro2::Ident;
use quote::format_ident;
use syn::{Item, Stmt, parse_quote};

use crate::plan::names;
use crate::program::lower::code::{binding, ident, member, path};
use crate::program::lower::functions::CRATES;
use crate::program::lower::statements::{self, Spacing};
use crate::program::lower::{Code, Form, Lowering, closures, types};
use crate::program::sdks::Sdks;
use crate::program::typed::{Body, Component, Detail, Expr, Op, Ty};

/// The field of `Outputs` that holds the component itself.
pub const RESOURCE: &str = "resource";

/// A component, and the Rust names for it.
pub struct Module<'p> {
    component: &'p Component,
    pub name: String,
    /// The field for each of its inputs.
    inputs: Vec<Ident>,
    outputs: Vec<Ident>,
}

/// The components of a project, as one of its files sees them.
#[derive(Clone, Copy, Default)]
pub struct Modules<'p> {
    pub all: &'p [Module<'p>],
    /// The one that this file defines.
    pub own: Option<&'p Module<'p>>,
}

/// Names each of `components`, unlike any crate that the program may use.
pub fn modules<'p>(sdks: &Sdks<'_>, components: &'p [Component]) -> Vec<Module<'p>> {
    let mut taken = names::Scope::default();
    let crates = CRATES.map(|(name, _)| name).into_iter().chain(["main", "pulumi", "std"]);
    for name in sdks.plans().iter().map(|plan| plan.library()).chain(crates.map(|name| name.replace('-', "_"))) {
        taken.derive(name);
    }
    let module = |component: &'p Component| Module {
        component,
        name: taken.derive(names::module(&names::snake(&component.name), &[])),
        inputs: fields(component.inputs.iter().map(|input| &input.name)),
        outputs: fields(component.outputs.iter().map(|(name, _)| name)),
    };
    components.iter().map(module).collect()
}

fn fields<'n>(members: impl Iterator<Item = &'n String>) -> Vec<Ident> {
    let mut fields = Vec::new();
    for name in members {
        let mut field = ident(&names::ident(&names::snake(name), &[RESOURCE]));
        while fields.contains(&field) {
            field = format_ident!("{field}_");
        }
        fields.push(field);
    }
    fields
}

/// The items of the file that defines a component, whose statements are `body`.
pub fn items(cx: &mut Lowering<'_>, module: &Module<'_>, body: &Body) -> [Item; 3] {
    ["Args", "Outputs"].into_iter().for_each(|name| cx.imports.reserve(name));
    ["name", "args", "options", "inputs"].into_iter().for_each(|name| cx.variables.reserve(name));
    let statements = registration(cx, module, body);
    let Module { component, inputs, outputs, .. } = module;
    let input_types: Vec<_> = component.inputs.iter().map(|input| types::lower(cx, &input.passed())).collect();
    let output_types: Vec<_> = component.outputs.iter().map(|(_, ty)| types::lower(cx, ty)).collect();
    let [context, options, resource] = ["Context", "ResourceOptions", "Resource"].map(|name| cx.runtime(name));
    let (itself, args) = (ident(RESOURCE), ident(if inputs.is_empty() { "_args" } else { "args" }));
    let mut function: syn::ItemFn = parse_quote! {
        pub fn new(ctx: &#context, name: &str, #args: Args, options: #options) -> pulumi::Result<Outputs> {}
    };
    function.block.stmts = statements;
    [
        parse_quote! {
            pub struct Args { #(pub #inputs: #input_types),* }
        },
        parse_quote! {
            #[derive(Clone)]
            #[allow(dead_code, reason = "a caller need not use every output")]
            pub struct Outputs { pub #itself: #resource, #(pub #outputs: #output_types),* }
        },
        Item::Fn(function),
    ]
}

/// The body of `new`, which registers the component with its inputs, and builds its children in a closure.
fn registration(cx: &mut Lowering<'_>, module: &Module<'_>, body: &Body) -> Vec<Stmt> {
    let statements = statements::lower(cx, body, Spacing::Loose);
    let itself = (ident(RESOURCE), cx.context().method("owner", []).method("clone", []));
    let exports = module.outputs.iter().cloned().zip(body.exports.iter().map(|export| cx.variables.read(export).code));
    let outputs =
        Code::structure(path("Outputs"), [itself].into_iter().chain(exports).map(|(name, it)| (&[][..], name, it)));
    let build = Code::closure(false, [binding(ident("ctx"))], Code::block(statements, closures::ok(outputs)));

    let recorded = module.component.inputs.iter().enumerate().filter(|(_, input)| !input.is_deferred);
    let recorded = recorded.map(|(index, input)| {
        let (value, ty) = (Form::Place.of(own_input(cx, index)), &input.ty);
        let value =
            if input.is_secret { Code::call(path("pulumi::secret"), [value.owned(ty)]) } else { value.passed(ty).code };
        Code::text(&input.logical_name).arrow(value)
    });
    let inputs = Code::map_macro(path("pulumi::map"), recorded).bound_to(binding(ident("inputs")));
    let arguments =
        [Code::text(&module.component.token)].into_iter().chain(["name", "inputs", "options"].map(Code::name));
    vec![inputs, Stmt::Expr(cx.context().method("component_with", arguments.chain([build])).0, None)]
}

/// In a component's body, the input that has the place `index`.
pub fn own_input(cx: &Lowering<'_>, index: usize) -> Code {
    Code::name("args").field(cx.modules.own.expect("only a component has inputs").inputs[index].clone())
}

pub fn own_name(cx: &mut Lowering<'_>) -> Code {
    if cx.is_in_callback { cx.context().method("owner", []).method("name", []) } else { Code::name("name") }
}

fn module_of<'p>(cx: &Lowering<'p>, instance: &Expr) -> &'p Module<'p> {
    let Ty::Component(index) = instance.ty else { unreachable!("an instance has the type of its component") };
    &cx.modules.all[index]
}

pub fn output(cx: &mut Lowering<'_>, instance: &Expr, index: usize) -> Code {
    cx.as_is(instance).field(module_of(cx, instance).outputs[index].clone())
}

pub fn instantiate(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [name, options, arguments @ ..] = &expr.operands[..] else { unreachable!("see the operation") };
    let module = module_of(cx, expr);
    let at = if cx.modules.own.is_some() { cx.imports.name("crate", &module.name) } else { path(&module.name) };
    let fields = arguments.iter().map(|argument| {
        let Op::Detail(Detail::Argument(index, comments)) = &argument.op else { unreachable!("see the operation") };
        (&comments.0[..], module.inputs[*index].clone(), cx.owned(&argument.operands[0]))
    });
    let args = Code::structure(member(at.clone(), "Args"), fields);
    Code::call(member(at, "new"), [cx.context(), cx.borrowed(name), args, cx.owned(options)]).tried()
}
