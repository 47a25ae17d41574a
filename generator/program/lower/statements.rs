//! The declarations of a program as the statements of a function.

use foldhash::HashSet;
use heck::ToSnakeCase;
use quote::format_ident;
use syn::{Pat, Stmt, parse_quote};

use super::code::binding;
use super::{Code, Form, Lowering, expression, loops, types};
use crate::program::typed::{Block, Body, Expr, Op, Request, Statement, Ty, Variable};

const ASSUMPTIONS: &str = "Supply what the program assumes with `pulumi config set KEY VALUE`.";

/// Whether blank lines set resources and comments apart. Examples do without, to be short.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Loose,
    Tight,
}

pub fn lower(cx: &mut Lowering<'_>, body: &Body, spacing: Spacing) -> Vec<Stmt> {
    let mut used = HashSet::default();
    body.walk(&mut |expr| {
        if let Op::Variable(variable) = &expr.op {
            used.insert(variable);
        }
    });
    // Every declaration has its name before any closure picks one.
    for variable in &body.variables {
        cx.declare(variable, Form::Place);
    }
    let mut lowered = Vec::new();
    let mut stands_apart = !body.assumptions.is_empty();
    if stands_apart {
        lowered.extend(Code::comments(&[ASSUMPTIONS.to_owned()]).map(Code::statement));
        lowered.extend(body.assumptions.iter().flat_map(|assumption| statement(cx, assumption, &used)));
    }
    for declaration in body.declarations.iter().filter(|it| !it.statements.is_empty() || !it.comments.is_empty()) {
        stands_apart |= declaration.is_resource || !declaration.comments.is_empty();
        lowered.extend((stands_apart && spacing == Spacing::Loose && !lowered.is_empty()).then(Code::blank_line));
        let reminders = declaration.unset_options.iter().map(|(option, name)| {
            format!("Also set `{}` to your `{name}`, which is not shown here.", option.to_snake_case())
        });
        let comments: Vec<_> = declaration.comments.iter().cloned().chain(reminders).collect();
        lowered.extend(Code::comments(&comments).map(Code::statement));
        lowered.extend(declaration.statements.iter().flat_map(|one| statement(cx, one, &used)));
        stands_apart = declaration.is_resource;
    }
    lowered
}

fn statement(cx: &mut Lowering<'_>, statement: &Statement, used: &HashSet<&Variable>) -> Vec<Stmt> {
    match statement {
        Statement::Do(effect) => vec![cx.as_is(effect).statement()],
        Statement::Let(variable, value) => declaration(cx, variable, value, used.contains(variable)),
        Statement::Defer { output, resolver, ty } => {
            let [output, resolver] = [output, resolver].map(|variable| cx.declare(variable, Form::Place));
            let pair = cx.context().method_of("deferred", &types::lower(cx, ty), []);
            vec![pair.bound_to(parse_quote!((#output, #resolver)))]
        }
    }
}

fn declaration(cx: &mut Lowering<'_>, variable: &Variable, value: &Expr, is_used: bool) -> Vec<Stmt> {
    let name = cx.variables.get(variable).map_or_else(|| cx.declare(variable, Form::Place), |(name, _)| name);
    let is_resource = matches!(value.ty, Ty::Resource(_) | Ty::UntypedResource | Ty::StackReference | Ty::Component(_));
    match &value.op {
        Op::Repeat => return loops::statements(cx, value, &name),
        Op::Request(request) if is_resource && !is_used && !matches!(request, Request::Call { .. }) => {
            return vec![cx.as_is(value).statement()];
        }
        // These two have no effect unless they are used, which the compiler would point out.
        Op::Block(Block::Add("key_provider" | "encryption_method")) => {}
        Op::Block(_) if !is_used => return vec![cx.as_is(value).statement()],
        _ => {}
    }
    if value.ty.is_output() && cx.backend.references_are_copy() {
        cx.variables.bind(variable, name.clone(), Form::Owned);
    }
    let lowered = expression::lower(cx, value);
    let code = if lowered.form == Form::Literal {
        cx.variables.bind(variable, name.clone(), Form::Literal);
        lowered.code
    } else {
        lowered.owned(&value.ty)
    };
    let mut pattern = binding(if is_used { name } else { format_ident!("_{name}") });
    // An integer that only literals went into would be an `i32`.
    if value.ty == Ty::Integer && value.count(|op| matches!(op, Op::Variable(_) | Op::Request(_) | Op::Detail(_))) == 0
    {
        pattern = Pat::Type(parse_quote!(#pattern: i64));
    }
    vec![code.bound_to(pattern)]
}
