//! One shoot in a cloud of its own. Each run is a new process, which inherits only the status.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::engine::{Change, Journal};
use crate::gardener::actuator::Actuator;
use crate::gardener::api::PROVIDER_API_VERSION;
use crate::gardener::error::Error;
use crate::gardener::input::{Context, Input};
use crate::gardener::state::{SaveError, StateStore};
use crate::gardener::status::Operation;
use crate::gardener::{Backend, controller};
use crate::openstack::{Connector, Credentials, RetryPolicy, Settings, Tls};
use crate::sim::{Options, Sim};
use crate::terraform::{self, Program};
use crate::testing::fault_injector::{Fault, FaultInjector, Point, Run};
use crate::testing::witness::{Witness, text};

pub const NAME: &str = "shoot--test--one";
pub const GIVEN_ROUTER: &str = "11111111-2222-4333-8444-555555555555";
const POOL: &str = "66666666-2222-4333-8444-555555555555";
const REGION: &str = "RegionOne";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Plain,
    /// Dual stack from a pool, a share network, and a given router that a neighbour uses too.
    Rich,
}

pub struct World {
    pub sim: Arc<Sim>,
    pub witness: Witness,
    pub injector: Arc<FaultInjector>,
    pub layout: Layout,
    pub backend: Backend,
    pub client: Settings,
    /// Each number stands for another SSH key.
    pub key: u8,
    pub dns_servers: Vec<&'static str>,
    pub provider_status: Value,
    /// What the project held before the shoot.
    pub given: Value,
    /// Said with each failure.
    pub story: String,
    pub public_url: String,
    _serving: JoinSet<()>,
}

#[async_trait]
impl StateStore for FaultInjector {
    async fn save(&self, state: &Value) -> Result<(), SaveError> {
        let write = async { *self.state.lock().unwrap() = state.clone() };
        self.store("the state", write).await.ok_or_else(|| SaveError("the store is down".into()))
    }
}

pub struct Ending {
    pub changes: Vec<Change>,
    /// `None` if the process died.
    pub result: Option<Result<(), Error>>,
    pub run: Run,
}

impl World {
    pub async fn new(layout: Layout, backend: Backend) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let public_url = format!("http://{}", listener.local_addr().unwrap());
        // With no slow transitions, each run polls equally often.
        let options =
            Options { public_url: Some(public_url.clone()), transition: Duration::ZERO, ..Options::default() };
        let sim = Arc::new(Sim::start(options).await.unwrap());
        let injector = FaultInjector::new(sim.clone());
        let mut serving = JoinSet::new();
        serving.spawn(injector.clone().serve(listener));
        let witness = Witness::log_in(&sim, &public_url).await;
        if layout == Layout::Rich {
            furnish(&sim, &witness).await;
        }
        let retry = RetryPolicy { first_delay: Duration::from_millis(1), retries: 2 };
        Self {
            given: witness.contents().await,
            client: Settings { retry, max_create_time: Duration::ZERO, use_proxies: false, ..Settings::default() },
            key: 1,
            dns_servers: Vec::new(),
            provider_status: Value::Null,
            story: format!("{layout:?} on {backend}"),
            _serving: serving,
            sim,
            witness,
            injector,
            layout,
            backend,
            public_url,
        }
    }

    pub fn state(&self) -> Value {
        self.injector.state.lock().unwrap().clone()
    }

    pub fn lose_status(&mut self) {
        *self.injector.state.lock().unwrap() = Value::Null;
        self.provider_status = Value::Null;
    }

    pub fn public_key(&self) -> String {
        let body = [b"\0\0\0\x0bssh-ed25519\0\0\0\x20".as_slice(), &[self.key; 32]].concat();
        format!("ssh-ed25519 {} key", STANDARD.encode(body))
    }

    /// What the shoot's cloud controller leaves behind: a route and a load balancer.
    pub async fn run_workload(&self) {
        let networks = &self.provider_status["networks"];
        self.witness.add_route(text(&networks["router"]["id"]), "100.96.0.0/24", "10.250.0.9").await;
        let fields = json!({"name": format!("kube_service_{NAME}_a_b"), "vip_subnet_id": networks["subnets"][0]["id"]});
        let body = Some(json!({"loadbalancer": fields}));
        self.witness.call("load-balancer", "POST", "/v2/lbaas/loadbalancers", body).await;
    }

    /// Every fault here is a transient one, so no run may end with a code that fails the Shoot.
    pub async fn attempt(&mut self, operation: Operation, fault: Option<(Point, Fault)>) -> Ending {
        let (actuator, input) = (self.actuator(operation), self.input(operation));
        let death = self.injector.begin(fault);
        let journal = Journal::default();
        let context =
            Context { store: &*self.injector, journal: &journal, stop: &CancellationToken::new(), sharing: None };
        let result = tokio::select! {
            biased;
            () = death.cancelled() => None,
            result = Box::pin(actuator.act(&input, context)) => Some(result),
        };
        let run = self.injector.end().await;
        match &result {
            Some(Ok(_)) if operation == Operation::Delete => self.lose_status(),
            Some(Ok(done)) => self.provider_status = done.status["providerStatus"].clone(),
            Some(Err(error)) => {
                let is_transient = error.codes().iter().all(|code| code.starts_with("ERR_RETRYABLE_"));
                assert!(is_transient, "{}: {:?} for {error}", self.story, error.codes());
            }
            None => {}
        }
        Ending { result: result.map(|result| result.map(drop)), run, changes: journal.applied() }
    }

    /// With no fault, one run is enough.
    pub async fn succeed(&mut self, operation: Operation) -> Vec<Point> {
        let Ending { result, run, .. } = self.attempt(operation, None).await;
        result.unwrap().unwrap_or_else(|error| panic!("{}: {operation} failed: {error}", self.story));
        run.passed
    }

    /// As `succeed`. The run must do what its plan says, and leave nothing to plan.
    pub async fn keep_plan(&mut self, operation: Operation) {
        let plan = self.planned(operation).await;
        let Ending { result, run, changes } = self.attempt(operation, None).await;
        result.unwrap().unwrap_or_else(|error| panic!("{}: {operation} failed: {error}", self.story));
        crate::testing::plans::assert_kept(&plan, &changes, &run.passed, &["subnet"], &self.story);
        assert_eq!(self.planned(operation).await, [], "{}", self.story);
    }

    pub async fn planned(&self, operation: Operation) -> Vec<Change> {
        let context = Context {
            store: &*self.injector,
            journal: &Journal::default(),
            stop: &CancellationToken::new(),
            sharing: None,
        };
        self.actuator(operation).preview(&self.input(operation), context).await.unwrap().plan.changes
    }

    fn actuator(&self, operation: Operation) -> Actuator {
        let plugin_dir = std::env::var_os("ROOTSTOCK_TERRAFORM_PLUGIN_DIR").map(Into::into);
        assert!(plugin_dir.is_some() || self.backend == Backend::Flow, "`init` must not reach a registry");
        let timeout = Duration::from_secs(300);
        let program = terraform::Settings {
            bin: Some("tofu".into()),
            plugin_dir,
            max_concurrent_runs: 1,
            max_callers: None,
            timeout,
        };
        Actuator {
            terraform: Program::new(program).into(),
            forced_backend: (operation != Operation::Delete).then_some(self.backend),
            ..controller::Options::default().actuator(Connector::new(self.client.clone()).into(), None)
        }
    }

    fn input(&self, operation: Operation) -> Input {
        let mut networks = json!({"workers": "10.250.0.0/19"});
        let mut networking = json!({"nodes": "10.250.0.0/16", "pods": "100.96.0.0/11", "services": "100.64.0.0/13"});
        if self.layout == Layout::Rich {
            networks["router"] = json!({"id": GIVEN_ROUTER});
            networks["ipv6"] = json!({"subnetPoolID": POOL});
            networks["shareNetwork"] = json!({"enabled": true});
            networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
        }
        let config = json!({
            "apiVersion": PROVIDER_API_VERSION, "kind": "InfrastructureConfig",
            "floatingPoolName": "public", "networks": networks,
        });
        let infra = json!({
            "metadata": {"name": "infra", "namespace": NAME},
            "spec": {
                "type": "openstack", "region": REGION, "secretRef": {},
                "sshPublicKey": STANDARD.encode(self.public_key()), "providerConfig": config,
            },
            "status": {"state": self.state(), "providerStatus": self.provider_status},
        });
        let profile =
            json!({"apiVersion": PROVIDER_API_VERSION, "kind": "CloudProfileConfig", "dnsServers": self.dns_servers});
        let cluster = json!({"metadata": {"name": NAME}, "spec": {
            "cloudProfile": {"spec": {"providerConfig": profile}},
            "seed": {},
            "shoot": {"spec": {"networking": networking}},
        }});
        Input {
            reader: crate::gardener::upstream_version::Reader::Standalone,
            operation,
            infra: serde_json::from_value(infra).unwrap(),
            cluster: Some(serde_json::from_value(cluster).unwrap()),
            credentials: Ok(self.credentials()),
            terraformer_state: None,
        }
    }

    fn credentials(&self) -> Credentials {
        let auth = crate::cli::embedded_credentials(&self.sim).unwrap().auth;
        // There is no TLS here, and this spares thousands of clients the reading of the system's roots.
        let tls = Tls { insecure: true, ..Tls::default() };
        Credentials::new(format!("{}/v3", self.public_url).parse().unwrap(), auth, tls)
    }
}

async fn furnish(sim: &Sim, witness: &Witness) {
    sim.ensure_router(REGION, GIVEN_ROUTER, "public").unwrap();
    sim.ensure_subnet_pool(REGION, POOL, 6).unwrap();
    let network = witness.make("network", json!({"name": "neighbour"})).await;
    let subnet = witness.make("subnet", json!({"network_id": network, "ip_version": 4, "cidr": "10.9.0.0/24"})).await;
    witness.on_router(GIVEN_ROUTER, "add_router_interface", json!({"subnet_id": subnet})).await;
    witness.add_route(GIVEN_ROUTER, "100.97.0.0/24", "10.9.0.9").await;
}
