use pulumi_gcp::pulumi::{self, Context};
use pulumi_gcp::storage::BucketArgs;

fn program(ctx: &Context) -> pulumi::Result<()> {
    ctx.export("name", components::store(ctx, "assets", BucketArgs::new().location("US"))?.name());
    Ok(())
}

fn main() -> std::process::ExitCode {
    pulumi::run(program)
}

#[test]
fn the_library_takes_this_programs_arguments() {
    let deployment = pulumi::mock::Mock::new().run(program).unwrap();
    assert_eq!(deployment.resource("bucket").inputs["location"], "US");
    assert_eq!(deployment.exports["name"], "pet-id");
}
