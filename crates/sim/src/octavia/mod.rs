//! Octavia. This file routes calls; [`Kind`] holds what differs between the resources.
//!
//! Every child has the `loadbalancer_id` of its tree, and a tree takes one change at a time.

mod fields;
mod kind;
mod listeners;
mod listing;
mod load_balancers;
mod members;
mod monitors;
mod pools;
mod provisioning;

use kind::Kind;
use listeners::LISTENER;
use load_balancers::{LOAD_BALANCER, OVN, PROVIDER};
use members::MEMBER;
use monitors::MONITOR;
use pools::POOL;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::call::{Call, Caller};
use super::neutron::Neutron;
use super::record::{self, Record, new_id};
use super::reply::{Outcome, Refusal, Reply};
use super::table::Table;
use super::transitions::Transitions;

/// The `N` of the newest API version `v2.N`.
const LATEST: u32 = 30;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Octavia {
    load_balancers: Table,
    listeners: Table,
    pools: Table,
    monitors: Table,
    members: Table,
    /// The load balancers that are pending.
    transitions: Transitions,
}

impl Octavia {
    pub fn answer(&mut self, neutron: &mut Neutron, call: &Call, caller: &Caller) -> Outcome {
        let ["v2" | "v2.0", "lbaas", path @ ..] = call.path else {
            return Err(Refusal::no_such_path());
        };
        let none = |plural: &str| Ok(Reply::json(200, json!({plural: [], format!("{plural}_links"): []})));
        match (call.method, path) {
            ("GET", ["providers"]) => Ok(Reply::json(
                200,
                json!({"providers": ([PROVIDER, OVN].map(|name| json!({"name": name, "description": "No data plane"})))}),
            )),
            ("GET", ["flavors"]) => none("flavors"),
            ("GET", ["availabilityzones"]) => none("availability_zones"),
            ("PUT", ["loadbalancers", id, "failover"]) => load_balancers::fail_over(self, caller, id),
            (_, ["pools", pool, "members", rest @ ..]) => {
                self.find(&POOL, caller, pool)?;
                self.answer_for(neutron, Scope { kind: &MEMBER, pool: Some(pool) }, call, caller, rest)
            }
            (_, [plural, rest @ ..]) => {
                let mut kinds = [&LOAD_BALANCER, &LISTENER, &POOL, &MONITOR].into_iter();
                let kind =
                    kinds.find(|it| plural.strip_suffix('s') == Some(it.name)).ok_or_else(Refusal::no_such_path)?;
                self.answer_for(neutron, Scope { kind, pool: None }, call, caller, rest)
            }
            _ => Err(Refusal::no_such_path()),
        }
    }

    fn answer_for(
        &mut self,
        neutron: &mut Neutron,
        scope: Scope,
        call: &Call,
        caller: &Caller,
        path: &[&str],
    ) -> Outcome {
        let kind = scope.kind;
        let (status, id) = match (call.method, path) {
            ("GET", []) => return listing::list(self, scope, call, caller),
            ("POST", []) => (201, self.create(neutron, scope, call, caller)?),
            ("GET", [id]) => (200, id.to_string()),
            ("PUT", [id]) => {
                let record = self.find_in(scope, caller, id)?.clone();
                let changes = (kind.update)(self, &record, fields::accept(kind, call, false)?)?;
                self.begin(kind, record.with(changes).with(json!({"updated_at": now()})), "PENDING_UPDATE")?;
                (200, id.to_string())
            }
            ("DELETE", [id]) => {
                let record = self.find_in(scope, caller, id)?.clone();
                load_balancers::check_childless(self, &record, call)?;
                return self.begin(kind, record, "PENDING_DELETE").map(|()| Reply::empty(204));
            }
            _ => return Err(Refusal::no_such_path()),
        };
        Ok(Reply::json(status, json!({kind.name: self.present(kind, call, self.find_in(scope, caller, &id)?)})))
    }

    /// Returns the new ID.
    fn create(&mut self, neutron: &mut Neutron, scope: Scope, call: &Call, caller: &Caller) -> Outcome<String> {
        let (id, mut fields) = (new_id(), fields::accept(scope.kind, call, true)?);
        if let Some(pool) = scope.pool {
            fields.set("pool_id", pool);
        }
        let record = fields.with(json!({
            "id": id, "operating_status": "OFFLINE", "created_at": now(), "updated_at": null,
        }));
        let record = (scope.kind.create)(self, neutron, caller, record)?;
        let tenant = json!({"tenant_id": record.project()});
        self.begin(scope.kind, record.with(tenant), "PENDING_CREATE").map(|()| id)
    }

    /// Unlike Neutron, Octavia admits that another project's resource exists.
    fn find(&self, kind: &Kind, caller: &Caller, id: &str) -> Outcome<&Record> {
        let record = (kind.table)(self).get(id).ok_or_else(|| kind.not_found(id))?;
        if caller.may_manage(record) { Ok(record) } else { Err(forbidden()) }
    }

    fn find_in(&self, Scope { kind, pool }: Scope, caller: &Caller, id: &str) -> Outcome<&Record> {
        let record = Some(self.find(kind, caller, id)?).filter(|it| pool.is_none_or(|pool| it.text("pool_id") == pool));
        record.ok_or_else(|| kind.not_found(id))
    }

    fn present(&self, kind: &Kind, call: &Call, record: &Record) -> Record {
        let links = (kind.links)(self, record);
        let is_shown = |key: &str| !matches!(key, "loadbalancer_id" | "listener_id" | "pool_id");
        call.select_fields(record.clone().keeping(is_shown).with(links))
    }
}

/// A collection. Members are listed under their pool.
#[derive(Clone, Copy)]
struct Scope<'a> {
    kind: &'a Kind,
    pool: Option<&'a str>,
}

pub fn versions(call: &Call) -> Option<Reply> {
    call.path.is_empty().then(|| {
        let version = |minor| {
            let status = if minor == LATEST { "CURRENT" } else { "SUPPORTED" };
            json!({"id": format!("v2.{minor}"), "status": status, "links": call.version_links("v2")})
        };
        Reply::json(200, json!({"versions": (0..=LATEST).map(version).collect::<Vec<_>>()}))
    })
}

fn now() -> String {
    record::now().replace('Z', "")
}

fn forbidden() -> Refusal {
    Refusal::new(403, "Policy does not allow this request to be performed.")
}

fn invalid(reason: &str) -> Refusal {
    Refusal::new(400, format!("Validation failure: {reason}"))
}
