//! YAML examples, and those built from required properties.

use cratewright::internal::plan::Plan;
use cratewright::internal::program::Translator;
use cratewright::internal::reference::Examples;

use crate::harbour;

const QUAY: &str = "harbour:dock:Quay";

pub const EVERYTHING: &str = r#"
config:
  berths: { type: integer, default: 2 }
resources:
  tug:
    type: harbour:fleet:Tug
    name: first-tug
    properties:
      home: ${["north-quay"].id}
      crane: ${["north-quay"].crane}
    options:
      dependsOn: ["${north-quay}", "${pilot}"]
      protect: true
  # The deep one.
  north-quay:
    type: harbour:dock:Quay
    properties:
      length: "120"
      label: ${port.name} north, ${depth.metres} m, $${kept}
      oldName: 7
      tide: high
      ships: Argo
      crane:
        - reach: ${berths}
          # In tonnes.
          hooks: [{ load: 1.5 }, { load: 2 }]
      spares:
        - reach: 1
          operator: { fn::invoke: { function: "std:file", arguments: { input: name.txt }, return: result } }
      tags: { kind: deep, depth: "${depth.quay}" }
      script: |
        #!/bin/sh
        # Say "hello".
        ## Twice.
        echo "$NAME"
variables:
  depth:
    fn::invoke: { function: "harbour:dock:getDepth", arguments: { quay: north } }
outputs:
  load: ${["north-quay"].crane.hooks[0].load}
  manifest: { fn::toJSON: { ships: [1, "${tug.home}"] } }
"#;

#[test]
fn an_example_is_typed_ordered_and_converted() {
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let example = Translator::new(&plan, []).translate(EVERYTHING).unwrap();
    assert_eq!(example.features, ["dock", "fleet"]);
    assert!(example.assumes);
    insta::assert_snapshot!(example.doctest(Some("dock")));
}

#[test]
fn a_minimal_example_has_the_required_inputs_and_no_literal_secret() {
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let minimal = |token| Translator::new(&plan, []).minimal(token).unwrap().code;
    insta::assert_snapshot!([minimal("harbour:fleet:Tug"), minimal("harbour:dock:getDepth")].join("\n"));
}

#[test]
fn a_minimal_example_uses_the_values_of_an_enum_that_a_string_may_stand_for() {
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let code = Translator::new(&plan, []).minimal("harbour:fleet:Buoy").unwrap().code;
    assert!(code.contains(".tide(Tide::High)"), "{code}");
}

#[test]
fn what_cannot_be_translated_is_counted_with_its_reason() {
    let quay = |properties| format!("resources:\n  a:\n    type: {QUAY}\n    properties: {properties}\n");
    let cases = [
        (quay("{length: 1, width: 2}"), "line 4: `harbour:dock:Quay` has no input `width`"),
        (quay("{length: long}"), "line 4: this is not an integer"),
        (quay("{length: '${a.length}'}"), "line 2: references go in a circle: `a` -> `a`"),
        (quay("{length: {fn::guess: 1}}"), "line 4: `fn::guess` is not a built-in function"),
        (
            "resources:\n  a: {type: 'sky:Kite'}".to_owned(),
            "line 2: it uses the package `sky`, whose schema was not supplied",
        ),
        (format!("outputs:\n  a: {}1{}", "{a: ".repeat(70), "}".repeat(70)), "line 2: nested more than 64 levels deep"),
    ];
    let deep = format!("outputs:\n  a: {}1{}", "{a: ".repeat(60), "}".repeat(60));
    let blocks = cases.iter().map(|(yaml, _)| yaml.as_str()).chain(["apiVersion: v1", &deep]);
    let mut package = harbour();
    package.resources.get_mut(QUAY).unwrap().docs.description =
        blocks.enumerate().map(|(title, yaml)| format!("## {title}\n```yaml\n{}\n```\n", yaml.trim_end())).collect();
    let plan = Plan::new(&package, &[]).unwrap();
    let tally = Examples::new(&plan).tally();
    assert_eq!(tally.translated, 1);
    assert_eq!(
        Vec::from_iter(tally.untranslated.iter().map(|missed| missed.reason.as_str())),
        cases.map(|(_, reason)| reason)
    );
}
