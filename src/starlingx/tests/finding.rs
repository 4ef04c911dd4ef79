//! Adding, claiming and recognising servers.

use serde_json::json;

use super::world::{SITE, World, assert_has, blueprint, mac, yaml};
use crate::sim::blueprint::{Bmc, Presence};
use crate::starlingx::report::Verdict;

/// Machines 2 to 4 wait to be claimed. Only 3 has a BMC, and 3 and 4 have the same serial number.
async fn rack() -> World {
    let mut system = blueprint(false);
    for (at, serial) in [(2, "SN-2"), (3, "SN-X"), (4, "SN-X")] {
        (system.machines[at].presence, system.machines[at].serial) = (Presence::Discovered, Some(serial.into()));
    }
    system.machines[3].bmc = Some(Bmc { kind: "ipmi".into(), address: "192.0.2.3".into() });
    let mut world = World::new(system).await;
    world.bring_up(1).await;
    world
}

fn seek(world: &World, name: &str, criteria: &str) {
    let overrides = yaml("{provisioningMode: dynamic, administrativeState: locked}");
    world.edit("Host", name, json!({"spec": null}));
    world.edit("Host", name, json!({"spec": {"profile": "worker", "match": yaml(criteria), "overrides": overrides}}));
}

#[tokio::test]
async fn a_server_is_claimed_by_mac_bmc_or_serial_number() {
    let mut world = rack().await;
    for (name, criteria, machine) in [
        ("by-bmc", "{boardManagement: {address: 192.0.2.3, type: ipmi}}", 3),
        ("by-serial", "{dmi: {serialNumber: sn-2, assetTag: ''}}", 2),
        ("by-mac", "{bootMAC: '52-54-00-00-0A-04'}", 4),
    ] {
        seek(&world, name, criteria);
        world.sync(name).await;
        assert_eq!(world.record(name).await["mgmt_mac"], mac(machine));
    }
}

#[tokio::test]
async fn a_criterion_that_cannot_be_checked_matches_nothing() {
    let mut world = rack().await;
    for criteria in [
        "{boardManagement: {address: 192.0.2.9}}",
        "{bootMAC: '52:54:00:00:0a:02', boardManagement: {address: 192.0.2.3}}",
        "{dmi: {serialNumber: '', assetTag: ''}}",
        "{dmi: {serialNumber: SN-2, assetTag: tag}}",
    ] {
        seek(&world, "worker-0", criteria);
        assert_has(world.pass("worker-0").await.message, "waiting for a server that fits spec.match");
    }
    assert_has(&world.warnings[0], "sysinv reports no asset tags");
    seek(&world, "worker-0", "{dmi: {serialNumber: SN-X, assetTag: ''}}");
    assert_has(world.expect("worker-0", Verdict::Refused).await, "spec.match fits 2 servers");
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_dynamic_host_waits_for_its_server_and_for_a_controller() {
    let mut world = World::new(blueprint(false)).await;
    seek(&world, "worker-0", "{bootMAC: '52:54:00:00:0a:05'}");
    assert_has(world.expect("worker-0", Verdict::Waiting).await, "a server that fits");
    world.sim.discover_machine(SITE, &mac(5)).unwrap();
    assert_eq!(world.expect("worker-0", Verdict::Waiting).await, "waiting for a controller to be enabled");
    assert!(world.status("worker-0")["id"].is_null() && world.writes().is_empty());
    world.bring_up(1).await;
    world.sync("worker-0").await;
}

#[tokio::test]
async fn another_hosts_server_is_left_alone() {
    let mut world = World::with_worker("{}").await;
    world.add("worker-9", "worker", 2, "{}");
    assert_has(world.expect("worker-9", Verdict::Refused).await, r#"this server is the host "worker-0""#);
    world.delete("worker-9");
    world.expect("worker-9", Verdict::Gone).await;
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_host_that_vanishes_comes_back_only_if_allowed_and_with_new_defaults() {
    let mut world = World::with_worker("{}").await;
    let (old, object) = (world.status("worker-0"), world.object("Host", "worker-0"));
    world.delete("worker-0");
    world.expect("worker-0", Verdict::Gone).await;
    world.writes();
    world.edit("Host", "worker-0", object);
    world.edit("Host", "worker-0", json!({"metadata": {"annotations": null}}));
    world.expect("worker-0", Verdict::Stopped).await;
    assert_eq!(world.writes(), [""; 0]);
    world.edit("Host", "worker-0", yaml(super::world::MAY_CHANGE));
    world.sync("worker-0").await;
    let new = world.status("worker-0");
    assert!(new["id"] != old["id"] && new["defaults"] != old["defaults"] && new["defaults"].is_string());
}
