//! Creating, patching and deleting interfaces.

use serde_json::Value;

use crate::record::text;
use crate::reply::Outcome;
use crate::sysinv::inventory::{DEFAULT_MTU, Host, Interface, Mode, System, Work};
use crate::sysinv::ptp;
use crate::sysinv::wire::{Fields, Operation, as_bad, bad, patch};

const RATES: [&str; 2] = ["max_tx_rate", "max_rx_rate"];
const BOND_FIELDS: [&str; 3] = ["aemode", "txhashpolicy", "primary_reselect"];
const SETTINGS: [&str; 17] = [
    "ovs_access",
    "ifname",
    "ifclass",
    "imtu",
    "vlan_id",
    "aemode",
    "txhashpolicy",
    "primary_reselect",
    "sriov_numvfs",
    "sriov_vf_driver",
    "ptp_role",
    "max_tx_rate",
    "max_rx_rate",
    "ipv4_mode",
    "ipv4_pool",
    "ipv6_mode",
    "ipv6_pool",
];

impl System {
    pub(in crate::sysinv) fn create_interface(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &[&SETTINGS[..], &["ihost_uuid", "iftype", "uses"]].concat())?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let host = &self.hosts[at];
        let mut new = Interface::new("", given.required("iftype")?, "");
        for field in SETTINGS.into_iter().filter(|field| !given.0.get(field).is_null()) {
            new.set(&Operation { verb: "replace", field, value: given.0.get(field) })?;
        }
        new.uses = host.uuids_of(given.0.list("uses").iter().map(text))?;
        new.set_defaults();
        if !(self.is_simplex() && new.kind == "vf" && new.is_sriov()) {
            host.require_locked("add an interface")?;
        }
        host.check_lowers(&new)?;
        host.check_interface(&new, None)?;
        self.check_modes(host, &new, None).map_err(as_bad)?;
        new.mac = host.mac_for(&new)?;
        new.drop_foreign_fields();
        let index = host.interfaces.len();
        self.store(at, index, new)
    }

    pub(in crate::sysinv) fn patch_interface(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let (at, index) = self.find_interface(id)?;
        let operations = patch(body)?;
        if operations.iter().any(|it| it.field == "ptp_interfaces/-") {
            return self.patch_ptp_interfaces(at, index, &operations);
        }
        let (host, old) = (&self.hosts[at], &self.hosts[at].interfaces[index]);
        let mut new = host.patched(old, &operations)?;
        let becomes_sriov = self.is_simplex() && new.kind == "ethernet" && new.is_sriov() && !old.is_sriov();
        let mut fields = operations.iter().map(|it| it.field).filter(|field| *field != "usesmodify").peekable();
        let is_only_rates = fields.peek().is_some() && fields.all(|field| RATES.contains(&field));
        if !(becomes_sriov || (is_only_rates && new.class() == "platform" && new.kind != "virtual")) {
            host.require_locked("change an interface")?;
        }
        host.check_port_names(&new)?;
        let has_new_lowers = operations.iter().any(|it| it.field == "usesmodify");
        if has_new_lowers {
            host.check_lowers(&new)?;
            new.mac = host.mac_for(&new)?;
        }
        host.check_interface(&new, Some(old))?;
        self.check_modes(host, &new, Some(old))?;
        new.drop_foreign_fields();
        self.store(at, index, new)
    }

    /// These need no lock, and the patch's other steps are ignored.
    fn patch_ptp_interfaces(&mut self, at: usize, index: usize, operations: &[Operation]) -> Outcome<Value> {
        let known: Vec<_> = self.ptp_interfaces.iter().map(|it| it.id).collect();
        let host = &mut self.hosts[at];
        for operation in operations.iter().filter(|it| it.field == "ptp_interfaces/-") {
            ptp::assign(&mut host.interfaces[index].ptp, &known, "PTP interface", operation)?;
        }
        Ok(host.interface_view(&host.interfaces[index]))
    }

    /// Puts an interface at an index or at the end, with what follows for its addresses and its neighbours.
    fn store(&mut self, at: usize, index: usize, mut new: Interface) -> Outcome<Value> {
        let is_shared = new.kind == "ethernet" && self.hosts[at].lowers(&new).any(Interface::is_sriov);
        refuse_if!(new.has_ovs_access && !is_shared, "ovs_access needs an ethernet interface on an SR-IOV one.");
        let old = self.hosts[at].interfaces.get(index).cloned().unwrap_or_default();
        self.apply_modes(at, &old, &mut new);
        let host = &mut self.hosts[at];
        if new.kind == "ae" {
            host.set_mtu(&old.uses, DEFAULT_MTU);
            host.set_mtu(&new.uses, new.mtu);
        }
        if new.uses != old.uses {
            host.interfaces.iter_mut().filter(|it| it.uses.contains(&new.uuid)).for_each(|it| it.mac = new.mac.clone());
        }
        if new.is_sriov() && new.kind == "ethernet" {
            host.begin(Work::Ports);
        }
        match host.interfaces.get_mut(index) {
            Some(existing) => *existing = new,
            None => host.interfaces.push(new),
        }
        Ok(host.interface_view(&host.interfaces[index]))
    }

    /// Only a platform bond is protected by its uppers. Those of any other are left with nothing below them.
    pub(in crate::sysinv) fn delete_interface(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_interface(id)?;
        let (host, it) = (&self.hosts[at], &self.hosts[at].interfaces[index]);
        if !(self.is_simplex() && it.kind == "vf") {
            host.require_locked("delete an interface")?;
        }
        let (name, is_on) = (&it.name, |kind| host.network_kinds(it).any(|other| other == kind));
        if let Some(upper) = host.uppers(it).next() {
            refuse_if!(it.kind == "ae" && it.class() == "platform", "{name} is used by {}.", upper.name);
        }
        refuse_if!(it.kind == "ethernet" && it.uses.is_empty(), "{name} is a port's own interface.");
        refuse_if!(
            it.kind == "virtual" && is_on("mgmt") && self.is_set_up(),
            "{name} is the virtual management interface."
        );
        refuse_if!(is_on("admin") && !self.is_simplex(), "{name} is still on the admin network.");

        let host = &mut self.hosts[at];
        let gone = host.interfaces.remove(index);
        if gone.kind == "ae" {
            host.set_mtu(&gone.uses, DEFAULT_MTU);
        }
        host.interfaces.iter_mut().for_each(|it| it.uses.retain(|lower| lower != id));
        host.networks.retain(|it| it.interface != id);
        host.data_networks.retain(|it| it.interface != id);
        host.addresses.retain(|it| it.interface != id);
        host.routes.retain(|it| it.interface != id);
        Ok(())
    }
}

impl Host {
    fn uuids_of<'a>(&self, names: impl Iterator<Item = &'a str>) -> Outcome<Vec<String>> {
        names.map(|name| self.interface(name).map(|it| it.uuid.clone())).collect()
    }

    fn patched(&self, old: &Interface, operations: &[Operation]) -> Outcome<Interface> {
        let mut new = old.clone();
        for operation @ Operation { verb, field, .. } in operations {
            let is_foreign =
                (BOND_FIELDS.contains(field) && old.kind != "ae") || (*field == "vlan_id" && old.kind != "vlan");
            let is_fixed = matches!(*field, "ifclass" | "sriov_vf_driver" | "sriov_numvfs" | "usesmodify");
            refuse_if!(*verb == "remove" && is_fixed, "{field} cannot be removed.");
            match *field {
                _ if is_foreign => return Err(operation.unknown()),
                "usesmodify" => new.uses = self.uuids_of(operation.text()?.unwrap_or_default().split(','))?,
                _ => new.set(operation)?,
            }
        }
        self.check_sriov_patch(&new, operations)?;
        if new.bond_mode.as_deref() == Some("active_standby") {
            new.hash_policy = None;
        }
        if !new.is_sriov() {
            (new.vfs, new.vf_driver) = (Some(0), None);
        }
        if new.class.is_none() {
            new.modes = Default::default();
        }
        new.set_defaults();
        new.modes.iter_mut().filter(|mode| !mode.is("pool")).for_each(|mode| mode.pool = None);
        Ok(new)
    }
}

impl Interface {
    fn set(&mut self, operation: &Operation) -> Outcome<()> {
        match operation.field {
            "ifname" => self.name = operation.text()?.ok_or_else(|| bad("ifname cannot be removed."))?,
            "ifclass" => self.class = operation.text()?.filter(|class| !matches!(class.as_str(), "" | "none")),
            "imtu" => self.mtu = operation.required_number()?,
            "vlan_id" => self.vlan = operation.number()?,
            "aemode" => self.bond_mode = operation.text()?,
            "txhashpolicy" => self.hash_policy = operation.text()?,
            "primary_reselect" => self.reselect = operation.text()?,
            "sriov_numvfs" => self.vfs = operation.number()?,
            "sriov_vf_driver" => self.vf_driver = operation.text()?,
            "ptp_role" => self.ptp_role = operation.text()?,
            "max_tx_rate" => self.max_tx_rate = operation.number()?,
            "max_rx_rate" => self.max_rx_rate = operation.number()?,
            "ovs_access" => self.has_ovs_access = *operation.value == true || *operation.value == "true",
            "ipv4_mode" => self.modes[0].name = operation.text()?,
            "ipv4_pool" => self.modes[0].pool = operation.text()?,
            "ipv6_mode" => self.modes[1].name = operation.text()?,
            "ipv6_pool" => self.modes[1].pool = operation.text()?,
            _ => return Err(operation.unknown()),
        }
        Ok(())
    }

    fn set_defaults(&mut self) {
        self.bond_mode.get_or_insert_with(|| "active_standby".into());
        self.vfs.get_or_insert(0);
        if self.class() == "data" {
            self.modes
                .iter_mut()
                .filter(|mode| mode.name.is_none())
                .for_each(|mode| mode.name = Some(Mode::OFF.into()));
        }
    }

    /// Each type of interface has a table of its own, without the columns of the others.
    fn drop_foreign_fields(&mut self) {
        if self.kind != "ae" {
            (self.bond_mode, self.hash_policy) = (None, None);
        }
        if self.kind != "vlan" {
            self.vlan = None;
        }
    }
}
