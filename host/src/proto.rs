//! The messages of Pulumi's language protocol, with only the fields that this host uses.

use pulumi::Map;
pub use pulumi::grpc::messages::{LogRequest, Parameterization};
use pulumi::grpc::protobuf::messages;

messages! {
    struct ProgramInfo {
        root_directory: String = 1,
        program_directory: String = 2,
        entry_point: String = 3,
        /// An encoded `google.protobuf.Struct`.
        options: Vec<u8> = 4,
    }

    /// The request of About and GetRequiredPackages.
    struct ProgramRequest {
        info: ProgramInfo = 1,
    }

    struct PluginInfo {
        version: String = 1,
    }

    struct AboutResponse {
        executable: String = 1,
        version: String = 2,
    }

    struct RunRequest {
        project: String = 1,
        stack: String = 2,
        pwd: String = 3,
        args: Vec<String> = 5,
        config: Map<String> = 6,
        dry_run: bool = 7,
        monitor_address: String = 9,
        config_secret_keys: Vec<String> = 11,
        organization: String = 12,
        info: ProgramInfo = 14,
    }

    /// With neither field set, the engine deletes every resource that the program did not register.
    struct RunResponse {
        error: String = 1,
        /// The program failed, and has told the user why.
        bail: bool = 2,
    }

    struct InstallDependenciesRequest {
        info: ProgramInfo = 3,
    }

    struct InstallDependenciesResponse {
        stderr: Vec<u8> = 2,
    }

    struct TemplateRequest {
        info: ProgramInfo = 1,
        project_name: String = 2,
    }

    struct GetProgramDependenciesRequest {
        transitive: bool = 4,
        info: ProgramInfo = 5,
    }

    struct GetProgramDependenciesResponse {
        dependencies: Vec<DependencyInfo> = 1,
    }

    struct DependencyInfo {
        name: String = 1,
        version: String = 2,
    }

    /// What older CLIs send in place of GetRequiredPackages.
    struct GetRequiredPluginsRequest {
        info: ProgramInfo = 4,
    }

    /// Also the response to GetRequiredPlugins, whose entries have the same first four fields.
    struct GetRequiredPackagesResponse {
        packages: Vec<PackageDependency> = 1,
    }

    /// For a parameterized package, the first four fields describe the base plugin.
    struct PackageDependency {
        name: String = 1,
        kind: String = 2,
        version: String = 3,
        server: String = 4,
        parameterization: Option<Parameterization> = 6,
        extension: Option<Parameterization> = 7,
    }

    struct GetSchemaRequest {
        package: String = 1,
        version: String = 2,
        download_url: String = 3,
        parameterization: Option<Parameterization> = 4,
    }

    struct GetSchemaResponse<'a> {
        schema: &'a [u8] = 1,
    }

    struct GeneratePackageRequest<'a> {
        directory: String = 1,
        schema: &'a [u8] = 2,
        extra_files: Map<Vec<u8>> = 3,
        loader_target: String = 4,
        local_dependencies: Map<String> = 5,
        /// The SDK is for a project's `sdks/`, and will be linked.
        local: bool = 6,
    }

    struct GenerateProjectRequest {
        source_directory: String = 1,
        target_directory: String = 2,
        /// The contents of `Pulumi.yaml`, as JSON.
        project: String = 3,
        strict: bool = 4,
        loader_target: String = 5,
        local_dependencies: Map<String> = 6,
    }

    struct GenerateProgramRequest {
        source: Map<String> = 1,
        loader_target: String = 2,
    }

    /// The response of GeneratePackage, GenerateProject and GenerateProgram. Only the last has `source`.
    struct GenerateResponse {
        diagnostics: Vec<Diagnostic> = 1,
        source: Map<String> = 2,
    }

    struct Diagnostic {
        severity: u64 = 1,
        summary: String = 2,
        subject: Option<Range> = 4,
    }

    struct Range {
        filename: String = 1,
        start: Position = 2,
        end: Position = 3,
    }

    #[derive(Clone, Copy)]
    struct Position {
        line: u64 = 1,
        column: u64 = 2,
    }

    struct PackRequest {
        package_directory: String = 1,
        destination_directory: String = 2,
    }

    struct PackResponse {
        artifact_path: String = 1,
    }

    struct LinkRequest {
        info: ProgramInfo = 1,
        packages: Vec<LinkDependency> = 3,
    }

    struct LinkDependency {
        /// Relative to the project's root.
        path: String = 2,
    }

    struct LinkResponse {
        import_instructions: String = 1,
    }
}

impl Diagnostic {
    pub const ERROR: u64 = 1;
    pub const WARNING: u64 = 2;
}
