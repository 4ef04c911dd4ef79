//! Machines and their servers.

use std::time::Duration;

use serde_json::{Value, json};

use super::layouts::{CLUSTER, condition, items};
use super::world::World;
use crate::cluster_api::api::core::Machine;
use crate::cluster_api::api::{OpenStackCluster, OpenStackMachine, OpenStackServer};
use crate::cluster_api::names::{MANAGED_BY, WATCH_FILTER_LABEL};
use crate::sim::{Effect, Fault, Service};
use crate::testing::witness::text;

const NAME: &str = "worker-0";

async fn with_worker(changes: Value) -> World {
    let mut world = World::new().await;
    world.add_cluster(json!({"tags": ["of-cluster", "both"]}));
    world.add_machine(NAME, changes);
    world.settle().await;
    world
}

fn reason(world: &World) -> Value {
    condition(&world.get::<OpenStackMachine>(NAME), "Ready")["reason"].clone()
}

#[tokio::test]
async fn it_waits_for_its_cluster_and_its_bootstrap_data_and_then_reports_its_server() {
    let mut world = World::new().await;
    world.add_cluster(json!({"tags": ["of-cluster", "both"]}));
    world.patch::<OpenStackCluster>(CLUSTER, json!({"metadata": {"annotations": {MANAGED_BY: ""}}})).await;
    world.add_machine(
        NAME,
        json!({"tags": ["both", "own"], "identityRef": {"name": "own", "cloudName": "c", "region": "RegionOne"}}),
    );
    world.patch::<Machine>(NAME, json!({"spec": {"bootstrap": {"dataSecretName": null}}})).await;
    world.settle().await;
    assert_eq!(reason(&world), "WaitingForClusterInfrastructure");

    // Whoever manages the cluster fills in its status.
    let [network, ..] = world.routed_network("theirs", "10.0.0.0/24").await;
    world
        .patch::<OpenStackCluster>(
            CLUSTER,
            json!({"status": {"ready": true, "network": {"id": network, "name": "theirs"}}}),
        )
        .await;
    world.settle().await;
    assert_eq!(reason(&world), "WaitingForBootstrapData");

    world.patch::<Machine>(NAME, json!({"spec": {"bootstrap": {"dataSecretName": "bootstrap"}}})).await;
    world.settle().await;
    let (machine, server) = (world.get::<OpenStackMachine>(NAME), world.cloud("servers").await.remove(0));
    assert_eq!(machine["spec"]["providerID"], format!("openstack://RegionOne/{}", text(&server["id"])));
    assert_eq!([&machine["status"]["ready"], &machine["status"]["initialization"]["provisioned"]], [true, true]);
    let addresses = json!([{"type": "InternalIP", "address": server["addresses"]["theirs"][0]["addr"]}, {"type": "InternalDNS", "address": NAME}]);
    assert_eq!((&machine["status"]["addresses"], text(&server["OS-EXT-AZ:availability_zone"])), (&addresses, "az2"));
    assert_eq!(world.get::<OpenStackServer>(NAME)["spec"]["tags"], json!(["both", "own", "of-cluster"]));
}

#[tokio::test]
async fn ports_keep_their_addresses_and_get_groups_only_where_they_can_have_them() {
    let mut world = World::new().await;
    let [own, extra] = [
        world.witness.make("security_group", json!({"name": "own"})).await,
        world.witness.make("security_group", json!({"name": "extra"})).await,
    ];
    let [side, subnet, _] = world.routed_network("side", "10.0.0.0/24").await;
    let ports = json!([
        {"network": {"filter": {"name": "k8s-clusterapi-cluster-team-blue"}}, "fixedIPs": [{"ipAddress": "10.6.0.77"}]},
        {"disablePortSecurity": true},
        {"network": {"id": side}, "fixedIPs": [{"subnet": {"id": subnet}, "ipAddress": "10.0.0.88"}], "securityGroups": [{"id": own}]},
    ]);
    world.add_cluster(json!({}));
    world.add_machine(NAME, json!({"ports": ports, "securityGroups": [{"id": extra}]}));
    world.settle().await;
    let (all, managed) =
        (world.cloud("ports").await, text(&world.cluster()["status"]["workerSecurityGroup"]["id"]).to_owned());
    for (index, address, mut groups) in
        [(0, Some("10.6.0.77"), vec![&*managed, &extra]), (1, None, vec![]), (2, Some("10.0.0.88"), vec![&own, &extra])]
    {
        let port = all.iter().find(|port| port["name"] == format!("{NAME}-{index}")).unwrap();
        let mut present: Vec<_> = items(&port["security_groups"]).iter().map(text).collect();
        [&mut present, &mut groups].into_iter().for_each(|list| list.sort_unstable());
        assert!(present == groups && address.is_none_or(|it| port["fixed_ips"][0]["ip_address"] == it), "{port}");
    }
    assert_eq!(world.get::<OpenStackMachine>(NAME)["spec"]["ports"], ports);
}

#[tokio::test]
async fn novas_fault_reaches_the_machine_and_goes_when_the_server_is_back() {
    let mut world = with_worker(json!({})).await;
    let id = text(&world.get::<OpenStackMachine>(NAME)["status"]["instanceID"]).to_owned();
    let failure = |world: &World| world.get::<OpenStackMachine>(NAME)["status"]["failureMessage"].take();
    world.sim.set_server_status(&id, "ERROR", Some("Quota exceeded for cores")).unwrap();
    world.settle().await;
    assert_eq!([reason(&world), failure(&world)], ["InstanceStateError", "Quota exceeded for cores"]);

    // The health check decides about a machine that has been a node.
    world.patch::<Machine>(NAME, json!({"status": {"nodeRef": {"name": NAME}}})).await;
    world.settle().await;
    assert_eq!([reason(&world), failure(&world)], [json!("InstanceStateError"), Value::Null]);
    world.sim.set_server_status(&id, "ACTIVE", None).unwrap();
    world.settle().await;
    assert_eq!(reason(&world), Value::Null);
}

#[tokio::test]
async fn a_lookup_that_fails_before_the_first_boot_shows_on_the_machine() {
    let mut world = World::new().await;
    world.add_cluster(json!({}));
    world.add_machine(NAME, json!({"image": {"filter": {"name": "none-such"}}}));
    world.fail_with("no image matches").await;
    let machine = world.get::<OpenStackMachine>(NAME);
    assert_eq!(condition(&machine, "Ready")["message"], "spec.image.filter: no image matches name=\"none-such\"");
    assert_eq!(machine["status"]["failureReason"], Value::Null);
}

#[tokio::test]
async fn it_gets_no_second_server_when_its_first_is_deleted() {
    let mut world = with_worker(json!({})).await;
    world.delete::<OpenStackServer>(NAME).await;
    world.fail_with("and is not made again").await;
    assert_eq!((reason(&world), world.cloud("servers").await.len()), (json!("InstanceDeleted"), 0));
    assert_eq!(world.get::<OpenStackMachine>(NAME)["status"]["failureReason"], "UpdateError");
}

#[tokio::test]
async fn new_credentials_and_the_watch_filter_reach_its_server() {
    let mut world = with_worker(json!({})).await;
    world.change_cluster(json!({"identityRef": {"name": "rotated"}})).await;
    world.patch::<OpenStackMachine>(NAME, json!({"metadata": {"labels": {WATCH_FILTER_LABEL: "mine"}}})).await;
    assert_eq!(world.cloud_writes().await, [""; 0]);
    let server = world.get::<OpenStackServer>(NAME);
    assert_eq!(
        [&server["spec"]["identityRef"]["name"], &server["metadata"]["labels"][WATCH_FILTER_LABEL]],
        ["rotated", "mine"]
    );

    let own = json!({"name": "own", "cloudName": "openstack", "region": "RegionOne"});
    world.patch::<OpenStackMachine>(NAME, json!({"spec": {"identityRef": own}})).await;
    world.settle().await;
    let reference = world.get::<OpenStackServer>(NAME)["spec"]["identityRef"].take();
    assert_eq!([&reference["name"], &reference["region"]], [&json!("own"), &Value::Null]);
}

#[tokio::test]
async fn a_namesake_that_is_not_its_server_is_neither_used_nor_deleted() {
    let mut world = with_worker(json!({})).await;
    world.patch::<OpenStackServer>(NAME, json!({"metadata": {"ownerReferences": null, "labels": null}})).await;
    world.fail_with("exists, and is not this object's").await;
    world.delete::<OpenStackMachine>(NAME).await;
    world.settle().await;
    assert_eq!((world.get::<OpenStackMachine>(NAME), world.cloud("servers").await.len()), (Value::Null, 1));
}

#[tokio::test]
async fn a_copy_of_a_servers_manifest_does_not_inherit_its_instance() {
    let mut world = with_worker(json!({})).await;
    let (original, before) = (world.get::<OpenStackServer>(NAME), world.witness.contents().await);
    let metadata = json!({"annotations": original["metadata"]["annotations"]});
    world.put::<OpenStackServer>("copy", json!({"metadata": metadata, "spec": original["spec"]}));
    world.settle().await;
    assert_eq!(world.cloud("servers").await.len(), 2);
    world.delete::<OpenStackServer>("copy").await;
    world.settle().await;
    assert_eq!(world.witness.contents().await, before);
}

#[tokio::test]
async fn a_running_machine_stays_ready_while_the_cloud_cannot_be_asked() {
    let mut world = with_worker(json!({})).await;
    world.sim.inject(Fault::new(Effect::html(503)).service(Service::Nova));
    world.fail_with("503").await;
    let ready = |object: Value| condition(&object, "Ready")["status"].clone();
    assert_eq!(
        [ready(world.get::<OpenStackServer>(NAME)), ready(world.get::<OpenStackMachine>(NAME))],
        ["False", "True"]
    );
}

#[tokio::test]
async fn a_port_with_no_network_is_on_the_clusters_as_upstreams_would_be() {
    let mut world = World::new().await;
    let [_, subnet, _] = world.routed_network("side", "10.0.0.0/24").await;
    world.add_cluster(json!({}));
    world.add_machine(NAME, json!({"ports": [{"fixedIPs": [{"subnet": {"id": subnet}}]}]}));
    world.settle().await;
    let port = world.cloud("ports").await.into_iter().find(|port| port["name"] == format!("{NAME}-0")).unwrap();
    assert_eq!(port["network_id"], world.cluster()["status"]["network"]["id"]);
    assert!(world.warnings.iter().any(|it| it.contains("fixedIPs has no effect")), "{:?}", world.warnings);
}

#[tokio::test]
async fn an_empty_filter_for_a_group_is_refused() {
    let mut world = World::new().await;
    world.add_cluster(json!({}));
    world.add_machine(NAME, json!({"securityGroups": [{"filter": {}}]}));
    world.fail_with("this would match every group").await;
    assert_eq!(world.cloud("servers").await.len(), 0);
}

#[tokio::test]
async fn a_network_without_port_security_names_the_setting_to_change() {
    let mut world = World::new().await;
    let [network, ..] = world.routed_network("open", "10.0.0.0/24").await;
    let change = json!({"network": {"port_security_enabled": false}});
    world.witness.call("network", "PUT", &format!("/v2.0/networks/{network}"), Some(change)).await;
    world.add_cluster(json!({"managedSubnets": null, "network": {"id": network}}));
    world.add_machine(NAME, json!({}));
    world.fail_with("has port security off").await;
    assert!(text(&condition(&world.get::<OpenStackMachine>(NAME), "Ready")["message"]).contains("disablePortSecurity"));
}

#[tokio::test]
async fn a_deletion_that_a_dead_hypervisor_has_lost_is_sent_again() {
    let mut world = with_worker(json!({})).await;
    let id = text(&world.get::<OpenStackMachine>(NAME)["status"]["instanceID"]).to_owned();
    world.sim.lose_server_deletion(&id, Duration::from_secs(90)).unwrap();
    world.delete::<OpenStackMachine>(NAME).await;
    world.settle().await;
    assert_eq!((world.get::<OpenStackMachine>(NAME), world.cloud("servers").await.len()), (Value::Null, 0));
}
