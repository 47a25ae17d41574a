//! Mistakes that must not compile, and what the compiler says of each.

use serde_json::Value;
use testkit::Workspace;

const PREAMBLE: &str = "use pulumi_foundry::{cast::*, melt::types::*, melt::*, pulumi}; struct Settings;\n";

/// A statement, and a part of its first error that names the cause or the fix.
const MISTAKES: &[(&str, &str)] = &[
    // Required properties.
    (r#"Furnace::new(ctx, "f", FurnaceArgs::new().with_lining(|l| l.material("m")))"#, "fuel` is not set"),
    ("FurnaceArgs::new().with_lining(|l| l.thickness_mm(1))", "material` is not set"),
    ("FurnaceArgs::new().lining(LiningArgs::new())", "material` is not set"),
    ("FurnaceArgs::new().add_spare_linings(|l| l)", "material` is not set"),
    ("FurnaceArgs::new().spare_linings([LiningArgs::new()])", "LiningArgs<(material,)>"),
    ("get_furnace(ctx, GetFurnaceArgs::new())", "name` is not set"),
    // A value of another type.
    ("LiningArgs::new().material(furnace.reading().celsius())", "does not take `f64`"),
    ("LiningArgs::new().thickness_mm(furnace.id())", "`i64` does not take"),
    ("LiningArgs::new().thickness_mm(1.5)", "`i64` does not take `f64`"),
    (r#"LiningArgs::new().material(Some("m"))"#, "takes no `Option`"),
    (r#"FurnaceArgs::new().fuel("coke")"#, "`Fuel` does not take"),
    ("FurnaceArgs::new().lining(furnace.reading())", "does not take `Reading`"),
    ("LineArgs::new().stations(furnace.lining().thickness_mm())", "takes no output"),
    (r#"LineArgs::new().mould(LiningArgs::new().material("m"))"#, "`LineMouldUnion` does not take"),
    (r#"LineArgs::new().pattern(std::path::Path::new("a"))"#, "Asset::file"),
    // A resource for its name.
    ("LiningArgs::new().material(furnace)", "`.id()`"),
    ("LiningArgs::new().recipe(furnace.clone())", "`.id()`"),
    (r#"FurnaceArgs::new().labels([("furnace", furnace)])"#, "`.id()`"),
    // The other builder, and one item for a list.
    (r#"FurnaceArgs::new().with_spare_linings(|l| l.material("m"))"#, "starts with `add_`"),
    (r#"FurnaceArgs::new().spare_linings(LiningArgs::new().material("m"))"#, "`[item]`"),
    (r#"FurnaceArgs::new().lining([LiningArgs::new().material("m")])"#, "does not take a list"),
    (r#"FurnaceArgs::new().lining(|l: LiningArgs| l)"#, "`with_x`"),
    // JSON for a string.
    (r#"LiningArgs::new().material(serde_json::json!({ "a": 1 }))"#, "pulumi::to_json"),
    (r#"LiningArgs::new().recipe(pulumi::json!({ "a": furnace.id() }))"#, "pulumi::to_json"),
    (r#"LiningArgs::new().recipe(furnace.id().map(|id| serde_json::json!({ "a": id })))"#, "pulumi::to_json"),
    (r#"LiningArgs::new().recipe(pulumi::map! { "a" => 1 })"#, "pulumi::to_json"),
    // A type of one's own.
    (r#"ctx.export("settings", Settings)"#, "serde::Serialize"),
    (r#"ctx.export("settings", &Settings)"#, "serde::Serialize"),
    ("furnace.id().map(|_| Settings)", "serde::Serialize"),
    ("furnace.id().cast::<Settings>().map(|_| 1)", "serde::Deserialize"),
    ("LineArgs::new().notes(Settings)", "pulumi::json!"),
    (r#"ctx.config().require::<Settings>("settings")"#, "require_object"),
    // Options, and errors of other types.
    ("pulumi::ResourceOptions::new().depends_on(furnace.id())", "pass the resource itself"),
    (r#"pulumi::run(|_| std::fs::remove_file("a"))"#, "Ok(..?)"),
    (
        "|e: pulumi::Error| -> pulumi::Result<()> { Err(std::sync::PoisonError::new(e))? }",
        "AddImplUnpinForYourErrorType",
    ),
    // A getter that is not there.
    ("furnace.lining().thickness()", "thickness"),
    ("furnace.id().len()", "len"),
];

/// The names of the runtime's inner workings, which mean nothing to a user.
const JARGON: &[&str] = &["Object", "Leaf"];

#[test]
fn each_mistake_is_refused_with_its_cause() {
    let workspace = Workspace::new("mistakes");
    crate::generate_foundry(&workspace);
    workspace.package("program", &["sdks/pulumi-foundry"]);
    let mut source = PREAMBLE.to_owned();
    for (index, (statement, _)) in MISTAKES.iter().enumerate() {
        source += &format!("pub fn f{index}(ctx: &pulumi::Context, furnace: &Furnace) {{ let _ = {statement}; }}\n");
    }
    workspace.write("program/src/lib.rs", &source);
    let output = workspace.cargo("build").args(["--package", "program", "--message-format=json"]).output().unwrap();
    let printed = testkit::printed(&output);
    let errors: Vec<Value> = printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();

    let (mut snapshot, mut unclear) = (String::new(), String::new());
    for (line, (statement, expected)) in (2..).zip(MISTAKES) {
        let mut errors = errors.iter().map(|error| &error["message"]).filter(|error| error["level"] == "error");
        let is_on_line = |error: &&Value| error["rendered"].as_str().unwrap().contains(&format!("lib.rs:{line}:"));
        let error = errors.find(is_on_line).unwrap_or_else(|| panic!("{statement} has no error in:\n{printed}"));
        let rendered = error["rendered"].as_str().unwrap();
        if !rendered.replace(statement, "").contains(expected) || JARGON.iter().any(|word| rendered.contains(word)) {
            unclear += &format!("wanted {expected:?} and no jargon in:\n{rendered}\n");
        }
        snapshot += &format!("{statement}\n{}\n", our_words(error));
    }
    assert!(unclear.is_empty(), "{unclear}");
    insta::assert_snapshot!(snapshot);
}

/// An error's headline, and the notes that the runtime gives it. The rest changes with the compiler's version.
fn our_words(error: &Value) -> String {
    let notes = error["children"].as_array().unwrap().iter().filter(|child| child["level"] == "note");
    let notes = notes.filter_map(|note| note["message"].as_str());
    let ours = notes.filter(|note| ["for ", "a ", "to ", "in ", "it "].iter().any(|start| note.starts_with(start)));
    let headline = error["message"].as_str().unwrap();
    format!("    error: {headline}\n") + &ours.map(|note| format!("    note: {note}\n")).collect::<String>()
}
