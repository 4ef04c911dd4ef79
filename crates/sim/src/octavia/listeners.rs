//! Listeners.

use std::collections::BTreeSet;
use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::errors::invalid;
use super::fields::{PORT, Shape, changeable, fixed};
use super::kind::inherited;
use super::{Kind, LOAD_BALANCER, Octavia};
use crate::call::Caller;
use crate::neutron::Neutron;
use crate::neutron::addresses::parse;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

const PROTOCOLS: [&str; 7] = ["TCP", "UDP", "SCTP", "HTTP", "HTTPS", "TERMINATED_HTTPS", "PROMETHEUS"];
const MOST: i64 = i32::MAX as i64;

pub static LISTENER: Kind = Kind {
    name: "listener",
    title: "Listener",
    fields: &[
        changeable("description", Shape::Text),
        fixed("loadbalancer_id", Shape::Text).required(),
        fixed("protocol", Shape::OneOf(&PROTOCOLS)).required(),
        fixed("protocol_port", PORT).required(),
        changeable("allowed_cidrs", Shape::Texts),
        changeable("connection_limit", Shape::Number(-1, MOST, Some(-1))),
        changeable("timeout_client_data", Shape::Number(0, MOST, Some(50000))),
        changeable("timeout_member_connect", Shape::Number(0, MOST, Some(5000))),
        changeable("timeout_member_data", Shape::Number(0, MOST, Some(50000))),
    ],
    table: |octavia| &octavia.listeners,
    table_mut: |octavia| &mut octavia.listeners,
    links: |octavia, listener| {
        let pool = default_pool(octavia, listener).map(Record::id);
        json!({"loadbalancers": [{"id": listener.get("loadbalancer_id")}], "default_pool_id": pool})
    },
    create,
    update: |octavia, listener, mut changes| {
        if changes.has("allowed_cidrs") {
            changes.set("allowed_cidrs", allowed_cidrs(octavia, listener, &changes)?);
        }
        Ok(changes)
    },
};

pub fn default_pool<'a>(octavia: &'a Octavia, listener: &Record) -> Option<&'a Record> {
    let mut pools = octavia.pools.having("loadbalancer_id", listener.text("loadbalancer_id")).into_iter();
    pools.find(|pool| pool.text("listener_id") == listener.id())
}

fn create(octavia: &Octavia, _: &mut Neutron, caller: &Caller, listener: Record) -> Outcome<Record> {
    let balancer = octavia.find(&LOAD_BALANCER, caller, listener.text("loadbalancer_id"))?;
    octavia.check_mutable(&listener)?;
    let cidrs = allowed_cidrs(octavia, &listener, &listener)?;
    let (protocol, port) = (listener.text("protocol"), listener.get("protocol_port"));
    let clashes = |it: &&Record| it.get("protocol") == protocol && it.get("protocol_port") == port;
    if octavia.listeners.having("loadbalancer_id", balancer.id()).iter().any(clashes) {
        let used = format!("protocol {protocol} and protocol_port {port}");
        return Err(Refusal::new(409, format!("Another Listener on this Load Balancer is already using {used}")));
    }
    Ok(listener.with(inherited(balancer)).with(json!({"allowed_cidrs": cidrs})))
}

/// Sorted and without host bits. None at all reads as null.
fn allowed_cidrs(octavia: &Octavia, listener: &Record, given: &Record) -> Outcome<Value> {
    let vip = octavia.load_balancers.get(listener.text("loadbalancer_id")).map_or("", |it| it.text("vip_address"));
    let mut cidrs = BTreeSet::new();
    for entry in given.list("allowed_cidrs") {
        let cidr = parse::<IpNet>(entry).or(parse::<IpAddr>(entry).map(IpNet::from));
        let cidr =
            cidr.ok_or_else(|| Refusal::invalid_field("allowed_cidrs", "Value should be IPv4 or IPv6 CIDR format"))?;
        if cidr.addr().is_ipv6() != vip.contains(':') {
            return Err(invalid(&format!("CIDR {cidr} IP version incompatible with all VIPs ['{vip}'] IP version.")));
        }
        cidrs.insert(cidr.trunc().to_string());
    }
    Ok(if cidrs.is_empty() { Value::Null } else { json!(cidrs) })
}
