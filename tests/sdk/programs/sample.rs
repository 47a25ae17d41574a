//! What the ServiceAttachment program registers.

mod wire;
mod program {
    include!("service_attachment.rs");

    pub fn run(ctx: &pulumi::Context) -> pulumi::Result<()> {
        program(ctx)
    }
}

use pulumi_gcp::pulumi::Value;
use pulumi_gcp::pulumi::mock::Mock;

#[test]
fn registrations() {
    let outputs = |name: &str| Value::new([("name", format!("{name}-1a2b")), ("selfLink", format!("links/{name}"))]);
    let deployment = Mock::new().on_resource(move |resource| Ok(outputs(&resource.name))).run(program::run).unwrap();
    let [network, nat, rule, attachment] = ["consumer", "nat", "producer", "psc"].map(|name| deployment.resource(name));
    assert_eq!(deployment.resources.len(), 4);
    assert_eq!(
        [network, nat, rule, attachment].map(|resource| resource.token.as_str()),
        [
            "gcp:compute/network:Network",
            "gcp:compute/subnetwork:Subnetwork",
            "gcp:compute/forwardingRule:ForwardingRule",
            "gcp:compute/serviceAttachment:ServiceAttachment"
        ]
    );
    assert_wire!(network.inputs, { "autoCreateSubnetworks": false });
    assert_wire!(nat.inputs, { "network": "consumer-id", "purpose": "PRIVATE_SERVICE_CONNECT", "ipCidrRange": "10.1.0.0/16" });
    assert_wire!(rule.inputs, { "loadBalancingScheme": "INTERNAL", "allPorts": true, "network": "consumer-1a2b" });
    assert_wire!(attachment.inputs, {
        "connectionPreference": "ACCEPT_MANUAL",
        "enableProxyProtocol": false,
        "natSubnets": ["nat-id"],
        "targetService": "producer-id",
        "consumerAcceptLists": [{ "networkUrl": "links/consumer", "connectionLimit": 1 }],
    });
    for (property, source) in [("natSubnets", nat), ("targetService", rule), ("consumerAcceptLists", network)] {
        assert_eq!(attachment.property_dependencies[property], [source.urn.as_str()]);
    }
    assert_eq!(attachment.version.as_deref(), pulumi_gcp::PACKAGE.version);
    assert!(attachment.version.as_ref().is_some_and(|version| version.starts_with("7.")));
    assert_eq!(rule.additional_secret_outputs, ["effectiveLabels", "pulumiLabels"]);
    assert_wire!(deployment.exports, { "link": "links/psc" });
}
