//! Object literals as chains of setters.

use super::input::Slot;
use super::sdks::SdkId;
use super::{Checked, Checker, names};
use crate::plan::{Field, Helper, ObjectId, Side};
use crate::program::emit::{Code, Link};
use crate::program::tree::{Expr, ExprKind, Fields};

impl<'p> Checker<'p> {
    /// `XArgs::new()` and its setters.
    pub(super) fn arguments(&mut self, fields: &Fields, sdk: SdkId, id: ObjectId) -> Checked<Code> {
        let start = self.empty_arguments(sdk, id)?;
        self.setters(start, fields, sdk, id)
    }

    fn empty_arguments(&mut self, sdk: SdkId, id: ObjectId) -> Checked<Code> {
        let object = &self.sdks.plan(sdk)[id];
        let path = object.args.as_ref().ok_or_else(|| self.fault(format!("`{}` cannot be written", object.token)))?;
        self.needs.deprecated |= object.deprecation.is_some();
        Ok(Code::call(self.item(path) + "::new", []))
    }

    fn setters(&mut self, mut chain: Code, fields: &Fields, sdk: SdkId, id: ObjectId) -> Checked<Code> {
        let (object, at) = (&self.sdks.plan(sdk)[id], self.at);
        let mut given = Vec::new();
        let mut comments = Vec::new();
        for entry in fields.iter() {
            self.at = entry.key.at;
            let name = entry.name().ok_or_else(|| self.fault("the name of a property must be a literal"))?;
            let Some(field) = self.field(sdk, id, name, Side::Input) else {
                return Err(self.fault(format!("`{}` has no input `{name}`", object.token)));
            };
            comments.extend_from_slice(&entry.comments.0);
            // The crate sends a const by itself.
            if entry.value.kind == ExprKind::Null || field.property.constant.is_some() {
                continue;
            }
            given.push(field.wire());
            for call in self.setter(field, &entry.value, sdk)? {
                chain = chain.link(Link::Call(call.commented(&std::mem::take(&mut comments))));
            }
        }
        self.remarks.extend(comments);
        for field in object.required().filter(|field| !given.contains(&field.wire())) {
            self.at = at;
            let value = self.left_out(object.token, field, slot_of(field, sdk))?;
            chain = chain.method(&field.name, [value]);
        }
        Ok(chain)
    }

    /// The calls that set `field`: one, or one for each object of a list.
    fn setter(&mut self, field: &'p Field<'p>, value: &Expr, sdk: SdkId) -> Checked<Vec<Code>> {
        let items = match (&value.kind, &field.helper) {
            (ExprKind::List(items), Some(helper)) if helper.appends || (items.len() == 1 && self.is_lenient()) => items,
            (ExprKind::Object(_), Some(helper)) if !helper.appends || self.is_lenient() => std::slice::from_ref(value),
            _ => &[],
        };
        let objects = items
            .iter()
            .map(|item| if let ExprKind::Object(fields) = &item.kind { Some((fields, item.at)) } else { None });
        let (Some(objects), Some(helper)) =
            (objects.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()), &field.helper)
        else {
            return Ok(vec![Code::call(&field.name, [self.input(value, slot_of(field, sdk))?.code])]);
        };
        let parameter = self.builder(helper);
        let is_new = self.builders.insert(parameter.clone());
        self.names.set_copy(&parameter, true);
        let mut bodies = Vec::new();
        for (fields, at) in objects {
            self.at = at;
            bodies.push(self.setters(Code::atom(&parameter), fields, sdk, helper.object)?);
        }
        if is_new {
            self.builders.remove(&parameter);
            self.names.release(&parameter);
        }
        if !bodies.iter().any(Code::can_fail) {
            let closure = |body| Code::Closure(format!("|{parameter}|"), Vec::new(), Box::new(body));
            return Ok(bodies.into_iter().map(|body| Code::call(&helper.name, [closure(body)])).collect());
        }
        // A `?` cannot leave a closure, so these objects are built as values.
        let start = self.empty_arguments(sdk, helper.object)?;
        for body in &mut bodies {
            *(if let Code::Chain(root, _) = body { &mut **root } else { body }) = start.clone();
        }
        Ok(vec![Code::call(&field.name, if helper.appends { vec![Code::array(bodies)] } else { bodies })])
    }

    /// A name for the parameter of a helper's closure. That is used before anything else in the closure, so it may
    /// shadow the parameter of another.
    fn builder(&self, helper: &Helper) -> String {
        let mut name = names::builder(&helper.name).to_owned();
        while (self.names.contains(&name) && !self.builders.contains(&name)) || self.imports.contains(&name) {
            name = if name.len() > 1 && !name.ends_with('_') { name[..1].to_owned() } else { name + "_" };
        }
        name
    }
}

pub fn slot_of<'p>(field: &'p Field<'p>, sdk: SdkId) -> Slot<'p> {
    Slot { sdk, ty: &field.ty, is_optional: !field.required_input, is_secret: field.property.secret }
}
