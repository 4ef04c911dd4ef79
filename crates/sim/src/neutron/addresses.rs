//! Arithmetic on addresses of either family.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;
use serde_json::Value;

use crate::record::Record;

pub fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// The address with this number in the family of `cidr`.
pub fn address(cidr: IpNet, number: u128) -> IpAddr {
    match cidr {
        IpNet::V4(_) => Ipv4Addr::from_bits(number as u32).into(),
        IpNet::V6(_) => Ipv6Addr::from_bits(number).into(),
    }
}

pub fn version(address: IpAddr) -> i64 {
    if address.is_ipv4() { 4 } else { 6 }
}

pub fn parse<T: std::str::FromStr>(value: &Value) -> Option<T> {
    value.as_str()?.parse().ok()
}

pub fn cidr_of(subnet: &Record) -> Option<IpNet> {
    parse(subnet.get("cidr"))
}

pub fn holds(subnet: &Record, address: IpAddr) -> bool {
    cidr_of(subnet).is_some_and(|cidr| cidr.contains(&address))
}

pub fn overlap(one: IpNet, other: IpNet) -> bool {
    one.contains(&other) || other.contains(&one)
}

/// The lowest block of this prefix length in `range` that overlaps nothing in `taken`.
pub fn free_block(range: IpNet, length: u8, taken: &[IpNet]) -> Option<IpNet> {
    let mut taken = taken.to_vec();
    taken.sort();
    let mut block = IpNet::new(range.network(), length).ok()?;
    for other in taken {
        if overlap(block, other) {
            let end = block.broadcast().max(other.broadcast());
            let next = address(range, number(end).checked_add(1)?);
            block = IpNet::new(next, length).ok().filter(|_| next > end)?;
        }
    }
    range.contains(&block).then_some(block)
}

/// Whether ports derive their address from their MAC address.
pub fn is_autoconfigured(subnet: &Record) -> bool {
    let modes = [subnet.text("ipv6_address_mode"), subnet.text("ipv6_ra_mode")];
    modes.iter().any(|mode| matches!(*mode, "slaac" | "dhcpv6-stateless"))
}
