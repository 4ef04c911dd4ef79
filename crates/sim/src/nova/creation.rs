//! Checks the request for a server, and begins its build.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::context::Context;
use super::{Nova, Peers, block_devices, flavors, key_pairs, own_ports, schema, server_groups};
use crate::neutron::PORT;
use crate::paging::BORN;
use crate::record::{Record, new_hex_id, new_id, now, now_without_zone, plain, text};
use crate::reply::{Outcome, Refusal, Reply};
use crate::zones::ZONES;

pub const QUOTAS: [&str; 3] = ["instances", "cores", "ram"];

impl Nova {
    pub(super) fn create_server(&mut self, peers: &mut Peers, context: Context) -> Outcome {
        let mut server = self.new_server(peers, context)?;
        self.check_quota(&server)?;
        own_ports::make(peers, context, &schema::envelope(context.call, "server")?, &mut server)?;
        for volume in server.list("volumes") {
            peers.cinder.reserve(text(&volume["id"]));
        }
        server_groups::set_membership(&mut self.server_groups, &server, true);
        let body = json!({"server": {
            "id": server.id(), "links": context.call.resource_links("servers", server.id()),
            "OS-DCF:diskConfig": "MANUAL", "security_groups": [{"name": "default"}], "adminPass": new_hex_id(),
        }});
        self.transitions.begin(server.id());
        self.servers.insert(server);
        Ok(Reply::json(202, body))
    }

    fn new_server(&self, peers: &Peers, context: Context) -> Outcome<Record> {
        let (fields, caller) = (schema::envelope(context.call, "server")?, context.caller);
        schema::check_server(&fields, context.version)?;
        let ports = schema::ports(&fields, context.version)?;
        let flavor = flavors::find(&plain(fields.get("flavorRef")), 400)?;
        self.check_names(context, &fields)?;
        check_ports(peers, context, &ports)?;
        let volumes = block_devices::volumes(peers, context, &fields, &flavor)?;
        let hints = self.hints(context)?;
        let zone = fields.get("availability_zone");
        Ok(Record::of(json!({
            "id": new_id(), "project_id": caller.project, "user_id": caller.user,
            "name": fields.get("name"), "description": fields.get("description"), "hostname": hostname(&fields),
            "flavor": flavor, "image": fields.text("imageRef"), "ports": ports, "volumes": volumes,
            "metadata": Record::of(fields.get("metadata").clone()),
            "tags": fields.list("tags").iter().map(text).collect::<BTreeSet<_>>(),
            "key_name": fields.get("key_name"), "user_data": fields.get("user_data"),
            "config_drive": schema::boolean(fields.get("config_drive")) == Some(true),
            "pinned_zone": zone, "zone": zone, "group": hints.get("group"), "hints": hints,
            "status": "BUILD", "task_state": "scheduling", "power_state": 0,
            BORN: now_without_zone(), "created": now(), "updated": now(),
        })))
    }

    fn check_names(&self, context: Context, fields: &Record) -> Outcome<()> {
        if fields.given("availability_zone").is_some_and(|zone| !ZONES.contains(&zone)) {
            return Err(Refusal::new(400, "The requested availability zone is not available"));
        }
        let is_missing = |name| key_pairs::find(&self.key_pairs, &context.caller.user, name).is_err();
        if fields.given("key_name").is_some_and(is_missing) {
            return Err(Refusal::new(400, "Invalid key_name provided."));
        }
        Ok(())
    }

    fn hints(&self, context: Context) -> Outcome<Record> {
        let call = context.call;
        let hints = call.envelope("os:scheduler_hints").or(call.envelope("OS-SCH-HNT:scheduler_hints"));
        let hints = hints.unwrap_or_default();
        if hints.has("group") {
            server_groups::find(&self.server_groups, context, &plain(hints.get("group")), 400)?;
        }
        Ok(hints)
    }

    pub(super) fn limits(&self, project: &str) -> Reply {
        let quotas = [
            ["instances", "maxTotalInstances", "totalInstancesUsed"],
            ["cores", "maxTotalCores", "totalCoresUsed"],
            ["ram", "maxTotalRAMSize", "totalRAMUsed"],
        ];
        self.quotas.limits(project, &quotas, |quota| self.used(project, quota))
    }

    fn used(&self, project: &str, quota: &str) -> i64 {
        let own = self.servers.having("project_id", project).into_iter();
        own.filter(|it| it.text("status") != "SOFT_DELETED").map(|it| share(it, quota)).sum()
    }

    fn check_quota(&self, server: &Record) -> Outcome<()> {
        for name in QUOTAS {
            let Some(limit) = self.quotas.limit(server.project(), name) else { continue };
            let (used, wanted) = (self.used(server.project(), name), share(server, name));
            if used + wanted > limit {
                let reason = format!("Requested {wanted}, but already used {used} of {limit} {name}");
                return Err(Refusal::new(403, format!("Quota exceeded for {name}: {reason}")));
            }
        }
        Ok(())
    }
}

/// How much of a quota the server takes.
fn share(server: &Record, quota: &str) -> i64 {
    let of_flavor = |key: &str| Value::as_i64(&server.get("flavor")[key]).unwrap_or(0);
    match quota {
        "cores" => of_flavor("vcpus"),
        "ram" => of_flavor("ram"),
        _ => 1,
    }
}

fn check_ports(peers: &Peers, context: Context, ids: &[String]) -> Outcome<()> {
    for id in ids {
        let port = peers.neutron.find(&PORT, context.caller, id);
        let port = port.map_err(|_| Refusal::new(400, format!("Port id {id} could not be found.")))?;
        if port.given("device_id").is_some() {
            return Err(Refusal::new(409, format!("Port {id} is still in use.")));
        }
        if port.list("fixed_ips").is_empty() {
            return Err(Refusal::new(400, format!("Port {id} requires a FixedIP in order to be used.")));
        }
    }
    Ok(())
}

fn hostname(fields: &Record) -> String {
    let name = fields.text("name").to_ascii_lowercase().replace([' ', '_', '.'], "-");
    let derived = || name.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '-').take(63).collect();
    fields.given("hostname").map_or_else(derived, String::from)
}
