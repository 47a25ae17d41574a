//! The front end: both syntaxes, override files, and input that is wrong.

use std::collections::BTreeMap;

use cratewright::convert::{Conversion, Crates};
use cratewright::internal::program::syntax::hcl::Configuration;
use cratewright::internal::program::syntax::tree::ExprKind;

use crate::{assert_contains, stacks};

fn read(files: &[(&str, &str)]) -> Result<Configuration, String> {
    let files: BTreeMap<_, _> = files.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
    Configuration::read(&files, &|_, _, path| (path == ["rule"] || path == ["rule", "inner"]).then_some(0))
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_same(files: &[(&str, &str)], native: &str) {
    assert_eq!(read(files).unwrap().blocks, read(&[("main.tf", native)]).unwrap().blocks);
}

#[test]
fn json_gives_the_tree_of_the_native_syntax() {
    let json = r#"{
        "variable": { "v": { "type": "list(object({ a = string }))", "default": [{ "${k}": "${x}" }] } },
        "resource": [{ "t": { "a": {
            "provider": "p.q", "depends_on": ["t.b", "${t.c}"], "map": { "${var.k}": "x${1}", "//": "$${data}" },
            "rule": [{ "n": 1, "inner": {} }, { "//": "why" }],
            "dynamic": { "rule": { "for_each": "${var.v}", "iterator": "it", "content": { "inner": { "n": "${it.key}" } } } },
            "lifecycle": { "ignore_changes": "all" },
            "provisioner": [{ "local-exec": { "when": "destroy" } }]
        } } }],
        "module": { "m": { "providers": { "p": "p.q", "p.r": "p.s" } } }
    }"#;
    let native = r#"
        variable "v" {
          type    = list(object({ a = string }))
          default = [{ "$${k}" = "$${x}" }]
        }
        resource "t" "a" {
          provider   = p.q
          depends_on = [t.b, t.c]
          map        = { (var.k) = "x${1}", "//" = "$${data}" }
          rule {
            n = 1
            inner {}
          }
          rule {}
          dynamic "rule" {
            for_each = var.v
            iterator = it
            content {
              inner { n = it.key }
            }
          }
          lifecycle { ignore_changes = all }
          provisioner "local-exec" { when = destroy }
        }
        module "m" { providers = { p = p.q, p.r = p.s } }
    "#;
    assert_same(&[("main.tf.json", json)], native);
}

#[test]
fn override_files_are_merged_last_and_tofu_files_hide_their_namesakes() {
    let base = "resource t a {\n x = 1\n y = 1\n rule { n = 1 }\n other {}\n lifecycle { p = 1 }\n}\nlocals {\n l = 1\n m = 1\n}\n\
                terraform {\n backend local {}\n}\n";
    let new = "resource t a {\n y = 2\n dynamic rule {}\n lifecycle { q = 2 }\n}\nlocals { l = 2 }\nterraform {\n cloud {}\n}\n";
    let merged = "resource t a {\n x = 1\n y = 2\n other {}\n lifecycle {\n p = 1\n q = 2\n}\n dynamic rule {}\n}\n\
                  locals {\n l = 2\n m = 1\n}\nterraform {}\nterraform {\n cloud {}\n}\n";
    assert_same(&[("a_override.tf", new), ("z.tofu", base), ("z.tf", "broken"), (".z.tf", "broken")], merged);
}

/// What `raw` is given has to mean what the expression does.
#[test]
fn the_source_of_each_expression_reads_back_as_that_expression() {
    let mut count = 0;
    for (path, content) in testkit::tree(&stacks()) {
        let name = path.rsplit('/').next().unwrap().replace("_override", "");
        for block in read(&[(&name, &String::from_utf8(content).unwrap())]).unwrap().blocks {
            block.walk(&mut |expr, _| {
                // The name after a dot is no expression.
                let is_name = |source: &String| matches!(&expr.kind, ExprKind::Text(name) if name == source);
                let Some(source) = expr.source().filter(|source| !is_name(source)) else { return };
                let again = Configuration::parse(&format!("locals {{\n a = ({source})\n}}")).unwrap();
                assert_eq!(again.blocks[0].attributes[0].value, *expr, "{source}");
                count += 1;
            });
            assert!(block.attributes.iter().all(|field| field.value.source().is_some()), "{}", block.header());
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn what_is_wrong_is_named_with_its_place() {
    let cases = [
        ("a.tf", "locals {\n  a = [1,\n}", "a.tf: line 3, column 1: "),
        ("a.tf", "\nresouce a b {}", "line 2, column 1: Terraform has no `resouce` block; the nearest is `resource`"),
        ("a.tf", "resource a {}", "line 1, column 1: a `resource` block takes two labels"),
        ("a.tf", "a = 1", "`a` must be inside a block"),
        ("a.tf", "output a {}\noutput a {}", "line 2, column 1: `output \"a\"` is declared already, at a.tf:1"),
        ("override.tf", "locals { a = 1 }", "there is no `local.a` in the other files to override"),
        ("a.tf.json", "{\n \"locals\": {,}}", "a.tf.json: line 2, column 13: "),
        ("a.tf.json", "{\"locals\":\n {\"a\": \"${1 +}\"}}", "a.tf.json: line 2, column 8: "),
        ("a.tf.json", r#"{"resource": {"t": {"a": {"rule": "${x}"}}}}"#, "column 35: this must be a JSON object"),
        ("a.tf.json", r#"{"locals": {"a": 1e999}}"#, "this number is out of range"),
    ];
    for (name, text, message) in cases {
        assert_contains(&read(&[(name, text)]).unwrap_err(), message);
    }
}

/// What the whole conversion says of one file: its errors, or else nothing.
fn errors(dir: &std::path::Path, name: &str, text: &str) -> Vec<String> {
    std::fs::write(dir.join(name), text).unwrap();
    let attempt = || Conversion::new(dir, &dir.join("out"), &Crates::default()).err().unwrap_or_default();
    let errors = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("it panics on:\n{text}"));
    std::fs::remove_file(dir.join(name)).unwrap();
    errors.iter().for_each(|error| assert_contains(&error.to_string(), &format!("{name}: line ")));
    errors.iter().map(ToString::to_string).collect()
}

#[test]
fn cycles_and_deep_nesting_get_a_message() {
    let dir = tempfile::tempdir().unwrap();
    let cycle = "locals {\n a = local.b\n b = t.c.id\n}\nresource t c { x = local.a }";
    assert_contains(&errors(dir.path(), "a.tf", cycle).concat(), "local.a");

    let around = [("[", "]"), ("(", ")"), ("{a=", "}"), ("f(", ")"), ("\"${", "}\""), ("!", ""), ("-", ""), ("1+", "")];
    let more = [("", ".a"), ("", "[0]"), ("", "[*]"), ("true?1:", ""), ("[for a in ", ":a]"), ("(", ").a.a.a.a")];
    for (open, close) in around.into_iter().chain(more) {
        let nested = |depth| format!("{}path.module{}", open.repeat(depth), close.repeat(depth));
        assert_ne!(errors(dir.path(), "a.tf", &format!("locals {{\n a = {}\n}}", nested(50_000))).len(), 0, "{open}");
        let json = serde_json::json!({ "locals": { "a": format!("${{{}}}", nested(50_000)) } });
        assert_ne!(errors(dir.path(), "a.tf.json", &json.to_string()).len(), 0, "{open}");
        // Just within the limits, the later stages have to cope.
        errors(dir.path(), "a.tf", &format!("locals {{\n a = {}\n}}", nested(60)));
    }
    let deep = |open: &str, close: &str| format!("{}{}", open.repeat(50_000), close.repeat(50_000));
    let texts = [
        ("a.tf", format!("resource t a {{\n{}}}", deep("b {\n", "}\n"))),
        ("a.tf", format!("locals {{ a = \"{}\" }}", deep("%{if true}", "%{endif}"))),
        ("a.tf.json", format!(r#"{{"locals": {{"a": {}}}}}"#, deep("[", "]"))),
        (
            "a.tf.json",
            format!(r#"{{"resource": {{"t": {{"a": {}}}}}}}"#, deep(r#"{"dynamic":{"b":{"content":["#, "]}}}")),
        ),
    ];
    for (name, text) in texts {
        assert_ne!(errors(dir.path(), name, &text).len(), 0, "{}", &text[..40]);
    }
}

#[test]
fn damaged_files_are_converted_or_get_a_message() {
    const PIECES: [&str; 20] = [
        "\"", "${", "%{", "}", "{", "[", "]", "(", "~", "\n", "é", "\\", "<<-EOT\n", ".", "*", "#", "/*", "null", "1",
        "\r",
    ];
    let (dir, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(17));
    let text = |path: &str| std::fs::read_to_string(stacks().join(path)).unwrap();
    let originals = [
        ("a.tf", text("values/variables.tf") + &text("values/main.tf")),
        ("a.tf", text("structure/versions.tf") + &text("structure/main.tf")),
        ("a.tf.json", text("cdktf/cdk.tf.json")),
    ];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let refused = (0..rounds).filter(|round| {
        let (name, original) = &originals[round % originals.len()];
        let mut words: Vec<&str> = original.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').collect();
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
            words[at] = [words[other], words[other], "", PIECES[other % PIECES.len()]][random.usize(..4)];
        }
        !errors(dir.path(), name, &words.concat()).is_empty()
    });
    assert!((rounds / 10..rounds * 19 / 20).contains(&refused.count()));
}

#[test]
fn a_licence_notice_is_kept_once_and_apart() {
    let files = [("a.tf", "/**\n * Copyright A\n */\n# Own.\nlocals {}"), ("b.tf", "# Copyright A\n\nlocals {}")];
    let whole = read(&[files[0], files[1], ("c.tf", "# The licence server.\nlocals {}")]).unwrap();
    assert_eq!(Vec::from_iter(whole.notices.iter().map(|notice| notice.0.concat())), ["Copyright A"]);
    assert_eq!(
        Vec::from_iter(whole.blocks.iter().map(|it| it.comments.0.concat())),
        ["Own.", "", "The licence server."]
    );
}

#[test]
fn a_comment_within_a_value_goes_to_the_nearest_field() {
    let text = "locals {\n a = [ # 1\n (x /* 2 */ + # 3\n y # 4\n || z), # 5\n {\n b = 1, # b\n # c\n c = 2, # d\n # 6\n }] # 7\n}";
    let local = Configuration::parse(text).unwrap().blocks.remove(0).attributes.0.remove(0);
    let mut own = local.comments.0.clone();
    own.sort();
    assert_eq!(own, ["1", "2", "3", "4", "5", "6", "7"]);
    let ExprKind::Object(fields) = &local.value.parts()[1].kind else { panic!("{local:?}") };
    assert_eq!(Vec::from_iter(fields.iter().map(|field| field.comments.0.concat())), ["b", "cd"]);
}
