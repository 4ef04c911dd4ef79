//! CRDs as sets of facts, for comparing ours with upstream's.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::cloud::text;

/// Each explanation is a pattern for facts, and the reason.
pub fn assert_explained(mut differences: Vec<&String>, explanations: &[(&str, &str)]) {
    for (pattern, reason) in explanations {
        let (pattern, before) = (regex::Regex::new(pattern).unwrap(), differences.len());
        differences.retain(|fact| !pattern.is_match(fact));
        assert!(differences.len() < before, "no longer a difference: {pattern} ({reason})");
    }
    assert!(differences.is_empty(), "unexplained: {differences:#?}");
}

/// Everything but descriptions and the text of CEL rules.
pub fn facts(crds: &[Value]) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for crd in crds {
        let (kind, mut rest) = (text(&crd["spec"]["names"]["kind"]), crd.clone());
        let schema = rest["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
        describe_schema(kind, &schema, &mut facts);
        describe(kind, &rest, &mut facts);
    }
    facts
}

fn describe(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
    match value {
        Value::Object(object) if !object.is_empty() => {
            for (key, value) in object.iter().filter(|(key, _)| *key != "description") {
                describe(&format!("{path}/{key}"), value, facts);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(index, item)| describe(&format!("{path}/{index}"), item, facts));
        }
        _ => drop(facts.insert(format!("{path} = {value}"))),
    }
}

fn describe_schema(path: &str, schema: &Value, facts: &mut BTreeSet<String>) {
    for (key, value) in schema.as_object().unwrap() {
        let list = || value.as_array().unwrap();
        match key.as_str() {
            "description" => {}
            "properties" => {
                for (name, field) in value.as_object().unwrap() {
                    describe_schema(&format!("{path}/{name}"), field, facts);
                }
            }
            "items" | "additionalProperties" => describe_schema(&format!("{path}/{key}"), value, facts),
            "x-kubernetes-validations" => {
                facts.extend([format!("{path} has rules"), format!("{path} has {} rules", list().len())]);
            }
            "required" | "enum" => {
                let sorted: BTreeSet<_> = list().iter().map(Value::as_str).collect();
                facts.insert(format!("{path}/{key} = {}", json!(sorted)));
            }
            _ => drop(facts.insert(format!("{path}/{key} = {value}"))),
        }
    }
}

/// The same CRD in a group of its own, so that one API server can hold ours and upstream's.
pub fn in_group(mut crd: Value, group: &str) -> Value {
    crd["spec"]["group"] = json!(group);
    crd["metadata"]["name"] = json!(format!("{}.{group}", text(&crd["spec"]["names"]["plural"])));
    crd
}
