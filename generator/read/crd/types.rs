//! The properties and nested types of one version of one kind, from its OpenAPI schema.
//!
//! Each object and enum is named by its own path. The plan finds those that are equal. `allOf`, `anyOf`, `oneOf` and
//! `not` are passed over, since the server lets them constrain values but not add properties.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use crate::model::{Docs, EnumValue, ItemName, Literal, NamedType, Property, Ref, Shape, Type, Union};
use crate::{Error, Result, prose};

/// The keywords that limit a value.
const LIMITS: &str = "minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength pattern \
    minItems maxItems minProperties maxProperties";

pub(super) struct Types<'a> {
    /// The resource's token and name, with which those of its types begin.
    pub token: &'a str,
    pub item: &'a ItemName,
    /// The Kubernetes package's `ObjectMeta`.
    pub metadata: &'a Ref,
    pub found: &'a mut BTreeMap<String, NamedType>,
}

impl Types<'_> {
    /// The properties of the resource, as it is read.
    pub fn root(&mut self, schema: &Value, api_version: &str) -> Result<Vec<Property>> {
        let mut properties = self.whole_object(schema, "")?;
        for name in ["spec", "status"].into_iter().filter(|_| keeps_unknown_fields(schema)) {
            if properties.iter().all(|property| property.name != name) {
                properties.push(Property { name: name.to_owned(), ty: Type::Any, ..Property::default() });
            }
        }
        for property in &mut properties {
            match property.name.as_str() {
                "apiVersion" => property.constant = Some(Literal::String(api_version.to_owned())),
                "kind" => property.constant = Some(Literal::String(self.item.name.clone())),
                "metadata" => property.required = true,
                // A controller writes it, some time after the object is made.
                "status" => (property.required, property.implied) = (false, None),
                _ => {}
            }
        }
        properties.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(properties)
    }

    /// A resource, or one that is embedded in it. The server gives it three properties, whatever its schema says.
    fn whole_object(&mut self, schema: &Value, path: &str) -> Result<Vec<Property>> {
        let given = [
            ("apiVersion", Type::String, "The group and version of the object's schema."),
            ("kind", Type::String, "The kind of the object."),
            ("metadata", Type::Named(self.metadata.clone()), "The object's name, namespace, labels and annotations."),
        ];
        let mut properties = self.properties(schema, path, &given.each_ref().map(|(name, ..)| *name))?;
        properties.extend(given.map(|(name, ty, description)| {
            let implied = implied(&schema["properties"][name]);
            Property {
                name: name.to_owned(),
                required: ty == Type::String && implied.is_none(),
                ty,
                docs: Docs { description: description.to_owned(), deprecation: None },
                implied,
                ..Property::default()
            }
        }));
        properties.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(properties)
    }

    fn properties(&mut self, schema: &Value, path: &str, left_out: &[&str]) -> Result<Vec<Property>> {
        let entries = match &schema["properties"] {
            Value::Object(entries) => entries,
            Value::Null => return Ok(Vec::new()),
            _ => return Err(Error::new("its `properties` must be a map").at(place(path))),
        };
        let required: HashSet<_> =
            schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str).collect();
        let mut properties = Vec::new();
        for (name, schema) in entries.iter().filter(|(name, _)| !left_out.contains(&name.as_str())) {
            let implied = implied(schema);
            properties.push(Property {
                name: name.clone(),
                ty: self.ty(schema, &format!("{path}.{name}"))?,
                docs: Docs { description: description(schema), deprecation: None },
                // The server applies defaults before it looks for what is required.
                required: required.contains(name.as_str()) && implied.is_none(),
                secret: is_secret(schema),
                implied,
                ..Property::default()
            });
        }
        properties.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(properties)
    }

    fn ty(&mut self, schema: &Value, path: &str) -> Result<Type> {
        let refuse = |message: String| Err(Error::new(message).at(place(path)));
        if !schema.is_object() {
            return refuse(format!("a schema must be a map, and this is {schema}"));
        }
        if schema["x-kubernetes-int-or-string"] == true {
            let members = vec![Type::Integer, Type::String];
            return Ok(Type::Union(Box::new(Union { members, discriminator: None })));
        }
        Ok(match schema["type"].as_str() {
            Some("boolean") => Type::Bool,
            Some("number") => Type::Number,
            Some("integer") => self.scalar(schema, path, Type::Integer, |value| value.as_i64().map(Literal::Integer)),
            Some("string") => {
                self.scalar(schema, path, Type::String, |value| Some(Literal::String(value.as_str()?.to_owned())))
            }
            Some("array") => Type::List(Box::new(self.ty(schema.get("items").unwrap_or(&json!({})), path)?)),
            Some("object") => self.object(schema, path)?,
            None if schema.get("$ref").is_some() => return refuse("a server takes no `$ref` in a definition".into()),
            None if schema["type"].is_null() => Type::Any,
            _ => return refuse(format!("{} is not a type", schema["type"])),
        })
    }

    /// An enum if the schema lists values, and otherwise `base`.
    fn scalar(&mut self, schema: &Value, path: &str, base: Type, literal: fn(&Value) -> Option<Literal>) -> Type {
        let mut seen = HashSet::new();
        // A nullable enum lists null, and some generators list every value twice.
        let listed = schema["enum"].as_array().into_iter().flatten().filter(|one| !one.is_null() && seen.insert(*one));
        let values = listed.map(|one| Some(EnumValue { name: None, value: literal(one)?, docs: Docs::default() }));
        match values.collect::<Option<Vec<_>>>() {
            Some(values) if !values.is_empty() => self.declare(schema, path, Shape::Enum(values)),
            _ => base,
        }
    }

    fn object(&mut self, schema: &Value, path: &str) -> Result<Type> {
        let values = &schema["additionalProperties"];
        let lists_none = schema["properties"].as_object().is_none_or(|properties| properties.is_empty());
        let properties = if lists_none && values.is_object() {
            return Ok(Type::Map(Box::new(self.ty(values, path)?)));
        } else if lists_none && (keeps_unknown_fields(schema) || *values == true) {
            return Ok(Type::Map(Box::new(Type::Any)));
        } else if schema["x-kubernetes-embedded-resource"] == true {
            self.whole_object(schema, path)?
        } else {
            self.properties(schema, path, &[])?
        };
        Ok(self.declare(schema, path, Shape::Object(properties)))
    }

    fn declare(&mut self, schema: &Value, path: &str, shape: Shape) -> Type {
        let mut token = format!("{}{path}", self.token);
        // Two paths read the same if a property has a dot in its name.
        while self.found.contains_key(&token) {
            token.push('_');
        }
        let name = ItemName { module: self.item.module.clone(), name: format!("{}{path}", self.item.name) };
        let docs = Docs { description: description(schema), deprecation: None };
        self.found.insert(token.clone(), NamedType { name, owner: None, docs, shape });
        Type::Named(Ref { package: None, token })
    }
}

/// What a schema says, and then the rules for its value, which no type can hold.
pub(super) fn description(schema: &Value) -> String {
    let limits = LIMITS.split(' ').filter_map(|keyword| {
        let limit = schema.get(keyword)?;
        Some(prose::code(&format!("{keyword}: {}", limit.as_str().map_or_else(|| limit.to_string(), str::to_owned))))
    });
    let rules = schema["x-kubernetes-validations"].as_array().into_iter().flatten();
    let rules = rules.filter_map(|rule| rule["message"].as_str().or(rule["rule"].as_str()));
    let checks = String::from_iter(limits.chain(rules.map(prose::code)).map(|check| format!("\n* {check}")));
    let text = schema["description"].as_str().unwrap_or_default();
    if checks.is_empty() { text.to_owned() } else { format!("{text}\n\nThe server checks:{checks}").trim().to_owned() }
}

fn implied(schema: &Value) -> Option<String> {
    Property::implied(schema["default"].clone())
}

/// Whether it is a password, or a list or map of them. Only a property can be marked, so such a one is secret whole.
fn is_secret(schema: &Value) -> bool {
    schema["format"] == "password"
        || ["items", "additionalProperties"].iter().filter_map(|key| schema.get(key)).any(is_secret)
}

fn keeps_unknown_fields(schema: &Value) -> bool {
    schema["x-kubernetes-preserve-unknown-fields"] == true
}

fn place(path: &str) -> &str {
    path.strip_prefix('.').unwrap_or("schema")
}
