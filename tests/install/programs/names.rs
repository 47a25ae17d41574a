use pulumi_kubernetes::core::v1::{ConfigMap, ConfigMapArgs};
use pulumi_random::pulumi::{self, Context};
use pulumi_random::{RandomPet, RandomPetArgs};

fn program(ctx: &Context) -> pulumi::Result<()> {
    let pet = RandomPet::new(ctx, "pet", RandomPetArgs::new());
    ConfigMap::new(ctx, "names", ConfigMapArgs::new().with_metadata(|metadata| metadata.name(pet.id())));
    Ok(())
}

fn main() -> std::process::ExitCode {
    pulumi::run(program)
}

#[test]
fn one_sdk_depends_on_another() {
    let deployment = pulumi::mock::Mock::new().run(program).unwrap();
    assert_eq!(deployment.resource("names").dependencies, [deployment.resource("pet").urn.clone()]);
}
