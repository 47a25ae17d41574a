//! Calls to providers: functions, methods and lookups.

use super::arguments::slot_of;
use super::convert::required;
use super::input::Slot;
use super::sdks::SdkId;
use super::ty::{Ty, Typed};
use super::{Checked, Checker};
use crate::plan::Function;
use crate::program::emit::Code;
use crate::program::tree::{Expr, ExprKind, Field, Fields};

impl<'p> Checker<'p> {
    pub(super) fn invoke(&mut self, token: &Expr, arguments: &[Expr]) -> Checked<Typed> {
        let token = token.as_text().ok_or_else(|| self.fault("the token of a function must be a literal"))?;
        let id = self.sdks.find_function(token).ok_or_else(|| self.fault(self.sdks.explain("function", token)))?;
        let (sdk, function) = (id.0, self.sdks.function(id));
        let (fields, options) = self.inputs_and_options(sdk, function, arguments)?;
        let options = options.map(|options| self.invoke_options(options)).transpose()?.flatten();
        let mut passed = if self.is_terraform() { Vec::new() } else { vec![self.ctx()] };
        let path = match (options, &function.with_options, &function.positional) {
            (Some(options), Some(name), _) => {
                passed.extend([self.arguments(&fields, sdk, function.inputs)?, options]);
                function.path.sibling(name)
            }
            (_, _, Some(order)) => {
                passed.extend(self.positional(&fields, sdk, function, order)?);
                function.path.clone()
            }
            _ => {
                passed.push(self.arguments(&fields, sdk, function.inputs)?);
                function.path.clone()
            }
        };
        let code = Code::call(self.item(&path), passed);
        Ok(self.result(code, sdk, function))
    }

    /// A function's inputs by name, whether they were given so or by position, and its options.
    fn inputs_and_options<'e>(
        &self,
        sdk: SdkId,
        function: &Function<'_>,
        arguments: &'e [Expr],
    ) -> Checked<(Fields, Option<&'e Expr>)> {
        let object = &self.sdks.plan(sdk)[function.inputs];
        let order = function.model.positional.as_deref().filter(|_| self.mode != super::Mode::Example);
        let (fields, rest) = match (order, arguments.split_first()) {
            (Some(order), _) => {
                let fields = order.iter().zip(arguments).map(|(name, value)| Field::new(name, value.clone()));
                (fields.collect(), arguments.get(order.len()..).unwrap_or_default())
            }
            (None, Some((inputs, rest))) => {
                (self.written_out(inputs, object.fields.iter().map(|field| field.wire()))?, rest)
            }
            (None, None) => (Fields::default(), arguments),
        };
        if rest.len() > 1 {
            return Err(self.fault(format!("`{}` is given too many arguments", function.token)));
        }
        Ok((fields, rest.first()))
    }

    /// The fields of an object literal; or for an object in a variable, each of `names` looked up in it.
    fn written_out<'n>(&self, inputs: &Expr, names: impl Iterator<Item = &'n str>) -> Checked<Fields> {
        match &inputs.kind {
            ExprKind::Object(fields) => Ok(fields.clone()),
            ExprKind::Null => Ok(Fields::default()),
            ExprKind::Variable(_) | ExprKind::Index(..) => {
                let (at, null) = (inputs.at, ExprKind::Null.at(inputs.at));
                let member = |name| Expr::call("lookup", vec![inputs.clone(), Expr::text(name, at), null.clone()], at);
                Ok(names.map(|name| Field::new(name, member(name))).collect())
            }
            _ => Err(inputs.at.fault("the arguments must be an object")),
        }
    }

    fn positional(
        &mut self,
        given: &Fields,
        sdk: SdkId,
        function: &Function<'_>,
        order: &[usize],
    ) -> Checked<Vec<Code>> {
        let object = &self.sdks.plan(sdk)[function.inputs];
        if let Some(stray) = given.iter().find(|field| field.name().and_then(|name| object.field(name)).is_none()) {
            return Err(stray.key.at.fault(format!("`{}` has no such input", function.token)));
        }
        let mut passed = Vec::new();
        for field in order.iter().map(|index| &object.fields[*index]) {
            passed.push(match given.get(field.wire()).filter(|value| value.kind != ExprKind::Null) {
                Some(value) => self.input(value, slot_of(field, sdk))?.code,
                None if field.required_input => self.left_out(function.token, field, slot_of(field, sdk))?,
                None => Code::atom(self.runtime("Value") + "::Null"),
            });
        }
        Ok(passed)
    }

    fn result(&mut self, code: Code, sdk: SdkId, function: &Function<'_>) -> Typed {
        self.needs.deprecated |= function.model.docs.deprecation.is_some();
        let is_plain = function.model.is_method && function.model.direct;
        let code = if is_plain { code.tried() } else { code };
        match function.returns.as_ref().map(|ty| self.sdks.ty(sdk, ty)) {
            Some(ty) => Typed::new(code, if is_plain { ty } else { ty.output() }),
            None if is_plain => {
                let nothing = Code::atom(self.runtime("Value") + "::Null");
                Typed::new(Code::after(vec![crate::program::emit::Statement::Do(code)], nothing), Ty::Any)
            }
            None => Typed::new(code.method(format!("cast::<{}>", self.runtime("Value")), []), Ty::Any.output()),
        }
    }

    pub(super) fn call(&mut self, receiver: &Expr, method: &Expr, inputs: &Expr) -> Checked<Typed> {
        let receiver = required(self.value(receiver)?);
        let Ty::Resource(id) = receiver.ty else {
            return Err(self.fault(format!("{} has no methods", receiver.ty.noun())));
        };
        let resource = self.sdks.resource(id);
        let name = method.as_text().ok_or_else(|| self.fault("the name of a method must be a literal"))?;
        let token = resource.model.methods.get(name);
        let method = resource.methods.iter().find(|method| token.is_some_and(|token| token == method.token));
        let method = method.ok_or_else(|| self.fault(format!("`{}` has no method `{name}`", resource.token)))?;
        let fields =
            self.written_out(inputs, self.sdks.plan(id.0)[method.inputs].fields.iter().map(|field| field.wire()))?;
        let arguments = [self.ctx(), self.arguments(&fields, id.0, method.inputs)?];
        Ok(self.result(receiver.code.method(&method.path.name, arguments), id.0, method))
    }

    /// `resourceExists(token, id, state, options)`
    pub(super) fn exists(&mut self, token: &Expr, id: &Expr, rest: &[Expr]) -> Checked<Typed> {
        let token = token.as_text().ok_or_else(|| self.fault("the token of a resource must be a literal"))?;
        let resource =
            self.sdks.find_resource(token).ok_or_else(|| self.fault(self.sdks.explain("resource", token)))?;
        let method = format!("exists::<{}>", self.spell(&Ty::Resource(resource)));
        let id = self.input(id, Slot::STRING)?.code;
        let state =
            self.input(rest.first().unwrap_or(&ExprKind::Object(Fields::default()).at(self.at)), Slot::ANY)?.code;
        let options = rest.get(1).map(|options| self.invoke_options(options)).transpose()?.flatten();
        let options = options.unwrap_or_else(|| Code::call(self.runtime("InvokeOptions") + "::new", []));
        Ok(Typed::new(self.ctx().method(method, [id, state, options]), Ty::Bool.output()))
    }

    /// `getOutput(reference, name)`
    pub(super) fn stack_output(&mut self, reference: &Expr, name: &Expr) -> Checked<Typed> {
        let reference = required(self.value(reference)?);
        if reference.ty != Ty::Builtin("StackReference") {
            return Err(self.fault("`getOutput` needs a stack reference"));
        }
        let (name, getter) =
            (self.value_as(name, &Ty::String)?.borrowed(), format!("get::<{}>", self.runtime("Value")));
        Ok(Typed::new(reference.code.method(getter, [name]), Ty::Any.optional().output()))
    }
}
