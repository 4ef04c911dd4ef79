//! Subnet pools, and the ranges that subnets take from them.

use ipnet::IpNet;
use serde_json::json;

use super::addresses::{cidr_of, free_block, overlap, parse, version};
use super::attributes::{computed, flag, list, number, text};
use super::errors::invalid_attribute;
use super::revisions::revise;
use super::{Kind, Neutron};
use crate::call::Caller;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

pub static SUBNET_POOL: Kind = Kind {
    name: "subnetpool",
    path: "subnetpools",
    missing: ("SubnetPoolNotFound", "Subnet pool {id} could not be found."),
    attributes: &[
        text("name"),
        list("prefixes").required(),
        number("default_prefixlen").fixed(),
        number("min_prefixlen").fixed(),
        number("max_prefixlen").fixed(),
        flag("shared", false).fixed().admin_only(),
        flag("is_default", false).admin_only(),
        computed("ip_version"),
    ],
    table: |neutron| &neutron.subnet_pools,
    is_shared: |_, _, pool| pool.flag("shared"),
    view: |_, pool| pool,
    create,
    update: |neutron, _, pool, changes| {
        revise(&mut neutron.subnet_pools, pool.id(), changes);
        Ok(())
    },
    delete,
};

fn create(neutron: &mut Neutron, _: &Caller, pool: Record) -> Outcome<()> {
    let prefixes: Option<Vec<IpNet>> = pool.list("prefixes").iter().map(parse).collect();
    let prefixes = prefixes.ok_or_else(|| invalid_attribute("prefixes", "one is not a subnet"))?;
    let Some(first) = prefixes.first() else {
        let message = "Unspecified minimum subnet pool prefix.";
        return Err(Refusal::typed(400, "EmptySubnetPoolPrefixList", message));
    };
    let ip_version = version(first.addr());
    if prefixes.iter().any(|prefix| version(prefix.addr()) != ip_version) {
        let message = "Cannot mix IPv4 and IPv6 prefixes in a subnet pool.";
        return Err(Refusal::typed(400, "PrefixVersionMismatch", message));
    }
    let widest = i64::from(first.max_prefix_len());
    let min = pool.number("min_prefixlen").unwrap_or(if ip_version == 4 { 8 } else { 64 });
    let max = pool.number("max_prefixlen").unwrap_or(widest);
    let default = pool.number("default_prefixlen").unwrap_or(min);
    if ![0, min, default, max, widest].is_sorted() {
        let message = format!("Illegal prefix bounds: min {min}, default {default}, max {max}.");
        return Err(Refusal::typed(400, "IllegalSubnetPoolPrefixBounds", message));
    }
    // Neutron reports these three numbers as text.
    neutron.subnet_pools.insert(pool.with(json!({
        "min_prefixlen": min.to_string(), "max_prefixlen": max.to_string(),
        "default_prefixlen": default.to_string(), "prefixes": IpNet::aggregate(&prefixes),
        "ip_version": ip_version, "default_quota": null, "address_scope_id": null,
    })));
    Ok(())
}

fn delete(neutron: &mut Neutron, _: &Caller, pool: &Record) -> Outcome<()> {
    if !neutron.subnets.having("subnetpool_id", pool.id()).is_empty() {
        let message = "Unable to delete subnet pool: Subnet pool has existing allocations.";
        return Err(Refusal::typed(400, "SubnetPoolDeleteError", message));
    }
    neutron.subnet_pools.remove(pool.id());
    Ok(())
}

/// The range for a new subnet: the one that is wanted, or any of the given or default length.
pub fn allocate(neutron: &Neutron, pool: &Record, wanted: Option<IpNet>, length: Option<i64>) -> Outcome<IpNet> {
    let length = checked_length(pool, wanted.map(|cidr| cidr.prefix_len().into()).or(length))?;
    let subnets = neutron.subnets.having("subnetpool_id", pool.id());
    let taken: Vec<IpNet> = subnets.into_iter().filter_map(cidr_of).collect();
    let mut prefixes = pool.list("prefixes").iter().filter_map(parse::<IpNet>);
    let (found, reason) = match wanted {
        Some(cidr) => (
            prefixes.any(|it| it.contains(&cidr)).then_some(cidr),
            "Cannot allocate requested subnet from the available set of prefixes".into(),
        ),
        None => (
            prefixes.find_map(|prefix| free_block(prefix, u8::try_from(length).ok()?, &taken)),
            format!("Insufficient prefix space to allocate subnet size /{length}"),
        ),
    };
    // Neutron really does answer a full pool with 500.
    found
        .filter(|cidr| !taken.iter().any(|other| overlap(*cidr, *other)))
        .ok_or_else(|| Refusal::typed(500, "SubnetAllocationError", format!("Failed to allocate subnet: {reason}.")))
}

fn checked_length(pool: &Record, length: Option<i64>) -> Outcome<i64> {
    let bound = |name| parse::<i64>(pool.get(name)).unwrap_or_default();
    let length = length.unwrap_or(bound("default_prefixlen"));
    let (kind, word, bound) = match (bound("min_prefixlen"), bound("max_prefixlen")) {
        (min, _) if length < min => ("MinPrefixSubnetAllocationError", "minimum", min),
        (_, max) if length > max => ("MaxPrefixSubnetAllocationError", "maximum", max),
        _ => return Ok(length),
    };
    let message = format!("Unable to allocate subnet with prefix length {length}, {word} allowed prefix is {bound}.");
    Err(Refusal::typed(400, kind, message))
}
