//! Whether an extension object is failing, and since when, by its status alone.
//!
//! `lastError` has the time of the latest try, and a new request clears it. So a condition keeps the first failure
//! until a run succeeds. gardenlet ignores conditions of types that it does not know.

use std::fmt::Debug;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::DynamicObject;
use kube::{Resource, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::error::Error;
use super::status::Update;
use crate::operator::Runtime;
use crate::operator::troubles::Trouble;
use crate::operator::writes::Writer;

const CONDITION: &str = "OperationFailing";
/// The reason of a condition whose message has one blocker to a line.
const BLOCKED: &str = "Blocked";
const MAX_MESSAGE: usize = 2000;

#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    /// Without our condition, as after upstream's controller, it is the time of the latest try.
    pub since: Option<Timestamp>,
    pub codes: Vec<String>,
    pub error: String,
    pub blockers: Vec<String>,
}

pub trait Written: Resource + Clone + Debug + Serialize + DeserializeOwned {}

impl<K: Resource + Clone + Debug + Serialize + DeserializeOwned> Written for K {}

pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

impl Failure {
    /// It takes JSON, so that an object that does not decode has one too.
    pub fn of(status: &Value) -> Option<Self> {
        let (last, error) = (&status["lastOperation"], &status["lastError"]);
        // Upstream leaves the condition behind when it mends a shoot that was handed back.
        let condition = conditions(status).find(|it| is_ours(it) && last["state"] != "Succeeded");
        if condition.is_none() && !error.is_object() && !matches!(last["state"].as_str(), Some("Error" | "Failed")) {
            return None;
        }
        let condition = condition.unwrap_or(&Value::Null);
        let texts = [&error["description"], &condition["message"], &last["description"]];
        let text = texts.into_iter().find_map(Value::as_str).unwrap_or_default();
        let codes = if error.is_object() { &error["codes"] } else { &condition["codes"] };
        let blockers = condition["message"].as_str().filter(|_| condition["reason"] == BLOCKED).unwrap_or_default();
        let times = [&condition["lastTransitionTime"], &error["lastUpdateTime"], &last["lastUpdateTime"]];
        Some(Self {
            since: times.into_iter().find_map(time),
            codes: codes.as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect(),
            error: text.into(),
            blockers: blockers.lines().map(Into::into).collect(),
        })
    }
}

pub fn trouble(object: &DynamicObject) -> Trouble {
    let (status, created) = (&object.data["status"], object.creation_timestamp().map(|time| time.0));
    let failure = Failure::of(status);
    Trouble {
        operation: status["lastOperation"]["type"].as_str().unwrap_or("none").into(),
        failing_since: failure.as_ref().and_then(|failure| failure.since.or(created)),
        codes: failure.map(|failure| failure.codes).unwrap_or_default(),
        deleting_since: object.metadata.deletion_timestamp.as_ref().map(|time| time.0),
    }
}

/// Keeps the metrics true. They come from the watch, so they also count objects that no run of this process has seen.
pub fn observe(runtime: &Runtime, controller: &str, object: &DynamicObject) {
    let namespace = object.namespace().unwrap_or_default();
    runtime.metrics.troubles.set(controller, &namespace, &object.name_any(), trouble(object));
}

/// Adds the condition to a failed run's update. The others are read afresh, since a run can be long.
pub async fn note_failure<K: Written>(writer: &Writer<K>, error: &Error, update: &mut Update) {
    update.extend(writer.read_status().await.iter().flat_map(|status| after_failure(status, error)));
}

/// Takes the condition away, if the object had it when the run began.
pub async fn note_success<K: Written>(writer: &Writer<K>, object: &K, update: &mut Update) {
    let mut status = json!(object)["status"].take();
    if conditions(&status).any(is_ours) {
        status = match update.remove("conditions") {
            Some(conditions) => json!({"conditions": conditions}),
            None => writer.read_status().await.unwrap_or(status),
        };
        update.extend(after_success(&status));
    }
}

pub(super) fn after_failure(status: &Value, error: &Error) -> Update {
    let (now, blockers) = (Timestamp::now(), error.blockers());
    let (reason, message) =
        if blockers.is_empty() { ("Failed", error.to_string()) } else { (BLOCKED, blockers.join("\n")) };
    let ours = json!({
        "type": CONDITION,
        "status": "True",
        "reason": reason,
        "message": message.chars().take(MAX_MESSAGE).collect::<String>(),
        "codes": error.codes(),
        "lastTransitionTime": Time(Failure::of(status).and_then(|failure| failure.since).unwrap_or(now)),
        "lastUpdateTime": Time(now),
    });
    Update::from_iter([("conditions".into(), others(status).chain([ours]).collect())])
}

pub(super) fn after_success(status: &Value) -> Update {
    let others: Vec<_> = others(status).collect();
    Update::from_iter([("conditions".into(), if others.is_empty() { Value::Null } else { others.into() })])
}

fn conditions(status: &Value) -> impl Iterator<Item = &Value> {
    status["conditions"].as_array().into_iter().flatten()
}

fn others(status: &Value) -> impl Iterator<Item = Value> {
    conditions(status).filter(|condition| !is_ours(condition)).cloned()
}

fn is_ours(condition: &Value) -> bool {
    condition["type"] == CONDITION
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resources;

    const THEN: &str = "2026-01-01T10:00:00Z";

    fn failed_again(mut status: Value, error: &Error) -> Value {
        status["conditions"] = after_failure(&status, error)["conditions"].clone();
        status
    }

    #[test]
    fn the_first_failure_outlasts_retries_and_new_requests() {
        let error = json!({"description": "upstream's", "lastUpdateTime": THEN});
        let upstreams = json!({"lastError": error, "conditions": [{"type": "Other"}]});
        let blocked = resources::Error::Blocked { what: "a subnet".into(), blockers: vec!["a port".into()] };
        let mut status = failed_again(failed_again(upstreams, &Error::Queued), &blocked.into());
        (status["lastError"], status["lastOperation"]) = (Value::Null, json!({"state": "Processing"}));
        let failure = Failure::of(&status).unwrap();
        assert_eq!((failure.since, &*failure.codes[0]), (THEN.parse().ok(), "ERR_RETRYABLE_INFRA_DEPENDENCIES"));
        assert_eq!(failure.blockers, ["a subnet is still in use by a port"]);
        assert_eq!(after_success(&status)["conditions"], json!([{"type": "Other"}]));
    }

    #[test]
    fn a_condition_that_upstream_has_left_behind_says_nothing() {
        let condition = json!({"type": CONDITION, "lastTransitionTime": THEN});
        let mut status = json!({"conditions": [condition], "lastOperation": {"state": "Succeeded"}});
        assert_eq!(Failure::of(&status), None);
        status = failed_again(status, &Error::Queued);
        status["lastOperation"]["state"] = "Error".into();
        assert!(Failure::of(&status).unwrap().since > THEN.parse().ok());
    }
}
