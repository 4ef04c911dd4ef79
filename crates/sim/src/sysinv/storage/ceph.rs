//! The storage backend, its cluster, and what Ceph asks of locks and unlocks.

use serde_json::{Value, json};

use crate::reply::Outcome;
use crate::sysinv::inventory::{Ceph, Host, System};

/// The monitors that a standard system needs to be up.
const QUORUM: usize = 2;

impl System {
    /// The cluster, unless there is none or Rook runs it.
    pub(in crate::sysinv) fn classic_ceph(&self) -> Option<&Ceph> {
        self.ceph.as_ref().filter(|ceph| !ceph.is_rook)
    }

    pub(super) fn has_rook(&self) -> bool {
        self.ceph.as_ref().is_some_and(|ceph| ceph.is_rook)
    }

    pub(in crate::sysinv) fn ceph_model(&self) -> &'static str {
        let decides =
            |it: &Host| (it.is("worker") && !it.monitors.is_empty()) || (it.is("controller") && !it.stors.is_empty());
        match self.is_all_in_one {
            true if self.is_simplex() => "aio-sx",
            true => "controller-nodes",
            false if self.hosts.iter().any(|host| host.is("storage")) => "storage-nodes",
            false if self.hosts.iter().any(decides) => "controller-nodes",
            false => "undefined",
        }
    }

    pub(in crate::sysinv) fn cluster_view(&self, ceph: &Ceph) -> Value {
        let (name, kind) = if ceph.is_rook { ("ceph_rook_cluster", "ceph-rook") } else { ("ceph_cluster", "ceph") };
        json!({"uuid": ceph.uuid, "name": name, "type": kind, "deployment_model": self.ceph_model()})
    }

    pub(in crate::sysinv) fn tier_view(&self, ceph: &Ceph) -> Value {
        let status = if self.osd_count() > 0 { "in-use" } else { "defined" };
        json!({"uuid": ceph.tier, "name": "storage", "type": "ceph", "status": status, "cluster_uuid": ceph.uuid})
    }

    pub(super) fn osd_count(&self) -> usize {
        self.hosts.iter().flat_map(|host| &host.stors).filter(|stor| stor.is_osd()).count()
    }

    fn monitors_up(&self) -> usize {
        self.hosts.iter().filter(|host| host.is_serving() && !host.monitors.is_empty()).count()
    }

    /// Refuses what concerns a host whose monitor the quorum cannot do without.
    pub(super) fn require_spare_monitor(&self, host: &Host) -> Outcome<()> {
        let is_needed =
            !self.is_all_in_one && host.is_serving() && !host.monitors.is_empty() && self.monitors_up() == QUORUM;
        refuse_if!(is_needed, "Only {QUORUM} Ceph monitors are up, and {} has one of them.", host.name());
        Ok(())
    }

    /// The pools are taken to hold data.
    pub(in crate::sysinv) fn check_ceph_survives_lock(&self, host: &Host) -> Outcome<()> {
        let Some(ceph) = self.classic_ceph() else { return Ok(()) };
        let storage = || self.hosts.iter().filter(|it| it.is("storage"));
        if host.is("controller") {
            let model = self.ceph_model();
            if model == "undefined" {
                return Ok(());
            }
            refuse_if!(model == "storage-nodes" && storage().all(Host::is_locked), "Every storage host is locked.");
        }
        self.require_spare_monitor(host)?;
        if host.is("storage") && host.is_enabled() {
            let group = |it: &Host| {
                it.name().strip_prefix("storage-")?.parse().ok().map(|number: usize| number / ceph.replication)
            };
            let peers = storage().filter(|it| it.uuid() != host.uuid() && group(it) == group(host) && it.is_serving());
            refuse_if!(
                peers.count() < ceph.least_replication(),
                "Ceph would lose its replication without {}.",
                host.name()
            );
        }
        Ok(())
    }

    pub(in crate::sysinv) fn check_ceph_allows_unlock(&self, host: &Host) -> Outcome<()> {
        let Some(Ceph { replication, .. }) = self.classic_ceph() else { return Ok(()) };
        let (name, has_osd) = (host.name(), !host.stors.is_empty());
        if host.is("storage") {
            refuse_if!(!has_osd, "{name} has no OSD.");
            let needed = if name == "storage-0" && host.is_configured() { 1 } else { QUORUM };
            refuse_if!(self.monitors_up() < needed, "{name} needs {needed} Ceph monitors to be up.");
        } else if self.is_simplex() {
            refuse_if!(
                self.osd_count() < *replication,
                "{name} has fewer OSDs than the replication factor, {replication}."
            );
        } else if self.is_all_in_one {
            refuse_if!(host.is("controller") && !host.stors.iter().any(|stor| stor.is_osd()), "{name} has no OSD.");
        } else {
            refuse_if!(host.works() && self.ceph_model() == "undefined", "Ceph's third monitor is not defined yet.");
        }
        Ok(())
    }
}
