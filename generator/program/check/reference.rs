//! Variables, and the properties and items that are reached from them.

use super::convert::required;
use super::lift::subject;
use super::sdks::SdkId;
use super::ty::{Form, Ty, Typed};
use super::{Binding, Checked, Checker};
use crate::model::ResourceKind;
use crate::plan::{Field, ObjectId, Side, names};
use crate::program::emit::{Code, Link};
use crate::program::tree::{Expr, ExprKind};

/// The start of a traversal, and its steps.
pub fn split(mut expr: &Expr) -> (&Expr, Vec<&Expr>) {
    let mut steps = Vec::new();
    while let ExprKind::Index(base, key) = &expr.kind {
        steps.push(&**key);
        expr = base;
    }
    steps.reverse();
    (expr, steps)
}

/// The position that `key` names, if it is a literal one.
fn position(key: &Expr) -> Option<Code> {
    let ExprKind::Number(number) = key.kind else { return None };
    (number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number)).then(|| Code::atom(number.to_string()))
}

impl<'p> Checker<'p> {
    pub(super) fn reference(&mut self, expr: &Expr) -> Checked<Typed> {
        if let Some(value) = self.assumed(expr, &Ty::String, false) {
            return Ok(value);
        }
        let (root, steps) = split(expr);
        let first = steps.first().and_then(|step| step.as_text());
        let (value, steps) = match &root.kind {
            ExprKind::Variable(name) => match self.lookup(name) {
                Some(Binding::Value(value)) => (value.clone(), &steps[..]),
                Some(Binding::Group(members)) => match members.iter().find(|(member, _)| Some(*member) == first) {
                    Some((_, value)) => (value.clone(), &steps[1..]),
                    None => {
                        let known: Vec<_> = members.iter().map(|(member, _)| format!("`{name}.{member}`")).collect();
                        return Err(self.fault(format!("only these can be used here: {}", known.join(", "))));
                    }
                },
                None => {
                    let value = self.assumed(root, &Ty::Any, false);
                    (value.ok_or_else(|| self.fault(format!("`{name}` is not declared")))?, &steps[..])
                }
            },
            _ => match self.std_function(root).filter(|_| first == Some("result")) {
                Some(call) => (self.open(&call?)?, &steps[1..]),
                None => (self.open(root)?, &steps[..]),
            },
        };
        self.traverse(value, steps)
    }

    pub(super) fn traverse(&mut self, mut value: Typed, steps: &[&Expr]) -> Checked<Typed> {
        let mut next = 0;
        while let Some(key) = steps.get(next) {
            self.at = key.at;
            value = match &value.ty {
                Ty::Output(_) => match self.project(&value, key)? {
                    Some(projected) => projected,
                    None => {
                        value = self.known(value);
                        continue;
                    }
                },
                Ty::Optional(_) if self.is_trying => {
                    value = required(value);
                    continue;
                }
                Ty::Optional(inner) => return self.traverse_optional(Ty::clone(inner), value.code, &steps[next..]),
                _ => self.step(value, key)?,
            };
            next += 1;
        }
        Ok(value)
    }

    fn traverse_optional(&mut self, inner: Ty, optional: Code, steps: &[&Expr]) -> Checked<Typed> {
        let hint = Some(subject(&optional)).filter(|word| !self.names.contains(word)).unwrap_or("value").to_owned();
        let (closure, ty, fails) =
            self.with_item(&hint, (inner, Form::Borrowed), |checker, held| checker.traverse(held, steps))?;
        let (optional, nests) = (optional.method("as_ref", []), matches!(ty, Ty::Optional(_)));
        let code = match (fails, nests) {
            (false, _) => optional.method(if nests { "and_then" } else { "map" }, [closure]),
            (true, false) => optional.method("map", [closure]).method("transpose", []).tried(),
            (true, true) => optional.method("map", [closure]).method("transpose", []).tried().method("flatten", []),
        };
        Ok(Typed::new(code, ty.optional()))
    }

    /// One step into an output without a closure, where the runtime or the crate has a method for it.
    fn project(&mut self, output: &Typed, key: &Expr) -> Checked<Option<Typed>> {
        let is_optional = matches!(&output.ty, Ty::Output(held) if matches!(**held, Ty::Optional(_)));
        let call = |method: &str, arguments: Vec<Code>, ty: Ty| {
            let ty = if is_optional { ty.optional() } else { ty };
            Typed::new(output.code.clone().method(method, arguments), ty.output())
        };
        Ok(Some(match (output.ty.core(), key.as_text(), position(key)) {
            (Ty::Object(sdk, id), Some(name), _) => {
                let field = self.readable(*sdk, *id, name)?;
                call(&field.getter, vec![], self.sdks.read(*sdk, field))
            }
            _ if self.is_trying => return Ok(None),
            (Ty::List(item) | Ty::Map(item), ..) if matches!(**item, Ty::Optional(_)) => return Ok(None),
            (Ty::List(item), _, Some(index)) => call("at", vec![index], Ty::clone(item)),
            (Ty::Map(item), Some(name), _) => {
                let entry = call("get", vec![Code::text(name)], Ty::clone(item));
                if is_optional { entry } else { Typed::new(entry.code.method("unwrap", []), entry.ty) }
            }
            (Ty::Any, _, Some(index)) if !is_optional => call("at", vec![index], Ty::Any),
            (held @ (Ty::Any | Ty::Record(_)), Some(name), _) if !is_optional => {
                let ty = self.member_type(held, name)?;
                self.cast(call("get", vec![Code::text(name)], Ty::Any), ty)
            }
            _ => return Ok(None),
        }))
    }

    /// The type of the member `name` of a dynamic value.
    fn member_type(&self, held: &Ty, name: &str) -> Checked<Ty> {
        let Ty::Record(fields) = held else { return Ok(Ty::Any) };
        let ty = fields.iter().find(|(field, _)| field == name).map(|(_, ty)| ty.clone());
        ty.ok_or_else(|| self.fault(format!("this object has no `{name}`")))
    }

    /// The field that `name` reads.
    fn readable(&mut self, sdk: SdkId, object: ObjectId, name: &str) -> Checked<&'p Field<'p>> {
        let field = self.field(sdk, object, name, Side::Output);
        field.ok_or_else(|| self.fault(format!("`{}` has no output `{name}`", self.sdks.plan(sdk)[object].token)))
    }

    /// Finds a field by its wire name. Examples are forgiven the spelling of another language.
    pub(super) fn field(&mut self, sdk: SdkId, object: ObjectId, name: &str, side: Side) -> Option<&'p Field<'p>> {
        let object = &self.sdks.plan(sdk)[object];
        let respelled = || {
            let bare = |name: &str| names::snake(name).replace('_', "");
            let wanted = bare(name);
            object.fields.iter().find(|field| bare(field.wire()) == wanted)
        };
        let field = object.field(name).or_else(|| self.is_lenient().then(respelled)?)?;
        self.needs.deprecated |= field.property.docs.deprecation.is_some();
        (side == Side::Output || field.property.is_written()).then_some(field)
    }

    /// One step into a plain value.
    fn step(&mut self, value: Typed, key: &Expr) -> Checked<Typed> {
        let absent = Code::text(&match key.as_text() {
            Some(name) => format!("`{}` has no `{name}`", subject(&value.code)),
            None => format!("`{}` has no such item", subject(&value.code)),
        });
        let checked = |found: Code, ty: Ty| Typed::reference(found.method("ok_or", [absent.clone()]).tried(), ty);
        match (value.ty.clone(), key.as_text()) {
            (Ty::List(item) | Ty::Map(item), _) => {
                let is_list = matches!(value.ty, Ty::List(_));
                let key = if is_list { self.position(key)? } else { self.value_as(key, &Ty::String)?.borrowed() };
                Ok(if self.is_trying {
                    checked(value.code.method("get", [key]), *item)
                } else {
                    Typed::place(value.code.link(Link::Index(key)), *item)
                })
            }
            (held @ Ty::Record(_), Some(name)) if !self.is_trying => {
                let (ty, member) = (self.member_type(&held, name)?, value.code.link(Link::Index(Code::text(name))));
                self.convert(Typed::place(member, Ty::Any), &ty)
            }
            (Ty::Any | Ty::Record(_), _) => {
                let key = self.value(key)?;
                let found = if matches!(key.ty.core(), Ty::Integer | Ty::Number) {
                    value.code.method("at", [self.as_position(key)?])
                } else {
                    value.code.method("get", [self.convert(key, &Ty::String)?.borrowed()])
                };
                Ok(checked(found, Ty::Any))
            }
            (Ty::Object(sdk, id), Some(name)) => {
                let field = self.readable(sdk, id, name)?;
                let ty = self.sdks.read(sdk, field);
                if !field.boxed {
                    return Ok(Typed::place(value.code.field(&field.name), ty));
                }
                let member = self.dynamic(value).link(Link::Index(Code::text(field.wire())));
                Ok(Typed::new(self.decode(member, &ty), ty))
            }
            (Ty::Object(..) | Ty::Union(..), _) => {
                let dynamic = Typed::new(self.dynamic(value), Ty::Any);
                self.step(dynamic, key)
            }
            (Ty::Resource(id), Some(name)) => {
                let resource = self.sdks.resource(id);
                let is_own = name == "urn" || (name == "id" && resource.model.kind != ResourceKind::Component);
                if is_own {
                    return Ok(Typed::new(value.code.method(name, []), Ty::String.output()));
                }
                let field = self.readable(id.0, resource.outputs, name)?;
                Ok(Typed::new(value.code.method(&field.getter, []), self.sdks.read(id.0, field).output()))
            }
            (Ty::Builtin(_), Some(name)) => self.built_in_output(value, name),
            (Ty::Component(index), Some(name)) => self.component_output(value, index, name),
            (ty, Some(name)) => Err(self.fault(format!("{} has no `{name}`", ty.noun()))),
            (ty, None) => Err(self.fault(format!("{} cannot be indexed", ty.noun()))),
        }
    }

    /// `key` as a `usize`.
    pub(super) fn position(&mut self, key: &Expr) -> Checked<Code> {
        let key = self.wanted(key, &Ty::Integer)?;
        self.as_position(key)
    }

    fn as_position(&mut self, key: Typed) -> Checked<Code> {
        Ok(match self.convert(key, &Ty::Integer)?.owned() {
            Code::Atom(digits, _) if digits.parse::<u32>().is_ok() => Code::atom(digits),
            Code::Atom(digits, _) if digits.starts_with('-') => return Err(self.fault("an index cannot be negative")),
            index => index.infix("as", Code::atom("usize")),
        })
    }
}
