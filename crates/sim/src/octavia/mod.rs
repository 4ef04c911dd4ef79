//! Octavia. This file routes calls; [`Kind`] holds what differs between the resources.
//!
//! Every child has the `loadbalancer_id` of its tree, and a tree takes one change at a time.

mod errors;
mod fields;
mod kind;
mod listeners;
mod listing;
mod load_balancers;
mod members;
mod monitors;
mod pools;
mod provisioning;
mod scope;
mod state;
mod validation;

use serde_json::json;

use super::call::{Call, Caller};
use super::neutron::Neutron;
use super::record::new_id;
use super::reply::{Outcome, Refusal, Reply};
use kind::Kind;
use listeners::LISTENER;
use load_balancers::{LOAD_BALANCER, OVN, PROVIDER};
use members::MEMBER;
use monitors::MONITOR;
use pools::POOL;
use provisioning::now;
use scope::Scope;
pub use state::Octavia;

/// The `N` of the newest API version `v2.N`.
const LATEST: u32 = 30;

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
                let changes = (kind.update)(self, &record, validation::accept(kind, call, false)?)?;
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
        let (id, mut fields) = (new_id(), validation::accept(scope.kind, call, true)?);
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
