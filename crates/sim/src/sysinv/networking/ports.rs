//! Ethernet ports, the interfaces that they start with, and their virtual functions.

use serde_json::{Value, json};

use super::NO_MAC;
use crate::blueprint::Machine;
use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Interface, Port, System, Work};
use crate::sysinv::wire::{Operation, bad};

/// In Mbit/s. The VFs of a port may be promised nine tenths of it.
const SPEED: i64 = 100_000;

impl System {
    pub(in crate::sysinv) fn add_loopback(&mut self, at: usize) -> Outcome<()> {
        let interface = Interface::new("lo", "virtual", NO_MAC);
        let uuid = interface.uuid.clone();
        self.hosts[at].interfaces.insert(0, interface);
        for kind in ["mgmt", "cluster-host"] {
            let network = self.network_of_kind(kind).ok_or_else(|| bad(format!("there is no {kind} network")))?;
            self.assign_network(&json!({"interface_uuid": uuid, "network_uuid": network.uuid}))?;
        }
        Ok(())
    }

    /// The port that a new host booted from becomes `mgmt0`. Where the active controller has that
    /// network on a VLAN, the port becomes `pxeboot0`, and `mgmt0` is the same VLAN on it.
    pub(in crate::sysinv) fn connect_boot_port(&mut self, at: usize, vlan: Option<i64>) {
        let interfaces = &mut self.hosts[at].interfaces;
        let Some(boot) = interfaces.first_mut() else { return };
        boot.class = Some("platform".into());
        boot.name = if vlan.is_some() { "pxeboot0" } else { "mgmt0" }.into();
        let mut wanted = vec![(0, "mgmt")];
        if vlan.is_some() {
            let (uses, class) = (vec![boot.uuid.clone()], boot.class.clone());
            let tagged = Interface { uses, class, vlan, ..Interface::new("mgmt0", "vlan", &boot.mac) };
            interfaces.insert(1, tagged);
            wanted = vec![(0, "pxeboot"), (1, "mgmt")];
        }
        for (index, kind) in wanted {
            if let Some(network) = self.networks.iter().position(|network| network.kind == kind) {
                self.connect(at, index, network);
            }
        }
    }
}

impl Host {
    pub fn add_ports(&mut self, machine: &Machine) {
        for (index, port) in machine.ports.iter().enumerate() {
            // The other ports' addresses are locally administered, and end like the first's.
            let other = || format!("{:02x}{}", (index * 4 + 2) % 256, machine.mac.get(2..).unwrap_or_default());
            let mac = if index == 0 { machine.mac.clone() } else { other() };
            let interface = Interface::new(&port.name, "ethernet", &mac);
            let is_boot = mac == self.fields.text("mgmt_mac");
            let (name, total_vfs) = (port.name.clone(), port.total_vfs.into());
            self.ports.push(Port {
                uuid: new_id(),
                name,
                mac,
                interface: interface.uuid.clone(),
                is_boot,
                total_vfs,
                vfs: 0,
            });
            self.interfaces.push(interface);
        }
    }

    pub fn port_view(&self, port: &Port) -> Value {
        json!({
            "uuid": port.uuid, "host_uuid": self.uuid(), "interface_uuid": port.interface, "type": "ethernet",
            "name": port.name, "mac": port.mac, "bootp": port.is_boot.then_some("True"), "speed": SPEED,
            "sriov_totalvfs": (port.total_vfs > 0).then_some(port.total_vfs), "sriov_numvfs": port.vfs,
        })
    }

    fn port_of(&self, interface: &Interface) -> Option<&Port> {
        self.ports.iter().find(|port| port.interface == interface.uuid)
    }

    /// Only an interface that has a port is kept from the names of the other ports.
    pub(super) fn check_port_names(&self, new: &Interface) -> Outcome<()> {
        let is_anothers = self.ports.iter().any(|port| port.name == new.name && port.interface != new.uuid);
        refuse_if!(is_anothers && self.port_of(new).is_some(), "{} is the name of another port.", new.name);
        Ok(())
    }

    pub(super) fn check_sriov_patch(&self, new: &Interface, operations: &[Operation]) -> Outcome<()> {
        let (sets, count) = (|field| operations.iter().any(|it| it.field == field), new.vfs.unwrap_or(0));
        if !new.is_sriov() {
            let is_asked = (sets("sriov_numvfs") && count > 0) || sets("sriov_vf_driver");
            refuse_if!(is_asked && new.class.is_some(), "A VF count or driver needs the class pci-sriov.");
            return Ok(());
        }
        refuse_if!(count <= 0, "The class pci-sriov needs sriov_numvfs above 0.");
        let is_known = matches!(new.vf_driver.as_deref(), None | Some("vfio" | "netdevice"));
        refuse_if!(!is_known, "A VF driver is vfio or netdevice.");
        if new.kind == "ethernet" {
            let port =
                self.port_of(new).ok_or_else(|| bad(format!("{} has no port to be pci-sriov with.", new.name)))?;
            refuse_if!(count > port.total_vfs, "The port {} supports {} VFs.", port.name, port.total_vfs);
        }
        Ok(())
    }

    pub(super) fn check_vf_rate(&self, new: &Interface) -> Outcome<()> {
        refuse_if!(new.max_rx_rate.is_some(), "A VF takes no max_rx_rate.");
        let promised = |it: &Interface| it.max_tx_rate.unwrap_or(0).saturating_mul(it.vfs.unwrap_or(0));
        for lower in self.lowers(new).filter(|lower| self.port_of(lower).is_some()) {
            let siblings = self.uppers(lower).filter(|it| it.kind == "vf" && it.uuid != new.uuid);
            let free = SPEED * 9 / 10 - siblings.map(promised).sum::<i64>();
            refuse_if!(promised(new) > free, "{} has {free} Mbit/s left for all of these VFs.", lower.name);
        }
        Ok(())
    }

    pub fn report_virtual_functions(&mut self) {
        for port in &mut self.ports {
            port.vfs = self.interfaces.iter().find(|it| it.uuid == port.interface).and_then(|it| it.vfs).unwrap_or(0);
        }
    }

    /// The checks of SR-IOV before an unlock.
    pub fn check_virtual_functions(&self) -> Outcome<()> {
        let functions = || self.interfaces.iter().filter(|it| it.is_sriov());
        for it in functions() {
            let is_late = self.work.has(&Work::Ports) && self.port_of(it).is_some_and(|port| Some(port.vfs) != it.vfs);
            refuse_if!(is_late, "The port of {} has not yet reported its VFs. Try again later.", it.name);
        }
        let uses_vfio = |it: &Interface| it.vf_driver.as_deref() == Some("vfio");
        for one in functions().filter(|it| uses_vfio(it) && self.has_label("sriovdp")) {
            for other in functions().filter(|it| !uses_vfio(it)) {
                let is_shared =
                    self.data_networks_of(one).any(|a| self.data_networks_of(other).any(|b| a.network == b.network));
                refuse_if!(is_shared, "{} and {} share a data network, but not a VF driver.", one.name, other.name);
            }
        }
        Ok(())
    }
}
