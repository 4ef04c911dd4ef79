//! Which interface is on which platform network or data network.

use serde_json::{Value, json};

use super::{CONTROLLER_0, CONTROLLER_1, FLOATING, NO_MAC};
use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::hosts::FIRST_CONTROLLER;
use crate::sysinv::inventory::{Assignment, Host, Interface, System, family, find, position};
use crate::sysinv::wire::{Fields, as_bad};

/// The networks that a host is on at most once, and on which a controller has an address set aside.
const SINGLE: [&str; 6] = ["mgmt", "oam", "cluster-host", "pxeboot", "storage", "admin"];
const VXLAN_OVERHEAD: i64 = 74;

impl System {
    /// Needs no lock. An interface without a class becomes `platform` even if the request is then refused.
    pub(in crate::sysinv) fn assign_network(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["interface_uuid", "network_uuid"])?;
        let (at, index) = self.find_interface(given.required("interface_uuid")?)?;
        let network = position(&self.networks, given.required("network_uuid")?)?;
        self.hosts[at].interfaces[index].class.get_or_insert_with(|| "platform".into());
        let (kind, range) = (self.networks[network].kind.clone(), self.networks[network].pool.range);
        self.check_network(&self.hosts[at], &self.hosts[at].interfaces[index], &kind, &self.networks[network].uuid)?;

        let host = &mut self.hosts[at];
        if matches!(kind.as_str(), "mgmt" | "oam" | "cluster-host" | "admin") {
            host.make_static(index, family(range.addr()));
        }
        let mac = &host.interfaces[index].mac;
        if kind == "mgmt" && host.name() == FIRST_CONTROLLER && mac != NO_MAC {
            host.fields.set("mgmt_mac", mac.as_str());
        }
        Ok(self.connect(at, index, network))
    }

    fn check_network(&self, host: &Host, it: &Interface, kind: &str, uuid: &str) -> Outcome<()> {
        let name = &it.name;
        refuse_if!(
            !matches!(it.class(), "platform" | "pci-sriov"),
            "A {} interface takes no platform network.",
            it.class()
        );
        let is_for_workloads = matches!(kind, "data" | "pci-sriov" | "pci-passthrough");
        refuse_if!(409 => is_for_workloads, "A {kind} network cannot be assigned.");
        let is_repeated = host.networks.iter().any(|other| other.interface == it.uuid && other.network == uuid);
        refuse_if!(is_repeated, "{name} is on that network already.");
        if let Some(other) = host.interface_on(kind).filter(|_| SINGLE.contains(&kind)) {
            refuse_if!(other.uuid != it.uuid, "{} is on the {kind} network already.", other.name);
        }
        for other in host.network_kinds(it) {
            let is_inner = |kind| matches!(kind, "mgmt" | "cluster-host");
            let clashes =
                [(kind, other), (other, kind)].into_iter().any(|(a, b)| a == "pxeboot" || (a == "oam" && is_inner(b)));
            refuse_if!(clashes, "{name} cannot be on both the {other} and the {kind} network.");
        }
        refuse_if!(
            matches!(kind, "oam" | "admin") && !host.is("controller"),
            "Only a controller is on the {kind} network."
        );
        let is_balanced = it.bond_mode.as_deref() == Some("balanced");
        refuse_if!(is_balanced && matches!(kind, "mgmt" | "admin"), "A balanced bond cannot carry the {kind} network.");
        if kind == "cluster-host" && !host.is("controller") {
            let mut theirs = self.hosts.iter().filter(|it| it.is("controller")).filter_map(|it| it.interface_on(kind));
            refuse_if!(!theirs.any(|it| it.class() == "platform"), "No controller is on the {kind} network yet.");
        }
        Ok(())
    }

    /// Records an assignment, and gives the interface the host's address on that network.
    pub(super) fn connect(&mut self, at: usize, index: usize, network: usize) -> Value {
        let (host, network) = (&self.hosts[at], &self.networks[network]);
        let set_aside = |place| network.pool.addresses_from(place).next();
        let address = match (network.kind.as_str(), host.is("controller")) {
            (kind, _) if !SINGLE.contains(&kind) => None,
            (_, true) if self.is_simplex() => set_aside(FLOATING),
            (_, true) => set_aside(if host.name() == FIRST_CONTROLLER { CONTROLLER_0 } else { CONTROLLER_1 }),
            ("pxeboot", false) => None,
            (_, false) => self.free_address(&network.pool),
        };
        let assignment = Assignment {
            uuid: new_id(),
            interface: host.interfaces[index].uuid.clone(),
            network: network.uuid.clone(),
            network_id: network.id,
            name: network.name.clone(),
            kind: network.kind.clone(),
            pool: Some(network.pool.uuid.clone()),
        };
        let view = host.network_view(&assignment);
        self.hosts[at].add_pool_address(&assignment.interface, &network.pool, address);
        self.hosts[at].networks.push(assignment);
        view
    }

    /// Needs no lock. The network's address goes; the address mode and the routes stay.
    pub(in crate::sysinv) fn unassign_network(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.networks, id)?;
        let gone = self.hosts[at].networks.remove(index);
        self.hosts[at].addresses.retain(|it| it.interface != gone.interface || it.pool != gone.pool);
        Ok(())
    }

    /// An interface without a class becomes `data` even if the request is then refused.
    pub(in crate::sysinv) fn assign_data_network(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["interface_uuid", "datanetwork_uuid"])?;
        let (at, index) = self.find_interface(given.required("interface_uuid")?)?;
        let network = find(&self.data_networks, given.required("datanetwork_uuid")?).map_err(as_bad)?;
        self.check_lock_for_data_network(at, index)?;
        let host = &mut self.hosts[at];
        // The rule against two data interfaces on one network sees the class as it was.
        let was_data = host.interfaces[index].class() == "data";
        host.interfaces[index].class.get_or_insert_with(|| "data".into());
        let (it, name) = (&host.interfaces[index], &network.name);
        refuse_if!(it.class() == "platform", "A platform interface takes no data network.");
        let needed = network.mtu + if network.kind == "vxlan" { VXLAN_OVERHEAD } else { 0 };
        refuse_if!(it.mtu < needed, "The data network {name} needs an MTU of {needed}.");
        refuse_if!(
            it.kind == "vlan" && network.kind == "vlan",
            "A VLAN interface cannot be on the VLAN network {name}."
        );
        for other in host.data_networks.iter().filter(|other| other.network == network.uuid) {
            let other = host.interface(&other.interface)?;
            let clashes = other.uuid == it.uuid || (was_data && other.class() == "data");
            refuse_if!(clashes, "{} is on the data network {name} already.", other.name);
        }
        let assignment = Assignment {
            uuid: new_id(),
            interface: it.uuid.clone(),
            network: network.uuid.clone(),
            network_id: network.id,
            name: name.clone(),
            kind: network.kind.clone(),
            pool: None,
        };
        let view = host.data_network_view(&assignment);
        host.data_networks.push(assignment);
        Ok(view)
    }

    pub(in crate::sysinv) fn unassign_data_network(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.data_networks, id)?;
        let host = &self.hosts[at];
        self.check_lock_for_data_network(at, position(&host.interfaces, &host.data_networks[index].interface)?)?;
        self.hosts[at].data_networks.remove(index);
        Ok(())
    }

    fn check_lock_for_data_network(&self, at: usize, index: usize) -> Outcome<()> {
        let host = &self.hosts[at];
        if self.is_simplex() && host.interfaces[index].is_sriov() {
            Ok(())
        } else {
            host.require_locked("change its data networks")
        }
    }
}

impl Host {
    pub fn interface_on(&self, kind: &str) -> Option<&Interface> {
        self.interface(&self.networks.iter().find(|it| it.kind == kind)?.interface).ok()
    }

    pub(super) fn network_kinds<'a>(&'a self, interface: &'a Interface) -> impl Iterator<Item = &'a str> {
        self.networks.iter().filter(|it| it.interface == interface.uuid).map(|it| it.kind.as_str())
    }

    pub(super) fn data_networks_of<'a>(&'a self, interface: &'a Interface) -> impl Iterator<Item = &'a Assignment> {
        self.data_networks.iter().filter(|it| it.interface == interface.uuid)
    }

    pub fn network_view(&self, it: &Assignment) -> Value {
        json!({
            "uuid": it.uuid, "interface_uuid": it.interface, "ifname": self.interface_name(&it.interface),
            "network_uuid": it.network, "network_id": it.network_id, "network_name": it.name, "network_type": it.kind,
        })
    }

    pub fn data_network_view(&self, it: &Assignment) -> Value {
        json!({
            "uuid": it.uuid, "interface_uuid": it.interface, "ifname": self.interface_name(&it.interface),
            "datanetwork_uuid": it.network, "datanetwork_id": it.network_id, "datanetwork_name": it.name,
        })
    }
}
