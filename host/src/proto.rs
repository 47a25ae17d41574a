//! The messages of Pulumi's language protocol, with only the fields that this host uses.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct ProgramInfo {
    #[prost(string, tag = 1)]
    pub root_directory: String,
    #[prost(string, tag = 2)]
    pub program_directory: String,
    #[prost(string, tag = 3)]
    pub entry_point: String,
    /// An encoded `google.protobuf.Struct`.
    #[prost(bytes, tag = 4)]
    pub options: Vec<u8>,
}

/// The request of About and GetRequiredPackages.
#[derive(Message)]
pub struct ProgramRequest {
    #[prost(message, required, tag = 1)]
    pub info: ProgramInfo,
}

#[derive(Message)]
pub struct PluginInfo {
    #[prost(string, tag = 1)]
    pub version: String,
}

#[derive(Message)]
pub struct AboutResponse {
    #[prost(string, tag = 1)]
    pub executable: String,
    #[prost(string, tag = 2)]
    pub version: String,
}

#[derive(Message)]
pub struct RunRequest {
    #[prost(string, tag = 1)]
    pub project: String,
    #[prost(string, tag = 2)]
    pub stack: String,
    #[prost(string, tag = 3)]
    pub pwd: String,
    #[prost(string, repeated, tag = 5)]
    pub args: Vec<String>,
    #[prost(btree_map = "string, string", tag = 6)]
    pub config: BTreeMap<String, String>,
    #[prost(bool, tag = 7)]
    pub dry_run: bool,
    #[prost(int32, tag = 8)]
    pub parallel: i32,
    #[prost(string, tag = 9)]
    pub monitor_address: String,
    #[prost(string, repeated, tag = 11)]
    pub config_secret_keys: Vec<String>,
    #[prost(string, tag = 12)]
    pub organization: String,
    #[prost(message, required, tag = 14)]
    pub info: ProgramInfo,
}

/// With neither field set, the engine deletes every resource that the program did not register.
#[derive(PartialEq, Message)]
pub struct RunResponse {
    #[prost(string, tag = 1)]
    pub error: String,
    /// The program failed, and has told the user why.
    #[prost(bool, tag = 2)]
    pub bail: bool,
}

#[derive(Message)]
pub struct LogRequest {
    #[prost(int32, tag = 1)]
    pub severity: i32,
    #[prost(string, tag = 2)]
    pub message: String,
    #[prost(bool, tag = 5)]
    pub ephemeral: bool,
}

#[derive(Message)]
pub struct InstallDependenciesRequest {
    #[prost(message, required, tag = 3)]
    pub info: ProgramInfo,
}

#[derive(Message)]
pub struct InstallDependenciesResponse {
    #[prost(bytes, tag = 2)]
    pub stderr: Vec<u8>,
}

#[derive(Message)]
pub struct TemplateRequest {
    #[prost(message, required, tag = 1)]
    pub info: ProgramInfo,
    #[prost(string, tag = 2)]
    pub project_name: String,
}

#[derive(Message)]
pub struct GetProgramDependenciesRequest {
    #[prost(bool, tag = 4)]
    pub transitive: bool,
    #[prost(message, required, tag = 5)]
    pub info: ProgramInfo,
}

#[derive(Message)]
pub struct GetProgramDependenciesResponse {
    #[prost(message, repeated, tag = 1)]
    pub dependencies: Vec<DependencyInfo>,
}

#[derive(Clone, PartialEq, Message)]
pub struct DependencyInfo {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub version: String,
}

/// What older CLIs send in place of GetRequiredPackages.
#[derive(Message)]
pub struct GetRequiredPluginsRequest {
    #[prost(message, required, tag = 4)]
    pub info: ProgramInfo,
}

/// Also the response to GetRequiredPlugins, whose entries have the same first four fields.
#[derive(Message)]
pub struct GetRequiredPackagesResponse {
    #[prost(message, repeated, tag = 1)]
    pub packages: Vec<PackageDependency>,
}

/// For a parameterized package, the first four fields describe the base plugin.
#[derive(Clone, PartialEq, Message)]
pub struct PackageDependency {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub kind: String,
    #[prost(string, tag = 3)]
    pub version: String,
    #[prost(string, tag = 4)]
    pub server: String,
    #[prost(message, optional, tag = 6)]
    pub parameterization: Option<Parameterization>,
    #[prost(message, optional, tag = 7)]
    pub extension: Option<Parameterization>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Parameterization {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub version: String,
    #[prost(bytes, tag = 3)]
    pub value: Vec<u8>,
}

#[derive(Message)]
pub struct GetSchemaRequest {
    #[prost(string, tag = 1)]
    pub package: String,
    #[prost(string, tag = 2)]
    pub version: String,
    #[prost(string, tag = 3)]
    pub download_url: String,
    #[prost(message, optional, tag = 4)]
    pub parameterization: Option<Parameterization>,
}

#[derive(Message)]
pub struct GetSchemaResponse {
    #[prost(bytes = "bytes", tag = 1)]
    pub schema: prost::bytes::Bytes,
}

#[derive(Message)]
pub struct GeneratePackageRequest {
    #[prost(string, tag = 1)]
    pub directory: String,
    #[prost(bytes = "bytes", tag = 2)]
    pub schema: prost::bytes::Bytes,
    #[prost(btree_map = "string, bytes", tag = 3)]
    pub extra_files: BTreeMap<String, Vec<u8>>,
    #[prost(string, tag = 4)]
    pub loader_target: String,
    #[prost(btree_map = "string, string", tag = 5)]
    pub local_dependencies: BTreeMap<String, String>,
}

#[derive(Message)]
pub struct GenerateProjectRequest {
    #[prost(string, tag = 1)]
    pub source_directory: String,
    #[prost(string, tag = 2)]
    pub target_directory: String,
    /// The contents of `Pulumi.yaml`, as JSON.
    #[prost(string, tag = 3)]
    pub project: String,
    #[prost(bool, tag = 4)]
    pub strict: bool,
    #[prost(string, tag = 5)]
    pub loader_target: String,
    #[prost(btree_map = "string, string", tag = 6)]
    pub local_dependencies: BTreeMap<String, String>,
}

#[derive(Message)]
pub struct GenerateProgramRequest {
    #[prost(btree_map = "string, string", tag = 1)]
    pub source: BTreeMap<String, String>,
    #[prost(string, tag = 2)]
    pub loader_target: String,
    #[prost(bool, tag = 3)]
    pub strict: bool,
}

/// The response of GeneratePackage, GenerateProject and GenerateProgram. Only the last has `source`.
#[derive(Message)]
pub struct GenerateResponse {
    #[prost(message, repeated, tag = 1)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(btree_map = "string, string", tag = 2)]
    pub source: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = 1)]
    pub severity: i32,
    #[prost(string, tag = 2)]
    pub summary: String,
    #[prost(message, optional, tag = 4)]
    pub subject: Option<Range>,
}

impl Diagnostic {
    pub const ERROR: i32 = 1;
    pub const WARNING: i32 = 2;
}

#[derive(Clone, PartialEq, Message)]
pub struct Range {
    #[prost(string, tag = 1)]
    pub filename: String,
    #[prost(message, required, tag = 2)]
    pub start: Position,
    #[prost(message, required, tag = 3)]
    pub end: Position,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Position {
    #[prost(int64, tag = 1)]
    pub line: i64,
    #[prost(int64, tag = 2)]
    pub column: i64,
}

#[derive(Message)]
pub struct PackRequest {
    #[prost(string, tag = 1)]
    pub package_directory: String,
    #[prost(string, tag = 2)]
    pub destination_directory: String,
}

#[derive(Message)]
pub struct PackResponse {
    #[prost(string, tag = 1)]
    pub artifact_path: String,
}

#[derive(Message)]
pub struct LinkRequest {
    #[prost(message, required, tag = 1)]
    pub info: ProgramInfo,
    #[prost(message, repeated, tag = 3)]
    pub packages: Vec<LinkDependency>,
}

#[derive(Clone, PartialEq, Message)]
pub struct LinkDependency {
    /// Relative to the project's root.
    #[prost(string, tag = 2)]
    pub path: String,
}

#[derive(Message)]
pub struct LinkResponse {
    #[prost(string, tag = 1)]
    pub import_instructions: String,
}
