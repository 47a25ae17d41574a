//! The parts of Pulumi's package schema that we use, as the file spells them. Other keys are ignored.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

/// A map that may be missing or null. Entries are boxed, since a tree node has room for eleven.
pub type Entries<T> = Option<BTreeMap<String, Box<T>>>;

/// The entries of such a map, in key order.
pub fn entries<T>(map: Entries<T>) -> impl Iterator<Item = (String, T)> {
    map.into_iter().flatten().map(|(key, value)| (key, *value))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a package schema")]
pub struct PackageSpec {
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub version: Option<String>,
    pub license: Option<String>,
    pub display_name: Option<String>,
    pub description: Option<String>,
    #[serde(rename = "pluginDownloadURL")]
    pub plugin_download_url: Option<String>,
    pub meta: Option<MetaSpec>,
    /// Settings for each language's generator, in a form that is that generator's business.
    #[serde(default)]
    pub language: Value,
    pub config: Option<ConfigSpec>,
    pub provider: Option<ResourceSpec>,
    pub resources: Entries<ResourceSpec>,
    pub functions: Entries<FunctionSpec>,
    pub types: Entries<TypeSpec>,
    pub parameterization: Option<ParameterizationSpec>,
    pub extension_parameterization: Option<ParameterizationSpec>,
    /// Present only in a Terraform schema.
    #[serde(rename = "provider_schemas")]
    pub provider_schemas: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub struct MetaSpec {
    pub module_format: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(expecting = "an object")]
pub struct ConfigSpec {
    pub variables: Entries<TypeSpec>,
    /// Despite its name, the variables that are required.
    pub defaults: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub struct ParameterizationSpec {
    pub base_provider: BaseProviderSpec,
    pub parameter: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct BaseProviderSpec {
    pub name: String,
    pub version: String,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase", expecting = "a resource")]
pub struct ResourceSpec {
    pub description: Option<String>,
    pub deprecation_message: Option<String>,
    pub properties: Entries<TypeSpec>,
    pub required: Option<Vec<String>>,
    pub input_properties: Entries<TypeSpec>,
    pub required_inputs: Option<Vec<String>>,
    pub state_inputs: Option<Box<TypeSpec>>,
    pub aliases: Option<Vec<AliasSpec>>,
    pub methods: Option<BTreeMap<String, String>>,
    pub is_component: bool,
    pub is_overlay: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a token, or an object with a `type`")]
pub enum AliasSpec {
    Token(String),
    Object { r#type: Option<String> },
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase", expecting = "a function")]
pub struct FunctionSpec {
    pub description: Option<String>,
    pub deprecation_message: Option<String>,
    pub inputs: Option<Box<TypeSpec>>,
    pub outputs: Option<Box<TypeSpec>>,
    pub multi_argument_inputs: Option<Vec<String>>,
    pub plain: Option<bool>,
    pub is_overlay: bool,
}

/// A type, a property or an entry of `types`: the schema nests these into each other, so one struct serves.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase", expecting = "a type")]
pub struct TypeSpec {
    pub r#type: Option<Kind>,
    #[serde(rename = "$ref")]
    pub reference: Option<String>,
    pub items: Option<Box<TypeSpec>>,
    pub additional_properties: Option<Box<TypeSpec>>,
    pub one_of: Option<Vec<TypeSpec>>,
    pub discriminator: Option<Box<DiscriminatorSpec>>,
    pub plain: bool,

    pub description: Option<String>,
    pub deprecation_message: Option<String>,
    pub r#const: Option<Box<Value>>,
    pub default: Option<Box<Value>>,
    pub default_info: Option<Box<DefaultSpec>>,
    pub secret: bool,
    pub replace_on_changes: bool,
    pub will_replace_on_changes: bool,

    pub properties: Entries<TypeSpec>,
    pub required: Option<Vec<String>>,
    pub r#enum: Option<Vec<EnumValueSpec>>,
    pub is_overlay: bool,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
    /// Beside a reference the `type` is ignored, and published schemas have anything there.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub struct DiscriminatorSpec {
    pub property_name: String,
    pub mapping: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct DefaultSpec {
    pub environment: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an enum value")]
pub struct EnumValueSpec {
    pub name: Option<String>,
    pub value: Value,
    pub description: Option<String>,
    pub deprecation_message: Option<String>,
}
