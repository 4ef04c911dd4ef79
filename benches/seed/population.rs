//! Fills a seed with shoots whose Clusters are as large as real ones.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PostParams};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client, ResourceExt};
use rootstock::sim::Options;
use serde_json::{Value, json};

use crate::relay::Relay;
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::gardenlet::{EXTENSIONS_API, FINALIZER, OPERATION, last_operation};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

const CLUSTER_BYTES: usize = 55_000;
const AT_ONCE: usize = 8;
/// `public` has room for only 506 routers.
const POOL: &str = "large";

/// A seed whose shoots are on an embedded cloud, and wait to be created.
pub struct Population {
    pub seed: Seed,
    size: usize,
    _cloud: TestCloud,
}

impl Population {
    pub async fn new(size: usize, in_a_project: usize, relay: Option<&Relay>) -> Self {
        let options = Options { transition: Duration::ZERO, ..Options::default() };
        let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::embedded(options));
        cloud.sim().ensure_external_network(&cloud.region, POOL).unwrap();
        let mut tenants = Vec::new();
        for _ in 0..size.div_ceil(in_a_project) {
            let mut tenant = cloud.project(&[]).await;
            relay.into_iter().for_each(|relay| tenant.auth_url = relay.rewrite(&tenant.auth_url));
            tenants.push(tenant);
        }
        fill(&seed.server.client(), &tenants, size, POOL, false).await;
        Self { seed, size, _cloud: cloud }
    }

    pub async fn until_created(&self) {
        self.until(self.size, |object| last_operation(&object.data["status"]) == "Create/Succeeded").await;
    }

    /// Returns when it began to ask.
    pub async fn reconcile(&self, count: usize) -> Instant {
        let asked = self.ask(count).await;
        self.until_reconciled(count, asked).await;
        asked.0
    }

    /// Asks so many shoots for a reconcile, the last ones first.
    pub async fn ask(&self, count: usize) -> (Instant, Timestamp) {
        // Statuses count in whole seconds.
        tokio::time::sleep(Duration::from_secs(1)).await;
        let (asked, patch) = (
            (Instant::now(), Timestamp::now()),
            Patch::Merge(json!({"metadata": {"annotations": {OPERATION: "reconcile"}}})),
        );
        let ask = async |index| {
            let api = Api::<DynamicObject>::namespaced_with(self.seed.server.client(), &name(index), &infrastructure());
            api.patch("infra", &Default::default(), &patch).await.unwrap();
        };
        stream::iter((0..self.size).rev().take(count)).for_each_concurrent(AT_ONCE, ask).await;
        asked
    }

    pub async fn until_reconciled(&self, count: usize, (_, asked): (Instant, Timestamp)) {
        let is_done = |object: &DynamicObject| {
            let status = &object.data["status"];
            let time: Timestamp = text(&status["lastOperation"]["lastUpdateTime"]).parse().unwrap();
            last_operation(status) == "Reconcile/Succeeded" && time.as_second() >= asked.as_second()
        };
        self.until(count, is_done).await;
    }

    /// Until so many of the last shoots are so.
    async fn until(&self, count: usize, is_done: impl Fn(&DynamicObject) -> bool) {
        let (api, mut done) = (Api::all_with(self.seed.server.client(), &infrastructure()), HashSet::new());
        let only = format!("metadata.namespace={}", name(self.size - 1));
        let config = if count == 1 { watcher::Config::default().fields(&only) } else { watcher::Config::default() };
        let mut versions = std::pin::pin!(watcher(api, config).applied_objects());
        while done.len() < count {
            let next = tokio::time::timeout(Duration::from_secs(120), versions.try_next()).await;
            let object: DynamicObject = next.expect("the controller makes progress").unwrap().unwrap();
            done.extend(object.namespace().filter(|_| is_done(&object)));
        }
    }
}

/// They are listed in the order of their numbers.
fn name(index: usize) -> String {
    format!("shoot--bench--s{index:05}")
}

fn infrastructure() -> ApiResource {
    resource(EXTENSIONS_API, "Infrastructure")
}

/// Most of a real Cluster is the profile's list of images in each region.
pub fn shoot(tenant: &Tenant, name: &str) -> Shoot {
    let mut shoot = Shoot::named(tenant, name);
    let region = |index| json!({"name": format!("region-{index:04}"), "id": "00000000-0000-4000-8000-000000000000"});
    let count = (CLUSTER_BYTES - shoot.cluster_manifest().to_string().len()) / (region(0).to_string().len() + 1);
    let version = json!({"version": "1.0.0", "regions": (0..count).map(region).collect::<Value>()});
    shoot.profile["machineImages"] = json!([{"name": "linux", "versions": [version]}]);
    shoot.profile["keystoneURL"] = shoot.secret["authURL"].clone();
    shoot
}

/// Shoot number `n` is in `tenants[n % len]`. An `idle` one has been reconciled, and asks for nothing.
pub async fn fill(client: &Client, tenants: &[Tenant], count: usize, floating_pool: &str, idle: bool) {
    let add = async |index: usize| {
        let mut shoot = shoot(&tenants[index % tenants.len()], &name(index));
        shoot.config["floatingPoolName"] = floating_pool.into();
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": shoot.name}});
        for object in [namespace, shoot.secret_manifest(), shoot.cluster_manifest()] {
            create(client, object).await;
        }
        let mut manifest = shoot.infrastructure_manifest();
        manifest["metadata"]["finalizers"] = if idle { json!([FINALIZER]) } else { json!([]) };
        let (api, mut created) = create(client, manifest).await;
        if idle {
            let time = "2026-01-01T00:00:00Z";
            let last = json!({"type": "Create", "state": "Succeeded", "progress": 100, "description": "", "lastUpdateTime": time});
            created.data["status"] = json!({"lastOperation": last, "observedGeneration": 1});
            api.replace_status("infra", &PostParams::default(), &created).await.unwrap();
        }
    };
    stream::iter(0..count).for_each_concurrent(AT_ONCE, add).await;
}

fn resource(api_version: &str, kind: &str) -> ApiResource {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind))
}

async fn create(client: &Client, object: Value) -> (Api<DynamicObject>, DynamicObject) {
    let resource = resource(text(&object["apiVersion"]), text(&object["kind"]));
    let api = match object["metadata"]["namespace"].as_str() {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, &resource),
        None => Api::all_with(client.clone(), &resource),
    };
    let created = api.create(&PostParams::default(), &serde_json::from_value(object).unwrap()).await.unwrap();
    (api, created)
}
