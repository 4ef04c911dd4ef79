//! From what a host is and what it is to be, to the steps between. Nothing here makes a request.
//!
//! This is the only comparison: a host is in sync when its plan is empty.

mod attributes;
mod bmc;
mod disruption;
mod edit;
mod enrolment;
mod labels;
mod memory;
mod networking;
mod outline;
pub mod platform_networks;
mod processors;
mod state;
mod step;
mod storage;

use std::collections::HashMap;

pub use self::attributes::misfits;
pub use self::disruption::before_lock;
pub use self::enrolment::enrol;
pub use self::outline::outline;
pub use self::state::removal;
pub use self::step::{Needs, Step, Then};
use super::api::Profile;
use super::bmc_login::BmcLogin;
use super::monitor::Wait;
use super::switches::{Part, Switches};
use super::sysinv::{Host, Inventory, System};

/// All that a plan is made from.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub name: &'a str,
    /// The manifests over the captured defaults.
    pub profile: &'a Profile,
    /// The manifests alone.
    pub stated: &'a Profile,
    pub inventory: &'a Inventory,
    pub system: &'a System,
    pub switches: &'a Switches,
    pub login: Option<&'a BmcLogin>,
    pub may_send_password: bool,
    /// Or unlock. In the scope `principal` both are a strategy's business.
    pub may_lock: bool,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub blockers: Vec<Blocker>,
    pub warnings: Vec<String>,
    /// What has to happen before the rest can be planned.
    pub unknown_until: Option<Wait>,
}

/// A difference that sysinv cannot make good.
#[derive(Debug, Clone, PartialEq)]
pub struct Blocker {
    pub text: String,
    /// Whether the host stays locked, and the rest of that part undone, because of it.
    pub holds: bool,
}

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

impl Facts<'_> {
    fn host(&self) -> &Host {
        &self.inventory.host
    }

    fn is_worker(&self) -> bool {
        self.host().has_subfunction("worker")
    }

    /// The first of these that is not over.
    fn first_wait(&self, waits: impl IntoIterator<Item = Wait>) -> Option<Wait> {
        waits.into_iter().find(|wait| wait.is_over(self.host(), self.system, &self.inventory.partitions) != Some(true))
    }
}

impl Plan {
    pub fn waiting_for(wait: Wait) -> Self {
        Self { unknown_until: Some(wait), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.blockers.is_empty() && self.unknown_until.is_none()
    }

    pub fn is_held(&self) -> bool {
        self.blockers.iter().any(|blocker| blocker.holds)
    }

    /// For a difference that the host should not run with.
    pub fn block(&mut self, text: impl Into<String>) {
        self.blockers.push(Blocker { text: text.into(), holds: true });
    }

    /// For one that keeps the host out of sync, and nothing else from being done.
    fn cannot(&mut self, text: impl Into<String>) {
        self.blockers.push(Blocker { text: text.into(), holds: false });
    }

    fn block_if(&mut self, is_wrong: bool, text: impl Into<String>) {
        if is_wrong {
            self.block(text);
        }
    }

    fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }

    /// A part that is held is not begun: half of it may be worse than none.
    fn add(&mut self, part: Self) {
        if !part.is_held() {
            self.steps.extend(part.steps);
        }
        self.blockers.extend(part.blockers);
        self.warnings.extend(part.warnings);
    }

    /// With them go the steps that build on them.
    fn drop_switched_off(&mut self, switches: &Switches) {
        let mut made = HashMap::new();
        self.steps.retain(|step| {
            let stays = switches.is_on(step.part) && step.resolved(&made).is_some();
            made.extend(step.makes.clone().filter(|_| stays).map(|name| (name, String::new())));
            stays
        });
    }
}

/// The plan of a part, unless a switch has turned it off.
fn if_on(facts: Facts, part: Part, plan: impl FnOnce(&mut Plan)) -> Plan {
    let mut own = Plan::default();
    if facts.switches.is_on(part) {
        plan(&mut own);
    }
    own
}
