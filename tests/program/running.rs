//! Translations compile with no warning, and compute under the mock engine what their sources mean.

use cratewright::convert::SourceFiles;
use cratewright::generate::{Crate, Job, Runtime};
use cratewright::internal::plan::Plan;
use cratewright::internal::program::Translator;
use serde_json::{Value, json};
use testkit::Workspace;

use crate::{harbour, project, source};

const PRELUDE: &str = r#"
config word string { default = "a-b" }
config count int { default = 3 }
config absent "list(string)" { default = null }
config loose { default = { n = 2, list = [1, "x"] } }
config shaped "object({ size = int, note = string })" { default = { size = 4 } }
list = ["x", "y", "x"]
ages = { ada = 36, bo = 7 }
mixed = { on = true, name = word, sizes = [1, 2.5] }
hidden = secret(ages)
depth = invoke("harbour:dock:getDepth", { quay = word })
resource quay "harbour:dock:Quay" {
  length = count
  tide   = "low"
  ships  = list
  crane  = { reach = 5, hooks = [{ load = 1.5 }, {}] }
  tags   = { kind = word }
}
slice = [for x in list : x if count > 5]
resource none "harbour:dock:Quay" {
  options { range = count - 3 }
  length = 1
}
resource unbuilt "harbour:dock:Quay" {
  options { range = count > 5 }
  length = 1
}
"#;

/// Expressions, and their values as JSON.
const CASES: &[(&str, &str)] = &[
    ("count / 2", "1.5"),
    ("-count % 2 + quay.length * 2", "5"),
    ("length(list) < count || count >= 2.5", "true"),
    ("[1 + length(list) < 5, length(list) <= 2]", "[true, false]"),
    ("10 * 1024 * 1024 * 1024", "10737418240"),
    (r#"[try(unbuilt.id, "none"), try(none[0].id, "none"), can(none[0].id)]"#, r#"["none", "none", false]"#),
    (r#"[try(element(slice, 0), "d"), can(element(slice, 1)), try(element(list, 4), "d")]"#, r#"["d", false, "y"]"#),
    (r#"split("", word)"#, r#"["a", "-", "b"]"#),
    ("[loose.list[*], loose.n[*], [for one in loose[*] : one.n]]", r#"[[1, "x"], [2], [2]]"#),
    ("[length(loose), length(loose.list), length(loose.list[1])]", "[2, 2, 1]"),
    ("[loose.list[loose.n - 1], [for key, _ in loose.list : loose.list[key]]]", r#"["x", [1, "x"]]"#),
    ("5000000000 * 2", "10000000000"),
    (r#""${word} {${count}} ${quay.tide} ${true}""#, r#""a-b {3} low true""#),
    (r#""%{ for i, x in list ~} ${i}=${x},%{ endfor }%{ if count > 9 }!%{ endif }""#, r#""0=x,1=y,2=x,""#),
    ("{ for i, x in list : x => i... }", r#"{"x": [0, 2], "y": [1]}"#),
    ("[for name, age in hidden : name if age > count * 3]", r#"["ada"]"#),
    (r#"[for x in list : "${x}${quay.length}"]"#, r#"["x3", "y3", "x3"]"#),
    ("[for x in quay.ships : [for y in list : x == y]][1]", "[false, true, false]"),
    ("[for key, item in loose.list : [key, item]]", r#"[[0, 1], [1, "x"]]"#),
    ("[for entry in entries(ages) : entry.value + 1]", "[37, 8]"),
    ("quay.crane.hooks[*].load", "[1.5, null]"),
    ("[absent[*], word[*], [absent[0]]]", r#"[[], ["a-b"], [null]]"#),
    ("[unbuilt.length, unbuilt == null]", "[null, true]"),
    ("[quay.label == null, quay.tide == \"low\", quay.tags.kind != word]", "[true, true, false]"),
    ("ages[quay.length > 1 ? \"bo\" : \"ada\"]", "7"),
    ("list[quay.length - 2]", r#""y""#),
    ("[mixed.on, mixed.name, mixed.sizes[1], shaped.size, shaped.note]", r#"[true, "a-b", 2.5, 4, null]"#),
    ("count > 1 ? [] : list", "[]"),
    ("[count > 5 ? word : null, count > 1 ? quay.length : 0.5]", "[null, 3]"),
    ("try(list[7], ages.cy, loose.list[1])", r#""x""#),
    ("try(quay.tags.other, quay.crane.hooks[4].load, word)", r#""a-b""#),
    ("[can(absent[0]), can(hidden.ada), can(loose.n.m)]", "[false, true, false]"),
    ("[lookup(quay.tags, \"x\", depth.metres), lookup(quay.crane, \"operator\", 0)]", "[9.5, 0]"),
    ("[element(list, 4), singleOrNone([]), singleOrNone([count])]", r#"["y", null, 3]"#),
    ("[max(count, 2.5), min(range(2, 5)...), max(9, mixed.sizes...)]", "[3, 2, 9]"),
    ("join(word, [count, quay.length, split(\"-\", word)[1]])", r#""3a-b3a-bb""#),
    ("toJSON({ (word) = quay.length, (quay.tags.kind) = 2 })", r#""{\"a-b\":2}""#),
    ("fromBase64(toBase64(depth.quay))", r#""a-b""#),
    ("[for x in list : invoke(\"harbour:dock:getDepth\", { quay = x }).quay]", r#"["x", "y", "x"]"#),
    ("quay.length > 1 ? invoke(\"harbour:dock:getDepth\", { quay = stack() }).quay : word", r#""stack""#),
    ("[pulumiResourceName(quay), pulumiResourceType(quay)]", r#"["quay", "harbour:dock:Quay"]"#),
];

pub fn expressions() -> String {
    let outputs = CASES
        .iter()
        .enumerate()
        .map(|(number, (expr, _))| format!("output o{number} {{ value = unsecret({expr}) }}\n"));
    PRELUDE.to_owned() + &outputs.collect::<String>()
}

const MAIN: &str = r#"
fn main() {
    let mock = pulumi::mock::Mock::new().config("portName", "Oslo").config("tugKey", "k").config("harbour:region", "north");
    let mock = mock.on_invoke(|call| {
        Ok(pulumi::Value::new(pulumi::map! { "quay" => &call.arguments["quay"], "metres" => 9.5 }))
    });
    let done = program(mock).unwrap();
    let inputs = done.resources.iter().map(|resource| (resource.name.clone(), resource.inputs.clone()));
    println!("{}", pulumi::Value::new([done.exports.clone(), pulumi::Value::Map(inputs.collect())]).to_json());
}
"#;

/// A workspace with the crate for `harbour`, and the manifest of the package `name`, which is to have no warning.
pub fn workspace(name: &str) -> Workspace {
    let workspace = Workspace::new(&format!("program-{name}"));
    let package = harbour();
    let job =
        Job { runtime: Runtime::Path(testkit::runtime()), ..Job::new(workspace.dir(), vec![Crate::new(&package)]) };
    job.render().unwrap().write(&job.out).unwrap();
    let runtime = testkit::runtime().join("pulumi");
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[lints.rust]\nwarnings = \"deny\"\n[dependencies]\n\
         base64 = \"0.22\"\nsha1 = \"0.10\"\nunicode-segmentation = \"1\"\n\
         pulumi = {{ package = \"cratewright-pulumi\", path = {runtime:?} }}\n\
         pulumi-harbour = {{ path = \"../pulumi-harbour\", features = [\"full\"] }}\n"
    );
    workspace.write(format!("{name}/Cargo.toml"), &manifest);
    workspace
}

/// Builds and runs a program. Gives its exports, and the inputs of its resources by name.
fn run(name: &str, files: impl IntoIterator<Item = (String, String)>) -> (Value, Value) {
    let workspace = workspace(name);
    workspace.write("../name.txt", "Ada");
    for (path, text) in files {
        let mocked = "fn program(mock: pulumi::mock::Mock) -> Result<pulumi::mock::Deployment, pulumi::mock::Failure> {\n    mock.run(";
        let text = text.replace("fn main() -> std::process::ExitCode {\n    pulumi::run(", mocked);
        workspace.write(format!("{name}/{path}"), &(text + if path == "src/main.rs" { MAIN } else { "" }));
    }
    serde_json::from_str(&testkit::succeed(workspace.cargo("run").args(["--quiet", "--package", name]))).unwrap()
}

#[test]
fn expressions_mean_what_they_do_in_pcl() {
    let converted = project(&source(&expressions()).unwrap(), true);
    assert_eq!(converted.diagnostics, []);
    let (exports, _) = run("expressions", converted.files);
    for (number, (expr, expected)) in CASES.iter().enumerate() {
        assert_eq!(exports[format!("o{number}")], serde_json::from_str::<Value>(expected).unwrap(), "{expr}");
    }
}

#[test]
fn no_untyped_value_is_given_a_guessed_shape() {
    let converted = project(&source(include_str!("untyped.pp")).unwrap(), true);
    assert_eq!(converted.diagnostics, []);
    let (exports, inputs) = run("untyped", converted.files);
    let lengths = Vec::from_iter(0..12);
    assert_eq!(exports, json!({ "counted": lengths, "picked": [7, 8, 6], "sizes": [12, 1, 0], "region": "north" }));
    let names = inputs.as_object().unwrap().keys().filter(|name| !name.starts_with("counted-"));
    assert_eq!(Vec::from_iter(names), ["after", "late-0", "late-1", "listed-0", "listed-1", "mapped-x", "on", "tug"]);
    assert_eq!(inputs["tug"]["crane"], json!({ "reach": 4 }));
    let spares = json!([{ "reach": 1 }, { "reach": 2, "operator": "Bo" }, { "reach": 3 }, { "reach": 4 }]);
    assert_eq!(inputs["after"]["spares"], spares);
}

#[test]
fn components_and_ranges_register_under_their_names() {
    let converted = project(&SourceFiles::directory(&testkit::root().join("tests/program/marina")).unwrap(), true);
    assert_eq!(converted.diagnostics, []);
    insta::assert_snapshot!(converted.files.values().cloned().collect::<Vec<_>>().join("\n"));
    let (exports, inputs) = run("marina", converted.files);
    assert_eq!(exports, json!({ "sizes": { "ada": 6, "bo": 4 }, "guest": "guest", "second": "ada for bo" }));
    let names = "berths-ada berths-ada-pier berths-ada-planks berths-bo berths-bo-pier guest guest-pier guest-planks moorings-0 moorings-1 quay";
    assert_eq!(Vec::from_iter(inputs.as_object().unwrap().keys()), Vec::from_iter(names.split(' ')));
    assert_eq!(inputs["guest"]["code"]["value"], "1234", "a secret input is not marked");
    assert_eq!(inputs["berths-bo-pier"], json!({ "length": 4, "label": "berth of 2" }));
}

#[test]
fn an_example_sends_what_its_yaml_says() {
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let example = Translator::new(&plan, []).translate(crate::examples::EVERYTHING).unwrap();
    let (exports, inputs) = run("everything", [("src/main.rs".to_owned(), example.code.clone())]);
    assert_eq!(exports, json!({ "load": 1.5, "manifest": r#"{"ships":[1,"north-quay-id"]}"# }));
    let crane = json!({ "reach": 2, "hooks": [{ "load": 1.5 }, { "load": 2 }] });
    assert_eq!(inputs["first-tug"]["crane"], crane);
    assert_eq!(
        inputs["north-quay"],
        json!({
            "length": 120, "label": "Oslo north, 9.5 m, ${kept}", "oldName": "7", "tide": "high", "ships": ["Argo"],
            "crane": crane, "spares": [{ "reach": 1, "operator": "Ada" }], "tags": { "kind": "deep", "depth": "north" },
            "script": "#!/bin/sh\n# Say \"hello\".\n## Twice.\necho \"$NAME\"\n",
        })
    );
}
