//! A library that names an argument struct in signatures and fields. `projectIdOrNum` is required in 7.13.0 only.

use pulumi_gcp::compute::types::ServiceAttachmentConsumerAcceptListArgs;
use pulumi_gcp::compute::{ServiceAttachment, ServiceAttachmentArgs};
use pulumi_gcp::pulumi::{self, IntoInput};

struct Policy {
    consumers: Vec<ServiceAttachmentConsumerAcceptListArgs>,
}

fn consumer(project: impl IntoInput<String>) -> ServiceAttachmentConsumerAcceptListArgs {
    ServiceAttachmentConsumerAcceptListArgs::new().project_id_or_num(project).connection_limit(2)
}

fn attachment(policy: &Policy) -> ServiceAttachmentArgs {
    ServiceAttachmentArgs::new()
        .connection_preference("ACCEPT_MANUAL")
        .enable_proxy_protocol(false)
        .nat_subnets(["nat"])
        .target_service("rule")
        .consumer_accept_lists(&policy.consumers)
}

#[test]
fn the_stored_arguments_are_sent() {
    let policy = Policy { consumers: vec![consumer("billing")] };
    let deployment = pulumi::mock::Mock::new().run(|ctx| {
        ServiceAttachment::new(ctx, "psc", attachment(&policy));
        Ok(())
    });
    let sent = deployment.unwrap().resource("psc").inputs["consumerAcceptLists"].to_json();
    assert_eq!(sent, serde_json::json!([{ "projectIdOrNum": "billing", "connectionLimit": 2 }]));
}
