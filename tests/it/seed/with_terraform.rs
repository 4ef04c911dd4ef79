//! The controller while the real Terraform program runs, or cannot.

use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH, together};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::last_operation;
use crate::support::operator::Operator;
use crate::support::seed::Seed;
use crate::support::shoot::{USE_FLOW, backend_of, tfstate_of};

const RECORDED: [(&str, &str); 4] =
    [("Router", "routers"), ("Network", "networks"), ("Subnet", "subnets"), ("SecurityGroup", "security_groups")];

/// Each class has an operator of its own, so that three can be stopped and started side by side.
#[tokio::test]
#[ignore = "needs etcd, kube-apiserver, helm, tofu and terraform; run by make test"]
async fn an_apply_is_followed_queued_and_cut_short() {
    let mut seed = Seed::start().await;
    // The flag takes a list, so a later one would only add to the chart's.
    seed.chart.args.retain(|arg| !arg.starts_with("--extension-classes="));
    let seed = &seed;
    together!(one_run_at_a_time(seed, "shoot"), sigterm_in_mid_apply(seed, "seed"), async {
        Box::pin(a_missing_program(seed, "garden")).await;
        Box::pin(sigkill_in_mid_apply(seed, "garden")).await;
    });
}

/// Its apply pauses twice, so that something can happen meanwhile.
async fn slow_case<'a>(seed: &'a Seed, name: &str) -> Case<'a> {
    let case = Case::new(seed, name).await;
    for (method, path) in [("POST", "/subnets"), ("PUT", "/add_router_interface")] {
        case.sim().inject(Fault::new(Effect::retry_after(429, 5)).method(method).path_contains(path).times(1));
    }
    case
}

async fn one_run_at_a_time(seed: &Seed, class: &str) {
    let mut operator = operator(seed, class, &["--terraform-bin=tofu", "--terraform-max-concurrent-runs=1"]).await;
    let (first, second) = (slow_case(seed, "first").await, slow_case(seed, "second").await);
    let history = first.gardenlet.watch().await;
    deploy(&first, class).await;
    wait_until("the first apply writes", async || !first.writes().is_empty()).await;
    deploy(&second, class).await;
    let is_queued = |it: &Value| it["status"]["lastOperation"]["description"].to_string().contains("a free runner");
    second.gardenlet.wait_for("is queued", is_queued).await;
    wait_until("the second apply writes", async || !second.writes().is_empty()).await;
    assert_eq!(first.tenant.census().await, ONE_OF_EACH);

    deletion_during_the_first_apply_leaves_nothing(&second).await;
    assert_all_recorded(&first, &first.gardenlet.ready().await).await;
    assert_ids_and_progress_grew(&history.versions().await);
    operator.stop().await;
}

async fn deletion_during_the_first_apply_leaves_nothing(case: &Case<'_>) {
    let history = case.gardenlet.watch().await;
    case.gardenlet.delete().await;
    let steps = history.steps().await;
    assert!(steps.contains(&"deleting finalizer Create/Processing".into()), "{steps:?}");
    assert_eq!(case.tenant.census().await, "");
}

fn assert_ids_and_progress_grew(versions: &[Value]) {
    let running = versions.iter().map(|it| &it["status"]).filter(|it| last_operation(it) == "Create/Processing");
    let count = |status| RECORDED.iter().filter(|(key, _)| record(status)[key].is_string()).count();
    let mut counts: Vec<_> = running.clone().map(count).collect();
    counts.dedup();
    assert_eq!(counts, [0, 1, 2, 3, 4]);
    let mut progress: Vec<_> = running.map(|status| status["lastOperation"]["progress"].as_u64().unwrap()).collect();
    progress.dedup();
    assert!(progress.len() >= 3 && progress.is_sorted() && progress.last() < Some(&100), "{progress:?}");
}

async fn sigterm_in_mid_apply(seed: &Seed, class: &str) {
    let (mut first, case) =
        (operator(seed, class, &["--terraform-bin=terraform"]).await, slow_case(seed, "term").await);
    deploy(&case, class).await;
    case.gardenlet.wait_for("has a network", |it| record(&it["status"])["Network"].is_string()).await;
    first.stop().await;

    let (status, made) = (case.gardenlet.status().await, case.tenant.snapshot().await);
    assert_eq!((last_operation(&status).as_str(), &status["lastError"]), ("Create/Processing", &Value::Null));
    assert_ne!(case.tenant.census().await, ONE_OF_EACH);
    let resources = tfstate_of(&status["state"])["resources"].to_string();
    assert!(resources.contains(text(&made["networks"][0]["id"])), "{resources}");
    finish(&case, class, "--terraform-bin=terraform").await;
}

/// The router is made, and no state will ever hear of it.
async fn sigkill_in_mid_apply(seed: &Seed, class: &str) {
    let (mut first, case) = (operator(seed, class, &["--terraform-bin=tofu"]).await, Case::new(seed, "kill").await);
    case.sim().inject(Fault::new(Effect::ActThenHang).method("POST").path_contains("/routers").times(1));
    deploy(&case, class).await;
    wait_until("the router is made", async || case.writes().iter().any(|write| write.path.ends_with("/routers"))).await;
    first.kill().await;
    assert_eq!(record(&case.gardenlet.status().await)["Router"], Value::Null);
    finish(&case, class, "--terraform-bin=tofu").await;
}

async fn a_missing_program(seed: &Seed, class: &str) {
    let mut operator = operator(seed, class, &["--terraform-bin=no-such-program"]).await;
    let case = Case::new(seed, "missing").await;
    deploy(&case, class).await;
    let error = case.gardenlet.error().await["lastError"].take();
    for words in ["no-such-program", "install OpenTofu or Terraform", &format!("{USE_FLOW}=true")] {
        assert!(text(&error["description"]).contains(words), "{error}");
    }
    assert_eq!((&error["codes"], case.writes()), (&Value::Null, vec![]));

    case.gardenlet.annotate(json!({USE_FLOW: "true"})).await;
    case.gardenlet.request("reconcile").await;
    assert_eq!(backend_of(&case.gardenlet.ready().await), "flow");
    operator.stop().await;
}

async fn finish(case: &Case<'_>, class: &str, program: &str) {
    let mut successor = operator(case.seed, class, &[program]).await;
    let status = case.gardenlet.ready().await;
    assert_eq!(last_operation(&status), "Create/Succeeded");
    assert_all_recorded(case, &status).await;
    successor.stop().await;
}

async fn assert_all_recorded(case: &Case<'_>, status: &Value) {
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    let made = case.tenant.snapshot().await;
    for (key, kind) in RECORDED {
        assert_eq!(record(status)[key], made[kind][0]["id"], "{key}");
    }
}

async fn operator(seed: &Seed, class: &str, args: &[&str]) -> Operator {
    seed.operator(&[&["--leader-election=false", &format!("--extension-classes={class}")], args].concat()).await
}

async fn deploy(case: &Case<'_>, class: &str) {
    let mut manifest = case.shoot.infrastructure_manifest();
    manifest["spec"]["class"] = class.into();
    manifest["metadata"]["annotations"][USE_FLOW] = "false".into();
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(manifest, Some("reconcile")).await;
}

/// The IDs that Rootstock keeps in an output of the tfstate.
fn record(status: &Value) -> Value {
    let tfstate = tfstate_of(&status["state"]);
    tfstate["outputs"]["rootstock"]["value"].as_str().map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
}
