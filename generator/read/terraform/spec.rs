//! What `tofu providers schema -json` prints. Keys that are not listed here are ignored.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use serde::Deserialize;

/// A type as the schema writes it: `"string"`, or `["list", "string"]`.
pub type TypeSpec = serde_json::Value;

pub type Attributes = BTreeMap<String, Attribute>;

/// Text for people. All of it counts as equal, so blocks that differ only in wording are the same block.
#[derive(Deserialize, Default, Eq)]
#[serde(transparent)]
pub struct Prose(pub String);

impl PartialEq for Prose {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Prose {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Deserialize)]
#[serde(expecting = "the output of `providers schema -json`")]
pub struct Root {
    pub format_version: Option<String>,
    pub provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Deserialize, Default)]
#[serde(default, expecting = "a provider's schema")]
pub struct Provider {
    pub provider: Schema,
    pub resource_schemas: BTreeMap<String, Schema>,
    pub data_source_schemas: BTreeMap<String, Schema>,
    pub ephemeral_resource_schemas: BTreeMap<String, Schema>,
    pub functions: BTreeMap<String, Function>,
}

#[derive(Deserialize, Default)]
#[serde(default, expecting = "an object with a `block`")]
pub struct Schema {
    pub block: Block,
}

#[derive(Deserialize, Default, PartialEq, Eq, Hash)]
#[serde(default, expecting = "a block")]
pub struct Block {
    pub attributes: Attributes,
    pub block_types: BTreeMap<String, NestedBlock>,
    pub description: Prose,
    pub deprecated: bool,
    pub deprecation_message: Prose,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(expecting = "a nested block")]
pub struct NestedBlock {
    pub nesting_mode: Nesting,
    #[serde(default)]
    pub block: Block,
    #[serde(default)]
    pub min_items: u64,
    /// Zero for no limit.
    #[serde(default)]
    pub max_items: u64,
}

#[derive(Deserialize, Default, PartialEq, Eq, Hash)]
#[serde(default, expecting = "an attribute")]
pub struct Attribute {
    #[serde(rename = "type")]
    pub ty: Option<TypeSpec>,
    pub nested_type: Option<Box<NestedType>>,
    pub description: Prose,
    pub deprecated: bool,
    pub deprecation_message: Prose,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(expecting = "a nested type")]
pub struct NestedType {
    pub nesting_mode: Nesting,
    #[serde(default)]
    pub attributes: Attributes,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    /// One block, which is there with nothing set if it is not written.
    Group,
    List,
    Set,
    Map,
}

#[derive(Deserialize)]
#[serde(expecting = "a function")]
pub struct Function {
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub deprecation_message: String,
    pub return_type: TypeSpec,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub variadic_parameter: Option<Parameter>,
}

#[derive(Deserialize)]
#[serde(expecting = "a parameter")]
pub struct Parameter {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(rename = "type")]
    pub ty: TypeSpec,
    #[serde(default)]
    pub is_nullable: bool,
}
