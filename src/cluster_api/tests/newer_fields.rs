//! What upstream has added with v0.15.

use serde_json::{Value, json};

use super::layouts::{items, machine_spec, merged};
use super::world::World;
use crate::cluster_api::api::{OpenStackMachine, OpenStackMachineTemplate, OpenStackServer};
use crate::cluster_api::names::CLONED_FROM;
use crate::testing::witness::text;

async fn port(world: &World, name: &str) -> Value {
    world.cloud("ports").await.into_iter().find(|port| port["name"] == name).unwrap()
}

#[tokio::test]
async fn the_primary_subnet_takes_the_balancer_and_new_machines_and_moves_nothing() {
    let mut world = World::new().await;
    let [network, first, router] = world.routed_network("given", "10.0.0.0/24").await;
    let fields = json!({"name": "more", "network_id": network, "ip_version": 4, "cidr": "10.0.1.0/24"});
    let second = world.witness.make("subnet", fields).await;
    world.witness.on_router(&router, "add_router_interface", json!({"subnet_id": second})).await;
    world.add_cluster(json!({
        "managedSubnets": [], "subnets": [{"id": first}, {"id": second}], "apiServerLoadBalancer": {},
        "primarySubnet": {"filter": {"name": "more"}},
    }));
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    world.change_cluster(json!({"primarySubnet": {"filter": null, "id": first}})).await;
    assert_eq!(world.cloud_writes().await, [""; 0]);
    world.add_machine("cp-1", json!({}));
    world.settle().await;

    assert_eq!(world.octavia("loadbalancers").await[0]["vip_subnet_id"], second);
    for (name, subnet) in [("cp-0-0", &second), ("cp-1-0", &first)] {
        let fixed = port(&world, name).await["fixed_ips"].take();
        assert_eq!(Vec::from_iter(items(&fixed).iter().map(|it| text(&it["subnet_id"]))), [subnet]);
    }
    assert_eq!(world.members().await, ["6443-cp-0", "6443-cp-1"]);

    let [_, elsewhere, _] = world.routed_network("other", "10.9.0.0/24").await;
    world.change_cluster(json!({"primarySubnet": {"id": elsewhere}})).await;
    world.fail_with("spec.primarySubnet: subnet \"other\"").await;
}

#[tokio::test]
async fn a_primary_subnet_must_be_on_a_managed_network_too() {
    let mut world = World::new().await;
    let [_, elsewhere, _] = world.routed_network("other", "10.9.0.0/24").await;
    world.add_cluster(json!({}));
    world.settle().await;
    world.change_cluster(json!({"primarySubnet": {"id": elsewhere}})).await;
    world.fail_with("spec.primarySubnet: subnet \"other\"").await;
}

#[tokio::test]
async fn a_message_names_a_moved_field_in_both_versions() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}, "apiServerFixedIP": "here"}));
    world.fail_with("is not an IP address (in v1beta2, the field is spec.apiServer.fixedIP)").await;
}

#[tokio::test]
async fn address_pairs_follow_the_template_and_those_of_others_stay() {
    let mut world = World::new().await;
    let with_pairs = |addresses: &[&str]| json!({"ports": [{"allowedAddressPairs": Vec::from_iter(addresses.iter().map(|it| json!({"ipAddress": it})))}]});
    let set_template = |world: &World, addresses: &[&str]| {
        let spec = merged(machine_spec(), with_pairs(addresses));
        world.put::<OpenStackMachineTemplate>("workers", json!({"spec": {"template": {"spec": spec}}}));
    };
    world.add_cluster(json!({}));
    set_template(&world, &["10.1.0.1", "10.1.0.2"]);
    world.add_machine("worker-0", with_pairs(&["10.1.0.1", "10.1.0.2"]));
    world.patch::<OpenStackMachine>("worker-0", json!({"metadata": {"annotations": {CLONED_FROM: "workers"}}})).await;
    world.settle().await;
    let made = port(&world, "worker-0-0").await;
    let pairs = [items(&made["allowed_address_pairs"]), &[json!({"ip_address": "10.2.0.0/24"})]].concat();
    let (path, body) =
        (format!("/v2.0/ports/{}", text(&made["id"])), json!({"port": {"allowed_address_pairs": pairs}}));
    world.witness.call("network", "PUT", &path, Some(body)).await;

    set_template(&world, &["10.1.0.2", "10.1.0.3"]);
    assert_eq!(world.plan().await.len(), 1);
    assert_eq!(world.cloud_writes().await.len(), 1);
    let now = port(&world, "worker-0-0").await["allowed_address_pairs"].take();
    let mut addresses = Vec::from_iter(items(&now).iter().map(|pair| text(&pair["ip_address"])));
    addresses.sort_unstable();
    assert_eq!(addresses, ["10.1.0.2", "10.1.0.3", "10.2.0.0/24"]);
    world.lose_statuses().await;
    assert_eq!(world.cloud_writes().await, [""; 0]);
}

#[tokio::test]
async fn a_server_takes_either_spelling_of_port_security_but_no_contradiction() {
    let mut world = World::new().await;
    let [network, ..] = world.routed_network("given", "10.0.0.0/24").await;
    let add = |world: &World, name: &str, port: Value| {
        let ports = [merged(json!({"network": {"id": network}}), port)];
        let spec = json!({"identityRef": {"name": "a", "cloudName": "a"}, "sshKeyName": "", "ports": ports});
        world.put::<OpenStackServer>(name, json!({"spec": merged(machine_spec(), spec)}));
    };
    add(&world, "open", json!({"enablePortSecurity": false}));
    world.settle().await;
    assert_eq!(port(&world, "open-0").await["port_security_enabled"], false);
    add(&world, "torn", json!({"enablePortSecurity": true, "disablePortSecurity": true}));
    world.fail_with("contradict each other").await;
}
