use acme_gcp_compute::compute::{Network, NetworkArgs};
use acme_gcp_storage::pulumi::mock::Mock;
use acme_gcp_storage::storage::{Bucket, BucketArgs};

fn main() {
    let program = |ctx: &acme_gcp_compute::pulumi::Context| {
        let bucket = Bucket::new(ctx, "logs", BucketArgs::new().location("EU"));
        Network::new(ctx, "main", NetworkArgs::new().description(bucket.id()));
        Ok(())
    };
    let deployment = Mock::new().run(program).unwrap();
    println!("{}", deployment.resource("main").inputs["description"].as_str().unwrap());
}
