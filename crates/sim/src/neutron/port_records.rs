//! What several resources read from a port's record, or put into one.

use serde_json::{Value, json};

use super::errors::invalid_attribute;
use super::revisions::new_record;
use crate::record::{Record, new_id, plain};
use crate::reply::Outcome;

pub const ROUTER_INTERFACE: &str = "network:router_interface";

pub fn is_interface(port: &Record) -> bool {
    port.text("device_owner") == ROUTER_INTERFACE
}

pub fn is_on(port: &Record, subnet: &str) -> bool {
    port.list("fixed_ips").iter().any(|address| address["subnet_id"] == subnet)
}

pub fn addresses_outside(port: &Record, subnet: &str) -> Vec<Value> {
    port.list("fixed_ips").iter().filter(|it| it["subnet_id"] != subnet).cloned().collect()
}

/// A port that Neutron makes for a router or a floating IP, from an allocator's fields.
pub fn service_port(project: &str, owner: &str, device: &str, addresses: Record) -> Record {
    new_record(&new_id(), project).with(addresses).with(json!({
        "name": "", "device_owner": owner, "device_id": device, "status": "DOWN",
        "admin_state_up": true, "port_security_enabled": false, "security_groups": [],
        "allowed_address_pairs": [], "extra_dhcp_opts": [], "binding:vnic_type": "normal",
        "revision_number": 1,
    }))
}

pub fn checked_mac(given: &Value) -> Outcome<String> {
    let mac = plain(given).to_ascii_lowercase();
    let is_byte = |part: &str| part.len() == 2 && part.bytes().all(|digit| digit.is_ascii_hexdigit());
    if mac.len() == 17 && mac.split(':').all(is_byte) {
        return Ok(mac);
    }
    Err(invalid_attribute("mac_address", &format!("'{mac}' is not a valid MAC address")))
}

/// Asking for a subnet in which the port has an address keeps that address.
pub fn keeping_addresses(port: &Record, wanted: &[Value]) -> Vec<Value> {
    let held = |entry: &Value| {
        let mut addresses = port.list("fixed_ips").iter();
        addresses.find(|it| entry["ip_address"].is_null() && it["subnet_id"] == entry["subnet_id"])
    };
    wanted.iter().map(|entry| held(entry).unwrap_or(entry).clone()).collect()
}
