//! A shoot's network and one Bastion. Each run is a new process, which inherits only the objects.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::engine::{Change, Journal, Plan};
use crate::gardener::api::{Bastion, Cluster, Infrastructure};
use crate::gardener::bastion::input::{Context, Overrides};
use crate::gardener::bastion::{lifecycle, preview};
use crate::gardener::error::Error;
use crate::openstack::{Connector, Credentials, RetryPolicy, Settings};
use crate::operator::objects::{InMemory, Object, ObjectKey, Objects, Store, Write};
use crate::sim::{Options, Sim};
use crate::testing::fault_injector::{Fault, FaultInjector, FaultyStore, Point, Run};
use crate::testing::witness::{Witness, text};

pub const SHOOT: &str = "shoot--test--one";
/// As upstream's controller names it.
pub const NAME: &str = "shoot--test--one-cli-bastion-5eb01";
pub const RANGE: &str = "192.0.2.0/24";
const MAX_PASSES: usize = 5;

pub struct World {
    pub sim: Arc<Sim>,
    pub witness: Witness,
    pub store: Arc<InMemory>,
    pub network: String,
    pub nodes_group: String,
    /// What the project held before the bastion.
    pub given: Value,
    /// Said with each failure.
    pub story: String,
    pub max_create_time: Duration,
    pub floating_network: String,
    injector: Arc<FaultInjector>,
    overrides: Overrides,
    _serving: JoinSet<()>,
}

pub struct Ending {
    /// `None` if the process died.
    pub result: Option<Result<(), Error>>,
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub run: Run,
}

pub fn ingress(ranges: &[&str]) -> Value {
    json!({"spec": {"ingress": ranges.iter().map(|cidr| json!({"ipBlock": {"cidr": cidr}})).collect::<Value>()}})
}

fn key<K: Object>() -> ObjectKey {
    match &*K::kind(&()) {
        "Cluster" => ObjectKey::new::<K>("", SHOOT),
        _ => ObjectKey::new::<K>(SHOOT, "cli"),
    }
}

impl World {
    pub async fn new() -> Self {
        Self::with(Options::default()).await
    }

    pub async fn with(options: Options) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let options = Options { public_url: Some(url.clone()), transition: Duration::ZERO, ..options };
        let sim = Arc::new(Sim::start(options).await.unwrap());
        let (injector, mut serving) = (FaultInjector::new(sim.clone()), JoinSet::new());
        serving.spawn(injector.clone().serve(listener));
        let auth_url = Credentials::parse_auth_url(&url).unwrap();
        let credentials = Some(Credentials { auth_url, ..crate::cli::embedded_credentials(&sim).unwrap() });

        let witness = Witness::log_in(&sim, &url).await;
        let public = witness.call("network", "GET", "/v2.0/networks?name=public", None).await;
        let floating_network = text(&public["networks"][0]["id"]).to_owned();
        let network = witness.make("network", json!({"name": SHOOT})).await;
        let subnet = |cidr| witness.make("subnet", json!({"network_id": network, "cidr": cidr, "ip_version": 4}));
        // The first is another shoot's, and has no way out.
        let (_, subnet) = (subnet("10.1.0.0/24").await, subnet("10.2.0.0/24").await);
        let router = witness.make("router", json!({"external_gateway_info": {"network_id": floating_network}})).await;
        witness.on_router(&router, "add_router_interface", json!({"subnet_id": subnet})).await;
        let nodes_group = witness.make("security_group", json!({"name": SHOOT})).await;
        let status = json!({"providerStatus": {
            "networks": {
                "id": network, "router": {"id": router}, "floatingPool": {"id": floating_network},
                "subnets": [{"purpose": "nodes", "id": subnet}],
            },
            "securityGroups": [{"purpose": "nodes", "id": nodes_group}],
        }});
        let world = Self {
            given: witness.contents().await,
            overrides: Overrides { credentials, ..Overrides::default() },
            store: Arc::default(),
            story: String::new(),
            max_create_time: Duration::ZERO,
            _serving: serving,
            sim,
            witness,
            network,
            nodes_group,
            floating_network,
            injector,
        };
        world.put::<Infrastructure>(json!({"spec": {"type": "openstack", "region": "RegionOne"}, "status": status}));
        let profile = json!({
            "machineTypes": [{"name": "m1.small", "cpu": "1"}],
            "machineImages": [{"name": "linux", "versions": [{"version": "1.0"}]}],
            "providerConfig": {"machineImages": [{"name": "linux", "versions": [{"version": "1.0", "image": "lab-image"}]}]},
        });
        let shoot = json!({"spec": {"region": "RegionOne"}, "status": {"uid": "u-1"}});
        world.put::<Cluster>(json!({"spec": {"cloudProfile": {"spec": profile}, "shoot": shoot}}));
        world.add_bastion();
        world
    }

    pub fn add_bastion(&self) {
        let mut bastion = ingress(&[RANGE]);
        json_patch::merge(&mut bastion, &json!({"spec": {"type": "openstack", "userData": "IyEvYmluL3No"}}));
        self.put::<Bastion>(bastion);
    }

    /// The requests of upstream's controller. With `attached` false, it has not come to its last step.
    pub async fn build_as_upstream(&self, attached: bool) {
        let (witness, group_name) = (&self.witness, format!("{NAME}-sg"));
        let group = witness.make("security_group", json!({"name": group_name, "description": group_name})).await;
        for default in self.group().await["security_group_rules"].as_array().unwrap() {
            witness
                .call("network", "DELETE", &format!("/v2.0/security-group-rules/{}", text(&default["id"])), None)
                .await;
        }
        self.allow(&group, "ingress", json!({"remote_ip_prefix": RANGE})).await;
        self.allow(&group, "egress", json!({"remote_group_id": self.nodes_group})).await;
        self.allow(&self.nodes_group, "ingress", json!({"remote_group_id": group})).await;
        let flavor = witness.call("compute", "GET", "/flavors", None).await["flavors"][0]["id"].take();
        let image = witness.call("image", "GET", "/v2/images", None).await["images"][0]["id"].take();
        let server = json!({"server": {
            "name": NAME, "flavorRef": flavor, "imageRef": image, "security_groups": [{"name": group_name}],
            "networks": [{"uuid": self.network, "fixed_ip": "10.2.0.50"}],
        }});
        witness.call("compute", "POST", "/servers", Some(server)).await;
        let port = self.port().await["id"].take();
        let address = json!({
            "description": NAME, "floating_network_id": self.floating_network, "port_id": attached.then_some(port),
        });
        witness.make("floatingip", address).await;
        self.patch::<Bastion>(json!({"metadata": {"finalizers": [lifecycle::FINALIZER]}})).await;
    }

    /// Adds a rule for SSH.
    pub async fn allow(&self, group: &str, direction: &str, mut rule: Value) {
        let ssh = json!({
            "security_group_id": group, "direction": direction,
            "protocol": "tcp", "port_range_min": 22, "port_range_max": 22,
        });
        json_patch::merge(&mut rule, &ssh);
        self.witness.make("security_group_rule", rule).await;
    }

    fn put<K: Object>(&self, mut object: Value) {
        let key = key::<K>();
        object["metadata"] = json!({"name": key.name, "namespace": key.namespace, "uid": "1", "generation": 1});
        self.store.put(&key, object);
    }

    pub async fn patch<K: Object>(&self, patch: Value) {
        self.store.write(&key::<K>(), Write::Patch(&patch)).await.unwrap().unwrap();
    }

    pub fn remove<K: Object>(&self) {
        self.store.remove(&key::<K>());
    }

    pub async fn request_deletion(&self) {
        self.store.write(&key::<Bastion>(), Write::Delete { uid: None }).await.unwrap();
    }

    /// Null if it is gone.
    pub fn bastion(&self) -> Value {
        self.store.read(&key::<Bastion>()).unwrap_or_default()
    }

    fn connector(&self) -> Connector {
        let retry = RetryPolicy { first_delay: Duration::from_millis(1), retries: 2 };
        Connector::new(Settings {
            retry,
            max_create_time: self.max_create_time,
            use_proxies: false,
            ..Settings::default()
        })
    }

    /// One process, which comes back a few times while it is told to wait.
    pub async fn attempt(&self, fault: Option<(Point, Fault)>) -> Ending {
        let (death, connector, journal) = (self.injector.begin(fault), self.connector(), Journal::default());
        let objects = Objects::new(Arc::new(FaultyStore(self.store.clone(), self.injector.clone())));
        let cx = Context { objects: &objects, connector: &connector, journal: &journal, overrides: &self.overrides };
        let passes = async {
            let mut result = Ok(());
            for _ in 0..MAX_PASSES {
                let Some(mut bastion) = objects.get::<Bastion>(SHOOT, "cli").await? else { return Ok(()) };
                result = lifecycle::run(cx, &mut bastion, || true).await;
                if !result.as_ref().is_err_and(|error| error.waiting().is_some()) {
                    break;
                }
            }
            result
        };
        let result = death.run_until_cancelled(Box::pin(passes)).await;
        Ending { result, changes: journal.applied(), warnings: journal.warnings(), run: self.injector.end().await }
    }

    pub async fn succeed(&self) -> Ending {
        let ending = self.attempt(None).await;
        assert!(matches!(ending.result, Some(Ok(()))), "{}: {:?}", self.story, ending.result);
        ending
    }

    /// The error must be in the status too.
    pub async fn fail_with(&self, words: &str) -> Ending {
        let (ending, status) = (self.attempt(None).await, self.bastion()["status"].take());
        assert!(matches!(ending.result, Some(Err(_))), "no error, where {words:?} was expected");
        assert!(text(&status["lastError"]["description"]).contains(words), "no {words:?} in {status}");
        ending
    }

    pub async fn plan(&self) -> Plan {
        let (objects, connector, journal) = (Objects::new(self.store.clone()), self.connector(), Journal::default());
        let cx = Context { objects: &objects, connector: &connector, journal: &journal, overrides: &self.overrides };
        self.injector.begin(None);
        let plan = Box::pin(preview::plan(cx, &serde_json::from_value(self.bastion()).unwrap(), false)).await.unwrap();
        assert_eq!(self.injector.end().await.passed.into_iter().find(Point::is_write), None);
        plan
    }

    /// A run that must do what its plan has shown. Returns the changes, such as `Create server`.
    pub async fn as_planned(&self) -> Vec<String> {
        let (plan, ending) = (self.plan().await, self.succeed().await);
        crate::testing::plans::assert_kept(&plan.changes, &ending.changes, &ending.run.passed, &[], &self.story);
        ending.changes.iter().map(|change| format!("{:?} {}", change.action, change.kind)).collect()
    }

    /// The one of its kind that was not given.
    pub async fn only(&self, kind: &str) -> Value {
        let mut all = self.witness.contents().await[kind].as_array().unwrap().clone();
        all.retain(|one| self.given[kind].as_array().unwrap().iter().all(|given| given["id"] != one["id"]));
        assert_eq!(all.len(), 1, "{}: {kind}: {all:#?}", self.story);
        all.remove(0)
    }

    pub async fn group(&self) -> Value {
        self.only("security_groups").await
    }

    pub async fn port(&self) -> Value {
        self.only("ports").await
    }

    /// A group's rules, sorted, as `direction protocol from-to remote`.
    pub async fn rules(&self, group: &str) -> Vec<String> {
        let path = format!("/v2.0/security-group-rules?security_group_id={group}");
        let rules = self.witness.call("network", "GET", &path, None).await["security_group_rules"].take();
        let line = |rule: &Value| {
            let remote = rule["remote_ip_prefix"].as_str().or(rule["remote_group_id"].as_str()).unwrap_or("anywhere");
            let (direction, protocol) = (text(&rule["direction"]), rule["protocol"].as_str().unwrap_or("all"));
            format!("{direction} {protocol} {}-{} {remote}", rule["port_range_min"], rule["port_range_max"])
        };
        let mut lines: Vec<_> = rules.as_array().unwrap().iter().map(line).collect();
        lines.sort();
        lines
    }

    /// One of each, joined up, and open to these ranges alone.
    pub async fn assert_whole(&self, ranges: &[&str]) {
        let (server, address) = (self.only("servers").await, self.only("floatingips").await);
        let (group, port, story) = (self.group().await, self.port().await, &self.story);
        let (group, status) = (text(&group["id"]), self.bastion()["status"].take());
        let mut expected = vec![format!("egress tcp 22-22 {}", self.nodes_group)];
        expected.extend(ranges.iter().map(|range| format!("ingress tcp 22-22 {range}")));
        assert_eq!(self.rules(group).await, expected, "{story}");
        assert_eq!(self.rules(&self.nodes_group).await[2..], [format!("ingress tcp 22-22 {group}")], "{story}");
        assert_eq!(
            json!([server["name"], server["status"], port["device_id"], port["security_groups"], address["port_id"]]),
            json!([NAME, "ACTIVE", server["id"], [group], port["id"]]),
            "{story}"
        );
        assert_eq!(port["port_security_enabled"], true, "{story}");
        assert_eq!(status["ingress"], json!({"ip": address["floating_ip_address"]}), "{story}");
        assert_eq!(
            json!([status["lastOperation"]["state"], status["lastError"]]),
            json!(["Succeeded", null]),
            "{story}"
        );
    }

    pub async fn assert_gone(&self) {
        assert_eq!(json_patch::diff(&self.given, &self.witness.contents().await).to_string(), "[]", "{}", self.story);
        assert_eq!(self.bastion(), Value::Null, "{}", self.story);
    }
}
