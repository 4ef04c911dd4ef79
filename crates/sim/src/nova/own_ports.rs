//! The ports that Nova makes where a request names a network. They have no name, and go with their server.

use serde_json::{Value, json};

use super::Peers;
use super::context::Context;
use crate::call::Caller;
use crate::neutron::PORT;
use crate::record::{Record, new_id, text};
use crate::reply::{Outcome, Refusal};

const OWN_PORTS: &str = "own_ports";

/// `fields` is the request.
pub fn make(peers: &mut Peers, context: Context, fields: &Record, server: &mut Record) -> Outcome<()> {
    let (mut made, mut ports) = (Vec::new(), server.list("ports").to_vec());
    for entry in fields.list("networks").iter().filter(|entry| entry["port"].is_null()) {
        let (id, mut port) = (new_id(), Record::of(json!({"network_id": entry["uuid"]})));
        if let Some(address) = entry.get("fixed_ip") {
            port.set("fixed_ips", json!([{"ip_address": address}]));
        }
        if fields.has("security_groups") {
            let groups = fields.list("security_groups").iter().map(|it| group_id(peers, context, text(&it["name"])));
            port.set("security_groups", groups.collect::<Outcome<Value>>()?);
        }
        if let Err(refusal) = peers.neutron.create(&PORT, context.caller, &id, port) {
            delete(peers, server);
            return Err(Refusal::new(400, refusal.message));
        }
        made.push(id.clone());
        ports.push(id.into());
        server.set(OWN_PORTS, made.clone());
    }
    server.set("ports", ports);
    Ok(())
}

fn group_id(peers: &Peers, context: Context, name: &str) -> Outcome<Value> {
    let mut groups = peers.neutron.security_groups.having("project_id", &context.caller.project).into_iter();
    let found = groups.find(|group| [group.id(), group.text("name")].contains(&name));
    found.map(|group| group.id().into()).ok_or_else(|| Refusal::new(400, format!("Security group {name} not found.")))
}

pub fn delete(peers: &mut Peers, server: &Record) {
    let nova = Caller { user: String::new(), project: server.project().into(), roles: ["service".into()].into() };
    for id in server.list(OWN_PORTS) {
        // As Nova does, it leaves a port that Neutron will not delete.
        if let Ok(port) = peers.neutron.find(&PORT, &nova, text(id)).cloned() {
            let _ = (PORT.delete)(peers.neutron, &nova, &port);
        }
    }
}
