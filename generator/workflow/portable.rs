//! One text for a Terraform provider's schema, whichever tool printed it.
//!
//! OpenTofu and Terraform print the same provider differently, and so do their releases. A team has several of them,
//! and has to get one checksum and one crate. So a schema is kept as OpenTofu 1.11 prints it, which is also what the
//! checksums in the first lock files are of. What another tool adds is left out. What an older tool lacks comes from
//! the lock file, as the *supplement*.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// The fields that older tools do not print.
const RECENT: [&str; 3] = ["ephemeral_resource_schemas", "functions", "write_only"];

const ROOT: Shape = Shape::Record("format_version provider_schemas");

/// The kind of a JSON object in a schema. Fields are listed in the order in which they are printed.
#[derive(Clone, Copy)]
enum Shape {
    Record(&'static str),
    /// Records with those fields, by name.
    Table(&'static str),
    /// A type, or a plain value.
    Other,
}

impl Shape {
    fn of_member(self, key: &str) -> Self {
        match (self, key) {
            (Self::Table(fields), _) => Self::Record(fields),
            (Self::Other, _) => Self::Other,
            (_, "provider_schemas") => {
                Self::Table("provider resource_schemas data_source_schemas ephemeral_resource_schemas functions")
            }
            (_, "provider") => Self::Record("version block"),
            (_, "resource_schemas" | "data_source_schemas" | "ephemeral_resource_schemas") => {
                Self::Table("version block")
            }
            (_, "block") => Self::Record("attributes block_types description description_kind deprecated"),
            (_, "block_types") => Self::Table("nesting_mode block min_items max_items"),
            (_, "attributes") => Self::Table(
                "type nested_type description description_kind deprecated required optional computed sensitive write_only",
            ),
            (_, "nested_type") => Self::Record("attributes nesting_mode"),
            (_, "functions") => Self::Table("description summary return_type parameters variadic_parameter"),
            (_, "parameters" | "variadic_parameter") => Self::Record("name description type is_nullable"),
            _ => Self::Other,
        }
    }
}

/// What `providers schema -json` printed.
pub struct Printed(Value);

impl Printed {
    /// `None` if it is not JSON. `address` is the provider's, as the user wrote it.
    pub fn parse(address: &str, text: &str) -> Option<Self> {
        let mut schema: Value = serde_json::from_str(text).ok()?;
        // Each tool puts its own registry before an address that names none.
        if let Some(Value::Object(providers)) = schema.get_mut("provider_schemas")
            && let Some(provider) = providers.remove(&format!("registry.terraform.io/{}", address.to_lowercase()))
        {
            providers.insert(format!("registry.opentofu.org/{}", address.to_lowercase()), provider);
        }
        Some(Self(schema))
    }

    /// The text that is checksummed, cached and generated from.
    pub fn text(&self) -> String {
        // Go escapes these characters, which JSON has only within strings.
        let escape = |text: String, special: char| text.replace(special, &format!("\\u{:04x}", u32::from(special)));
        ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(in_order(&self.0), escape) + "\n"
    }

    /// Takes out what older tools do not print, and returns that if there is any.
    pub fn take_supplement(&mut self) -> Option<String> {
        take_recent(&mut self.0, ROOT).map(|supplement| in_order(&supplement))
    }

    /// Makes this what it was for the tool that gave `supplement`, whether that tool is older or newer.
    pub fn replace_supplement(&mut self, supplement: Option<&str>) {
        take_recent(&mut self.0, ROOT);
        // A damaged supplement leaves a schema that fails its checksum.
        if let Some(supplement) = supplement.and_then(|text| serde_json::from_str(text).ok()) {
            merge(&mut self.0, supplement);
        }
    }
}

/// Removes the recent fields at any depth, and returns them within the objects that lead to them.
fn take_recent(value: &mut Value, shape: Shape) -> Option<Value> {
    let mut taken = Map::new();
    value.as_object_mut().filter(|_| !matches!(shape, Shape::Other))?.retain(|key, member| {
        let is_recent = matches!(shape, Shape::Record(_)) && RECENT.contains(&key.as_str());
        let recent = if is_recent { Some(member.take()) } else { take_recent(member, shape.of_member(key)) };
        taken.extend(recent.map(|recent| (key.clone(), recent)));
        !is_recent
    });
    (!taken.is_empty()).then_some(taken.into())
}

fn merge(value: &mut Value, more: Value) {
    match (value, more) {
        (Value::Object(members), Value::Object(more)) => {
            more.into_iter().for_each(|(key, more)| merge(members.entry(key).or_insert(Value::Null), more));
        }
        (value, more) => *value = more,
    }
}

fn in_order(schema: &Value) -> String {
    serde_json::to_string(&InOrder(schema, ROOT)).expect("a JSON value can be written")
}

/// Writes only the fields that the shape lists, in its order.
struct InOrder<'v>(&'v Value, Shape);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value, shape) = *self;
        let member = |(key, value)| (key, InOrder(value, shape.of_member(String::as_str(key))));
        match (value, shape) {
            (Value::Object(members), Shape::Record(fields)) => {
                serializer.collect_map(fields.split(' ').filter_map(|field| members.get_key_value(field)).map(member))
            }
            (Value::Object(members), Shape::Table(_)) => serializer.collect_map(members.iter().map(member)),
            (Value::Array(items), _) => serializer.collect_seq(items.iter().map(|item| InOrder(item, shape))),
            _ => value.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Printed;

    /// A schema with `flags` on an attribute that is called like a recent field, and `sections` after the resources.
    fn printed(host: &str, flags: &str, sections: &str) -> String {
        let ty = r#"["object",{"block":"string","functions":"bool"}]"#;
        let attribute = format!(r#""write_only":{{"type":{ty},"description":"a \u003c b","optional":true{flags}}}"#);
        let resources =
            format!(r#""resource_schemas":{{"a_b":{{"version":0,"block":{{"attributes":{{{attribute}}}}}}}}}"#);
        format!("{{\"format_version\":\"1.0\",\"provider_schemas\":{{\"{host}/acme/a\":{{{resources}{sections}}}}}}}\n")
    }

    #[test]
    fn every_tool_gives_the_text_of_any_other() {
        let ephemeral = r#","ephemeral_resource_schemas":{"a_c":{"version":0,"block":{}}}"#;
        let old = printed("registry.opentofu.org", "", "");
        let usual = printed("registry.opentofu.org", r#","write_only":true"#, ephemeral);
        let other = printed(
            "registry.terraform.io",
            r#","deprecation_message":"No.","write_only":true"#,
            &format!(r#","action_schemas":{{}}{ephemeral}"#),
        );
        let parse = |text| Printed::parse("acme/a", text).unwrap();
        for (pinned, expected) in [(&old, &old), (&usual, &usual), (&other, &usual)] {
            assert_eq!(parse(pinned).text(), *expected);
            let supplement = parse(pinned).take_supplement();
            assert_eq!(supplement.is_none(), *pinned == old);
            for mut checked in [parse(&old), parse(&usual), parse(&other)] {
                checked.replace_supplement(supplement.as_deref());
                assert_eq!(checked.text(), *expected);
            }
        }
    }
}
