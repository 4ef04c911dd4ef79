//! The tables in `tables/` go straight to the router, and to the real sysinv. What needs a server is in `served`.

mod embedded;
mod neighbours;
mod served;
mod table;

use super::inventory::System;
use crate::blueprint::*;

macro_rules! tables {
    ($($name:ident),+) => {
        const TABLES: &[&str] = &[$(stringify!($name)),+];
        $(#[test]
        fn $name() {
            table::run(&[stringify!($name)], &mut embedded::Embedded::default());
        })+
    };
}

tables!(wire, hosts, actions, compute, interfaces, addressing, volumes, ceph);

/// Its MAC address ends in `0a:0N`.
fn machine(number: u8, presence: Presence) -> Machine {
    let port = |(name, total_vfs): (&str, _)| Port { name: name.into(), total_vfs };
    let disk = |(letter, gib, is_ssd)| Disk {
        path: format!("/dev/disk/by-path/ata-{letter}"),
        node: format!("/dev/sd{letter}"),
        gib,
        is_ssd,
    };
    Machine {
        mac: format!("08:00:27:00:0a:0{number}"),
        presence,
        serial: Some(format!("SN{number}")),
        ports: [("eth0", 0), ("eth1", 0), ("eth2", 0), ("eth3", 0), ("pf0", 16)].map(port).into(),
        disks: [('a', 500, false), ('b', 100, false), ('c', 100, false), ('d', 10, true)].map(disk).into(),
        cores: 4,
        ..Machine::default()
    }
}

/// An all-in-one simplex with five dark machines, as these words change it.
fn blueprint(words: &str) -> Blueprint {
    let network = |kind: &str| Network { name: kind.into(), kind: kind.into(), pool: None };
    let data_network = |kind: &str| DataNetwork { name: format!("{kind}0"), kind: kind.into(), mtu: 1500 };
    let presence = |number| if number == 0 { Presence::Bootstrapped } else { Presence::Dark };
    let mut it = Blueprint {
        networks: vec![network("storage")],
        address_pools: vec![AddressPool { name: "tunnels".into(), network: "10.9.0.0".into(), prefix: 24 }],
        data_networks: ["flat", "vlan", "vxlan"].map(data_network).into(),
        ptp_instances: vec!["ptp1".into(), "ptp2".into()],
        ptp_interfaces: vec![PtpInterface { name: "ptpif1".into(), instance: "ptp1".into() }],
        machines: (0..6).map(|number| machine(number, presence(number))).collect(),
        ..Blueprint::default()
    };
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("simplex", _) => {}
            ("duplex", _) => it.mode = "duplex".into(),
            ("standard", _) => (it.mode, it.is_all_in_one) = ("duplex".into(), false),
            ("vswitch", _) => it.vswitch_type = "ovs-dpdk".into(),
            ("admin", _) => it.networks.push(network("admin")),
            ("discovered", _) => it.machines.push(machine(9, Presence::Discovered)),
            (kind, replication) => {
                it.backend = Some(Backend { kind: kind.into(), replication: replication.parse().unwrap() });
            }
        }
    }
    it
}

#[test]
fn a_blueprint_that_cannot_be_is_refused_with_its_fault() {
    type Spoil = fn(&mut Blueprint);
    let cases: [(Spoil, &str); 10] = [
        (|it| it.mode = "triplex".into(), "no system mode"),
        (|it| it.is_all_in_one = false, "must be all-in-one"),
        (|it| it.address_pools[0].prefix = 33, "no valid range"),
        (|it| it.backend = Some(Backend { kind: "lvm".into(), replication: 1 }), "no storage backend"),
        (|it| it.ptp_instances.clear(), "no PTP instance"),
        (|it| it.machines[1].mac = "CHANGE-ME".into(), "not a MAC address"),
        (|it| it.machines[1].mac = it.machines[0].mac.to_uppercase(), "two machines"),
        (|it| it.machines[1].presence = Presence::Bootstrapped, "only one machine"),
        (|it| it.machines[1].disks.clear(), "needs a port and a disk"),
        (|it| it.machines[1].sockets = 0, "1 to 64 sockets"),
    ];
    for (spoil, fault) in cases {
        let mut it = blueprint("simplex");
        spoil(&mut it);
        let message = System::bootstrap(&it).err().expect(fault).message;
        assert!(message.contains(fault), "{message}");
    }
}
