//! PlatformNetworks and AddressPools, which the active controller's pass applies.

use serde_json::json;

use super::world::{World, assert_has, yaml};

fn in_sync(world: &World, kind: &str, name: &str) -> bool {
    world.object(kind, name)["status"]["inSync"] == true
}

#[tokio::test]
async fn a_network_is_made_given_a_second_pool_and_moved() {
    let mut world = World::standard(1).await;
    world.edit("AddressPool", "a4", yaml("{spec: {subnet: 192.0.2.0, prefix: 25, floatingAddress: 192.0.2.2}}"));
    world.edit("AddressPool", "a6", yaml("{spec: {subnet: 'fd01::', prefix: 64}}"));
    let network = "{spec: {type: admin, associatedAddressPools: [a4]}, status: {deploymentScope: principal, observedGeneration: 1}}";
    world.edit("PlatformNetwork", "admin", yaml(network));
    assert_has(world.preview("controller-0", false).await, "+ platform network \"admin\"");
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["POST addrpools 200", "POST networks 200"]);
    assert!(in_sync(&world, "PlatformNetwork", "admin") && in_sync(&world, "AddressPool", "a4"));
    assert_eq!(world.object("PlatformNetwork", "admin")["status"]["observedGeneration"], 1);

    world.edit("PlatformNetwork", "admin", yaml("{spec: {associatedAddressPools: [a4, a6]}}"));
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["POST addrpools 200", "POST network_addresspools 200"]);

    let moved = "{spec: {subnet: 198.51.100.0, prefix: 24, floatingAddress: 198.51.100.2,
        allocation: {ranges: [{start: 198.51.100.2, end: 198.51.100.9}]}}}";
    world.edit("AddressPool", "a4", yaml(moved));
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["PATCH addrpools 200"]);
    let pool = world.list(&["addrpools"]).await.into_iter().find(|it| it["name"] == "a4").unwrap();
    assert_eq!(json!([pool["prefix"], pool["floating_address"]]), json!([24, "198.51.100.2"]));

    world.restart();
    world.object_writes();
    world.sync("controller-0").await;
    assert_eq!((world.writes().len(), world.object_writes()), (0, 0));
}

#[tokio::test]
async fn what_upstream_leaves_alone_is_out_of_sync_and_says_why() {
    let mut world = World::standard(1).await;
    let pools = world.list(&["addrpools"]).await;
    for (kind, scope, why) in [
        ("oam", "bootstrap", "only in the scope principal"),
        ("mgmt", "principal", "only a simplex"),
        ("cluster-host", "principal", "once it is assigned"),
    ] {
        let network = world.list(&["networks"]).await.into_iter().find(|it| it["type"] == kind).unwrap();
        let pool = pools.iter().find(|it| it["uuid"] == network["pool_uuid"]).unwrap()["name"].as_str().unwrap();
        world.edit("AddressPool", pool, yaml("{spec: {subnet: 192.0.2.0, prefix: 24}}"));
        let spec = json!({"type": kind, "dynamic": network["dynamic"], "associatedAddressPools": [pool]});
        world.edit("PlatformNetwork", kind, json!({"spec": spec, "status": {"deploymentScope": scope}}));
        world.sync("controller-0").await;
        assert!(!in_sync(&world, "AddressPool", pool) && world.writes().is_empty());
        assert_has(world.object("AddressPool", pool)["status"]["delta"].as_str().unwrap(), why);
    }
}
