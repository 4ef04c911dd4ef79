//! Kubernetes events. A warning that comes again is one event with a count.
//!
//! kube's recorder folds events of one reason into a series whatever they say, which would hide a new error behind
//! an old one. Here a warning's name is a digest of what it says, so its series also outlives the process.

use std::sync::LazyLock;

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::api::events::v1::Event;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::{ObjectMeta, Patch, PostParams};
use regex::Regex;
use ring::digest::{SHA256, digest};
use serde_json::json;

use super::{Runtime, requests, writes};

/// The API server's limits, in bytes.
const MAX_NOTE: usize = 1024;
const MAX_INSTANCE: usize = 128;
const MAX_PREFIX: usize = 50;

/// What differs between two tries that fail alike: the request's ID, which of several requests failed first,
/// the port of Terraform's relay, and the page that an overloaded server or its proxy sends.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"req-[0-9A-Za-z-]+|(?:[A-Z]+ )?https?://[^ \n]+(?: (429|5[0-9]{2})[ :].*)?").expect("it is constant")
});

pub struct Events<'a> {
    pub runtime: &'a Runtime,
    pub regarding: ObjectReference,
    pub action: &'a str,
}

impl Events<'_> {
    pub async fn normal(&self, reason: &str, note: &str) {
        let metadata = ObjectMeta { generate_name: Some(self.prefix()), ..ObjectMeta::default() };
        log_loss(reason, self.create(metadata, "Normal", reason, note).await);
    }

    /// The API server lets no note change, so a series keeps its first.
    pub async fn warning(&self, reason: &str, note: &str) {
        let same =
            json!([self.regarding.kind, self.regarding.name, self.regarding.uid, self.action, reason, gist(note)]);
        let name = self.prefix() + &hex::encode(&digest(&SHA256, same.to_string().as_bytes()).as_ref()[..8]);
        let metadata = ObjectMeta { name: Some(name.clone()), ..ObjectMeta::default() };
        match self.create(metadata, "Warning", reason, note).await {
            Err(error) if error.has_code(409) => log_loss(reason, self.count_again(&name).await),
            // It takes no new event, and can still have this one.
            Err(error) if is_terminating(&error) => _ = self.count_again(&name).await,
            result => log_loss(reason, result),
        }
    }

    async fn create(&self, metadata: ObjectMeta, kind: &str, reason: &str, note: &str) -> Result<(), requests::Error> {
        let event = Event {
            metadata,
            event_time: Some(MicroTime(Timestamp::now())),
            type_: Some(kind.into()),
            reason: Some(reason.into()),
            action: Some(self.action.into()),
            note: Some(cut(note, MAX_NOTE).into()),
            regarding: Some(self.regarding.clone()),
            reporting_controller: Some("rootstock".into()),
            reporting_instance: Some(cut(&self.runtime.identity, MAX_INSTANCE).into()),
            ..Event::default()
        };
        requests::once(self.api().create(&PostParams::default(), &event)).await.map(drop)
    }

    async fn count_again(&self, name: &str) -> Result<(), requests::Error> {
        let api = self.api();
        let count = requests::once(api.get(name)).await?.series.map_or(1, |series| series.count);
        let series = json!({"count": count.saturating_add(1), "lastObservedTime": MicroTime(Timestamp::now())});
        requests::once(api.patch(name, &writes::params(), &Patch::Merge(json!({"series": series})))).await.map(drop)
    }

    fn api(&self) -> Api<Event> {
        Api::namespaced(self.runtime.client.clone(), self.regarding.namespace.as_deref().unwrap_or("default"))
    }

    fn prefix(&self) -> String {
        // In a name, no hyphen may follow a dot.
        format!("{}-", cut(self.regarding.name.as_deref().unwrap_or_default(), MAX_PREFIX).trim_end_matches('.'))
    }
}

fn cut(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// Equal for two notes that tell of the same failure.
fn gist(note: &str) -> String {
    INCIDENTAL.replace_all(note, "$1").into()
}

fn is_terminating(error: &requests::Error) -> bool {
    error.has_code(403) && error.to_string().contains("being terminated")
}

/// An event that is lost is only logged: the status holds what matters.
fn log_loss(reason: &str, result: Result<(), requests::Error>) {
    if let Some(error) = result.err().filter(|error| !is_terminating(error)) {
        tracing::warn!(%error, reason, "cannot publish an event");
    }
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn two_tries_that_fail_alike_have_one_gist() {
        for [first, second] in [
            [
                "POST https://n/routers: 409 OverQuota: no (req-1a)",
                "POST https://n/routers: 409 OverQuota: no (req-2b)",
            ],
            [
                "read: GET https://n/routers: 503: ray 17\nnext",
                "read: GET https://n/networks?name=a: 503: ray 18\nnext",
            ],
            ["GET https://n/routers: no answer in time", "GET https://n/ports: no answer in time"],
            [
                "when accessing [POST http://127.0.0.1:4001/r], 409",
                "when accessing [POST http://127.0.0.1:4002/r], 409",
            ],
        ] {
            assert_eq!(gist(first), gist(second));
        }
    }

    #[test]
    fn a_new_failure_does_not_hide_behind_an_old_one() {
        for [first, second] in [
            ["POST https://n/r: 409 OverQuota: router (req-1)", "POST https://n/r: 409 OverQuota: port (req-1)"],
            ["GET https://n/r: 503: busy", "GET https://n/r: 429: busy"],
            [
                "a: GET https://n/r: 503: busy\nb: in use by port 1",
                "a: GET https://n/r: 503: busy\nb: in use by port 2",
            ],
            ["POST https://k/v3: 401: no; tried user \"a\"", "POST https://k/v3: 401: no; tried user \"b\""],
        ] {
            assert_ne!(gist(first), gist(second));
        }
    }
}
