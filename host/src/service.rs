//! The methods of `pulumirpc.LanguageRuntime`.

use anyhow::Result;
use pulumi::grpc::protobuf::{Message, decode, encode};
use pulumi::grpc::{Call, Status};

use crate::proto::PluginInfo;
use crate::{VERSION, children, convert, dependencies, link, pack, run, sdk, template};

pub fn answer(engine: &str, call: &mut Call) -> Result<Vec<u8>, Status> {
    let (path, request) = (call.path.clone(), &*call.request.clone());
    let result = match path.strip_prefix("/pulumirpc.LanguageRuntime/").unwrap_or_default() {
        "GetPluginInfo" => handle(request, |()| Ok(PluginInfo { version: VERSION.to_owned() })),
        "About" => handle(request, dependencies::about),
        "GetRequiredPackages" => handle(request, dependencies::packages),
        "GetRequiredPlugins" => handle(request, dependencies::plugins),
        "GetProgramDependencies" => handle(request, dependencies::crates),
        "InstallDependencies" => handle(request, |request| dependencies::install(request, call)),
        "Run" => handle(request, |request| run::run(engine, request)),
        "Cancel" => handle(request, |()| {
            children::kill_all();
            Ok(())
        }),
        "Template" => handle(request, template::complete),
        "GeneratePackage" => handle(request, sdk::generate),
        "Link" => handle(request, link::link),
        "Pack" => handle(request, pack::pack),
        "GenerateProject" => handle(request, convert::project),
        "GenerateProgram" => handle(request, convert::snippet),
        _ => return Err(Status { code: Status::UNIMPLEMENTED, message: format!("the Rust host has no {path}") }),
    };
    result.map_err(|error| Status { code: Status::UNKNOWN, message: format!("{error:#}") })
}

fn handle<'a, Request: Message<'a> + Default, Response: Message<'a>>(
    request: &'a [u8],
    method: impl FnOnce(Request) -> Result<Response>,
) -> Result<Vec<u8>> {
    Ok(encode(&method(decode(request)?)?))
}
