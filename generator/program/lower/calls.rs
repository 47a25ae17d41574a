//! Calls into generated crates, for either engine. The plan's signatures say what each function is called and takes.

use super::code::member;
use super::{Code, Lowering, rust};
use crate::plan::api::{Call, Purpose, Signature, Takes};
use crate::program::sdks::ItemId;
use crate::program::typed::{Block, Expr, Input, Op};

/// What a request has for the parameters of its function.
struct Given<'e> {
    name: Option<&'e Expr>,
    id: Option<&'e Expr>,
    arguments: &'e Expr,
    /// Absent if there is none to set.
    options: Option<&'e Expr>,
}

impl<'e> Given<'e> {
    fn new(arguments: &'e Expr, options: Option<&'e Expr>) -> Self {
        Self { name: None, id: None, arguments, options: options.filter(|options| !options.operands.is_empty()) }
    }
}

/// A [`Create`](crate::program::typed::Request::Create), a [`Read`](crate::program::typed::Request::Read) or an
/// [`Alias`](Block::Alias).
pub fn resource(cx: &mut Lowering<'_>, id: ItemId, expr: &Expr) -> Code {
    let [name, existing @ .., arguments, options] = &expr.operands[..] else { unreachable!("see the operation") };
    let given = Given { name: Some(name), id: existing.first(), ..Given::new(arguments, Some(options)) };
    let resource = cx.sdks.resource(id);
    let constructors = cx.sdks.plan(id.0).api().constructors(resource);
    let constructor = constructors.iter().find(|constructor| match (given.id.is_some(), given.options.is_some()) {
        _ if matches!(expr.op, Op::Block(Block::Alias(_))) => matches!(constructor.purpose, Purpose::ConfigureAliased),
        (false, false) => matches!(constructor.purpose, Purpose::Declare | Purpose::Configure),
        (false, true) => matches!(constructor.purpose, Purpose::DeclareWith),
        (true, false) => matches!(constructor.purpose, Purpose::Look),
        (true, true) => matches!(constructor.purpose, Purpose::LookWith),
    });
    let constructor = constructor.expect("the checker refuses to read what cannot be read");
    cx.note_use(&resource.model.docs);
    Code::call(member(cx.item(&resource.path), constructor.name), pass(cx, constructor, &given))
}

/// An [`Invoke`](crate::program::typed::Request::Invoke).
pub fn function(cx: &mut Lowering<'_>, id: ItemId, expr: &Expr) -> Code {
    let [arguments, options] = expr.parts();
    let (function, given) = (cx.sdks.function(id), Given::new(arguments, Some(options)));
    let form = if given.options.is_some() { Call::WithOptions } else { Call::Usual };
    let signature = cx.sdks.plan(id.0).api().call(function, form).expect("an engine with options has both forms");
    cx.note_use(&function.model.docs);
    let call = Code::call(cx.item(&function.path.sibling(signature.name)), pass(cx, &signature, &given));
    result(cx, call, &signature)
}

/// A [`Call`](crate::program::typed::Request::Call) of the method that has the place `index`.
pub fn method(cx: &mut Lowering<'_>, resource: ItemId, index: usize, expr: &Expr) -> Code {
    let [receiver, arguments] = expr.parts();
    let method = &cx.sdks.resource(resource).methods[index];
    let signature = cx.sdks.plan(resource.0).api().call(method, Call::Method).expect("a method has that form");
    cx.note_use(&method.model.docs);
    let call = cx.as_is(receiver).method(signature.name, pass(cx, &signature, &Given::new(arguments, None)));
    result(cx, call, &signature)
}

fn pass(cx: &mut Lowering<'_>, signature: &Signature<'_>, given: &Given<'_>) -> Vec<Code> {
    const CHOSEN: &str = "the signature was chosen for what is given";
    let argument = |takes| match takes {
        Takes::Context | Takes::Stack => cx.context(),
        Takes::Name => cx.passed(given.name.expect(CHOSEN)),
        Takes::Id => cx.passed(given.id.expect(CHOSEN)),
        Takes::Args(_) | Takes::State(_) => cx.owned(given.arguments),
        Takes::ResourceOptions | Takes::InvokeOptions => cx.owned(given.options.expect(CHOSEN)),
        Takes::Property(field) => {
            let is_for = |set: &&Expr| matches!(set.op, Op::Input(Input::Set(id, _)) if cx.sdks.field(id).wire() == field.wire());
            match given.arguments.operands.iter().find(is_for) {
                Some(set) => cx.passed(&set.operands[0]),
                None => Code::path(member(cx.runtime("Value"), "Null")),
            }
        }
        Takes::Closure(..) | Takes::Wire(_) => unreachable!("only setters and enums take those"),
    };
    signature.parameters.iter().map(|parameter| parameter.takes).map(argument).collect()
}

/// What a call gives. To the program, a function that returns nothing gives the dynamic `null`.
fn result(cx: &mut Lowering<'_>, call: Code, signature: &Signature<'_>) -> Code {
    if signature.reading().is_some_and(|reading| reading.ty.is_some()) {
        return if signature.waits() { call.tried() } else { call };
    }
    let value = cx.runtime("Value");
    if signature.waits() { rust!([call] { #call?; #value::Null }) } else { rust!([call] #call.cast::<#value>()) }
}
