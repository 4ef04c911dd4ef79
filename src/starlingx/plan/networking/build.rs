//! Creating and patching interfaces, from the bottom up.

use super::Work;
use super::links::{Kind, Link};
use crate::starlingx::plan::Needs;
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

impl Work<'_> {
    pub(super) fn build(&mut self) {
        for link in self.layout.links.clone() {
            let (row, lowers) = (self.row(&link.id).cloned().unwrap_or_default(), self.layout.lower_ids(&link));
            let is_written = if link.is_new { self.create(&link) } else { self.update(&link, &row, &lowers) };
            if is_written && link.is_bond() {
                self.note_members(&row.uses, &lowers, link.mtu);
            }
            self.rows.retain(|it| it.uuid != link.id);
            self.rows.push(Interface {
                uuid: link.id.clone(),
                ifname: link.name().into(),
                imtu: link.mtu,
                uses: lowers,
                ..row
            });
            self.assign(&link);
        }
    }

    fn create(&mut self, link: &Link) -> bool {
        let (blank, mut edit) = (Interface::default(), Edit::default());
        edit.send("ihost_uuid", &*self.facts.host().uuid);
        edit.send("ifname", link.name());
        edit.set("iftype", "", link.iftype());
        edit.set("ifclass", "", link.class());
        edit.set("uses", Vec::new(), link.lowers.clone());
        if let Kind::Vlan(id) = link.kind {
            edit.set("vlan_id", 0, id);
        }
        edit.join(self.settings(link, &blank));
        edit.join(rates(link, &blank, false));
        self.push(&link.id, Part::Interface, edit.creation("interface", link.name(), &["iinterfaces"]));
        true
    }

    fn update(&mut self, link: &Link, row: &Interface, lowers: &[String]) -> bool {
        let mut edit = Edit::default();
        edit.set("ifname", &*row.ifname, link.name());
        edit.set("ifclass", row.class(), link.class());
        self.set_members(&mut edit, &row.uses, lowers);
        edit.join(self.settings(link, row));
        if !edit.is_empty() {
            edit.join(rates(link, row, true));
            return self.patch(&link.id, edit);
        }
        let needs = if link.class() == "platform" { Needs::Any } else { Needs::Locked };
        let step = rates(link, row, false).step("interface", link.name(), &["iinterfaces", &link.id]);
        step.map(|step| self.push(&link.id, Part::Interface, step.needs(needs))).is_some()
    }

    fn settings(&mut self, link: &Link, row: &Interface) -> Edit {
        let mut edit = Edit::default();
        edit.set("imtu", row.imtu, link.mtu);
        let role = if row.ptp_role.is_empty() { "none" } else { &row.ptp_role };
        edit.text("ptp_role", role, link.common.ptp_role.as_deref().or((!link.takes_a_ptp_role()).then_some("none")));
        if link.is_sriov() {
            edit.set("sriov_numvfs", row.sriov_numvfs, link.vf_count.unwrap_or(row.sriov_numvfs));
            edit.text("sriov_vf_driver", &row.sriov_vf_driver, link.vf_driver.as_deref());
        }
        edit.set("ovs_access", row.ovs_access, link.has_ovs_access);
        edit.join(bonding(link, row));
        edit.join(self.address_modes(link, row));
        edit
    }
}

/// A setting that the mode has no use for is ignored, since a profile cannot unset what its base gives.
fn bonding(link: &Link, row: &Interface) -> Edit {
    let mut edit = Edit::default();
    let Kind::Bond { mode, hash_policy, reselect } = &link.kind else { return edit };
    edit.set("aemode", &*row.aemode, mode);
    let has_primary = mode == "active_standby";
    if !has_primary {
        edit.set("txhashpolicy", &*row.txhashpolicy, hash_policy.as_deref().unwrap_or("layer2"));
    }
    match (&*row.primary_reselect, reselect.as_deref().filter(|_| has_primary)) {
        ("", None) => {}
        ("always", None) if has_primary => {}
        (now, None) => edit.remove("primary_reselect", now),
        (now, Some(wanted)) => edit.set("primary_reselect", now, wanted),
    }
    edit
}

/// No limit is sent as no value: where sysinv allows none, it refuses a 0 too, even one that it has stored.
fn rates(link: &Link, row: &Interface, is_patched: bool) -> Edit {
    let mut edit = Edit::default();
    let all = [
        ("max_tx_rate", row.max_tx_rate, link.common.max_tx_rate),
        ("max_rx_rate", row.max_rx_rate, link.common.max_rx_rate),
    ];
    for (field, now, wanted) in all {
        match (now, wanted.unwrap_or(0)) {
            (None, 0) => {}
            (Some(0), 0) if !is_patched => {}
            (Some(now), 0) => edit.remove(field, now),
            (now, wanted) => edit.set(field, now.unwrap_or(0), wanted),
        }
    }
    edit
}
