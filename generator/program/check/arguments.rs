//! Object literals as the arguments of resources and functions, and the properties that they name.

use super::convert::to_dynamic;
use super::expression::check;
use super::input::{Destination, fit, input};
use super::outputs::cast;
use super::{Checked, Scope, assumed};
use crate::plan::{Field, Object, ObjectId, Role, names};
use crate::program::sdks::{FieldId, SdkId};
use crate::program::syntax::tree::{self, Comments, ExprKind, Fields};
use crate::program::typed::{Expr, Input, Op, Ty};

/// `fields` as the object `id`, with an assumed value for each required property that they leave out.
pub fn arguments(scope: &mut Scope<'_>, fields: &Fields, sdk: SdkId, id: ObjectId) -> Checked<Expr> {
    let (sdks, at) = (scope.sdks, scope.at);
    let object = &sdks.plan(sdk)[id];
    // A function that takes its inputs by position may have no struct for them.
    if object.args.is_none() && object.role != Role::FunctionInputs {
        return Err(scope.fault(format!("`{}` cannot be written", object.token)));
    }
    let whole = spread_object(fields, object).filter(|whole| assumed::undeclared(scope, whole).is_none());
    let (mut settings, mut given, mut comments) = (Vec::new(), Vec::new(), Vec::new());
    for entry in fields.iter() {
        scope.at = entry.key.at;
        let name = entry.name().ok_or_else(|| scope.fault("the name of a property must be a literal"))?;
        let found = property(scope, sdk, id, name).filter(|found| sdks.field(*found).property.is_written());
        let found = found.ok_or_else(|| scope.fault(format!("`{}` has no input `{name}`", object.token)))?;
        let field = sdks.field(found);
        comments.extend_from_slice(&entry.comments.0);
        let value = match whole {
            // The crate sends a const by itself.
            _ if entry.value.kind == ExprKind::Null || field.property.constant.is_some() => None,
            Some(whole) if !field.required_input => spread_member(scope, whole, &entry.value, field, sdk)?,
            _ => Some(input(scope, &entry.value, Destination::property(field, sdk))?),
        };
        if let Some(value) = value {
            given.push(found.index);
            settings.push(value.then(Input::Set(found, Comments(std::mem::take(&mut comments))), Ty::Input));
        }
    }
    scope.remarks.extend(comments);
    for (index, field) in object.fields.iter().enumerate() {
        if field.required_input && !given.contains(&index) {
            scope.at = at;
            let value = assumed::left_out(scope, object.token, field, sdk)?;
            settings.push(value.then(Input::Set(FieldId { sdk, object: id, index }, Comments::default()), Ty::Input));
        }
    }
    Ok(Expr::new(Input::Arguments(sdk, id), settings, Ty::Input))
}

/// Finds a property by its wire name. Unless the mode is strict, another language's spelling will do.
pub fn property(scope: &Scope<'_>, sdk: SdkId, object: ObjectId, name: &str) -> Option<FieldId> {
    let fields = &scope.sdks.plan(sdk)[object].fields;
    let respelled = || {
        let letters = |name: &str| names::snake(name).replace('_', "");
        let wanted = letters(name);
        Some(FieldId { sdk, object, index: fields.iter().position(|field| letters(field.wire()) == wanted)? })
    };
    scope.sdks.find_field(sdk, object, name).or_else(|| scope.is_lenient().then(respelled)?)
}

/// The one value that all of `fields` are read from, if they are `a = whole.a`, `b = whole.b` and so on for every input
/// of `object`. That is how Pulumi's YAML converter writes `properties: ${whole}`, whichever members `whole` has.
fn spread_object<'e>(fields: &'e Fields, object: &Object<'_>) -> Option<&'e tree::Expr> {
    let source = |field: &'e tree::Field| match &field.value.kind {
        ExprKind::Index(whole, key) if **key == field.key => Some(&**whole),
        _ => None,
    };
    let whole = source(fields.first()?)?;
    let mut inputs = object.fields.iter().filter(|it| it.property.is_written() && it.property.constant.is_none());
    let is_spread = fields.iter().all(|field| source(field) == Some(whole));
    (is_spread && inputs.all(|input| fields.get(input.wire()).is_some())).then_some(whole)
}

/// `member`, which reads an optional input from a spread object that may lack it. `None` if it surely does.
fn spread_member<'p>(
    scope: &mut Scope<'p>,
    whole: &tree::Expr,
    member: &tree::Expr,
    field: &'p Field<'p>,
    sdk: SdkId,
) -> Checked<Option<Expr>> {
    let (whole, name, destination) = (check(scope, whole)?, field.wire(), Destination::property(field, sdk));
    match whole.ty.core() {
        Ty::Record(members) if members.iter().all(|(known, _)| known != name) => Ok(None),
        Ty::Object(sdk, id) if property(scope, *sdk, *id, name).is_none() => Ok(None),
        Ty::Any | Ty::Map(_) | Ty::Union(..) => {
            let whole = if whole.ty.is_output() { cast(whole, Ty::Any) } else { to_dynamic(whole) };
            let ty = whole.ty.clone();
            fit(scope, Expr::new(Op::Item, [whole, Expr::text(name)], ty), destination).map(Some)
        }
        _ => input(scope, member, destination).map(Some),
    }
}
