//! A cluster's bastion.

use serde_json::{Value, json};

use super::layouts::{condition, machine_spec, merged};
use super::world::World;
use crate::cluster_api::api::OpenStackServer;
use crate::cluster_api::names::SPEC_HASH;
use crate::sim::{Effect, Fault};

const SERVER: &str = "blue-bastion";

async fn bastion(world: &mut World) -> Value {
    world.settle().await;
    world.cluster()["status"]["bastion"].take()
}

#[tokio::test]
async fn it_is_replaced_when_its_spec_changes_and_for_nothing_else() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.settle().await;
    let without = world.witness.contents().await;
    world.change_cluster(json!({"bastion": {"spec": machine_spec(), "availabilityZone": "az3"}})).await;
    let first = bastion(&mut world).await;
    assert_eq!(
        [&first["name"], &first["state"], &world.cloud("servers").await[0]["OS-EXT-AZ:availability_zone"]],
        [SERVER, "ACTIVE", "az3"]
    );

    // A hash that is absent.
    let hash = world.get::<OpenStackServer>(SERVER)["metadata"]["annotations"][SPEC_HASH].take();
    world.change_cluster(json!({"identityRef": {"name": "rotated"}})).await;
    world.patch::<OpenStackServer>(SERVER, json!({"metadata": {"annotations": {SPEC_HASH: null}}})).await;
    assert_eq!(bastion(&mut world).await, first);
    let server = world.get::<OpenStackServer>(SERVER);
    assert_eq!(
        [&server["metadata"]["annotations"][SPEC_HASH], &server["spec"]["identityRef"]["name"]],
        [&hash, &json!("rotated")]
    );

    let mut before = first.clone();
    for (flavor, keeps_hash) in [("m1.medium", true), ("m1.large", false)] {
        if !keeps_hash {
            world.patch::<OpenStackServer>(SERVER, json!({"metadata": {"annotations": {SPEC_HASH: null}}})).await;
        }
        world.change_cluster(json!({"bastion": {"spec": {"flavor": flavor}}})).await;
        let now = bastion(&mut world).await;
        assert!(now["id"] != before["id"] && now["floatingIP"] == first["floatingIP"], "{now}");
        assert_eq!(world.cloud("servers").await.len(), 1);
        before = now;
    }

    world.change_cluster(json!({"bastion": {"enabled": false}})).await;
    assert_eq!(bastion(&mut world).await, Value::Null);
    assert_eq!(world.witness.contents().await, without);
}

#[tokio::test]
async fn the_users_floating_ip_takes_the_place_of_ours_and_stays() {
    let mut world = World::new().await;
    world.witness.make("floatingip", json!({"floating_network_id": world.public().await})).await;
    let given = world.witness.contents().await;
    let theirs = &given["floatingips"][0]["floating_ip_address"];
    world.add_cluster(json!({"bastion": {"spec": machine_spec()}}));
    let first = bastion(&mut world).await;
    // Only an administrator may choose a new address. The bastion keeps the one that it has.
    world.change_cluster(json!({"bastion": {"floatingIP": "192.0.2.1"}})).await;
    world.fail_with("403").await;
    assert!(
        world
            .cloud("floatingips")
            .await
            .iter()
            .any(|it| it["floating_ip_address"] == first["floatingIP"] && it["port_id"].is_string())
    );
    world.change_cluster(json!({"bastion": {"floatingIP": theirs}})).await;
    assert_eq!(bastion(&mut world).await, merged(first, json!({"floatingIP": theirs})));
    assert_eq!(world.cloud("floatingips").await.len(), 2);
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn one_that_fails_says_why_and_the_cluster_is_ready_all_the_same() {
    let mut world = World::new().await;
    world.add_cluster(json!({"bastion": {"spec": merged(machine_spec(), json!({"flavor": "none-such"}))}}));
    world.fail_with("OpenStackServer \"blue-bastion\": spec.flavor: no flavor matches").await;
    let cluster = world.cluster();
    assert_eq!(["Ready", "BastionReady"].map(|kind| &condition(&cluster, kind)["status"]), ["True", "False"]);
}

#[tokio::test]
async fn new_credentials_reach_one_that_is_being_removed() {
    let mut world = World::new().await;
    world.add_cluster(json!({"bastion": {"spec": machine_spec()}}));
    world.settle().await;
    world.sim.inject(Fault::new(Effect::status(403)).method("DELETE").path_contains("/servers"));
    world.change_cluster(json!({"bastion": {"enabled": false}, "identityRef": {"name": "repaired"}})).await;
    world.fail_with("403").await;
    assert_eq!(world.get::<OpenStackServer>(SERVER)["spec"]["identityRef"]["name"], "repaired");
}
