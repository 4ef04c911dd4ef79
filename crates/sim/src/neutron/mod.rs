//! Neutron. This file routes calls; [`Kind`] holds what differs between the resources.

pub mod addresses;
mod allocation;
mod attributes;
mod bindings;
mod errors;
mod extensions;
mod floating_ips;
mod gateways;
mod interfaces;
mod kind;
mod listing;
mod networks;
mod port_security;
mod ports;
mod quotas;
mod routers;
mod routes;
mod rules;
mod security_groups;
mod subnet_pools;
mod subnets;
mod tags;
mod trunks;

use std::collections::BTreeMap;
use std::time::Duration;

pub use kind::Kind;
pub use networks::NETWORK;
pub use ports::PORT;
pub use routers::ROUTER;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use subnet_pools::SUBNET_POOL;
pub use subnets::SUBNET;

use super::call::{Call, Caller};
use super::record::{Record, new_id, now};
use super::reply::{Outcome, Refusal, Reply};
use super::table::Table;
use super::transitions::Transitions;

static KINDS: [&Kind; 9] = [
    &NETWORK,
    &SUBNET,
    &SUBNET_POOL,
    &ROUTER,
    &PORT,
    &floating_ips::FLOATING_IP,
    &security_groups::SECURITY_GROUP,
    &rules::RULE,
    &trunks::TRUNK,
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Neutron {
    pub networks: Table,
    pub subnets: Table,
    pub subnet_pools: Table,
    routers: Table,
    ports: Table,
    floating_ips: Table,
    pub security_groups: Table,
    rules: Table,
    trunks: Table,
    /// The trunk of each port that is a subport.
    subports: BTreeMap<String, String>,
    /// The limits that were set, by project and then by resource.
    quotas: BTreeMap<String, BTreeMap<String, i64>>,
    /// The router ports and floating IPs whose status is yet to follow a change.
    transitions: Transitions,
}

impl Neutron {
    pub fn answer(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let ["v2.0", path @ ..] = call.path else { return Err(Refusal::no_such_path()) };
        extensions::check_use(call, path)?;
        match (call.method, path) {
            ("GET", ["extensions", alias @ ..]) => extensions::answer(call, alias),
            (_, ["quotas", project, rest @ ..]) => quotas::answer(self, call, caller, project, rest),
            (_, [collection, id, "tags", tag @ ..]) => tags::answer(self, kind_at(collection)?, call, caller, id, tag),
            (_, ["trunks", id, action]) => trunks::act(self, call, caller, id, action),
            ("PUT", ["routers", id, action]) => routers::act(self, call, caller, id, action),
            ("POST", ["security-group-rules"]) if call.body.get("security_group_rules").is_some() => {
                rules::create_in_bulk(self, caller, &call.body["security_group_rules"])
            }
            (_, [collection, rest @ ..]) => self.answer_for(kind_at(collection)?, call, caller, rest),
            _ => Err(Refusal::no_such_path()),
        }
    }

    fn answer_for(&mut self, kind: &Kind, call: &Call, caller: &Caller, path: &[&str]) -> Outcome {
        match (call.method, path) {
            ("GET", []) => {
                if kind.name == security_groups::SECURITY_GROUP.name {
                    security_groups::ensure_default(self, &caller.project);
                }
                listing::list(self, kind, call, caller)
            }
            ("GET", [id]) => self.show(200, kind, call, caller, id),
            ("POST", []) => {
                let id = new_id();
                self.create(kind, caller, &id, envelope(call, kind)?)?;
                self.show(201, kind, call, caller, &id)
            }
            ("PUT", [id]) => {
                let changes = attributes::accept_update(kind, caller, envelope(call, kind)?)?;
                let record = self.find_to_change(kind, call, caller, id, "update")?;
                (kind.update)(self, caller, &record, changes)?;
                self.show(200, kind, call, caller, id)
            }
            ("DELETE", [id]) => {
                let record = self.find_to_change(kind, call, caller, id, "delete")?;
                (kind.delete)(self, caller, &record).map(|()| Reply::empty(204))
            }
            (_, [] | [_]) => Err(Refusal::new(405, "The method is not allowed here.")),
            _ => Err(Refusal::no_such_path()),
        }
    }

    pub fn create(&mut self, kind: &Kind, caller: &Caller, id: &str, fields: Record) -> Outcome<()> {
        let fields = attributes::accept_create(kind, caller, fields)?;
        let record = new_record(id, fields.project()).with(fields);
        quotas::check(self, kind, record.project(), 1)?;
        (kind.create)(self, caller, record)
    }

    /// What the caller may not see is reported as missing.
    pub fn find(&self, kind: &Kind, caller: &Caller, id: &str) -> Outcome<&Record> {
        let found = (kind.table)(self).get(id).filter(|record| kind.shows(self, caller, record));
        found.ok_or_else(|| kind.not_found(id))
    }

    fn find_to_change(&self, kind: &Kind, call: &Call, caller: &Caller, id: &str, verb: &str) -> Outcome<Record> {
        let record = self.find(kind, caller, id)?;
        if !caller.may_manage(record) {
            return Err(errors::forbidden(&format!("rule:{verb}_{}", kind.name)));
        }
        check_revision(call, record)?;
        Ok(record.clone())
    }

    fn show(&self, status: u16, kind: &Kind, call: &Call, caller: &Caller, id: &str) -> Outcome {
        let record = self.present(kind, call, caller, self.find(kind, caller, id)?);
        Ok(Reply::json(status, json!({kind.name: record})))
    }

    fn present(&self, kind: &Kind, call: &Call, caller: &Caller, record: &Record) -> Record {
        let mut record = (kind.view)(self, record.clone());
        if kind.name == PORT.name {
            record = bindings::for_caller(record, caller);
        }
        call.select_fields(extensions::as_offered(call, record))
    }

    /// Reports the status of what changed long enough ago, as the agents would.
    pub fn settle(&mut self, transition: Duration) {
        for id in self.transitions.finish(transition) {
            revise(&mut self.ports, &id, json!({"status": "ACTIVE"}));
            floating_ips::report_status(self, &id);
        }
    }

    /// The table of a kind that can be tagged.
    fn taggable(&mut self, kind: &Kind) -> Option<&mut Table> {
        match kind.name {
            "network" => Some(&mut self.networks),
            "subnet" => Some(&mut self.subnets),
            "subnetpool" => Some(&mut self.subnet_pools),
            "router" => Some(&mut self.routers),
            "port" => Some(&mut self.ports),
            "floatingip" => Some(&mut self.floating_ips),
            "security_group" => Some(&mut self.security_groups),
            "trunk" => Some(&mut self.trunks),
            _ => None,
        }
    }
}

fn kind_at(collection: &str) -> Outcome<&'static Kind> {
    KINDS.into_iter().find(|kind| kind.path == collection).ok_or_else(Refusal::no_such_path)
}

pub fn versions(call: &Call) -> Option<Reply> {
    call.path.is_empty().then(|| {
        let links = call.version_links("v2.0");
        Reply::json(200, json!({"versions": [{"id": "v2.0", "status": "CURRENT", "links": links}]}))
    })
}

fn envelope(call: &Call, kind: &Kind) -> Outcome<Record> {
    call.envelope(kind.name).ok_or_else(|| match call.body {
        Value::Object(_) => Refusal::new(400, format!("Unable to find '{}' in request body", kind.name)),
        _ => Refusal::new(400, "Body contains invalid data"),
    })
}

fn check_revision(call: &Call, record: &Record) -> Outcome<()> {
    let asked = call.header("if-match").and_then(|it| it.split_once("revision_number="));
    let Some((_, asked)) = asked else { return Ok(()) };
    let asked: i64 = asked.trim_matches(['"', ' ']).parse().map_err(|_| {
        let reason = "Revision number etag must be in the format of revision_number=<int>";
        errors::bad_request("if-match", reason)
    })?;
    let current = record.get("revision_number");
    if current == asked {
        return Ok(());
    }
    let message = format!("Constrained to {asked}, but current revision is {current}");
    Err(Refusal::typed(412, "RevisionNumberConstraintFailed", message))
}

/// The attributes that every resource has.
fn new_record(id: &str, project: &str) -> Record {
    let now = now();
    Record::of(json!({
        "id": id, "project_id": project, "tenant_id": project, "description": "", "tags": [],
        "created_at": now, "updated_at": now, "revision_number": 0,
    }))
}

/// Applies changes, and counts a revision if they make a difference.
fn revise(table: &mut Table, id: &str, changes: impl Into<Value>) {
    let changes = Record::of(changes.into());
    if table.get(id).is_some_and(|record| changes.fields().any(|(k, v)| record.get(k) != v)) {
        table.patch(id, changes);
        bump(table, id);
    }
}

/// Counts a revision.
fn bump(table: &mut Table, id: &str) {
    let revision = table.get(id).and_then(|record| record.number("revision_number")).unwrap_or(0);
    table.patch(id, json!({"revision_number": revision.saturating_add(1), "updated_at": now()}));
}
