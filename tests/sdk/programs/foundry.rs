//! The crate of `tests/schemas/foundry.yaml` under the mock engine.

mod strays;
mod wire;

use pulumi_foundry::cast::types::{DieArgs, SandArgs};
use pulumi_foundry::cast::{Line, LineArgs, LinePourArgs};
use pulumi_foundry::melt::state::FurnaceState;
use pulumi_foundry::melt::types::{Fuel, Lining, LiningArgs};
use pulumi_foundry::melt::{self, Furnace, FurnaceArgs, GetFurnaceArgs};
use pulumi_foundry::pulumi::mock::{Deployment, Mock};
use pulumi_foundry::pulumi::{self, Asset, InvokeOptions, ResourceOptions, Value, list, map};
use pulumi_foundry::{Provider, ProviderArgs, config, melting_point};
use pulumi_ore::pit::{Mine, MineArgs};
use serde_json::json;
use wire::secret;

fn furnace() -> FurnaceArgs {
    FurnaceArgs::new().fuel(Fuel::Coke).with_lining(|lining| lining.material("brick"))
}

/// Runs a program whose resources all get these outputs, and whose calls all get them as their result.
fn run(outputs: serde_json::Value, program: impl FnOnce(&pulumi::Context) -> pulumi::Result<()>) -> Deployment {
    let result = outputs.clone();
    let mock =
        Mock::new().on_resource(move |_| Ok(outputs.clone().into())).on_invoke(move |_| Ok(result.clone().into()));
    mock.run(program).unwrap()
}

#[test]
fn a_resource_carries_what_its_schema_says() {
    let deployment = run(json!({}), |ctx| {
        Furnace::new(ctx, "f", furnace().labels([("Mixed_Case", "kept")]).labels(None::<Value>).mine(None::<Mine>));
        Ok(())
    });
    let sent = deployment.resource("f");
    assert_wire!(sent.inputs, { "fuel": "coke", "lining": { "material": "brick", "thicknessMm": 40 } });
    assert_eq!(
        (sent.token.as_str(), sent.custom, sent.version.as_deref()),
        ("foundry:melt:Furnace", true, Some("1.2.3"))
    );
    assert_eq!(sent.plugin_download_url.as_deref(), Some("https://example.com/foundry"));
    assert_eq!(sent.replace_on_changes, ["lining.thicknessMm"]);
    assert_wire!(sent.aliases[0], { "type": "foundry:index:Smelter" });
}

#[test]
fn outputs_chain_and_what_was_read_can_be_written_back() {
    let deployment = run(json!({ "reading": { "celsius": 1200.5 } }), |ctx| {
        let first = Furnace::new(ctx, "first", furnace());
        let thicker = first.lining().map(|mut lining| {
            lining.thickness_mm = Some(55);
            lining
        });
        let spares = list![first.lining(), LiningArgs::new().material(first.id())];
        Furnace::new(ctx, "second", FurnaceArgs::new().fuel(first.fuel()).lining(thicker).spare_linings(spares));
        ctx.export("celsius", first.reading().celsius());
        ctx.export("beneath", first.lining().beneath().beneath().material().map(|material| material.is_none()));
        Ok(())
    });
    assert_wire!(deployment.resource("second").inputs, {
        "fuel": "coke",
        "lining": { "material": "brick", "thicknessMm": 55 },
        "spareLinings": [{ "material": "brick", "thicknessMm": 40 }, { "material": "first-id", "thicknessMm": 40 }],
    });
    assert_wire!(deployment.exports, { "celsius": 1200.5, "beneath": true });
}

#[test]
fn an_absent_output_fails_a_required_property_by_name() {
    let failure = Mock::new().run(|ctx| {
        let absent = Furnace::new(ctx, "first", furnace()).lining().beneath().material();
        Furnace::new(ctx, "second", furnace().with_lining(|lining| lining.material(absent)));
        Ok(())
    });
    let message = failure.unwrap_err().to_string();
    assert!(message.contains("second") && message.contains("lining.material"), "{message}");
}

#[test]
fn a_dynamic_value_stands_for_any_input_and_still_gets_defaults_and_secrets() {
    let deployment = run(json!({}), |ctx| {
        Furnace::new(ctx, "f", furnace().lining(Value::new(map! { "material" => "clay", "recipe" => "r" })));
        Ok(())
    });
    assert_wire!(deployment.resource("f").inputs["lining"], { "material": "clay", "recipe": secret("r"), "thicknessMm": 40 });
}

#[test]
fn a_test_can_make_an_output_struct_whose_debug_hides_secrets() {
    let mut lining = Lining::default();
    (lining.material, lining.recipe) = ("brick".to_owned(), Some("hush".to_owned()));
    assert!(format!("{lining:?}").contains("brick") && !format!("{lining:?}").contains("hush"));
    assert_eq!(lining.clone(), lining);
    assert_ne!(Lining::default(), lining);
}

#[test]
fn get_reads_without_managing() {
    let deployment = run(json!({}), |ctx| {
        ctx.export("fuel", Furnace::get(ctx, "old", "f-7", FurnaceState::new().fuel(Fuel::Coke)).fuel());
        Ok(())
    });
    let read = deployment.resource("old");
    assert_eq!((read.read, read.id.as_deref()), (true, Some("f-7")));
    assert_wire!(deployment.exports, { "fuel": "coke" });
}

#[test]
fn another_packages_types_cross_in_both_directions() {
    let outputs = json!({ "assay": { "purity": 0.9, "metal": "tin" }, "permit": { "holder": "h", "code": "c" } });
    let deployment = run(outputs, |ctx| {
        let mine = Mine::new(ctx, "mine", MineArgs::new());
        let furnace = Furnace::new(ctx, "f", furnace().mine(&mine).assay(mine.assay()));
        Mine::new(ctx, "other", MineArgs::new().permit(furnace.permit()));
        Ok(())
    });
    let sent = &deployment.resource("f").inputs;
    assert_wire!(sent["assay"], { "purity": 0.9, "metal": "tin" });
    assert_eq!(sent["mine"].to_json()["urn"], deployment.resource("mine").urn);
    assert!(deployment.resource("other").inputs["permit"].is_secret());
}

#[test]
fn a_component_is_remote_and_has_methods() {
    let deployment = run(json!({ "ingots": 12 }), |ctx| {
        let furnace = Furnace::new(ctx, "f", furnace());
        let args = LineArgs::new().furnace(&furnace).stations(3).pattern(Asset::text("t")).notes([1, 2]);
        let line = Line::new(ctx, "sand", args.mould(SandArgs::new().grain(2)));
        Line::new(ctx, "die", LineArgs::new().mould(DieArgs::new().tonnes(80)));
        ctx.export("ingots", line.pour(ctx, LinePourArgs::new().kilos(50)).ingots());
        ctx.export("fuel", line.furnace().apply(ctx, |_, furnace| Ok(furnace.fuel())));
        Ok(())
    });
    let line = deployment.resource("sand");
    assert!(line.remote && !line.custom);
    assert_wire!(line.inputs["mould"], { "method": "sand", "grain": 2 });
    assert_wire!(line.inputs["notes"], [1, 2]);
    assert_eq!(line.inputs["pattern"].to_json()["text"], "t");
    assert_wire!(deployment.resource("die").inputs, { "mould": { "method": "die", "tonnes": 80 } });
    let call = deployment.invocations.iter().find(|call| call.token == "foundry:cast:Line/pour").unwrap();
    assert_eq!(
        (&call.arguments.to_json()["__self__"]["urn"], call.arguments["kilos"].as_i64()),
        (&json!(line.urn), Some(50))
    );
    assert_wire!(deployment.exports, { "ingots": 12, "fuel": "coke" });
}

#[test]
fn functions_come_in_each_form() {
    let deployment = run(json!({ "reading": { "celsius": 900 } }), |ctx| {
        ctx.export("later", melt::get_furnace(ctx, GetFurnaceArgs::new().name("a")).reading().celsius());
        ctx.export(
            "now",
            melt::get_furnace_blocking(ctx, GetFurnaceArgs::new().name("b"), InvokeOptions::new())?.reading.celsius,
        );
        Ok(())
    });
    assert_wire!(deployment.exports, { "later": 900, "now": 900 });

    let deployment = run(json!({ "anything": 231.9 }), |ctx| {
        ctx.export("celsius", melting_point(ctx, "tin", None::<f64>));
        Ok(())
    });
    assert_wire!(deployment.invocations[0].arguments, { "metal": "tin" });
    assert_wire!(deployment.exports, { "celsius": 231.9 });
}

#[test]
fn an_explicit_provider_and_config_getters() {
    let mock = Mock::new().config("foundry:shifts", "3").config("foundry:token", "t");
    let deployment = mock.run(|ctx| {
        let provider =
            Provider::new(ctx, "east", ProviderArgs::new().site(config::site(ctx)?).shifts(config::shifts(ctx)?));
        Furnace::new_with(ctx, "f", furnace(), ResourceOptions::new().provider(&provider));
        ctx.export("token", config::token(ctx));
        Ok(())
    });
    let deployment = deployment.unwrap();
    let provider = deployment.resource("east");
    assert_eq!(provider.token, "pulumi:providers:foundry");
    assert_wire!(provider.inputs, { "site": "harbour", "shifts": "3" });
    assert_eq!(deployment.resource("f").provider, Some(format!("{}::east-id", provider.urn)));
    assert_wire!(deployment.exports, { "token": secret("t") });
    let unset = Mock::new().run(|ctx| config::shifts(ctx).map(drop)).unwrap_err();
    assert!(unset.to_string().contains("foundry:shifts"), "{unset}");
}
