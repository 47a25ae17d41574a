//! Cases about what is sent and read.

use serde_json::json;

use crate::wire::secret;
use crate::{Mock, answering, assert_wire, run};

#[test]
fn recursive_types() {
    use pulumi_orchard::types::{Rule, RuleArgs, RuleUnlessUnion};
    use pulumi_orchard::{Tree, TreeArgs};

    let deployment = run(|ctx| {
        let args = TreeArgs::new()
            .with_branch(|branch| branch.girth(9).with_graft(|graft| graft.add_forks(|fork| fork.girth(2))))
            .with_root(|root| root.with_soil(|soil| soil.with_root(|root| root.with_soil(|soil| soil))))
            .with_rule(|rule| rule.unless(RuleArgs::new().unless("frost")));
        let first = Tree::new(ctx, "first", args);
        let (branch, root, rule) = (ctx.wait(&first.branch())?, ctx.wait(&first.root())?, ctx.wait(&first.rule())?);
        let Some(Rule { unless: RuleUnlessUnion::Rule(inner), .. }) = &rule else { panic!("{rule:?}") };
        assert_eq!(inner.unless, RuleUnlessUnion::String("frost".to_owned()));
        Tree::new(ctx, "second", TreeArgs::new().branch(branch).root(root).rule(rule));
        Tree::new(ctx, "third", TreeArgs::new().seeded_from(&first).with_branch(|b| b.with_graft(|g| g.tag_code("t"))));
        Ok(())
    });
    let [first, second, third] = ["first", "second", "third"].map(|name| deployment.resource(name));
    assert_wire!(first.inputs, {
        "branch": { "girth": 9, "graft": { "girth": 1, "forks": [{ "girth": 2 }] } },
        "root": { "soil": { "root": { "soil": {} } } },
        "rule": { "unless": { "unless": "frost" } },
    });
    assert_eq!(second.inputs, first.inputs);
    assert_eq!(first.replace_on_changes, ["branch.girth"]);
    assert_eq!(third.inputs["seededFrom"].to_json()["urn"], first.urn);
    assert_wire!(third.inputs["branch"], { "girth": 1, "graft": { "girth": 1, "tagCode": secret("t") } });
}

#[test]
fn nested_secrets() {
    use pulumi_locker::state::SafeState;
    use pulumi_locker::types::DialArgs;
    use pulumi_locker::{GetSafeArgs, Provider, ProviderArgs, Safe, SafeArgs, config, get_safe};

    let dial = || DialArgs::new().label("l").combination("c");
    // The provider answers in plain text: only the schema says that these are secret.
    let answers = json!({ "pin": 1, "recoveryCode": "r", "dial": { "label": "l", "combination": "c" } });
    let deployment = answering(answers).config("locker:masterKey", "k").run(|ctx| {
        Provider::new(ctx, "p", ProviderArgs::new().master_key("k").dial(dial()));
        let args = SafeArgs::new().pin(1).armed(false).dial(dial()).spares([dial()]).by_door([("front", dial())]);
        let safe = Safe::new(ctx, "s", args);
        Safe::get(ctx, "old", "id", SafeState::new().recovery_code("r"));
        ctx.export("pin", safe.pin());
        ctx.export("code", safe.recovery_code());
        ctx.export("combination", safe.dial().combination());
        ctx.export("key", config::master_key(ctx));
        ctx.export("found", get_safe(ctx, GetSafeArgs::new().pin(1)).recovery_code());
        Ok(())
    });
    let deployment = deployment.unwrap();
    let dial = json!({ "label": "l", "combination": secret("c") });
    assert_wire!(deployment.resource("s").inputs, {
        "pin": secret(1), "armed": secret(false), "phrase": secret("change-me"),
        "dial": dial, "spares": [dial], "byDoor": { "front": dial },
    });
    assert_eq!(deployment.resource("s").additional_secret_outputs, ["pin", "recoveryCode"]);
    assert_wire!(deployment.resource("p").inputs, { "masterKey": secret("k"), "dial": secret(r#"{"combination":"c","label":"l"}"#) });
    assert_wire!(deployment.resource("old").inputs, { "recoveryCode": secret("r") });
    assert_wire!(deployment.invocations[0].arguments, { "pin": secret(1) });
    assert_wire!(deployment.exports, {
        "pin": secret(1), "code": secret("r"), "combination": secret("c"), "key": secret("k"), "found": secret("r"),
    });

    // A secret argument makes any result secret, so this one has none.
    let deployment = answering(json!({ "recoveryCode": "r" })).run(|ctx| {
        ctx.export("found", get_safe(ctx, GetSafeArgs::new()).recovery_code());
        Ok(())
    });
    assert_wire!(deployment.unwrap().exports, { "found": secret("r") });
}

#[test]
fn unions() {
    use pulumi_ferry::pulumi::list;
    use pulumi_ferry::types::{BookingDeckUnion, BookingFareUnion, BookingStopsUnion, BookingVehicleUnion};
    use pulumi_ferry::types::{CarArgs, CycleArgs, Deck, VanArgs};
    use pulumi_ferry::{Booking, BookingArgs};

    let deployment = run(|ctx| {
        let convoy = list![CarArgs::new(), CycleArgs::new().gears(3)];
        let args = BookingArgs::new().vehicle(VanArgs::new().plate("v")).convoy(convoy);
        let first = Booking::new(ctx, "first", args.deck("roof").fare(1.5).stops(["a", "b"]));
        assert!(matches!(ctx.wait(&first.vehicle())?, Some(BookingVehicleUnion::Van(van)) if van.kind == "light-van"));
        assert_eq!(ctx.wait(&first.deck())?, Some(BookingDeckUnion::String("roof".to_owned())));
        assert_eq!(ctx.wait(&first.fare())?, Some(BookingFareUnion::Number(1.5)));
        assert_eq!(ctx.wait(&first.stops())?, Some(BookingStopsUnion::StringList(vec!["a".into(), "b".into()])));

        let args = BookingArgs::new().vehicle(BookingVehicleUnion::Car(Default::default()));
        let second = Booking::new(ctx, "second", args.deck(Deck::Upper).fare(2).stops([1, 2]));
        assert_eq!(ctx.wait(&second.deck())?, Some(BookingDeckUnion::Deck(Deck::Upper)));
        assert_eq!(ctx.wait(&second.fare())?, Some(BookingFareUnion::Integer(2)));
        assert_eq!(ctx.wait(&second.stops())?, Some(BookingStopsUnion::IntegerList(vec![1, 2])));
        Ok(())
    });
    assert_wire!(deployment.resource("first").inputs, {
        "vehicle": { "kind": "light-van", "plate": "v" },
        "convoy": [{ "kind": "car" }, { "kind": "cycle", "gears": 3 }],
        "deck": "roof", "fare": 1.5, "stops": ["a", "b"],
    });
    assert_wire!(deployment.resource("second").inputs, { "vehicle": { "kind": "car" }, "deck": "upper", "fare": 2, "stops": [1, 2] });
}

#[test]
fn defaults() {
    use pulumi_mill::types::{Grade, Sails};
    use pulumi_mill::{Provider, ProviderArgs, Wheel, WheelArgs};

    let deploy = |mock: Mock| {
        let deployment = mock.run(|ctx| {
            Wheel::new(ctx, "bare", WheelArgs::new());
            let args = WheelArgs::new()
                .model("undershot")
                .ratio(0)
                .offset(0)
                .braked(false)
                .grade(Grade::Rough)
                .sails(Sails::V4);
            Wheel::new(ctx, "set", args.owner("me").with_stone(|stone| stone.dressed(false)).add_spares(|stone| stone));
            Provider::new(ctx, "bare provider", ProviderArgs::new());
            Provider::new(
                ctx,
                "set provider",
                ProviderArgs::new().grade(Grade::Smooth).valley(Grade::Rough).retries(0),
            );
            Ok(())
        });
        deployment.unwrap()
    };
    let quarry = "north \"face\" \\ {1}";

    let plain = deploy(Mock::new());
    assert_wire!(plain.resource("bare").inputs, { "model": "overshot", "ratio": 2, "offset": -1, "braked": true, "grade": "smooth", "sails": 6 });
    assert_wire!(plain.resource("set").inputs, {
        "model": "overshot", "ratio": 0, "offset": 0, "braked": false, "grade": "rough", "sails": 4, "owner": "me",
        "stone": { "quarry": quarry, "dressed": false }, "spares": [{ "quarry": quarry, "dressed": true }],
    });
    assert_wire!(plain.resource("bare provider").inputs, { "retries": "3" });

    let variables = [
        ("MILL_OWNER", "env"),
        ("MILL_MARK", "m"),
        ("MILL_GRADE", "rough"),
        ("MILL_VALLEY", "deep"),
        ("MILL_RETRIES", ""),
        ("MILL_TRIES", "8"),
    ];
    let set = deploy(variables.into_iter().fold(Mock::new(), |mock, (name, value)| mock.env(name, value)));
    assert_eq!(
        (set.resource("bare").inputs["owner"].as_str(), set.resource("set").inputs["owner"].as_str()),
        (Some("env"), Some("me"))
    );
    assert_eq!(set.resource("set").inputs["spares"][0]["mark"], "m");
    assert_wire!(set.resource("bare provider").inputs, { "grade": "rough", "valley": "deep", "retries": "8" });
    assert_wire!(set.resource("set provider").inputs, { "grade": "smooth", "valley": "rough", "retries": "0" });
}
