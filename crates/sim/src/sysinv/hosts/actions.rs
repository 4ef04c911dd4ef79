//! Locking, power and reinstalling.

use serde_json::json;

use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, System, Work};
use crate::sysinv::wire::bad;

impl System {
    /// The work that an action starts, if it is allowed.
    pub(super) fn check_action(&mut self, at: usize, action: &str) -> Outcome<Work> {
        let host = &self.hosts[at];
        let work = match action {
            "lock" => return self.check_lock(host).map(|()| Work::Lock),
            "unlock" => return self.prepare_unlock(at).map(|()| Work::Unlock),
            "power-on" => Work::PowerOn,
            "power-off" => Work::PowerOff,
            "reinstall" => Work::Reinstall,
            _ => return Err(bad(format!("The action {action:?} is not supported."))),
        };
        refuse_if!(self.is_simplex(), "A simplex system does not take the action {action}.");
        host.require_locked(action)?;
        if work == Work::Reinstall {
            let is_reachable = host.availability() == "online" || host.fields.given("bm_type").is_some();
            refuse_if!(!is_reachable, "{} is not online and has no BMC to reinstall it with.", host.name());
            refuse_if!(host.fields.given("personality").is_none(), "{} has no personality yet.", host.name());
        }
        Ok(work)
    }

    fn check_lock(&self, host: &Host) -> Outcome<()> {
        let name = host.name();
        refuse_if!(host.is_locked(), "{name} is locked already.");
        self.check_chore_allows_lock(host)?;
        refuse_if!(host.is_active && !self.is_lone_controller(host), "{name} is the active controller.");
        let is_adding_osd = host.is("controller") && host.stors.iter().any(|stor| stor.state == "configuring");
        refuse_if!(is_adding_osd, "{name} has an OSD that is being configured.");
        self.check_ceph_survives_lock(host)
    }
}

impl Host {
    /// Repeating the action that is under way changes nothing. Another takes its place.
    pub(super) fn start_action(&mut self, work: Work) {
        if !self.work.has(&work) {
            self.end_action();
            self.begin(work);
        }
        self.set(match work {
            Work::Lock => json!({"task": "Locking", "ihost_action": "lock"}),
            Work::Unlock => json!({"task": "Unlocking", "ihost_action": "unlock"}),
            Work::PowerOn => json!({"task": "Powering-on"}),
            Work::PowerOff => json!({"task": "Powering-off"}),
            _ => json!({"task": "Reinstalling", "inv_state": "reinstalling"}),
        });
    }

    pub(super) fn end_action(&mut self) {
        Work::ACTIONS.iter().for_each(|work| self.work.cancel(work));
        self.set(json!({"task": "", "ihost_action": ""}));
    }

    pub fn force(&mut self, availability: &str) {
        self.end_action();
        let is_enabled = !self.is_locked() && matches!(availability, "available" | "degraded");
        self.set(json!({"availability": availability, "operational": if is_enabled { "enabled" } else { "disabled" }}));
    }
}
