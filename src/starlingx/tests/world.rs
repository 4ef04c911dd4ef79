//! A system, its objects, and passes on its hosts. Transitions end only when a test lets them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::site::PROFILES;
pub use super::site::{blueprint, mac};
use crate::openstack::{self, Auth, Connector, Credentials, Reference, RetryPolicy, Tls, User};
use crate::operator::objects::{self, InMemory, ObjectKey, Objects, Store};
use crate::operator::requests;
use crate::sim::blueprint::Blueprint;
use crate::sim::{Options, Sim};
use crate::starlingx::api::{AddressPool, Host, HostProfile, PlatformNetwork, System};
use crate::starlingx::context::{Context, Memory, Settings};
use crate::starlingx::host;
use crate::starlingx::report::{Report, Verdict};
use crate::starlingx::sysinv::Sysinv;
use crate::testing::fault_injector::FaultInjector;

pub const SITE: &str = "site";
pub const MAY_CHANGE: &str = "{metadata: {annotations: {deployment-manager/reconcile-after-insync: ''}}}";

pub struct World {
    pub sim: Arc<Sim>,
    pub settings: Settings,
    pub injector: Arc<FaultInjector>,
    pub warnings: Vec<String>,
    store: Arc<Kubernetes>,
    connector: Arc<Connector>,
    memories: HashMap<String, Arc<Memory>>,
    _relay: JoinSet<()>,
}

struct Kubernetes {
    objects: InMemory,
    injector: Arc<FaultInjector>,
    writes: Mutex<usize>,
}

pub fn yaml(text: &str) -> Value {
    crate::yaml::parse(text).unwrap().remove(0)
}

impl World {
    pub async fn new(blueprint: Blueprint) -> Self {
        Self::start(blueprint, None).await
    }

    /// With the fault injector between the controller and sysinv.
    pub async fn watched(blueprint: Blueprint) -> Self {
        Self::start(blueprint, Some(TcpListener::bind("127.0.0.1:0").await.unwrap())).await
    }

    async fn start(blueprint: Blueprint, relay: Option<TcpListener>) -> Self {
        let public_url = relay.as_ref().map(|it| format!("http://{}", it.local_addr().unwrap()));
        let sim = Arc::new(Sim::start(Options { public_url, ..Options::default() }).await.unwrap());
        sim.bootstrap_starlingx(SITE, blueprint).unwrap();
        sim.hold_starlingx(SITE, true).unwrap();
        let injector = FaultInjector::new(sim.clone());
        let world = Self {
            settings: Settings { requires_https: false, ..Settings::default() },
            store: Arc::new(Kubernetes {
                objects: InMemory::default(),
                injector: injector.clone(),
                writes: Mutex::default(),
            }),
            _relay: relay.into_iter().map(|it| injector.clone().serve(it)).collect(),
            connector: connector(),
            memories: HashMap::new(),
            warnings: Vec::new(),
            injector,
            sim,
        };
        world.give_endpoint(&world.sim.auth_url(), ("OS_REGION_NAME", SITE));
        for mut profile in yaml(PROFILES).as_array().unwrap().clone() {
            let name = profile.as_object_mut().unwrap().remove("name").unwrap();
            world.edit("HostProfile", name.as_str().unwrap(), json!({"spec": profile}));
        }
        world
    }

    /// A standard system in which this many controllers are in service.
    pub async fn standard(controllers: usize) -> Self {
        let mut world = Self::new(blueprint(false)).await;
        world.bring_up(controllers).await;
        world
    }

    pub async fn bring_up(&mut self, controllers: usize) {
        for number in 0..controllers {
            self.add(&format!("controller-{number}"), "controller", number, "{}");
            self.sync(&format!("controller-{number}")).await;
        }
        self.writes();
    }

    /// A standard system with `worker-0` installed, locked, in sync and open to changes.
    pub async fn with_worker(overrides: &str) -> Self {
        let mut world = Self::standard(1).await;
        world.add("worker-0", "worker", 2, "{administrativeState: locked}");
        world.edit("Host", "worker-0", yaml(MAY_CHANGE));
        world.set("worker-0", overrides);
        world.sync("worker-0").await;
        world.writes();
        world
    }

    fn key(kind: &str, name: &str) -> ObjectKey {
        match kind {
            "Host" => ObjectKey::new::<Host>(SITE, name),
            "HostProfile" => ObjectKey::new::<HostProfile>(SITE, name),
            "System" => ObjectKey::new::<System>(SITE, name),
            "PlatformNetwork" => ObjectKey::new::<PlatformNetwork>(SITE, name),
            "AddressPool" => ObjectKey::new::<AddressPool>(SITE, name),
            "ConfigMap" => ObjectKey::new::<ConfigMap>(SITE, name),
            "Namespace" => ObjectKey::new::<Namespace>("", name),
            "CustomResourceDefinition" => ObjectKey::new::<CustomResourceDefinition>("", name),
            _ => ObjectKey::new::<k8s_openapi::api::core::v1::Secret>(SITE, name),
        }
    }

    /// Null if it is not there.
    pub fn object(&self, kind: &str, name: &str) -> Value {
        self.store.objects.read(&Self::key(kind, name)).unwrap_or_default()
    }

    /// Applies a merge patch to an object, which need not exist.
    pub fn edit(&self, kind: &str, name: &str, patch: Value) {
        let (key, mut object) = (Self::key(kind, name), self.object(kind, name));
        let generation = object["metadata"]["generation"].as_i64().unwrap_or(0) + 1;
        let metadata = json!({"name": name, "namespace": SITE, "generation": generation, "resourceVersion": generation.to_string()});
        json_patch::merge(
            &mut object,
            &json!({"apiVersion": key.kind.api_version, "kind": kind, "metadata": metadata}),
        );
        json_patch::merge(&mut object, &patch);
        self.store.objects.put(&key, object);
    }

    /// Puts a copy of one of the site's objects into another namespace.
    pub fn copy(&self, kind: &str, name: &str, namespace: &str) {
        let mut object = self.object(kind, name);
        object["metadata"]["namespace"] = namespace.into();
        self.store.objects.put(&ObjectKey { namespace: namespace.into(), ..Self::key(kind, name) }, object);
    }

    pub fn add(&self, name: &str, profile: &str, machine: usize, overrides: &str) {
        self.edit("Host", name, json!({"spec": {"profile": profile, "overrides": {"bootMAC": mac(machine)}}}));
        self.set(name, overrides);
    }

    /// Patches a Host's overrides.
    pub fn set(&self, name: &str, overrides: &str) {
        self.edit("Host", name, json!({"spec": {"overrides": yaml(overrides)}}));
    }

    pub fn secret(&self, name: &str, values: &[(&str, &str)]) {
        let data: HashMap<_, _> =
            values.iter().map(|(key, it)| (key, k8s_openapi::ByteString(it.as_bytes().into()))).collect();
        self.edit("Secret", name, json!({"data": data}));
    }

    pub fn delete(&self, name: &str) {
        self.edit("Host", name, json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    }

    /// Makes the controller log in by the namespace's Secret, as on a real system.
    pub fn use_secret(&mut self, auth_url: &str) {
        self.edit("Secret", "system-endpoint", json!({"data": null}));
        self.give_endpoint(auth_url, ("OS_INTERFACE", "internal"));
        self.settings.requires_https = true;
    }

    fn give_endpoint(&self, auth_url: &str, more: (&str, &str)) {
        let account = self.sim.account();
        let login = [
            ("OS_USERNAME", &*account.username),
            ("OS_PASSWORD", &account.password),
            ("OS_PROJECT_NAME", &account.project),
        ];
        self.secret("system-endpoint", &[&login[..], &[("OS_AUTH_URL", auth_url), more]].concat());
    }

    /// The file must be kept for as long as it is to count.
    pub fn switch(&mut self, host_section: &str) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("reconcilers: {{host: {host_section}}}")).unwrap();
        self.settings.config_file = Some(file.path().into());
        file
    }

    pub fn status(&self, name: &str) -> Value {
        self.object("Host", name)["status"].clone()
    }

    pub fn context(&mut self, name: &str) -> Context {
        let memory = self.memories.entry(name.into()).or_default().clone();
        Context::new(Objects::new(self.store.clone()), self.connector.clone(), self.settings.clone().into(), memory)
    }

    pub async fn pass(&mut self, name: &str) -> Report {
        let cx = self.context(name);
        let report = host::run(&cx, SITE, name).await;
        self.warnings = cx.journal.warnings();
        report
    }

    /// Passes, with time going by between them, until one brings nothing new.
    pub async fn run(&mut self, name: &str) -> Report {
        let mut last = None;
        for _ in 0..40 {
            let before = self.sim.requests().iter().filter(|it| it.is_write() && it.status < 300).count();
            let report = self.pass(name).await;
            self.settle();
            let has_written = self.sim.requests().iter().filter(|it| it.is_write() && it.status < 300).count() > before;
            if matches!(report.verdict, Verdict::InSync | Verdict::Gone)
                || (!has_written && last.as_ref() == Some(&report))
            {
                return report;
            }
            last = Some(report);
        }
        panic!("{name} does not come to rest: {last:?}");
    }

    pub async fn sync(&mut self, name: &str) {
        let report = self.run(name).await;
        assert_eq!(
            report.verdict,
            Verdict::InSync,
            "{name}: {}",
            self.status(name)["delta"].as_str().unwrap_or(&report.message)
        );
    }

    /// Runs it, expects this verdict, and returns the message.
    pub async fn expect(&mut self, name: &str, verdict: Verdict) -> String {
        let report = self.run(name).await;
        assert_eq!(report.verdict, verdict, "{name}: {}", report.message);
        report.message
    }

    pub async fn preview(&mut self, name: &str, is_deleting: bool) -> String {
        host::preview(&self.context(name), SITE, name, is_deleting).await.unwrap().to_string()
    }

    pub fn settle(&self) {
        self.sim.settle_starlingx(SITE).unwrap();
    }

    pub fn refresh(&mut self, name: &str) {
        self.memories.insert(name.into(), Memory::fresh().into());
    }

    /// All that the controller holds in memory is lost.
    pub fn restart(&mut self) {
        (self.memories, self.connector) = (HashMap::new(), connector());
    }

    /// The writes to sysinv since the last call, as method, collection and status.
    pub fn writes(&self) -> Vec<String> {
        let writes = self.sim.take_requests().into_iter().filter(|it| it.is_write());
        writes.map(|it| format!("{} {} {}", it.method, it.path.split('/').nth(2).unwrap(), it.status)).collect()
    }

    pub fn object_writes(&self) -> usize {
        std::mem::take(&mut self.store.writes.lock().unwrap())
    }

    pub async fn sysinv(&self) -> Sysinv {
        Sysinv::new(self.connector.connect(&credentials(&self.sim), SITE).await.unwrap())
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in: {}", text.as_ref());
}

fn connector() -> Arc<Connector> {
    let retry = RetryPolicy { first_delay: Duration::ZERO, retries: 1 };
    Arc::new(Connector::new(openstack::Settings { use_proxies: false, retry, ..openstack::Settings::default() }))
}

fn credentials(sim: &Sim) -> Credentials {
    let account = sim.account();
    let domain = Reference::Name(account.domain);
    let (user, project) =
        (User::Name { name: account.username, domain: domain.clone() }, Reference::Name(account.project));
    let auth = Auth::Password { user, password: account.password.into(), project, project_domain: domain };
    Credentials::new(Credentials::parse_auth_url(&sim.auth_url()).unwrap(), auth, Tls::default())
}

#[async_trait]
impl Store for Kubernetes {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, requests::Error> {
        self.objects.get(key).await
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, requests::Error> {
        self.objects.list(key).await
    }

    async fn write(&self, key: &ObjectKey, write: objects::Write<'_>) -> Result<Option<Value>, requests::Error> {
        *self.writes.lock().unwrap() += 1;
        let written = self.injector.store(&key.name, self.objects.write(key, write)).await;
        written.unwrap_or_else(|| Err(requests::Error::Other("the API server is away".into())))
    }
}
