//! Ceph's monitors.

use serde_json::{Value, json};

use super::stors::{CONFIGURED, state_for};
use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Monitor, System, Work};
use crate::sysinv::wire::{Fields, as_bad, bad, patch};

const DEFAULT_GIB: i64 = 20;
const MAX_GIB: i64 = 40;

impl System {
    /// The controllers and `storage-0` get theirs without asking.
    pub(in crate::sysinv) fn add_own_monitor(&mut self, at: usize) {
        let host = &self.hosts[at];
        if self.classic_ceph().is_some() && (host.is("controller") || host.name() == "storage-0") {
            self.add_monitor(at, self.monitor_gib().unwrap_or(DEFAULT_GIB));
        }
    }

    /// The new monitor gets the size of the first, whatever was asked for.
    pub(in crate::sysinv) fn create_monitor(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["ihost_uuid", "ceph_mon_gib"])?;
        let ceph = self.classic_ceph().ok_or_else(|| bad("A Ceph monitor needs the ceph backend."))?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let host = &self.hosts[at];
        for other in self.hosts.iter().filter(|other| !other.monitors.is_empty()) {
            refuse_if!(
                other.uuid() == host.uuid() || !other.is("controller"),
                "{} has a monitor already.",
                other.name()
            );
        }
        refuse_if!(
            self.is_all_in_one || self.ceph_model() == "storage-nodes",
            "Ceph's model has no monitor on a worker."
        );
        refuse_if!(ceph.replication != 2, "A monitor on a worker needs a replication factor of 2.");
        let gib = self.monitor_gib().or(given.number("ceph_mon_gib")?).unwrap_or(DEFAULT_GIB);
        refuse_if!(!(DEFAULT_GIB..=MAX_GIB).contains(&gib), "A monitor has {DEFAULT_GIB} to {MAX_GIB} GiB.");
        host.require_room(gib)?;
        Ok(json!({"ceph_mon": [self.add_monitor(at, gib)]}))
    }

    pub(in crate::sysinv) fn patch_monitor(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let (at, index) = self.find_part(|host| &host.monitors, id)?;
        let old = self.hosts[at].monitors[index].gib;
        let mut gib = old;
        for operation in patch(body)? {
            gib = if operation.field == "ceph_mon_gib" {
                operation.required_number()?
            } else {
                return Err(operation.unknown());
            };
        }
        refuse_if!(gib <= old || gib > MAX_GIB, "The monitor can only grow, from {old} to at most {MAX_GIB} GiB.");
        // An all-in-one duplex has a floating monitor beside each controller's own.
        let copies = if self.is_all_in_one && !self.is_simplex() { 2 } else { 1 };
        let host = &mut self.hosts[at];
        host.require_room((gib - old) * copies)?;
        host.monitors[index].gib = gib;
        Ok(host.monitor_view(&host.monitors[index]))
    }

    fn monitor_gib(&self) -> Option<i64> {
        self.hosts.iter().flat_map(|host| &host.monitors).map(|it| it.gib).next()
    }

    fn add_monitor(&mut self, at: usize, gib: i64) -> Value {
        let host = &mut self.hosts[at];
        let monitor = Monitor { uuid: new_id(), gib, state: state_for(host).into() };
        if host.is_enabled() {
            host.begin(Work::Ceph);
        }
        let view = host.monitor_view(&monitor);
        host.monitors.push(monitor);
        view
    }
}

impl Host {
    pub(super) fn finish_monitors(&mut self) {
        self.monitors.iter_mut().for_each(|it| it.state = CONFIGURED.into());
    }

    pub fn monitor_view(&self, it: &Monitor) -> Value {
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "hostname": self.name(), "ceph_mon_gib": it.gib,
            "state": it.state,
        })
    }
}
