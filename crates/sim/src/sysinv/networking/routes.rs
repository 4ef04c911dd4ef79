//! Static routes, which need no lock.

use serde_json::{Value, json};

use super::FLOATING;
use super::addresses::{ADDRESSABLE, with_prefix};
use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Route, System};
use crate::sysinv::wire::Fields;

/// For one destination and metric.
const MAX_PATHS: usize = 4;

impl System {
    pub(in crate::sysinv) fn create_route(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["interface_uuid", "network", "prefix", "gateway", "metric"])?;
        let (destination, gateway) = (with_prefix(&given, "network")?, given.ip("gateway")?);
        let metric = given.required_number("metric")?;
        let (at, index) = self.find_interface(given.required("interface_uuid")?)?;
        let (host, it) = (&self.hosts[at], &self.hosts[at].interfaces[index]);
        let route = Route { uuid: new_id(), interface: it.uuid.clone(), destination, gateway, metric };
        route.check_form()?;
        for kind in host.network_kinds(it) {
            let is_routable = kind != "ironic" && ADDRESSABLE.contains(&kind);
            refuse_if!(409 => !is_routable, "An interface on the {kind} network takes no route.");
        }
        let mut all = self.hosts.iter().flat_map(|host| &host.addresses);
        let is_users = all.any(|own| own.pool.is_none() && own.address.addr() == gateway);
        refuse_if!(500 => is_users, "The gateway {gateway} is a host's own address.");
        refuse_if!(409 => self.is_taken(gateway, FLOATING), "The gateway {gateway} is the system's own address.");
        let is_near = host.addresses.iter().any(|own| own.interface == it.uuid && own.address.contains(&gateway));
        refuse_if!(409 => !is_near, "The gateway {gateway} is in no subnet of {}.", it.name);
        let paths = || host.routes.iter().filter(|other| other.destination == destination && other.metric == metric);
        refuse_if!(409 => paths().any(|other| other.gateway == gateway), "The route to {destination} exists already.");
        refuse_if!(409 => paths().count() >= MAX_PATHS, "There are {MAX_PATHS} routes to {destination} already.");
        let view = host.route_view(&route);
        self.hosts[at].routes.push(route);
        Ok(view)
    }

    pub(in crate::sysinv) fn delete_route(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.routes, id)?;
        self.hosts[at].routes.remove(index);
        Ok(())
    }
}

impl Route {
    /// The real server lets these escape as errors of its own.
    fn check_form(&self) -> Outcome<()> {
        let Self { destination, gateway, metric, .. } = *self;
        let (network, is_default) = (destination.addr(), destination.prefix_len() == 0);
        refuse_if!(500 => destination != destination.trunc(), "The destination {destination} has host bits set.");
        refuse_if!(500 => network.is_unspecified() && !is_default, "Only a default route leads to {network}.");
        refuse_if!(500 => network.is_ipv4() != gateway.is_ipv4(), "The gateway is of the other IP family.");
        let is_unicast = !network.is_multicast() && !gateway.is_multicast() && !gateway.is_unspecified();
        refuse_if!(500 => !is_unicast, "The destination and the gateway must be unicast addresses.");
        refuse_if!(500 => !is_default && destination.contains(&gateway), "The gateway is inside the destination.");
        refuse_if!(500 => metric < 0, "A metric cannot be negative.");
        Ok(())
    }
}

impl Host {
    pub fn route_view(&self, it: &Route) -> Value {
        json!({
            "uuid": it.uuid, "interface_uuid": it.interface, "ifname": self.interface_name(&it.interface),
            "network": it.destination.addr(), "prefix": it.destination.prefix_len(), "gateway": it.gateway,
            "metric": it.metric,
        })
    }
}
