//! The rules for an interface's own settings.

use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Interface};
use crate::sysinv::wire::bad;

const MAX_NAME: usize = 15;
const BOND_MODES: [&str; 3] = ["active_standby", "balanced", "802.3ad"];
/// The networks whose traffic cannot be limited. Only a distributed cloud may limit `mgmt`.
const UNLIMITED: [&str; 5] = ["pxeboot", "cluster-host", "cluster-pod", "cluster-service", "mgmt"];

impl Host {
    /// Checks an interface as it is to be. `old` is what it was, unless it is new.
    pub(super) fn check_interface(&self, new: &Interface, old: Option<&Interface>) -> Outcome<()> {
        let kind = new.kind.as_str();
        refuse_if!(
            !matches!(kind, "ethernet" | "ae" | "vlan" | "vf" | "virtual"),
            "There is no interface type {kind:?}."
        );
        refuse_if!(!(576..=9216).contains(&new.mtu), "An MTU must be from 576 to 9216.");
        refuse_if!(new.vlan.is_some_and(|id| !(1..=4094).contains(&id)), "A VLAN id must be from 1 to 4094.");
        refuse_if!(kind == "vlan" && new.vlan.is_none(), "A VLAN interface needs a VLAN id.");
        self.check_name(new)?;
        self.check_layering(new, old.is_none())?;
        self.check_class(new, old)?;
        self.check_bonding(new)?;
        check_ptp_role(new)?;
        self.check_rates(new)
    }

    fn check_name(&self, new: &Interface) -> Outcome<()> {
        let name = &new.name;
        let is_lower_case = name.contains(char::is_lowercase) && !name.contains(char::is_uppercase);
        refuse_if!(!is_lower_case, "The interface name {name:?} must have a letter, and no capitals.");
        refuse_if!(name.chars().count() > MAX_NAME, "The interface name {name:?} is longer than {MAX_NAME}.");
        let allowed = if new.kind == "vlan" { "_." } else { "_.-" };
        let is_odd = |it: char| it.is_ascii_punctuation() && !allowed.contains(it);
        refuse_if!(name.contains(is_odd), "The only punctuation that the name {name:?} may have is {allowed:?}.");
        let is_taken = self.interfaces.iter().any(|it| it.name == *name && it.uuid != new.uuid);
        refuse_if!(is_taken, "Another interface is called {name}.");
        Ok(())
    }

    fn check_class(&self, new: &Interface, old: Option<&Interface>) -> Outcome<()> {
        let (name, class) = (&new.name, new.class());
        match class {
            "" | "platform" => {}
            "data" => refuse_if!(!self.works(), "The class data needs the worker subfunction."),
            "pci-sriov" | "pci-passthrough" => {
                refuse_if!(!matches!(new.kind.as_str(), "ethernet" | "vf"), "Only an ethernet or a VF can be {class}.");
            }
            _ => return Err(bad(format!("There is no interface class {class:?}."))),
        }
        let is_upheaval = match (old.map_or("", Interface::class), class) {
            ("", _) | (_, "") | ("platform", "platform" | "pci-sriov") => false,
            (from, to) => from == "platform" || to == "platform",
        };
        let is_used = self.uppers(new).next().is_some();
        refuse_if!(is_upheaval && is_used, "{name} cannot change to or from platform while another interface uses it.");
        Ok(())
    }

    fn check_bonding(&self, new: &Interface) -> Outcome<()> {
        let (mode, policy) = (new.bond_mode.as_deref().unwrap_or_default(), new.hash_policy.as_deref());
        let is_hashed = matches!(mode, "balanced" | "802.3ad");
        refuse_if!(is_hashed && new.has_ptp_role(), "A bond in the mode {mode} cannot have a PTP role.");
        refuse_if!(is_hashed && policy.is_none_or(str::is_empty), "A bond in the mode {mode} needs a hash policy.");
        refuse_if!(mode == "active_standby" && policy.is_some(), "A bond in the mode {mode} takes no hash policy.");
        if let Some(reselect) = new.reselect.as_deref() {
            refuse_if!(
                new.kind != "ae" || mode != "active_standby",
                "primary_reselect is for active_standby bonds only."
            );
            refuse_if!(
                !matches!(reselect, "always" | "better" | "failure"),
                "primary_reselect is always, better or failure."
            );
            refuse_if!(
                new.class() != "platform" && reselect != "always",
                "primary_reselect is always, unless on platform."
            );
        }
        if new.kind == "ae" {
            refuse_if!(!BOND_MODES.contains(&mode), "There is no bond mode {mode:?}.");
            refuse_if!(!new.takes_addresses(), "A bond's class must be platform or data.");
            let is_misfit = new.class() == "data" && is_hashed && policy != Some("layer2");
            refuse_if!(is_misfit, "A data bond's hash policy must be layer2.");
            let is_management = self.network_kinds(new).any(|kind| kind == "mgmt");
            refuse_if!(is_management && mode == "balanced", "A balanced bond cannot carry the mgmt network.");
        }
        Ok(())
    }

    fn check_rates(&self, new: &Interface) -> Outcome<()> {
        let rates = [new.max_tx_rate, new.max_rx_rate];
        if rates == [None, None] {
            return Ok(());
        }
        refuse_if!(rates.iter().flatten().any(|rate| *rate < 0), "A rate limit cannot be negative.");
        if new.kind == "vf" {
            return self.check_vf_rate(new);
        }
        let can_be_limited = new.class() == "platform" && new.kind != "virtual";
        refuse_if!(
            !can_be_limited,
            "Only a VF or a platform ethernet, bond or VLAN takes a rate limit, even one of 0."
        );
        if let Some(kind) = self.network_kinds(new).find(|kind| UNLIMITED.contains(kind)) {
            return Err(bad(format!("{} is on the {kind} network, which takes no rate limit.", new.name)));
        }
        Ok(())
    }
}

fn check_ptp_role(new: &Interface) -> Outcome<()> {
    if new.has_ptp_role() {
        refuse_if!(
            !matches!(new.ptp_role.as_deref(), Some("master" | "slave")),
            "A PTP role is master, slave or none."
        );
        refuse_if!(
            !matches!(new.class(), "platform" | "pci-sriov"),
            "A PTP role needs the class platform or pci-sriov."
        );
    }
    Ok(())
}
