//! Which shoots are broken, and why: in `rootstock status`, events, metrics, alerts and the dashboard.

mod with_prometheus;

use k8s_openapi::api::core::v1::Event;
use kube::Api;
use rootstock::sim::{Effect, Fault, Service};
use serde_json::{Value, json};

use crate::seed::case::Case;
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::how_to::HowTo;
use crate::support::operator::Operator;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;

const LONG_AGO: &str = "2026-01-01T10:00:00Z";

struct Shoots<'a> {
    healthy: Case<'a>,
    /// Its Shoot has failed.
    over_quota: Case<'a>,
    in_outage: Case<'a>,
    /// A port is in the way of its deletion.
    leaving: Case<'a>,
    port: String,
}

impl<'a> Shoots<'a> {
    async fn broken(seed: &'a Seed) -> Self {
        let (healthy, in_outage, leaving, over_quota) = tokio::join!(
            Box::pin(Case::created(seed, "web")),
            Box::pin(Case::created(seed, "db")),
            Box::pin(Case::created(seed, "old")),
            Box::pin(Case::new(seed, "new")),
        );
        set_router_quota(&over_quota, 0).await;
        over_quota.deploy().await;
        in_outage.sim().inject(Fault::new(Effect::html(503)).service(Service::Neutron));
        in_outage.deploy().await;
        let network = leaving.tenant.id_of("network", &leaving.shoot.name).await;
        let fields = json!({"network_id": network, "name": "forgotten"});
        let port = text(&leaving.tenant.create(Service::Neutron, "/ports", "port", fields).await["id"]).into();
        leaving.gardenlet.request_deletion().await;
        for case in [&over_quota, &in_outage, &leaving] {
            case.gardenlet.error().await;
        }
        Self { healthy, over_quota, in_outage, leaving, port }
    }

    fn all(&self) -> [&Case<'a>; 4] {
        [&self.healthy, &self.over_quota, &self.in_outage, &self.leaving]
    }

    async fn mend(&self) {
        set_router_quota(&self.over_quota, 1).await;
        self.in_outage.sim().clear_faults();
        self.leaving.tenant.delete(Service::Neutron, &format!("/ports/{}", self.port)).await;
        for case in [&self.over_quota, &self.in_outage] {
            case.gardenlet.patch_cluster(json!({"shoot": {"status": {"lastOperation": null}}})).await;
            assert_eq!(case.reconcile().await["conditions"], Value::Null);
        }
        // A change of the Secret cuts the wait short, and does no harm if a retry has been quicker.
        let mut secret = self.leaving.shoot.secret_manifest();
        secret["stringData"]["insecure"] = "false".into();
        self.leaving.seed.server.apply(&secret).await;
        self.leaving.gardenlet.gone().await;
    }
}

async fn set_router_quota(case: &Case<'_>, limit: u8) {
    let path = format!("/quotas/{}", case.tenant.project_id);
    case.cloud.admin().await.put(Service::Neutron, &path, json!({"quota": {"router": limit}})).await;
}

/// Only while no operator runs.
async fn backdate(case: &Case<'_>) {
    let mut conditions = case.gardenlet.status().await["conditions"].take();
    conditions[0]["lastTransitionTime"] = LONG_AGO.into();
    case.gardenlet.patch_status(json!({"conditions": conditions})).await;
}

/// How often each has come, through the API that kubectl reads.
async fn warnings(case: &Case<'_>) -> Vec<i32> {
    let api = Api::<Event>::namespaced(case.seed.server.client(), &case.shoot.name);
    let all = api.list(&Default::default()).await.unwrap().items.into_iter();
    let warnings = all.filter(|event| event.type_.as_deref() == Some("Warning"));
    warnings.map(|event| event.series.and_then(|series| series.count).unwrap_or(1)).collect()
}

async fn assert_one_warning(case: &Case<'_>, count: i32) {
    wait_until("it has failed again", async || warnings(case).await.iter().sum::<i32>() >= count).await;
    assert_eq!(warnings(case).await.len(), 1, "{:#?}", case.gardenlet.events().await);
}

async fn wait_for_counts(operator: &Operator, expected: [f64; 2]) {
    let counts = async || {
        [operator.metric("objects_failing", &[]).await, operator.metric("objects_stuck_in_deletion", &[]).await]
    };
    wait_until(&format!("the counts are {expected:?}"), async || counts().await == expected).await;
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn one_command_says_what_is_broken_since_when_and_why() {
    let seed = &Seed::start().await;
    let status = async |args: &[&str]| {
        Run::of(rootstock().arg("status").args(args).env("KUBECONFIG", seed.server.admin_kubeconfig())).await
    };
    assert_eq!(status(&["--exit-code"]).await.succeeded().stdout, "No shoots found.\n");
    status(&["-n", "typo"]).await.failed(&["namespace typo has no Infrastructure"]);

    let mut operator = seed.operator(&[]).await;
    let shoots = Shoots::broken(seed).await;
    for case in [&shoots.over_quota, &shoots.in_outage, &shoots.leaving] {
        assert_one_warning(case, 3).await;
    }
    operator.stop().await;
    let report = status(&["-o", "json"]).await.succeeded().json();
    assert!(text(&report["blockers"][0]).starts_with("No Rootstock is at work"), "{report}");

    // A new process knows nothing but what the objects say, and does not run the failed Shoot at all.
    shoots
        .over_quota
        .gardenlet
        .patch_cluster(json!({"shoot": {"status": {"lastOperation": {"state": "Failed"}}}}))
        .await;
    backdate(&shoots.in_outage).await;
    let count = warnings(&shoots.in_outage).await[0];
    let mut operator = seed.operator(&[]).await;
    shoots.in_outage.gardenlet.request("reconcile").await;
    assert_one_warning(&shoots.in_outage, count + 2).await;
    wait_for_counts(&operator, [3.0, 1.0]).await;
    let since = operator.metric("object_failing_since_seconds", &["shoot--test--db", "ERR_RETRYABLE_INFRA"]).await;
    assert_eq!(since, LONG_AGO.parse::<k8s_openapi::jiff::Timestamp>().unwrap().as_second() as f64);
    assert!(!operator.get("/metrics").await.1.contains(&shoots.healthy.shoot.name));
    let mut page = HowTo::open("gardener/broken-shoots.md");
    page.kubeconfig(".kube/config", &[("seed-1", &seed.server)]);
    for words in ["status", "-n shoot--test--web", "-o json"] {
        page.next(words).await;
    }
    page.assert_finished();

    operator.stop().await;
    shoots.all().iter().for_each(|case| drop(case.sim().take_requests()));
    let run = status(&["-o", "json", "--exit-code"]).await;
    let (report, leaving) = (run.json(), shoots.leaving.gardenlet.object().await);
    assert!(shoots.all().iter().all(|case| case.sim().requests().is_empty()));
    assert_eq!((run.code, &report["shoots"], &report["broken"]), (Some(3), &json!(4), &json!(3)));
    let brief = |item: &Value| json!([item["shoot"], item["health"], item["operation"], item["codes"][0]]);
    assert_eq!(
        report["items"].as_array().unwrap().iter().map(brief).collect::<Value>(),
        json!([
            ["shoot--test--old", "StuckInDeletion", "Delete", "ERR_RETRYABLE_INFRA_DEPENDENCIES"],
            ["shoot--test--db", "Failing", "Reconcile", "ERR_RETRYABLE_INFRA_DEPENDENCIES"],
            ["shoot--test--new", "Failing", "Create", "ERR_INFRA_QUOTA_EXCEEDED"],
        ])
    );
    let items = &report["items"];
    assert_eq!([&items[0]["since"], &items[1]["since"]], [&leaving["metadata"]["deletionTimestamp"], &json!(LONG_AGO)]);
    assert!(
        text(&items[0]["blockedBy"][0]).contains(&shoots.port) && text(&items[1]["error"]).contains("503"),
        "{items}"
    );
    assert!(text(&items[2]["blockedBy"][0]).starts_with("the Shoot has failed"), "{items}");

    let mut operator = seed.operator(&[]).await;
    wait_for_counts(&operator, [3.0, 1.0]).await;
    shoots.mend().await;
    wait_for_counts(&operator, [0.0, 0.0]).await;
    assert!(!operator.get("/metrics").await.1.contains("shoot--"));
    assert_eq!(status(&["--exit-code"]).await.succeeded().stdout, "Broken shoots: 0 of 3.\n");
    operator.stop().await;
}
