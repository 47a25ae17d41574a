//! What definitions become, and that their crate deploys. `cargo xtask corpus --server` tries every property.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use cratewright::internal::plan::{Plan, Source};
use cratewright::{Package, read};
use serde_json::{Value, json};
use testkit::{Cluster, Workspace, succeed};

use crate::{assert_has, binary, input, property, refusal, scratch, try_read};

const SDKS: [&str; 2] = ["sdks/pulumi-orchard", "sdks/pulumi-kubernetes"];

fn built() -> &'static Workspace {
    static BUILT: OnceLock<Workspace> = OnceLock::new();
    BUILT.get_or_init(|| {
        let workspace = Workspace::new("kinds-orchard");
        succeed(&mut crate::generate(&workspace, &input("orchard")));
        crate::build(&workspace, "orchard", &SDKS, "docs/crds.md");
        workspace
    })
}

/// A definition of the kind `Box` with this `spec`.
fn definition(spec: Value) -> Value {
    let schema = json!({ "openAPIV3Schema": { "type": "object", "properties": { "spec": spec } } });
    let versions = [json!({ "name": "v1", "served": true, "schema": schema })];
    let spec = json!({ "group": "a.example.com", "names": { "kind": "Box" }, "versions": versions });
    json!({ "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec })
}

fn read_text(text: impl AsRef<[u8]>) -> Package {
    let file = scratch("text").join("definitions");
    fs::write(&file, text).unwrap();
    try_read(&file).unwrap()
}

/// The path of each type, with that of the type that is defined for it.
fn types(package: &Package) -> BTreeMap<String, String> {
    let kubernetes = read::file(&input("kubernetes.yaml")).unwrap().package;
    let plan = Plan::new(package, &[Source::from(&kubernetes)]).unwrap();
    let twins = plan.twins();
    plan.type_paths().map(|path| (path.in_crate(), twins.paths.get(path).unwrap_or(&path).in_crate())).collect()
}

#[test]
fn each_served_version_is_a_resource_that_answers_to_the_others() {
    let package = try_read(&input("orchard")).unwrap();
    let [v1, v1alpha1, v1beta1] =
        ["v1", "v1alpha1", "v1beta1"].map(|it| format!("kubernetes:orchard.example.com/{it}:Tree"));
    assert_eq!(Vec::from_iter(package.resources.keys()), [&v1, &v1beta1, "kubernetes:orchard.old.example.com/v1:Shed"]);
    assert_eq!(package.resources[&v1beta1].docs.deprecation.as_deref(), Some("Use v1."));
    let tree = &package.resources[&v1];
    // No definition lists `v1beta2`, as none would that has dropped it.
    let v1beta2 = v1beta1.replace("beta1", "beta2");
    assert!([&v1alpha1, &v1beta1, &v1beta2].iter().all(|other| tree.aliases.contains(other)), "{:?}", tree.aliases);
    let older = &package.resources[&v1beta1].aliases;
    assert!(older.contains(&v1) && !older.contains(&v1beta1) && !older.contains(&v1beta2), "{older:?}");
    assert_eq!(Vec::from_iter(tree.inputs.iter().map(|input| &input.name)), ["apiVersion", "kind", "metadata", "spec"]);
    assert!(!property(&tree.outputs, "status").required);
    let types = types(&package);
    assert!(types.contains_key("orchard::v1::Tree") && types.contains_key("orchard_old_example_com::v1::Shed"));
}

#[test]
fn a_list_and_a_file_of_documents_give_the_same_package_however_they_are_saved() {
    let one = definition(json!({ "type": "string", "enum": ["a"], "default": "a" }));
    let expected = read_text(one.to_string());
    let mut bare = one.clone();
    bare.as_object_mut().unwrap().remove("kind");
    let yaml = format!("# A comment\n---\nkind: Secret\n---\n---\nkind: List\nitems:\n  - {one}\n  - {one}\n...\n");
    let utf16 = format!("\u{feff}{yaml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        json!({ "kind": "List", "items": [one] }).to_string().into_bytes(),
        json!({ "kind": "CustomResourceDefinitionList", "items": [bare] }).to_string().into_bytes(),
        format!("\u{feff}{}", yaml.replace('\n', "\r\n")).into_bytes(),
        format!("{one}\n---\n{one}\n").into_bytes(),
        format!("{one}\n{one}\n").into_bytes(),
        json!([{ "kind": "List", "items": [one] }]).to_string().into_bytes(),
        format!("---\r\n# As KYAML\r\n{}\r\n", one.to_string().replace("\"apiVersion\":", "apiVersion: ")).into_bytes(),
        one.to_string().replace("\"apiVersion\":", "apiVersion: ").into_bytes(),
        format!("# Cut out of a page\n    kind: List\n    items:\n      - {one}\n").into_bytes(),
        format!("# A list\n- kind: Secret\n  type: Opaque\n- {one}\n").into_bytes(),
        utf16,
    ] {
        assert_eq!(read_text(text), expected);
    }
}

#[test]
fn a_wrong_definition_is_refused_with_its_place() {
    let nested = |inner| json!({ "type": "object", "properties": { "size": inner } });
    let good = definition(nested(json!({ "type": "string" }))).to_string();
    for (text, expected) in [
        (good.replace("\"string\"", "\"text\""), "a.yaml: Box.a.example.com: v1: spec.size: \"text\" is not a type"),
        (definition(nested(json!(3))).to_string(), "v1: spec.size: a schema must be a map"),
        (definition(nested(json!({ "$ref": "#/a" }))).to_string(), "v1: spec.size: a server takes no `$ref`"),
        (good.replace("a.example.com", "../a:b"), "a.yaml: object 1: spec.group: this must be a name"),
        (good.replace("k8s.io/v1", "k8s.io/v1beta1"), "object 1: apiVersion: servers have refused `v1beta1`"),
        (good.replace("openAPIV3Schema", "other"), "Box.a.example.com: v1: it has no `schema.openAPIV3Schema`"),
        (good.replace("true", "false"), "no version is served"),
        (format!("---\n{good}\n---\n{}", good.replace("size", "weight")), "it is defined differently in a.yaml"),
        ("kind: CustomResourceDefinition\nspec: [\n".to_owned(), "line "),
        (format!("{{{{- if .Values.install }}}}\n{good}"), "give what `helm template` prints"),
        ("kind: CustomResourceDefinition\nkind: Pod\n".to_owned(), "duplicate mapping key: kind at line 2"),
        (format!("a.yaml\0\0{good}"), "a.yaml: this is not text; it may be an archive"),
        ("kind: Pod\n".to_owned(), "holds no CustomResourceDefinition"),
        (format!("kind: CustomResourceDefinition\nspec: {}", "[".repeat(9000)), "a.yaml: "),
    ] {
        assert_has(&refusal("a.yaml", &text), &[expected]);
    }
}

#[test]
fn a_list_or_map_of_passwords_is_secret() {
    for (format, is_secret) in [("password", true), ("date", false)] {
        let list = json!({ "type": "array", "items": { "type": "string", "format": format } });
        for spec in [json!({ "type": "object", "additionalProperties": list }), list] {
            let (_, resource) = read_text(definition(spec).to_string()).resources.pop_first().unwrap();
            assert_eq!([&resource.inputs, &resource.outputs].map(|all| property(all, "spec").secret), [is_secret; 2]);
        }
    }
}

/// A random tree of few forms, so that many of its parts are equal.
fn random_schema(random: &mut fastrand::Rng, depth: u8) -> Value {
    match random.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => json!({ "type": "string" }),
        1 => json!({ "type": "string", "enum": ["a", random.choice(["b", "c"])] }),
        2 => json!({ "type": "integer", "default": random.u8(..2) }),
        3 => json!({ "type": "array", "items": random_schema(random, depth - 1) }),
        _ => {
            let names = ["a", "b"][..random.usize(1..3)].iter();
            let properties: Value = names.map(|name| (*name, random_schema(random, depth - 1))).collect();
            json!({ "type": "object", "properties": properties, "required": [random.choice(["b", "none"])] })
        }
    }
}

#[test]
fn types_are_one_just_when_their_schemas_are_equal_and_sharing_renames_nothing() {
    let (mut random, mut shared) = (fastrand::Rng::with_seed(5), 0);
    let holding = |properties: Value| {
        types(&read_text(definition(json!({ "type": "object", "properties": properties })).to_string()))
    };
    for _ in 0..150 {
        let [left, right] =
            [(); 2].map(|()| json!({ "type": "object", "properties": { "x": random_schema(&mut random, 1) } }));
        let (alone, both) =
            (holding(json!({ "left": left })), holding(json!({ "left": left, "right": right, "a": left })));
        assert!(alone.keys().all(|name| both.contains_key(name)), "{left} {right}");
        let [of_a, of_left, of_right] =
            ["A", "Left", "Right"].map(|name| &both[&format!("a::v1::types::BoxSpec{name}Args")]);
        assert_eq!(of_a, of_left);
        // A `required` that names no property, or one with a default, means nothing.
        let meaning = |schema: &Value| {
            let (mut schema, inner) = (schema.clone(), &schema["properties"]["x"]);
            if inner["properties"].get("b").is_some_and(|b| b["default"].is_null()) || inner["required"].is_null() {
                return schema;
            }
            schema["properties"]["x"]["required"].take();
            schema
        };
        assert_eq!(of_left == of_right, meaning(&left) == meaning(&right), "{left} {right}");
        shared += usize::from(of_left == of_right);
    }
    assert!(shared > 0);
}

#[test]
fn status_and_missing_properties_do_not_compile() {
    let main = r#"
        use pulumi_orchard::orchard::v1::*;
        fn main() {
            let _ = TreeArgs::new().status(1);
            let _ = TreeArgs::new().with_spec(|spec| spec.height(1));
            let _ = TreeSpecArgs::new().water(true);
        }"#;
    assert_has(&crate::errors(built(), &SDKS, main), &["no method named `status`", "fruit` is not set", "`bool`"]);
}

#[test]
fn the_kubernetes_crate_names_what_replaces_an_overlay() {
    let readme = fs::read_to_string(built().dir().join("sdks/pulumi-kubernetes/README.md")).unwrap();
    let left_out = readme.split_once("Left out").unwrap().1;
    assert_has(left_out, &["kubernetes:helm.sh/v3:Chart", "helm::v4::Chart"]);
    assert!(!left_out.contains("CustomResource"), "{left_out}");
}

#[test]
#[ignore = "reads the whole schema of the Kubernetes provider"]
fn every_overlay_of_the_real_provider_is_bound_or_has_a_replacement() {
    let Some(_) = testkit::tools().and_then(testkit::Tools::with_kubernetes) else { return };
    let package = read::file(&testkit::tools::kubernetes_schema()).unwrap().package;
    assert_eq!(package.resources.values().filter(|resource| resource.token_suffix.is_some()).count(), 2);
    assert_eq!(package.overlays.len(), 5);
    assert!(package.overlays.iter().all(|token| package.replacements.contains_key(token)), "{:?}", package.overlays);
}

#[test]
#[ignore = "starts an API server"]
fn objects_survive_a_new_version_and_gaining_types_and_are_read_and_patched() {
    let host = Path::new(env!("CARGO_BIN_EXE_cratewright")).with_file_name("pulumi-language-rust");
    if !host.exists() {
        return testkit::skip("the language host is not built (pass `--workspace`)");
    }
    let Some(tools) = testkit::tools() else { return };
    let Some(cluster) = Cluster::start(tools.sandbox(&scratch("cluster")).with_path(host.parent().unwrap())) else {
        return;
    };
    built();
    let work = cluster.sandbox().work();
    cluster.kubectl(&["apply", "--filename", input("orchard").to_str().unwrap()]);
    cluster.kubectl(&["wait", "crd", "--all", "--for=condition=Established"]);
    let wild =
        "{ apiVersion: orchard.example.com/v1, kind: Tree, metadata: { name: wild }, spec: { fruit: crab-apple } }";
    testkit::write(&work.join("wild.yaml"), &format!("---\n{wild}"));
    cluster.kubectl(&["create", "--filename", "wild.yaml"]);
    let runtime = json!({ "name": "rust", "options": { "binary": binary("orchard") } });
    testkit::write(&work.join("Pulumi.yaml"), &json!({ "name": "orchard", "runtime": runtime }).to_string());
    let pulumi = |step: &str, arguments: &str| {
        succeed(
            cluster.sandbox().command("pulumi").arg("--non-interactive").args(arguments.split(' ')).env("STEP", step),
        )
    };
    let get =
        |objects: &str, path: &str| cluster.kubectl(&["get", objects, "--output", &format!("jsonpath={{{path}}}")]);

    pulumi("", "stack init dev");
    pulumi("first", "up --yes --skip-preview");
    let before = get("trees", ".items[*].metadata.uid");
    assert_eq!(before.split(' ').count(), 3);
    pulumi("second", "up --yes --skip-preview");
    assert_eq!(get("trees", ".items[*].metadata.uid"), before);
    assert_eq!([get("tree/wild", ".spec.fenced"), get("shed/shed", ".paint")], ["true", "default/wild"]);
    let outputs: Value = serde_json::from_str(&pulumi("", "stack output --json --show-secrets")).unwrap();
    assert_eq!(
        [&outputs["height"], &outputs["fruit"], &outputs["untyped"]["height"]],
        [&json!(3), &json!(true), &json!(3)]
    );
    assert!(!pulumi("", "stack export").contains("swordfish"));
    pulumi("second", "preview --expect-no-changes");
    pulumi("", "destroy --yes --skip-preview");
    assert_eq!([get("trees", ".items[*].metadata.name"), get("tree/wild", ".spec.fenced")], ["wild", ""]);
}
