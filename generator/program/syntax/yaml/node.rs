//! A YAML document as plain data, with the comments that a deserializer would drop.

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, Placement, ScalarStyle};

use crate::program::syntax::tree::{Comments, Expr, ExprKind, Fault, Field, Place};

/// Far above any real program, and far below what overflows a worker thread's stack.
const MAX_DEPTH: usize = 64;

/// Keys, and the items that they declare, are compared with one another.
const MAX_KEYS: usize = 1000;

/// A collection whose end has not been seen.
enum Open {
    List(Vec<Expr>),
    /// The fields so far, and a key that waits for its value.
    Object(Vec<Field>, Option<(Expr, Comments)>),
}

/// What a text is.
#[derive(Clone, Copy)]
pub enum Document {
    Example,
    /// The file of a project that has this index.
    File(usize),
}

/// Reads the one document in `text`. Strings come back as they are written, interpolations and all.
pub fn parse(text: &str, kind: Document) -> Result<Expr, Fault> {
    let file = if let Document::File(index) = kind { index } else { 0 };
    let mut open: Vec<(Open, Place)> = Vec::new();
    let mut comments = Vec::new();
    let mut document = None;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            Place { file, line: error.marker().line(), column: error.marker().col() + 1 }.fault(error.info())
        })?;
        let at = Place { file, line: span.start.line(), column: span.start.col() + 1 };
        let node = match event {
            Event::Comment { value, placement, .. } => {
                let line = value.strip_prefix(' ').unwrap_or(&value).trim_end().to_owned();
                match open.last_mut() {
                    Some((Open::Object(fields, None), _)) if placement == Placement::Right && !fields.is_empty() => {
                        fields.last_mut().into_iter().for_each(|field| field.comments.0.push(line.clone()));
                    }
                    _ => comments.push(line),
                }
                continue;
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                if open.len() == MAX_DEPTH {
                    return Err(at.fault(format!("nested more than {MAX_DEPTH} levels deep")));
                }
                let is_list = matches!(event, Event::SequenceStart { .. });
                open.push((if is_list { Open::List(Vec::new()) } else { Open::Object(Vec::new(), None) }, at));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match open.pop() {
                Some((Open::List(items), at)) => ExprKind::List(items).at(at),
                Some((Open::Object(fields, _), at)) => ExprKind::Object(fields.into_iter().collect()).at(at),
                None => continue,
            },
            Event::Scalar { value, style, tag, .. } => {
                let is_key = matches!(open.last(), Some((Open::Object(_, None), _)));
                let is_text = is_key || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let resolved = (!is_text && matches!(style, ScalarStyle::Plain { .. })).then(|| resolve(&value, kind));
                resolved.flatten().unwrap_or_else(|| ExprKind::Text(value.into_owned())).at(at)
            }
            Event::Alias { .. } => return Err(at.fault("Pulumi YAML has no aliases")),
            _ => continue,
        };
        match open.last_mut() {
            Some((Open::List(items), _)) => items.push(node),
            Some((Open::Object(fields, pending), _)) => match pending.take() {
                Some((key, comments)) => fields.push(Field { key, value: node, comments }),
                None if fields.len() == MAX_KEYS => return Err(node.at.fault(format!("more than {MAX_KEYS} keys"))),
                None if fields.iter().any(|field| field.key == node) => {
                    return Err(node.at.fault(format!("`{}` is given twice", node.as_text().unwrap_or_default())));
                }
                None => *pending = Some((node, Comments(std::mem::take(&mut comments)))),
            },
            None if document.is_some() => return Err(node.at.fault("a program is one YAML document")),
            None => document = Some(node),
        }
    }
    Ok(document.unwrap_or(ExprKind::Null.at(Place::default())))
}

/// What an unquoted scalar means to Pulumi, if not itself.
fn resolve(scalar: &str, kind: Document) -> Option<ExprKind> {
    match crate::read::yaml::scalar(scalar) {
        Value::Null => Some(ExprKind::Null),
        Value::Bool(value) => Some(ExprKind::Bool(value)),
        value if matches!(kind, Document::File(_)) => value.as_f64().map(ExprKind::Number),
        value => {
            // Generated examples leave identifiers unquoted that would not survive as numbers, such as an account's
            // `012345678901` and the suffix `-_2605`. A file mode such as `0644` is a number.
            let number = value.as_f64()?;
            let is_digits = scalar.len() > 4 && scalar.bytes().all(|byte| byte.is_ascii_digit());
            let is_identifier = (is_digits && number.to_string() != scalar) || scalar.starts_with("-_");
            (!is_identifier).then_some(ExprKind::Number(number))
        }
    }
}
