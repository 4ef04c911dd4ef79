//! Objects drawn from each version's schema survive the way to the other and back.

use serde_json::{Value, json};

use super::{CONVERSION_DATA, Version, convert};
use crate::cluster_api::api::definitions::Kind;

const CASES: u64 = 150;
const TEXTS: [&str; 7] = ["", "a", "b", "True", "Ready", "APIServerIngressReady", "APIServerIngressReadyCondition"];

fn generate(schema: &Value, random: &mut fastrand::Rng) -> Value {
    match schema["type"].as_str() {
        Some("object") if schema["additionalProperties"].is_object() => (0..random.u8(..3))
            .map(|it| (format!("k/{it}"), generate(&schema["additionalProperties"], random)))
            .collect(),
        Some("object") => {
            let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let most = schema["maxProperties"].as_u64().map_or(usize::MAX, |most| most as usize);
            let fields = schema["properties"].as_object().into_iter().flatten();
            let fields: Vec<_> =
                fields.filter(|(name, _)| is_required(name) || random.u8(..3) > 0).take(most).collect();
            fields.into_iter().map(|(name, field)| (name.clone(), generate(field, random))).collect()
        }
        Some("array") => (0..random.u8(..3)).map(|_| generate(&schema["items"], random)).collect(),
        Some("boolean") => random.bool().into(),
        Some("integer") => random.u8(..3).into(),
        _ => random.choice(TEXTS).into(),
    }
}

fn assert_fits(schema: &Value, value: &Value, path: &str) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, field)| {
            let inner = schema["properties"].get(name).or(schema.get("additionalProperties"));
            assert_fits(inner.unwrap_or_else(|| panic!("{path}.{name} is unknown")), field, &format!("{path}.{name}"));
        }),
        Value::Array(items) => items.iter().for_each(|item| assert_fits(&schema["items"], item, path)),
        Value::Bool(_) => assert_eq!(schema["type"], "boolean", "{path}"),
        _ => assert!(schema["type"] != "object" && schema["type"] != "array", "{path}"),
    }
}

#[test]
fn nothing_is_lost_either_way() {
    use Version::{V1beta1, V1beta2};
    for kind in [Kind::Cluster, Kind::ClusterTemplate, Kind::Machine, Kind::MachineTemplate] {
        for (from, to) in [(V1beta1, V1beta2), (V1beta2, V1beta1)] {
            let [own, others] = [from, to].map(|version| kind.schema(version));
            for seed in 0..CASES {
                let mut object = generate(&own, &mut fastrand::Rng::with_seed(seed));
                (object["apiVersion"], object["metadata"]) = (from.api_version().into(), json!({"name": "a"}));
                object["kind"] = format!("OpenStack{kind:?}").into();
                let mut converted = convert(object.clone(), to).unwrap();
                let back = convert(converted.clone(), from).unwrap();
                assert_eq!(json_patch::diff(&object, &back).0, [], "{kind:?} from {from:?}, seed {seed}");
                converted["metadata"] = json!({});
                assert_fits(&others, &converted, &format!("{kind:?} in {to:?}, seed {seed}: "));
            }
        }
    }
}

fn object(version: Version, kind: &str, spec: Value, status: Value) -> Value {
    json!({"apiVersion": version.api_version(), "kind": kind, "metadata": {}, "spec": spec, "status": status})
}

#[test]
fn a_healthy_cluster_needs_no_annotation() {
    let old = object(
        Version::V1beta1,
        "OpenStackCluster",
        json!({
            "apiServerPort": 1, "disableAPIServerFloatingIP": true, "disableExternalNetwork": false, "networkMTU": 2,
            "bastion": {"spec": {"flavor": "f", "ports": [{"disablePortSecurity": true}]}},
        }),
        json!({
            "ready": true, "initialization": {"provisioned": true}, "failureDomains": {"b": {}, "a": {}},
            "conditions": [{"type": "Ready", "status": "True"}],
        }),
    );
    let new = object(
        Version::V1beta2,
        "OpenStackCluster",
        json!({
            "apiServer": {"port": 1, "enableFloatingIP": false}, "enableExternalNetwork": true,
            "managedNetwork": {"mtu": 2},
            "bastion": {"spec": {"flavor": {"filter": {"name": "f"}}, "ports": [{"enablePortSecurity": false}]}},
        }),
        json!({
            "initialization": {"provisioned": true}, "failureDomains": [{"name": "a"}, {"name": "b"}],
            "conditions": [{"type": "Ready", "status": "True", "reason": "Ready", "message": ""}],
        }),
    );
    assert_eq!(convert(old.clone(), Version::V1beta2).unwrap(), new);
    assert_eq!(convert(new, Version::V1beta1).unwrap(), old);
}

#[test]
fn the_annotation_cannot_undo_an_edit_or_change_what_shows() {
    let old = object(Version::V1beta1, "OpenStackMachine", json!({"flavor": "a", "flavorID": "1"}), json!({}));
    let mut new = convert(old, Version::V1beta2).unwrap();
    new["spec"]["flavor"] = json!({"filter": {"name": "b"}});
    assert_eq!(convert(new.clone(), Version::V1beta1).unwrap()["spec"], json!({"flavor": "b"}));

    let forged = json!({"rootstock": [{"op": "add", "path": "/spec/trunk", "value": true}]});
    for text in [forged.to_string(), r#"{"spec": {"flavor": "upstream's"}}"#.into(), "junk".into()] {
        new["metadata"]["annotations"][CONVERSION_DATA] = text.into();
        let stored = convert(new.clone(), Version::V1beta1).unwrap();
        assert_eq!((&stored["spec"], &stored["metadata"]), (&json!({"flavor": "b"}), &json!({})));
    }
}
