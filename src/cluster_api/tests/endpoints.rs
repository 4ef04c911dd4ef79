//! The API's endpoint in each of its forms, and who owns its floating IP.

use serde_json::{Value, json};

use super::layouts::{items, merged};
use super::world::World;
use crate::cluster_api::api::OpenStackMachine;
use crate::sim::{Effect, Fault};
use crate::testing::witness::text;

async fn users_address(world: &World) -> String {
    world.witness.make("floatingip", json!({"floating_network_id": world.public().await})).await;
    text(&world.cloud("floatingips").await[0]["floating_ip_address"]).into()
}

/// The user's address stays, however it is given. A name stays a name.
#[tokio::test]
async fn each_form_gives_its_endpoint_and_leaves_the_users_address() {
    let mut world = World::new().await;
    let theirs = users_address(&world).await;
    let given = world.witness.contents().await;
    let (balanced, private) = (json!({"apiServerLoadBalancer": {}}), json!({"disableAPIServerFloatingIP": true}));
    let at = |host: &str| json!({"controlPlaneEndpoint": {"host": host, "port": 8443}});
    let fixed = merged(private.clone(), json!({"apiServerFixedIP": "10.6.0.9", "apiServerPort": 443}));
    for (spec, host, port, new_addresses) in [
        (json!({"apiServerFloatingIP": theirs}), &*theirs, 6443, 0),
        (at(&theirs), &theirs, 8443, 0),
        (merged(balanced.clone(), at(&theirs)), &theirs, 8443, 0),
        (merged(balanced.clone(), json!({"apiServerFloatingIP": theirs})), &theirs, 6443, 0),
        (merged(balanced.clone(), at("localhost")), "localhost", 8443, 1),
        (fixed.clone(), "10.6.0.9", 443, 0),
        (merged(fixed.clone(), json!({"disableExternalNetwork": true})), "10.6.0.9", 443, 0),
        (merged(balanced.clone(), fixed), "10.6.0.9", 443, 0),
        (merged(merged(balanced, private.clone()), at("10.6.0.8")), "10.6.0.8", 8443, 0),
        (merged(private, at("api.example.com")), "api.example.com", 8443, 0),
    ] {
        world.story = spec.to_string();
        world.add_cluster(spec.clone());
        world.add_machine("cp-0", json!({}));
        world.settle().await;
        let (cluster, addresses) = (world.cluster(), world.cloud("floatingips").await);
        assert_eq!(cluster["spec"]["controlPlaneEndpoint"], json!({"host": host, "port": port}), "{spec}");
        assert_eq!(addresses.len(), 1 + new_addresses, "{spec}");
        let is_attached = addresses.iter().any(|it| it["floating_ip_address"] == *theirs && it["port_id"].is_string());
        assert_eq!(is_attached, host == theirs, "{spec}");
        if let Some(vip) = cluster["status"]["apiServerLoadBalancer"]["internalIP"].as_str() {
            assert_eq!(
                (vip == host, world.members().await),
                (host.starts_with("10."), vec![format!("{port}-cp-0")]),
                "{spec}"
            );
        }
        world.assert_deletable(&given).await;
    }
}

#[tokio::test]
async fn a_cluster_with_no_way_to_an_endpoint_says_so() {
    let mut world = World::new().await;
    world.add_cluster(json!({"disableAPIServerFloatingIP": true}));
    world.fail_with("spec.controlPlaneEndpoint: give it, apiServerFixedIP or apiServerLoadBalancer").await;
    assert_eq!(world.cluster()["status"]["ready"], false);
}

#[tokio::test]
async fn the_floating_ip_outlives_the_machine_that_holds_it() {
    let mut world = World::new().await;
    world.add_cluster(json!({}));
    ["cp-0", "cp-1"].iter().for_each(|name| world.add_machine(name, json!({})));
    world.settle().await;
    let host = world.cluster()["spec"]["controlPlaneEndpoint"]["host"].take();
    let holds = |world: &World, name| {
        items(&world.get::<OpenStackMachine>(name)["status"]["addresses"])
            .contains(&json!({"type": "ExternalIP", "address": host}))
    };
    assert_eq!([holds(&world, "cp-0"), holds(&world, "cp-1")], [true, false]);
    world.delete::<OpenStackMachine>("cp-0").await;
    world.settle().await;
    assert!(holds(&world, "cp-1"));
    assert_eq!(
        world.cloud("floatingips").await.iter().map(|it| &it["floating_ip_address"]).collect::<Vec<_>>(),
        [&host]
    );
}

/// The field case of an association that fails.
#[tokio::test]
async fn an_address_that_cannot_be_attached_is_kept_and_not_leaked() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.sim.inject(Fault::new(Effect::status(400)).method("PUT").path_contains("/floatingips"));
    for _ in 0..2 {
        world.lose_statuses().await;
        world.fail_with("400").await;
    }
    let addresses = world.cloud("floatingips").await;
    assert_eq!((addresses.len(), &addresses[0]["port_id"]), (1, &Value::Null));
    assert_eq!(world.cluster()["status"]["apiServerLoadBalancer"]["ip"], addresses[0]["floating_ip_address"]);
    world.assert_deletable(&given).await;
}
