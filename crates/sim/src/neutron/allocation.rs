//! Chooses the addresses of a new port.

use std::collections::HashSet;
use std::net::IpAddr;

use serde_json::{Value, json};

use super::addresses::{address, cidr_of, holds, is_autoconfigured, number, parse};
use super::errors::{invalid_attribute, invalid_input};
use super::{Neutron, SUBNET};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

/// Hands out addresses for one port. Nothing is reserved until that port is stored.
pub struct Allocator<'a> {
    neutron: &'a Neutron,
    network: &'a str,
    mac: [u8; 6],
    subnets: Vec<&'a Record>,
    replaced: Option<&'a str>,
    claimed: HashSet<IpAddr>,
}

impl<'a> Allocator<'a> {
    /// The addresses of the port `replaced` count as free.
    pub fn new(neutron: &'a Neutron, network: &'a str, replaced: Option<&'a str>) -> Self {
        let mut subnets = neutron.subnets.having("network_id", network);
        fastrand::shuffle(&mut subnets);
        let mut mac = [0xfa, 0x16, 0x3e, 0, 0, 0];
        mac[3..].fill_with(|| fastrand::u8(..));
        Self { neutron, network, mac, subnets, replaced, claimed: HashSet::new() }
    }

    /// The port's `network_id`, `mac_address` and `fixed_ips`.
    pub fn port_fields(&self, fixed_ips: &[Value]) -> Record {
        let mac = self.mac.map(|byte| format!("{byte:02x}")).join(":");
        Record::of(json!({"network_id": self.network, "mac_address": mac, "fixed_ips": fixed_ips}))
    }

    /// An address for each of these IP versions, and one in each subnet that hands out its own.
    pub fn any(&mut self, versions: &[i64]) -> Outcome<Vec<Value>> {
        let mut chosen = Vec::new();
        for version in versions {
            let family = self.subnets.iter().filter(|it| it.get("ip_version") == *version);
            let (automatic, managed): (Vec<&Record>, _) = family.partition(|it| is_autoconfigured(it));
            if !managed.is_empty() {
                let first = managed.iter().find_map(|subnet| self.next_in(subnet));
                chosen.push(first.ok_or_else(|| self.exhausted())?);
            }
            chosen.extend(automatic.iter().filter_map(|subnet| self.next_in(subnet)));
        }
        Ok(chosen)
    }

    /// An address for each entry of a `fixed_ips` list.
    pub fn these(&mut self, wanted: &[Value]) -> Outcome<Vec<Value>> {
        wanted.iter().map(|entry| self.one(entry)).collect()
    }

    fn one(&mut self, entry: &Value) -> Outcome<Value> {
        let subnet = entry["subnet_id"].as_str().map(|id| self.subnet(id)).transpose()?;
        let given = &entry["ip_address"];
        if given.is_null() {
            let subnet = subnet.ok_or_else(|| invalid_input("IP allocation requires subnet_id or ip_address"))?;
            return self.next_in(subnet).ok_or_else(|| self.exhausted());
        }
        let ip: IpAddr = parse(given)
            .ok_or_else(|| invalid_attribute("fixed_ips", &format!("'{}' is not a valid IP address", plain(given))))?;
        let (kind, place, candidates) = match subnet {
            Some(subnet) => ("InvalidIpForSubnet", "the specified subnet", vec![subnet]),
            None => {
                let place = "any of the subnets on the specified network";
                ("InvalidIpForNetwork", place, self.subnets.clone())
            }
        };
        let subnet = candidates
            .into_iter()
            .find(|subnet| holds(subnet, ip))
            .ok_or_else(|| Refusal::typed(400, kind, format!("IP address {ip} is not a valid IP for {place}.")))?;
        self.claim(subnet, ip).ok_or_else(|| {
            let message = format!("IP address {ip} already allocated in subnet {}", subnet.id());
            Refusal::typed(409, "IpAddressAlreadyAllocated", message)
        })
    }

    fn subnet(&self, id: &str) -> Outcome<&'a Record> {
        let subnet = self.neutron.subnets.get(id).ok_or_else(|| SUBNET.not_found(id))?;
        if subnet.text("network_id") == self.network {
            return Ok(subnet);
        }
        Err(invalid_input(&format!(
            "Failed to create port on network {}, because fixed_ips included invalid subnet {id}",
            self.network
        )))
    }

    /// A free address from a random place, since Neutron does not count upwards either.
    fn next_in(&mut self, subnet: &Record) -> Option<Value> {
        let cidr = cidr_of(subnet)?;
        if is_autoconfigured(subnet) {
            let [a, b, c, d, e, f] = self.mac;
            let host = u64::from_be_bytes([a ^ 2, b, c, 0xff, 0xfe, d, e, f]);
            return self.claim(subnet, address(cidr, number(cidr.network()) | u128::from(host)));
        }
        subnet.list("allocation_pools").iter().find_map(|pool| {
            let (first, last) = (number(parse(&pool["start"])?), number(parse(&pool["end"])?));
            let from = (first <= last).then(|| fastrand::u128(first..=last))?;
            (from..=last).chain(first..from).find_map(|it| self.claim(subnet, address(cidr, it)))
        })
    }

    fn claim(&mut self, subnet: &Record, ip: IpAddr) -> Option<Value> {
        let is_free = self.neutron.ports.holders(self.network, ip).all(|port| Some(port.id()) == self.replaced);
        (is_free && self.claimed.insert(ip)).then(|| json!({"subnet_id": subnet.id(), "ip_address": ip}))
    }

    fn exhausted(&self) -> Refusal {
        let message = format!("No more IP addresses available on network {}.", self.network);
        Refusal::typed(409, "IpAddressGenerationFailure", message)
    }
}
