//! From what a host is and what it is to be, to the steps between. Nothing here makes a request.
//!
//! This is the only comparison: a host is in sync when its plan is empty.

mod attributes;
mod bmc;
mod disruption;
mod edit;
mod enrolment;
mod facts;
mod host_plan;
mod labels;
mod memory;
mod networking;
mod outline;
pub mod platform_networks;
mod processors;
mod state;
mod step;
mod storage;

pub use self::attributes::misfits;
pub use self::disruption::before_lock;
pub use self::enrolment::enrol;
pub use self::facts::Facts;
pub use self::host_plan::Plan;
use self::host_plan::if_on;
pub use self::outline::outline;
pub use self::state::removal;
pub use self::step::{Needs, Step, Then};

/// For a host that has reported its inventory.
pub fn plan(facts: Facts) -> Plan {
    let mut plan = attributes::identity(facts);
    if plan.is_held() {
        return plan;
    }
    plan.add(state::lock(facts));
    for part in [
        attributes::settings,
        bmc::plan,
        attributes::ptp_instances,
        processors::plan,
        memory::plan,
        attributes::kernel,
        labels::plan,
        networking::plan,
        storage::plan,
        state::power,
    ] {
        plan.add(part(facts));
    }
    plan.drop_switched_off(facts.switches);
    let is_in_service =
        |step: &mut Step| matches!(step.needs, Needs::Unlocked | Needs::Available) && step.then != Then::Transition;
    let in_service: Vec<_> = plan.steps.extract_if(.., is_in_service).collect();
    plan.add(state::unlock(facts));
    plan.steps.extend(in_service);
    plan
}
