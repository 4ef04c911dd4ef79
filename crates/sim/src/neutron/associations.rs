//! A floating IP's tie to a port, once it is made: its status, its address and its end.

use serde_json::{Value, json};

use super::Neutron;
use super::revisions::revise;

/// Detaches the floating IPs of a port that is going away.
pub fn release_port(neutron: &mut Neutron, port: &str) {
    for id in neutron.floating_ips.ids_having("port_id", port) {
        revise(&mut neutron.floating_ips, &id, detached());
        neutron.transitions.begin(&id);
    }
}

/// The status follows an association only after a while.
pub fn report_status(neutron: &mut Neutron, id: &str) {
    let is_attached = neutron.floating_ips.get(id).is_some_and(|it| it.given("port_id").is_some());
    revise(&mut neutron.floating_ips, id, json!({"status": if is_attached { "ACTIVE" } else { "DOWN" }}));
}

impl Neutron {
    /// The floating address that leads to this address of a port.
    pub fn floating_address(&self, port: &str, fixed: &str) -> Option<&str> {
        let mut attached = self.floating_ips.having("port_id", port).into_iter();
        attached.find(|it| it.text("fixed_ip_address") == fixed).map(|it| it.text("floating_ip_address"))
    }
}

pub fn detached() -> Value {
    json!({"port_id": null, "fixed_ip_address": null, "router_id": null})
}
