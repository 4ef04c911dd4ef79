//! A change makes its load balancer pending, and so immutable, until it has settled.

use std::time::Duration;

use serde_json::json;

use super::{Kind, LISTENER, LOAD_BALANCER, MEMBER, MONITOR, Octavia, POOL};
use crate::neutron::Neutron;
use crate::record::{self, Record};
use crate::reply::{Outcome, Refusal};

const STATUS: &str = "provisioning_status";

impl Octavia {
    /// Stores a resource as pending, unless its load balancer is immutable.
    pub(super) fn begin(&mut self, kind: &Kind, record: Record, status: &str) -> Outcome<()> {
        let balancer = record.given("loadbalancer_id").unwrap_or(record.id()).to_owned();
        if kind.name == LOAD_BALANCER.name {
            check_idle(&record, status)?;
        } else {
            self.check_mutable(&record)?;
            self.load_balancers.patch(&balancer, json!({STATUS: "PENDING_UPDATE"}));
        }
        (kind.table_mut)(self).insert(record.with(json!({STATUS: status})));
        self.transitions.begin(&balancer);
        Ok(())
    }

    /// Refuses a change to a child unless its load balancer is active.
    pub(super) fn check_mutable(&self, child: &Record) -> Outcome<()> {
        let id = child.text("loadbalancer_id");
        if self.load_balancers.get(id).is_some_and(|balancer| balancer.text(STATUS) == "ACTIVE") {
            return Ok(());
        }
        Err(Refusal::new(409, format!("Load Balancer {id} is immutable and cannot be updated.")))
    }

    /// Finishes what has been pending for long enough.
    pub fn settle(&mut self, neutron: &mut Neutron, transition: Duration) {
        for id in self.transitions.finish(transition) {
            let Some(balancer) = self.load_balancers.get(&id).cloned() else { continue };
            let is_deleted = balancer.text(STATUS) == "PENDING_DELETE";
            self.settle_children(&id, is_deleted);
            self.finish(&LOAD_BALANCER, &id, is_deleted);
            if is_deleted {
                neutron.remove_port(balancer.text("vip_port_id"));
            }
        }
    }

    /// Pools come before what they take with them.
    fn settle_children(&mut self, balancer: &str, cascade: bool) {
        for kind in [&LISTENER, &POOL, &MONITOR, &MEMBER] {
            for id in (kind.table)(self).ids_having("loadbalancer_id", balancer) {
                let pool = (kind.table)(self).get(&id).and_then(|child| child.given("pool_id"));
                let is_orphan = pool.is_some_and(|pool| self.pools.get(pool).is_none());
                self.finish(kind, &id, cascade || is_orphan);
            }
        }
    }

    fn finish(&mut self, kind: &Kind, id: &str, remove: bool) {
        let table = (kind.table_mut)(self);
        let status = table.get(id).map_or("", |record| record.text(STATUS));
        if remove || status == "PENDING_DELETE" {
            table.remove(id);
        } else if status.starts_with("PENDING") {
            table.patch(id, json!({STATUS: "ACTIVE", "operating_status": "ONLINE", "updated_at": now()}));
        }
    }

    /// Whether there is a load balancer, or a part of one, with this ID.
    pub fn force(&mut self, id: &str, status: &str) -> bool {
        if let Some(kind) =
            [&LISTENER, &POOL, &MONITOR, &MEMBER].into_iter().find(|kind| (kind.table)(self).get(id).is_some())
        {
            (kind.table_mut)(self).patch(id, json!({STATUS: status}));
            return true;
        }
        self.transitions.cancel(id);
        self.load_balancers.patch(id, json!({STATUS: status}));
        if status == "ACTIVE" {
            self.settle_children(id, false);
        }
        self.load_balancers.get(id).is_some()
    }
}

/// A load balancer in `ERROR` can only be deleted.
fn check_idle(balancer: &Record, next: &str) -> Outcome<()> {
    match (balancer.text(STATUS), next) {
        (_, "PENDING_CREATE") | ("ACTIVE", _) | ("ERROR", "PENDING_DELETE") => Ok(()),
        (status, _) => {
            Err(Refusal::new(409, format!("Invalid state {status} of loadbalancer resource {}", balancer.id())))
        }
    }
}

pub fn now() -> String {
    record::now().replace('Z', "")
}
