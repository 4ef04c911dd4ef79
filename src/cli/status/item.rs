//! What one extension object's own fields say of it.

use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::api::DynamicObject;
use serde::Serialize;

use crate::gardener::api::{EXTENSIONS_GROUP, annotation};
use crate::gardener::health::{self, Failure};
use crate::operator::troubles::is_overdue;

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Health {
    StuckInDeletion,
    Failing,
    /// It has work to be done, and nothing has happened to it for as long as gardenlet waits.
    Stalled,
    Progressing,
    Healthy,
}

impl Health {
    pub fn is_broken(self) -> bool {
        self < Self::Progressing
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// Its namespace.
    pub shoot: String,
    pub kind: String,
    pub name: String,
    pub health: Health,
    pub operation: Option<String>,
    pub state: Option<String>,
    pub codes: Vec<String>,
    pub since: Option<Timestamp>,
    pub error: Option<String>,
    pub blocked_by: Vec<String>,
}

impl Item {
    pub fn of(kind: &str, object: &DynamicObject, now: Timestamp) -> Self {
        let (status, trouble) = (&object.data["status"], health::trouble(object));
        let last = |field: &str| status["lastOperation"][field].as_str().map(String::from);
        let (health, since) = match (trouble.stuck_since(now), trouble.failing_since, last_activity(object)) {
            (since @ Some(_), ..) => (Health::StuckInDeletion, since),
            (_, since @ Some(_), _) => (Health::Failing, since),
            _ if !has_work(object) => (Health::Healthy, health::time(&status["lastOperation"]["lastUpdateTime"])),
            (.., Some(since)) if is_overdue(since, now) => (Health::Stalled, Some(since)),
            (.., since) => (Health::Progressing, since),
        };
        let (error, mut blocked_by) =
            Failure::of(status).map_or_else(Default::default, |it| (Some(it.error), it.blockers));
        if health != Health::Healthy {
            blocked_by.extend(blockers(object, error.is_some()));
        }
        Self {
            shoot: object.namespace().unwrap_or_default(),
            kind: kind.into(),
            name: object.name_any(),
            health,
            operation: last("type"),
            state: last("state"),
            codes: trouble.codes,
            since,
            error,
            blocked_by,
        }
    }
}

fn asked_at(object: &DynamicObject) -> Option<Timestamp> {
    object.annotations().get(annotation::TIMESTAMP)?.parse().ok()
}

fn has_work(object: &DynamicObject) -> bool {
    let last = &object.data["status"]["lastOperation"];
    let [answered, asked] =
        [health::time(&last["lastUpdateTime"]), asked_at(object)].map(|it| it.map(Timestamp::as_second));
    object.annotations().contains_key(annotation::OPERATION)
        || object.metadata.deletion_timestamp.is_some()
        || last["state"] != "Succeeded"
        || answered < asked
}

/// A request by hand brings no timestamp, but the API server notes when each writer last changed something.
fn last_activity(object: &DynamicObject) -> Option<Timestamp> {
    let meta = &object.metadata;
    let writes = object.managed_fields().iter().map(|entry| &entry.time);
    let noted = writes.chain([&meta.creation_timestamp, &meta.deletion_timestamp]).flatten().map(|time| time.0);
    noted.chain(asked_at(object)).chain(health::time(&object.data["status"]["lastOperation"]["lastUpdateTime"])).max()
}

fn blockers(object: &DynamicObject, has_failed: bool) -> Vec<String> {
    let (last, mut all) = (&object.data["status"]["lastOperation"], Vec::new());
    match object.annotations().get(annotation::OPERATION).map(String::as_str) {
        Some("wait-for-state") => all.push("gardenlet has yet to restore its state".into()),
        Some("reconcile") => all.push("no controller has taken up its request".into()),
        _ if !has_failed && last["state"] == "Processing" => all.extend(last["description"].as_str().map(Into::into)),
        _ => {}
    }
    if object.metadata.deletion_timestamp.is_some() {
        let others = object.finalizers().iter().filter(|name| name.split('/').next() != Some(EXTENSIONS_GROUP));
        all.extend(others.map(|name| format!("the finalizer {name} is not Rootstock's to remove")));
    }
    all
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const OLD: &str = "2026-01-01T10:00:00Z";
    const RECENT: &str = "2026-01-01T11:55:00Z";

    fn judge(change: &Value) -> Item {
        let last = json!({"type": "Reconcile", "state": "Succeeded", "lastUpdateTime": OLD, "description": "waiting"});
        let mut object = json!({"metadata": {"creationTimestamp": OLD}, "status": {"lastOperation": last}});
        json_patch::merge(&mut object, change);
        Item::of("Infrastructure", &serde_json::from_value(object).unwrap(), "2026-01-01T12:00:00Z".parse().unwrap())
    }

    #[test]
    fn work_that_nobody_does_is_broken_once_gardenlet_would_have_given_up() {
        let request = json!({annotation::OPERATION: "reconcile"});
        for (change, expected) in [
            (json!({}), Health::Healthy),
            (json!({"status": null}), Health::Stalled),
            (json!({"status": {"lastOperation": {"state": "Processing"}}}), Health::Stalled),
            (
                json!({"status": {"lastOperation": {"state": "Processing", "lastUpdateTime": RECENT}}}),
                Health::Progressing,
            ),
            (json!({"status": {"lastOperation": {"state": "Error", "lastUpdateTime": "never"}}}), Health::Failing),
            (json!({"metadata": {"annotations": request}}), Health::Stalled),
            (json!({"metadata": {"annotations": request, "managedFields": [{"time": RECENT}]}}), Health::Progressing),
            (json!({"metadata": {"annotations": {annotation::TIMESTAMP: RECENT}}}), Health::Progressing),
            (json!({"metadata": {"deletionTimestamp": RECENT}}), Health::Progressing),
            (json!({"metadata": {"deletionTimestamp": OLD}}), Health::StuckInDeletion),
        ] {
            assert_eq!(judge(&change).health, expected, "{change}");
        }
    }

    #[test]
    fn a_deletion_without_an_error_still_says_what_it_waits_for() {
        let finalizers = [crate::gardener::api::FINALIZER, "example.com/backup"];
        let metadata = json!({"deletionTimestamp": OLD, "finalizers": finalizers});
        let item = judge(&json!({"metadata": metadata, "status": {"lastOperation": {"state": "Processing"}}}));
        assert_eq!(item.blocked_by, ["waiting", "the finalizer example.com/backup is not Rootstock's to remove"]);
    }
}
