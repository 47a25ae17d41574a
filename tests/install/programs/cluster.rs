use pulumi_kubernetes::core::v1::{ConfigMap, ConfigMapArgs};
use pulumi_kubernetes::pulumi::{self, Context};

fn program(ctx: &Context) -> pulumi::Result<()> {
    let bucket = components::store(ctx, "uploads", components::european())?;
    ConfigMap::new(ctx, "settings", ConfigMapArgs::new().data([("bucket", bucket.id())]));
    Ok(())
}

fn main() -> std::process::ExitCode {
    pulumi::run(program)
}

#[test]
fn an_output_of_the_library_reaches_another_sdk() {
    let deployment = pulumi::mock::Mock::new().run(program).unwrap();
    assert_eq!(deployment.resource("settings").inputs["data"]["bucket"], "bucket-id");
}
