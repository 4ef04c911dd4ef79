//! Static routes.

use std::net::IpAddr;

use serde_json::json;

use super::Work;
use super::modes::is_ipv6;
use crate::starlingx::api::{Route, items};
use crate::starlingx::plan::{Needs, Step};
use crate::starlingx::profile::{canonical_ip, subnet};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{self, Pool};

fn reaches(address: &str, prefix: i64, gateway: &str) -> bool {
    subnet(address, prefix).zip(gateway.parse::<IpAddr>().ok()).is_some_and(|(net, gateway)| net.contains(&gateway))
}

impl Work<'_> {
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

    /// In a distributed cloud, sysinv and the central cloud put the routes between the sites on a controller's
    /// management interface. Nothing tells them from a user's, and without them the sites lose each other.
    fn may_be_the_systems(&self, row: &sysinv::Route, wanted: &[Route]) -> bool {
        let is_replaced =
            wanted.iter().any(|it| (canonical_ip(&row.network), row.prefix) == (it.subnet.clone(), it.prefix));
        let is_management = self
            .undisturbed(&row.interface_uuid)
            .is_some_and(|link| link.networks.iter().any(|it| self.is_management(it)));
        let is_distributed = !self.facts.system.info.distributed_cloud_role.is_empty();
        is_distributed && self.facts.host().personality == "controller" && is_management && !is_replaced
    }

    pub(super) fn remove_routes(&mut self) {
        let wanted = self.routes();
        for row in &self.facts.inventory.routes {
            if !wanted.iter().any(|it| self.keeps_route(row, it)) && !self.may_be_the_systems(row, &wanted) {
                let name = format!("{}/{} via {} on {}", row.network, row.prefix, row.gateway, row.ifname);
                self.push(&row.interface_uuid, Part::Route, Step::delete("route", &name, &["routes", &row.uuid]));
            }
        }
    }

    pub(super) fn add_routes(&mut self) {
        if self.facts.switches.is_on(Part::Route) {
            self.routes().iter().for_each(|it| self.add_route(it));
        }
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
