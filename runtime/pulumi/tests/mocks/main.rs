//! The runtime under its mock engine.

mod callbacks;
mod config;
mod cycles;
mod deletes;
mod functions;
mod guesses;
mod kubernetes;
mod leaks;
mod manual;
mod options;
mod ordinary;
mod origin;
mod outputs;
mod previews;
mod random_programs;
mod replacements;
mod scale;
mod sdk;
mod text;
mod typed;
mod values;

use pulumi::mock::{Deployment, Failure, Mock};
use pulumi::rt::Plain;
use pulumi::{Context, IntoInput, Map, Resource, ResourceOptions, Result, Value, map};

const THING: &str = "test:index:Thing";
const GROUP: &str = "test:index:Group";

fn options() -> ResourceOptions {
    ResourceOptions::new()
}

fn thing(ctx: &Context, name: &str, inputs: impl IntoInput<Plain<Map<Value>>>) -> Resource {
    ctx.register(THING, name, inputs, options())
}

fn thing_with(ctx: &Context, name: &str, options: ResourceOptions) -> Resource {
    ctx.register(THING, name, map! {}, options)
}

fn provider(ctx: &Context, package: &str, name: &str) -> Resource {
    ctx.register(&format!("pulumi:providers:{package}"), name, map! {}, options())
}

#[track_caller]
fn deploy(program: impl FnOnce(&Context) -> Result<()>) -> Deployment {
    Mock::new().run(program).unwrap()
}

/// Runs a program that must fail, and must not tell the engine that it is complete.
#[track_caller]
fn refuse(mock: Mock, program: impl FnOnce(&Context) -> Result<()>) -> Failure {
    let failure = mock.run(program).expect_err("the run should fail");
    assert!(!failure.deployment.completed, "a failed run would have the engine delete resources");
    failure
}

/// The logical names in a list of URNs.
fn names(urns: &[String]) -> Vec<&str> {
    urns.iter().map(|urn| urn.rsplit("::").next().unwrap()).collect()
}

fn secret(value: impl IntoInput<Value>) -> Value {
    Value::new(value).into_secret()
}

#[track_caller]
fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "expected all of {parts:?} in: {text}");
}
