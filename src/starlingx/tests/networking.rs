//! Changes of interfaces that upstream gets wrong, and layouts that sysinv would refuse.

use serde_json::json;

use super::world::{MAY_CHANGE, World, assert_has, yaml};
use crate::starlingx::plan::{Facts, plan};
use crate::starlingx::profile::capture;
use crate::starlingx::report::Verdict;
use crate::starlingx::switches::Switches;
use crate::starlingx::sysinv::{Inventory, Route, System, read_hosts};

#[tokio::test]
async fn a_bond_goes_together_with_its_vlan() {
    let stack =
        "{interfaces: {bond: [{name: bond0, class: platform, members: [eth2, eth3], mode: active_standby, mtu: 9000}],
        vlan: [{name: v5, class: platform, lower: bond0, vid: 5, platformNetworks: [backup]}]}}";
    let mut world = World::with_worker(stack).await;
    world.set("worker-0", "{interfaces: null}");
    world.sync("worker-0").await;
    assert_eq!(world.writes(), ["DELETE interface_networks 204", "DELETE iinterfaces 204", "DELETE iinterfaces 204"]);
    assert_eq!(world.table("worker-0", "iinterfaces", &["iftype", "imtu"]).await, ["ethernet 1500"; 6]);
}

#[tokio::test]
async fn a_data_network_leaves_only_the_interface_that_drops_it() {
    let both = |second: &str| {
        format!("{{interfaces: {{ethernet: [{{name: a, class: pci-passthrough, port: {{name: eth2}}, dataNetworks: [flat0]}},
            {{name: b, class: pci-passthrough, port: {{name: eth3}}, dataNetworks: [{second}]}}]}}}}")
    };
    let mut world = World::with_worker(&both("flat0")).await;
    world.set("worker-0", &both(""));
    world.sync("worker-0").await;
    assert_eq!(world.table("worker-0", "interface_datanetworks", &["ifname"]).await, ["a"]);
}

#[tokio::test]
async fn two_ethernets_on_one_lower_stay_two_and_a_vf_count_can_change() {
    let mut world = World::with_worker("{}").await;
    let port = "{name: sriov0, class: pci-sriov, port: {name: eth2}, vfCount: 8}";
    let shared = |name| format!("{{name: {name}, class: data, port: {{name: dummy}}, lower: sriov0}}");
    world.edit(
        "HostProfile",
        "worker",
        yaml(&format!("{{spec: {{interfaces: {{ethernet: [{port}, {}]}}}}}}", shared("a"))),
    );
    for count in [2, 5] {
        let vf = format!("{{name: vf0, class: pci-sriov, lower: sriov0, vfCount: {count}}}");
        world.set("worker-0", &format!("{{interfaces: {{ethernet: [{}], vf: [{vf}]}}}}", shared("b")));
        world.sync("worker-0").await;
        let mut uppers = world.table("worker-0", "iinterfaces", &["ifname", "uses", "sriov_numvfs"]).await;
        uppers.retain(|line| line.contains("[sriov0]"));
        assert_eq!(uppers, ["a [sriov0] 0", "b [sriov0] 0", &format!("vf0 [sriov0] {count}")]);
    }
}

#[tokio::test]
async fn a_data_interface_takes_a_static_ipv6_address_beside_a_pool() {
    let mut world = World::with_worker(
        "{interfaces: {ethernet: [{name: data0, class: data, port: {name: eth2}, platformNetworks: [pool4]}]},
        addresses: [{interface: data0, address: 'fd09::5', prefix: 64}]}",
    )
    .await;
    assert_eq!(
        world.table("worker-0", "iinterfaces", &["ifname", "ipv4_mode", "ipv6_mode"]).await[0],
        "data0 pool static"
    );
    world.set("worker-0", "{addresses: null}");
    world.sync("worker-0").await;
    assert_eq!(
        world.table("worker-0", "iinterfaces", &["ifname", "ipv4_mode", "ipv6_mode"]).await[0],
        "data0 pool disabled"
    );
}

#[tokio::test]
async fn what_sysinv_would_refuse_is_named_and_not_begun() {
    let mut world = World::with_worker("{}").await;
    let port = |fields: &str| format!("{{interfaces: {{ethernet: [{{name: a, port: {{name: eth2}}, {fields}}}]}}}}");
    let upper = |list: &str, fields: &str| format!("{{interfaces: {{{list}: [{{name: u, {fields}}}]}}}}");
    let cores = |functions: &str| format!("{{processors: [{{node: 0, functions: [{functions}]}}]}}");
    for (overrides, problem) in [
        (
            "{interfaces: {ethernet: [{name: a, class: data, port: {name: eth9}}]}}".into(),
            r#"the host has no port "eth9""#,
        ),
        ("{interfaces: {ethernet: [{name: Data0, class: data, port: {name: eth2}}]}}".into(), "no capitals"),
        (port("class: data, dataNetworks: [absent]"), r#"the system has no data network "absent""#),
        (port("class: platform, platformNetworks: [absent]"), r#"the system has no network "absent""#),
        (port("class: platform, platformNetworks: [oam]"), "only a controller is on the oam network"),
        (port("class: platform, platformNetworks: [mgmt]"), "is on the mgmt network too"),
        (port("class: platform, dataNetworks: [flat0]"), "the class platform takes no data network"),
        (port("class: data, mtu: 1450, dataNetworks: [tunnel0]"), "needs an MTU of 1474"),
        (port("class: data, maxTxRate: 5"), "only a platform interface takes rate limits"),
        ("{interfaces: {ethernet: [{name: mgmt0, class: platform, port: {name: eth0}, platformNetworks: [mgmt], maxRxRate: 5}]}}".into(), "only a distributed cloud can limit"),
        (port("class: data, ptpInterfaces: [absent]"), r#"no PTP interface "absent""#),
        (port("class: pci-sriov"), "needs vfCount"),
        (port("class: pci-sriov, vfCount: 33"), "supports 32 VFs"),
        (upper("vlan", "class: platform, lower: u, vid: 5"), "does not lead down to a port"),
        (upper("vlan", "class: platform, lower: eth2, vid: 5, mtu: 9000"), "is above the 1500 of eth2"),
        (upper("vlan", "class: data, lower: mgmt0, vid: 5"), "a data VLAN cannot stand on the platform interface"),
        (upper("vf", "class: pci-sriov, lower: eth2, vfCount: 2"), "must have the class pci-sriov"),
        (upper("bond", "class: platform, members: [mgmt0], mode: 802.3ad"), "must have the class none or pci-sriov"),
        ("{addresses: [{interface: eth2, address: 10.9.0.5, prefix: 24}]}".into(), "of the class platform or data"),
        (
            "{routes: [{interface: eth2, subnet: 10.8.0.0, prefix: 24, gateway: 10.9.0.1}]}".into(),
            "in the gateway's subnet",
        ),
        (cores("{function: platform, count: 7}"), "node 0 has 6 cores, not 7"),
        (cores("{function: vswitch, count: 1}"), "no vswitch"),
        (
            "{memory: [{node: 1, functions: [{function: platform, pageSize: 4KB, pageCount: 256}]}]}".into(),
            "the platform needs 1000 MiB",
        ),
        ("{ptpInstances: [absent]}".into(), r#"no PTP instance "absent""#),
    ] {
        world.set("worker-0", "{interfaces: null, addresses: null, routes: null, processors: null, memory: null}");
        world.set("worker-0", &overrides);
        assert_has(world.pass("worker-0").await.message, problem);
        assert_eq!(world.writes(), [""; 0], "{overrides}");
    }
}

#[tokio::test]
async fn a_running_host_gets_a_route_and_a_rate_limit_but_no_address() {
    let mut world = World::new(super::world::blueprint(false)).await;
    let port = |rate| {
        format!("{{interfaces: {{ethernet: [{{name: a, class: platform, port: {{name: eth2}}, maxTxRate: {rate}}}]}}}}")
    };
    world.add("controller-0", "controller", 0, &port(0));
    world.edit("Host", "controller-0", yaml(MAY_CHANGE));
    world.set("controller-0", "{addresses: [{interface: a, address: 10.9.0.5, prefix: 24}]}");
    world.sync("controller-0").await;
    world.writes();
    world.set("controller-0", &port(100));
    world.set("controller-0", "{routes: [{interface: a, subnet: 10.8.0.0, prefix: 24, gateway: 10.9.0.1}]}");
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["PATCH iinterfaces 200", "POST routes 200"]);
    world.set("controller-0", "{addresses: [{interface: a, address: 10.9.0.6, prefix: 24}]}");
    assert_has(world.expect("controller-0", Verdict::Waiting).await, "someone to lock the host");
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_port_that_the_kernel_has_renamed_is_no_difference() {
    let bond = |first: &str| {
        format!(
            "{{interfaces: {{ethernet: [{{name: {first}, class: none, port: {{name: {first}}}}}],
        bond: [{{name: b, class: platform, members: [{first}, eth3], mode: active_standby}}]}}}}"
        )
    };
    let mut world = World::with_worker(&bond("eth2")).await;
    let defaults = world.status("worker-0")["defaults"].as_str().unwrap().replace("eth2", "old2");
    world.edit("Host", "worker-0", json!({"status": {"defaults": defaults}}));
    world.set("worker-0", &bond("old2"));
    world.sync("worker-0").await;
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_rate_limit_that_is_left_out_stays_and_0_removes_it() {
    let vlan = |rate| {
        format!("{{interfaces: {{vlan: [{{name: a, class: platform, lower: eth2, vid: 5, maxTxRate: {rate}}}]}}}}")
    };
    let mut world = World::with_worker(&vlan("100")).await;
    for (rate, line) in [("null", "a 100"), ("0", "a null")] {
        world.set("worker-0", &vlan(rate));
        world.sync("worker-0").await;
        assert_eq!(world.table("worker-0", "iinterfaces", &["ifname", "max_tx_rate"]).await[0], line);
    }
}

#[tokio::test]
async fn a_distributed_clouds_own_routes_stay() {
    let mut world = World::new(super::world::blueprint(false)).await;
    world.add("controller-0", "controller", 0, "{administrativeState: locked}");
    world.sync("controller-0").await;
    let sysinv = world.sysinv().await;
    let mut system = System::read(&sysinv, read_hosts(&sysinv).await.unwrap()).await.unwrap();
    let mut inventory = Inventory::read(&sysinv, &system.hosts[0]).await.unwrap();
    let profile = capture(&inventory, &system);
    for (name, network) in [("mgmt0", "10.1.0.0"), ("oam0", "10.2.0.0")] {
        let interface_uuid = inventory.interfaces.iter().find(|it| it.ifname == name).unwrap().uuid.clone();
        inventory.routes.push(Route {
            interface_uuid,
            ifname: name.into(),
            network: network.into(),
            ..Route::default()
        });
    }
    for (role, removed) in [("", &["10.1.0.0", "10.2.0.0"][..]), ("subcloud", &["10.2.0.0"])] {
        system.info.distributed_cloud_role = role.into();
        let (switches, login) = (&Switches::default(), None);
        let (name, profile, inventory, system) = ("controller-0", &profile, &inventory, &system);
        let plan = plan(Facts {
            name,
            profile,
            stated: profile,
            inventory,
            system,
            switches,
            login,
            may_send_password: false,
            may_lock: true,
        });
        assert_eq!(plan.steps.iter().map(|it| it.change.name.split('/').next().unwrap()).collect::<Vec<_>>(), removed);
    }
}

#[tokio::test]
async fn the_mtu_that_an_unlock_imposes_is_no_difference_unless_another_is_stated() {
    let mut world =
        World::new(crate::sim::blueprint::Blueprint { backend: None, ..super::world::blueprint(false) }).await;
    let jumbo = "{spec: {interfaces: {ethernet: [{name: mgmt0, class: platform, port: {name: eth0}, mtu: 9000},
        {name: oam0, class: platform, port: {name: eth1}, platformNetworks: [oam]}]}}}";
    world.edit("HostProfile", "controller", yaml(jumbo));
    world.bring_up(2).await;
    let (port, own) = (
        "ethernet: [{name: eth0, class: none, port: {name: eth0}, platformNetworks: []}]",
        "name: m, class: platform, platformNetworks: [mgmt, cluster-host]",
    );
    for (at, upper) in [
        format!("bond: [{{{own}, members: [eth0], mode: active_standby}}]"),
        format!("vlan: [{{{own}, lower: eth0, vid: 5}}]"),
    ]
    .iter()
    .enumerate()
    {
        let name = format!("worker-{at}");
        world.add(&name, "worker", 2 + at, &format!("{{interfaces: {{{port}, {upper}}}}}"));
        world.sync(&name).await;
        assert_eq!(world.table(&name, "iinterfaces", &["ifname", "imtu"]).await[6], "m 9000");
    }
    world.add(
        "worker-2",
        "worker",
        4,
        "{interfaces: {ethernet: [{name: mgmt0, class: platform, port: {name: eth0}, mtu: 4000}]}}",
    );
    assert_has(
        world.expect("worker-2", Verdict::Refused).await,
        "mtu 4000 does not last: each unlock gives it the MTU",
    );
}
