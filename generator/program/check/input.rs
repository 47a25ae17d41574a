//! Expressions as the values of properties.

use super::convert::{
    convert, eventual_as, expecting, integer, is_sendable, literal_as, required, same_on_the_wire, to_dynamic, value_as,
};
use super::expression::object_literal;
use super::outputs::{cast, lift, output_of};
use super::{Checked, Scope, arguments, assumed, each, reference, resource};
use crate::model::Literal;
use crate::plan::{self, EnumId, Field, UnionId};
use crate::program::sdks::SdkId;
use crate::program::syntax::tree::{self, ExprKind, Fields};
use crate::program::typed::{Expr, Input, Op, Ty};

/// The property, or the part of one, that a value goes to.
#[derive(Clone, Copy)]
pub struct Destination<'p> {
    sdk: SdkId,
    ty: &'p plan::Ty,
    is_optional: bool,
    is_secret: bool,
}

impl<'p> Destination<'p> {
    pub const ANY: Self = Self { sdk: 0, ty: &plan::Ty::Any, is_optional: false, is_secret: false };
    pub const STRING: Self = Self { ty: &plan::Ty::String, ..Self::ANY };
    pub const OPTIONAL_STRING: Self = Self { is_optional: true, ..Self::STRING };

    pub fn property(field: &'p Field<'p>, sdk: SdkId) -> Self {
        Self { sdk, ty: &field.ty, is_optional: !field.required_input, is_secret: field.property.secret }
    }

    /// One of its items.
    fn item(self, ty: &'p plan::Ty) -> Self {
        Self { ty, is_optional: false, ..self }
    }
}

/// `expr` in a form that `to` takes.
pub fn input<'p>(scope: &mut Scope<'p>, expr: &tree::Expr, to: Destination<'p>) -> Checked<Expr> {
    scope.at = expr.at;
    let is_literal = matches!(expr.kind, ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_));
    let is_written_out = is_literal || matches!(expr.kind, ExprKind::List(_) | ExprKind::Object(_));
    match (&expr.kind, to.ty.unplain()) {
        (_, plan::Ty::Union(id)) if is_written_out => {
            let member = best_member(scope, expr, to.sdk, *id);
            let member = member.ok_or_else(|| scope.fault("this fits no member of the union"))?;
            input(scope, expr, Destination { ty: member, ..to })
        }
        (_, plan::Ty::Enum(id)) if is_literal => variant(scope, expr, to.sdk, *id),
        (ExprKind::List(items), plan::Ty::List(item) | plan::Ty::Set(item)) => list(scope, items, to.item(item)),
        (ExprKind::List(items), plan::Ty::Any) => list(scope, items, Destination::ANY),
        (ExprKind::List(items), plan::Ty::Tuple(types)) if items.len() == types.len() => {
            let parts = items.iter().zip(types).map(|(item, ty)| input(scope, item, to.item(ty)));
            Ok(Expr::new(Input::Tuple, parts.collect::<Checked<Vec<_>>>()?, Ty::Input))
        }
        (ExprKind::Object(fields), plan::Ty::Map(item)) => map(scope, fields, to.item(item)),
        (ExprKind::Object(fields), plan::Ty::Any) => map(scope, fields, Destination::ANY),
        (ExprKind::Object(fields), plan::Ty::Object(id)) => arguments::arguments(scope, fields, to.sdk, *id),
        (ExprKind::For(objects), collection @ (plan::Ty::List(item) | plan::Ty::Map(item)))
            if matches!(objects.value.kind, ExprKind::Object(_))
                && objects.key.is_some() == matches!(collection, plan::Ty::Map(_))
                && !objects.grouped =>
        {
            lift(scope, |scope| each::comprehension(scope, objects, Some(to.item(item))))
        }
        // Bridged providers present a block of at most one as a list in some places and an object in others.
        (ExprKind::List(items), _) if items.len() == 1 && scope.is_lenient() => input(scope, &items[0], to),
        (_, plan::Ty::List(item)) if is_written_out && scope.is_lenient() => {
            list(scope, std::slice::from_ref(expr), to.item(item))
        }
        // Terraform's way to leave a value unset. It has no other reading, so it goes to the provider as it is.
        (ExprKind::Text(text), plan::Ty::Bool | plan::Ty::Integer | plan::Ty::Number)
            if text.is_empty() && scope.is_lenient() =>
        {
            Ok(to_dynamic(Expr::text("")))
        }
        // A number property takes an integer, which reads better than a float with no fraction.
        (ExprKind::Number(number), plan::Ty::Number) if number.fract() == 0.0 && number.abs() < 1e9 => {
            value_as(scope, expr, &Ty::Integer)
        }
        _ => {
            let ty = scope.ty(to.sdk, to.ty);
            let value = match assumed::value(scope, expr, &ty, to.is_secret) {
                Some(value) => value,
                None => lift(scope, |scope| expecting(scope, expr, &ty))?,
            };
            scope.at = expr.at;
            fit(scope, value, to)
        }
    }
}

fn list<'p>(scope: &mut Scope<'p>, items: &[tree::Expr], to: Destination<'p>) -> Checked<Expr> {
    let items: Vec<_> = items.iter().map(|item| input(scope, item, to)).collect::<Checked<_>>()?;
    Ok(Expr::new(Input::List, items, Ty::Input))
}

/// A map or an untyped object, each of whose values goes to `to`.
pub fn map<'p>(scope: &mut Scope<'p>, fields: &Fields, to: Destination<'p>) -> Checked<Expr> {
    let keys: Vec<_> =
        fields.iter().map(|field| eventual_as(scope, &field.key, &Ty::String)).collect::<Checked<_>>()?;
    if keys.iter().any(|key| key.ty.is_output()) {
        // The whole map has to wait for its key.
        return Ok(cast(lift(scope, |scope| object_literal(scope, fields, None))?, Ty::Any));
    }
    let mut entries = Vec::new();
    for (key, field) in keys.into_iter().zip(fields.iter()) {
        entries.push(Expr::entry(key, input(scope, &field.value, to)?, &field.comments));
    }
    Ok(Expr::new(if *to.ty == plan::Ty::Any { Input::Object } else { Input::Map }, entries, Ty::Input))
}

fn variant(scope: &mut Scope<'_>, literal: &tree::Expr, sdk: SdkId, id: EnumId) -> Checked<Expr> {
    let declared = &scope.sdks.plan(sdk)[id];
    match listed(declared, literal) {
        Some(index) => Ok(Expr::new(Op::Variant(index), [], Ty::Enum(sdk, id))),
        None if scope.is_lenient() => {
            Ok(value_as(scope, literal, &scope.ty(sdk, &declared.base))?.then(Op::Unlisted, Ty::Enum(sdk, id)))
        }
        None => Err(scope.fault(format!("this is not a value of `{}`", declared.token))),
    }
}

/// The place of `literal` among an enum's values.
fn listed(declared: &plan::Enum<'_>, literal: &tree::Expr) -> Option<usize> {
    let is_given = |value: &Literal| match (value, &literal.kind) {
        (Literal::String(listed), ExprKind::Text(given)) => listed == given,
        (Literal::Bool(listed), ExprKind::Bool(given)) => listed == given,
        (Literal::Integer(listed), ExprKind::Number(given)) => *listed as f64 == *given,
        (Literal::Number(listed), ExprKind::Number(given)) => listed == given,
        _ => false,
    };
    declared.variants.iter().position(|variant| variant.decoded && is_given(&variant.model.value))
}

/// The member of a union that a value which is written out fits best. The lowest rank wins.
fn best_member<'p>(scope: &Scope<'p>, expr: &tree::Expr, sdk: SdkId, id: UnionId) -> Option<&'p plan::Ty> {
    let plan = scope.sdks.plan(sdk);
    let rank = |ty: &plan::Ty, tags: &[&str]| match (&expr.kind, ty.unplain()) {
        (ExprKind::Object(fields), plan::Ty::Object(object)) => {
            let object = &plan[*object];
            let tag = plan[id].discriminator.and_then(|property| fields.get(property)?.as_text());
            let knows_all = fields.iter().all(|field| field.name().and_then(|name| object.field(name)).is_some());
            let has_all = object.required().all(|field| fields.get(field.wire()).is_some());
            let contradicts = object.constants.iter().any(|(name, value)| {
                fields.get(name).and_then(tree::Expr::as_text).is_some_and(|given| given != value.to_string())
            });
            match tag {
                Some(tag) if tags.contains(&tag) => Some(0),
                _ => (knows_all && !contradicts).then_some(if has_all { 1 } else { 4 }),
            }
        }
        (_, plan::Ty::Enum(values)) => Some(if listed(&plan[*values], expr).is_some() { 0 } else { 6 }),
        (ExprKind::Object(_), plan::Ty::Map(_)) | (ExprKind::List(_), plan::Ty::List(_)) => Some(2),
        (ExprKind::Text(_), plan::Ty::String) | (ExprKind::Bool(_), plan::Ty::Bool) => Some(1),
        (ExprKind::Number(number), plan::Ty::Integer) => integer(*number).map(|_| 1),
        (ExprKind::Number(_), plan::Ty::Number) => Some(2),
        (_, plan::Ty::Any) => Some(3),
        (_, other) => literal_as(expr, &scope.ty(sdk, other)).flatten().map(|_| 5),
    };
    let ranked = plan[id].members.iter().filter_map(|member| Some((rank(&member.ty, &member.tags)?, &member.ty)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, ty)| ty)
}

/// Converts `value` as little as `to` allows.
pub fn fit<'p>(scope: &mut Scope<'p>, value: Expr, to: Destination<'p>) -> Checked<Expr> {
    let ty = scope.ty(to.sdk, to.ty);
    let value = match &value.ty {
        Ty::Component(_) => resource::for_option(scope, value)?,
        Ty::Optional(_) if value.ty.holds_output() && !to.is_optional => output_of(value),
        Ty::Optional(_) if !to.is_optional && ty != Ty::Any => required(scope, value),
        // The engine takes a resource's id where it needs a string.
        Ty::Resource(_) if ty == Ty::String && scope.is_lenient() => {
            reference::traverse(scope, value, &[&tree::Expr::text("id", scope.at)])?
        }
        _ => value,
    };
    if has_output_where_plain(to.ty, &value.ty) {
        return Err(scope.fault("this property takes a plain value, and no output"));
    }
    let given = value.ty.core();
    if accepts(scope, &ty, given) {
        return Ok(value);
    }
    if let plan::Ty::List(item) = to.ty.unplain()
        && !matches!(given, Ty::List(_) | Ty::Union(..))
        && scope.is_lenient()
    {
        return Ok(fit(scope, value, to.item(item))?.then(Input::List, Ty::Input));
    }
    let ty = match &value.ty.resolved() {
        _ if same_on_the_wire(&given.resolved(), &ty) => Ty::Any,
        Ty::Optional(_) => ty.optional(),
        _ => ty,
    };
    let ty = if value.ty.holds_output() { ty.output() } else { ty };
    lift(scope, |scope| convert(scope, value, &ty))
}

/// Whether the runtime takes a value of the type `given` for a property of the type `wanted`.
fn accepts(scope: &Scope<'_>, wanted: &Ty, given: &Ty) -> bool {
    match (wanted, given) {
        (_, Ty::Output(held)) => accepts(scope, wanted, held.core()),
        (Ty::Any, _) => is_sendable(given),
        (Ty::Number, Ty::Integer) | (Ty::Asset, Ty::Archive) => true,
        (Ty::List(wanted), Ty::List(given)) | (Ty::Map(wanted), Ty::Map(given)) => accepts(scope, wanted, given),
        (Ty::Union(sdk, id), _) if wanted != given && !given.is_dynamic() => {
            let members = &scope.sdks.plan(*sdk)[*id].members;
            !matches!(given, Ty::List(_) | Ty::Map(_)) && members.iter().any(|it| scope.ty(*sdk, &it.ty) == *given)
        }
        _ => wanted == given || given.is_dynamic(),
    }
}

/// Whether `given` has an output at a level that the schema marks `plain`.
fn has_output_where_plain(wanted: &plan::Ty, given: &Ty) -> bool {
    match (wanted, given) {
        (plan::Ty::Plain(_), Ty::Output(_)) => true,
        (plan::Ty::Plain(wanted), _) => has_output_where_plain(wanted, given),
        (_, Ty::Optional(given)) => has_output_where_plain(wanted, given),
        (plan::Ty::List(wanted), Ty::List(given)) | (plan::Ty::Map(wanted), Ty::Map(given)) => {
            has_output_where_plain(wanted, given)
        }
        _ => false,
    }
}
