//! The chart's rules and the dashboard's queries, on a real Prometheus that scrapes the real program.

use std::process::Stdio;

use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{Shoots, backdate};
use crate::seed::case::Case;
use crate::support::apiserver::{free_port, wait_until};
use crate::support::cloud::{http_client, text};
use crate::support::helm::{CHART, documents};
use crate::support::seed::Seed;

const RULES: &str = include_str!("../../../../../charts/rootstock/alerts.yaml");
const DASHBOARD: &str = include_str!("../../../../../charts/rootstock/dashboard.json");

struct Prometheus {
    _process: Child,
    _folder: TempDir,
    address: String,
}

impl Prometheus {
    /// The target has the labels that a seed gives a pod.
    async fn scraping(target: &str) -> Self {
        let (folder, address) = (TempDir::new().unwrap(), format!("127.0.0.1:{}", free_port()));
        let labels = json!({"namespace": "extension-rootstock", "pod": "rootstock-0"});
        let config = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [format!("{CHART}/alerts.yaml")],
            "scrape_configs": [{"job_name": "rootstock", "static_configs": [{"targets": [target], "labels": labels}]}],
        });
        std::fs::write(folder.path().join("prometheus.yml"), config.to_string()).unwrap();
        let mut command = Command::new("prometheus");
        command.args([&format!("--web.listen-address={address}"), "--query.lookback-delta=1h", "--log.level=error"]);
        command.current_dir(&folder).stdin(Stdio::null()).kill_on_drop(true);
        let mut process = command.spawn().expect("prometheus is on PATH; `make test` installs it");
        wait_until("Prometheus is ready", async || {
            assert_eq!(process.try_wait().unwrap(), None, "Prometheus has ended");
            http_client().get(format!("http://{address}/-/ready")).send().await.is_ok_and(|it| it.status().is_success())
        })
        .await;
        Self { _process: process, _folder: folder, address }
    }

    async fn get(&self, path: &str, query: &[(&str, &str)]) -> Value {
        let request = http_client().get(format!("http://{}/api/v1/{path}", self.address)).query(query);
        let mut reply: Value = request.send().await.unwrap().json().await.unwrap();
        assert_eq!(reply["status"], "success", "{query:?}: {reply}");
        reply["data"].take()
    }

    /// With the samples that there are now, as if `minutes` had passed.
    async fn query(&self, expression: &str, minutes: i64) -> Vec<Value> {
        let time = (k8s_openapi::jiff::Timestamp::now().as_second() + minutes * 60).to_string();
        self.get("query", &[("query", expression), ("time", &time)]).await["result"].as_array().unwrap().clone()
    }

    async fn alerts(&self, name: &str) -> Vec<Value> {
        let all = self.get("alerts", &[]).await["alerts"].as_array().unwrap().clone();
        all.into_iter().filter(|alert| alert["labels"]["alertname"] == name).collect()
    }

    async fn shoots_alerted(&self, name: &str, minutes: i64) -> Vec<String> {
        let rules = documents(RULES)[0]["groups"][0]["rules"].take();
        let rule = rules.as_array().unwrap().iter().find(|rule| rule["alert"] == name).unwrap();
        let found = self.query(text(&rule["expr"]), minutes).await;
        let mut shoots: Vec<_> =
            found.iter().map(|series| text(&series["metric"]["object_namespace"]).into()).collect();
        shoots.sort();
        shoots
    }
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver, helm and prometheus; run by make test"]
async fn alerts_name_the_shoot_and_each_panel_has_data() {
    let seed = &Seed::start().await;
    let mut operator = seed.operator(&[]).await;
    let (shoots, locked_out) = (Shoots::broken(seed).await, Case::new(seed, "keystone").await);
    operator.stop().await;
    backdate(&shoots.over_quota).await;
    locked_out.sim().inject(Fault::new(Effect::html(503)));
    locked_out.deploy().await;
    let mut operator = seed.operator(&[]).await;
    let listening = operator.logged("listening").into_iter().find(|line| line["endpoint"] == "metrics").unwrap();
    let prometheus = Prometheus::scraping(text(&listening["address"])).await;

    wait_until("an alert fires", async || !prometheus.alerts("RootstockShootIsFailing").await.is_empty()).await;
    let alerts = prometheus.alerts("RootstockShootIsFailing").await;
    let [alert] = &alerts[..] else { panic!("only one has failed for long: {alerts:#?}") };
    assert_eq!([&alert["state"], &alert["labels"]["shoot"]], ["firing", "shoot--test--new"]);
    let summary = text(&alert["annotations"]["summary"]);
    assert!(summary.starts_with("Create of the infrastructure of shoot--test--new has been failing for "), "{summary}");
    assert!(summary.ends_with("with the code ERR_INFRA_QUOTA_EXCEEDED."), "{summary}");

    let failing = ["shoot--test--db", "shoot--test--keystone", "shoot--test--new"];
    wait_until("all would fire", async || prometheus.shoots_alerted("RootstockShootIsFailing", 31).await == failing)
        .await;
    assert_eq!(prometheus.shoots_alerted("RootstockShootIsStuckInDeletion", 0).await, [""; 0]);
    assert_eq!(prometheus.shoots_alerted("RootstockShootIsStuckInDeletion", 31).await, ["shoot--test--old"]);

    // A retry comes later each time, so the two clouds that are down are asked afresh.
    wait_until("two failing services are two alerts", async || {
        for case in [&shoots.in_outage, &locked_out] {
            case.gardenlet.request("reconcile").await;
        }
        prometheus.alerts("RootstockCloudIsFailing").await.len() == 2
    })
    .await;
    let rules = prometheus.get("rules", &[]).await["groups"][0]["rules"].take();
    assert!(rules.as_array().unwrap().iter().all(|rule| rule["health"] == "ok"), "{rules:#}");

    let dashboard: Value = serde_json::from_str(DASHBOARD).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    for (panel, target) in
        panels.flat_map(|panel| panel["targets"].as_array().unwrap().iter().map(move |it| (panel, it)))
    {
        let expression = text(&target["expr"]).replace("$__rate_interval", "4m");
        wait_until(&format!("{} has data", panel["title"]), async || {
            !prometheus.query(&expression, 0).await.is_empty()
        })
        .await;
        let labels = prometheus.query(&expression, 0).await[0]["metric"].take();
        let legend = target["legendFormat"].as_str().unwrap_or_default().split("{{").skip(1);
        let legend = legend.map(|rest| rest.split_once("}}").unwrap().0);
        let columns = panel["transformations"][0]["options"]["renameByName"].as_object().into_iter().flatten();
        for name in legend.chain(columns.map(|(name, _)| name.as_str())).filter(|name| *name != "Value") {
            assert!(labels[name].is_string(), "{} shows {name}, and gets {labels}", panel["title"]);
        }
    }

    shoots.mend().await;
    wait_until("the alert ends", async || prometheus.alerts("RootstockShootIsFailing").await.is_empty()).await;
    operator.stop().await;
}
