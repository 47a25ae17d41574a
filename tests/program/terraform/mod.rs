//! Terraform configurations as Rust: what the program looks like, what it writes, and what is refused.

mod diagnostics;
mod random;

use std::fs;
use std::path::{Path, PathBuf};

use cratewright::Package;
use cratewright::generate::{Crate, Job, Runtime};
use cratewright::internal::plan::Plan;
use cratewright::internal::program::syntax::hcl::Configuration;
use cratewright::internal::program::syntax::tree::Fault;
use cratewright::internal::program::terraform::{self, Translation};
use serde_json::Value;
use testkit::{Workspace, succeed};

fn shapes() -> Package {
    cratewright::read::file(&testkit::root().join("tests/terraform/shapes.json")).unwrap().package
}

fn translate(text: &str) -> Result<Translation, Vec<Fault>> {
    let package = shapes();
    let configuration = Configuration::parse(text).unwrap_or_else(|fault| panic!("{fault:?}"));
    terraform::translate(&configuration, &[&Plan::new(&package, &[]).unwrap()])
}

/// Builds and runs a program, with Clippy's warnings as errors. Gives the folder that it has written to.
fn run(name: &str, main: &str) -> PathBuf {
    let (workspace, package) = (Workspace::new(&format!("from-hcl-{name}")), shapes());
    let job = Job::new(workspace.dir().join("sdks"), vec![Crate::new(&package)]);
    let job = Job { runtime: Runtime::Path(testkit::runtime()), ..job };
    job.render().unwrap().write(&job.out).unwrap();
    let manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n\n[dependencies]\n\
         serde = {{ version = \"1\", features = [\"derive\"] }}\n\
         terraform = {{ package = \"cratewright-terraform\", path = {:?} }}\n\
         terraform-shapes-beta.path = \"../sdks/terraform-shapes-beta\"\n",
        testkit::runtime().join("terraform")
    );
    workspace.write(format!("{name}/Cargo.toml"), &manifest);
    workspace.write(format!("{name}/src/main.rs"), main);
    succeed(workspace.cargo("clippy").args(["--package", name, "--", "-Dwarnings"]));
    succeed(workspace.cargo("run").args(["--quiet", "--package", name]));
    workspace.dir().join("..")
}

fn written(dir: &Path) -> Value {
    serde_json::from_slice(&fs::read(dir.join("main.tf.json")).unwrap()).unwrap()
}

/// `tour.tf.json` says the same as `tour.tf`. Their provider is invented, so `tests/convert` is what asks an engine.
#[test]
fn every_kind_of_block_is_written_as_it_was() {
    let translation = translate(include_str!("tour.tf")).unwrap();
    let listed = translation.raw.iter().map(|place| format!("// line {}: {}\n", place.at.line, place.message));
    insta::assert_snapshot!(listed.collect::<String>() + &translation.main);
    for comment in include_str!("tour.tf").lines().filter_map(|line| Some(line.split_once("# ")?.1)) {
        assert_eq!(translation.main.matches(&format!("// {comment}\n")).count(), 1, "{comment}");
    }
    let expected: Value = serde_json::from_str(include_str!("tour.tf.json")).unwrap();
    assert_eq!(format!("{:#}", written(&run("tour", &translation.main))), format!("{expected:#}"));
}

#[test]
fn no_name_or_depth_keeps_a_program_from_compiling() {
    let names = "self Self crate stack type raw when functions terraform options key value item instance it _ __ a-b a_b \
        aB 日本 é foo Some None Ok Value Thing Provider Variable String serde std main field append x1 X1 Args";
    let mut text = String::from("variable none { default = null }\nlocals { deep0 = 1 }\n");
    for name in names.split(' ') {
        let fields = names.split(' ').filter(|field| *field == name || name == "self");
        let fields = fields.map(|field| format!("{field} = optional(string)")).collect::<Vec<_>>().join(", ");
        text += &format!(
            "variable {name} {{ type = object({{ {fields} }}) }}
            locals {{ {name} = [for {name} in var.none : \"${{{name}}}-\" if {name} != null] }}
            resource shapes_thing {name} {{
                provider = shapes-beta
                count = var.none ? 1 : null
                name = \"${{var.{name}.{name}}}-${{local.{name}[count.index]}}\"
                provisioner local-exec {{ command = self.id }}
            }}
            output {name} {{ value = shapes_thing.{name}[*].name }}\n"
        );
    }
    text.extend((1..150).map(|depth| format!("locals {{ deep{depth} = [local.deep{}] }}\n", depth - 1)));
    text += &format!("output nested {{ value = {}1{} }}\n", "[2, { a = 3, b = ".repeat(30), "}]".repeat(30));
    let file = written(&run("names", &translate(&text).unwrap().main));
    for name in names.split(' ') {
        let expected = format!("${{var.{name}.{name}}}-${{local.{name}[count.index]}}");
        assert_eq!(file["resource"]["shapes_thing"][name]["name"], expected);
    }
}

/// The checker has to foresee the type that the compiler gives to every expression, right or wrong.
#[test]
fn any_expression_compiles() {
    let text = random::configuration(250, true);
    let translation = translate(&text).unwrap();
    assert!(!translation.main.contains("raw("));
    assert_eq!(written(&run("typed", &translation.main))["output"].as_object().unwrap().len(), 250);
}

#[test]
#[ignore = "runs OpenTofu"]
fn any_expression_has_the_value_the_type_and_the_references_of_its_source() {
    let Some(tools) = testkit::tools() else { return };
    let text = random::configuration(400, false);
    let program = run("evaluated", &translate(&text).unwrap().main);
    let converted = fs::read_to_string(program.join("main.tf.json")).unwrap();
    let [before, after] = [("main.tf", &text), ("main.tf.json", &converted)].map(|(name, text)| {
        let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("from-{name}")));
        fs::write(sandbox.work().join(name), text).unwrap();
        let tofu = |line: &str| succeed(sandbox.command("tofu").args(line.split(' ')));
        tofu("apply -auto-approve");
        ["output -json", "show -config -json"].map(|line| serde_json::from_str::<Value>(&tofu(line)).unwrap())
    });
    let mut evaluated = 0;
    for (name, output) in before[0].as_object().unwrap() {
        let source = text.lines().find(|line| line.contains(&format!("output {name:?}"))).unwrap();
        assert_eq!(&after[0][name], output, "{source}");
        let [references, converted] = [&before, &after].map(|[_, shown]| {
            let all = shown["root_module"]["outputs"][name]["expression"]["references"].as_array();
            std::collections::BTreeSet::from_iter(all.into_iter().flatten().map(Value::to_string))
        });
        // The engine does not follow a reference out of parentheses, and the program writes none that are needless.
        let is_parenthesized = source.contains(")[") || source.contains(").");
        assert!(converted == references || is_parenthesized && converted.is_superset(&references), "{source}");
        evaluated += usize::from(output["value"] != "fails");
    }
    assert!(evaluated > 200, "only {evaluated} expressions have a value");
}

#[test]
#[ignore = "runs OpenTofu"]
fn what_has_no_typed_form_plans_no_change() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("from-unknown"));
    let tofu =
        |line: &str| succeed(sandbox.command("tofu").args(line.split(' ')).env("TF_VAR_plain", "not-an-expression"));
    fs::write(sandbox.work().join("main.tf"), include_str!("unknown.tf")).unwrap();
    tofu("init");
    tofu("apply -auto-approve");
    let program = run("unknown", &translate(include_str!("unknown.tf")).unwrap().main);
    fs::remove_file(sandbox.work().join("main.tf")).unwrap();
    fs::copy(program.join("main.tf.json"), sandbox.work().join("main.tf.json")).unwrap();
    tofu("plan -detailed-exitcode");
}
