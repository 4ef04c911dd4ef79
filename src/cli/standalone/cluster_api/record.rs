//! What the state file keeps of Cluster API's objects.
//!
//! Of one in the files it keeps what the controllers have added. One that a controller has made is kept whole.

use std::collections::HashSet;
use std::sync::Arc;

use kube::api::ApiResource;
use serde_json::{Value, json};

use crate::cli::standalone::state_file::{Section, StateFile};
use crate::cluster_api::api::OpenStackServer;
use crate::cluster_api::api::core::{IpAddress, IpAddressClaim};
use crate::cluster_api::names::{ADOPT, INSTANCE, OWNER, PENDING_CREATES, PROJECT};
use crate::operator::objects::ObjectKey;
use crate::operator::runner::kind;

const ANNOTATIONS: [&str; 4] = [PROJECT, INSTANCE, OWNER, PENDING_CREATES];
/// Users may set these too, so a record only fills them in.
const SHARED: [(&str, &str); 3] = [("annotations", ADOPT), ("spec", "controlPlaneEndpoint"), ("spec", "providerID")];

fn made_kinds() -> [ApiResource; 3] {
    [kind::<OpenStackServer>(), kind::<IpAddressClaim>(), kind::<IpAddress>()]
}

pub fn of(object: &Value) -> Value {
    let parts = json!({"annotations": object["metadata"]["annotations"], "spec": object["spec"]});
    let mut record = json!({"status": object["status"], "annotations": {}});
    for (part, key) in ANNOTATIONS.map(|key| ("annotations", key)).into_iter().chain(SHARED) {
        if let Some(value) = parts[part].get(key) {
            record[part][key] = value.clone();
        }
    }
    record
}

/// Null stands for an object of which nothing exists.
pub fn restore(object: &mut Value, record: &Value) {
    let annotations: Value = ANNOTATIONS.iter().map(|key| (*key, record["annotations"][key].clone())).collect();
    json_patch::merge(object, &json!({"status": null, "metadata": {"annotations": annotations}}));
    json_patch::merge(object, &json!({"status": record["status"]}));
    for (part, key) in SHARED.into_iter().filter(|(part, key)| !record[part][key].is_null()) {
        let own = if part == "spec" { &mut object[part][key] } else { &mut object["metadata"][part][key] };
        if own.is_null() || own["host"] == "" {
            *own = record[part][key].clone();
        }
    }
    if object["metadata"]["annotations"] == json!({}) {
        json_patch::merge(object, &json!({"metadata": {"annotations": null}}));
    }
}

fn entry_of_given(key: &ObjectKey) -> (Section, String) {
    match key.kind == kind::<OpenStackServer>() {
        true => (Section::Servers, key.path()),
        false => (Section::Objects, key.to_string()),
    }
}

pub fn find(file: &StateFile, given: &ObjectKey) -> Option<Value> {
    let (section, key) = entry_of_given(given);
    file.get(section, &key).filter(|record| record["object"].is_null())
}

pub fn made_objects(file: &StateFile) -> Vec<(ObjectKey, Value)> {
    let placed = |mut entry: Value| {
        let object = entry.get_mut("object")?.take();
        let kind = made_kinds().into_iter().find(|kind| object["kind"] == kind.kind)?;
        Some((ObjectKey::of_value(&kind, &object), object))
    };
    file.all(Section::Objects).into_iter().filter_map(placed).collect()
}

/// Nothing of another kind is saved, and so no Secret.
pub fn saver(
    file: Arc<StateFile>,
    given: HashSet<ObjectKey>,
) -> impl Fn(&ObjectKey, Option<&Value>) -> Result<(), String> + Send + Sync {
    move |key, object| {
        let saved = if given.contains(key) {
            let (section, key) = entry_of_given(key);
            file.put(section, &key, Some(object.map(of).unwrap_or_default()))
        } else if made_kinds().contains(&key.kind) {
            file.put(Section::Objects, &key.to_string(), object.map(|object| json!({"object": object})))
        } else {
            Ok(())
        };
        saved.map_err(|error| format!("{error:#}"))
    }
}
