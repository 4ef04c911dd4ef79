//! Volume types. Every region has the same.

use serde_json::json;

use crate::record::{Record, stable_uuid};
use crate::reply::{Outcome, Refusal};

const DEFAULT: &str = "__DEFAULT__";
pub const MULTIATTACH: &str = "multiattach";

pub fn all() -> [Record; 3] {
    [DEFAULT, "ssd", MULTIATTACH].map(|name| {
        let specs = if name == MULTIATTACH { json!({"multiattach": "<is> True"}) } else { json!({}) };
        Record::of(json!({
            "id": stable_uuid(&format!("volume type {name}")), "name": name, "description": null,
            "is_public": true, "os-volume-type-access:is_public": true, "extra_specs": specs,
        }))
    })
}

/// By ID or by name.
pub fn find(wanted: &str) -> Outcome<Record> {
    let name = if wanted == "default" { DEFAULT } else { wanted };
    let found = all().into_iter().find(|it| it.id() == wanted || it.text("name") == name);
    found.ok_or_else(|| Refusal::new(404, format!("Volume type with name {wanted} could not be found.")))
}
