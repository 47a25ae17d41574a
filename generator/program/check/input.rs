//! Expressions as the arguments of setters.

use super::convert::{integer, literal_as, required, same_on_the_wire};
use super::sdks::SdkId;
use super::ty::{Form, Ty, Typed};
use super::{Checked, Checker};
use crate::model::Literal;
use crate::plan::{self, EnumId, UNRECOGNIZED, UnionId};
use crate::program::emit::Code;
use crate::program::tree::{Expr, ExprKind, Fields};

/// The place that an input goes to.
#[derive(Clone, Copy)]
pub struct Slot<'p> {
    pub sdk: SdkId,
    pub ty: &'p plan::Ty,
    pub is_optional: bool,
    pub is_secret: bool,
}

impl<'p> Slot<'p> {
    pub const ANY: Self = Self::of(&plan::Ty::Any);
    pub const STRING: Self = Self::of(&plan::Ty::String);

    const fn of(ty: &'p plan::Ty) -> Self {
        Self { sdk: 0, ty, is_optional: false, is_secret: false }
    }

    /// A required slot within this one.
    pub fn inner(self, ty: &'p plan::Ty) -> Self {
        Self { ty, is_optional: false, ..self }
    }
}

/// An argument for a setter.
pub struct Input {
    pub code: Code,
    /// Its Rust type, where that is simple. Inputs that share one can stand in an array.
    kind: Option<(Ty, Form)>,
}

impl From<Typed> for Input {
    fn from(value: Typed) -> Self {
        // A borrowed string is a `&str` if it is a literal, but may be a `&String` otherwise.
        let is_literal = value.code.is_literal();
        let kind = (value.form != Form::Borrowed || is_literal).then(|| (value.ty.clone(), value.form));
        Self { code: value.lent(), kind }
    }
}

impl From<Code> for Input {
    fn from(code: Code) -> Self {
        Self { code, kind: None }
    }
}

fn share_a_type(inputs: &[Input]) -> bool {
    match inputs {
        [] => false,
        [_] => true,
        [first, rest @ ..] => first.kind.is_some() && rest.iter().all(|input| input.kind == first.kind),
    }
}

impl<'p> Checker<'p> {
    pub(super) fn input(&mut self, expr: &Expr, slot: Slot<'p>) -> Checked<Input> {
        self.at = expr.at;
        let is_literal = matches!(expr.kind, ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_));
        let is_written_out = is_literal || matches!(expr.kind, ExprKind::List(_) | ExprKind::Object(_));
        match (&expr.kind, slot.ty.unplain()) {
            (_, plan::Ty::Union(id)) if is_written_out => {
                let member =
                    self.member(expr, slot.sdk, *id).ok_or_else(|| self.fault("this fits no member of the union"))?;
                self.input(expr, Slot { ty: member, ..slot })
            }
            (_, plan::Ty::Enum(id)) if is_literal => self.variant(expr, slot.sdk, *id),
            (ExprKind::List(items), plan::Ty::List(item) | plan::Ty::Set(item)) => {
                self.list_input(items, slot.inner(item))
            }
            (ExprKind::List(items), plan::Ty::Any) => self.list_input(items, Slot::ANY),
            (ExprKind::List(items), plan::Ty::Tuple(types)) if items.len() == types.len() => {
                let parts = items.iter().zip(types).map(|(item, ty)| Ok(self.input(item, slot.inner(ty))?.code));
                let mut parts = parts.collect::<Checked<Vec<_>>>()?;
                // One part needs a comma after it to be a tuple.
                parts.extend((parts.len() == 1).then(|| Code::atom("")));
                Ok(Code::call("terraform::Tuple", [Code::tuple(parts)]).into())
            }
            (ExprKind::Object(fields), plan::Ty::Map(item)) => self.map_input(fields, slot.inner(item)),
            (ExprKind::Object(fields), plan::Ty::Any) => self.map_input(fields, Slot::ANY),
            (ExprKind::Object(fields), plan::Ty::Object(id)) => {
                let code = self.arguments(fields, slot.sdk, *id)?;
                Ok(Input { code, kind: Some((Ty::Object(slot.sdk, *id), Form::Borrowed)) })
            }
            (ExprKind::For(each), plan::Ty::List(item) | plan::Ty::Map(item))
                if matches!(each.value.kind, ExprKind::Object(_))
                    && each.key.is_some() == matches!(slot.ty.unplain(), plan::Ty::Map(_))
                    && !each.grouped =>
            {
                let items = self.lift(|checker| checker.comprehension(each, Some(slot.inner(item))))?;
                self.outputs_passed += 1;
                Ok(items.code.into())
            }
            // Bridged providers present a block of at most one as a list in some places and an object in others.
            (ExprKind::List(items), _) if items.len() == 1 && self.is_lenient() => self.input(&items[0], slot),
            (_, plan::Ty::List(item)) if is_written_out && self.is_lenient() => {
                self.list_input(std::slice::from_ref(expr), slot.inner(item))
            }
            // Terraform's way to leave a value unset. It has no other reading, so it goes to the provider as it is.
            (ExprKind::Text(text), plan::Ty::Bool | plan::Ty::Integer | plan::Ty::Number)
                if text.is_empty() && self.is_lenient() =>
            {
                Ok(self.dynamic(Typed::text("")).into())
            }
            // A number slot takes an integer, which reads better than a float with no fraction.
            (ExprKind::Number(number), plan::Ty::Number) if number.fract() == 0.0 && number.abs() < 1e9 => {
                Ok(integer(*number).map_or_else(|| Code::atom("0").into(), Input::from))
            }
            _ => {
                let ty = self.sdks.ty(slot.sdk, slot.ty);
                let value = match self.assumed(expr, &ty, slot.is_secret) {
                    Some(value) => value,
                    None => self.lift(|checker| checker.wanted(expr, &ty))?,
                };
                self.at = expr.at;
                self.fit(value, slot)
            }
        }
    }

    fn list_input(&mut self, items: &[Expr], slot: Slot<'p>) -> Checked<Input> {
        let inputs = items.iter().map(|item| self.input(item, slot)).collect::<Checked<Vec<_>>>()?;
        let opening = if share_a_type(&inputs) { "[".to_owned() } else { format!("{}::list![", self.engine()) };
        Ok(Code::Group(opening, inputs.into_iter().map(|input| input.code).collect()).into())
    }

    pub(super) fn map_input(&mut self, fields: &Fields, slot: Slot<'p>) -> Checked<Input> {
        let mut keys = Vec::new();
        for field in fields.iter() {
            let key = self.eventual_as(&field.key, &Ty::String)?;
            if key.ty.is_output() {
                // The whole map has to wait for its key.
                let map = self.lift(|checker| checker.object_literal(fields, None))?;
                self.outputs_passed += 1;
                return Ok(self.cast(map, Ty::Any).into());
            }
            keys.push(key.lent());
        }
        let values = fields.iter().map(|field| self.input(&field.value, slot)).collect::<Checked<Vec<_>>>()?;
        let is_array =
            share_a_type(&values) && *slot.ty != plan::Ty::Any && fields.iter().all(|field| field.name().is_some());
        let entries = keys.into_iter().zip(values).zip(fields.iter()).map(|((key, value), field)| {
            let entry = if is_array { Code::tuple([key, value.code]) } else { key.infix("=>", value.code) };
            entry.commented(&field.comments.0)
        });
        let opening = if is_array { "[".to_owned() } else { format!("{}::map! {{", self.engine()) };
        Ok(Code::Group(opening, entries.collect()).into())
    }

    fn variant(&mut self, expr: &Expr, sdk: SdkId, id: EnumId) -> Checked<Input> {
        let declared = &self.sdks.plan(sdk)[id];
        let code = match self.listed(expr, sdk, id) {
            Some(variant) => {
                self.needs.deprecated |=
                    variant.model.docs.deprecation.is_some() || declared.docs.deprecation.is_some();
                Code::atom(format!("{}::{}", self.item(&declared.path), variant.name))
            }
            None if self.is_lenient() => {
                let base = self.sdks.ty(sdk, &declared.base);
                let value = self.lift(|checker| checker.value_as(expr, &base))?;
                Code::call(format!("{}::{UNRECOGNIZED}", self.item(&declared.path)), [value.owned()])
            }
            None => return Err(self.fault(format!("this is not a value of `{}`", declared.token))),
        };
        Ok(Typed::new(code, Ty::Enum(sdk, id)).into())
    }

    fn listed(&self, expr: &Expr, sdk: SdkId, id: EnumId) -> Option<&'p plan::Variant<'p>> {
        self.sdks.plan(sdk)[id].variants.iter().filter(|variant| variant.decoded).find(|variant| {
            match (&variant.model.value, &expr.kind) {
                (Literal::String(listed), ExprKind::Text(given)) => listed == given,
                (Literal::Bool(listed), ExprKind::Bool(given)) => listed == given,
                (Literal::Integer(listed), ExprKind::Number(given)) => *listed as f64 == *given,
                (Literal::Number(listed), ExprKind::Number(given)) => listed == given,
                _ => false,
            }
        })
    }

    /// The member of a union that a literal fits best.
    fn member(&self, expr: &Expr, sdk: SdkId, id: UnionId) -> Option<&'p plan::Ty> {
        let plan = self.sdks.plan(sdk);
        let rank = |member: &plan::Member<'_>| match (&expr.kind, member.ty.unplain()) {
            (ExprKind::Object(fields), plan::Ty::Object(object)) => {
                let tag = plan[id].discriminator.and_then(|property| fields.get(property)?.as_text());
                let knows_all =
                    fields.iter().all(|field| field.name().and_then(|name| plan[*object].field(name)).is_some());
                let has_all = plan[*object].required().all(|field| fields.get(field.wire()).is_some());
                let contradicts = plan[*object].constants.iter().any(|(name, value)| {
                    fields.get(name).and_then(Expr::as_text).is_some_and(|given| given != value.to_string())
                });
                match tag {
                    Some(tag) if member.tags.contains(&tag) => Some(0),
                    _ => (knows_all && !contradicts).then_some(if has_all { 1 } else { 4 }),
                }
            }
            (_, plan::Ty::Enum(values)) => Some(if self.listed(expr, sdk, *values).is_some() { 0 } else { 6 }),
            (ExprKind::Object(_), plan::Ty::Map(_)) | (ExprKind::List(_), plan::Ty::List(_)) => Some(2),
            (ExprKind::Text(_), plan::Ty::String) | (ExprKind::Bool(_), plan::Ty::Bool) => Some(1),
            (ExprKind::Number(number), plan::Ty::Integer) => integer(*number).map(|_| 1),
            (ExprKind::Number(_), plan::Ty::Number) => Some(2),
            (_, plan::Ty::Any) => Some(3),
            (_, other) => literal_as(expr, &self.sdks.ty(sdk, other)).flatten().map(|_| 5),
        };
        let ranked = plan[id].members.iter().filter_map(|member| Some((rank(member)?, &member.ty)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, ty)| ty)
    }

    /// Converts `value` as little as `slot` allows.
    pub(super) fn fit(&mut self, value: Typed, slot: Slot<'p>) -> Checked<Input> {
        let ty = self.sdks.ty(slot.sdk, slot.ty);
        let value = match &value.ty {
            Ty::Component(_) => self.handle(value)?,
            Ty::Optional(_) if value.ty.holds_output() && !slot.is_optional => self.output_of(value),
            Ty::Optional(_) if !slot.is_optional && ty != Ty::Any => required(value),
            // The engine takes a resource's id where it needs a string.
            Ty::Resource(_) if ty == Ty::String && self.is_lenient() => {
                self.traverse(value, &[&Expr::text("id", self.at)])?
            }
            _ => value,
        };
        if value.ty.holds_output() {
            self.outputs_passed += 1;
            if is_plain(slot.ty, &value.ty) {
                return Err(self.fault("this property takes a plain value, and no output"));
            }
        }
        let given = value.ty.core();
        if self.accepts(&ty, given) {
            return Ok(value.into());
        }
        if let plan::Ty::List(item) = slot.ty.unplain()
            && !matches!(given, Ty::List(_) | Ty::Union(..))
            && self.is_lenient()
        {
            return Ok(Code::array([self.fit(value, slot.inner(item))?.code]).into());
        }
        let ty = match &value.ty.resolved() {
            _ if same_on_the_wire(&given.resolved(), &ty) => Ty::Any,
            Ty::Optional(_) => ty.optional(),
            _ => ty,
        };
        let ty = if value.ty.holds_output() { ty.output() } else { ty };
        Ok(self.lift(|checker| checker.convert(value, &ty))?.into())
    }

    /// Whether the runtime lets a value of type `given` stand in a slot of type `slot`.
    fn accepts(&self, slot: &Ty, given: &Ty) -> bool {
        match (slot, given) {
            (_, Ty::Output(held)) => self.accepts(slot, held.core()),
            (Ty::Any, _) => given.is_data(),
            (Ty::Number, Ty::Integer) | (Ty::Asset, Ty::Archive) => true,
            (Ty::List(slot), Ty::List(given)) | (Ty::Map(slot), Ty::Map(given)) => self.accepts(slot, given),
            (Ty::Union(sdk, id), _) if slot != given && !given.is_dynamic() => {
                let members = &self.sdks.plan(*sdk)[*id].members;
                !matches!(given, Ty::List(_) | Ty::Map(_))
                    && members.iter().any(|member| self.sdks.ty(*sdk, &member.ty) == *given)
            }
            _ => slot == given || given.is_dynamic(),
        }
    }
}

/// Whether `given` has an output at a level that the schema marks `plain`.
fn is_plain(slot: &plan::Ty, given: &Ty) -> bool {
    match (slot, given) {
        (plan::Ty::Plain(_), Ty::Output(_)) => true,
        (plan::Ty::Plain(slot), _) => is_plain(slot, given),
        (_, Ty::Optional(given)) => is_plain(slot, given),
        (plan::Ty::List(slot), Ty::List(given)) | (plan::Ty::Map(slot), Ty::Map(given)) => is_plain(slot, given),
        _ => false,
    }
}
