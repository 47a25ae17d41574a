//! The parts of PCL blocks that must be literals: types, flags and package descriptors.

use base64::Engine as _;
use hcl_edit::expr::{Expression, ObjectKey};

use crate::program::syntax::tree::{Config, Declared, ExprKind, Fault, Fields, PackageBlock, Parameter, Place};

/// Removes the setting `name`, which must be a literal string if it is there.
pub fn text(fields: &mut Fields, name: &str) -> Result<Option<String>, Fault> {
    let Some(value) = fields.take(name) else { return Ok(None) };
    match value.kind {
        ExprKind::Text(text) => Ok(Some(text)),
        _ => Err(value.at.fault(format!("`{name}` must be a literal string"))),
    }
}

fn flag(fields: &mut Fields, name: &str) -> Result<bool, Fault> {
    let Some(value) = fields.take(name) else { return Ok(false) };
    match value.kind {
        ExprKind::Bool(flag) => Ok(flag),
        _ => Err(value.at.fault(format!("`{name}` must be `true` or `false`"))),
    }
}

/// Refuses the settings that nothing has taken.
pub fn none_left(fields: &Fields) -> Result<(), Fault> {
    let Some(field) = fields.first() else { return Ok(()) };
    Err(field.key.at.fault(format!("`{}` has no meaning here", field.name().unwrap_or_default())))
}

pub fn config(ty: Option<&str>, fields: &mut Fields, at: Place) -> Result<Config, Fault> {
    let ty = ty.map_or(Ok(Declared::Any), |text| {
        let parsed = hcl_edit::parser::parse_expr(text).ok();
        parsed.as_ref().and_then(declared).ok_or_else(|| at.fault(format!("`{text}` is not a type")))
    })?;
    let mut default = fields.take("default");
    let nullable = flag(fields, "nullable")? | default.take_if(|default| default.kind == ExprKind::Null).is_some();
    Ok(Config { ty, default, nullable, secret: flag(fields, "secret")? })
}

fn declared(source: &Expression) -> Option<Declared> {
    if let Expression::Variable(name) = source {
        return match name.as_str() {
            "string" => Some(Declared::String),
            "number" => Some(Declared::Number),
            "int" => Some(Declared::Integer),
            "bool" => Some(Declared::Bool),
            "any" | "dynamic" => Some(Declared::Any),
            _ => None,
        };
    }
    let call = source.as_func_call()?;
    let argument = call.args.get(0)?;
    let inner = || declared(argument).map(Box::new);
    Some(match call.name.name.as_str() {
        "list" | "set" => Declared::List(inner()?),
        "map" => Declared::Map(inner()?),
        "optional" => Declared::Optional(inner()?),
        "tuple" => {
            let items = argument.as_array()?.iter().map(declared).collect::<Option<Vec<_>>>()?;
            let shared = items.first().filter(|first| items.iter().all(|item| item == *first));
            Declared::List(Box::new(shared.cloned().unwrap_or_default()))
        }
        "object" => {
            let fields = argument.as_object()?.iter().map(|(key, value)| {
                let name = match key {
                    ObjectKey::Ident(name) => name.as_str(),
                    ObjectKey::Expression(key) => key.as_str()?,
                };
                Some((name.to_owned(), declared(value.expr())?))
            });
            Declared::Object(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

pub fn package(label: Option<&str>, mut fields: Fields, mut inner: Fields, at: Place) -> Result<PackageBlock, Fault> {
    let name = text(&mut fields, "baseProviderName")?.or(label.map(str::to_owned));
    let mut package = PackageBlock {
        name: name.ok_or_else(|| at.fault("a package needs a `baseProviderName`"))?,
        version: text(&mut fields, "baseProviderVersion")?,
        download_url: text(&mut fields, "baseProviderDownloadUrl")?,
        parameterization: None,
    };
    if !inner.is_empty() {
        let mut required =
            |name| text(&mut inner, name)?.ok_or_else(|| at.fault(format!("a parameterization needs a `{name}`")));
        let value = base64::engine::general_purpose::STANDARD.decode(required("value")?);
        let value =
            value.map_err(|error| at.fault(format!("the parameterization's `value` is not base64: {error}")))?;
        package.parameterization = Some(Parameter { name: required("name")?, version: required("version")?, value });
    }
    none_left(&fields).and(none_left(&inner)).map(|()| package)
}
