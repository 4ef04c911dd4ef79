//! The status of an operation, the same in a cluster and in a standalone run.

use std::fmt;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::api::{Infrastructure, annotation};
use super::error::Error;

const MAX_DESCRIPTION: usize = 4000;
const INFRASTRUCTURE: &str = "infrastructure";

/// Fields of the status, each to be replaced whole. Null removes one.
pub type Update = Map<String, Value>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Create,
    Reconcile,
    Restore,
    Migrate,
    Delete,
}

impl Operation {
    /// What an object asks for, by Gardener's order of precedence.
    pub fn of(infra: &Infrastructure) -> Self {
        match infra.annotation(annotation::OPERATION) {
            Some("migrate") => Self::Migrate,
            _ if infra.metadata.deletion_timestamp.is_some() => Self::Delete,
            Some("restore") => Self::Restore,
            _ => match infra.last_operation() {
                None => Self::Create,
                Some(last) => [Self::Create, Self::Migrate, Self::Restore]
                    .into_iter()
                    .find(|unfinished| !last.succeeded() && last.operation == unfinished.name())
                    .unwrap_or(Self::Reconcile),
            },
        }
    }

    pub fn name(self) -> &'static str {
        ["Create", "Reconcile", "Restore", "Migrate", "Delete"][self as usize]
    }

    pub fn doing(self) -> String {
        self.doing_to(INFRASTRUCTURE)
    }

    pub fn doing_to(self, subject: &str) -> String {
        let verb = ["Creating", "Reconciling", "Restoring", "Migrating", "Deleting"][self as usize];
        format!("{verb} the {subject}")
    }

    pub fn done_to(self, subject: &str) -> String {
        let verb = ["created", "reconciled", "restored", "migrated", "deleted"][self as usize];
        format!("The {subject} has been {verb}")
    }

    pub fn failure_on(self, subject: &str, error: &Error) -> String {
        format!("{} failed: {error}", self.doing_to(subject)).chars().take(MAX_DESCRIPTION).collect()
    }

    pub fn processing(self, progress: u8, description: &str) -> Update {
        self.update("Processing", progress, description)
    }

    pub fn failed(self, infra: &Infrastructure, progress: u8, error: &Error) -> Update {
        self.failed_on(INFRASTRUCTURE, infra.metadata.generation, progress, error)
    }

    pub fn failed_on(self, subject: &str, generation: Option<i64>, progress: u8, error: &Error) -> Update {
        let description = self.failure_on(subject, error);
        let mut last_error = json!({"description": description, "lastUpdateTime": Time(Timestamp::now())});
        let codes = error.codes();
        if !codes.is_empty() {
            last_error["codes"] = codes.into();
        }
        ended(generation, last_error, self.update("Error", progress, &description))
    }

    pub fn succeeded(self, infra: &Infrastructure) -> Update {
        self.succeeded_on(INFRASTRUCTURE, infra.metadata.generation)
    }

    pub fn succeeded_on(self, subject: &str, generation: Option<i64>) -> Update {
        ended(generation, Value::Null, self.update("Succeeded", 100, &self.done_to(subject)))
    }

    fn update(self, state: &str, progress: u8, description: &str) -> Update {
        let operation = json!({
            "type": self.name(),
            "state": state,
            "progress": progress,
            "description": description,
            "lastUpdateTime": Time(Timestamp::now()),
        });
        Update::from_iter([("lastOperation".into(), operation)])
    }
}

fn ended(generation: Option<i64>, last_error: Value, mut update: Update) -> Update {
    update.insert("lastError".into(), last_error);
    update.insert("observedGeneration".into(), generation.into());
    update
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Operation::*;
    use super::*;

    #[test]
    fn the_first_match_gives_the_type() {
        for (annotation, deleting, last, expected) in [
            ("migrate", true, None, Migrate),
            ("restore", true, None, Delete),
            ("restore", false, Some(("Migrate", "Succeeded")), Restore),
            ("reconcile", false, None, Create),
            ("", false, Some(("Create", "Error")), Create),
            ("", false, Some(("Create", "Succeeded")), Reconcile),
            ("", false, Some(("Restore", "Processing")), Restore),
            ("", false, Some(("Migrate", "Error")), Migrate),
            ("", false, Some(("Teleport", "Pending")), Reconcile),
        ] {
            let time = "2026-01-01T00:00:00Z";
            let last = last.map(|(kind, state)| {
                json!({"type": kind, "state": state, "progress": 1, "description": "", "lastUpdateTime": time})
            });
            let infra = json!({
                "metadata": {"annotations": {annotation::OPERATION: annotation}, "deletionTimestamp": deleting.then_some(time)},
                "spec": {"type": "openstack", "region": "r", "secretRef": {}},
                "status": {"lastOperation": last},
            });
            assert_eq!(Operation::of(&serde_json::from_value(infra).unwrap()), expected, "{annotation} {last:?}");
        }
    }
}
