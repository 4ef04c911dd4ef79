//! A router's extra routes.

use std::collections::BTreeSet;
use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::addresses::{holds, parse};
use super::errors::invalid_attribute;
use super::revisions::revise;
use super::{Neutron, interfaces};
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

/// Destinations and their next hops.
type Routes = BTreeSet<(IpNet, IpAddr)>;

/// The routes of a PUT, as they are to be stored.
pub fn checked(neutron: &Neutron, router: &Record, wanted: &Value) -> Outcome<Value> {
    let routes = decode(wanted)?;
    check_next_hops(neutron, router, &routes)?;
    Ok(encode(&routes))
}

/// Adding a route that is there is no error.
pub fn add(neutron: &mut Neutron, router: &Record, body: &Value) -> Outcome<Value> {
    let added = decode(&body["router"]["routes"])?;
    check_next_hops(neutron, router, &added)?;
    Ok(store(neutron, router, &(&decode(router.get("routes"))? | &added)))
}

/// Removing a route that is absent is no error.
pub fn remove(neutron: &mut Neutron, router: &Record, body: &Value) -> Outcome<Value> {
    let kept = &decode(router.get("routes"))? - &decode(&body["router"]["routes"])?;
    Ok(store(neutron, router, &kept))
}

fn store(neutron: &mut Neutron, router: &Record, routes: &Routes) -> Value {
    revise(&mut neutron.routers, router.id(), json!({"routes": encode(routes)}));
    json!({"router": neutron.routers.get(router.id())})
}

fn encode(routes: &Routes) -> Value {
    routes.iter().map(|(to, via)| json!({"destination": to, "nexthop": via})).collect()
}

fn decode(routes: &Value) -> Outcome<Routes> {
    let invalid = |reason: String| invalid_attribute("routes", &reason);
    let entries = match routes {
        Value::Null => &[][..],
        Value::Array(entries) => entries,
        other => return Err(invalid(format!("Invalid data format for hostroute: '{other}'"))),
    };
    let mut decoded = Routes::new();
    for entry in entries {
        let route = parse(&entry["destination"]).zip(parse(&entry["nexthop"]));
        if !decoded.insert(route.ok_or_else(|| invalid(format!("'{entry}' is not a route")))?) {
            return Err(invalid(format!("Duplicate hostroute '{entry}'")));
        }
    }
    Ok(decoded)
}

fn check_next_hops(neutron: &Neutron, router: &Record, routes: &Routes) -> Outcome<()> {
    let ports = neutron.ports.having("device_id", router.id());
    for (_, via) in routes {
        let mut subnets = ports.iter().flat_map(|port| interfaces::subnets_of(neutron, port));
        let mut own = ports.iter().flat_map(|port| port.list("fixed_ips"));
        let reason = if !subnets.any(|subnet| holds(subnet, *via)) {
            "the nexthop is not connected with router"
        } else if own.any(|address| parse(&address["ip_address"]) == Some(*via)) {
            "the nexthop is used by router"
        } else {
            continue;
        };
        let message = format!("Invalid format for routes: {}, {reason}", encode(routes));
        return Err(Refusal::typed(400, "InvalidRoutes", message));
    }
    Ok(())
}
