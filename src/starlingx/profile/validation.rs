//! What can be told to be wrong without looking at the system. It includes the rules of upstream's webhooks.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::subnet;
use crate::operator::objects::Object;
use crate::starlingx::api::{Host, Interfaces, Match, Profile, Route, Storage, items};

#[derive(Default)]
struct Problems(Vec<String>);

/// Each starts with the field.
pub fn problems(host: &Host, profile: &Profile) -> Vec<String> {
    let mut found = Problems::default();
    found.identity(host, profile);
    host.spec.r#match.iter().for_each(|criteria| found.criteria(criteria));
    found.bmc(profile);
    found.processors_and_memory(profile);
    match &profile.interfaces {
        Some(interfaces) => found.interfaces(interfaces),
        None => found.0.push("interfaces is required".into()),
    }
    found.addresses(profile);
    items(&profile.routes).iter().for_each(|route| found.route(route));
    profile.storage.iter().for_each(|storage| found.storage(storage, profile));
    found.0
}

impl Problems {
    fn unless(&mut self, holds: bool, problem: impl Into<String>) {
        if !holds {
            self.0.push(problem.into());
        }
    }

    fn unique(&mut self, what: &str, keys: impl Iterator<Item = String>) {
        let mut seen = BTreeSet::new();
        let repeated: BTreeSet<_> = keys.filter(|key| !seen.insert(key.clone())).collect();
        self.0.extend(repeated.into_iter().map(|key| format!("{what} {key:?} is given more than once")));
    }

    fn ip(&mut self, field: &str, text: &str) -> Option<IpAddr> {
        let address = text.parse().ok();
        self.unless(address.is_some(), format!("{field}: {text:?} is not an IP address"));
        address
    }

    fn mac(&mut self, field: &str, text: &Option<String>) {
        let Some(text) = text else { return };
        let is_byte = |part: &&str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        let parts: Vec<_> = text.split([':', '-']).collect();
        self.unless(parts.len() == 6 && parts.iter().all(is_byte), format!("{field}: {text:?} is not a MAC address"));
    }

    fn identity(&mut self, host: &Host, profile: &Profile) {
        let name = host.own_name();
        self.unless(profile.personality.is_some(), "personality is required");
        let is_well_named = match profile.role() {
            "controller" => matches!(name, "controller-0" | "controller-1"),
            "storage" => name.strip_prefix("storage-").is_some_and(|number| number.parse::<u16>().is_ok()),
            "worker" => !matches!(name, "controller-0" | "controller-1") && !name.starts_with("storage"),
            _ => true,
        };
        let rule = "controllers are controller-0 and controller-1, and only storage hosts are storage-N";
        self.unless(is_well_named, format!("metadata.name: a {} cannot be {name:?}; {rule}", profile.role()));
        match profile.is_static() {
            true => self.unless(profile.boot_mac.is_some(), "bootMAC is required where provisioningMode is static"),
            false => {
                self.unless(host.spec.r#match.is_some(), "spec.match is required where provisioningMode is dynamic")
            }
        }
        self.mac("bootMAC", &profile.boot_mac);
        let runs_unpowered =
            profile.power_on == Some(false) && profile.administrative_state.as_deref() == Some("unlocked");
        self.unless(!runs_unpowered, "powerOn: a host without power cannot be unlocked");
        let is_known = matches!(profile.app_armor.as_deref(), None | Some("enabled" | "disabled"));
        self.unless(is_known, "appArmor must be enabled or disabled");
    }

    fn criteria(&mut self, criteria: &Match) {
        self.unless(*criteria != Match::default(), "spec.match needs bootMAC, boardManagement or dmi");
        self.mac("spec.match.bootMAC", &criteria.boot_mac);
        if let Some(bmc) = &criteria.board_management {
            self.unless(bmc.address.is_some(), "spec.match.boardManagement needs an address");
            bmc.address.iter().for_each(|text| _ = self.ip("spec.match.boardManagement.address", text));
        }
        let is_whole = criteria.dmi.iter().all(|dmi| dmi.serial_number.is_some() && dmi.asset_tag.is_some());
        self.unless(is_whole, "spec.match.dmi needs both serialNumber and assetTag");
    }

    fn bmc(&mut self, profile: &Profile) {
        self.unless(
            profile.board_management.iter().all(|bmc| bmc.r#type.is_some()),
            "boardManagement.type is required",
        );
        if let Some(bmc) = profile.bmc() {
            self.unless(bmc.address.is_some(), "boardManagement.address is required");
            bmc.address.iter().for_each(|text| _ = self.ip("boardManagement.address", text));
            let has_secret = bmc.secret().is_some_and(|name| !name.is_empty());
            self.unless(has_secret, "boardManagement.credentials.password.secret is required");
        }
    }

    fn processors_and_memory(&mut self, profile: &Profile) {
        let (processors, memory) = (items(&profile.processors), items(&profile.memory));
        self.unless(
            processors.is_empty() || profile.has_subfunction("worker"),
            "processors needs the worker subfunction",
        );
        let cores = processors.iter().flat_map(|it| it.functions.iter().map(|cores| (it.node, cores)));
        self.unique("processors:", cores.map(|(node, cores)| format!("{} on node {node}", cores.function)));
        let pages = memory.iter().flat_map(|it| it.functions.iter().map(|pages| (it.node, pages)));
        self.unique(
            "memory:",
            pages.clone().map(|(node, it)| format!("{} in {} on node {node}", it.function, it.page_size)),
        );
        for (node, pages) in pages {
            let fits = (pages.function == "platform") == (pages.page_size == "4KB");
            self.unless(fits, format!("memory: node {node}: platform memory, and no other, is in pages of 4KB"));
            self.unless(
                (0..1 << 40).contains(&pages.page_count),
                format!("memory: node {node}: pageCount is out of range"),
            );
        }
    }

    fn interfaces(&mut self, interfaces: &Interfaces) {
        self.unique("interfaces: the name", interfaces.all().map(|it| it.name.clone()));
        let own_ports = items(&interfaces.ethernet).iter().filter(|it| it.lower.is_none());
        self.unique("interfaces: the port", own_ports.map(|it| it.port.name.clone()));
        let members = items(&interfaces.bond).iter().flat_map(|bond| bond.members.iter().cloned());
        self.unique("interfaces: the bond member", members);
        for ethernet in items(&interfaces.ethernet) {
            let agree = (ethernet.common.name == "lo") == (ethernet.port.name == "lo");
            self.unless(
                agree,
                format!("interface {:?}: if its name or its port is lo, both must be", ethernet.common.name),
            );
        }
        for interface in interfaces.all() {
            let is_sane = [interface.max_tx_rate, interface.max_rx_rate].iter().flatten().all(|rate| *rate >= 0);
            self.unless(is_sane, format!("interface {:?}: a rate cannot be negative", interface.name));
        }
    }

    fn addresses(&mut self, profile: &Profile) {
        self.unique("addresses:", items(&profile.addresses).iter().map(|it| it.address.clone()));
        for address in items(&profile.addresses) {
            if self.ip("addresses", &address.address).is_some() {
                let fits = subnet(&address.address, address.prefix).is_some();
                self.unless(fits, format!("addresses: {} cannot have a prefix of {}", address.address, address.prefix));
            }
        }
    }

    fn route(&mut self, route: &Route) {
        let ends = (self.ip("routes: subnet", &route.subnet), self.ip("routes: gateway", &route.gateway));
        let (Some(destination), Some(gateway)) = ends else { return };
        let name = format!("routes: {}/{}", route.subnet, route.prefix);
        let is_subnet = subnet(&route.subnet, route.prefix).is_some_and(|net| net.trunc() == net);
        self.unless(is_subnet, format!("{name} is no subnet: its prefix is too long, or host bits are set"));
        self.unless(destination.is_ipv4() == gateway.is_ipv4(), format!("{name} has a gateway of the other IP family"));
    }

    fn storage(&mut self, storage: &Storage, profile: &Profile) {
        self.unless(
            storage.monitor.is_none() || profile.role() == "worker",
            "storage.monitor needs the personality worker",
        );
        self.unique("storage.osds: the disk", items(&storage.osds).iter().map(|it| it.path.clone()));
        self.unique("storage.volumeGroups:", items(&storage.volume_groups).iter().map(|it| it.name.clone()));
        self.unique("storage.filesystems:", items(&storage.filesystems).iter().map(|it| it.name.clone()));
        for group in items(&storage.volume_groups) {
            let has_sizes = group.physical_volumes.iter().all(|it| it.r#type != "partition" || it.size.is_some());
            self.unless(has_sizes, format!("volume group {:?}: a partition needs a size", group.name));
        }
        let partitions =
            items(&storage.volume_groups).iter().flat_map(|it| &it.physical_volumes).filter_map(|it| it.size);
        let journals = items(&storage.osds).iter().filter_map(|osd| Some(osd.journal.as_ref()?.size));
        let mut sizes = partitions.chain(journals).chain(items(&storage.filesystems).iter().map(|it| it.size));
        self.unless(sizes.all(|gib| (1..1 << 30).contains(&gib)), "storage: a size is out of range; sizes are in GiB");
    }
}
