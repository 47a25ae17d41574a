// Publishes a service through Private Service Connect.

use pulumi_gcp::compute::{
    ForwardingRule, ForwardingRuleArgs, Network, NetworkArgs, ServiceAttachment, ServiceAttachmentArgs, Subnetwork,
    SubnetworkArgs,
};
use pulumi_gcp::pulumi;

fn main() -> std::process::ExitCode {
    pulumi::run(program)
}

fn program(ctx: &pulumi::Context) -> pulumi::Result<()> {
    let network = Network::new(ctx, "consumer", NetworkArgs::new().auto_create_subnetworks(false));
    let nat = Subnetwork::new(
        ctx,
        "nat",
        SubnetworkArgs::new().network(network.id()).purpose("PRIVATE_SERVICE_CONNECT").ip_cidr_range("10.1.0.0/16"),
    );
    let rule = ForwardingRule::new(
        ctx,
        "producer",
        ForwardingRuleArgs::new().load_balancing_scheme("INTERNAL").all_ports(true).network(network.name()),
    );
    let attachment = ServiceAttachment::new(
        ctx,
        "psc",
        ServiceAttachmentArgs::new()
            .connection_preference("ACCEPT_MANUAL")
            .enable_proxy_protocol(false)
            .nat_subnets([nat.id()])
            .target_service(rule.id())
            .add_consumer_accept_lists(|list| list.network_url(network.self_link()).connection_limit(1)),
    );
    ctx.export("link", attachment.self_link());
    Ok(())
}
