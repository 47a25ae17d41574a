//! A private network on Google Cloud, with a subnet in each configured region.
//!
//! `cargo test` checks it under mocks, with no account. To deploy it, set `gcp:project` and run `pulumi up`.

use std::process::ExitCode;

use pulumi_gcp::compute::{Network, NetworkArgs, Subnetwork, SubnetworkArgs};
use pulumi_gcp::pulumi::{self, Context, ResourceOptions, Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct Region {
    name: String,
    range: String,
}

fn main() -> ExitCode {
    pulumi::run(program)
}

fn program(ctx: &Context) -> Result<()> {
    let regions: Vec<Region> = ctx.config().require_object("regions")?;
    let options = ResourceOptions::new().protect(ctx.stack() == "production");
    let network = ctx
        .component("example:index:PrivateNetwork", "main", options, |ctx| Ok(private_network(ctx, "main", &regions)))?;
    ctx.export("network", network.self_link());
    Ok(())
}

fn private_network(ctx: &Context, name: &str, regions: &[Region]) -> Network {
    let network = Network::new(ctx, name, NetworkArgs::new().auto_create_subnetworks(false));
    for region in regions {
        Subnetwork::new(
            ctx,
            format!("{name}-{}", region.name),
            SubnetworkArgs::new()
                .network(network.id())
                .region(&region.name)
                .ip_cidr_range(&region.range)
                .private_ip_google_access(true)
                .with_log_config(|logs| logs.flow_sampling(0.1)),
        );
    }
    network
}

#[cfg(test)]
mod tests {
    use pulumi::Value;
    use pulumi::mock::Mock;

    use super::*;

    fn two_regions() -> Mock {
        let regions = r#"[{"name": "eu", "range": "10.0.0.0/20"}, {"name": "us", "range": "10.1.0.0/20"}]"#;
        Mock::new().config("regions", regions)
    }

    #[test]
    fn each_region_gets_a_subnet_of_the_network() {
        let deployment = two_regions().run(program).unwrap();
        let network = deployment.resource_of::<Network>("main");
        for (name, range) in [("main-eu", "10.0.0.0/20"), ("main-us", "10.1.0.0/20")] {
            let subnet = deployment.resource(name);
            assert_eq!(subnet.inputs["ipCidrRange"], range);
            assert_eq!(subnet.inputs["network"], "main-id");
            assert_eq!(subnet.dependencies, std::slice::from_ref(&network.urn));
        }
    }

    #[test]
    fn the_link_that_the_provider_gives_is_exported() {
        let mock = two_regions().on_resource(|it| Ok(Value::new([("selfLink", format!("links/{}", it.name))])));
        assert_eq!(mock.run(program).unwrap().exports["network"], "links/main");
    }

    #[test]
    fn only_production_is_protected() {
        let protect = |stack| two_regions().stack(stack).run(program).unwrap().resources[0].protect;
        assert_eq!((protect("production"), protect("dev")), (Some(true), Some(false)));
    }

    #[test]
    fn a_region_without_a_range_is_refused() {
        let failure = Mock::new().config("regions", r#"[{"name": "eu"}]"#).run(program).unwrap_err();
        assert!(failure.to_string().contains("range"), "{failure}");
    }
}
