//! What belonging to a trunk means for a port.

use serde_json::{Value, json};

use super::Neutron;
use crate::record::{self, Record};
use crate::reply::{Outcome, Refusal};

/// The trunk whose parent the port is.
pub fn above<'a>(neutron: &'a Neutron, port: &str) -> Option<&'a Record> {
    neutron.trunks.having("port_id", port).pop()
}

/// Adds `trunk_details` to a parent port.
pub fn with_details(neutron: &Neutron, port: Record) -> Record {
    let Some(trunk) = above(neutron, port.id()) else { return port };
    let with_mac = |subport: &Value| {
        let mac = neutron.ports.get(record::text(&subport["port_id"])).map(|it| it.get("mac_address"));
        Record::of(subport.clone()).with(json!({"mac_address": mac}))
    };
    let subports: Value = trunk.list("sub_ports").iter().map(with_mac).collect();
    port.with(json!({"trunk_details": {"trunk_id": trunk.id(), "sub_ports": subports}}))
}

/// Refuses the deletion of a port that belongs to a trunk.
pub fn check_unused(neutron: &Neutron, port: &str) -> Outcome<()> {
    let (kind, role, trunk) = match (above(neutron, port), neutron.subports.get(port)) {
        (Some(trunk), _) => ("PortInUseAsTrunkParent", "parent port", trunk.id()),
        (None, Some(trunk)) => ("PortInUseAsSubPort", "subport", trunk.as_str()),
        (None, None) => return Ok(()),
    };
    Err(Refusal::typed(409, kind, format!("Port {port} is currently a {role} for trunk {trunk}.")))
}
