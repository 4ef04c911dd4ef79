//! How an interface stands to the others of its host.

use serde_json::{Value, json};

use crate::record::Record;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Interface, Mode, System};
use crate::sysinv::wire::{as_bad, bad};

impl System {
    /// A missing interface is a 400, unlike anything else that is missing.
    pub(in crate::sysinv) fn find_interface(&self, id: &str) -> Outcome<(usize, usize)> {
        self.find_part(|host| &host.interfaces, id).map_err(as_bad)
    }
}

impl Host {
    /// The interface with this UUID or name.
    pub(super) fn interface(&self, id: &str) -> Outcome<&Interface> {
        let found = self.interfaces.iter().find(|it| it.uuid == id || it.name == id);
        found.ok_or_else(|| bad(format!("{} has no interface {id:?}.", self.name())))
    }

    pub(super) fn interface_name(&self, uuid: &str) -> Option<&str> {
        self.interfaces.iter().find(|it| it.uuid == uuid).map(|it| it.name.as_str())
    }

    pub(super) fn lowers<'a>(&'a self, upper: &'a Interface) -> impl Iterator<Item = &'a Interface> {
        upper.uses.iter().filter_map(|uuid| self.interfaces.iter().find(|it| it.uuid == *uuid))
    }

    pub(super) fn uppers<'a>(&'a self, lower: &'a Interface) -> impl Iterator<Item = &'a Interface> {
        self.interfaces.iter().filter(|it| it.uses.contains(&lower.uuid))
    }

    pub fn set_mtu(&mut self, uuids: &[String], mtu: i64) {
        self.interfaces.iter_mut().filter(|it| uuids.contains(&it.uuid)).for_each(|it| it.mtu = mtu);
    }

    pub fn interface_view(&self, it: &Interface) -> Value {
        let uses: Vec<_> = self.lowers(it).map(|lower| &lower.name).collect();
        let used_by: Vec<_> = self.uppers(it).map(|upper| &upper.name).collect();
        let mut view = Record::of(json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "forihostid": self.fields.get("id"), "ifname": it.name,
            "iftype": it.kind, "ifclass": it.class, "imac": it.mac, "imtu": it.mtu, "uses": uses, "used_by": used_by,
            "vlan_id": it.vlan, "aemode": it.bond_mode, "txhashpolicy": it.hash_policy, "primary_reselect": it.reselect,
            "sriov_numvfs": it.vfs, "sriov_vf_driver": it.vf_driver,
            "ptp_role": it.ptp_role.as_deref().unwrap_or("none"),
            "max_tx_rate": it.max_tx_rate, "max_rx_rate": it.max_rx_rate, "ovs_access": it.has_ovs_access,
        }));
        if it.takes_addresses() {
            for (mode, (mode_field, pool_field)) in it.modes.iter().zip(Mode::FIELDS) {
                view.set(mode_field, mode.name.clone());
                if let Some(pool) = &mode.pool {
                    view.set(pool_field, pool.as_str());
                }
            }
        }
        view.into()
    }
}
