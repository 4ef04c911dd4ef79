//! The labels of the host's Kubernetes node.

use serde_json::json;

use super::{Facts, Needs, Plan, Step};
use crate::engine::{Action, Change, Field};
use crate::starlingx::sysinv::Method;

/// sysinv refuses these on a running host.
const NEEDING_A_LOCK: [&str; 11] = [
    "disable-nohz-full",
    "kube-cpu-mgr-policy",
    "kube-memory-mgr-policy",
    "kube-topology-mgr-policy",
    "openstack-compute-node",
    "openstack-control-plane",
    "openvswitch",
    "remote-storage",
    "sriovdp",
    "sriovdp-isrdma",
    "sriovdp-vhostnet",
];

/// A removal waits for a lock, as upstream's does: it may drive pods off the node.
pub fn plan(facts: Facts) -> Plan {
    let (now, wanted) = (&facts.inventory.labels, facts.profile.labels.clone().unwrap_or_default());
    let stale = now.iter().filter(|it| !wanted.contains_key(&it.label_key));
    let mut plan = Plan::of(stale.map(|it| Step::delete("label", &it.label_key, &["labels", &it.uuid])));
    for (key, value) in &wanted {
        let (action, field) = match now.iter().find(|it| it.label_key == *key) {
            Some(old) if old.label_value == *value => continue,
            Some(old) => (Action::Update, Field::changed("value", &*old.label_value, &**value)),
            None => (Action::Create, Field::set("value", &**value)),
        };
        let (change, path) = (Change::new(action, "label", key).with_fields([field]), ["labels", &facts.host().uuid]);
        let mut step = Step::new(change, Method::POST, &path, json!({key: value}));
        step.write.query = Some("overwrite=true");
        plan.steps.push(step.needs(if NEEDING_A_LOCK.contains(&&**key) { Needs::Locked } else { Needs::Any }));
    }
    plan
}
