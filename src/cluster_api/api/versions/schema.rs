//! Makes the schema of `v1beta2` from that of `v1beta1`.

use serde_json::{Value, json};

use super::fields::{DROPPED, Move, structs};
use crate::cluster_api::api::{StandardCondition, rules};
use crate::operator::crds;

/// The structs that only `v1beta2` has.
const GROUPS: [(&str, &str); 5] = [
    ("apiServer", "The API endpoint."),
    ("managedNetwork", "The network that is created for `managedSubnets`."),
    ("managedRouter", "The router that is created for `managedSubnets`."),
    ("flavor", "Its flavor, by ID or by name."),
    ("filter", "What to find it by."),
];

pub fn to_v1beta2(kind: &str, mut root: Value) -> Value {
    for (path, moves) in structs(kind) {
        let pointer = format!(".{path}").replace(".*", "/items").replace('.', "/properties/");
        root.pointer_mut(&pointer).into_iter().for_each(|schema| regroup(schema, moves));
    }
    root.pointer_mut("/properties/status").into_iter().for_each(convert_status);
    root
}

fn regroup(schema: &mut Value, moves: &[Move]) {
    let old: Vec<_> = moves.iter().filter_map(|moved| Some((moved, take(schema, moved.old)?))).collect();
    for (moved, mut field) in old {
        moved.description.into_iter().for_each(|text| field["description"] = text.into());
        let place = moved.new.split('.').fold(&mut *schema, |group, name| {
            let description = GROUPS.iter().find(|(group, _)| *group == name).map(|(_, text)| text);
            let inner = &mut group["properties"][name];
            if inner.is_null() {
                *inner = json!({"type": "object", "description": description});
            }
            inner
        });
        *place = field;
    }
    if moves.iter().any(|moved| moved.old == "flavor") {
        let flavor = &mut schema["properties"]["flavor"];
        json_patch::merge(flavor, &json!({"minProperties": 1, "maxProperties": 1}));
        flavor["properties"]["filter"]["minProperties"] = 1.into();
        schema["required"].as_array_mut().into_iter().for_each(|required| required.push("flavor".into()));
    }
    replace_rules(schema);
}

fn take(schema: &mut Value, field: &str) -> Option<Value> {
    schema["properties"].as_object_mut()?.remove(field)
}

/// The rules that come with the types name the old fields.
fn replace_rules(schema: &mut Value) {
    let Some(present) = schema.get_mut("x-kubernetes-validations").and_then(Value::as_array_mut) else { return };
    present.retain(|rule| *rule != json!(rules::FLAVOR[0]));
    for (old, new) in rules::CLUSTER.iter().zip(rules::CLUSTER_V1BETA2) {
        present.iter_mut().filter(|rule| **rule == json!(old)).for_each(|rule| *rule = json!(new));
    }
    if present.is_empty() {
        json_patch::merge(schema, &json!({"x-kubernetes-validations": null}));
    }
}

fn convert_status(status: &mut Value) {
    DROPPED.iter().for_each(|field| _ = take(status, field));
    json_patch::merge(status, &json!({"required": null}));
    let list = |before: Value, key: &str, items: Value| {
        json!({
            "type": "array", "description": before["description"], "items": items,
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [key],
        })
    };
    if let Some(before) = take(status, "conditions") {
        status["properties"]["conditions"] = list(before, "type", crds::part::<StandardCondition>());
    }
    if let Some(mut before) = take(status, "failureDomains") {
        let mut domain = before["additionalProperties"].take();
        domain["properties"]["name"] = json!({"type": "string", "description": "Its name in Nova.", "minLength": 1});
        domain["required"] = json!(["name"]);
        status["properties"]["failureDomains"] = list(before, "name", domain);
    }
}
