//! A cluster's network, and what is and is not the cluster's.

use serde_json::{Value, json};

use super::layouts::{CLUSTER, condition};
use super::world::World;
use crate::cluster_api::api::OpenStackCluster;
use crate::cluster_api::api::core::Cluster;
use crate::cluster_api::names::{DELETE_FOR_MOVE, MANAGED_BY, PROJECT};
use crate::sim::{Effect, Fault, Options};
use crate::testing::witness::text;

#[tokio::test]
async fn a_managed_network_gets_every_field_and_only_its_name_servers_change() {
    let mut world = World::new().await;
    world.sim.grant_gateway_role().unwrap();
    let given = world.witness.contents().await;
    let pools = json!([{"start": "10.6.0.50", "end": "10.6.0.60"}]);
    world.add_cluster(json!({
        "managedSubnets": [{"cidr": "10.6.0.0/24", "dnsNameservers": ["192.0.2.1"], "allocationPools": pools}],
        "networkMTU": 1400, "disablePortSecurity": true, "controlPlaneAvailabilityZones": ["az2"],
        "externalRouterIPs": [{"fixedIP": "203.0.113.77", "subnet": {"filter": {"cidr": "203.0.113.0/24"}}}],
    }));
    world.add_machine("worker-0", json!({}));
    world.settle().await;
    let (network, status) = (world.cloud("networks").await.remove(0), world.cluster()["status"].take());
    assert_eq!(
        [&network["name"], &network["mtu"], &network["port_security_enabled"]],
        [&json!("k8s-clusterapi-cluster-team-blue"), &json!(1400), &json!(false)]
    );
    assert_eq!(world.cloud("subnets").await[0]["allocation_pools"], pools);
    assert_eq!(status["router"]["ips"], json!(["203.0.113.77"]));
    assert_eq!(
        status["failureDomains"],
        json!({"az1": {"controlPlane": false}, "az2": {"controlPlane": true}, "az3": {"controlPlane": false}})
    );
    assert_eq!((&status["ready"], &status["initialization"]["provisioned"]), (&json!(true), &json!(true)));

    world.change_cluster(json!({"managedSubnets": [{"cidr": "10.6.0.0/24", "dnsNameservers": ["192.0.2.2"]}]})).await;
    assert_eq!(world.cloud_writes().await.len(), 1);
    assert_eq!(world.cloud("subnets").await[0]["dns_nameservers"], json!(["192.0.2.2"]));
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn what_the_user_brings_is_used_and_left() {
    let mut world = World::new().await;
    let [network, subnet, router] = world.routed_network("mine", "10.0.0.0/24").await;
    let given = world.witness.contents().await;
    let by_name = json!({"filter": {"name": "mine"}});
    for spec in [
        json!({"managedSubnets": null, "network": by_name, "router": by_name}),
        json!({"managedSubnets": null, "subnets": [by_name], "router": {"id": router}}),
        json!({"router": by_name, "tags": ["t"]}),
    ] {
        world.add_cluster(spec.clone());
        world.add_machine("cp-0", json!({}));
        world.settle().await;
        let status = world.cluster()["status"].take();
        let is_theirs = status["network"]["id"] == *network && status["network"]["subnets"][0]["id"] == *subnet;
        assert_eq!(
            (is_theirs, text(&status["router"]["id"])),
            (spec.get("managedSubnets").is_some(), &*router),
            "{spec}"
        );
        world.lose_statuses().await;
        world.assert_deletable(&given).await;
    }
}

#[tokio::test]
async fn a_filter_that_fails_names_its_field_and_never_fails_a_ready_cluster() {
    let mut world = World::new().await;
    world.add_cluster(json!({"managedSubnets": null, "subnets": [{"filter": {"name": "mine"}}]}));
    world.fail_with("spec.subnets[0]: no subnet matches name=\"mine\"").await;
    assert_eq!(world.cluster()["status"]["failureReason"], "UpdateError");
    let [_, subnet, _] = world.routed_network("mine", "10.0.0.0/24").await;
    world.settle().await;

    world.routed_network("mine", "10.1.0.0/24").await;
    world.settle().await;
    assert_eq!(world.cluster()["status"]["network"]["subnets"][0]["id"], *subnet);
    world.sim.inject(Fault::new(Effect::status(500)).path_contains("/subnets"));
    world.fail_with("500").await;
    let cluster = world.cluster();
    assert_eq!((&cluster["status"]["ready"], &cluster["status"]["failureReason"]), (&json!(true), &Value::Null));
    assert_eq!(
        [&condition(&cluster, "Ready")["severity"], &condition(&cluster, "NetworkReady")["status"]],
        ["Warning", "False"]
    );
    world.sim.clear_faults();
    world.settle().await;
    assert_eq!(condition(&world.cluster(), "Ready")["status"], "True");
}

#[tokio::test]
async fn clusters_whose_resources_have_the_same_names_keep_apart() {
    let mut world = World::new().await;
    let spec = json!({"apiServerLoadBalancer": {}});
    world.namespace = "a-b".into();
    world.add_cluster_named("c", spec.clone());
    world.settle().await;
    let first = world.witness.contents().await;
    world.namespace = "a".into();
    world.add_cluster_named("b-c", spec);
    world.settle().await;
    assert_eq!((world.cloud("networks").await.len(), world.cloud("loadbalancers").await.len()), (2, 2));
    world.lose_statuses().await;
    world.assert_deletable(&first).await;
}

/// The sweep shows that tags are repaired after a crash.
#[tokio::test]
async fn a_cloud_without_tags_gets_a_warning() {
    let mut world =
        World::with(Options { without_extensions: vec!["standard-attr-tag".into()], ..Options::default() }).await;
    world.add_cluster(json!({"tags": ["t"]}));
    world.round_once().await;
    assert_eq!(world.cluster()["status"]["ready"], true);
    assert!(
        world.warnings.contains(&"this cloud's Neutron keeps no tags, so no router gets any".into()),
        "{:?}",
        world.warnings
    );
}

#[tokio::test]
async fn another_projects_credentials_make_nothing_and_delete_nothing() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.add_cluster(json!({}));
    world.settle().await;
    let tie = world.cluster()["metadata"]["annotations"][PROJECT].take();
    world.patch::<OpenStackCluster>(CLUSTER, json!({"metadata": {"annotations": {PROJECT: "other/RegionOne"}}})).await;
    world.delete_all().await;
    world.sim.take_requests();
    world.fail_with("but the resources are in other/RegionOne").await;
    assert!(world.sim.requests().iter().all(|request| !request.is_write()));
    world.patch::<OpenStackCluster>(CLUSTER, json!({"metadata": {"annotations": {PROJECT: tie}}})).await;
    world.assert_deletable(&given).await;

    // Upstream's cluster has no annotation, and its network shows where it is.
    world.add_cluster(json!({}));
    world
        .patch::<OpenStackCluster>(
            CLUSTER,
            json!({"status": {"ready": true, "network": {"id": "elsewhere", "name": "n"}}}),
        )
        .await;
    world.fail_with("the cluster's network elsewhere is not in project").await;
    assert_eq!(world.witness.contents().await, given);
}

#[tokio::test]
async fn a_deletion_names_a_guest_and_leaves_it_its_router() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.add_cluster(json!({}));
    world.settle().await;
    let guest = world
        .witness
        .make("port", json!({"name": "guest", "network_id": world.cluster()["status"]["network"]["id"]}))
        .await;
    world.delete_all().await;
    world.fail_with(&format!("is still in use by port \"guest\" ({guest})")).await;
    assert!(world.cloud("ports").await.iter().any(|port| port["device_owner"] == "network:router_interface"));
    world.witness.call("network", "DELETE", &format!("/v2.0/ports/{guest}"), None).await;
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn a_cluster_that_is_unowned_paused_or_managed_by_others_is_left_alone() {
    let mut world = World::new().await;
    for (own, cores) in [
        (json!({"metadata": {"ownerReferences": null}}), json!({})),
        (json!({"metadata": {"annotations": {MANAGED_BY: "terraform"}}}), json!({})),
        (json!({"metadata": {"annotations": {DELETE_FOR_MOVE: ""}}}), json!({})),
        (json!({}), json!({"spec": {"paused": true}})),
    ] {
        world.add_cluster(json!({}));
        world.patch::<OpenStackCluster>(CLUSTER, own.clone()).await;
        world.patch::<Cluster>(CLUSTER, cores).await;
        assert_eq!(world.settle().await, [], "{own}");
    }
}

#[tokio::test]
async fn a_field_with_no_effect_raises_a_warning() {
    let mut world = World::new().await;
    world.add_cluster(json!({"network": {"id": "n"}, "apiServerFixedIP": "10.6.0.5"}));
    world.settle().await;
    world.warnings.sort();
    world.warnings.dedup();
    let fields: Vec<_> = world.warnings.iter().map(|warning| warning.split(" has no effect").next().unwrap()).collect();
    assert_eq!(fields, ["spec.apiServerFixedIP", "spec.network"]);
}
