//! gardenlet's side of the extension contract, for one Infrastructure or Bastion.

use std::sync::{Arc, Mutex};

use k8s_openapi::api::events::v1::Event;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch};
use serde_json::{Value, json};

use super::apiserver::wait_until;
use super::cloud::text;
use super::history::History;
use super::seed::Seed;
use super::shoot::{Shoot, assert_no_secrets};

pub const EXTENSIONS_API: &str = "extensions.gardener.cloud/v1alpha1";
pub const OPERATION: &str = "gardener.cloud/operation";
pub const TIMESTAMP: &str = "gardener.cloud/timestamp";
pub const FINALIZER: &str = "extensions.gardener.cloud/infrastructure";

/// The data of each Secret that a seed has been given. Every log, object and event that a test reads is checked.
#[derive(Clone, Default)]
pub struct Secrets(Arc<Mutex<Vec<Value>>>);

impl Secrets {
    pub fn add(&self, secret: &Value) {
        self.0.lock().unwrap().push(secret.clone());
    }

    pub fn assert_absent(&self, output: &str) {
        let secrets = self.0.lock().unwrap().clone();
        secrets.iter().for_each(|secret| assert_no_secrets(output, secret));
    }
}

pub struct Gardenlet<'a> {
    pub namespace: String,
    kind: &'static str,
    name: String,
    seed: &'a Seed,
    api: Api<DynamicObject>,
    /// The timestamp of the latest request.
    asked: Mutex<Option<String>>,
}

impl<'a> Gardenlet<'a> {
    pub fn new(seed: &'a Seed, namespace: &str, name: &str) -> Self {
        Self::of_kind(seed, "Infrastructure", namespace, name)
    }

    pub fn of_kind(seed: &'a Seed, kind: &'static str, namespace: &str, name: &str) -> Self {
        let api = Api::namespaced_with(seed.server.client(), namespace, &resource(kind));
        Self { namespace: namespace.into(), kind, name: name.into(), seed, api, asked: Mutex::default() }
    }

    /// Writes all of the shoot's objects and asks for a reconcile, without waiting.
    pub async fn deploy(&self, shoot: &Shoot) {
        self.prepare(shoot).await;
        self.put(shoot.infrastructure_manifest(), Some("reconcile")).await;
    }

    /// Deploys, and returns the status once it is ready.
    pub async fn reconcile(&self, shoot: &Shoot) -> Value {
        self.deploy(shoot).await;
        self.ready().await
    }

    /// Migrates, and returns the state as gardenlet saves it: before it asks.
    pub async fn migrate(&self) -> Value {
        let state = self.status().await["state"].take();
        self.request("migrate").await;
        assert_eq!(last_operation(&self.ready().await), "Migrate/Succeeded");
        state
    }

    /// Brings the shoot to this seed with nothing but its state, without waiting.
    pub async fn request_restore(&self, shoot: &Shoot, state: &Value) {
        self.prepare(shoot).await;
        self.put(shoot.infrastructure_manifest(), Some("wait-for-state")).await;
        self.patch_status(json!({"state": state})).await;
        self.request("restore").await;
    }

    pub async fn restore(&self, shoot: &Shoot, state: &Value) -> Value {
        self.request_restore(shoot, state).await;
        self.ready().await
    }

    pub async fn request_deletion(&self) {
        self.annotate(json!({"confirmation.gardener.cloud/deletion": "true", TIMESTAMP: self.stamp().await})).await;
        self.api.delete(&self.name, &Default::default()).await.unwrap();
    }

    pub async fn delete(&self) {
        self.request_deletion().await;
        self.gone().await;
    }

    /// Sets the operation annotation and a new timestamp.
    pub async fn request(&self, operation: &str) {
        self.annotate(json!({OPERATION: operation, TIMESTAMP: self.stamp().await})).await;
    }

    /// The status, once gardenlet would call the object ready.
    pub async fn ready(&self) -> Value {
        let asked = self.asked.lock().unwrap().clone();
        self.wait_for("is ready", |object| is_ready(object, asked.as_deref())).await["status"].take()
    }

    /// The status, once a run has ended in an error and no reconcile request is waiting.
    pub async fn error(&self) -> Value {
        let has_failed = |object: &Value| {
            object["status"]["lastOperation"]["state"] == "Error"
                && object["metadata"]["annotations"][OPERATION] != "reconcile"
        };
        self.wait_for("has an error", has_failed).await["status"].take()
    }

    pub async fn gone(&self) {
        self.wait_for("is gone", Value::is_null).await;
    }

    pub async fn wait_for(&self, what: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let mut object = Value::Null;
        wait_until(&format!("{}/{} {what}", self.namespace, self.name), async || {
            object = self.object().await;
            is_so(&object)
        })
        .await;
        object
    }

    /// Null if there is none.
    pub async fn object(&self) -> Value {
        let object = json!(self.api.get_opt(&self.name).await.unwrap());
        self.seed.secrets.assert_absent(&object.to_string());
        object
    }

    pub async fn status(&self) -> Value {
        self.object().await["status"].take()
    }

    /// Records each version of the object from now on.
    pub async fn watch(&self) -> History {
        History::start(self.api.clone(), self.name.clone()).await
    }

    /// The namespace's events, oldest first, as `Type Reason Action: note`.
    pub async fn events(&self) -> Vec<String> {
        let api = Api::<Event>::namespaced(self.seed.server.client(), &self.namespace);
        let mut events = api.list(&Default::default()).await.unwrap().items;
        let is_bastions = |event: &Event| event.regarding.as_ref().unwrap().kind.as_deref() == Some("Bastion");
        events.retain(|event| is_bastions(event) == (self.kind == "Bastion"));
        events.sort_by_key(|event| event.event_time.clone());
        let describe = |event: Event| {
            let event = json!(event);
            self.seed.secrets.assert_absent(&event.to_string());
            assert_eq!([&event["regarding"]["kind"], &event["regarding"]["name"]], [self.kind, &self.name]);
            let [kind, reason, action, note] = ["type", "reason", "action", "note"].map(|key| text(&event[key]));
            format!("{kind} {reason} {action}: {note}")
        };
        events.into_iter().map(describe).collect()
    }

    /// Writes the namespace, the Secret and the Cluster.
    pub async fn prepare(&self, shoot: &Shoot) {
        self.apply_namespace().await;
        self.seed.secrets.add(&shoot.secret);
        self.seed.server.apply(&shoot.secret_manifest()).await;
        self.seed.server.apply(&shoot.cluster_manifest()).await;
    }

    pub async fn apply_namespace(&self) {
        let metadata = json!({"name": self.namespace, "labels": {"gardener.cloud/role": "shoot"}});
        self.seed.server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})).await;
    }

    /// Creates or updates the object alone, with a request if `operation` is given.
    pub async fn put(&self, mut manifest: Value, operation: Option<&str>) {
        let metadata = json!({"name": self.name, "namespace": self.namespace});
        let identity = json!({"apiVersion": EXTENSIONS_API, "kind": self.kind, "metadata": metadata, "status": null});
        json_patch::merge(&mut manifest, &identity);
        if let Some(operation) = operation {
            manifest["metadata"]["annotations"][OPERATION] = operation.into();
            manifest["metadata"]["annotations"][TIMESTAMP] = self.stamp().await.into();
        }
        self.seed.server.apply(&manifest).await;
    }

    pub async fn annotate(&self, annotations: Value) {
        self.patch(json!({"metadata": {"annotations": annotations}})).await;
    }

    pub async fn patch(&self, change: Value) {
        self.api.patch(&self.name, &Default::default(), &Patch::Merge(change)).await.unwrap();
    }

    pub async fn patch_status(&self, status: Value) {
        self.api.patch_status(&self.name, &Default::default(), &Patch::Merge(json!({"status": status}))).await.unwrap();
    }

    /// Merges into the Cluster's spec, as in `{"shoot": {"status": ...}}`.
    pub async fn patch_cluster(&self, spec: Value) {
        let api = Api::<DynamicObject>::all_with(self.seed.server.client(), &resource("Cluster"));
        api.patch(&self.namespace, &Default::default(), &Patch::Merge(json!({"spec": spec}))).await.unwrap();
    }

    /// Statuses count in whole seconds, so within one the last result would pass for the answer to a new request.
    async fn stamp(&self) -> String {
        let last = seconds(&self.status().await["lastOperation"]["lastUpdateTime"]);
        wait_until("the next second", async || Some(Timestamp::now().as_second()) > last).await;
        self.asked.lock().unwrap().insert(Timestamp::now().to_string()).clone()
    }
}

/// Such as `Create/Succeeded`; empty if there is none.
pub fn last_operation(status: &Value) -> String {
    let last = &status["lastOperation"];
    if last.is_null() { String::new() } else { format!("{}/{}", text(&last["type"]), text(&last["state"])) }
}

fn is_ready(object: &Value, asked: Option<&str>) -> bool {
    let (annotations, status) = (&object["metadata"]["annotations"], &object["status"]);
    assert_eq!(annotations[TIMESTAMP].as_str(), asked, "the timestamp is gardenlet's alone");
    status["lastError"].is_null()
        && status["observedGeneration"] == object["metadata"]["generation"]
        && annotations[OPERATION].is_null()
        && status["lastOperation"]["state"] == "Succeeded"
        && seconds(&status["lastOperation"]["lastUpdateTime"]) >= seconds(&annotations[TIMESTAMP])
}

fn seconds(time: &Value) -> Option<i64> {
    Some(time.as_str()?.parse::<Timestamp>().unwrap().as_second())
}

fn resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("extensions.gardener.cloud", "v1alpha1", kind))
}
