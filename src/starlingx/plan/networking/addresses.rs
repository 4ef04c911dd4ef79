//! Static addresses. Those from a pool are the system's, and are never touched.

use serde_json::json;

use super::Work;
use super::links::Link;
use super::modes::{is_ipv6, mode_of};
use crate::starlingx::api::{Address, items};
use crate::starlingx::plan::Step;
use crate::starlingx::profile::{canonical_ip, subnet};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv;

impl Work<'_> {
    fn statics(&self) -> impl Iterator<Item = &sysinv::Address> {
        self.facts.inventory.addresses.iter().filter(|it| it.pool_uuid.is_empty())
    }

    /// With addresses switched off, those that it has.
    pub(super) fn addresses_for(&self, link: &Link) -> Vec<(String, i64)> {
        if !self.facts.switches.is_on(Part::Address) {
            let own = self.statics().filter(|it| it.interface_uuid == link.id && link.takes_addresses());
            return own.map(|it| (canonical_ip(&it.address), it.prefix)).collect();
        }
        let own = items(&self.facts.profile.addresses).iter().filter(|it| it.interface == link.name());
        own.map(|it| (it.address.clone(), it.prefix)).collect()
    }

    pub(super) fn keeps_address(&self, row: &sysinv::Address) -> bool {
        let Some(link) = self.undisturbed(&row.interface_uuid) else { return false };
        if row.pool_uuid.is_empty() {
            return self.addresses_for(link).contains(&(canonical_ip(&row.address), row.prefix));
        }
        let family = is_ipv6(&row.address);
        let found = self.found(&link.id).cloned().unwrap_or_default();
        let mut leaving =
            self.facts.inventory.networks_of(&found).into_iter().filter(|name| !link.networks.contains(name));
        let loses_network =
            leaving.any(|name| self.facts.system.network(&name).is_some_and(|it| it.pool_uuid == row.pool_uuid));
        !loses_network && (link.class() != "data" || self.data_mode(link, &found, family) == mode_of(&found, family))
    }

    pub(super) fn remove_addresses(&mut self) {
        for row in self.facts.inventory.addresses.iter().filter(|it| it.pool_uuid.is_empty()) {
            if !self.keeps_address(row) {
                let name = format!("{}/{} on {}", row.address, row.prefix, row.ifname);
                self.push(
                    &row.interface_uuid,
                    Part::Address,
                    Step::delete("address", &name, &["addresses", &row.uuid]),
                );
            }
        }
    }

    pub(super) fn add_addresses(&mut self) {
        let facts = self.facts;
        items(&facts.profile.addresses)
            .iter()
            .filter(|_| facts.switches.is_on(Part::Address))
            .for_each(|it| self.add_address(it));
    }

    fn add_address(&mut self, wanted: &Address) {
        let Address { interface, address, prefix } = wanted;
        let Some(link) = self.layout.named(interface).filter(|link| link.takes_addresses()) else {
            return self
                .plan
                .block(format!("addresses: {address} needs an interface {interface:?} of the class platform or data"));
        };
        let (id, mut all) = (link.id.clone(), self.facts.inventory.addresses.iter());
        if all.any(|it| {
            it.interface_uuid == id
                && canonical_ip(&it.address) == *address
                && it.prefix == *prefix
                && self.keeps_address(it)
        }) {
            return;
        }
        let net = |it: &Address| subnet(&it.address, it.prefix).map(|net| net.trunc());
        let is_shared = items(&self.facts.profile.addresses).iter().any(|it| it != wanted && net(it) == net(wanted));
        self.plan.block_if(
            is_shared,
            format!("addresses: {address} shares its subnet with another; a host has one in each"),
        );
        let is_edge =
            net(wanted).is_some_and(|net| [net.network(), net.broadcast()].map(|ip| ip.to_string()).contains(address));
        self.plan.block_if(is_edge, format!("addresses: {address} is the first or the last of its subnet"));
        let body = json!({"interface_uuid": id, "address": address, "prefix": prefix});
        let mut step = Step::create("address", &format!("{address}/{prefix} on {interface}"), &["addresses"], body);
        step.change.fields.clear();
        self.push(&id, Part::Address, step);
    }
}
