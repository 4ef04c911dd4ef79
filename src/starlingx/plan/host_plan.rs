//! A host's ordered steps, and what blocks them.

use std::collections::HashMap;

use super::facts::Facts;
use super::step::Step;
use crate::starlingx::switches::{Part, Switches};
use crate::starlingx::wait::Wait;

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
    pub(super) fn cannot(&mut self, text: impl Into<String>) {
        self.blockers.push(Blocker { text: text.into(), holds: false });
    }

    pub(super) fn block_if(&mut self, is_wrong: bool, text: impl Into<String>) {
        if is_wrong {
            self.block(text);
        }
    }

    pub(super) fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }

    /// A part that is held is not begun: half of it may be worse than none.
    pub(super) fn add(&mut self, part: Self) {
        if !part.is_held() {
            self.steps.extend(part.steps);
        }
        self.blockers.extend(part.blockers);
        self.warnings.extend(part.warnings);
    }

    /// With them go the steps that build on them.
    pub(super) fn drop_switched_off(&mut self, switches: &Switches) {
        let mut made = HashMap::new();
        self.steps.retain(|step| {
            let stays = switches.is_on(step.part) && step.resolved(&made).is_some();
            made.extend(step.makes.clone().filter(|_| stays).map(|name| (name, String::new())));
            stays
        });
    }
}

/// The plan of a part, unless a switch has turned it off.
pub(super) fn if_on(facts: Facts, part: Part, plan: impl FnOnce(&mut Plan)) -> Plan {
    let mut own = Plan::default();
    if facts.switches.is_on(part) {
        plan(&mut own);
    }
    own
}
