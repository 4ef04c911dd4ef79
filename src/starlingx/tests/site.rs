//! The machines, the system and the profiles that the tests start from.

use crate::sim::blueprint::{self, Blueprint, Machine, Presence};

pub fn mac(number: usize) -> String {
    format!("52:54:00:00:0a:{number:02x}")
}

/// Six ports `eth0` to `eth5`, and six disks `sda` to `sdf`, of which the last two are SSDs.
fn machine(number: usize, presence: Presence) -> Machine {
    let port = |at| blueprint::Port { name: format!("eth{at}"), total_vfs: 32 };
    let disk = |(at, letter)| blueprint::Disk {
        path: format!("/dev/disk/by-path/slot-{at}"),
        node: format!("/dev/sd{letter}"),
        gib: 1000,
        is_ssd: at >= 4,
    };
    let (ports, disks) = ((0..6).map(port).collect(), ('a'..='f').enumerate().map(disk).collect());
    Machine { mac: mac(number), presence, ports, disks, cores: 6, ..Machine::default() }
}

/// A duplex system with Ceph. Machine 0 is `controller-0`, and 1 to 5 are dark.
pub fn blueprint(is_all_in_one: bool) -> Blueprint {
    let data = |name: &str, kind: &str| blueprint::DataNetwork { name: name.into(), kind: kind.into(), mtu: 1400 };
    let pool = |name: &str, network: &str, prefix| blueprint::AddressPool {
        name: name.into(),
        network: network.into(),
        prefix,
    };
    let ptp = |name: &str| blueprint::PtpInterface { name: name.into(), instance: "clock0".into() };
    Blueprint {
        is_all_in_one,
        mode: "duplex".into(),
        networks: vec![blueprint::Network { name: "backup".into(), kind: "storage".into(), pool: None }],
        address_pools: vec![pool("pool4", "172.20.0.0", 24), pool("pool6", "fd20::", 64)],
        data_networks: vec![
            data("tagged0", "vlan"),
            data("tagged1", "vlan"),
            data("flat0", "flat"),
            data("tunnel0", "vxlan"),
        ],
        backend: Some(blueprint::Backend { kind: "ceph".into(), replication: 2 }),
        ptp_instances: vec!["clock0".into(), "clock1".into()],
        ptp_interfaces: vec![ptp("wire0"), ptp("wire1")],
        machines: (0..6).map(|at| machine(at, if at == 0 { Presence::Bootstrapped } else { Presence::Dark })).collect(),
        ..Blueprint::default()
    }
}

pub const PROFILES: &str = "
- {name: base, provisioningMode: static, administrativeState: unlocked, interfaces: {ethernet: [
    {name: mgmt0, class: platform, port: {name: eth0}, platformNetworks: [mgmt, cluster-host]}]}}
- {name: controller, base: base, personality: controller, interfaces: {ethernet: [
    {name: oam0, class: platform, port: {name: eth1}, platformNetworks: [oam]}]}}
- {name: worker, base: base, personality: worker}
- {name: storage, base: base, personality: storage, storage: {osds: [{function: osd, path: /dev/sdb}]}}
";
