//! The rules for an interface that stands on others, or that others stand on.

use super::NO_MAC;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Interface};
use crate::sysinv::wire::bad;

impl Host {
    /// Checks the interfaces that a request names as lowers. Each must itself still pass all the rules.
    pub(super) fn check_lowers(&self, new: &Interface) -> Outcome<()> {
        let takes_one = matches!(new.kind.as_str(), "vlan" | "ethernet" | "vf");
        refuse_if!(takes_one && new.uses.len() > 1, "An interface of type {} has only one lower.", new.kind);
        for lower in self.lowers(new) {
            let is_function = lower.kind == "ethernet" && lower.is_sriov();
            refuse_if!(new.kind == "ethernet" && !is_function, "An ethernet's lower must be a pci-sriov ethernet.");
            self.check_interface(lower, Some(lower))?;
        }
        Ok(())
    }

    pub(super) fn check_layering(&self, new: &Interface, is_new: bool) -> Outcome<()> {
        let needs_lower = matches!(new.kind.as_str(), "vlan" | "vf");
        refuse_if!(needs_lower && new.uses.is_empty(), "{} has no lower interface.", new.name);
        for lower in self.lowers(new) {
            self.check_sharing(new, lower)?;
            match new.kind.as_str() {
                "vlan" => self.check_vlan(new, lower, is_new)?,
                "vf" => self.check_vf(new, lower)?,
                "ae" => check_member(lower)?,
                _ => {}
            }
            let exceeds = new.kind != "ae" && new.mtu > lower.mtu;
            refuse_if!(exceeds, "The MTU of {} cannot be above the {} of {}.", new.name, lower.mtu, lower.name);
        }
        self.check_uppers(new)
    }

    fn check_sharing(&self, new: &Interface, lower: &Interface) -> Outcome<()> {
        for other in self.uppers(lower).filter(|other| other.uuid != new.uuid) {
            let clashes = match (other.kind.as_str(), new.kind.as_str()) {
                (_, "ethernet" | "vf") | ("vlan", "vlan") => false,
                (kind, _) => matches!(kind, "ae" | "vlan"),
            };
            refuse_if!(clashes, "{} is already used by {}.", lower.name, other.name);
        }
        Ok(())
    }

    /// The id is checked only when the VLAN is created.
    fn check_vlan(&self, new: &Interface, lower: &Interface, is_new: bool) -> Outcome<()> {
        refuse_if!(lower.kind == "vlan", "A VLAN cannot stand on the VLAN {}.", lower.name);
        for other in self.interfaces.iter().filter(|other| is_new && other.vlan == new.vlan) {
            let clashes = other.uses == new.uses || (other.class() == "platform" && new.class() == "platform");
            refuse_if!(clashes, "{} has that VLAN id already.", other.name);
        }
        let is_mixed = matches!((lower.class(), new.class()), ("data", "platform") | ("platform", "data"));
        refuse_if!(is_mixed, "A {} VLAN cannot stand on a {} interface.", new.class(), lower.class());
        Ok(())
    }

    /// Its siblings are told from it by name, so a VF that is being renamed competes with itself.
    fn check_vf(&self, new: &Interface, lower: &Interface) -> Outcome<()> {
        refuse_if!(!new.is_sriov(), "A VF's class must be pci-sriov.");
        refuse_if!(!lower.is_sriov(), "A VF's lower must be pci-sriov, which {} is not.", lower.name);
        let wanted = new.vfs.unwrap_or(0);
        refuse_if!(wanted <= 0, "A VF interface needs sriov_numvfs above 0.");
        let taken: i64 = self.uppers(lower).filter(|it| it.name != new.name).filter_map(|it| it.vfs).sum();
        let free = lower.vfs.unwrap_or(0) - 1 - taken;
        refuse_if!(wanted > free, "{} must keep one VF, which leaves {free} to take.", lower.name);
        Ok(())
    }

    fn check_uppers(&self, new: &Interface) -> Outcome<()> {
        let (name, mut taken) = (&new.name, 0);
        for upper in self.uppers(new) {
            if upper.kind == "ae" {
                check_member(new)?;
            }
            if upper.kind == "vf" {
                refuse_if!(!new.is_sriov(), "{name} must stay pci-sriov while the VF {} uses it.", upper.name);
                taken += upper.vfs.unwrap_or(0);
                refuse_if!(new.vfs <= Some(taken), "{name} needs more VFs than its VF interfaces take.");
            }
            refuse_if!(new.mtu < upper.mtu, "The MTU of {name} cannot be below the {} of {}.", upper.mtu, upper.name);
        }
        Ok(())
    }

    /// A bond has the MAC address of the boot port, if that is a member. Otherwise the first lower by name gives it.
    pub(super) fn mac_for(&self, new: &Interface) -> Outcome<String> {
        if new.kind == "virtual" {
            return Ok(NO_MAC.into());
        }
        let boot = self.lowers(new).find(|it| new.kind == "ae" && it.mac == self.fields.text("mgmt_mac"));
        let lower = boot.or_else(|| self.lowers(new).min_by_key(|it| &it.name));
        lower.map(|it| it.mac.clone()).ok_or_else(|| bad(format!("{} has no lower interface.", new.name)))
    }
}

fn check_member(member: &Interface) -> Outcome<()> {
    refuse_if!(member.has_ptp_role(), "{} cannot have a PTP role and be a bond's member.", member.name);
    let has_class = member.class.is_some() && !member.is_sriov();
    refuse_if!(has_class, "As a bond's member, {} must have the class none or pci-sriov.", member.name);
    Ok(())
}
