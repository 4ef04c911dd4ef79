//! The settings of a system as a whole, as a new one has them. They can only be read.

use serde_json::{Value, json};

use super::inventory::System;

impl System {
    /// The key of a collection's list, and its items.
    pub(super) fn settings(&self, collection: &str) -> Option<(&'static str, Vec<Value>)> {
        let only = |mut item: Value| {
            (item["uuid"], item["isystem_uuid"]) = (json!(self.uuid), json!(self.uuid));
            vec![item]
        };
        Some(match collection {
            "idns" => ("idnss", only(json!({"nameservers": null}))),
            "intp" => ("intps", only(json!({"ntpservers": null}))),
            "ptp" => ("ptps", only(json!({"mode": "hardware", "transport": "l2", "mechanism": "e2e"}))),
            "drbdconfig" => ("drbdconfigs", only(json!({"link_util": 40, "num_parallel": 1, "rtt_ms": 0.2}))),
            "certificate" => ("certificates", Vec::new()),
            "service_parameter" => ("parameters", Vec::new()),
            "controller_fs" => ("controller_fs", Vec::new()),
            _ => return None,
        })
    }
}

/// That there is none is an answer, and no refusal. Clients look for these words.
pub(super) fn license() -> Value {
    json!({"content": "", "error": "License file not found. A license may not have been installed."})
}
