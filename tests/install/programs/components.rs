use pulumi_gcp::pulumi::{Context, ResourceOptions, Result};
use pulumi_gcp::storage::{Bucket, BucketArgs};
use pulumi_random::{RandomPet, RandomPetArgs};

/// A bucket with a name that nobody has taken.
pub fn store(ctx: &Context, name: &str, args: BucketArgs) -> Result<Bucket> {
    ctx.component("acme:index:Store", name, ResourceOptions::new(), |ctx| {
        let pet = RandomPet::new(ctx, "pet", RandomPetArgs::new());
        Ok(Bucket::new(ctx, "bucket", args.name(pet.id())))
    })
}

pub fn european() -> BucketArgs {
    BucketArgs::new().location("EU")
}
