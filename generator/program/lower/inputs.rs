//! What is written out for a property: lists, maps, and argument structs with their setters.

use super::code::{binding, member};
use super::{Code, Form, Lowering, expression};
use crate::plan::Helper;
use crate::program::typed::{Expr, Input, Op, Ty};

/// A chain of calls is nested one level deeper by each, and printing recurses over that.
const LONGEST_CHAIN: usize = 200;

pub fn lower(cx: &mut Lowering<'_>, input: &Input, expr: &Expr) -> Code {
    // Only the macros give a reference.
    let (parts, is_plain) = (&expr.operands, !expr.ty.is_output());
    match input {
        Input::List => match passed_together(cx, parts.iter()) {
            (items, true) if is_plain => Code::array(items),
            (items, _) => Code::list_macro(cx.qualified("list"), items),
        },
        Input::Tuple => Code::call(cx.qualified("Tuple"), [Code::tuple(parts.iter().map(|part| cx.passed(part)))]),
        Input::Map | Input::Object => {
            let (values, share_a_type) = passed_together(cx, parts.iter().map(|entry| &entry.operands[1]));
            let has_literal_keys = parts.iter().all(|entry| entry.operands[0].as_text().is_some());
            // Where anything is taken, an array of pairs would be taken for a list.
            let is_array = is_plain && share_a_type && has_literal_keys && *input == Input::Map;
            let mut values = values.into_iter();
            let entries = entries(parts, |key, _| {
                let (key, value) = (cx.passed(key), values.next().expect("each entry has a value"));
                if is_array { Code::tuple([key, value]) } else { key.arrow(value) }
            });
            if is_array { Code::array(entries) } else { Code::map_macro(cx.qualified("map"), entries) }
        }
        Input::Arguments(sdk, id) => {
            let plan = cx.sdks.plan(*sdk);
            let name = cx.item(plan[*id].args.as_ref().expect("the checker refuses what cannot be written"));
            cx.uses_deprecated |= plan[*id].deprecation.is_some();
            setters(cx, Code::call(member(name, plan.api().begin().name), []), expr)
        }
        Input::Set(..) => unreachable!("it is lowered with its arguments"),
    }
}

/// What `lower` makes of the key and value of each entry, after that entry's comments.
pub fn entries(entries: &[Expr], mut lower: impl FnMut(&Expr, &Expr) -> Code) -> Vec<Code> {
    let mut items = Vec::new();
    for entry in entries {
        let (Op::Entry(comments), [key, value]) = (&entry.op, entry.parts()) else { unreachable!("maps hold entries") };
        items.extend(Code::comments(&comments.0).chain([lower(key, value)]));
    }
    items
}

/// Lowers `inputs`, and says whether there are any and they surely have one Rust type, so that an array can hold them.
fn passed_together<'e>(cx: &mut Lowering<'_>, inputs: impl Iterator<Item = &'e Expr>) -> (Vec<Code>, bool) {
    let (mut codes, mut kinds) = (Vec::new(), Vec::new());
    for input in inputs {
        let value = expression::lower(cx, input);
        // What was a reference to a string already may be a `&String` or a `&str`.
        let is_vague = value.form == Form::Borrowed || input.ty.layers().any(|ty| *ty == Ty::Input);
        let value = value.passed(&input.ty);
        kinds.push(match &input.op {
            Op::Input(Input::Arguments(sdk, id)) => Some((Ty::Object(*sdk, *id), Form::Literal)),
            Op::Input(Input::List | Input::Map | Input::Object) if !input.ty.is_output() => None,
            Op::Foreign(_) => None,
            _ => (!is_vague).then(|| (input.ty.clone(), value.form)),
        });
        codes.push(value.code);
    }
    let share_a_type = !kinds.is_empty() && kinds.windows(2).all(|pair| pair[0].is_some() && pair[0] == pair[1]);
    (codes, share_a_type)
}

/// `chain`, and then a call for each property of `arguments`.
fn setters(cx: &mut Lowering<'_>, mut chain: Code, arguments: &Expr) -> Code {
    let mut length = 0;
    for set in &arguments.operands {
        let (Op::Input(Input::Set(id, comments)), [value]) = (&set.op, set.parts()) else {
            unreachable!("arguments hold only properties")
        };
        let field = cx.sdks.field(*id);
        cx.note_use(&field.property.docs);
        chain = chain.commented(&comments.0);
        let built = field.helper.as_ref().and_then(|helper| Some((helper, built_in_closures(helper, value)?)));
        match built.filter(|(_, objects)| length + objects.len() <= LONGEST_CHAIN) {
            None => chain = chain.method(&field.name, [cx.passed(value)]),
            Some((helper, objects)) => {
                let parameter = cx.variables.open_builder(&helper.name, &cx.imports);
                for object in objects {
                    let body = setters(cx, Code::path(parameter.clone()), object);
                    chain = chain.method(&helper.name, [Code::closure(false, [binding(parameter.clone())], body)]);
                }
                cx.variables.close_builder();
                length += objects.len();
            }
        }
    }
    chain
}

/// The objects of `value`, if each can be built in a closure given to `helper`. A `?` could not leave one.
fn built_in_closures<'e>(helper: &Helper, value: &'e Expr) -> Option<&'e [Expr]> {
    let objects = match value.op {
        Op::Input(Input::List) if helper.appends => &value.operands[..],
        _ if helper.appends => return None,
        _ => std::slice::from_ref(value),
    };
    let is_built = |object: &Expr| matches!(object.op, Op::Input(Input::Arguments(_, id)) if id == helper.object);
    (!objects.is_empty() && objects.iter().all(is_built) && !value.can_fail()).then_some(objects)
}
