//! Lock, unlock, power and removal.

use super::enrolment::storage_number;
use super::{Facts, Needs, Plan, Step, Then};
use crate::starlingx::sysinv::Host;
use crate::starlingx::wait::Wait;

const LOCKS: &str = "locks a running host, which stops its workloads";

fn is_to_run(facts: Facts) -> bool {
    facts.profile.administrative_state.as_deref() == Some("unlocked")
}

fn strategy(facts: Facts) -> Option<Wait> {
    (!facts.may_lock).then_some(Wait::Strategy)
}

/// The only reason to lock a host is that its profile says so.
pub fn lock(facts: Facts) -> Plan {
    let is_due =
        facts.profile.administrative_state.as_deref() == Some("locked") && facts.host().administrative == "unlocked";
    let wait =
        || strategy(facts).or_else(|| super::before_lock(facts.host(), facts.system, facts.switches.max_unavailable));
    Plan::of(is_due.then(|| Step::action(facts.host(), "lock").needs(Needs::Unlocked).after(wait()).risking(LOCKS)))
}

pub fn power(facts: Facts) -> Plan {
    let (host, mut plan) = (facts.host(), Plan::default());
    let is_wanted = is_to_run(facts) || facts.profile.power_on.unwrap_or(host.has_power());
    if is_wanted != host.has_power() {
        plan.block_if(facts.system.is_simplex(), "powerOn: a simplex system cannot switch its own power");
        plan.block_if(facts.profile.bmc().is_none(), "powerOn: switching the power needs boardManagement");
        plan.steps.push(Step::action(host, if is_wanted { "power-on" } else { "power-off" }));
    }
    plan
}

pub fn unlock(facts: Facts) -> Plan {
    let is_due = is_to_run(facts) && facts.host().administrative == "locked";
    Plan::of(
        is_due.then(|| Step::action(facts.host(), "unlock").after(strategy(facts).or(facts.first_wait(gates(facts))))),
    )
}

/// None of them is another host's being in sync: a controller's OSDs wait for a worker, and that would deadlock.
fn gates(facts: Facts) -> Vec<Wait> {
    let (system, mut gates) = (facts.system, vec![Wait::Online, Wait::Partitions]);
    let ceph = system.backend("ceph").filter(|_| !system.is_all_in_one());
    match &*facts.host().personality {
        "worker" => {
            gates.push(Wait::Controllers(2));
            gates.extend(ceph.map(|_| Wait::DeploymentModel));
            gates.extend(ceph.filter(|_| system.model() == Some("storage-nodes")).map(|_| Wait::StorageHosts(1)));
        }
        "storage" => {
            gates.push(Wait::Controllers(2));
            let first = ceph.and_then(|it| usize::try_from(it.replication?).ok());
            gates.extend(first.filter(|first| storage_number(facts.name) >= Some(*first)).map(Wait::StorageHosts));
        }
        _ => {}
    }
    gates
}

/// A host that has failed is neither locked nor enabled, and must go all the same.
pub fn removal(host: &Host) -> Plan {
    let busy = (!host.is_idle()).then_some(Wait::Stable);
    let lock = (host.administrative != "locked").then(|| Step::action(host, "lock").needs(Needs::Any).risking(LOCKS));
    let delete = Step::delete("host", &host.hostname, &["ihosts", &host.uuid]).then(Then::Transition);
    let delete = delete.risking("deletes the real host, and sysinv wipes its disks");
    Plan::of(lock.into_iter().chain([delete]).map(|step| step.after(busy.clone())))
}
