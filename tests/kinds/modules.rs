//! What a module's blocks become, and that a call through its crate applies.

use std::fs;
use std::sync::OnceLock;

use cratewright::generate::{Crate, Job};
use cratewright::internal::model::{Shape, Type};
use cratewright::read;
use serde_json::{Value, json};
use testkit::{Workspace, succeed};

use crate::{assert_has, binary, edited, input, property, refusal, scratch, try_read};

const SDKS: [&str; 2] = ["sdks/terraform-site", "sdks/terraform-random"];

fn built() -> &'static Workspace {
    static BUILT: OnceLock<Workspace> = OnceLock::new();
    BUILT.get_or_init(|| {
        let workspace = Workspace::new("kinds-site");
        let random = json!({ "provider_schemas": { "hashicorp/random": { "provider": { "block": {} } } } });
        workspace.write("random.json", &random.to_string());
        succeed(&mut crate::generate(&workspace, &workspace.dir().join("random.json")));
        succeed(&mut crate::generate(&workspace, &input("site")));
        crate::build(&workspace, "site", &SDKS, "docs/modules.md");
        workspace
    })
}

#[test]
fn variables_and_outputs_carry_over() {
    let package = try_read(&input("site")).unwrap();
    let call = &package.resources["module"];
    let required = call.inputs.iter().filter(|input| input.required).map(|input| &input.name);
    assert_eq!(Vec::from_iter(required), ["name", "pages"]);
    let default = |name| property(&call.inputs, name).implied.as_deref();
    assert_eq!(["theme", "ports", "extra"].map(default), [Some("\"plain\""), Some("[443,80]"), None]);
    assert_eq!(property(&call.inputs, "size").ty, Type::Tuple(vec![Type::Number, Type::String]));
    assert_has(&property(&call.inputs, "name").docs.description, &["What the site is called.", "two letters or more"]);
    assert_eq!(property(&call.inputs, "type").docs.deprecation.as_deref(), Some("Use theme."));
    assert_has(&call.docs.description, &["An invented module", "`random.names`"]);

    let Shape::Object(page) = &package.types["module.pages"].shape else { panic!("a page is an object") };
    let (path, weight) = (property(page, "path"), property(page, "weight"));
    assert_eq!((path.required, path.docs.description.as_str()), (true, "Where the page is served."));
    assert_eq!((weight.required, weight.implied.as_deref()), (false, Some("10")));

    let secret = call.inputs.iter().chain(&call.outputs).filter(|property| property.secret);
    assert_eq!(Vec::from_iter(secret.map(|property| &property.name)), ["token", "header"]);
    assert!(!format!("{package:?}").contains("hunter2"));
}

#[test]
fn another_spelling_of_a_default_is_the_same_default() {
    let edits = [("[443, \"80\"]", "[80.0, 443, 443]"), ("optional(number, 10)", "optional(number, \"10\")")];
    let [old, new] = [input("site"), edited("site", &edits)].map(|dir| try_read(&dir).unwrap());
    assert_eq!((old.resources, old.types), (new.resources, new.types));
}

#[test]
fn only_a_registry_module_is_called_with_a_version() {
    for (source, has_version) in [
        ("terraform-google-modules/network/google", true),
        ("terraform-google-modules/network/google//modules/vpc", true),
        ("app.example.com:8443/team/site/aws", true),
        ("github.com/team/site?ref=v1.2.3", false),
        ("github.com/team/site/inner", false),
        ("git::https://example.com/team/site.git?ref=v1.2.3", false),
        ("git@example.com:team/group/more/site", false),
    ] {
        let mut package = try_read(&input("site")).unwrap();
        (package.plugin.folder, package.plugin.source) = (None, Some(source.to_owned()));
        package.version = "1.2.3".parse().ok();
        let generated = Job::new("out", vec![Crate::new(&package)]).render().unwrap();
        let root = generated.folders["terraform-named"].get("src/lib.rs").unwrap();
        assert_has(root, &[source, if has_version { "version: Some(" } else { "version: None" }]);
    }
}

#[test]
fn a_wrong_constraint_is_refused_with_its_place() {
    for (constraint, expected) in [
        ("strnig", "main.tf: line 2, column 10: this is no type"),
        ("list(string, number)", "main.tf: line 2, column 10: this is no type"),
        ("list(optional(string))", "main.tf: line 2, column 15: `optional` takes a type"),
        ("object(string)", "main.tf: line 2, column 17: this must be a literal object"),
        ("tuple(string)", "main.tf: line 2, column 16: this must be a literal list"),
        ("list(", "main.tf: line "),
    ] {
        assert_has(&refusal("main.tf", &format!("variable \"a\" {{\n  type = {constraint}\n}}\n")), &[expected]);
    }
    let deep = format!("variable \"a\" {{ type = {}string{} }}", "list(".repeat(5000), ")".repeat(5000));
    assert_has(&refusal("main.tf", &deep), &["main.tf: line 1"]);
}

#[test]
fn locals_in_a_cycle_do_not_hide_a_secret() {
    let cycle = "a = [local.b, local.header]\n  b = local.a\n  header =";
    let dir = edited("site", &[("header =", cycle), ("nonsensitive(length(var.token))", "local.b")]);
    assert!(property(&try_read(&dir).unwrap().resources["module"].outputs, "token_length").secret);
}

#[test]
fn what_a_secret_picks_from_a_local_is_secret() {
    let dir = edited(
        "site",
        &[("header =", "sizes = {}\n  header ="), ("nonsensitive(length(var.token))", "local.sizes[var.token]")],
    );
    assert!(property(&try_read(&dir).unwrap().resources["module"].outputs, "token_length").secret);
}

#[test]
fn a_readme_gives_its_introduction_and_never_stops_the_module() {
    let dir = edited("site", &[]);
    for (readme, introduction, warnings) in [
        (&b"Site\r\n----\r\n\r\nPublishes pages.\r\n"[..], "Publishes pages.", 0),
        (b"# Site\n\n## Requirements\n\nNo requirements.\n", "", 0),
        (b"A caf\xe9's site.\n", "", 1),
    ] {
        fs::write(dir.join("README.md"), readme).unwrap();
        let schema = read::any(&dir, read::Context::default()).unwrap();
        assert_eq!((schema.package.description.as_str(), schema.warnings.len()), (introduction, warnings));
    }
}

#[test]
fn a_module_is_a_whole_folder_and_takes_no_pages() {
    assert_has(&try_read(&input("site/main.tf")).unwrap_err().message, &["give the module's folder"]);
    let schema = read::any(&input("site"), read::Context::default()).unwrap();
    assert_has(
        &schema.with_pages(&input("../pages/docs")).unwrap_err().message,
        &["pages are for a Terraform provider"],
    );
}

#[test]
fn a_call_that_lacks_or_mistypes_a_variable_does_not_compile() {
    let main = r#"
        use terraform_site::{Site, SiteArgs, terraform::Stack};
        fn main() {
            Site::new(&Stack::new(), "a", SiteArgs::new().add_pages(|page| page.path("/")));
            let _ = SiteArgs::new().add_pages(|page| page.weight(1));
            let _ = SiteArgs::new().ports(["80"]);
        }"#;
    let expected = ["name` is not set", "path` is not set", "expected `f64`"];
    assert_has(&crate::errors(built(), &SDKS, main), &expected);
}

#[test]
#[ignore = "runs OpenTofu"]
fn a_local_module_applies_through_its_crate() {
    let Some(tools) = testkit::tools() else { return };
    built();
    let apply = |program: &str| {
        let sandbox = tools.sandbox(&scratch(program));
        succeed(&mut sandbox.command(binary(program)));
        for arguments in ["init", "apply -auto-approve", "plan -detailed-exitcode"] {
            succeed(sandbox.command("tofu").args(arguments.split(' ')));
        }
        let outputs: Value = serde_json::from_str(&succeed(sandbox.command("tofu").args(["output", "-json"]))).unwrap();
        (outputs, fs::read_to_string(sandbox.work().join("main.tf.json")).unwrap())
    };
    let (outputs, written) = apply("site");
    let page = |path: &str, weight: u8, seconds: u8| json!({ "path": path, "weight": weight, "cache": { "seconds": seconds, "vary": null } });
    let by_default = json!({
        "pages": [page("${a}", 10, 60)], "theme": "plain", "redirects": {}, "size": [1, "GB"], "extra": null,
        "ports": [80, 443],
    });
    assert_eq!(outputs["least"]["value"], by_default);
    let given = json!({
        "pages": [page("/", 1, 5), page("/b", 10, 60)], "theme": null, "redirects": { "old": [{ "to": "/" }] },
        "size": [2, "TB"], "extra": { "any": [true] }, "ports": [8080],
    });
    assert_eq!(outputs["most"]["value"], given);
    assert_eq!(
        (&outputs["header"]["value"], &outputs["header"]["sensitive"]),
        (&json!("Bearer swordfish"), &json!(true))
    );
    assert_eq!((&outputs["lengths"]["value"], &outputs["lengths"]["sensitive"]), (&json!([7, 7]), &json!(false)));
    assert!(!written.contains("swordfish") && written.contains("\"source\": \"../"), "{written}");

    let (outputs, _) = apply("site-manual-0");
    assert!(outputs["mirrors"]["value"]["us"].as_str().unwrap().starts_with("us-"), "{outputs}");
}
