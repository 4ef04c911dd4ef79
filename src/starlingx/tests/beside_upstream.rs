//! What upstream leaves on a system, and what its users count on.

use serde_json::json;

use super::world::{SITE, World, assert_has, blueprint, yaml};
use crate::sim::blueprint::{Blueprint, Network};
use crate::starlingx::report::Verdict;
use crate::starlingx::sysinv;

#[tokio::test]
async fn a_host_that_is_locked_for_maintenance_stays_so_under_upstreams_leftover_annotation() {
    let mut world = World::standard(2).await;
    world.edit(
        "Host",
        "controller-1",
        yaml("{metadata: {annotations: {deployment-manager/reconcile-after-insync: 'true'}}}"),
    );
    world.by_hand("controller-1", "action", "lock").await.unwrap();
    assert_has(world.expect("controller-1", Verdict::Stopped).await, "a value other than \"true\"");
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_factory_installed_system_is_captured_again_and_finalized() {
    let mut world = World::standard(1).await;
    world.label_by_hand("controller-0", "from-the-factory").await;
    world.set("controller-0", "{location: site}");
    world.edit(
        "ConfigMap",
        "factory-install",
        json!({"data": {"factory-installed": "true", "oam-reconciled-updated": "true"}}),
    );
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["PATCH ihosts 200"]);
    assert_has(world.status("controller-0")["defaults"].as_str().unwrap(), "from-the-factory");
    let expected = json!({
        "factory-installed": "true", "factory-config-finalized": "true", "oam-reconciled-updated": "false",
        "controller-0-reconciled-updated": "false", "controller-0-default-updated": "true",
    });
    assert_eq!(world.object("ConfigMap", "factory-install")["data"], expected);
    world.set("controller-0", "{location: elsewhere}");
    world.expect("controller-0", Verdict::Stopped).await;
}

#[tokio::test]
async fn the_fields_for_lvm_csi_and_ovs_are_applied() {
    let mut world = World::with_worker(
        "{storage: {volumeGroups: [{name: csi, lvmFunction: lvm-csi, lvmType: thin, physicalVolumes: [{type: disk, path: /dev/sdb}]}]},
          interfaces: {ethernet: [{name: sriov0, class: pci-sriov, port: {name: eth2}, vfCount: 4},
            {name: ovs0, class: platform, lower: sriov0, port: {name: dummy}, ovsAccess: true}]}}",
    )
    .await;
    assert!(world.table("worker-0", "iinterfaces", &["ifname", "ovs_access"]).await.contains(&"ovs0 true".into()));
    let groups = world.table("worker-0", "ilvgs", &["lvm_vg_name", "capabilities"]).await;
    assert_eq!(groups[1], "csi {lvm_function:lvm-csi,lvm_type:thin}");

    world.edit("Host", "controller-0", yaml(super::world::MAY_CHANGE));
    for size in [20, 30] {
        let group = format!("{{name: cgts-vg, lvmFunction: lvm-csi, lvmPoolSize: {size}, physicalVolumes: []}}");
        world.set("controller-0", &format!("{{storage: {{volumeGroups: [{group}]}}}}"));
        world.sync("controller-0").await;
        assert_eq!(world.rows("controller-0", "ilvgs").await[0]["capabilities"]["lvm_pool_size"], size);
    }
}

#[tokio::test]
async fn a_field_of_a_newer_crd_blocks_by_name() {
    let mut world = World::standard(1).await;
    world.set("controller-0", "{interfaces: {ethernet: [{name: a, class: data, port: {name: eth3}, channels: 4}]}}");
    assert_has(world.expect("controller-0", Verdict::Invalid).await, "spec.overrides.interfaces.ethernet[0].channels");
    world.set("controller-0", "{interfaces: null}");
    world.edit("HostProfile", "base", yaml("{spec: {later: {a: b}}}"));
    assert_has(world.expect("controller-0", Verdict::Invalid).await, "HostProfile \"base\" sets spec.later");
    assert_eq!(json!([world.status("controller-0")["inSync"], world.writes()]), json!([false, []]));
}

#[tokio::test]
async fn in_the_scope_principal_the_admin_network_needs_no_lock() {
    let networks = vec![Network { name: "admin".into(), kind: "admin".into(), pool: None }];
    let mut world = World::new(Blueprint { networks, ..blueprint(false) }).await;
    let on = |[a, b]: [&str; 2]| {
        let port = |name, port, networks| {
            format!("{{name: {name}, class: platform, port: {{name: {port}}}, platformNetworks: [{networks}]}}")
        };
        format!("{{interfaces: {{ethernet: [{}, {}]}}}}", port("a", "eth3", a), port("b", "eth4", b))
    };
    world.add("controller-0", "controller", 0, &on(["admin", ""]));
    world.sync("controller-0").await;
    let applied = r#"{"status": {"deploymentScope": "principal"}}"#;
    world.edit("Host", "controller-0", json!({"metadata": {"annotations": {super::super::host::AS_APPLIED: applied}}}));
    world.writes();
    world.set("controller-0", &on(["", "admin"]));
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["DELETE interface_networks 204", "POST interface_networks 200"]);
}

#[tokio::test]
async fn only_the_systems_own_namespace_gets_past_a_stale_address() {
    let mut world = World::new(blueprint(false)).await;
    // Bound, so that nobody else gets the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    world.use_secret(&format!("http://{}/v3", socket.local_addr().unwrap()));
    world.settings.local_keystone = Some(world.sim.auth_url().replace("http://", ""));
    world.copy("Secret", "system-endpoint", "deployment");
    let cx = world.context("controller-0");
    assert!(sysinv::connect(&cx, SITE).await.is_err());
    assert_eq!(sysinv::read_hosts(&sysinv::connect(&cx, "deployment").await.unwrap()).await.unwrap().len(), 1);
}
