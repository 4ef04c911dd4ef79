//! The watches. Of each object they keep a few digests and nothing else, so one that does not decode harms only itself.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use futures::StreamExt;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};

use super::context;
use super::controller::{Controller, Trigger};
use super::shared::{PAGE_SIZE, Shared};
use super::watched::Watched;
use crate::operator::objects::ObjectKey;

const LOOK_FOR_CRD_AGAIN: std::time::Duration = std::time::Duration::from_secs(5);
/// How the annotation ends that a controller changes with each try at a create. That is no reason for another try.
const PENDING_CREATES: &str = "/pending-creates";

#[derive(Clone, Copy, PartialEq, Eq)]
struct Digests {
    uid: u64,
    generation: Option<i64>,
    /// Of the metadata that others change to ask its controller for something. Status writes leave it alone,
    /// so a failing object backs off and does not wake itself.
    asked: u64,
    shown: u64,
}

impl Digests {
    fn of(object: &DynamicObject, shown_fields: &[&str]) -> Self {
        let (meta, mut hasher) = (&object.metadata, DefaultHasher::new());
        let owners: Vec<_> = object.owner_references().iter().map(|owner| &owner.uid).collect();
        let leaving = meta.deletion_timestamp.is_some().then_some(&meta.finalizers);
        let annotations: Vec<_> =
            object.annotations().iter().filter(|(key, _)| !key.ends_with(PENDING_CREATES)).collect();
        meta.uid.hash(&mut hasher);
        let uid = hasher.finish();
        (&meta.labels, annotations, owners, leaving).hash(&mut hasher);
        let asked = hasher.finish();
        shown_fields.iter().for_each(|field| object.data.pointer(field).hash(&mut hasher));
        Self { uid, generation: meta.generation, asked, shown: hasher.finish() }
    }

    fn trigger(self, before: Option<Self>) -> Option<Trigger> {
        match before.filter(|before| before.uid == self.uid) {
            None => Some(Trigger::FirstSight),
            Some(before) if before.generation != self.generation => Some(Trigger::Spec),
            Some(before) => (before.asked != self.asked).then_some(Trigger::Metadata),
        }
    }
}

struct Watch<'a, C: Controller> {
    shared: &'a Shared<C::Memory>,
    kind: ApiResource,
    /// The one that serves this kind, if it runs here.
    controller: Option<&'a C>,
    seen: HashMap<(String, String), Digests>,
    /// Seen before the list that is under way, and not yet in it.
    unconfirmed: HashSet<(String, String)>,
}

/// Never returns. A kind whose CRD is not installed is asked for again, since it may come later.
pub(super) async fn run<C: Controller>(shared: &Shared<C::Memory>, kind: ApiResource, controller: Option<&C>) {
    let api = shared.api(&kind);
    let mut watch = Watch { shared, kind, controller, seen: HashMap::new(), unconfirmed: HashSet::new() };
    let mut events = watcher::watcher(api, watcher::Config::default().page_size(PAGE_SIZE))
        .backoff(crate::operator::backoff::WatchBackoff::default())
        .boxed();
    while let Some(event) = events.next().await {
        match event {
            Ok(event) => watch.handle(event),
            Err(watcher::Error::InitialListFailed(kube::Error::Api(status))) if status.code == 404 => {
                tracing::debug!(kind = watch.kind.kind, "not installed");
                tokio::time::sleep(LOOK_FOR_CRD_AGAIN).await;
            }
            Err(error) => tracing::warn!(%error, kind = watch.kind.kind, "the watch failed; retrying"),
        }
    }
}

impl<C: Controller> Watch<'_, C> {
    fn handle(&mut self, event: Event<Watched>) {
        let id = |object: &DynamicObject| (object.namespace().unwrap_or_default(), object.name_any());
        match event {
            Event::Apply(Watched(object)) | Event::InitApply(Watched(object)) => self.present(id(&object), &object),
            Event::Delete(Watched(object)) => self.gone(&id(&object)),
            Event::Init => self.unconfirmed = self.seen.keys().cloned().collect(),
            Event::InitDone => std::mem::take(&mut self.unconfirmed).iter().for_each(|id| self.gone(id)),
        }
    }

    fn present(&mut self, id: (String, String), object: &DynamicObject) {
        self.unconfirmed.remove(&id);
        let now = Digests::of(object, C::shown_fields(&self.kind.kind));
        let (key, before) = (self.key(&id), self.seen.insert(id, now));
        if before.map(|before| before.shown) != Some(now.shown) {
            self.shared.wakers.changed(&key);
        }
        let Some(controller) = self.controller else { return };
        if !controller.serves(object) {
            return self.forget(&key);
        }
        controller.observe(object);
        if now.trigger(before).is_some_and(|trigger| controller.is_due(object, trigger)) {
            // A new request does not inherit an old one's delay.
            self.shared.backoff.reset(&context::id(&key));
            self.shared.wakers.start(&key);
        }
    }

    fn gone(&mut self, id: &(String, String)) {
        self.seen.remove(id);
        let key = self.key(id);
        self.shared.wakers.changed(&key);
        if self.controller.is_some() {
            self.forget(&key);
        }
    }

    fn forget(&self, key: &ObjectKey) {
        self.shared.backoff.reset(&context::id(key));
        self.shared.wakers.forget(key);
        self.shared.secrets.unfollow(key);
        self.shared.runtime.metrics.troubles.forget(&context::name(&self.kind), &key.namespace, &key.name);
    }

    fn key(&self, (namespace, name): &(String, String)) -> ObjectKey {
        ObjectKey { kind: self.kind.clone(), namespace: namespace.clone(), name: name.clone() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn digests(change: &Value) -> Digests {
        let mut object = json!({"metadata": {"uid": "u", "generation": 1}, "status": {"state": "Processing"}});
        json_patch::merge(&mut object, change);
        Digests::of(&serde_json::from_value(object).unwrap(), &["/status"])
    }

    #[test]
    fn only_what_others_ask_is_a_trigger() {
        for (change, expected) in [
            (json!({}), None),
            (json!({"status": {"state": "Error"}}), None),
            (json!({"metadata": {"annotations": {"rootstock/pending-creates": "[]"}}}), None),
            (json!({"metadata": {"annotations": {"operation": "reconcile"}}}), Some(Trigger::Metadata)),
            (json!({"metadata": {"generation": 2}}), Some(Trigger::Spec)),
            (json!({"metadata": {"uid": "another"}}), Some(Trigger::FirstSight)),
        ] {
            assert_eq!(digests(&change).trigger(Some(digests(&json!({})))), expected, "{change}");
        }
    }
}
