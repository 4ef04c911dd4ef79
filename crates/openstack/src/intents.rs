//! Creates whose outcome is not known.
//!
//! A create can land after its sender has died and its object has been deleted, and nothing would remove it. So each
//! is recorded before it is sent, and stays recorded until it is answered, its resource is seen, or its time is over.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::{Error, Kind};

/// The keys around what cannot be left behind, since it goes with its parent. `method` is an image's import.
const PARTS: [&str; 6] = ["security_group_rule", "listener", "pool", "healthmonitor", "member", "method"];
/// Glance puts no key around an image.
const IMAGE: &str = "image";

type SaveRequest = oneshot::Sender<Result<(), String>>;

/// One object's.
#[derive(Default)]
pub struct Intents {
    pending: Mutex<BTreeMap<String, Intent>>,
    saver: Mutex<Option<mpsc::UnboundedSender<SaveRequest>>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Intent {
    /// In seconds since 1970.
    until: u64,
    /// Another resource could be taken for this one's, so only the time ends it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ambiguous: bool,
}

impl Intents {
    /// Takes what `encode` has written.
    pub fn load(&self, stored: Option<&str>) {
        let mut pending: BTreeMap<String, Intent> =
            stored.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        pending.retain(|_, intent| intent.until > now());
        *self.pending.lock() = pending;
    }

    /// `None` if nothing is pending.
    pub fn encode(&self) -> Option<String> {
        let mut pending = self.pending.lock().clone();
        pending.retain(|_, intent| intent.until > now());
        (!pending.is_empty()).then(|| serde_json::json!(pending).to_string())
    }

    /// What a deletion has to wait for, in words.
    pub fn awaited(&self) -> Option<String> {
        let pending = self.pending.lock();
        let (key, intent) = pending.iter().max_by_key(|(_, intent)| intent.until)?;
        let what = key.rsplit_once(' ').map_or(&**key, |(what, _)| what).trim_end();
        let until =
            humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(intent.until.min(u32::MAX.into())));
        Some(format!("the outcome of an unanswered request to create {what}, until {until} at most"))
    }

    /// Runs `work`, and has `save` store `encode()` before each of its creates.
    pub async fn recording<T, F, E: Display>(&self, work: impl Future<Output = T>, save: impl Fn() -> F) -> T
    where
        F: Future<Output = Result<(), E>>,
    {
        let (sender, mut requests) = mpsc::unbounded_channel::<SaveRequest>();
        *self.saver.lock() = Some(sender);
        let work = async {
            let result = work.await;
            *self.saver.lock() = None;
            result
        };
        let serve = async {
            while let Some(request) = requests.recv().await {
                let _ = request.send(save().await.map_err(|error| error.to_string()));
            }
        };
        tokio::join!(work, serve).0
    }

    /// Sends a POST with this body. `max_time` is how long the cloud may take to carry it out.
    pub(super) async fn around<T>(
        &self,
        body: Option<&Value>,
        max_time: Duration,
        send: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let Some((kind, fields)) = body.and_then(created_by) else { return send.await };
        let (key, (request, saved)) = (key(kind, fields), oneshot::channel());
        let intent = Intent { until: now() + max_time.as_secs(), ambiguous: fields["name"].is_null() };
        let earlier = {
            let mut pending = self.pending.lock();
            let earlier = pending.get(&key).copied();
            pending.insert(key.clone(), Intent { ambiguous: intent.ambiguous || earlier.is_some(), ..intent });
            earlier
        };
        let is_asked = self.saver.lock().as_ref().is_some_and(|saver| saver.send(request).is_ok());
        let saved = if is_asked { saved.await.unwrap_or_else(|_| Err("the run has ended".into())) } else { Ok(()) };
        let result = match saved {
            Ok(()) => send.await,
            Err(problem) => {
                Err(Error::new(Kind::Suspended, format!("creating a {kind}"), format!("not sent: {problem}")))
            }
        };
        if !result.as_ref().is_err_and(Error::outcome_unknown) {
            let mut pending = self.pending.lock();
            match earlier {
                Some(earlier) => {
                    pending.insert(key, Intent { ambiguous: earlier.ambiguous || result.is_ok(), ..earlier })
                }
                None => pending.remove(&key),
            };
        }
        result
    }

    /// Takes note of what a reply holds under `wrapper`: one resource, or a list.
    pub(super) fn see(&self, wrapper: &str, shown: &Value) {
        let mut pending = self.pending.lock();
        if pending.is_empty() {
            return;
        }
        let kind = if wrapper.is_empty() { IMAGE } else { wrapper.trim_end_matches('s') };
        for fields in shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice) {
            let seen = key(kind, fields);
            pending.retain(|key, intent| *key != seen || intent.ambiguous);
        }
    }
}

fn created_by(body: &Value) -> Option<(&str, &Value)> {
    let is_resource = |(kind, fields): &(&str, &Value)| {
        !PARTS.contains(kind) && (fields["name"].is_string() || fields["description"].is_string())
    };
    let wrapped = body.as_object()?.iter().map(|(kind, fields)| (kind.as_str(), fields)).find(is_resource);
    wrapped.or_else(|| body.get("disk_format").map(|_| (IMAGE, body)))
}

/// The digest covers the mark, so that a namesake does not pass for ours. An image's ID is chosen by us.
fn key(kind: &str, fields: &Value) -> String {
    let text = |name: &str| fields[name].as_str().unwrap_or_default();
    let own = text(if kind == IMAGE { "id" } else { "description" });
    let digest = ring::digest::digest(&ring::digest::SHA256, own.as_bytes());
    format!("{kind} {} {}", text("name"), hex::encode(&digest.as_ref()[..4]))
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    async fn create(intents: &Intents, fails_with: Option<Kind>) {
        let body = json!({"router": {"name": "a", "description": "ours"}});
        let send = async { fails_with.map_or(Ok(()), |kind| Err(Error::new(kind, "POST", "no"))) };
        let _ = intents.around(Some(&body), Duration::from_secs(3600), send).await;
    }

    #[tokio::test]
    async fn an_answer_or_the_resource_itself_ends_an_intent() {
        let intents = Intents::default();
        create(&intents, Some(Kind::Quota)).await;
        assert_eq!(intents.encode(), None);
        create(&intents, Some(Kind::TimedOut)).await;
        intents.load(intents.encode().as_deref());
        intents.see("routers", &json!([{"name": "a", "description": "a namesake's"}]));
        intents.see("networks", &json!([{"name": "a", "description": "ours"}]));
        assert!(intents.awaited().unwrap().contains("create router a, until"));
        intents.see("routers", &json!([{"name": "a", "description": "ours"}]));
        assert_eq!(intents.awaited(), None);
    }

    #[tokio::test]
    async fn only_time_ends_one_that_has_been_repeated() {
        let intents = Intents::default();
        create(&intents, Some(Kind::Unavailable)).await;
        create(&intents, None).await;
        intents.see("router", &json!({"name": "a", "description": "ours"}));
        assert!(intents.awaited().is_some());
        intents.load(Some(r#"{"router a 00": {"until": 1, "ambiguous": true}}"#));
        assert_eq!(intents.awaited(), None);
    }

    #[tokio::test]
    async fn nothing_is_sent_that_could_not_be_recorded() {
        let (intents, body) = (Intents::default(), json!({"port": {"name": "p"}}));
        let send = intents.around::<()>(Some(&body), Duration::from_secs(9), async { panic!("it was sent") });
        let error = intents.recording(send, async || Err("the disk is full")).await.unwrap_err();
        assert_eq!((&*error.to_string(), intents.encode()), ("creating a port: not sent: the disk is full", None));
    }
}
