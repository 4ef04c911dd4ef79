//! Holds a plan against the requests that the run then sent.

use super::fault_injector::Point;
use crate::engine::{Action, Change};

/// Each kind of change, and its collection.
const COLLECTIONS: [(&str, &str); 16] = [
    ("network", "networks"),
    ("subnet", "subnets"),
    ("router", "routers"),
    ("security group", "security-groups"),
    ("port", "ports"),
    ("trunk", "trunks"),
    ("floating IP", "floatingips"),
    ("server", "servers"),
    ("volume", "volumes"),
    ("load balancer", "loadbalancers"),
    ("listener", "listeners"),
    ("pool", "pools"),
    ("monitor", "healthmonitors"),
    ("pool member", "members"),
    ("key pair", "os-keypairs"),
    ("share network", "share-networks"),
];

/// Without what only the run can know.
fn outline(changes: &[Change]) -> Vec<String> {
    let line = |change: &Change| {
        let fields: Vec<_> = change.fields.iter().map(|field| &field.name).collect();
        let name = if change.kind == "floating IP" { "" } else { &change.name };
        format!("{:?} {} {name} {fields:?}", change.action, change.kind)
    };
    let mut lines: Vec<_> = changes.iter().map(line).collect();
    lines.sort();
    lines
}

/// `goes_with_its_parent` are kinds whose deletion the plan shows, and may need no request of its own.
pub fn assert_kept(plan: &[Change], applied: &[Change], passed: &[Point], goes_with_its_parent: &[&str], story: &str) {
    assert_eq!(outline(plan), outline(applied), "{story}: the plan, and what the run says that it did");
    let writes: Vec<_> = passed.iter().filter(|it| it.is_request() && it.is_write()).map(|it| &it.shape).collect();
    assert_eq!(plan.is_empty(), writes.is_empty(), "{story}: {plan:#?} {writes:#?}");
    for (kind, collection) in COLLECTIONS {
        let planned =
            |action| plan.iter().filter(|it| it.kind == kind && [action, Action::Replace].contains(&it.action)).count();
        // The collection is the last segment of a create, and the last but one of an update or a deletion.
        let sent = |method: &str, place: usize| {
            let is_it = |shape: &str| shape.split('?').next().unwrap().rsplit('/').nth(place) == Some(collection);
            writes.iter().filter(|shape| shape.starts_with(method) && is_it(shape)).count()
        };
        let context = format!("{story}: {kind} in {:#?} and {writes:#?}", outline(plan));
        assert_eq!(planned(Action::Create), sent("POST", 0), "{context}");
        assert!(planned(Action::Update) >= sent("PUT", 1), "{context}");
        match goes_with_its_parent.contains(&kind) {
            true => assert!(planned(Action::Delete) >= sent("DELETE", 1), "{context}"),
            false => assert_eq!(planned(Action::Delete), sent("DELETE", 1), "{context}"),
        }
    }
}
