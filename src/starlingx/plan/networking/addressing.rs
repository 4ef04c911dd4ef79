//! Static addresses and routes. Addresses from a pool are the system's, and are never touched.

use std::net::IpAddr;

use serde_json::json;

use super::Work;
use super::links::Link;
use super::modes::{is_ipv6, mode_of};
use crate::starlingx::api::{Address, Route, items};
use crate::starlingx::plan::{Needs, Step};
use crate::starlingx::profile::{canonical_ip, subnet};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{self, Pool};

fn reaches(address: &str, prefix: i64, gateway: &str) -> bool {
    subnet(address, prefix).zip(gateway.parse::<IpAddr>().ok()).is_some_and(|(net, gateway)| net.contains(&gateway))
}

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

    /// A route goes with the address through which its gateway is reached, and comes back after the new one.
    fn keeps_route(&self, row: &sysinv::Route, wanted: &Route) -> bool {
        let is_same = (canonical_ip(&row.network), row.prefix) == (wanted.subnet.clone(), wanted.prefix)
            && (canonical_ip(&row.gateway), row.metric) == (wanted.gateway.clone(), wanted.metric.unwrap_or(1));
        let own = self.facts.inventory.addresses.iter().filter(|it| it.interface_uuid == row.interface_uuid);
        let mut ways = own.filter(|it| reaches(&it.address, it.prefix, &row.gateway));
        let stays_put = self.undisturbed(&row.interface_uuid).is_some_and(|link| link.name() == wanted.interface);
        is_same && stays_put && ways.all(|it| self.keeps_address(it))
    }

    /// One that only the defaults have gives way when its gateway is out of reach.
    fn routes(&self) -> Vec<Route> {
        let is_stated = |it: &Route| {
            items(&self.facts.stated.routes).iter().any(|own| (&own.subnet, own.prefix) == (&it.subnet, it.prefix))
        };
        items(&self.facts.profile.routes).iter().filter(|it| is_stated(it) || self.may_reach(it)).cloned().collect()
    }

    fn may_reach(&self, route: &Route) -> bool {
        let Some(link) = self.layout.named(&route.interface) else { return false };
        let mut pools = link.networks.iter().chain(items(&link.common.platform_networks)).map(|name| self.pool(name));
        // A network may have a second pool, of the other family, which its record does not name.
        let may_hold = |it: &Pool| {
            is_ipv6(&it.network) != is_ipv6(&route.gateway) || reaches(&it.network, it.prefix, &route.gateway)
        };
        let mut held =
            self.facts.inventory.addresses.iter().filter(|it| it.interface_uuid == link.id && self.keeps_address(it));
        pools.any(|pool| pool.is_none_or(may_hold))
            || held.any(|it| reaches(&it.address, it.prefix, &route.gateway))
            || self.addresses_for(link).iter().any(|(address, prefix)| reaches(address, *prefix, &route.gateway))
    }

    pub(super) fn remove_routes_and_addresses(&mut self) {
        let (inventory, wanted) = (self.facts.inventory, self.routes());
        for row in &inventory.routes {
            if !wanted.iter().any(|it| self.keeps_route(row, it)) {
                let name = format!("{}/{} via {} on {}", row.network, row.prefix, row.gateway, row.ifname);
                self.push(&row.interface_uuid, Part::Route, Step::delete("route", &name, &["routes", &row.uuid]));
            }
        }
        for row in inventory.addresses.iter().filter(|it| it.pool_uuid.is_empty()) {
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

    pub(super) fn add_addresses_and_routes(&mut self) {
        let facts = self.facts;
        items(&facts.profile.addresses)
            .iter()
            .filter(|_| facts.switches.is_on(Part::Address))
            .for_each(|it| self.add_address(it));
        self.routes().iter().filter(|_| facts.switches.is_on(Part::Route)).for_each(|it| self.add_route(it));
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

    fn add_route(&mut self, wanted: &Route) {
        let Route { interface, subnet, prefix, gateway, metric } = wanted;
        if self.facts.inventory.routes.iter().any(|row| self.keeps_route(row, wanted)) {
            return;
        }
        let name = format!("{subnet}/{prefix} via {gateway} on {interface}");
        let Some(id) = self.layout.named(interface).filter(|_| self.may_reach(wanted)).map(|link| link.id.clone())
        else {
            return self
                .plan
                .block(format!("routes: {name}: there is no such interface with an address in the gateway's subnet"));
        };
        let body = json!({"interface_uuid": id, "network": subnet, "prefix": prefix, "gateway": gateway, "metric": metric.unwrap_or(1)});
        let mut step = Step::create("route", &name, &["routes"], body).needs(Needs::Any);
        step.change.fields.retain(|field| field.name == "metric");
        self.push(&id, Part::Route, step);
    }
}
