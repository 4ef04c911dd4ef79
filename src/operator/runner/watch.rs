//! The watches. Of each object they keep a few digests and nothing else, so one that does not decode harms only itself.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use futures::StreamExt;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};

use super::controller::{Controller, Trigger};
use super::shared::{PAGE_SIZE, Shared};
use super::turn;
use crate::operator::objects::Place;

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
    fn handle(&mut self, event: Event<DynamicObject>) {
        let key = |object: &DynamicObject| (object.namespace().unwrap_or_default(), object.name_any());
        match event {
            Event::Apply(object) | Event::InitApply(object) => self.present(key(&object), &object),
            Event::Delete(object) => self.gone(&key(&object)),
            Event::Init => self.unconfirmed = self.seen.keys().cloned().collect(),
            Event::InitDone => std::mem::take(&mut self.unconfirmed).iter().for_each(|key| self.gone(key)),
        }
    }

    fn present(&mut self, key: (String, String), object: &DynamicObject) {
        self.unconfirmed.remove(&key);
        let now = Digests::of(object, C::shown_fields(&self.kind.kind));
        let (place, before) = (self.place(&key), self.seen.insert(key, now));
        if before.map(|before| before.shown) != Some(now.shown) {
            self.shared.wakers.changed(&place);
        }
        let Some(controller) = self.controller else { return };
        if !controller.serves(object) {
            return self.forget(&place);
        }
        controller.observe(object);
        if now.trigger(before).is_some_and(|trigger| controller.is_due(object, trigger)) {
            // A new request does not inherit an old one's delay.
            self.shared.backoff.reset(&turn::key(&place));
            self.shared.wakers.start(&place);
        }
    }

    fn gone(&mut self, key: &(String, String)) {
        self.seen.remove(key);
        let place = self.place(key);
        self.shared.wakers.changed(&place);
        if self.controller.is_some() {
            self.forget(&place);
        }
    }

    fn forget(&self, place: &Place) {
        self.shared.backoff.reset(&turn::key(place));
        self.shared.wakers.forget(place);
    }

    fn place(&self, (namespace, name): &(String, String)) -> Place {
        Place { kind: self.kind.clone(), namespace: namespace.clone(), name: name.clone() }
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
