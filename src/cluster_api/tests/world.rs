//! A project and a namespace. The controllers run round after round, and of Cluster API's core only its deletions are played.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::cluster_api::api::core::{Cluster, IpAddress, IpAddressClaim, Machine};
use crate::cluster_api::api::{OpenStackCluster, OpenStackFloatingIpPool, OpenStackMachine, OpenStackServer};
use crate::cluster_api::compute::Identity;
use crate::cluster_api::context::{self, Context};
use crate::cluster_api::{Controller, Error};
use crate::engine::Change;
use crate::openstack::{Connector, Credentials, RetryPolicy, Settings};
use crate::operator::objects::{InMemory, Object, ObjectKey, Objects, Store, Write};
use crate::sim::{Options, Sim};
use crate::testing::fault_injector::{Fault, FaultInjector, FaultyStore, Point, Run};
use crate::testing::witness::Witness;

pub const NAMESPACE: &str = "team";
const CONTROLLERS: [Controller; 4] =
    [Controller::Cluster, Controller::Machine, Controller::Server, Controller::FloatingIpPool];
const MAX_ROUNDS: usize = 25;

pub struct World {
    pub sim: Arc<Sim>,
    pub witness: Witness,
    pub store: Arc<InMemory>,
    pub namespace: String,
    pub identity: Identity,
    /// Said with each failure.
    pub story: String,
    /// Of the last round.
    pub errors: Vec<Error>,
    /// Of all rounds.
    pub warnings: Vec<String>,
    pub changes: Vec<Change>,
    injector: Arc<FaultInjector>,
    _serving: JoinSet<()>,
}

impl World {
    pub async fn new() -> Self {
        Self::with(Options::default()).await
    }

    pub async fn with(options: Options) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let public_url = format!("http://{}", listener.local_addr().unwrap());
        let options = Options { public_url: Some(public_url.clone()), transition: Duration::ZERO, ..options };
        let sim = Arc::new(Sim::start(options).await.unwrap());
        let (injector, mut serving) = (FaultInjector::new(sim.clone()), JoinSet::new());
        serving.spawn(injector.clone().serve(listener));
        let auth_url = Credentials::parse_auth_url(&public_url).unwrap();
        let credentials = Credentials { auth_url, ..crate::cli::embedded_credentials(&sim).unwrap() };
        Self {
            witness: Witness::log_in(&sim, &public_url).await,
            identity: Identity { credentials, region: None },
            store: Arc::default(),
            namespace: NAMESPACE.into(),
            story: String::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            changes: Vec::new(),
            _serving: serving,
            sim,
            injector,
        }
    }

    pub fn put<K: Object>(&self, name: &str, mut object: Value) {
        let uid = uuid::Uuid::new_v4().to_string();
        json_patch::merge(&mut object, &json!({"metadata": {"name": name, "namespace": self.namespace, "uid": uid}}));
        self.store.put(&self.key::<K>(name), object);
    }

    /// Null if there is none.
    pub fn get<K: Object>(&self, name: &str) -> Value {
        self.store.read(&self.key::<K>(name)).unwrap_or_default()
    }

    pub async fn patch<K: Object>(&self, name: &str, patch: Value) {
        self.store.write(&self.key::<K>(name), Write::Patch(&patch)).await.unwrap().unwrap();
    }

    pub async fn delete<K: Object>(&self, name: &str) {
        self.store.write(&self.key::<K>(name), Write::Delete { uid: None }).await.unwrap();
    }

    /// As a user would: the machines and the cluster, the servers that stand alone, and the pools.
    pub async fn delete_all(&self) {
        self.delete_each::<OpenStackMachine>().await;
        self.delete_each::<OpenStackCluster>().await;
        self.delete_each::<OpenStackFloatingIpPool>().await;
        for server in
            self.all::<OpenStackServer>().await.iter().filter(|it| it["metadata"]["ownerReferences"].is_null())
        {
            self.delete::<OpenStackServer>(name_of(server)).await;
        }
    }

    /// As a move does.
    pub async fn lose_statuses(&self) {
        let kinds = CONTROLLERS.map(Controller::kind).into_iter().chain([self.key::<IpAddressClaim>("").kind]);
        for key in kinds.map(|kind| ObjectKey { kind, ..self.key::<Cluster>("") }) {
            for mut object in self.store.list(&key).await.unwrap() {
                object.as_object_mut().unwrap().remove("status");
                self.store.put(&ObjectKey { name: name_of(&object).into(), ..key.clone() }, object);
            }
        }
    }

    /// Upstream writes none of ours.
    pub async fn lose_annotations(&self) {
        for key in CONTROLLERS.map(|controller| ObjectKey { kind: controller.kind(), ..self.key::<Cluster>("") }) {
            for mut object in self.store.list(&key).await.unwrap() {
                object["metadata"].as_object_mut().unwrap().remove("annotations");
                self.store.put(&ObjectKey { name: name_of(&object).into(), ..key.clone() }, object);
            }
        }
    }

    pub async fn remaining(&self) -> Vec<Value> {
        let mut all = [self.all::<IpAddressClaim>().await, self.all::<IpAddress>().await].concat();
        for kind in CONTROLLERS.map(Controller::kind) {
            all.extend(self.store.list(&ObjectKey { kind, ..self.key::<Cluster>("") }).await.unwrap());
        }
        all
    }

    /// Runs until a round writes nothing, and fails if any controller then has an error. Returns the points passed.
    pub async fn settle(&mut self) -> Vec<Point> {
        let passed = self.attempt(None).await.passed;
        assert!(self.errors.is_empty(), "{}: {:#?}", self.story, self.errors);
        passed
    }

    /// As `settle`, where a controller is to be left with an error that holds `text`.
    pub async fn fail_with(&mut self, text: &str) {
        self.attempt(None).await;
        assert!(self.errors.iter().any(|error| error.to_string().contains(text)), "no {text:?} in {:#?}", self.errors);
    }

    /// For a case in which the controllers never come to rest.
    pub async fn round_once(&mut self) {
        self.round(&connector()).await;
    }

    /// What `settle` would change, by a dry run on a copy of the objects.
    pub async fn plan(&mut self) -> Vec<Change> {
        let copy = Arc::new(InMemory::clone(&self.store));
        let (real, dry) =
            (std::mem::replace(&mut self.store, copy), Arc::new((*connector()).clone().dry(Arc::default())));
        self.changes.clear();
        self.injector.begin(None);
        for _ in 0..MAX_ROUNDS {
            let before = self.injector.writes();
            self.round(&dry).await;
            if self.injector.writes() == before {
                break;
            }
        }
        let sent = self.injector.end().await.passed.into_iter().find(|it| it.is_request() && it.is_write());
        assert!(sent.is_none() && self.errors.is_empty(), "{}: {sent:?} {:#?}", self.story, self.errors);
        self.store = real;
        std::mem::take(&mut self.changes)
    }

    /// The cloud's writes while the controllers settle.
    pub async fn cloud_writes(&mut self) -> Vec<String> {
        let points = self.settle().await.into_iter();
        points.filter(|point| point.is_request() && point.is_write()).map(|point| point.shape).collect()
    }

    /// One process. It ends with the round in which the fault has been injected, or when nothing moves any more.
    pub async fn attempt(&mut self, plan: Option<(Point, Fault)>) -> Run {
        let death = self.injector.begin(plan);
        let connector = connector();
        let rounds = async {
            for _ in 0..MAX_ROUNDS {
                let (objects, before) = (self.remaining().await, self.injector.writes());
                self.round(&connector).await;
                let is_stuck =
                    self.errors.iter().any(|error| !error.is_wait()) && self.statuses_alone_differ(&objects).await;
                if self.injector.has_injected() || self.injector.writes() == before || is_stuck {
                    return;
                }
            }
            panic!("{}: the controllers never came to rest: {:#?}", self.story, self.errors);
        };
        death.run_until_cancelled(Box::pin(rounds)).await;
        self.injector.end().await
    }

    /// A refused request is repeated for ever, and each refusal has its own ID in the conditions.
    async fn statuses_alone_differ(&self, before: &[Value]) -> bool {
        let without_messages = |objects: &[Value]| {
            let mut objects = objects.to_vec();
            let conditions = objects.iter_mut().filter_map(|it| it.pointer_mut("/status/conditions")?.as_array_mut());
            conditions.flatten().for_each(|condition| condition["message"] = Value::Null);
            objects
        };
        without_messages(before) == without_messages(&self.remaining().await)
    }

    async fn round(&mut self, connector: &Arc<Connector>) {
        self.errors.clear();
        let settings = Arc::new(context::Settings { identity: Some(self.identity.clone()), ..Default::default() });
        let objects = Objects::new(Arc::new(FaultyStore(self.store.clone(), self.injector.clone())));
        for controller in CONTROLLERS {
            for object in
                self.store.list(&ObjectKey { kind: controller.kind(), ..self.key::<Cluster>("") }).await.unwrap()
            {
                let cx = Context::new(objects.clone(), connector.clone(), settings.clone());
                self.errors.extend(controller.run(&cx, &self.namespace, name_of(&object)).await.err());
                self.warnings.extend(cx.journal.warnings());
                self.changes.extend(cx.journal.applied());
            }
            self.remove_bare_machines().await;
        }
    }

    async fn remove_bare_machines(&self) {
        for machine in
            self.all::<Machine>().await.iter().filter(|it| self.get::<OpenStackMachine>(name_of(it)).is_null())
        {
            self.delete::<Machine>(name_of(machine)).await;
        }
    }

    async fn all<K: Object>(&self) -> Vec<Value> {
        self.store.list(&self.key::<K>("")).await.unwrap()
    }

    async fn delete_each<K: Object>(&self) {
        for object in self.all::<K>().await {
            self.delete::<K>(name_of(&object)).await;
        }
        self.remove_bare_machines().await;
    }

    fn key<K: Object>(&self, name: &str) -> ObjectKey {
        ObjectKey::new::<K>(&self.namespace, name)
    }
}

fn connector() -> Arc<Connector> {
    let retry = RetryPolicy { first_delay: Duration::from_millis(1), retries: 2 };
    Arc::new(Connector::new(Settings {
        retry,
        max_create_time: Duration::ZERO,
        use_proxies: false,
        ..Settings::default()
    }))
}

fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}
