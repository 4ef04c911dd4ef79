//! From a blueprint to the system that it describes.

use std::collections::BTreeSet;

use ipnet::IpNet;
use serde_json::json;

use super::hosts::FIRST_CONTROLLER;
use super::inventory::{Ceph, DataNetwork, Host, Network, Pool, System};
use super::networking::NO_MAC;
use super::ptp;
use super::wire::{bad, mac_of};
use crate::blueprint::{self, Blueprint, Machine, Presence};
use crate::record::new_id;
use crate::reply::Outcome;

/// The networks that every system has, each with the name and the range of its pool.
const BUILT_IN: [(&str, &str, &str); 4] = [
    ("mgmt", "management", "192.168.204.0"),
    ("pxeboot", "pxeboot", "169.254.202.0"),
    ("oam", "oam", "10.10.10.0"),
    ("cluster-host", "cluster-host-subnet", "192.168.206.0"),
];

impl System {
    pub(super) fn bootstrap(blueprint: &Blueprint) -> Outcome<Self> {
        let mode = blueprint.mode.as_str();
        refuse_if!(!matches!(mode, "simplex" | "duplex" | "duplex-direct"), "there is no system mode {mode:?}");
        refuse_if!(mode == "simplex" && !blueprint.is_all_in_one, "a simplex system must be all-in-one");
        let (networks, pools) = networks(blueprint)?;
        let (ptp_instances, ptp_interfaces) = ptp::of(blueprint)?;
        let mut system = Self {
            uuid: new_id(),
            name: blueprint.name.clone(),
            is_all_in_one: blueprint.is_all_in_one,
            mode: mode.into(),
            vswitch_type: blueprint.vswitch_type.clone(),
            networks,
            pools,
            data_networks: (1..).zip(&blueprint.data_networks).map(|(id, it)| DataNetwork::of(id, it)).collect(),
            ceph: blueprint.backend.as_ref().map(Ceph::of).transpose()?,
            ptp_instances,
            ptp_interfaces,
            machines: machines(blueprint)?,
            hosts: Vec::new(),
            last_host_id: 0,
            is_held: false,
            chore: None,
        };
        let machines = system.machines.clone();
        for machine in machines.iter().filter(|it| it.presence == Presence::Bootstrapped) {
            refuse_if!(!system.hosts.is_empty(), "only one machine can be the bootstrapped one");
            system.add_first_controller(machine)?;
        }
        machines.iter().filter(|it| it.presence == Presence::Discovered).for_each(|it| system.discover(it));
        Ok(system)
    }

    /// Adds the nameless record of a machine that has asked for an address.
    pub(super) fn discover(&mut self, machine: &Machine) {
        self.last_host_id += 1;
        let mut host = Host::new(self.last_host_id, &machine.mac);
        host.fields.set("serialid", machine.serial.clone());
        if let Some(bmc) = &machine.bmc {
            host.set(json!({"bm_type": bmc.kind, "bm_ip": bmc.address}));
        }
        self.hosts.push(host);
    }

    fn add_first_controller(&mut self, machine: &Machine) -> Outcome<()> {
        self.discover(machine);
        let (subfunctions, root) = (self.controller_subfunctions(), machine.disks.first().map(|disk| &disk.path));
        let host = &mut self.hosts[0];
        host.is_active = true;
        // Its management network is on `lo`, which has no MAC address.
        host.set(json!({
            "hostname": FIRST_CONTROLLER, "personality": "controller", "subfunctions": subfunctions,
            "mgmt_mac": NO_MAC, "invprovision": "provisioning", "boot_device": root, "rootfs_device": root,
        }));
        if machine.bmc.is_none() {
            host.fields.set("bm_type", "none");
        }
        self.add_own_monitor(0);
        self.boot(0);
        self.add_loopback(0)
    }
}

fn machines(blueprint: &Blueprint) -> Outcome<Vec<Machine>> {
    let mut seen = BTreeSet::new();
    let checked = |machine: &Machine| {
        let mac = mac_of(&machine.mac)?;
        refuse_if!(!seen.insert(mac.clone()), "two machines have the MAC address {mac}");
        refuse_if!(machine.ports.is_empty() || machine.disks.is_empty(), "machine {mac} needs a port and a disk");
        let has_cpus = (1..=64).contains(&machine.sockets) && (1..=1024).contains(&machine.cores);
        refuse_if!(!has_cpus, "machine {mac} must have 1 to 64 sockets of 1 to 1024 cores");
        let mut sizes = machine.disks.iter().map(|disk| disk.gib).chain([machine.memory_gib]);
        refuse_if!(sizes.any(|gib| gib > 1 << 20), "machine {mac} has a disk or memory of more than 1 PiB");
        Ok(Machine { mac, ..machine.clone() })
    };
    blueprint.machines.iter().map(checked).collect()
}

fn networks(blueprint: &Blueprint) -> Outcome<(Vec<Network>, Vec<Pool>)> {
    let pool = |name: &str, network: &str, prefix| {
        let range = network.parse().ok().and_then(|ip| IpNet::new(ip, prefix).ok());
        let range = range.ok_or_else(|| bad(format!("pool {name:?} has no valid range in {network}/{prefix}")))?;
        Outcome::Ok(Pool { uuid: new_id(), name: name.into(), range: range.trunc(), settings: Default::default() })
    };
    let mut pools = BUILT_IN.iter().map(|(_, name, network)| pool(name, network, 24)).collect::<Outcome<Vec<_>>>()?;
    for blueprint::AddressPool { name, network, prefix } in &blueprint.address_pools {
        let given = pool(name, network, *prefix)?;
        match pools.iter_mut().find(|it| it.name == *name) {
            Some(existing) => *existing = given,
            None => pools.push(given),
        }
    }
    let built_in = BUILT_IN.iter().map(|(name, ..)| match blueprint.networks.iter().rfind(|it| it.name == *name) {
        Some(given) => given.clone(),
        None => blueprint::Network { name: (*name).into(), kind: (*name).into(), pool: None },
    });
    let mut networks = Vec::<Network>::new();
    for blueprint::Network { name, kind, pool: given } in built_in.chain(blueprint.networks.iter().cloned()) {
        if networks.iter().any(|it| it.name == name) {
            continue;
        }
        let own = BUILT_IN.iter().find(|it| it.0 == name).map(|it| it.1);
        let named = |wanted: &str| pools.iter().position(|it| it.name == wanted);
        let at = [given.as_deref(), Some(&name), own].into_iter().flatten().find_map(named).unwrap_or(pools.len());
        if at == pools.len() {
            pools.push(pool(&name, &format!("100.64.{}.0", networks.len()), 24)?);
        }
        networks.push(Network::new(networks.len() + 1, &name, &kind, pools[at].clone()));
    }
    Ok((networks, pools))
}
