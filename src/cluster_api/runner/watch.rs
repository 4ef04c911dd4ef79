//! The watches. Of each object they keep two digests and nothing else, so one that does not decode harms only itself.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use futures::StreamExt;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};

use super::wakers::Task;
use super::{Controller, Shared};
use crate::cluster_api::api::core::{Cluster, IpAddress, IpAddressClaim, Machine};
use crate::cluster_api::api::{Image, OpenStackCluster, OpenStackServer};
use crate::cluster_api::names::WATCH_FILTER_LABEL;
use crate::operator::objects::{Object, Place};

/// Objects are dropped page by page, so this bounds the memory that a list takes.
const PAGE_SIZE: u32 = 50;

/// The kinds that these controllers serve or read, each once. Secrets are not watched.
pub(super) fn needed(controllers: &[Controller]) -> Vec<ApiResource> {
    fn kind<K: Object>() -> ApiResource {
        ApiResource::erase::<K>(&())
    }
    let read_by = |controller| match controller {
        Controller::Cluster => vec![kind::<Cluster>(), kind::<Machine>(), kind::<OpenStackServer>()],
        Controller::Machine => {
            vec![kind::<Cluster>(), kind::<Machine>(), kind::<OpenStackCluster>(), kind::<OpenStackServer>()]
        }
        Controller::Server => vec![kind::<Cluster>(), kind::<Image>(), kind::<IpAddressClaim>(), kind::<IpAddress>()],
        Controller::FloatingIpPool => vec![kind::<Cluster>(), kind::<IpAddressClaim>(), kind::<IpAddress>()],
        Controller::Image => Vec::new(),
    };
    let all = controllers.iter().flat_map(|controller| read_by(*controller).into_iter().chain([controller.kind()]));
    all.collect::<HashSet<_>>().into_iter().collect()
}

/// What readers of a kind care about, beside its metadata. Core's conditions change too often to be among it.
fn shown_fields(kind: &str) -> &'static [&'static str] {
    match kind {
        "Cluster" => &["/spec/paused", "/spec/infrastructureRef", "/status/initialization"],
        "Machine" => &["/spec", "/status/nodeRef"],
        "OpenStackCluster" => &[
            "/spec",
            "/status/ready",
            "/status/network",
            "/status/apiServerLoadBalancer",
            "/status/controlPlaneSecurityGroup",
            "/status/workerSecurityGroup",
        ],
        _ => &["/spec", "/status"],
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Digests {
    /// Of all that others change to ask its controller for something. Status writes leave it alone,
    /// so a failing object backs off and does not wake itself.
    asked: u64,
    shown: u64,
}

impl Digests {
    fn of(object: &DynamicObject, kind: &str) -> Self {
        let (meta, mut hasher) = (&object.metadata, DefaultHasher::new());
        let owners: Vec<_> = object.owner_references().iter().map(|owner| &owner.uid).collect();
        let leaving = meta.deletion_timestamp.is_some().then_some(&meta.finalizers);
        (&meta.uid, &meta.labels, &meta.annotations, owners, leaving).hash(&mut hasher);
        let mut asked = hasher.clone();
        meta.generation.hash(&mut asked);
        shown_fields(kind).iter().for_each(|field| object.data.pointer(field).hash(&mut hasher));
        Self { asked: asked.finish(), shown: hasher.finish() }
    }
}

struct Watch<'a> {
    shared: &'a Shared,
    kind: ApiResource,
    /// The one that serves this kind, if it runs here.
    controller: Option<Controller>,
    seen: HashMap<(String, String), Digests>,
    /// Seen before the list that is under way, and not yet in it.
    unconfirmed: HashSet<(String, String)>,
}

/// Never returns. A kind whose CRD is not installed is asked for again, since it may come later.
pub(super) async fn run(shared: &Shared, kind: ApiResource) {
    let api = super::api(&shared.runtime, &shared.options, &kind);
    let controller = shared.options.controllers.iter().copied().find(|controller| controller.kind() == kind);
    let mut watch = Watch { shared, kind, controller, seen: HashMap::new(), unconfirmed: HashSet::new() };
    let mut events = watcher::watcher(api, watcher::Config::default().page_size(PAGE_SIZE)).default_backoff().boxed();
    while let Some(event) = events.next().await {
        match event {
            Ok(event) => watch.handle(event),
            Err(watcher::Error::InitialListFailed(kube::Error::Api(status))) if status.code == 404 => {
                tracing::debug!(kind = watch.kind.kind, "not installed");
            }
            Err(error) => tracing::warn!(%error, kind = watch.kind.kind, "the watch failed; retrying"),
        }
    }
}

impl Watch<'_> {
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
        let now = Digests::of(object, &self.kind.kind);
        let before = self.seen.insert(key.clone(), now);
        if before.map(|before| before.shown) != Some(now.shown) {
            self.tell_readers(&key);
        }
        if let Some(task) = self.task(&key).filter(|_| before.map(|before| before.asked) != Some(now.asked)) {
            let filter = self.shared.options.watch_filter.as_ref();
            // A new request does not inherit an old one's delay.
            self.shared.backoff.reset(&task.key());
            match filter.is_none() || object.labels().get(WATCH_FILTER_LABEL) == filter {
                true => self.shared.wakers.start(&task),
                false => self.shared.wakers.forget(&task),
            }
        }
    }

    fn gone(&mut self, key: &(String, String)) {
        self.seen.remove(key);
        self.tell_readers(key);
        if let Some(task) = self.task(key) {
            self.shared.backoff.reset(&task.key());
            self.shared.wakers.forget(&task);
        }
    }

    fn tell_readers(&self, (namespace, name): &(String, String)) {
        self.shared.wakers.changed(&Place {
            kind: self.kind.clone(),
            namespace: namespace.clone(),
            name: name.clone(),
        });
    }

    fn task(&self, (namespace, name): &(String, String)) -> Option<Task> {
        Some(Task { controller: self.controller?, namespace: namespace.clone(), name: name.clone() })
    }
}
