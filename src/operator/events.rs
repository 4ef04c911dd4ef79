//! Kubernetes events.
//!
//! kube's recorder folds events of one reason into a series whatever they say,
//! which would hide a new error behind an old one. Backoff limits their rate.

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::api::events::v1::Event;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::{ObjectMeta, PostParams};

use super::{Runtime, requests};

/// The API server's limits, in bytes.
const MAX_NOTE: usize = 1024;
const MAX_INSTANCE: usize = 128;

pub struct Events<'a> {
    pub runtime: &'a Runtime,
    pub regarding: ObjectReference,
    pub action: &'a str,
}

impl Events<'_> {
    pub async fn normal(&self, reason: &str, note: &str) {
        self.publish("Normal", reason, note).await;
    }

    pub async fn warning(&self, reason: &str, note: &str) {
        self.publish("Warning", reason, note).await;
    }

    /// An event that is lost is only logged: the status holds what matters.
    async fn publish(&self, kind: &str, reason: &str, note: &str) {
        let cut = |text: &str, limit| text[..text.floor_char_boundary(limit)].to_owned();
        let name = self.regarding.name.as_deref().unwrap_or_default();
        let event = Event {
            metadata: ObjectMeta { generate_name: Some(format!("{}-", cut(name, 50))), ..ObjectMeta::default() },
            event_time: Some(MicroTime(Timestamp::now())),
            type_: Some(kind.into()),
            reason: Some(reason.into()),
            action: Some(self.action.into()),
            note: Some(cut(note, MAX_NOTE)),
            regarding: Some(self.regarding.clone()),
            reporting_controller: Some("rootstock".into()),
            reporting_instance: Some(cut(&self.runtime.identity, MAX_INSTANCE)),
            ..Event::default()
        };
        let api =
            Api::namespaced(self.runtime.client.clone(), self.regarding.namespace.as_deref().unwrap_or("default"));
        match requests::once(api.create(&PostParams::default(), &event)).await {
            // A namespace that is being deleted takes no new objects.
            Err(error) if error.has_code(403) && error.to_string().contains("being terminated") => {}
            Err(error) => tracing::warn!(%error, reason, "cannot publish an event"),
            Ok(_) => {}
        }
    }
}
