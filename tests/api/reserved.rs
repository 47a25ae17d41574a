//! A property may have the name of any method of a runtime. The plan has to rename its getter or setter wherever the
//! compiler would find the runtime's method first.

use std::collections::BTreeSet;
use std::fmt::Write;

use cratewright::generate::{Crate, Job, Runtime};
use cratewright::internal::plan::api::{Form, Purpose};
use cratewright::internal::plan::{Plan, Role};
use cratewright::{Engine, Package};
use regex::Regex;
use serde_json::{Map, Value, json};
use testkit::Workspace;

use crate::package;

/// What generated types and the standard prelude add to the runtime's own methods.
const OTHERS: &str = "new new_with get get_with aliased id urn as_mut as_ref clone clone_from clone_into cmp deref eq \
    into into_future into_iter ne to_owned to_string try_into";

/// An object with `value` under the name of every method that the engine's runtime defines.
fn under_every_name(engine: Engine, value: &Value) -> Map<String, Value> {
    let method = Regex::new(r"fn (\w+)(<[^{;]*?>)?\(\s*(&('\w+ )?)?(mut )?self\b").unwrap();
    let mut names: BTreeSet<_> = OTHERS.split(' ').map(str::to_owned).collect();
    for source in testkit::tree(&testkit::runtime().join(engine.name()).join("src")).into_values() {
        names.extend(method.captures_iter(&String::from_utf8_lossy(&source)).map(|found| found[1].to_owned()));
    }
    assert!(names.contains("cast") && names.contains("unwrap_or"), "{names:?}");
    names.into_iter().map(|name| (name, value.clone())).collect()
}

/// Compiles a call of every getter and setter. No method of a runtime gives the type that those do.
fn compile(package: &Package, wrapper: &str) {
    let (plan, engine) = (Plan::new(package, &[]).unwrap(), package.engine.name());
    let resource = plan.resources.iter().find(|resource| resource.path.name == "Thing").unwrap();
    let (thing, value) = (resource.path.absolute(), "Vec<Map<bool>>");
    let mut program = format!("#![allow(unused)]\nuse {}::{engine}::*;\n", plan.library());
    writeln!(program, "fn uses(thing: &{thing}, value: &{wrapper}<{value}>) {{").unwrap();
    for item in plan.api().items() {
        for function in plan.api().functions_in(item.form) {
            let (name, path) = (function.name, item.path.absolute());
            let is_plain = function.field().is_some_and(|field| !["always", "maybe"].contains(&field.wire()));
            program += &match (item.form, function.purpose) {
                _ if !is_plain => continue,
                (Form::Resource(_), _) => format!("let _: {wrapper}<{value}> = thing.{name}();\n"),
                (Form::Projection(id), _) if plan[id].role == Role::Type => format!(
                    "let _: {wrapper}<{value}> = thing.always().{name}();\n\
                     let _: {wrapper}<Option<{value}>> = thing.maybe().{name}();\n"
                ),
                (Form::Args(_), Purpose::Set(_)) => format!("let _: {path}<_> = {path}::new().{name}(value);\n"),
                _ => continue,
            };
        }
    }
    assert!(program.matches("thing.maybe()").count() > 30, "{program}");

    let workspace = Workspace::new(&format!("reserved-{engine}"));
    let out = workspace.dir().join("sdks");
    let job = Job { runtime: Runtime::Path(testkit::runtime()), ..Job::new(&out, vec![Crate::new(package)]) };
    job.render().unwrap().write(&out).unwrap();
    workspace.package("program", &[&format!("sdks/{}", plan.crate_name)]);
    workspace.write("program/src/lib.rs", &(program + "}\n"));
    testkit::succeed(workspace.cargo("check").args(["--package", "program"]));
}

#[test]
fn no_method_of_the_pulumi_runtime_hides_a_property() {
    let map = json!({ "type": "object", "additionalProperties": { "type": "boolean" } });
    let properties = under_every_name(Engine::Pulumi, &json!({ "type": "array", "items": map }));
    let mut all = properties.clone();
    all.extend(["always", "maybe"].map(|name| (name.to_owned(), json!({ "$ref": "#/types/p:index:Inner" }))));
    let required = Vec::from_iter(all.keys().filter(|name| *name != "maybe"));
    let inner = json!({ "type": "object", "properties": properties, "required": Vec::from_iter(properties.keys()) });
    let thing = json!({ "inputProperties": properties, "properties": all, "required": required });
    let schema = json!({ "name": "p", "types": { "p:index:Inner": inner }, "resources": { "p:index:Thing": thing } });
    compile(&package(&schema), "Output");
}

#[test]
fn no_method_of_the_terraform_runtime_hides_a_property() {
    let attribute = json!({ "type": ["list", ["map", "bool"]], "optional": true, "computed": true });
    let attributes = under_every_name(Engine::Terraform, &attribute);
    let block = |least| json!({ "nesting_mode": "single", "min_items": least, "block": { "attributes": attributes } });
    let thing = json!({ "attributes": attributes, "block_types": { "always": block(1), "maybe": block(0) } });
    let provider = json!({ "resource_schemas": { "p_thing": { "block": thing } } });
    let schema = json!({ "format_version": "1.0", "provider_schemas": { "registry.opentofu.org/acme/p": provider } });
    compile(&package(&schema), "Ref");
}
