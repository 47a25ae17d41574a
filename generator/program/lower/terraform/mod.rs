//! The back end for Terraform.

mod blocks;
mod references;
mod structs;

pub use self::structs::{Structs, structure};
use super::{Backend, Code, Lowering, Value, calls};
use crate::program::typed::{Detail, Expr, Op, Request};

pub struct Terraform;

impl Backend for Terraform {
    fn runtime(&self) -> &'static str {
        "terraform"
    }

    fn context(&self) -> &'static str {
        "stack"
    }

    fn run_arguments(&self) -> &'static str {
        "\"main.tf.json\", "
    }

    fn references_are_copy(&self) -> bool {
        true
    }

    fn supports(&self, op: &Op) -> bool {
        match op {
            Op::Request(request) => matches!(request, Request::Create(_) | Request::Invoke(_) | Request::Export),
            // With no setting, options are left out.
            Op::Detail(detail) => matches!(detail, Detail::Options(_)),
            other => !matches!(other, Op::Eventual(_)),
        }
    }

    fn lower(&self, cx: &mut Lowering<'_>, expr: &Expr) -> Value {
        let code = match &expr.op {
            Op::Request(Request::Create(id)) => calls::resource(cx, *id, expr),
            Op::Request(Request::Invoke(id)) => calls::function(cx, *id, expr),
            Op::Request(Request::Export) => cx.context().method("output", passed(cx, &expr.operands)),
            Op::Reference(op) => references::lower(cx, op, expr),
            Op::Block(op) => blocks::lower(cx, op, expr),
            _ => unreachable!("only what is supported is lowered"),
        };
        code.into()
    }
}

fn passed(cx: &mut Lowering<'_>, operands: &[Expr]) -> Vec<Code> {
    operands.iter().map(|operand| cx.passed(operand)).collect()
}
