//! How a subnet's range is divided between the gateway and the ports.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use crate::neutron::addresses::{address, is_autoconfigured, number, parse, version};
use crate::neutron::errors::{invalid_attribute, invalid_input};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

const MODES: [&str; 3] = ["slaac", "dhcpv6-stateless", "dhcpv6-stateful"];

/// The `cidr`, `gateway_ip` and `allocation_pools` of a new subnet.
pub fn of(subnet: &Record, cidr: IpNet) -> Outcome<Value> {
    check_modes(subnet, cidr)?;
    if cidr.prefix_len() == 0 {
        return Err(invalid_input("0 is not allowed as CIDR prefix length"));
    }
    if subnet.flag("enable_dhcp") && cidr.max_prefix_len() - cidr.prefix_len() < 2 {
        let reason = "Subnet has a prefix length that is incompatible with DHCP service enabled";
        return Err(invalid_input(reason));
    }
    let gateway = gateway(subnet, cidr)?;
    let pools = match subnet.list("allocation_pools") {
        [] => default_pools(cidr, gateway),
        given => given.iter().map(|pool| checked_pool(pool, cidr, gateway)).collect::<Outcome<_>>()?,
    };
    check_apart(&pools)?;
    Ok(json!({"cidr": cidr, "gateway_ip": gateway, "allocation_pools": pools}))
}

fn check_modes(subnet: &Record, cidr: IpNet) -> Outcome<()> {
    for name in ["ipv6_ra_mode", "ipv6_address_mode"] {
        let Some(mode) = subnet.given(name) else { continue };
        if !MODES.contains(&mode) {
            return Err(invalid_attribute(name, &format!("{mode} is not in valid_values")));
        }
        if cidr.addr().is_ipv4() {
            return Err(invalid_input(&format!("{name} is not valid when ip_version is 4")));
        }
    }
    let modes = subnet.given("ipv6_ra_mode").zip(subnet.given("ipv6_address_mode"));
    if let Some((ra, address)) = modes.filter(|(ra, address)| ra != address) {
        return Err(invalid_input(&format!(
            "ipv6_ra_mode set to '{ra}' with ipv6_address_mode set to '{address}' is not valid. \
             If both attributes are set, they must be the same value"
        )));
    }
    if is_autoconfigured(subnet) && cidr.prefix_len() != 64 {
        return Err(invalid_input(&format!(
            "Invalid CIDR {cidr} for IPv6 address mode. OpenStack uses the EUI-64 address format, \
             which requires the prefix to be /64"
        )));
    }
    Ok(())
}

fn gateway(subnet: &Record, cidr: IpNet) -> Outcome<Option<IpAddr>> {
    if !subnet.has("gateway_ip") {
        // An IPv6 range that the caller chose has its gateway at the network address itself.
        let offset = u128::from(cidr.addr().is_ipv4() || subnet.given("cidr").is_none());
        return Ok(Some(address(cidr, number(cidr.network()).saturating_add(offset))));
    }
    let given = subnet.get("gateway_ip");
    if given.is_null() {
        return Ok(None);
    }
    let shown = plain(given);
    let gateway =
        parse(given).ok_or_else(|| invalid_attribute("gateway_ip", &format!("'{shown}' is not a valid IP address")))?;
    check_family(subnet, "gateway_ip", &shown, gateway)?;
    Ok(Some(gateway))
}

fn default_pools(cidr: IpNet, gateway: Option<IpAddr>) -> Vec<Value> {
    let first = number(cidr.network()).saturating_add(1);
    let last = number(cidr.broadcast()).saturating_sub(cidr.addr().is_ipv4().into());
    let ranges = match gateway.map(number).filter(|it| (first..=last).contains(it)) {
        Some(gateway) => vec![(first, gateway - 1), (gateway.saturating_add(1), last)],
        None => vec![(first, last)],
    };
    let pool = |(start, end)| json!({"start": address(cidr, start), "end": address(cidr, end)});
    ranges.into_iter().filter(|(start, end)| start <= end).map(pool).collect()
}

fn checked_pool(pool: &Value, cidr: IpNet, gateway: Option<IpAddr>) -> Outcome<Value> {
    let bounds = parse::<IpAddr>(&pool["start"]).zip(parse::<IpAddr>(&pool["end"]));
    let (start, end) = bounds.filter(|(start, end)| start <= end).ok_or_else(|| {
        Refusal::typed(400, "InvalidAllocationPool", format!("The allocation pool {pool} is not valid."))
    })?;
    if !cidr.contains(&start) || !cidr.contains(&end) {
        let message = format!("The allocation pool {start}-{end} spans beyond the subnet cidr {cidr}.");
        return Err(Refusal::typed(400, "OutOfBoundsAllocationPool", message));
    }
    if let Some(gateway) = gateway.filter(|gateway| (start..=end).contains(gateway)) {
        let message = format!("Gateway ip {gateway} conflicts with allocation pool {start}-{end}.");
        return Err(Refusal::typed(409, "GatewayConflictWithAllocationPools", message));
    }
    Ok(json!({"start": start, "end": end}))
}

fn check_apart(pools: &[Value]) -> Outcome<()> {
    let bounds = |pool: &Value| parse::<IpAddr>(&pool["start"]).zip(parse::<IpAddr>(&pool["end"]));
    let mut ranges: Vec<_> = pools.iter().filter_map(bounds).collect();
    ranges.sort();
    if ranges.is_sorted_by(|(_, end), (start, _)| end < start) {
        return Ok(());
    }
    Err(Refusal::typed(409, "OverlappingAllocationPools", "Found overlapping allocation pools."))
}

pub fn check_family(subnet: &Record, what: &str, shown: &str, address: IpAddr) -> Outcome<()> {
    let wanted = subnet.get("ip_version");
    if wanted == version(address) {
        return Ok(());
    }
    Err(invalid_input(&format!("{what} '{shown}' does not match the ip_version '{wanted}'")))
}
