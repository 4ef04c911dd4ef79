//! One namespace, and its objects as JSON. Each object that is read is checked for secrets.

use futures::StreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client};
use serde_json::{Value, json};

use super::{Management, merged};
use crate::support::apiserver::{PATIENCE, wait_until};
use crate::support::cloud::{Tenant, text};
use crate::support::gardenlet::Secrets;
use crate::support::operator::Operator;

/// What the log says at the end of a run.
const ENDINGS: [&str; 3] = ["reconciled", "not finished", "failed"];

pub struct Space {
    pub name: String,
    client: Client,
    secrets: Secrets,
}

pub(super) fn resource(kind: &str) -> ApiResource {
    let (group, version) = match kind {
        "Namespace" | "Secret" => ("", "v1"),
        "Event" => ("events.k8s.io", "v1"),
        "Cluster" | "Machine" | "MachineDeployment" | "MachineHealthCheck" => ("cluster.x-k8s.io", "v1beta2"),
        "IPAddress" | "IPAddressClaim" => ("ipam.cluster.x-k8s.io", "v1beta2"),
        "Host" | "HostProfile" => ("starlingx.windriver.com", "v1"),
        "Image" => ("openstack.k-orc.cloud", "v1alpha1"),
        "OpenStackServer" | "OpenStackFloatingIPPool" | "OpenStackClusterIdentity" => {
            ("infrastructure.cluster.x-k8s.io", "v1alpha1")
        }
        _ => ("infrastructure.cluster.x-k8s.io", "v1beta1"),
    };
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind))
}

/// The object's condition of this type, or null.
pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    let mut all = object["status"]["conditions"].as_array().into_iter().flatten();
    all.find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

impl Space {
    pub fn new(management: &Management, name: &str) -> Self {
        Self { name: name.into(), client: management.server.client(), secrets: management.secrets.clone() }
    }

    /// Server-side apply of `fields`, such as `spec` and `metadata`. The two cluster-wide kinds work too.
    pub async fn apply(&self, kind: &str, name: &str, fields: Value) -> Value {
        self.try_apply(kind, name, fields).await.unwrap_or_else(|error| panic!("cannot apply {kind} {name}: {error}"))
    }

    pub async fn try_apply(&self, kind: &str, name: &str, fields: Value) -> kube::Result<Value> {
        let head = json!({"apiVersion": resource(kind).api_version, "kind": kind, "metadata": {"name": name}});
        let (params, patch) = (PatchParams::apply("test").force(), Patch::Apply(merged(head, fields)));
        Ok(json!(self.api(kind).patch(name, &params, &patch).await?))
    }

    /// Writes a Secret whose `clouds.yaml` logs in as the tenant.
    pub async fn give_credentials(&self, secret: &str, tenant: &Tenant) {
        self.secrets.add(&json!({"password": tenant.password}));
        self.apply("Secret", secret, json!({"stringData": {"clouds.yaml": tenant.clouds().to_string()}})).await;
    }

    /// A merge patch.
    pub async fn patch(&self, kind: &str, name: &str, patch: Value) {
        let patched = self.api(kind).patch(name, &PatchParams::default(), &Patch::Merge(patch)).await;
        patched.unwrap_or_else(|error| panic!("cannot patch {kind} {name}: {error}"));
    }

    /// A merge patch of the status.
    pub async fn patch_status(&self, kind: &str, name: &str, status: Value) {
        let patch = Patch::Merge(json!({"status": status}));
        let patched = self.api(kind).patch_status(name, &PatchParams::default(), &patch).await;
        patched.unwrap_or_else(|error| panic!("cannot patch the status of {kind} {name}: {error}"));
    }

    /// `None` removes the annotation.
    pub async fn annotate(&self, kind: &str, name: &str, key: &str, value: Option<&str>) {
        self.patch(kind, name, json!({"metadata": {"annotations": {key: value}}})).await;
    }

    pub async fn find(&self, kind: &str, name: &str) -> Option<Value> {
        self.api(kind).get_opt(name).await.unwrap().map(|object| self.checked(&object))
    }

    pub async fn get(&self, kind: &str, name: &str) -> Value {
        self.find(kind, name).await.unwrap_or_else(|| panic!("there is no {kind} {name}"))
    }

    pub async fn list(&self, kind: &str) -> Vec<Value> {
        self.api(kind).list(&Default::default()).await.unwrap().iter().map(|object| self.checked(object)).collect()
    }

    /// Asks for the deletion, and does not wait for it.
    pub async fn delete(&self, kind: &str, name: &str) {
        let deleted = self.api(kind).delete(name, &Default::default()).await;
        deleted.unwrap_or_else(|error| panic!("cannot delete {kind} {name}: {error}"));
    }

    /// Deletes, and waits until it is gone.
    pub async fn remove(&self, kind: &str, name: &str) {
        self.delete(kind, name).await;
        self.wait_until_gone(kind, name).await;
    }

    /// Returns the object once `is_done`. While it does not exist, it is null.
    pub async fn wait(&self, kind: &str, name: &str, what: &str, is_done: impl Fn(&Value) -> bool) -> Value {
        let mut versions = watcher::watch_object(self.api(kind), name).default_backoff().boxed();
        let (mut last, deadline) = (Value::Null, tokio::time::Instant::now() + PATIENCE);
        while let Ok(Some(version)) = tokio::time::timeout_at(deadline, versions.next()).await {
            let Ok(version) = version else { continue };
            last = version.map_or(Value::Null, |object| self.checked(&object));
            if is_done(&last) {
                return last;
            }
        }
        panic!("gave up waiting until {kind} {}/{name} {what}; its status is {}", self.name, last["status"]);
    }

    pub async fn wait_until_gone(&self, kind: &str, name: &str) {
        self.wait(kind, name, "is gone", Value::is_null).await;
    }

    /// Returns the object once its condition of this type is true.
    pub async fn wait_until_true(&self, kind: &str, name: &str, of_type: &str) -> Value {
        self.wait(kind, name, &format!("is {of_type}"), |object| condition(object, of_type)["status"] == "True").await
    }

    /// Returns the object once its condition of this type has the reason, and `words` in its message.
    pub async fn wait_for_reason(&self, kind: &str, name: &str, of_type: &str, reason: &str, words: &str) -> Value {
        let says_so = |object: &Value| {
            let found = condition(object, of_type);
            found["reason"] == reason && found["message"].as_str().unwrap_or_default().contains(words)
        };
        self.wait(kind, name, &format!("has {of_type} with {reason} and {words:?}"), says_so).await
    }

    /// Makes the object due now, whatever its delay, by changing an annotation.
    pub async fn poke(&self, kind: &str, name: &str) {
        self.annotate(kind, name, "test/poke", Some(&fastrand::u64(..).to_string())).await;
    }

    /// Returns after a whole run that began after this call. The first to end may have been under way, hence two.
    pub async fn rerun(&self, operator: &Operator, kind: &str, name: &str) {
        for _ in 0..2 {
            let before = self.runs(operator, kind, name);
            self.poke(kind, name).await;
            wait_until(&format!("{kind} {name} has had a run"), async || self.runs(operator, kind, name) > before)
                .await;
        }
    }

    /// How many runs on the object have ended.
    pub fn runs(&self, operator: &Operator, kind: &str, name: &str) -> usize {
        let controller = kind.to_lowercase();
        let is_an_end = |line: &Value| {
            let span = &line["span"];
            (span["namespace"] == self.name && span["object"] == name && span["controller"] == controller)
                && ENDINGS.iter().any(|ending| line["msg"] == *ending)
        };
        let ends = operator.log_where(is_an_end);
        for delay in ends.iter().filter_map(|line| line["again_in"].as_str()) {
            assert!(delay.starts_with(|first: char| first.is_ascii_digit()), "again_in is no duration: {delay}");
        }
        ends.len()
    }

    /// The requests of all runs in this namespace, such as `GET /v2.0/ports`, without logins. It works on any cloud.
    pub fn cloud_requests(&self, operator: &Operator) -> Vec<String> {
        let lines = operator.log_where(|line| line["msg"] == "cloud request" && line["span"]["namespace"] == self.name);
        let titles = lines.iter().map(|line| format!("{} {}", text(&line["method"]), text(&line["path"])));
        titles.filter(|title| !title.ends_with("/auth/tokens")).collect()
    }

    fn checked(&self, object: &DynamicObject) -> Value {
        let object = json!(object);
        self.secrets.assert_absent(&object.to_string());
        object
    }

    fn api(&self, kind: &str) -> Api<DynamicObject> {
        match kind {
            "Namespace" | "OpenStackClusterIdentity" => Api::all_with(self.client.clone(), &resource(kind)),
            _ => Api::namespaced_with(self.client.clone(), &self.name, &resource(kind)),
        }
    }
}
