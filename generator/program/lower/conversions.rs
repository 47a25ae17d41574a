//! The conversions between types.

use super::code::{member, path};
use super::{Code, Form, Lowering, closures, rust, types};
use crate::program::typed::{Conversion, Expr, Ty};

pub fn lower(cx: &mut Lowering<'_>, conversion: &Conversion, expr: &Expr) -> Code {
    let from = &expr.operands[0];
    match conversion {
        Conversion::ToText => cx.as_is(from).method("to_string", []),
        Conversion::Parse => cx.as_is(from).method_of("parse", &types::lower(cx, &expr.ty), []).tried(),
        Conversion::Decode => cx.as_is(from).method_of("decode", &types::lower(cx, &expr.ty), []).tried(),
        Conversion::ToNumber => {
            let integer = cx.owned(from);
            rust!([integer] #integer as f64)
        }
        Conversion::ToAsset => Code::call(member(cx.runtime("Asset"), "from"), [cx.owned(from)]),
        Conversion::ToDynamic => Code::call(member(cx.runtime("Value"), "new"), [cx.passed(from)]),
        Conversion::ToOptional => Code::call(path("Some"), [cx.owned(from)]),
        Conversion::Require(message) => cx.owned(from).method("ok_or", [Code::text(message)]).tried(),
        Conversion::MapOptional => {
            let [_, convert] = expr.parts();
            let mapped = cx.owned(from).method("map", [closures::closure(cx, convert, Form::Place)]);
            if convert.can_fail() { mapped.method("transpose", []).tried() } else { mapped }
        }
        Conversion::ToList => match from.ty.inner() {
            Some(Ty::List(_)) => cx.owned(from).method("unwrap_or_default", []),
            Some(_) => Code::call(path("Vec::from_iter"), [cx.owned(from)]),
            None => {
                let (value, dynamic) = (cx.runtime("Value"), cx.owned(from));
                rust!([dynamic] match #dynamic {
                    #value::List(items) => items,
                    #value::Null => Vec::new(),
                    one => Vec::from([one]),
                })
            }
        },
        Conversion::ToPairs => cx.as_is(from).method("entries", []).tried(),
        Conversion::ToRepetitions => {
            let (value, range) = (cx.runtime("Value"), cx.borrowed(from));
            rust!([range] match #range {
                #value::Bool(false) => Vec::new(),
                #value::Bool(true) => Vec::from([(#value::Null, #value::Null)]),
                count @ #value::Number(_) => #value::new(Vec::from_iter(0..count.decode::<i64>()?)).entries()?,
                collection => collection.entries()?,
            })
        }
    }
}
