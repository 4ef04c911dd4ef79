//! A host's Kubernetes labels.

use serde_json::{Value, json};

use super::inventory::{Host, Label, System};
use super::wire::bad;
use crate::record::new_id;
use crate::reply::Outcome;

const NEEDING_A_LOCK: [&str; 11] = [
    "openstack-control-plane",
    "openstack-compute-node",
    "openvswitch",
    "remote-storage",
    "disable-nohz-full",
    "sriovdp",
    "sriovdp-isrdma",
    "sriovdp-vhostnet",
    "kube-cpu-mgr-policy",
    "kube-memory-mgr-policy",
    "kube-topology-mgr-policy",
];

impl System {
    pub(super) fn add_labels(&mut self, id: &str, body: &Value, overwrite: bool) -> Outcome<Value> {
        let at = self.find_host(id)?;
        let host = &mut self.hosts[at];
        let mut checked = Vec::new();
        for (key, value) in body.as_object().ok_or_else(|| bad("Labels come as a JSON object."))? {
            let value = value.as_str().ok_or_else(|| bad(format!("The value of the label {key} must be text.")))?;
            host.check_lock_for_label(key)?;
            host.check_label(key, value)?;
            let exists = host.labels.iter().any(|label| label.key == *key);
            refuse_if!(exists && !overwrite, "{} has the label {key} already.", host.name());
            checked.push((key, value));
        }
        let mut shown = Vec::new();
        for (key, value) in checked {
            let at = host.labels.iter().position(|label| label.key == *key).unwrap_or_else(|| {
                host.labels.push(Label { uuid: new_id(), key: key.clone(), value: String::new() });
                host.labels.len() - 1
            });
            host.labels[at].value = value.into();
            shown.push(host.label_view(&host.labels[at]));
        }
        Ok(json!({"labels": shown}))
    }

    pub(super) fn delete_label(&mut self, id: &str) -> Outcome<()> {
        let (at, label) = self.find_part(|host| &host.labels, id)?;
        let host = &mut self.hosts[at];
        host.check_lock_for_label(&host.labels[label].key)?;
        host.labels.remove(label);
        Ok(())
    }
}

impl Host {
    pub fn label_view(&self, label: &Label) -> Value {
        json!({"uuid": label.uuid, "host_uuid": self.uuid(), "label_key": label.key, "label_value": label.value})
    }

    /// Whether the label is there and says `enabled`.
    pub fn has_label(&self, key: &str) -> bool {
        self.labels.iter().any(|label| label.key == key && label.value.eq_ignore_ascii_case("enabled"))
    }

    fn check_lock_for_label(&self, key: &str) -> Outcome<()> {
        if NEEDING_A_LOCK.contains(&key) { self.require_locked(&format!("change the label {key}")) } else { Ok(()) }
    }

    fn check_label(&self, key: &str, value: &str) -> Outcome<()> {
        refuse_if!(
            key.contains("starlingx.io/stalld") && !self.works(),
            "The label {key} needs the worker subfunction."
        );
        let allowed: &[&str] = match key {
            "power-management" => &["enabled"],
            "kube-cpu-mgr-policy" => &["static"],
            "kube-memory-mgr-policy" => &["none", "static"],
            "kube-topology-mgr-policy" => &["none", "best-effort", "restricted", "single-numa-node"],
            "starlingx.io/stalld" => &["enabled", "disabled"],
            "starlingx.io/stalld_cpu_functions" => &["application", "application-isolated", "all"],
            _ => return Ok(()),
        };
        let is_allowed = allowed.iter().any(|it| it.eq_ignore_ascii_case(value));
        refuse_if!(!is_allowed, "The label {key} takes only: {}.", allowed.join(", "));
        Ok(())
    }
}
