//! What Nova does to a volume.

use serde_json::{Value, json};

use super::Cinder;
use crate::record::{new_id, now_without_zone};

impl Cinder {
    /// Holds a volume for a server that is yet to be built.
    pub fn reserve(&mut self, id: &str) {
        if self.volumes.get(id).is_some_and(|volume| volume.text("status") == "available") {
            self.set_status(id, "reserved");
        }
    }

    pub fn attach(&mut self, id: &str, server: &str, device: &str) {
        let mut attachments = self.attachments_of_others(id, server);
        attachments.push(json!({
            "id": id, "volume_id": id, "attachment_id": new_id(), "server_id": server,
            "host_name": null, "device": device, "attached_at": now_without_zone(),
        }));
        self.volumes.patch(id, json!({"attachments": attachments}));
        self.set_status(id, "in-use");
    }

    /// A volume that another server still uses is not deleted, and neither is one with a snapshot.
    pub fn release(&mut self, id: &str, server: &str, delete: bool) {
        let attachments = self.attachments_of_others(id, server);
        self.volumes.patch(id, json!({"attachments": attachments}));
        match (attachments.is_empty(), delete && !self.has_snapshots(id)) {
            (true, true) => self.begin_deletion(id),
            (true, false) => self.set_status(id, "available"),
            (false, _) => {}
        }
    }

    fn attachments_of_others(&self, id: &str, server: &str) -> Vec<Value> {
        let all = self.volumes.get(id).into_iter().flat_map(|volume| volume.list("attachments"));
        all.filter(|it| it["server_id"] != server).cloned().collect()
    }
}
