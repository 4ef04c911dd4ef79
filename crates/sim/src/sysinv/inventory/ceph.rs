//! Ceph's backend, monitors and stors.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::blueprint::Backend;
use crate::record::new_id;
use crate::reply::Outcome;

/// The cluster, with its one tier and its one backend.
#[derive(Serialize, Deserialize)]
pub struct Ceph {
    pub uuid: String,
    pub tier: String,
    pub backend: String,
    pub is_rook: bool,
    pub replication: usize,
}
part!(Ceph, "cluster");

impl Ceph {
    pub fn of(backend: &Backend) -> Outcome<Self> {
        let Backend { kind, replication } = backend;
        refuse_if!(!matches!(kind.as_str(), "ceph" | "ceph-rook"), "there is no storage backend {kind:?}");
        refuse_if!(*replication == 0, "the replication factor must be at least 1");
        let (is_rook, replication) = (kind == "ceph-rook", *replication as usize);
        Ok(Self { uuid: new_id(), tier: new_id(), backend: new_id(), is_rook, replication })
    }

    pub fn least_replication(&self) -> usize {
        (self.replication - 1).max(1)
    }

    pub fn backend_view(&self, is_configuring: bool) -> Value {
        let state = if is_configuring { "configuring" } else { "configured" };
        let kind = if self.is_rook { "ceph-rook" } else { "ceph" };
        let [most, least] = [self.replication, self.least_replication()].map(|copies| copies.to_string());
        let mut capabilities = json!({"replication": most, "min_replication": least});
        if self.is_rook {
            capabilities["deployment_model"] = "open".into();
        }
        json!({
            "uuid": self.backend, "backend": kind, "name": format!("{kind}-store"), "state": state, "task": null,
            "capabilities": capabilities,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Monitor {
    pub uuid: String,
    pub gib: i64,
    pub state: String,
}
part!(Monitor, "Ceph monitor");

#[derive(Serialize, Deserialize)]
pub struct Stor {
    pub uuid: String,
    pub disk: String,
    pub state: String,
    /// Only an OSD has a tier and a journal.
    pub tier: Option<String>,
    pub journal: Option<Journal>,
}
part!(Stor, "stor");

#[derive(Clone, Serialize, Deserialize)]
pub struct Journal {
    /// The UUID of a journal stor, or the OSD's own.
    pub location: String,
    pub size: i64,
}

impl Stor {
    pub fn is_osd(&self) -> bool {
        self.journal.is_some()
    }
}
