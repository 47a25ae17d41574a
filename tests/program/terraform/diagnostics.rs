//! What is refused, and what is kept untyped.

use cratewright::internal::program::syntax::tree::Fault;

use super::translate;

fn lines(faults: &[Fault]) -> Vec<String> {
    faults.iter().map(|fault| format!("{}:{}: {}", fault.at.line, fault.at.column, fault.message)).collect()
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let cases = [
        (
            "locals {\n a = local.b\n b = [local.a]\n}",
            "2:2: references go in a circle: `local.a` -> `local.b` -> `local.a`",
        ),
        ("resource x_y a { b = x_y.a.id }", "1:1: references go in a circle: `x_y.a` -> `x_y.a`"),
        (
            "variable zone {}\noutput a { value = var.zome }",
            "2:20: `var.zome` is not declared; the nearest is `var.zone`",
        ),
        ("resource x_y a {\n b { c = data.x_y.z.id }\n}", "2:10: `data.x_y.z` is not declared"),
        ("resource x_y a { depends_on = [x_y.b] }", "1:32: `x_y.b` is not declared"),
        ("resource x_y a { b = each.key }", "1:22: `each.key` is not declared; it needs a `for_each`"),
        (
            "module a {\n source = \"./a\"\n b = count.index\n}",
            "3:6: `count.index` is not declared; it needs a `count`",
        ),
        (
            "output a { value = self.id }",
            "1:20: `self.id` is not declared; it is only for provisioners, connections and postconditions",
        ),
        ("locals { a = [[for v in [] : v], v] }", "1:34: `v` is not declared"),
        ("variable a {}\nvariable a {}", "2:1: `var.a` is declared twice"),
        ("variable a { default = upper(\"a\") }", "1:24: a default has to be a literal here: write out its value"),
    ];
    for (text, expected) in cases {
        assert_eq!(translate(text).map(|it| it.main).map_err(|faults| lines(&faults)), Err(vec![expected.to_owned()]));
    }
}

#[test]
fn each_mistake_is_reported_and_none_that_follows_from_it() {
    let faults = translate("locals {\n a = var.x\n b = local.a.c\n}\noutput d { value = var.y }").unwrap_err();
    assert_eq!(lines(&faults), ["2:6: `var.x` is not declared", "5:20: `var.y` is not declared"]);
}

#[test]
fn what_does_not_fit_its_schema_is_kept_and_listed() {
    let cases = [
        (
            "name = \"a\"\nnmae = 1",
            "4:1: does not fit the schema: `shapes_thing` has no argument `nmae`; the nearest is `name`",
        ),
        ("name = null", "1:1: does not fit the schema: `shapes_thing` needs `name`"),
        ("name = [\"a\"]", "3:8: does not fit the schema: a list is given where a string is needed"),
        (
            "name = \"a\"\nlabels {}",
            "4:1: does not fit the schema: `labels` is an attribute, and is written as a block",
        ),
        (
            "name = \"a\"\npolicy = {}",
            "4:1: does not fit the schema: `policy` is a block, and is written as an attribute",
        ),
        ("name = \"a\"\nmarker {}\nmarker {}", "5:1: does not fit the schema: there can be only one `marker` block"),
    ];
    for (body, expected) in cases {
        let translation =
            translate(&format!("resource shapes_thing a {{\nprovider = shapes-beta\n{body}\n}}")).unwrap();
        assert_eq!(lines(&translation.raw), [expected]);
        let last = body.lines().last().unwrap().split(' ').next().unwrap();
        assert!(translation.main.contains(last), "{}", translation.main);
    }
}

#[test]
fn an_untyped_block_keeps_names_as_text_only_where_the_engine_reads_them_so() {
    let main = |text| translate(text).unwrap().main;
    assert!(main("output a {\n type = list(string)\n value = []\n}").contains(r#""type" => "list(string)""#));
    let provisioned = main("resource x_y a {\n provisioner b { when = destroy }\n c { when = path.root }\n}");
    assert!(provisioned.contains(r#""when" => "destroy""#) && provisioned.contains("path::root()"), "{provisioned}");
}

/// The values are OpenTofu's.
#[test]
fn a_computed_default_is_worked_out_exactly_or_not_at_all() {
    let main = |default: &str| translate(&format!("variable a {{ default = {default} }}")).map(|it| it.main).ok();
    for (computed, value) in [
        ("[1.5 * 1024, 1 / 4, -(2 + 3), -7 % 4, 100 * 1024 * 1024 * 1024]", "[1536, 0.25, -5, -3, 107374182400]"),
        (r#"{ a = "v${1 + 1}-${true}${0.5}" }"#, r#"{ a = "v2-true0.5" }"#),
        (r#"[!(1 < 2) || "a" == "a", 1 == "1"]"#, "[true, false]"),
        (r#"[2 >= 3 ? "x" : "y", "%{if 1 != 1}a%{else}b%{endif}"]"#, r#"["y", "b"]"#),
    ] {
        assert_eq!(main(computed), Some(main(value).unwrap()), "{computed}");
    }
    for unsure in [
        "0.1 * 3",
        "1 / 3",
        "1 / 0",
        "1 % 0",
        "4503599627370496 + 0.5",
        "1.00000000000000000001 * 2",
        "true ? 1 : \"a\"",
    ] {
        assert_eq!(main(unsure), None, "{unsure}");
    }
}

#[test]
fn a_long_chain_of_references_is_no_deep_recursion() {
    let links: String = (0..20_000).map(|number| format!("a{number} = local.a{}\n", number + 1)).collect();
    let main = translate(&format!("locals {{\n{links}a20000 = 1\n}}")).unwrap().main;
    assert!(main.find("\"a20000\"") < main.find("\"a0\""));
}
