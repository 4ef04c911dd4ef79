//! Neutron. This file routes calls; [`Kind`] holds what differs between the resources.

pub mod addresses;
mod allocation;
mod associations;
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
mod port_records;
mod port_security;
mod ports;
mod quotas;
mod revisions;
mod routers;
mod routes;
mod rules;
mod security_groups;
mod state;
mod subnet_pools;
mod subnets;
mod tags;
mod trunk_ports;
mod trunks;
mod validation;

use std::time::Duration;

use serde_json::{Value, json};

use super::call::{Call, Caller};
use super::record::{Record, new_id};
use super::reply::{Outcome, Refusal, Reply};
pub use kind::Kind;
pub use networks::NETWORK;
pub use ports::PORT;
use revisions::{check_revision, new_record, revise};
pub use routers::ROUTER;
pub use state::Neutron;
pub use subnet_pools::SUBNET_POOL;
pub use subnets::SUBNET;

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

impl Neutron {
    pub fn answer(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let ["v2.0", path @ ..] = call.path else { return Err(Refusal::no_such_path()) };
        extensions::check_use(call, path)?;
        match (call.method, path) {
            ("GET", ["extensions", alias @ ..]) => extensions::answer(call, alias),
            (_, ["quotas", project, rest @ ..]) => quotas::answer(self, &KINDS, call, caller, project, rest),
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
                let changes = validation::accept_update(kind, caller, envelope(call, kind)?)?;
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
        let fields = validation::accept_create(kind, caller, fields)?;
        let record = new_record(id, fields.project()).with(fields);
        quotas::check(self, kind, record.project(), 1)?;
        (kind.create)(self, caller, record)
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
            associations::report_status(self, &id);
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
