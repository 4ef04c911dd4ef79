//! How failures are reported and retried.

mod broken_shoots;

use rootstock::sim::{Effect, Fault, Service};
use serde_json::{Value, json};

use super::case::{Case, together};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::{OPERATION, last_operation};
use crate::support::operator::Operator;
use crate::support::seed::Seed;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn failures_are_reported_with_codes_and_retried() {
    let seed = &Seed::start().await;
    let mut operator = seed.operator(&[]).await;
    together![
        a_wrong_password(seed),
        a_mended_secret_cuts_the_wait_short(seed, &operator),
        a_mended_url_lets_a_deletion_go_on(seed, &operator),
        a_missing_pool(seed),
        a_full_quota(seed),
        an_outage(seed),
        a_missing_secret(seed),
        a_new_request_clears_the_old_error(seed),
        a_deletion_needs_no_valid_config(seed),
        a_failing_restore_does_not_wake_itself(seed, &operator),
        delays_grow_until_a_new_request(seed, &operator),
    ];
    assert!(operator.metric("errors_total", &[r#"code="ERR_INFRA_QUOTA_EXCEEDED""#]).await >= 1.0);
    assert!(operator.metric("operations_total", &[r#"operation="Restore""#, r#"result="failed""#]).await >= 1.0);
    operator.stop().await;
}

async fn a_wrong_password(seed: &Seed) {
    let mut case = Case::new(seed, "password").await;
    case.shoot.secret["password"] = "not-the-right-one".into();
    assert_create_fails(&case, json!(["ERR_INFRA_UNAUTHENTICATED"]), "401").await;
    case.shoot.secret["password"] = case.tenant.password.clone().into();
    case.gardenlet.prepare(&case.shoot).await;
    assert_recovers(&case).await;
}

/// The next retry is further off than a test waits, so only the change of the Secret can explain a recovery.
async fn wait_for_long_delays(operator: &Operator, case: &Case<'_>, count: usize) {
    let long = || delays(operator, case).into_iter().filter(|delay| *delay > 280.0).count();
    wait_until("the next try is minutes away", async || long() >= count).await;
}

async fn a_mended_secret_cuts_the_wait_short(seed: &Seed, operator: &Operator) {
    let mut case = Case::new(seed, "mended").await;
    case.shoot.secret["password"] = "a-wrong-one".into();
    let tried =
        format!(r#"tried user "{}" in domain "Default", project "{}" in"#, case.tenant.username, case.tenant.project);
    assert_create_fails(&case, json!(["ERR_INFRA_UNAUTHENTICATED"]), &tried).await;
    wait_for_long_delays(operator, &case, 1).await;
    case.shoot.secret["password"] = "another-wrong-one".into();
    case.gardenlet.prepare(&case.shoot).await;
    wait_for_long_delays(operator, &case, 2).await;
    assert_eq!(case.sim().requests().len(), 2, "each password is tried once");

    case.shoot.secret["password"] = case.tenant.password.clone().into();
    case.gardenlet.prepare(&case.shoot).await;
    assert_recovers(&case).await;
    let noticed = operator.logged("its Secret has changed");
    assert_eq!(noticed.iter().filter(|line| line["namespace"] == case.shoot.name).count(), 2);
}

/// A failure that does not point at the Secret, since a wrong URL looks the same.
async fn a_mended_url_lets_a_deletion_go_on(seed: &Seed, operator: &Operator) {
    let mut case = Case::created(seed, "moved-keystone").await;
    let other = Case::new(seed, "other-keystone").await;
    other.sim().inject(Fault::new(Effect::retry_after(429, 86_400)));
    let right = std::mem::replace(&mut case.shoot.secret["authURL"], other.tenant.auth_url.clone().into());
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.request_deletion().await;
    wait_for_long_delays(operator, &case, 1).await;
    case.shoot.secret["authURL"] = right;
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.gone().await;
}

async fn a_missing_pool(seed: &Seed) {
    let mut case = Case::new(seed, "pool").await;
    case.shoot.config["floatingPoolName"] = "elsewhere".into();
    assert_create_fails(&case, json!(["ERR_CONFIGURATION_PROBLEM"]), "floatingPoolName").await;
    assert_eq!(case.writes(), []);
    case.sim().ensure_external_network(&case.shoot.region, "elsewhere").unwrap();
    assert_recovers(&case).await;
}

async fn a_full_quota(seed: &Seed) {
    let case = Case::new(seed, "quota").await;
    let (admin, path) = (case.cloud.admin().await, format!("/quotas/{}", case.tenant.project_id));
    admin.put(Service::Neutron, &path, json!({"quota": {"router": 0}})).await;
    let status = assert_create_fails(&case, json!(["ERR_INFRA_QUOTA_EXCEEDED"]), "router").await;
    assert_eq!(status["state"]["data"]["Network"], case.tenant.id_of("network", &case.shoot.name).await);
    admin.put(Service::Neutron, &path, json!({"quota": {"router": 1}})).await;
    assert_recovers(&case).await;
}

async fn an_outage(seed: &Seed) {
    let case = Case::new(seed, "outage").await;
    case.sim().inject(Fault::new(Effect::html(503)).service(Service::Neutron));
    assert_create_fails(&case, json!(["ERR_RETRYABLE_INFRA_DEPENDENCIES"]), "503").await;
    case.sim().clear_faults();
    assert_recovers(&case).await;
}

async fn a_missing_secret(seed: &Seed) {
    let case = Case::new(seed, "secret").await;
    case.gardenlet.apply_namespace().await;
    seed.server.apply(&case.shoot.cluster_manifest()).await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("reconcile")).await;
    assert_error(&case.gardenlet.error().await, "Create", Value::Null, "Secret shoot--test--secret/cloudprovider");
    case.gardenlet.prepare(&case.shoot).await;
    assert_recovers(&case).await;
}

async fn a_new_request_clears_the_old_error(seed: &Seed) {
    let case = Case::created(seed, "cleared").await;
    stay_away(&case);
    case.deploy().await;
    case.gardenlet.error().await;
    let history = case.gardenlet.watch().await;
    case.sim().clear_faults();
    case.reconcile().await;
    let steps = history.steps().await;
    assert_eq!(steps[2..], ["finalizer Reconcile/Processing", "finalizer Reconcile/Succeeded"]);

    stay_away(&case);
    case.deploy().await;
    case.gardenlet.error().await;
    let history = case.gardenlet.watch().await;
    case.sim().clear_faults();
    case.gardenlet.delete().await;
    let steps = history.steps().await;
    assert_eq!(steps[2..], ["deleting finalizer Delete/Processing", "deleting finalizer Delete/Succeeded", "gone"]);
}

async fn a_deletion_needs_no_valid_config(seed: &Seed) {
    let mut case = Case::created(seed, "invalid").await;
    case.shoot.config["floatingPoolNme"] = "public".into();
    case.deploy().await;
    let status = case.gardenlet.error().await;
    assert_error(&status, "Reconcile", json!(["ERR_CONFIGURATION_PROBLEM"]), "floatingPoolNme");
    assert!(status["providerStatus"].is_object() && status["observedGeneration"] == 2, "{status}");
    case.gardenlet.delete().await;
    assert_eq!(case.tenant.census().await, "");
}

async fn a_failing_restore_does_not_wake_itself(seed: &Seed, operator: &Operator) {
    let case = Case::new(seed, "restore").await;
    stay_away(&case);
    case.gardenlet.request_restore(&case.shoot, &Value::Null).await;
    assert_error(&case.gardenlet.error().await, "Restore", json!(["ERR_RETRYABLE_INFRA_DEPENDENCIES"]), "429");
    wait_until("the failure is logged", async || !delays(operator, &case).is_empty()).await;
    seed.settle().await;
    assert_eq!(operator.logged_for(&case.shoot.name, "started").len(), 1);
    assert_eq!(case.gardenlet.object().await["metadata"]["annotations"][OPERATION], "restore");
    assert_eq!(delays(operator, &case), [300.0], "the cloud's wish counts, up to the longest delay");

    case.sim().clear_faults();
    case.gardenlet.request("restore").await;
    assert_eq!(last_operation(&case.gardenlet.ready().await), "Restore/Succeeded");
}

async fn delays_grow_until_a_new_request(seed: &Seed, operator: &Operator) {
    let mut case = Case::new(seed, "backoff").await;
    case.shoot.config["floatingPoolName"] = "elsewhere".into();
    case.deploy().await;
    wait_until("three runs have failed", async || delays(operator, &case).len() >= 3).await;
    for (delay, most) in delays(operator, &case).into_iter().zip([1.0, 2.0, 4.0]) {
        assert!(delay > most / 2.0 && delay <= most, "{delay} for {most}");
    }

    case.shoot.config["floatingPoolName"] = "nowhere".into();
    case.deploy().await;
    let is_new = |line: &Value| text(&line["error"]).contains("nowhere");
    let first_new = || operator.logged_for(&case.shoot.name, "failed").iter().position(is_new);
    wait_until("the new request has failed", async || first_new().is_some()).await;
    // A retry that was under way when the request came counts as the first failure.
    assert!(delays(operator, &case)[first_new().unwrap()] <= 2.0, "{:?}", delays(operator, &case));
}

/// Makes runs fail, with no retry for as long as a test lasts.
fn stay_away(case: &Case<'_>) {
    case.sim().inject(Fault::new(Effect::retry_after(429, 86_400)).service(Service::Neutron));
}

/// The delay, in seconds, that the operator chose after each failure.
fn delays(operator: &Operator, case: &Case<'_>) -> Vec<f64> {
    let seconds = |line: &Value| humantime::parse_duration(text(&line["again_in"])).unwrap().as_secs_f64();
    operator.logged_for(&case.shoot.name, "failed").iter().map(seconds).collect()
}

async fn assert_create_fails(case: &Case<'_>, codes: Value, words: &str) -> Value {
    case.deploy().await;
    let status = case.gardenlet.error().await;
    assert_error(&status, "Create", codes, words);
    assert_eq!(status["observedGeneration"], 1);
    let is_told = |event: &String| event.starts_with("Warning InfrastructureReconciliation") && event.contains(words);
    wait_until("an event tells of the error", async || case.gardenlet.events().await.iter().any(is_told)).await;
    status
}

#[track_caller]
fn assert_error(status: &Value, operation: &str, codes: Value, words: &str) {
    let error = &status["lastError"];
    assert_eq!(last_operation(status), format!("{operation}/Error"));
    assert_eq!(error["codes"], codes, "{error}");
    assert_eq!(error["description"], status["lastOperation"]["description"]);
    assert!(text(&error["description"]).contains(words) && error["lastUpdateTime"].is_string(), "{error}");
}

/// With no new request. Readiness includes that `lastError` is gone.
async fn assert_recovers(case: &Case<'_>) {
    assert_eq!(last_operation(&case.gardenlet.ready().await), "Create/Succeeded");
}
