//! The program under mocks, with no cluster.

use pulumi::mock::Mock;
use pulumi::{Value, map};

use super::*;

/// Names each object, as the provider does.
fn cluster() -> Mock {
    let mock = Mock::new().secret_config("password", "hunter2");
    mock.on_resource(|it| Ok(Value::new(map! { "metadata" => map! { "name" => format!("{}-1", it.name) } })))
}

#[test]
fn the_password_is_secret_and_reaches_the_pods_only_by_name() {
    let deployment = cluster().run(program).unwrap();
    assert!(deployment.resource_of::<Secret>("database").inputs["stringData"].is_secret());
    let pod = &deployment.resource_of::<Deployment>("web").inputs["spec"]["template"]["spec"];
    assert_eq!(pod["containers"][0]["envFrom"][1]["secretRef"]["name"], "database-1");
}

#[test]
fn the_service_selects_the_pods() {
    let deployment = cluster().run(program).unwrap();
    let labels = &deployment.resource_of::<Deployment>("web").inputs["spec"]["template"]["metadata"]["labels"];
    assert_eq!(labels["app"], "shop");
    assert_eq!(&deployment.resource_of::<Service>("web").inputs["spec"]["selector"], labels);
}

#[test]
fn only_a_stack_with_a_gateway_has_a_route() {
    assert_eq!(cluster().run(program).unwrap().resources_of::<HttpRoute>().count(), 0);
    let deployment = cluster().config("gateway", "public").run(program).unwrap();
    let spec = &deployment.resource_of::<HttpRoute>("web").inputs["spec"];
    assert_eq!(spec["parentRefs"][0]["name"], "public");
    assert_eq!(spec["rules"][0]["backendRefs"][0]["name"], "web-1");
}
