//! What happens to a host some time after the request.

use std::time::Duration;

use serde_json::json;

use crate::sysinv::inventory::{Host, System, Work};

impl System {
    /// Finishes the work that has lasted for `transition`, unless the system is held.
    pub fn settle(&mut self, transition: Duration) {
        if !self.is_held {
            self.finish_older_than(transition);
        }
    }

    pub(in crate::sysinv) fn finish_older_than(&mut self, transition: Duration) {
        // Backwards, because a host may go.
        for at in (0..self.hosts.len()).rev() {
            let finished = self.hosts[at].work.finish(transition);
            finished.iter().for_each(|work| self.finish(at, *work));
            if finished.contains(&Work::Delete) {
                self.hosts.remove(at);
            }
        }
    }

    /// Whether the controller that runs the API is down.
    pub fn is_rebooting(&self) -> bool {
        self.active_controller().is_some_and(|host| host.work.has(&Work::Unlock))
    }

    fn finish(&mut self, at: usize, work: Work) {
        let host = &mut self.hosts[at];
        if work != Work::Boot && Work::ACTIONS.contains(&work) {
            host.end_action();
        }
        match work {
            Work::Boot | Work::PowerOn | Work::Reinstall => self.boot(at),
            Work::Lock => {
                host.set(json!({"administrative": "locked", "operational": "disabled", "availability": "online"}))
            }
            Work::Unlock => host.enable(),
            Work::PowerOff => host.fields.set("availability", "power-off"),
            Work::Ports => host.report_virtual_functions(),
            Work::Partitions => host.finish_partitions(),
            Work::Volumes => host.finish_volumes(false),
            Work::FileSystems => host.finish_file_systems(false),
            Work::Ceph => host.finish_ceph(),
            Work::Delete | Work::Kernel | Work::AppArmor => {}
        }
    }
}

impl Host {
    /// Work that is under way already also does what was added to it.
    pub fn begin(&mut self, work: Work) {
        if !self.work.has(&work) {
            self.work.begin(work);
        }
    }

    /// The reboot of an unlock applies all that was waiting for it.
    fn enable(&mut self) {
        self.set(json!({
            "administrative": "unlocked", "operational": "enabled", "availability": "available",
            "invprovision": "provisioned",
        }));
        self.runs_low_latency = self.has_subfunction("lowlatency");
        self.memory.iter_mut().for_each(|node| node.apply_pending());
        self.report_virtual_functions();
        self.finish_partitions();
        self.finish_volumes(true);
        self.finish_file_systems(true);
        self.finish_ceph();
    }
}
