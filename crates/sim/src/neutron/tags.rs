//! The tags of any resource.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::errors::{forbidden, invalid_input};
use super::revisions::revise;
use super::{Kind, Neutron};
use crate::call::{Call, Caller};
use crate::record::plain;
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

pub fn answer(neutron: &mut Neutron, kind: &Kind, call: &Call, caller: &Caller, id: &str, path: &[&str]) -> Outcome {
    if (kind.table)(neutron).get(id).is_none() && call.method == "PUT" && path.is_empty() {
        // Neutron trips over a missing resource here, where a client expects 404.
        return Err(Refusal::new(500, "Request Failed: internal server error while processing your request."));
    }
    let record = neutron.find(kind, caller, id)?;
    if call.method != "GET" && !caller.may_manage(record) {
        return Err(forbidden(&format!("rule:update_{}:tags", kind.name)));
    }
    let mut tags = record.list("tags").iter().map(plain).collect();
    let reply = apply(&mut tags, call, path)?;
    let table = neutron.taggable(kind).ok_or_else(Refusal::no_such_path)?;
    if call.method != "GET" {
        revise(table, id, json!({"tags": tags}));
    }
    Ok(reply)
}

fn apply(tags: &mut BTreeSet<String>, call: &Call, path: &[&str]) -> Outcome {
    match (call.method, path) {
        ("GET", []) => Ok(Reply::json(200, json!({"tags": tags}))),
        ("PUT", []) => {
            *tags = checked(&call.body["tags"])?;
            Ok(Reply::json(200, json!({"tags": call.body["tags"]})))
        }
        ("POST", []) => {
            tags.extend(checked(&call.body["tags"])?);
            Ok(Reply::json(200, json!({"tags": call.body["tags"]})))
        }
        ("DELETE", []) => {
            tags.clear();
            Ok(Reply::empty(204))
        }
        ("PUT", [tag]) => {
            tags.extend(checked(&json!([tag]))?);
            Ok(Reply::json(201, Value::Null))
        }
        ("GET", [tag]) if tags.contains(*tag) => Ok(Reply::empty(204)),
        ("DELETE", [tag]) if tags.remove(*tag) => Ok(Reply::empty(204)),
        ("GET" | "DELETE", [tag]) => Err(Refusal::typed(404, "TagNotFound", format!("Tag {tag} could not be found."))),
        _ => Err(Refusal::no_such_path()),
    }
}

pub fn checked(given: &Value) -> Outcome<BTreeSet<String>> {
    let mut tags = BTreeSet::new();
    for tag in given.as_array().ok_or_else(|| invalid_input("Invalid tags body"))? {
        let text = tag.as_str().filter(|text| text.chars().count() <= 255);
        let text = text.ok_or_else(|| invalid_input(&format!("{tag} is not text of at most 255 characters")))?;
        if !tags.insert(text.to_owned()) {
            return Err(invalid_input(&format!("Duplicate items in the list: '{text}'")));
        }
    }
    Ok(tags)
}

impl Neutron {
    /// The table of a kind that can be tagged.
    fn taggable(&mut self, kind: &Kind) -> Option<&mut Table> {
        match kind.name {
            "network" => Some(&mut self.networks),
            "subnet" => Some(&mut self.subnets),
            "subnetpool" => Some(&mut self.subnet_pools),
            "router" => Some(&mut self.routers),
            "port" => Some(&mut self.ports),
            "floatingip" => Some(&mut self.floating_ips),
            "security_group" => Some(&mut self.security_groups),
            "trunk" => Some(&mut self.trunks),
            _ => None,
        }
    }
}
