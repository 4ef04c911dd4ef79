//! A port's security groups and allowed address pairs, both of which need port security.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::Neutron;
use super::addresses::parse;
use super::errors::invalid_attribute;
use super::port_records::checked_mac;
use super::security_groups::SECURITY_GROUP;
use crate::call::Caller;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

const GROUPS: &str = "security_groups";
const PAIRS: &str = "allowed_address_pairs";

/// Checks the groups and pairs that a request gives, and returns them as they are stored.
/// `port` is the port as it would be after the request.
pub fn checked(neutron: &Neutron, caller: &Caller, port: &Record, given: &Record) -> Outcome<Record> {
    let mut fields = Record::default();
    if given.has(GROUPS) {
        fields.set(GROUPS, groups(neutron, caller, given)?);
    }
    if given.has(PAIRS) {
        fields.set(PAIRS, pairs(port)?);
    }
    if port.flag("port_security_enabled") {
        return Ok(fields);
    }
    if !port.list(PAIRS).is_empty() {
        let message = "Port Security must be enabled in order to have allowed address pairs on a port.";
        return Err(Refusal::typed(409, "AddressPairAndPortSecurityRequired", message));
    }
    if !given.list(GROUPS).is_empty() {
        let message = "Port security must be enabled and port must have an IP address in order to use security groups.";
        return Err(Refusal::typed(400, "PortSecurityAndIPRequiredForSecurityGroups", message));
    }
    if !port.list(GROUPS).is_empty() {
        let message = "Port has security group associated. Cannot disable port security until it is removed.";
        return Err(Refusal::typed(409, "PortSecurityPortHasSecurityGroup", message));
    }
    Ok(fields)
}

fn groups(neutron: &Neutron, caller: &Caller, given: &Record) -> Outcome<Vec<String>> {
    if !given.get(GROUPS).is_array() && !given.get(GROUPS).is_null() {
        return Err(invalid_attribute(GROUPS, "it is not a list"));
    }
    let find = |id: &Value| neutron.find(&SECURITY_GROUP, caller, &plain(id)).map(|group| group.id().to_owned());
    let mut ids = given.list(GROUPS).iter().map(find).collect::<Outcome<Vec<_>>>()?;
    ids.sort();
    ids.dedup();
    Ok(ids)
}

/// A pair without a MAC address gets the port's.
fn pairs(port: &Record) -> Outcome<Vec<Value>> {
    let mut pairs = Vec::new();
    for given in port.list(PAIRS) {
        let missing = "AllowedAddressPair must contain ip_address";
        let ip = given.get("ip_address").ok_or_else(|| Refusal::typed(400, "AllowedAddressPairsMissingIP", missing))?;
        if parse::<IpAddr>(ip).is_none() && parse::<IpNet>(ip).is_none() {
            return Err(Refusal::new(400, format!("'{}' is not a valid IP address", plain(ip))));
        }
        let mac = checked_mac(given.get("mac_address").unwrap_or(port.get("mac_address")))?;
        let pair = json!({"ip_address": ip, "mac_address": mac});
        if pairs.contains(&pair) {
            let message = format!("Request contains duplicate address pair: {pair}.");
            return Err(Refusal::typed(400, "DuplicateAddressPairInRequest", message));
        }
        pairs.push(pair);
    }
    Ok(pairs)
}
