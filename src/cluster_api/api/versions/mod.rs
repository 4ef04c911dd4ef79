//! The two versions of clusters, machines and their templates.
//!
//! `v1beta1` is stored, and is what the types and the controllers know. So they need no webhook, and every release
//! of upstream can take the objects back. `v1beta2` is a view of it.

mod fields;
mod objects;
mod schema;
#[cfg(test)]
mod tests;

use json_patch::{Patch, PatchOperation};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::fields::Version;
pub(crate) use self::fields::{CLUSTER_SPEC, CLUSTER_STATUS, GROUPS, MACHINE_SPEC, Move, PORT, also_known_as};
pub(crate) use self::schema::to_v1beta2 as schema_to_v1beta2;

/// Cluster API's controllers pass over this annotation when they compare or copy objects.
const CONVERSION_DATA: &str = "cluster.x-k8s.io/conversion-data";
const MAX_LEFT_OUT: usize = 200;

/// What the version in hand cannot say, as changes to the other. Upstream's data in the same annotation is dropped.
#[derive(Default, Serialize, Deserialize)]
struct LeftOut {
    rootstock: Patch,
}

/// An object in another version, or why there is none.
///
/// Converting back gives the same object. It may be a part of one, as the API server sends for managed fields.
pub fn convert(mut object: Value, to: Version) -> Result<Value, String> {
    let from = Version::of(&object).ok_or_else(|| format!("{} is not served", object["apiVersion"]))?;
    if from == to {
        return Ok(object);
    }
    let mut metadata = object.as_object_mut().and_then(|fields| fields.remove("metadata")).unwrap_or(json!({}));
    let annotations = metadata.get_mut("annotations").and_then(Value::as_object_mut);
    let noted = annotations.and_then(|all| all.remove(CONVERSION_DATA));
    let noted: LeftOut = noted.and_then(|text| serde_json::from_str(text.as_str()?).ok()).unwrap_or_default();
    let mut converted = restore(objects::convert(object.clone(), to), &noted.rootstock, from);
    let left_out = json_patch::diff(&objects::convert(converted.clone(), from), &object);
    if !left_out.is_empty() {
        let text = json!(LeftOut { rootstock: left_out }).to_string();
        json_patch::merge(&mut metadata, &json!({"annotations": {CONVERSION_DATA: text}}));
    } else if metadata["annotations"] == json!({}) {
        json_patch::merge(&mut metadata, &json!({"annotations": null}));
    }
    converted["metadata"] = metadata;
    Ok(converted)
}

/// Takes only changes that do not show in `other`, so that none undoes an edit or gets round that version's rules.
fn restore(converted: Value, left_out: &[PatchOperation], other: Version) -> Value {
    if left_out.is_empty() {
        return converted;
    }
    let shown = objects::convert(converted.clone(), other);
    let with = |object: &Value, changes: &[PatchOperation]| {
        let mut changed = object.clone();
        json_patch::patch(&mut changed, changes).ok()?;
        (objects::convert(changed.clone(), other) == shown && changed["apiVersion"] == object["apiVersion"])
            .then_some(changed)
    };
    // A few copies of the object into itself would fill the memory.
    let is_plain = |change: &&PatchOperation| !matches!(change, PatchOperation::Copy(_));
    let changes: Vec<_> = left_out.iter().filter(is_plain).take(MAX_LEFT_OUT).cloned().collect();
    with(&converted, &changes)
        .unwrap_or_else(|| changes.chunks(1).fold(converted, |object, change| with(&object, change).unwrap_or(object)))
}
