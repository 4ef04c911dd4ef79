//! The chain, the merge, validation and the defaults.

use serde_json::{Value, json};

use super::world::{World, assert_has, blueprint, yaml};
use crate::starlingx::report::{Again, Verdict};

#[tokio::test]
async fn a_cycle_of_bases_is_named() {
    let mut world = World::new(blueprint(false)).await;
    world.add("controller-0", "controller", 0, "{}");
    world.edit("HostProfile", "base", yaml("{spec: {base: controller}}"));
    let report = world.pass("controller-0").await;
    assert_eq!(report.message, "the base profiles form a cycle: controller -> base -> controller");
    assert_eq!((report.again, &world.status("controller-0")["delta"]), (Again::OnChange, &json!(report.message)));
    world.edit("HostProfile", "base", yaml("{spec: {base: absent}}"));
    assert_has(world.pass("controller-0").await.message, r#"the base of "base": there is no HostProfile "absent""#);
    assert!(world.sim.requests().is_empty());
}

#[tokio::test]
async fn a_bad_profile_is_refused_before_any_request() {
    let mut world = World::new(blueprint(false)).await;
    for (overrides, problem) in [
        (
            "{interfaces: {vlan: [{name: mgmt0, class: platform, lower: eth2, vid: 5}]}}",
            r#"the name "mgmt0" is given more than once"#,
        ),
        (
            "{interfaces: {ethernet: [{name: oam0, class: none, port: {name: eth5}}]}}",
            r#"the name "oam0" is given more than once"#,
        ),
        (
            "{interfaces: {ethernet: [{name: lo0, class: none, port: {name: lo}}]}}",
            "if its name or its port is lo, both must be",
        ),
        ("{addresses: [{interface: oam0, address: 10.0.0.256, prefix: 24}]}", r#""10.0.0.256" is not an IP address"#),
        ("{addresses: [{interface: oam0, address: 10.0.0.2, prefix: 64}]}", "cannot have a prefix of 64"),
        ("{routes: [{interface: oam0, subnet: 10.0.0.1, prefix: 24, gateway: 10.1.0.1}]}", "host bits are set"),
        ("{routes: [{interface: oam0, subnet: 10.0.0.0, prefix: 24, gateway: 'fd00::1'}]}", "the other IP family"),
        ("{bootMAC: CONTROLLER0MAC}", "is not a MAC address"),
        ("{provisioningMode: dynamic}", "spec.match is required"),
        ("{personality: worker}", r#"a worker cannot be "controller-0""#),
        ("{processors: [{node: 0, functions: [{function: platform, count: 1}]}]}", "needs the worker subfunction"),
        ("{memory: [{node: 0, functions: [{function: vm, pageSize: 4KB, pageCount: 1}]}]}", "in pages of 4KB"),
        ("{boardManagement: {type: ipmi}}", "boardManagement.address is required"),
        ("{storage: {monitor: {size: 20}}}", "needs the personality worker"),
        (
            "{storage: {volumeGroups: [{name: a, physicalVolumes: [{type: partition, path: /dev/sda}]}]}}",
            "needs a size",
        ),
    ] {
        world.edit("Host", "controller-0", json!({"spec": null}));
        world.add("controller-0", "controller", 0, overrides);
        assert_has(world.expect("controller-0", Verdict::Invalid).await, problem);
    }
    assert!(world.sim.requests().is_empty());
}

#[tokio::test]
async fn layers_merge_by_key_and_an_empty_list_clears() {
    let mut world = World::with_worker("{}").await;
    let lower = "{spec: {labels: {a: base, b: base}, location: hall, interfaces: {
        ethernet: [{name: data0, class: data, mtu: 9000, port: {name: eth2}, dataNetworks: [tagged0, flat0]}],
        vlan: [{name: v5, class: platform, lower: mgmt0, vid: 5}]}}}";
    world.edit("HostProfile", "worker", yaml(lower));
    world.set(
        "worker-0",
        "{labels: {b: own}, interfaces: {vlan: [],
        ethernet: [{name: renamed, class: data, port: {name: eth2}, dataNetworks: [tagged1]}]}}",
    );
    world.sync("worker-0").await;
    assert_eq!(world.table("worker-0", "labels", &["label_key", "label_value"]).await, ["a base", "b own"]);
    assert_eq!(
        world.table("worker-0", "interface_datanetworks", &["ifname", "datanetwork_name"]).await,
        ["renamed tagged1"]
    );
    let interfaces = world.table("worker-0", "iinterfaces", &["ifname", "imtu"]).await;
    assert_eq!(interfaces[4..], ["mgmt0 1500", "renamed 9000"]);
    assert_eq!(world.record("worker-0").await["location"]["locn"], "hall");
}

#[tokio::test]
async fn defaults_are_captured_once_before_the_first_change_and_a_dropped_setting_returns_to_them() {
    let mut world = World::new(blueprint(true)).await;
    let before = world.record("controller-0").await["console"].clone();
    world.add("controller-0", "controller", 0, "{administrativeState: locked, console: tty7, labels: {a: b}}");
    world.edit("Host", "controller-0", yaml(super::world::MAY_CHANGE));
    world.sync("controller-0").await;
    let defaults = world.status("controller-0")["defaults"].clone();
    let captured: Value = serde_json::from_str(defaults.as_str().unwrap()).unwrap();
    assert_eq!((&captured["console"], &captured["labels"]), (&before, &Value::Null));
    world.set("controller-0", "{console: null, labels: null}");
    world.sync("controller-0").await;
    assert_eq!(world.record("controller-0").await["console"], before);
    assert!(world.rows("controller-0", "labels").await.is_empty());
    assert_eq!(world.status("controller-0")["defaults"], defaults);
}

#[tokio::test]
async fn what_only_the_defaults_have_gives_way_to_the_profile() {
    let found = "{interfaces: {ethernet: [{name: data0, class: data, port: {name: eth2}}],
          vlan: [{name: v5, class: data, lower: data0, vid: 5}]},
        addresses: [{interface: data0, address: 10.9.0.5, prefix: 24}],
        routes: [{interface: data0, subnet: 10.8.0.0, prefix: 24, gateway: 10.9.0.1}],
        memory: [{node: 1, functions: [{function: vm, pageSize: 2MB, pageCount: 512}]}]}";
    let mut world = World::with_worker(found).await;
    world.edit("Host", "worker-0", json!({"status": null}));
    world.sync("worker-0").await;
    world.set("worker-0", "{interfaces: null, addresses: null, routes: null, memory: null}");
    world.sync("worker-0").await;
    assert_eq!(world.writes(), [""; 0], "the defaults now hold all of it");
    world.set(
        "worker-0",
        "{interfaces: {vlan: null, bond: [{name: data0, class: data, members: [eth2, eth3], mode: active_standby}]},
        addresses: [{interface: data0, address: 10.7.0.5, prefix: 24}],
        memory: [{node: 0, functions: [{function: vm, pageSize: 1GB, pageCount: 2}]}]}",
    );
    world.sync("worker-0").await;
    assert_eq!(
        world.table("worker-0", "imemorys", &["vm_hugepages_nr_2M_pending", "vm_hugepages_nr_1G_pending"]).await,
        ["0 0", "0 2"]
    );
    assert_eq!(world.table("worker-0", "iinterfaces", &["ifname", "uses"]).await[0], "data0 [eth2,eth3]");
    world.set("worker-0", "{addresses: []}");
    world.sync("worker-0").await;
    assert!(world.rows("worker-0", "routes").await.is_empty());
}

#[tokio::test]
async fn no_spelling_is_a_difference_that_lasts() {
    let overrides =
        "{bootMAC: '52:54:00:00:0A:02', bootDevice: /dev/sda, rootDevice: /dev/disk/by-path/slot-0, hwSettle: '00',
        processors: [{node: 1, functions: [{function: platform, count: 0}, {function: application, count: 3}]}],
        memory: [{node: 0, functions: [{function: platform, pageSize: 4KB, pageCount: 2000001}]}],
        interfaces: {ethernet: [{name: data0, class: data, port: {name: eth2}}]},
        addresses: [{interface: data0, address: 'FD00:0:0::0005', prefix: 64}],
        storage: {volumeGroups: [{name: nova-local, physicalVolumes: [{type: disk, path: /dev/sdb}]}]}}";
    let mut world = World::with_worker(overrides).await;
    world.set("worker-0", "{bootDevice: /dev/disk/by-path/slot-0, rootDevice: /dev/sda,
        storage: {volumeGroups: [{name: nova-local, physicalVolumes: [{type: disk, path: /dev/disk/by-path/slot-1}]}]}}");
    world.sync("worker-0").await;
    assert_eq!(world.writes(), [""; 0]);
    assert_has(world.table("worker-0", "addresses", &["address"]).await.join(" "), "fd00::5");
    world.set(
        "controller-0",
        "{memory: [{node: 0, functions: [{function: platform, pageSize: 4KB, pageCount: 3072000}]}]}",
    );
    assert_has(world.preview("controller-0", false).await, "-> 12000");
}

#[tokio::test]
async fn unreadable_defaults_are_named_and_kept() {
    let mut world = World::standard(1).await;
    world.edit("Host", "controller-0", json!({"status": {"defaults": r#"{"labels": 7}"#}}));
    assert_has(world.expect("controller-0", Verdict::Invalid).await, "status.defaults cannot be read: labels: ");
    assert_eq!(world.status("controller-0")["defaults"], r#"{"labels": 7}"#);
}

#[tokio::test]
async fn platform_memory_that_sysinv_has_raised_above_the_default_is_no_difference() {
    let mut world = World::new(blueprint(true)).await;
    world.add("controller-0", "controller", 0, "{storage: {osds: [{function: osd, path: /dev/sdb}]}}");
    world.sync("controller-0").await;
    let defaults = world.status("controller-0")["defaults"].as_str().unwrap().to_owned();
    let smaller = defaults.replace(&(10_000 * 256).to_string(), "256");
    assert_ne!(smaller, defaults);
    world.edit("Host", "controller-0", json!({"status": {"defaults": smaller}}));
    world.sync("controller-0").await;
}
