//! What sysinv would refuse in a layout. It is told before the first step, so that no host is left half rebuilt.

use super::layout::Layout;
use super::links::{Kind, Link};
use crate::starlingx::plan::{Facts, Plan};

const MAX_NAME: usize = 15;
const VXLAN_OVERHEAD: i64 = 74;
/// A host is on at most one network of each of these types.
const SINGLE: [&str; 6] = ["mgmt", "oam", "cluster-host", "pxeboot", "storage", "admin"];

struct Judge<'a> {
    facts: Facts<'a>,
    layout: &'a Layout,
    link: &'a Link,
    plan: &'a mut Plan,
}

pub fn check(facts: Facts, layout: &Layout, plan: &mut Plan) {
    for link in &layout.links {
        let mut judge = Judge { facts, layout, link, plan };
        judge.name();
        judge.class();
        judge.sriov();
        judge.bond();
        layout.lowers(link).for_each(|lower| judge.footing(lower));
        judge.platform_networks();
        judge.data_networks();
    }
}

impl<'a> Judge<'a> {
    fn rule(&mut self, is_broken: bool, text: impl AsRef<str>) {
        self.plan.block_if(is_broken, format!("interface {:?}: {}", self.link.name(), text.as_ref()));
    }

    /// Only those before it, so that a clash is told once.
    fn earlier(&self) -> impl Iterator<Item = &'a Link> + use<'a> {
        let link = self.link;
        self.layout.links.iter().take_while(move |it| !std::ptr::eq(*it, link))
    }

    fn name(&mut self) {
        let (link, name) = (self.link, self.link.name());
        self.rule(name.len() > MAX_NAME, format!("a name has at most {MAX_NAME} characters"));
        let is_lower_case = name.contains(char::is_lowercase) && !name.contains(char::is_uppercase);
        let is_as_found = link.kind == Kind::Port(name.into());
        self.rule(!is_lower_case && !is_as_found, "a name must have a letter, and no capitals");
        self.rule(matches!(link.kind, Kind::Vlan(_)) && name.contains('-'), "a VLAN's name cannot have a hyphen");
        let is_a_ports = self.facts.inventory.ports.iter().any(|port| port.name == name);
        self.rule(link.is_port() && is_a_ports && !is_as_found, "that is the name of another port");
        self.rule(self.earlier().any(|it| it.name() == name), "another interface has that name");
    }

    fn class(&mut self) {
        let (link, common) = (self.link, &self.link.common);
        self.rule(link.class() == "data" && !self.facts.is_worker(), "the class data needs the worker subfunction");
        let is_pci = link.class().starts_with("pci-");
        self.rule(is_pci && !link.is_port() && link.kind != Kind::Vf, "only a port or a VF can have a PCI class");
        self.rule(has_ptp_role(link) && !link.takes_a_ptp_role(), "a ptpRole needs the class platform or pci-sriov");
        let (sends, receives) = (common.max_tx_rate > Some(0), common.max_rx_rate > Some(0));
        let is_limitable = link.class() == "platform" && link.name() != "lo";
        let is_wrong = !is_limitable && (receives || (sends && link.kind != Kind::Vf));
        self.rule(is_wrong, "only a platform interface takes rate limits, and a VF maxTxRate");
        let is_exempt = self.kinds(link).any(|kind| matches!(kind, "pxeboot" | "cluster-host"));
        self.rule((sends || receives) && is_exempt, "the pxeboot and cluster-host networks take no rate limit");
        let is_alone = self.facts.system.info.distributed_cloud_role.is_empty();
        let is_management = self.kinds(link).any(|kind| kind == "mgmt");
        self.rule(
            (sends || receives) && is_management && is_alone,
            "only a distributed cloud can limit the mgmt network",
        );
    }

    fn sriov(&mut self) {
        let link = self.link;
        let is_known = matches!(link.vf_driver.as_deref(), None | Some("netdevice" | "vfio"));
        self.rule(link.is_sriov() && !is_known, "vfDriver is netdevice or vfio");
        self.rule(link.kind == Kind::Vf && !link.is_sriov(), "a VF's class must be pci-sriov");
        if !link.is_sriov() {
            return;
        }
        let now = self.facts.inventory.interfaces.iter().find(|it| it.uuid == link.id).map_or(0, |it| it.sriov_numvfs);
        let count = link.vf_count.unwrap_or(now);
        self.rule(count < 1, "the class pci-sriov needs vfCount");
        if let Some(port) = self.facts.inventory.ports.iter().find(|port| port.interface_uuid == link.id) {
            let most = port.sriov_totalvfs.unwrap_or(0);
            self.rule(count > most, format!("its port supports {most} VFs, not {count}"));
        }
        let uppers = self.layout.links.iter().filter(|it| it.kind == Kind::Vf && it.lowers == [link.name()]);
        let taken = uppers.filter_map(|it| it.vf_count).fold(0, i64::saturating_add);
        self.rule(
            taken > 0 && taken >= count,
            format!("it must keep one of its {count} VFs, and those on it take {taken}"),
        );
    }

    fn bond(&mut self) {
        let link = self.link;
        let Kind::Bond { mode, hash_policy, reselect } = &link.kind else { return };
        let is_hashed = mode != "active_standby";
        self.rule(!link.takes_addresses(), "a bond's class must be platform or data");
        let is_layer2 = hash_policy.iter().all(|it| it == "layer2");
        self.rule(link.class() == "data" && is_hashed && !is_layer2, "a data bond's transmitHashPolicy must be layer2");
        self.rule(is_hashed && has_ptp_role(link), "only an active_standby bond can have a ptpRole");
        let reselect = reselect.as_deref().filter(|it| !is_hashed && *it != "always");
        self.rule(
            reselect.is_some_and(|it| !matches!(it, "better" | "failure")),
            "primaryReselect is always, better or failure",
        );
        self.rule(reselect.is_some() && link.class() != "platform", "a data bond's primaryReselect must be always");
        let is_management = self.kinds(link).any(|kind| matches!(kind, "mgmt" | "admin"));
        self.rule(mode == "balanced" && is_management, "a balanced bond cannot carry the mgmt or the admin network");
    }

    fn footing(&mut self, lower: &Link) {
        let (link, name) = (self.link, lower.name());
        self.rule(link.mtu > lower.mtu, format!("its MTU of {} is above the {} of {name}", link.mtu, lower.mtu));
        let siblings: Vec<_> = self.earlier().filter(|it| it.lowers.iter().any(|other| other == name)).collect();
        match link.kind {
            Kind::Bond { .. } => {
                self.rule(
                    !matches!(lower.class(), "none" | "pci-sriov"),
                    format!("its member {name} must have the class none or pci-sriov"),
                );
                self.rule(has_ptp_role(lower), format!("its member {name} cannot have a ptpRole"));
            }
            Kind::Vlan(id) => {
                self.rule(id > 4094, "the highest vid is 4094");
                self.rule(matches!(lower.kind, Kind::Vlan(_)), format!("a VLAN cannot stand on the VLAN {name}"));
                self.rule(
                    siblings.iter().any(|it| it.is_bond()),
                    format!("a VLAN cannot stand on {name}, which is a bond's member"),
                );
                let is_mixed = link.takes_addresses() && lower.takes_addresses() && link.class() != lower.class();
                self.rule(
                    is_mixed,
                    format!("a {} VLAN cannot stand on the {} interface {name}", link.class(), lower.class()),
                );
                let clashes =
                    |it: &&Link| it.lowers == link.lowers || (it.class(), link.class()) == ("platform", "platform");
                let rival = self.earlier().filter(|it| it.kind == link.kind).find(clashes);
                rival.iter().for_each(|it| self.rule(true, format!("{} has the vid {id} already", it.name())));
            }
            _ => self.rule(!lower.is_sriov(), format!("its lower {name} must have the class pci-sriov")),
        }
    }

    /// The types of an interface's platform networks.
    fn kinds(&self, link: &'a Link) -> impl Iterator<Item = &'a str> + use<'a> {
        let system = self.facts.system;
        link.networks.iter().filter_map(move |name| Some(&*system.network(name)?.kind))
    }

    fn platform_networks(&mut self) {
        let (link, kinds) = (self.link, self.kinds(self.link).collect::<Vec<_>>());
        let takes_them = matches!(link.class(), "platform" | "pci-sriov");
        self.rule(!kinds.is_empty() && !takes_them, format!("the class {} takes no platform network", link.class()));
        for kind in kinds.iter().filter(|kind| SINGLE.contains(kind)) {
            let rival = self.earlier().find(|it| self.kinds(it).any(|other| other == *kind));
            rival.iter().for_each(|it| self.rule(true, format!("{} is on the {kind} network too", it.name())));
            let is_foreign = matches!(*kind, "oam" | "admin") && self.facts.host().personality != "controller";
            self.rule(is_foreign, format!("only a controller is on the {kind} network"));
        }
        self.rule(kinds.contains(&"pxeboot") && kinds.len() > 1, "pxeboot shares its interface with no other network");
        let is_inner = kinds.contains(&"mgmt") || kinds.contains(&"cluster-host");
        self.rule(kinds.contains(&"oam") && is_inner, "oam cannot share an interface with mgmt or cluster-host");
    }

    fn data_networks(&mut self) {
        let (link, system) = (self.link, self.facts.system);
        for network in link.data_networks.iter().filter_map(|name| system.data_network(name)) {
            let name = &network.name;
            self.rule(
                matches!(link.class(), "platform" | "none"),
                format!("the class {} takes no data network", link.class()),
            );
            let least = network.mtu + if network.network_type == "vxlan" { VXLAN_OVERHEAD } else { 0 };
            self.rule(link.mtu < least, format!("the data network {name} needs an MTU of {least}"));
            let is_tagged_twice = matches!(link.kind, Kind::Vlan(_)) && network.network_type == "vlan";
            self.rule(is_tagged_twice, format!("a VLAN cannot be on {name}, a data network of the type vlan"));
            let rival = self
                .earlier()
                .find(|it| (it.class(), link.class()) == ("data", "data") && it.data_networks.contains(name));
            rival.iter().for_each(|it| self.rule(true, format!("{} is on the data network {name} too", it.name())));
        }
    }
}

fn has_ptp_role(link: &Link) -> bool {
    link.common.ptp_role.as_deref().is_some_and(|role| role != "none")
}
