//! Shoots go from upstream's controller to Rootstock and back, and the other way round.

use serde_json::{Value, json};

use super::upstream::Upstream;
use super::{make_dual_stack_with_shares, operation};
use crate::neighbours::ids;
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::operator::Operator;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

/// Upstream lists a router's addresses in Neutron's order, which is arbitrary. Go reads no `cidr` as an empty one.
fn as_read(mut status: Value) -> Value {
    for list in ["/egressCIDRs", "/providerStatus/networks/router/externalFixedIP"] {
        status.pointer_mut(list).unwrap().as_array_mut().unwrap().sort_by_key(Value::to_string);
    }
    let networks = &mut status["providerStatus"]["networks"];
    let first = networks["router"]["ip"].take();
    assert!(networks["router"]["externalFixedIP"].as_array().unwrap().contains(&first), "{first}");
    for subnet in networks["subnets"].as_array_mut().unwrap() {
        subnet.as_object_mut().unwrap().entry("cidr").or_insert("".into());
    }
    status
}

/// A seed with a plain shoot, a rich one, and one in a user's network. Each has a project.
struct Shoots {
    seed: Seed,
    all: Vec<(Tenant, Shoot)>,
    _cloud: TestCloud,
}

impl Shoots {
    async fn new() -> Self {
        let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::start());
        let mut all = Vec::new();
        for layout in ["plain", "rich", "given"] {
            let tenant = cloud.project(&[]).await;
            let mut shoot = Shoot::named(&tenant, &format!("shoot--test--{layout}"));
            if layout == "rich" {
                make_dual_stack_with_shares(&mut shoot);
            } else if layout == "given" {
                shoot.config["networks"]["id"] = tenant.make("network", json!({"name": "mine"})).await.into();
                shoot.config["networks"]["router"] = json!({"id": tenant.make_router("mine").await});
            }
            all.push((tenant, shoot));
        }
        Self { seed, all, _cloud: cloud }
    }

    async fn run(&mut self, verb: &str) {
        futures::future::join_all(self.all.iter_mut().map(|(_, shoot)| operation(&self.seed, verb, shoot))).await;
    }

    async fn ids(&self) -> Vec<Vec<String>> {
        futures::future::join_all(self.all.iter().map(|(tenant, _)| ids(tenant))).await
    }

    /// What gardenlet and upstream's other controllers read.
    fn results(&self) -> Value {
        let fields = ["providerStatus", "egressCIDRs", "networking", "nodesCIDR"];
        self.all
            .iter()
            .map(|(_, shoot)| as_read(shoot.status.clone()))
            .map(|it| json!(fields.map(|field| &it[field])))
            .collect()
    }

    /// The controller that has just started reconciles, and then applies a change. Neither replaces anything.
    async fn take_over_and_change(&mut self, name_server: &str) {
        let (ids, results) = (self.ids().await, self.results());
        self.run("deploy").await;
        assert_eq!(json_patch::diff(&results, &self.results()).to_string(), "[]", "from {results}");
        self.all.iter_mut().for_each(|(_, shoot)| shoot.profile["dnsServers"] = json!([name_server]));
        self.run("deploy").await;
        for (tenant, shoot) in &self.all {
            assert_eq!(tenant.show("subnet", &shoot.subnet_id()).await["dns_nameservers"], json!([name_server]));
        }
        assert_eq!(self.ids().await, ids);
    }

    /// No pod shows upstream's release here.
    async fn rootstock(&self) -> Operator {
        self.seed.operator(&["--provider-status-version=v1.55"]).await
    }

    async fn assert_previewed_as_fine(&self) {
        let mut command = rootstock();
        command.args(["plan", "-A", "-o", "json", "--kubeconfig"]).arg(self.seed.server.admin_kubeconfig());
        let report = Run::of(&mut command).await.succeeded().json();
        assert_eq!(report["items"].as_array().unwrap().len(), self.all.len());
        for item in report["items"].as_array().unwrap() {
            assert_eq!((&item["blocksHandBack"], &item["warnings"]), (&json!([]), &json!([])), "{item}");
            assert!(item["changes"].as_array().unwrap().iter().all(|change| change["action"] == "update"), "{item}");
        }
    }
}

#[tokio::test]
#[ignore = "needs upstream's controller; run by make test-neighbours"]
async fn from_upstream_and_back() {
    let mut shoots = Shoots::new().await;
    let (before, upstream) = (shoots.ids().await, Upstream::start(&shoots.seed, "infrastructure"));
    shoots.run("deploy").await;
    shoots.assert_previewed_as_fine().await;
    drop(upstream);

    let mut ours = shoots.rootstock().await;
    shoots.take_over_and_change("192.0.2.1").await;
    let events = shoots.seed.gardenlet(&shoots.all[0].1).events().await;
    assert!(events.iter().any(|event| event.contains("InfrastructureHeldBack")), "{events:#?}");
    shoots.assert_previewed_as_fine().await;
    ours.stop().await;

    let _upstream = Upstream::start(&shoots.seed, "infrastructure");
    shoots.take_over_and_change("192.0.2.2").await;
    shoots.run("destroy").await;
    assert_eq!(shoots.ids().await, before);
}

#[tokio::test]
#[ignore = "needs upstream's controller; run by make test-neighbours"]
async fn to_upstream_and_back() {
    let mut shoots = Shoots::new().await;
    let (before, mut ours) = (shoots.ids().await, shoots.rootstock().await);
    shoots.run("deploy").await;
    shoots.assert_previewed_as_fine().await;
    ours.stop().await;

    let upstream = Upstream::start(&shoots.seed, "infrastructure");
    shoots.take_over_and_change("192.0.2.1").await;
    drop(upstream);

    let _ours = shoots.rootstock().await;
    shoots.take_over_and_change("192.0.2.2").await;
    shoots.run("destroy").await;
    assert_eq!(shoots.ids().await, before);
}
