//! How an interface gets its addresses in each IP family. A family is `true` for IPv6.

use super::Work;
use super::links::Link;
use crate::starlingx::api::items;
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::sysinv::{Interface, Pool};

const OFF: &str = "disabled";

pub fn is_ipv6(address: &str) -> bool {
    address.contains(':')
}

impl Work<'_> {
    /// By its own name, or its network's.
    pub(super) fn pool(&self, name: &str) -> Option<&Pool> {
        self.facts.system.pool(name).or_else(|| self.facts.system.pool(&self.facts.system.network(name)?.pool_uuid))
    }

    fn is_static(&self, link: &Link, family: bool) -> bool {
        self.addresses_for(link).iter().any(|(address, _)| is_ipv6(address) == family)
    }

    /// The mode, and the pool's UUID or nothing.
    pub(super) fn data_mode<'b>(&'b self, link: &Link, row: &'b Interface, family: bool) -> (&'b str, &'b str) {
        let mut pools = items(&link.common.platform_networks).iter().filter_map(|name| self.pool(name));
        match (pools.find(|pool| is_ipv6(&pool.network) == family), mode_of(row, family)) {
            _ if self.is_static(link, family) => ("static", ""),
            (Some(pool), _) => ("pool", &pool.uuid),
            (None, now @ ("pool", _)) if link.common.platform_networks.is_none() && row.class() == "data" => now,
            (None, now @ ("auto" | "link-local" | "dhcp", _)) if row.class() == "data" => now,
            _ => (OFF, ""),
        }
    }

    /// On other classes sysinv sets the modes as networks are assigned. One that is left over is switched off only
    /// where it does harm: a PCI interface with one takes no patch, and a network beside a bare one no unlock.
    fn other_mode<'b>(&self, link: &Link, row: &'b Interface, family: bool) -> (&'b str, &'b str) {
        let mut own = self.facts.inventory.addresses.iter().filter(|it| it.interface_uuid == link.id);
        let is_bare = !own.any(|it| is_ipv6(&it.address) == family && self.keeps_address(it));
        let is_of_other_family = |name: &String| self.pool(name).is_some_and(|pool| is_ipv6(&pool.network) != family);
        let is_unused = is_bare && link.networks.iter().all(is_of_other_family);
        match (link.class(), mode_of(row, family)) {
            ("none", now) => now,
            ("platform", _) if self.is_static(link, family) => ("static", ""),
            (class, _) if class != row.class() => (OFF, ""),
            ("platform", ("static", _)) if is_unused && !link.networks.is_empty() => (OFF, ""),
            (class, _) if class != "platform" && is_unused => (OFF, ""),
            (_, now) => now,
        }
    }

    pub(super) fn address_modes(&mut self, link: &Link, row: &Interface) -> Edit {
        let mut edit = Edit::default();
        for (family, mode_field, pool_field) in [(false, "ipv4_mode", "ipv4_pool"), (true, "ipv6_mode", "ipv6_pool")] {
            let (mode, pool) = if link.class() == "data" {
                self.data_mode(link, row, family)
            } else {
                self.other_mode(link, row, family)
            };
            let now = mode_of(row, family);
            edit.set(mode_field, now.0, mode);
            if mode == "pool" {
                edit.set(pool_field, now.1, pool);
            }
        }
        for name in items(&link.common.platform_networks).iter().filter(|_| link.class() == "data") {
            if self.pool(name).is_none() {
                self.plan.cannot(format!("interface {:?}: the system has no address pool {name:?}", link.name()));
            }
        }
        edit
    }
}

pub fn mode_of(row: &Interface, is_ipv6: bool) -> (&str, &str) {
    match if is_ipv6 { (&*row.ipv6_mode, &*row.ipv6_pool) } else { (&*row.ipv4_mode, &*row.ipv4_pool) } {
        ("", _) => (OFF, ""),
        ("pool", pool) => ("pool", pool),
        (mode, _) => (mode, ""),
    }
}
