//! The facts about a property that a schema holds outside its description.

use crate::model::Literal;
use crate::plan::{Direction, Field, Object, Plan, Role};
use crate::prose::code;

/// Sentences on a property's const, default, secrecy and forced replacement; empty if there is nothing to say.
pub fn of(plan: &Plan<'_>, object: &Object<'_>, field: &Field<'_>, direction: Direction) -> String {
    let property = field.property;
    let mut notes = Vec::new();
    let is_sent = direction == Direction::Input && object.role != Role::ResourceState;
    if let Some(constant) = property.constant.as_ref().filter(|_| is_sent) {
        notes.push(format!("This is always sent as {}, whatever is set.", literal(constant)));
    } else if is_sent || object.role == Role::Config {
        let variables = property.environment.iter().map(|name| format!("the environment variable {}", code(name)));
        let sources: Vec<_> = variables.chain(property.default.iter().map(literal)).collect();
        notes.extend((!sources.is_empty()).then(|| format!("Unless it is set, it is {}.", sources.join(", or else "))));
    }
    if let Some(default) = property.implied.as_ref().filter(|_| is_sent) {
        notes.push(format!("Unless it is set, it is {}.", code(default)));
    }
    if is_sent && replaces(plan, object, field) {
        notes.push("**Changing this replaces the resource.**".to_owned());
    }
    notes.extend(property.secret.then(|| "It is secret.".to_owned()));
    notes.join(" ")
}

/// Whether changing the property replaces the resource.
/// The SDK takes `replaceOnChanges` from a resource's outputs, so on an input alone it has no effect.
fn replaces(plan: &Plan<'_>, object: &Object<'_>, field: &Field<'_>) -> bool {
    let is_listed = || {
        let resource = plan.resource(object.token);
        resource.is_some_and(|resource| resource.replace_on_changes.iter().any(|path| path == field.wire()))
    };
    match object.role {
        Role::ResourceInputs => field.property.will_replace || is_listed(),
        Role::Type => field.property.forces_replacement(),
        _ => false,
    }
}

pub fn literal(value: &Literal) -> String {
    code(&if let Literal::String(text) = value { format!("{text:?}") } else { value.to_string() })
}

/// Adds notes to a description.
/// They continue a description that is a single finished paragraph, since every line of a doc comment is compiled.
pub fn append(text: String, notes: &str) -> String {
    let separator = match text.as_bytes() {
        _ if notes.is_empty() => return text,
        [] => "",
        [first, .., b'.'] if first.is_ascii_alphabetic() && !text.contains('\n') => " ",
        _ => "\n\n",
    };
    text + separator + notes
}
