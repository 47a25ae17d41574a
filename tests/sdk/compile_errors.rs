//! Mistakes that must not compile, and what the compiler says of each.

use testkit::Workspace;

/// A statement, and a part of the message that it has to get.
const MISTAKES: &[(&str, &str)] = &[
    ("Furnace::new(ctx, \"f\", FurnaceArgs::new().with_lining(|l| l.material(\"m\")));", "fuel` is not set"),
    ("FurnaceArgs::new().with_lining(|l| l.thickness_mm(1));", "material` is not set"),
    ("FurnaceArgs::new().lining(LiningArgs::new());", "material` is not set"),
    ("FurnaceArgs::new().add_spare_linings(|l| l);", "material` is not set"),
    ("FurnaceArgs::new().spare_linings([LiningArgs::new()]);", "LiningArgs<(material,)>"),
    ("get_furnace(ctx, GetFurnaceArgs::new());", "name` is not set"),
    ("LiningArgs::new().material(furnace.reading().celsius());", "Output<Option<f64>>` does not fit"),
    ("LiningArgs::new().thickness_mm(furnace.id());", "String>` does not fit an input of type `i64`"),
    ("LiningArgs::new().thickness_mm(1.5);", "`i64` does not take `f64`"),
    ("LiningArgs::new().material(Some(\"m\"));", "Option<&str>"),
    ("FurnaceArgs::new().fuel(\"coke\");", "`Fuel` does not take"),
    ("FurnaceArgs::new().lining(furnace.reading());", "Reading>>` does not fit"),
    ("LineArgs::new().stations(furnace.lining().thickness_mm());", "does not fit an input of type `Plain<i64>`"),
    ("LineArgs::new().mould(LiningArgs::new().material(\"m\"));", "`LineMouldUnion` does not take"),
];

#[test]
fn each_mistake_is_refused_with_its_cause() {
    let workspace = Workspace::new("mistakes");
    crate::generate_foundry(&workspace);
    workspace.package("program", &["sdks/pulumi-foundry"]);
    let mut source = "use pulumi_foundry::{cast::*, melt::types::*, melt::*, pulumi};\n".to_owned();
    for (index, (statement, _)) in MISTAKES.iter().enumerate() {
        source += &format!("pub fn f{index}(ctx: &pulumi::Context, furnace: &Furnace) {{ let _ = {statement} }}\n");
    }
    workspace.write("program/src/lib.rs", &source);
    let printed = testkit::fail(workspace.cargo("build").args(["--package", "program", "--message-format=short"]));
    for (line, (statement, expected)) in (2..).zip(MISTAKES) {
        let error = printed.lines().find(|text| text.contains(&format!("lib.rs:{line}:")) && text.contains("error"));
        assert!(error.is_some_and(|text| text.contains(expected)), "{statement} gave {error:?} in:\n{printed}");
    }
}
