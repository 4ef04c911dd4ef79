//! A system as a service of the embedded cloud, over HTTP.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::blueprint;
use crate::record::{list, text};
use crate::seed::REGION;
use crate::{Effect, Fault, Options, Service, Sim, transfer};

const FIRST: &str = "ihosts/controller-0";

struct Client {
    sim: Sim,
    http: reqwest::Client,
    token: String,
}

impl Client {
    async fn start(options: Options) -> Self {
        let sim = Sim::start(options).await.unwrap();
        let mut client = Self { sim, http: transfer::client().unwrap(), token: String::new() };
        client.log_in().await.unwrap();
        client
    }

    /// A system whose transitions wait for the test.
    async fn held(words: &str, options: Options) -> Self {
        let client = Self::start(options).await;
        client.sim.bootstrap_starlingx(REGION, blueprint(words)).unwrap();
        client.sim.hold_starlingx(REGION, true).unwrap();
        client
    }

    /// Returns the catalog's entry for sysinv, or null.
    async fn log_in(&mut self) -> reqwest::Result<Value> {
        let (admin, domain) = (self.sim.admin(), json!({"name": self.sim.admin().domain}));
        let user = json!({"name": admin.username, "password": admin.password, "domain": domain});
        let auth = json!({
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": admin.project, "domain": domain}},
        });
        let request = self.http.post(format!("{}/auth/tokens", self.sim.auth_url())).json(&json!({"auth": auth}));
        let response = request.send().await?.error_for_status()?;
        self.token = response.headers()["x-subject-token"].to_str().unwrap().into();
        let body: Value = response.json().await?;
        Ok(list(&body["token"]["catalog"]).iter().find(|it| it["type"] == "platform").cloned().unwrap_or_default())
    }

    fn url(&self, region: &str) -> String {
        format!("http://{}/sysinv/{region}/v1", self.sim.server.address())
    }

    async fn send(&self, method: &str, path: &str, body: Value) -> reqwest::Result<(u16, Value)> {
        let request = self.http.request(method.parse().unwrap(), format!("{}/{path}", self.url(REGION)));
        let response = request.header("x-auth-token", &self.token).json(&body).send().await?;
        Ok((response.status().as_u16(), response.json().await?))
    }

    async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, body) = self.send(method, path, body).await.unwrap();
        assert_eq!(status, 200, "{method} {path}: {body}");
        body
    }

    async fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null).await
    }

    async fn unlock_simplex(&self) {
        let (interfaces, networks) = (self.get("iinterfaces").await, self.get("networks").await);
        let oam = list(&networks["networks"]).iter().find(|it| it["name"] == "oam").unwrap();
        let assignment = json!({"interface_uuid": interfaces["iinterfaces"][1]["uuid"], "network_uuid": oam["uuid"]});
        self.ok("POST", "interface_networks", assignment).await;
        assert_eq!(self.ok("PATCH", FIRST, patch(&[("action", "unlock")])).await["task"], "Unlocking");
    }
}

fn patch(fields: &[(&str, &str)]) -> Value {
    fields.iter().map(|(field, value)| json!({"op": "replace", "path": format!("/{field}"), "value": value})).collect()
}

fn with_file(path: &Path) -> Options {
    Options { data_file: Some(path.into()), ..Options::default() }
}

#[tokio::test]
async fn only_a_region_with_a_system_has_sysinv_and_keeps_its_first() {
    let mut client = Client::start(Options::default()).await;
    assert_eq!(client.log_in().await.unwrap(), Value::Null);
    client.sim.bootstrap_starlingx("edge", blueprint("simplex")).unwrap();
    let entry = client.log_in().await.unwrap();
    let endpoints: Vec<_> =
        list(&entry["endpoints"]).iter().map(|it| (text(&it["interface"]), text(&it["url"]))).collect();
    let url = client.url("edge");
    assert_eq!(entry["name"], "sysinv");
    assert_eq!(endpoints, ["public", "internal", "admin"].map(|interface| (interface, url.as_str())));
    assert_eq!(client.send("GET", "isystems", Value::Null).await.unwrap().0, 404);

    for mode in ["duplex", "simplex"] {
        client.sim.bootstrap_starlingx(REGION, blueprint(mode)).unwrap();
        assert_eq!(client.get("isystems").await["isystems"][0]["system_mode"], "duplex");
    }
    client.sim.revoke_tokens();
    assert_eq!(client.send("GET", "isystems", Value::Null).await.unwrap().0, 401);
}

#[tokio::test]
async fn an_error_is_json_inside_a_string() {
    let client = Client::held("simplex", Options::default()).await;
    let fault = json!({"faultcode": "Client", "faultstring": "There is no host \"x\".", "debuginfo": null});
    let routing = json!({"code": 404, "title": "Not Found", "description": super::super::wire::no_route().message});
    for (path, expected) in [("ihosts/x", fault), ("nothing", routing)] {
        let (status, body) = client.send("GET", path, Value::Null).await.unwrap();
        assert_eq!((status, serde_json::from_str::<Value>(text(&body["error_message"])).unwrap()), (404, expected));
    }
}

#[tokio::test]
async fn the_active_controllers_reboot_takes_sysinv_and_keystone_away() {
    let mut client = Client::held("simplex", Options { transition: Duration::ZERO, ..Options::default() }).await;
    client.unlock_simplex().await;
    client.sim.take_requests();
    assert!(client.send("PATCH", FIRST, patch(&[("clock_synchronization", "ptp")])).await.is_err());
    assert!(client.log_in().await.is_err());
    let log: Vec<_> = client.sim.take_requests().iter().map(|it| (it.service, it.status)).collect();
    assert_eq!(log, [(Service::Sysinv, 0), (Service::Keystone, 0)]);

    client.sim.hold_starlingx(REGION, false).unwrap();
    let host = client.get(FIRST).await;
    assert_eq!([&host["availability"], &host["clock_synchronization"]], ["available", "ntp"]);
    client.log_in().await.unwrap();
}

#[tokio::test]
async fn a_keystone_that_systems_share_outlasts_the_reboot_of_one() {
    let mut client = Client::held("simplex", Options::default()).await;
    client.sim.bootstrap_starlingx("edge", blueprint("simplex")).unwrap();
    client.unlock_simplex().await;
    client.log_in().await.unwrap();
    assert!(client.send("GET", FIRST, Value::Null).await.is_err());
    client.sim.settle_starlingx(REGION).unwrap();
    assert_eq!(client.get(FIRST).await["administrative"], "unlocked");
}

#[tokio::test]
async fn faults_strike_sysinv_and_the_log_shows_it() {
    let client = Client::held("simplex", Options::default()).await;
    client.sim.take_requests();
    client.sim.inject(Fault::new(Effect::status(503)).service(Service::Sysinv).times(1));
    client.sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("/labels").times(1));
    let add = |key: &str| client.send("POST", "labels/controller-0", json!({key: "x"}));
    let (status, body) = add("refused").await.unwrap();
    assert!(status == 503 && text(&body["error_message"]).contains("Server"), "{body}");
    assert!(add("lost").await.is_err());
    let log: Vec<_> = client.sim.requests().iter().map(|it| format!("{} {}", it.path, it.status)).collect();
    assert_eq!(log, ["/v1/labels/controller-0 503", "/v1/labels/controller-0 200"]);
    let labels = client.get("labels").await;
    assert_eq!(list(&labels["labels"]).iter().map(|it| &it["label_key"]).collect::<Vec<_>>(), ["lost"]);
}

#[tokio::test]
async fn a_test_can_switch_on_a_machine_and_fail_a_host() {
    let client = Client::held("duplex", Options::default()).await;
    client.sim.discover_machine(REGION, "08:00:27:00:0A:01").unwrap();
    client.sim.set_host_availability(REGION, "controller-0", "failed").unwrap();
    let hosts = &client.get("ihosts").await["ihosts"];
    assert_eq!([&hosts[0]["availability"], &hosts[1]["mgmt_mac"]], ["failed", "08:00:27:00:0a:01"]);
    assert_eq!(hosts[1]["hostname"], Value::Null);
    for (mac, reason) in [("08:00:27:00:0a:01", "a record already"), ("08:00:27:00:0a:ff", "no machine")] {
        assert!(client.sim.discover_machine(REGION, mac).unwrap_err().to_string().contains(reason));
    }
}

#[tokio::test]
async fn the_data_file_keeps_a_system_but_no_bmc_password() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cloud.json");
    let first = Client::held("simplex", with_file(&path)).await;
    let bmc = [("bm_type", "redfish"), ("bm_username", "root"), ("bm_password", "open-sesame")];
    first.ok("PATCH", FIRST, patch(&bmc)).await;
    assert_eq!(first.sim.bmc_password(REGION, "controller-0").as_deref(), Some("open-sesame"));
    let disks = first.get("idisks").await;
    first.unlock_simplex().await;
    drop(first);
    assert!(!std::fs::read_to_string(&path).unwrap().contains("open-sesame"));

    let second = Client::start(with_file(&path)).await;
    let host = second.get(FIRST).await;
    assert_eq!([&host["administrative"], &host["bm_username"]], ["unlocked", "root"]);
    assert_eq!(second.get("idisks").await, disks);
}

#[tokio::test]
async fn a_version_1_file_with_a_system_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/embedded-cloud-v1-starlingx.json");
    let client = Client::start(Options { discard_changes: true, ..with_file(&path) }).await;
    assert_eq!(client.get(FIRST).await["availability"], "available");
    let host = client.get(FIRST).await["uuid"].take();
    for kind in ["labels", "iinterfaces", "interface_datanetworks", "routes", "ipvs", "istors", "ptp_interfaces"] {
        assert_ne!(client.get(&format!("ihosts/{}/{kind}", text(&host))).await[kind], json!([]), "{kind}");
    }
}
