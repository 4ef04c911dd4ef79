//! Reading and deleting volumes, and their slow changes.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::Cinder;
use crate::call::{Call, Caller};
use crate::paging::{BORN, Page};
use crate::record::{Record, now_without_zone};
use crate::reply::{Outcome, Refusal, Reply};

/// Any other filter is ignored.
const FILTERS: [&str; 4] = ["name", "status", "availability_zone", "bootable"];

impl Cinder {
    pub fn find(&self, caller: &Caller, id: &str) -> Outcome<&Record> {
        self.volumes.get(id).filter(|volume| caller.may_manage(volume)).ok_or_else(|| not_found(id))
    }

    pub(super) fn list(&self, call: &Call, caller: &Caller, view: fn(&Call, &Record) -> Value) -> Outcome {
        let mut filters = call.filters();
        filters.retain(|key, _| FILTERS.contains(key) || *key == "project_id");
        if !(caller.is_admin() && call.is_set("all_tenants")) {
            filters.insert("project_id", vec![&caller.project]);
        }
        let metadata = wanted_metadata(call)?;
        let mut volumes = self.volumes.candidates(&filters);
        volumes.retain(|volume| {
            filters.iter().all(|(key, values)| values.contains(&volume.text(key)))
                && metadata.iter().all(|(key, value)| volume.get("metadata")[key] == *value)
        });
        Ok(Page::cut(&self.volumes, volumes, call, not_found)?.reply(call, "volumes", |volume| view(call, volume)))
    }

    pub(super) fn update(&mut self, call: &Call, caller: &Caller, id: &str) -> Outcome {
        self.find(caller, id)?;
        let fields = call.envelope("volume").ok_or_else(|| Refusal::new(400, "Malformed request body"))?;
        let is_text = |value: &Value| value.as_str().is_some_and(|text| text.chars().count() <= 255);
        if let Some((key, _)) =
            fields.fields().find(|(key, value)| !matches!(&key[..], "name" | "description") || !is_text(value))
        {
            return Err(Refusal::invalid_field(key, "It cannot be set to this"));
        }
        self.volumes.patch(id, fields);
        Ok(Reply::json(200, json!({"volume": view(call, self.find(caller, id)?)})))
    }

    pub(super) fn delete(&mut self, caller: &Caller, id: &str) -> Outcome {
        let volume = self.find(caller, id)?;
        let is_idle = matches!(volume.text("status"), "available" | "error" | "error_restoring" | "error_extending");
        if !is_idle || !volume.list("attachments").is_empty() || self.has_snapshots(id) {
            let reason =
                "Volume status must be available or error and must not be migrating, attached or have snapshots.";
            return Err(Refusal::new(400, format!("Invalid volume: {reason}")));
        }
        self.begin_deletion(id);
        Ok(Reply::empty(202))
    }

    pub(super) fn begin_deletion(&mut self, id: &str) {
        self.set_status(id, "deleting");
        self.transitions.begin(id);
    }

    pub(super) fn set_status(&mut self, id: &str, status: &str) {
        self.volumes.patch(id, json!({"status": status, "updated_at": now_without_zone()}));
    }

    /// Whether the volume exists.
    pub fn force(&mut self, id: &str, status: &str) -> bool {
        self.transitions.cancel(id);
        self.set_status(id, status);
        self.volumes.get(id).is_some()
    }

    pub fn settle(&mut self, transition: Duration) {
        for id in self.transitions.finish(transition) {
            let Some(volume) = self.volumes.remove(&id).filter(|it| it.text("status") != "deleting") else { continue };
            let bootable = volume.get("volume_image_metadata").is_object().to_string();
            self.volumes.insert(volume.with(json!({"bootable": bootable})));
            self.set_status(&id, "available");
        }
    }
}

/// Clients write the filter as JSON, or as a Python dictionary.
fn wanted_metadata(call: &Call) -> Outcome<BTreeMap<String, String>> {
    let text = call.parameter("metadata").unwrap_or("{}");
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.replace('\'', "\"")));
    parsed.map_err(|_| Refusal::invalid_field("metadata", "It is not a dictionary"))
}

fn not_found(id: &str) -> Refusal {
    Refusal::new(404, format!("Volume {id} could not be found."))
}

pub fn summary(call: &Call, volume: &Record) -> Value {
    json!({"id": volume.id(), "name": volume.get("name"), "links": call.resource_links("volumes", volume.id())})
}

pub fn view(call: &Call, volume: &Record) -> Value {
    let is_shown = |key: &str| match key {
        BORN | "project_id" => false,
        "volume_image_metadata" => volume.text("bootable") == "true",
        _ => true,
    };
    let owner = json!({"os-vol-tenant-attr:tenant_id": volume.project()});
    volume.clone().keeping(is_shown).with(summary(call, volume)).with(owner).into()
}
