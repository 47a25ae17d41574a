//! Cases about what things are called.

use serde_json::json;

use crate::{answering, assert_wire, run};

#[test]
fn property_names() {
    use pulumi_loom::types::WeaveArgs;
    use pulumi_loom::{Frame, FrameArgs, r#move};

    // Each property is given its own wire name as its value, and is read back through its getter.
    macro_rules! round_trip {
        (both { $($name:ident $wire:literal)* } frame { $($setter:ident $getter:ident $own:literal)* }) => {{
            let deployment = run(|ctx| {
                let weave = WeaveArgs::new()$(.$name($wire))*;
                let frame = Frame::new(ctx, "f", FrameArgs::new()$(.$name($wire))*$(.$setter($own))*.weave(weave));
                $(
                    assert_eq!(ctx.wait(&frame.$name())?.as_deref(), Some($wire));
                    assert_eq!(ctx.wait(&frame.weave().$name())?.as_deref(), Some($wire));
                    assert_eq!(Option::from(ctx.wait(&frame.weave())?.unwrap().$name), Some($wire.to_owned()));
                )*
                $(assert_eq!(ctx.wait(&frame.$getter())?.as_deref(), Some($own));)*
                Ok(())
            });
            assert_wire!(deployment.resource("f").inputs, { $($wire: $wire,)* $($own: $own,)* "weave": { $($wire: $wire,)* } });
        }};
    }
    round_trip! {
        both {
            r#type "type" r#match "match" r#async "async" r#gen "gen" r#try "try" self_ "self" crate_ "crate" super_ "super"
            underscore "_" _5g_band "5gBand" x_loom_id "x-loom-id" anchor "$anchor" kind "@kind" warp_count "warp.count"
        }
        frame {
            new_ new_ "new" build build "build" builder builder "builder" clone_ clone_ "clone" default default "default"
            into into_ "into" get get_ "get" name name "name" args args "args" options options "options"
        }
    }

    let deployment = answering(json!({ "loop": "l" })).run(|ctx| {
        ctx.export("loop", r#move(ctx, "f", "s", 3).r#loop());
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_eq!(deployment.invocations[0].token, "loom:index:move");
    assert_wire!(deployment.invocations[0].arguments, { "fn": "f", "self": "s", "in": 3 });
    assert_wire!(deployment.exports, { "loop": "l" });
}

#[test]
fn module_names() {
    use pulumi_quay::gate::_2way::types::{Latch, LatchArgs};
    use pulumi_quay::pulumi::Output;

    macro_rules! berths {
        ($($($module:ident)::+ $spelled:literal)*) => {{
            let deployment = run(|ctx| {
                let latch = LatchArgs::new().with_cradle(|cradle| cradle.tonnes(2.5));
                $(
                    let args = pulumi_quay::$($module)::+::BerthArgs::new().latch(&latch);
                    let _: Output<Option<Latch>> = pulumi_quay::$($module)::+::Berth::new(ctx, $spelled, args).latch();
                )*
                Ok(())
            });
            assert_eq!(deployment.resources.len(), 11);
            $(
                assert_eq!(deployment.resource($spelled).token, concat!("quay:", $spelled, ":Berth"));
                assert_wire!(deployment.resource($spelled).inputs, { "latch": { "cradle": { "tonnes": 2.5 } } });
            )*
        }};
    }
    berths! {
        type_ "type" self_ "self" crate_ "crate" super_ "super" mod_ "mod" lib_ "lib" std "std" core "core"
        dry_dock "dry-dock" gate::_2way "gate/2way" tide_example_io::v1 "tide.example.io/v1"
    }
}

#[test]
fn derived_name_collisions() {
    use pulumi_pottery::{GetShelfArgs, GetShelfOutputArgs, Kiln, KilnArgs, get_shelf, get_shelf_output, state, types};

    let deployment = answering(json!({ "found": { "i": "i" }, "count": 2 })).run(|ctx| {
        let args = KilnArgs::new()
            .kiln(types::Kiln::Wood)
            .kiln_args(types::KilnArgsArgs::new().a("a"))
            .kiln_state(types::KilnStateArgs::new().b("b"))
            .kiln_args_builder(types::KilnArgsBuilderArgs::new().c("c"))
            .glaze(types::GlazeArgs::new().d("d"))
            .glaze_args(types::GlazeArgsArgs::new().e("e"))
            .glaze_input(types::GlazeInputArgs::new().f("f"))
            .glaze_output(types::GlazeOutputArgs::new().g("g"));
        let kiln = Kiln::new(ctx, "k", args);
        let read: types::GlazeArgs_ = ctx.wait(&kiln.glaze_args())?.unwrap();
        assert_eq!(read.e.as_deref(), Some("e"));
        Kiln::get(ctx, "old", "id", state::KilnState::new().kiln_state(kiln.kiln_state()));
        ctx.export("i", get_shelf(ctx, GetShelfArgs::new().filter(types::GetShelfArgsArgs::new().h("h"))).found().i());
        ctx.export("count", get_shelf_output(ctx, GetShelfOutputArgs::new()).count());
        Ok(())
    });
    let deployment = deployment.unwrap();
    assert_wire!(deployment.resource("k").inputs, {
        "kiln": "wood", "kilnArgs": { "a": "a" }, "kilnState": { "b": "b" }, "kilnArgsBuilder": { "c": "c" },
        "glaze": { "d": "d" }, "glazeArgs": { "e": "e" }, "glazeInput": { "f": "f" }, "glazeOutput": { "g": "g" },
    });
    assert_wire!(deployment.resource("old").inputs, { "kilnState": { "b": "b" } });
    let call = |token: &str| deployment.invocations.iter().find(|call| call.token == token).unwrap();
    assert_wire!(call("pottery:index:getShelf").arguments, { "filter": { "h": "h" } });
    assert_wire!(call("pottery:index:getShelfOutput").arguments, {});
    assert_wire!(deployment.exports, { "i": "i", "count": 2 });
}

#[test]
fn case_only_type_names() {
    use pulumi_beacon::radio::{Mast, MastArgs, types};

    let deployment = run(|ctx| {
        let args = MastArgs::new()
            .first(types::UhfPlan::Narrow)
            .second(types::UhfPlan_4e3cArgs::new().width(types::UhfPlan::Wide))
            .third(types::Uhfplan_aa95Args::new().slots(3))
            .fourth(pulumi_beacon::radio_af21::types::UhfPlanArgs::new().legacy(true));
        let mast = Mast::new(ctx, "m", args);
        assert_eq!(ctx.wait(&mast.second().width())?, Some(types::UhfPlan::Wide));
        assert_eq!((ctx.wait(&mast.third().slots())?, ctx.wait(&mast.fourth().legacy())?), (Some(3), Some(true)));
        Ok(())
    });
    assert_wire!(deployment.resource("m").inputs, {
        "first": "narrow", "second": { "width": "wide" }, "third": { "slots": 3 }, "fourth": { "legacy": true },
    });
}

#[test]
#[allow(deprecated)]
fn enum_values() {
    use pulumi_sieve::types::{Comparison, Gap, Mesh, Repeated, Shaken, Tilt};
    use pulumi_sieve::{Tray, TrayArgs};

    macro_rules! check {
        ($property:ident: $($variant:expr => $wire:expr),* $(,)?) => {$(
            let deployment = run(|ctx| {
                let tray = Tray::new(ctx, "t", TrayArgs::new().$property($variant));
                assert_eq!(ctx.wait(&tray.$property())?, Some($variant));
                Ok(())
            });
            assert_eq!(deployment.resource("t").inputs[stringify!($property)].to_json(), json!($wire));
        )*};
    }
    check!(comparison: Comparison::Less => "<", Comparison::LessEqual => "<=", Comparison::Asterisk => "*", Comparison::Empty => "", Comparison::EqualEqual => "==");
    check!(mesh:
        Mesh::Fine_2e26 => "fine", Mesh::Fine => "Fine", Mesh::Fine_9df8 => "FINE", Mesh::ExtraFine => "extra-fine",
        Mesh::ExtraFine_1a33 => "extra_fine", Mesh::V200um => "200um", Mesh::V1_5 => "1.5", Mesh::V15 => "15",
        Mesh::Self_ => "Self", Mesh::Other => "Other", Mesh::Unknown => "Unknown", Mesh::U7ec6 => "细",
        Mesh::ABC => "a\"b\\c", Mesh::Unrecognized("newer".to_owned()) => "newer",
    );
    check!(repeated: Repeated::Coarse => "c", Repeated::Coarse_4e24 => "k");
    check!(tilt: Tilt::Minus1 => -1, Tilt::V0 => 0, Tilt::V1 => 1);
    check!(gap: Gap::V0_5 => 0.5, Gap::Minus0_5 => -0.5, Gap::V5 => 5, Gap::V1000000000000000000000 => 1e21);
    check!(shaken: Shaken::True => true, Shaken::False => false);

    let deployment = run(|ctx| {
        let tray = Tray::new(ctx, "t", TrayArgs::new().repeated(Repeated::Rough));
        assert_eq!(ctx.wait(&tray.repeated())?, Some(Repeated::Coarse));
        Ok(())
    });
    assert_wire!(deployment.resource("t").inputs, { "repeated": "c" });
}

#[test]
#[allow(deprecated)]
fn doc_text() {
    use pulumi_scribe::{Desk, DeskArgs, types::Nib};

    let deployment = run(|ctx| {
        Desk::new(
            ctx,
            "d",
            DeskArgs::new().nib(Nib::Broad).glob("g").bare_return("b").separators("s").direction("d").markup("m"),
        );
        Ok(())
    });
    assert_wire!(deployment.resource("d").inputs, {
        "nib": "broad", "glob": "g", "bareReturn": "b", "separators": "s", "direction": "d", "markup": "m",
    });
}

#[test]
fn map_keys() {
    use pulumi_pantry::pulumi::{Map, map};
    use pulumi_pantry::types::JarLidArgs;
    use pulumi_pantry::{Jar, JarArgs};

    let deployment = run(|ctx| {
        let args = JarArgs::new()
            .shelf_life(7)
            .labels([("shelf_life", "a"), ("shelfLife", "b")])
            .untyped([("seal_kind", "c")])
            .lids([("seal_kind", JarLidArgs::new().seal_kind("wax").thread_pitch(1.5).maker_url("u"))])
            .grid([("shelf_life", [("shelfLife", 1)])])
            .extra(map! { "seal_kind" => map! { "shelf_life" => true } });
        let jar = Jar::new(ctx, "j", args);
        assert_eq!(ctx.wait(&jar.labels())?.unwrap().into_keys().collect::<Vec<_>>(), ["shelfLife", "shelf_life"]);
        let untyped: Map<String> = ctx.wait(&jar.untyped())?.unwrap();
        assert_eq!(untyped["seal_kind"], "c");
        let lid = &ctx.wait(&jar.lids())?.unwrap()["seal_kind"];
        assert_eq!(
            (lid.seal_kind.as_deref(), lid.thread_pitch, lid.maker_url.as_deref()),
            (Some("wax"), Some(1.5), Some("u"))
        );
        assert_eq!(ctx.wait(&jar.grid())?.unwrap()["shelf_life"]["shelfLife"], 1);
        assert_wire!(ctx.wait(&jar.extra())?.unwrap(), { "seal_kind": { "shelf_life": true } });
        Ok(())
    });
    assert_wire!(deployment.resource("j").inputs, {
        "shelfLife": 7,
        "labels": { "shelf_life": "a", "shelfLife": "b" },
        "untyped": { "seal_kind": "c" },
        "lids": { "seal_kind": { "sealKind": "wax", "thread_pitch": 1.5, "MakerURL": "u" } },
        "grid": { "shelf_life": { "shelfLife": 1 } },
        "extra": { "seal_kind": { "shelf_life": true } },
    });
}
