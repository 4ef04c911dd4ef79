//! Which changes of Gardener's objects start work.

use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::api::DynamicObject;

use crate::gardener::api::{self, annotation};
use crate::operator::runner::Trigger;

pub fn is_served(object: &DynamicObject, classes: &[String]) -> bool {
    let spec = &object.data["spec"];
    api::is_served(spec["type"].as_str().unwrap_or_default(), spec["class"].as_str(), classes)
}

pub fn starts_work(object: &DynamicObject, trigger: Trigger, ignore_operation_annotation: bool) -> bool {
    let operation = object.annotations().get(annotation::OPERATION).map(String::as_str);
    // These change no generation, so they count even where the annotation is ignored.
    let asks_other = matches!(operation, Some("migrate" | "restore")) || object.metadata.deletion_timestamp.is_some();
    let asks = asks_other || operation == Some("reconcile");
    match (trigger, ignore_operation_annotation) {
        // A run started now could find the restore request, which would then be served twice.
        _ if operation == Some("wait-for-state") => false,
        (Trigger::FirstSight | Trigger::Spec, true) => true,
        (Trigger::Metadata, true) => asks_other,
        (Trigger::FirstSight, false) => asks || !is_finished(object),
        (Trigger::Spec | Trigger::Metadata, false) => asks,
    }
}

/// A process that died just after it took the annotation off left only the timestamp behind.
fn is_finished(object: &DynamicObject) -> bool {
    let seconds = |time: Option<&str>| Some(time?.parse::<Timestamp>().ok()?.as_second());
    let (last, asked_at) = (&object.data["status"]["lastOperation"], object.annotations().get(annotation::TIMESTAMP));
    last["state"] == "Succeeded" && seconds(last["lastUpdateTime"].as_str()) >= seconds(asked_at.map(String::as_str))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// For a reconciled object with `change` merged in: by default, and with the annotation ignored.
    fn starts(trigger: Trigger, change: &Value) -> [bool; 2] {
        let mut value = json!({
            "metadata": {"annotations": {annotation::TIMESTAMP: "2026-01-01T10:00:00.5Z"}},
            "status": {"lastOperation": {"state": "Succeeded", "lastUpdateTime": "2026-01-01T10:00:00Z"}},
        });
        json_patch::merge(&mut value, change);
        let object = serde_json::from_value(value).unwrap();
        [false, true].map(|ignore| starts_work(&object, trigger, ignore))
    }

    fn annotated(key: &str, value: &str) -> Value {
        json!({"metadata": {"annotations": {key: value}}})
    }

    #[test]
    fn at_first_sight_only_what_is_asked_or_unfinished_starts() {
        assert_eq!(starts(Trigger::FirstSight, &json!({})), [false, true]);
        for change in [
            json!({"status": null}),
            json!({"status": {"lastOperation": {"state": "Processing"}}}),
            json!({"metadata": {"deletionTimestamp": "2026-01-01T11:00:00Z"}}),
            annotated(annotation::OPERATION, "reconcile"),
            annotated(annotation::TIMESTAMP, "2026-01-01T10:00:01Z"),
        ] {
            assert_eq!(starts(Trigger::FirstSight, &change), [true, true], "{change}");
        }
    }

    #[test]
    fn waiting_for_state_starts_nothing() {
        let mut waiting = annotated(annotation::OPERATION, "wait-for-state");
        waiting["status"] = Value::Null;
        assert_eq!(starts(Trigger::FirstSight, &waiting), [false, false]);
        assert_eq!(starts(Trigger::Metadata, &annotated(annotation::OPERATION, "restore")), [true, true]);
    }

    #[test]
    fn a_spec_change_alone_counts_only_when_the_annotation_is_ignored() {
        assert_eq!(starts(Trigger::Spec, &json!({})), [false, true]);
        assert_eq!(starts(Trigger::Metadata, &annotated(annotation::OPERATION, "reconcile")), [true, false]);
    }
}
