//! Converts an object field by field. What the other version cannot say is lost here.

use serde_json::{Map, Value, json};

use super::fields::{DROPPED, Move, Version, structs};

type Fields = Map<String, Value>;

/// The reason of a condition that is true.
const READY: &str = "Ready";
const INGRESS_READY: [&str; 2] = ["APIServerIngressReadyCondition", "APIServerIngressReady"];

pub(super) fn convert(mut object: Value, to: Version) -> Value {
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    let is_up = to == Version::V1beta2;
    for (path, moves) in structs(&kind) {
        visit(&mut object, &path, &|fields| if is_up { group(fields, moves) } else { ungroup(fields, moves) });
    }
    visit(&mut object, "status.conditions.*", &if is_up { to_standard } else { from_standard });
    match is_up {
        true => visit(&mut object, "status", &status_to_v1beta2),
        false => visit(&mut object, "status", &|status| status_to_v1beta1(status, &kind)),
    }
    json_patch::merge(&mut object, &json!({"apiVersion": to.api_version()}));
    object
}

fn visit(value: &mut Value, path: &str, change: &impl Fn(&mut Fields)) {
    match (path.split_once('.').unwrap_or((path, "")), value) {
        (("", _), Value::Object(fields)) => change(fields),
        (("*", rest), Value::Array(items)) => items.iter_mut().for_each(|item| visit(item, rest, change)),
        ((name, rest), value) => value.get_mut(name).into_iter().for_each(|field| visit(field, rest, change)),
    }
}

fn carried(value: Value, moved: &Move) -> Value {
    value.as_bool().filter(|_| moved.inverts()).map_or(value, |flag| Value::Bool(!flag))
}

fn group(fields: &mut Fields, moves: &[Move]) {
    // `v1beta2` takes one of the two, and the ID wins.
    if fields.contains_key("flavorID") {
        fields.remove("flavor");
    }
    let mut grouped = json!({});
    for moved in moves {
        if let Some(value) = fields.remove(moved.old) {
            *moved.new.split('.').fold(&mut grouped, |group, name| &mut group[name]) = carried(value, moved);
        }
    }
    fields.extend(grouped.as_object().cloned().unwrap_or_default());
}

fn ungroup(fields: &mut Fields, moves: &[Move]) {
    let groups = moves.iter().filter_map(|moved| moved.new.split('.').next());
    let grouped: Value = groups.filter_map(|name| fields.remove_entry(name)).collect();
    for moved in moves {
        let value = moved.new.split('.').try_fold(&grouped, |group, name| group.get(name));
        fields.extend(value.map(|value| (moved.old.into(), carried(value.clone(), moved))));
    }
}

fn status_to_v1beta2(status: &mut Fields) {
    if status.get("ready") == Some(&json!(true)) {
        status.insert("initialization".into(), json!({"provisioned": true}));
    }
    DROPPED.iter().for_each(|name| _ = status.remove(*name));
    if let Some(Value::Object(domains)) = status.remove("failureDomains") {
        let named = |(name, mut domain): (String, Value)| {
            json_patch::merge(&mut domain, &json!({"name": name}));
            domain
        };
        let mut domains: Vec<_> = domains.into_iter().collect();
        domains.sort_by(|a, b| a.0.cmp(&b.0));
        status.insert("failureDomains".into(), domains.into_iter().map(named).collect());
    }
}

fn status_to_v1beta1(status: &mut Fields, kind: &str) {
    let provisioned = status.get("initialization").and_then(|initialization| initialization["provisioned"].as_bool());
    status.extend(provisioned.or((kind == "OpenStackCluster").then_some(false)).map(|it| ("ready".into(), it.into())));
    if let Some(Value::Array(domains)) = status.remove("failureDomains") {
        let by_name = |mut domain: Value| Some((domain.as_object_mut()?.remove("name")?.as_str()?.to_owned(), domain));
        status.insert("failureDomains".into(), domains.into_iter().filter_map(by_name).collect());
    }
}

fn to_standard(condition: &mut Fields) {
    let reason = if is(condition, "status", "True") { READY } else { "NoReasonReported" };
    condition.entry("reason").or_insert(reason.into());
    condition.entry("message").or_insert("".into());
    condition.remove("severity");
    rename(condition, INGRESS_READY[0], INGRESS_READY[1]);
}

fn from_standard(condition: &mut Fields) {
    if is(condition, "status", "True") && is(condition, "reason", READY) {
        condition.remove("reason");
    }
    if is(condition, "message", "") {
        condition.remove("message");
    }
    condition.remove("observedGeneration");
    rename(condition, INGRESS_READY[1], INGRESS_READY[0]);
}

fn is(condition: &Fields, name: &str, text: &str) -> bool {
    condition.get(name).is_some_and(|value| value == text)
}

fn rename(condition: &mut Fields, from: &str, to: &str) {
    if is(condition, "type", from) {
        condition.insert("type".into(), to.into());
    }
}
