//! PCL that is malformed, cyclic, deep or wrong gets a diagnostic with its place.

use std::fs;

use cratewright::convert::{Diagnostic, SourceFiles};

use crate::{project, source};

fn errors(source: Result<SourceFiles, Vec<Diagnostic>>) -> Vec<String> {
    let diagnostics = source.map_or_else(|errors| errors, |source| project(&source, true).diagnostics);
    diagnostics.iter().filter(|diagnostic| diagnostic.is_error).map(Diagnostic::to_string).collect()
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let errors = errors(source(text));
    assert!(matches!(&errors[..], [only] if only.contains(expected)), "{errors:?}");
}

#[test]
fn each_fault_has_its_place() {
    for (text, expected) in [
        ("a = [1,\n", "main.pp:1:8: expected `]`"),
        ("a = 1\ncondition x {}", "main.pp:2:1: PCL has no `condition` block"),
        ("a = b", "main.pp:1:5: `b` is not declared"),
        ("a = 1\nconfig a {}", "main.pp:2:1: `a` is declared twice"),
        ("a = b\nb = c\nc = a", "main.pp:1:1: references go in a circle: `a` -> `b` -> `c` -> `a`"),
        ("config a \"list(\" {}", "`list(` is not a type"),
        ("a = frobnicate(\"x\")", "main.pp:1:5: there is no function `frobnicate`"),
        (
            "config c {}\nresource q \"harbour:dock:Quay\" {\n length = 1\n options { range = c }\n}\na = q.length",
            "main.pp:6:7: `length` may be a key or a property here: give the `range` a type",
        ),
        ("a = [for x in 3 : x]", "an integer cannot be iterated"),
        ("resource q \"harbour:dock:Quay\" {}", "main.pp:1:1: `harbour:dock:Quay` needs `length`"),
        (
            "resource q \"harbour:dock:Quay\" {\n length = [1]\n}",
            "main.pp:2:11: a list is given where an integer is needed",
        ),
        ("resource q \"harbour:dock:Quay\" {\n length = 1\n tide = \"neap\"\n}", "main.pp:3:9: this is not a value of"),
        ("resource q \"harbour:dock:Quay\" {\n length = 1\n options { shield = true }\n}", "`shield` is not an option"),
        (
            "config c {}\nresource q \"harbour:dock:Quay\" {\n length = 1\n options { parent = { a = c } }\n}",
            "main.pp:4:21: a map is given where a resource is needed",
        ),
        (
            "config c \"map(list(any))\" {}\nresource q \"harbour:dock:Quay\" {\n length = 1\n options { dependsOn = c }\n}",
            "a list is given where a resource is needed",
        ),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn independent_faults_are_all_reported_and_their_consequences_are_not() {
    assert_eq!(
        errors(source("a = x\nb = a\nc = y")),
        ["main.pp:1:5: `x` is not declared", "main.pp:3:5: `y` is not declared"]
    );
}

#[test]
fn without_strictness_an_undeclared_name_is_configuration_and_a_warning() {
    let converted = project(&source("output a { value = b.c }").unwrap(), false);
    assert!(converted.files["src/main.rs"].contains("ctx.config().require::<Value>(\"bC\")?"));
    assert!(matches!(&converted.diagnostics[..], [warning] if !warning.is_error && warning.line == 1));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_program() {
    let text = "// Kept.\noutput a {\n  value = <<-END\n    one\n    two\n  END\n}\n";
    let translated = |text: &str| project(&source(text).unwrap(), true).files;
    assert_eq!(translated(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), translated(text));
    assert!(translated(text)["src/main.rs"].contains("// Kept."));
}

#[test]
fn deep_and_explosive_programs_are_refused() {
    let nested = |before: &str, after: &str, times| {
        format!("config c {{}}\na = {}c{}", before.repeat(times), after.repeat(times))
    };
    for (before, after) in
        [("[", "]"), ("(", ")"), ("!", ""), ("\"${", "}\""), ("c ? 1 : ", ""), ("", " + 1"), ("", ".b"), ("", "[*]")]
    {
        assert_refused(&nested(before, after, 100_000), "main.pp:2:");
    }
    assert_refused(&nested("(", &format!("){}", ".b".repeat(30)), 60), "nested more than");
    assert_refused(&nested("element(", ", 1)", 60), "too intricate");
    assert_refused(&nested("toJSON({(secret(", ")) = 1})", 15), "too intricate");
    let locals = |value: &str, count| {
        (0..count).map(|n| format!("a{} = {}\n", n + 1, value.replace('@', &format!("a{n}")))).collect::<String>()
            + "a0 = 1"
    };
    assert_refused(&locals("[@]", 2000), "nested too deeply");
    // These only look explosive.
    for text in [
        locals("{ x = @, y = @, z = true }", 200),
        locals("@ + 1", 5000),
        nested("[", "]", 60),
        nested("", " + 1", 120),
    ] {
        assert_eq!(errors(source(&text)), [""; 0]);
    }
}

#[test]
fn components_cannot_contain_or_wait_for_themselves() {
    let directory = tempfile::tempdir().unwrap();
    let errors_with = |main: &str, part: &str| {
        fs::create_dir_all(directory.path().join("part")).unwrap();
        fs::write(directory.path().join("main.pp"), main).unwrap();
        fs::write(directory.path().join("part/main.pp"), part).unwrap();
        errors(SourceFiles::directory(directory.path())).concat()
    };
    assert_eq!(
        errors_with("component a \"./part\" {}", "component b \"..\" {}"),
        "part/main.pp:1:1: this component contains itself"
    );
    let absent = errors_with("component a \"./absent\" {}", "");
    assert!(absent.starts_with("main.pp:1:1: ") && absent.contains("absent: cannot read"), "{absent}");
    let part = "config given int {}\noutput echo { value = given }\noutput own { value = 1 }";
    let pair = |output| {
        format!("component a \"./part\" {{ given = b.{output} }}\ncomponent b \"./part\" {{ given = a.echo }}")
    };
    assert_eq!(errors_with(&pair("own"), part), "");
    assert!(errors_with(&pair("echo"), part).contains("an input of `a` needs an output that needs it"));
}

#[test]
fn resources_that_leave_out_the_same_input_do_not_share_its_value() {
    let converted =
        project(&source("resource a \"harbour:dock:Quay\" {}\nresource b \"harbour:dock:Quay\" {}").unwrap(), false);
    assert!(["\"quayLength\"", "\"quayLength2\""].iter().all(|key| converted.files["src/main.rs"].contains(key)));
    assert_eq!(converted.diagnostics.len(), 2);
}
