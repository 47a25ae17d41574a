//! The crate of `tests/schemas/foundry.yaml` with a provider that strays from that schema, and with programs that set
//! one thing twice or name properties in options.

use pulumi_foundry::cast::types::{DieArgs, LineMouldUnion};
use pulumi_foundry::cast::{Line, LineArgs};
use pulumi_foundry::melt::state::FurnaceState;
use pulumi_foundry::melt::types::{Fuel, Lining, LiningArgs};
use pulumi_foundry::melt::{self, Furnace, FurnaceArgs, GetFurnaceArgs};
use pulumi_foundry::pulumi::mock::{Mock, Registration};
use pulumi_foundry::pulumi::{self, InvokeOptions, ResourceOptions, Value};
use serde_json::json;

use crate::wire::secret;
use crate::{assert_wire, furnace, run};

#[test]
fn an_omitted_field_fails_nothing_that_does_not_need_it() {
    let lining = json!({ "thicknessMm": 9, "glaze": "salt", "beneath": {} });
    let deployment = run(json!({ "reading": {}, "lining": lining }), |ctx| {
        let args = || GetFurnaceArgs::new().name("a");
        ctx.export("closure", melt::get_furnace(ctx, args()).map(|_| true));
        ctx.export("blocking", melt::get_furnace_blocking(ctx, args(), InvokeOptions::new())?);
        let read = Furnace::new(ctx, "f", furnace()).lining();
        ctx.export("returned", read.map(|lining| lining.clone()));
        ctx.export(
            "filled",
            read.map(|mut lining| {
                (lining.material, lining.beneath) = ("clay".to_owned(), None);
                lining
            }),
        );
        Ok(())
    });
    assert_wire!(deployment.exports, {
        "closure": true,
        "blocking": { "reading": {}, "lining": lining },
        "returned": lining,
        "filled": { "material": "clay", "thicknessMm": 9, "glaze": "salt" },
    });
}

#[test]
fn the_getter_of_an_omitted_field_names_it() {
    let failure = Mock::new().on_invoke(|_| Ok(json!({ "reading": {} }).into())).run(|ctx| {
        melt::get_furnace(ctx, GetFurnaceArgs::new().name("a")).reading().celsius().map(|celsius| celsius + 1.0);
        Ok(())
    });
    let message = failure.unwrap_err().to_string();
    assert!(message.contains("getFurnace.reading.celsius: expected a number, found no value"), "{message}");
}

#[test]
fn a_union_prefers_a_member_that_lacks_nothing() {
    // `Die` requires `method`, and `Sand` does not list `tonnes`.
    let mould = Value::from(json!({ "tonnes": 2 })).decode::<LineMouldUnion>().unwrap();
    assert!(matches!(mould, LineMouldUnion::Sand(_)), "{mould:?}");
}

#[test]
fn json_fits_an_object_and_a_union_of_objects_and_an_enum_fits_a_string() {
    let deployment = run(json!({}), |ctx| {
        let first = Furnace::new(ctx, "f", furnace().lining(json!({ "material": "clay" })).labels([("a", Fuel::Coke)]));
        Line::new(ctx, "line", LineArgs::new().mould(pulumi::json!({ "method": first.fuel() })));
        Ok(())
    });
    assert_wire!(deployment.resource("f").inputs["lining"], { "material": "clay", "thicknessMm": 40 });
    assert_wire!(deployment.resource("f").inputs["labels"], { "a": "coke" });
    assert_wire!(deployment.resource("line").inputs["mould"], { "method": "coke" });
}

#[test]
fn a_with_closure_adds_to_what_is_set_and_a_setter_replaces_it() {
    let deployment = run(json!({}), |ctx| {
        let shared = LiningArgs::new().material("a").thickness_mm(7).with_beneath(|l| l.material("b").thickness_mm(8));
        let first = Furnace::new(ctx, "first", furnace().lining(&shared));
        let mut held = Lining::default();
        (held.material, held.thickness_mm) = ("a".to_owned(), Some(7));
        let starts = [
            ("arguments", furnace().lining(&shared)),
            ("output", furnace().lining(first.lining())),
            ("value", furnace().lining(Value::new(&shared))),
        ];
        for (name, start) in starts {
            let added = start.clone().with_lining(|l| l.material("c").with_beneath(|l| l.material(first.id())));
            Furnace::new(ctx, name, added);
            let absent = first.lining().beneath().beneath().thickness_mm();
            let unset = start.with_lining(|l| l.material("c").beneath(None::<LiningArgs>).thickness_mm(absent));
            Furnace::new(ctx, format!("{name}-unset"), unset);
        }
        Furnace::new(ctx, "struct", furnace().lining(held).with_lining(|l| l.material("c")));
        Furnace::new(ctx, "replaced", furnace().lining(&shared).lining(LiningArgs::new().material("c")));
        let absent = first.lining().beneath().beneath();
        Furnace::new(ctx, "absent", furnace().lining(absent).with_lining(|l| l.material("c")));
        Ok(())
    });
    let lining = |name: &str| &deployment.resource(name).inputs["lining"];
    for name in ["arguments", "output", "value"] {
        let beneath = json!({ "material": "first-id", "thicknessMm": 8 });
        assert_wire!(lining(name), { "material": "c", "thicknessMm": 7, "beneath": beneath });
    }
    assert_wire!(lining("struct"), { "material": "c", "thicknessMm": 7 });
    for name in ["arguments-unset", "output-unset", "value-unset", "replaced", "absent"] {
        assert_wire!(lining(name), { "material": "c", "thicknessMm": 40 });
    }
}

fn register(options: ResourceOptions) -> Result<Registration, String> {
    let deployment = Mock::new().run(|ctx| {
        Furnace::new_with(ctx, "f", furnace().add_spare_linings(|l| l.material("m")), options);
        Ok(())
    });
    deployment.map(|deployment| deployment.resource("f").clone()).map_err(|failure| failure.to_string())
}

#[test]
fn a_path_works_in_either_spelling() {
    let paths = [
        ("spare_linings", "spareLinings"),
        ("spare_linings[0].beneath.thickness_mm", "spareLinings[0].beneath.thicknessMm"),
        ("spareLinings[*].thickness_mm", "spareLinings[*].thicknessMm"),
        ("spareLinings.*[\"thicknessMm\"]", "spareLinings.*[\"thicknessMm\"]"),
        ("lining.*.thickness_mm", "lining[*].thicknessMm"),
        ("*", "*"),
        ("labels.spare_linings", "labels.spare_linings"),
        ("labels[\"a.b/\\\"c\"]", "labels[\"a.b/\\\"c\"]"),
        ("reading.celsius", "reading.celsius"),
    ];
    let (written, wire) = (paths.map(|(written, _)| written), paths.map(|(_, wire)| wire));
    let sent = register(ResourceOptions::new().ignore_changes(written).replace_on_changes(written).hide_diffs(written));
    let sent = sent.unwrap();
    assert_eq!(sent.ignore_changes, wire);
    assert_eq!(sent.replace_on_changes[..wire.len()], wire);
    assert_eq!(sent.hide_diffs, wire);
}

#[test]
fn a_secret_output_is_named_in_either_spelling_and_at_any_depth() {
    let secrets = |path| register(ResourceOptions::new().additional_secret_outputs([path])).unwrap();
    assert!(secrets("spare_linings").outputs["spareLinings"].is_secret());
    assert_eq!(secrets("spare_linings[*].thickness_mm").additional_secret_outputs, ["spareLinings"]);
    assert_wire!(secrets("*").outputs["fuel"], secret("coke"));
}

#[test]
fn a_path_that_names_no_property_is_an_error_with_the_nearest_name() {
    let mistakes = [
        ("spare_lining", "there is no property `spare_lining`; the nearest is `spare_linings`"),
        ("lining.thicknesMm", "the nearest is `thicknessMm`"),
        ("spare_linings[*].materiel", "the nearest is `material`"),
        ("spare_linings.material", "put `[*]`"),
        ("lining[0].material", "not a list"),
        ("fuel.kind", "has no properties"),
        ("labels[team]", "a key needs quotes"),
        ("labels[\"team", "not closed"),
        ("", "a path starts and ends"),
    ];
    for (path, expected) in mistakes {
        let options = ResourceOptions::new;
        for (option, options) in [
            ("ignore_changes", options().ignore_changes([path])),
            ("replace_on_changes", options().replace_on_changes([path])),
            ("hide_diffs", options().hide_diffs([path])),
            ("additional_secret_outputs", options().additional_secret_outputs([path])),
        ] {
            let message = register(options).unwrap_err();
            let place = format!("Furnace \"f\": option `{option}`, path `{path}`");
            assert!(message.contains(&place) && message.contains(expected), "{message}");
        }
    }
    let read = Mock::new().run(|ctx| {
        let options = ResourceOptions::new().additional_secret_outputs(["fule"]);
        Furnace::get_with(ctx, "old", "f-7", FurnaceState::new(), options);
        Ok(())
    });
    assert!(read.unwrap_err().to_string().contains("the nearest is `fuel`"));
}

#[test]
fn a_component_passes_on_a_path_that_may_be_for_its_children() {
    let deployment = run(json!({}), |ctx| {
        Line::new_with(ctx, "line", LineArgs::new(), ResourceOptions::new().ignore_changes(["tags", "mould.grain"]));
        Ok(())
    });
    assert_eq!(deployment.resource("line").ignore_changes, ["tags", "mould.grain"]);
}

#[test]
fn the_debug_text_of_arguments_has_rust_names_and_no_secrets() {
    let args = FurnaceArgs::new()
        .fuel(Fuel::Coke)
        .add_spare_linings(|l| l.material("m").with_beneath(|l| l.material("n").recipe("hush").thickness_mm(2)))
        .labels([("recipe", Value::new("shown")), ("key", Value::new("hush").into_secret())]);
    let expected = r#"FurnaceArgs { fuel: "coke", labels: {"key": [secret], "recipe": "shown"}, spare_linings: [{beneath: {material: "n", recipe: [secret], thickness_mm: 2.0}, material: "m"}] }"#;
    assert_eq!(format!("{args:?}"), expected);
    assert!(!format!("{:?}", LiningArgs::new().recipe(pulumi::secret("hush"))).contains("hush"));
    assert_eq!(format!("{:?}", DieArgs::new().tonnes(1.5)), "DieArgs { tonnes: 1.5 }");
}
