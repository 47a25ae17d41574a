//! The back end for Terraform. It has what minimal examples need: resources, functions and outputs.

use super::{Backend, Lowering, Value, calls};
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
            Op::Request(Request::Export) => cx.context().method("output", expr.operands.iter().map(|it| cx.passed(it))),
            _ => unreachable!("only what is supported is lowered"),
        };
        code.into()
    }
}
