use crate::cli::{blueprints, documents};
use crate::sim::blueprint::{Blueprint, Presence};

const API: &str = "apiVersion: starlingx.windriver.com/v1";

/// Each is a kind, a name and the inside of its spec.
async fn blueprint(objects: &[(&str, &str, &str)]) -> Blueprint {
    let text = |(kind, name, spec): &(_, _, _)| {
        format!("{{{API}, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
    };
    let text = objects.iter().map(text).collect::<Vec<_>>().join("\n---\n");
    blueprints(documents("the test", &text).unwrap()).await.unwrap().remove("default").unwrap()
}

#[tokio::test]
async fn a_worker_gets_its_marks_and_its_hardware_and_a_controller_to_find_it() {
    let profile = "personality: worker, rootDevice: /dev/disk/by-path/root, interfaces: {
        bond: [{name: bond0, class: none, members: [eth1, eth0], mode: active_standby}],
        vlan: [{name: data0, class: data, lower: eth2, vid: 6},
          {name: mgmt0, class: platform, lower: bond0, vid: 5, platformNetworks: [mgmt]}]},
        storage: {osds: [{function: journal, path: /dev/sda}], volumeGroups: [{name: nova-local,
          physicalVolumes: [{type: partition, path: /dev/disk/by-path/root-part5, size: 900}]}]}";
    let host = "profile: p, match: {dmi: {serialNumber: S1, assetTag: A1}, boardManagement: {address: '2001:DB8::1'}}";
    let system = blueprint(&[("HostProfile", "p", profile), ("Host", "w", host)]).await;
    let [controller, worker] = &system.machines[..] else { panic!("{system:#?}") };
    assert_eq!((controller.presence, worker.presence), (Presence::Bootstrapped, Presence::Discovered));
    assert_ne!(controller.mac, worker.mac);
    assert_eq!((worker.serial.as_deref(), &*worker.bmc.as_ref().unwrap().address), (Some("S1"), "2001:db8::1"));
    assert_eq!(worker.ports.iter().map(|port| &port.name).collect::<Vec<_>>(), ["eth1", "eth0", "eth2"]);
    let disks: Vec<_> = worker.disks.iter().map(|disk| (&*disk.node, disk.is_ssd, disk.gib / 2 > 900)).collect();
    assert_eq!(disks, [("/dev/sdb", false, true), ("/dev/sda", true, true)]);
    assert_eq!((system.is_all_in_one, &*system.mode, system.backend.unwrap().replication), (false, "duplex", 2));
}

#[tokio::test]
async fn the_other_kinds_outrank_what_the_profiles_suggest() {
    let system = blueprint(&[
        ("Host", "controller-0", "profile: lost"),
        (
            "System",
            "s",
            "vswitchType: ovs-dpdk, storage: {backends: [{type: lvm}, {type: ceph-rook, replicationFactor: 3}]}",
        ),
        ("PlatformNetwork", "mgmt", "type: mgmt, associatedAddressPools: [six]"),
        ("PlatformNetwork", "old", "type: storage, subnet: 192.0.2.0, prefix: 25"),
        ("AddressPool", "six", "subnet: 'fd00::', prefix: 64"),
    ])
    .await;
    let backend = system.backend.unwrap();
    assert_eq!((&*system.vswitch_type, &*backend.kind, backend.replication), ("ovs-dpdk", "ceph-rook", 3));
    let networks: Vec<_> = system.networks.iter().map(|it| (&*it.name, &*it.kind, it.pool.as_deref())).collect();
    assert_eq!(networks, [("mgmt", "mgmt", Some("six")), ("old", "storage", None)]);
    assert_eq!(
        system.address_pools.iter().map(|it| (&*it.name, it.prefix)).collect::<Vec<_>>(),
        [("old", 25), ("six", 64)]
    );
}
