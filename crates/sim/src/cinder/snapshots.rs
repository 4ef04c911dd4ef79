//! Snapshots, as far as they keep their volume from being deleted. They are ready at once.

use serde_json::json;

use super::Cinder;
use crate::call::{Call, Caller};
use crate::record::{Record, new_id};
use crate::reply::{Outcome, Refusal, Reply};

impl Cinder {
    pub(super) fn answer_for_snapshots(&mut self, call: &Call, caller: &Caller, path: &[&str]) -> Outcome {
        let [id] = path else {
            return if call.method == "POST" && path.is_empty() {
                self.snapshot(call, caller)
            } else {
                Err(Refusal::no_such_path())
            };
        };
        let found = self.snapshots.get(id).filter(|snapshot| caller.may_manage(snapshot)).cloned();
        let found = found.ok_or_else(|| Refusal::new(404, format!("Snapshot {id} could not be found.")))?;
        match call.method {
            "GET" => Ok(Reply::json(200, json!({"snapshot": found}))),
            "DELETE" => {
                self.snapshots.remove(id);
                Ok(Reply::empty(202))
            }
            _ => Err(Refusal::no_such_path()),
        }
    }

    fn snapshot(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let fields = call.envelope("snapshot").ok_or_else(|| Refusal::new(400, "Malformed request body"))?;
        let volume = self.find(caller, fields.text("volume_id"))?;
        if volume.text("status") != "available" && !(volume.text("status") == "in-use" && fields.flag("force")) {
            return Err(Refusal::new(400, "Invalid volume: its status must be available."));
        }
        let snapshot = Record::of(json!({
            "id": new_id(), "volume_id": volume.id(), "project_id": caller.project, "status": "available",
        }));
        self.snapshots.insert(snapshot.clone());
        Ok(Reply::json(202, json!({"snapshot": snapshot})))
    }

    pub(super) fn has_snapshots(&self, volume: &str) -> bool {
        self.snapshots.all().any(|snapshot| snapshot.text("volume_id") == volume)
    }
}
