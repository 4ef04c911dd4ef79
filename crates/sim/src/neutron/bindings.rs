//! The binding of a port to a host: what a request may say of it, and what Nova does with it.

use serde_json::json;

use super::Neutron;
use super::errors::{forbidden, invalid_attribute};
use super::revisions::revise;
use crate::call::Caller;
use crate::record::Record;
use crate::reply::Outcome;

const VNIC_TYPES: [&str; 9] = [
    "normal",
    "direct",
    "direct-physical",
    "macvtap",
    "baremetal",
    "virtio-forwarder",
    "smart-nic",
    "vdpa",
    "remote-managed",
];

pub fn check(caller: &Caller, fields: &Record, verb: &str) -> Outcome<()> {
    if let Some(odd) = fields.given("binding:vnic_type").filter(|it| !VNIC_TYPES.contains(it)) {
        return Err(invalid_attribute("binding:vnic_type", &format!("{odd} is not in valid_values")));
    }
    let profile = fields.get("binding:profile");
    if !profile.is_object() && !profile.is_null() {
        return Err(invalid_attribute("binding:profile", "it is not a dictionary"));
    }
    // Not even an administrator may set a profile, and an empty one counts.
    let is_service = caller.roles.contains("service");
    for (name, allowed) in [("binding:host_id", is_service || caller.is_admin()), ("binding:profile", is_service)] {
        if fields.has(name) && !allowed {
            return Err(forbidden(&format!("(rule:{verb}_port and rule:{verb}_port:{name})")));
        }
    }
    Ok(())
}

/// A member sees only the `vnic_type`.
pub fn for_caller(port: Record, caller: &Caller) -> Record {
    if !caller.is_admin() && !caller.roles.contains("service") {
        return port.keeping(|key| key != "binding:host_id" && key != "binding:profile");
    }
    let vif_type = if port.given("binding:host_id").is_some() { "other" } else { "unbound" };
    Record::of(json!({"binding:host_id": "", "binding:profile": {}, "binding:vif_type": vif_type})).with(port)
}

impl Neutron {
    pub fn is_free_port(&self, id: &str) -> bool {
        self.ports.get(id).is_some_and(|port| port.given("device_id").is_none())
    }

    pub fn ports_of(&self, server: &str) -> Vec<&Record> {
        self.ports.having("device_id", server)
    }

    /// A port that is gone or taken is left alone.
    pub fn bind_port(&mut self, id: &str, server: &str, zone: &str, host: &str) {
        if self.is_free_port(id) {
            let owner = format!("compute:{zone}");
            let bound =
                json!({"device_id": server, "device_owner": owner, "binding:host_id": host, "status": "ACTIVE"});
            revise(&mut self.ports, id, bound);
        }
    }

    pub fn unbind_ports(&mut self, server: &str) {
        for id in self.ports.ids_having("device_id", server) {
            let unbound = json!({"device_id": "", "device_owner": "", "binding:host_id": "", "status": "DOWN"});
            revise(&mut self.ports, &id, unbound);
        }
    }
}
