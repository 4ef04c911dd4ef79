//! The third Ceph monitor of a standard system.

use serde_json::json;

use crate::starlingx::api::Storage;
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::plan::{Facts, Needs, Plan, Step, Then, if_on};
use crate::starlingx::switches::Part;
use crate::starlingx::wait::Wait;

pub fn plan(facts: Facts, wanted: &Storage, stated: &Storage) -> Plan {
    if_on(facts, Part::Monitor, |plan| {
        let host = facts.host();
        let now = facts.system.monitors.iter().find(|it| it.ihost_uuid == host.uuid && host.personality == "worker");
        let size = stated.monitor.as_ref().and_then(|it| it.size);
        match (now, size) {
            (Some(_), _) if wanted.monitor.is_none() => {
                plan.warnings.push("the Ceph monitor stays: one is never removed".into())
            }
            (Some(now), Some(size)) if size < now.ceph_mon_gib => {
                plan.cannot(format!("storage.monitor: it has {} GiB, and cannot shrink to {size}", now.ceph_mon_gib));
            }
            (Some(now), Some(size)) => {
                let mut edit = Edit::default();
                edit.set("ceph_mon_gib", now.ceph_mon_gib, size);
                plan.steps.extend(
                    edit.step("Ceph monitor", facts.name, &["ceph_mon", &now.uuid]).map(|it| it.needs(Needs::Any)),
                );
            }
            (None, _) if stated.monitor.is_some() => create(facts, size, plan),
            _ => {}
        }
    })
}

/// sysinv gives a new monitor the size of the others, so a larger one takes a second step.
fn create(facts: Facts, size: Option<i64>, plan: &mut Plan) {
    let system = facts.system;
    if let Some(other) = system
        .hosts
        .iter()
        .find(|it| it.personality != "controller" && system.has_monitor(it) && it.uuid != facts.host().uuid)
    {
        return plan.cannot(format!("storage.monitor: {} has the third monitor already", other.hostname));
    }
    if system.is_all_in_one() || system.backend("ceph-rook").is_some() {
        return plan.cannot("storage.monitor: only a standard system with the backend ceph has one on a worker");
    }
    let body = json!({"ihost_uuid": facts.host().uuid, "ceph_mon_gib": size});
    let step = Step::create("Ceph monitor", facts.name, &["ceph_mon"], body).needs(Needs::Any).then(Then::Look);
    plan.steps.push(step.after(system.backend("ceph").is_none().then_some(Wait::CephBackend)));
}
