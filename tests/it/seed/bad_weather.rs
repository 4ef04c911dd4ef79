//! Clouds and objects that misbehave, side by side on one operator.

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::{Api, Client};
use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH, together};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::last_operation;
use crate::support::operator::Operator;
use crate::support::seed::Seed;

const RETRYABLE: &str = "ERR_RETRYABLE_INFRA_DEPENDENCIES";

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn trouble_stays_with_its_shoot_and_passes() {
    let seed = &Seed::start().await;
    // These are there first, so that they are in the operator's first list.
    let (undecodable, unknown) = (with_status(seed, "undecodable", FAR_FUTURE), with_status(seed, "unknown", PAST));
    let (undecodable, unknown) = tokio::join!(undecodable, unknown);
    let mut operator = seed.operator(&[]).await;
    together!(
        healthy_shoots_pass_a_hanging_cloud(seed),
        a_dead_cloud_is_retried(seed),
        an_undecodable_object_is_reported(&undecodable, &operator),
        async { assert_eq!(last_operation(&unknown.gardenlet.ready().await), "Reconcile/Succeeded") },
        a_quarter_of_the_requests_fail(seed),
        a_refused_state_stops_creation(seed),
    );
    // It is still waiting for the cloud that hangs.
    operator.kill().await;
}

const PAST: &str = "2024-01-01T00:00:00Z";
/// The API server takes it, and it is beyond the last day that our time library has.
const FAR_FUTURE: &str = "9999-12-31T23:59:59Z";

/// Its last operation has a type and a state that no Gardener has yet.
async fn with_status<'a>(seed: &'a Seed, name: &str, time: &str) -> Case<'a> {
    let case = Case::new(seed, name).await;
    case.deploy().await;
    let last =
        json!({"type": "Defragment", "state": "Paused", "progress": 1, "description": "", "lastUpdateTime": time});
    case.gardenlet.patch_status(json!({"lastOperation": last})).await;
    case
}

async fn an_undecodable_object_is_reported(case: &Case<'_>, operator: &Operator) {
    wait_until("it is logged", async || !operator.logged_for(&case.shoot.name, "failed").is_empty()).await;
    let is_told =
        |event: &String| event.starts_with("Warning InfrastructureUnreadable") && event.contains("lastUpdateTime");
    wait_until("an event names the field", async || case.gardenlet.events().await.iter().any(is_told)).await;
    // The error in its status has replaced the time that could not be read.
    case.gardenlet.ready().await;
}

async fn healthy_shoots_pass_a_hanging_cloud(seed: &Seed) {
    let hanging = Case::new(seed, "hanging").await;
    hanging.sim().inject(Fault::new(Effect::Hang));
    hanging.deploy().await;
    wait_until("the cloud hangs", async || !hanging.sim().requests().is_empty()).await;
    for case in futures::future::join_all(["one", "two", "three"].map(|name| Case::created(seed, name))).await {
        assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    }
    let status = hanging.gardenlet.status().await;
    assert_eq!((last_operation(&status).as_str(), &status["lastError"]), ("Create/Processing", &Value::Null));
}

async fn a_dead_cloud_is_retried(seed: &Seed) {
    let mut case = Case::new(seed, "dead").await;
    // Bound but not listening: connections are refused, and no other test can be given the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    case.shoot.secret["authURL"] = format!("http://{}/v3", closed.local_addr().unwrap()).into();
    case.deploy().await;
    assert_eq!(case.gardenlet.error().await["lastError"]["codes"], json!([RETRYABLE]));
    case.shoot.secret["authURL"] = case.tenant.auth_url.clone().into();
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.ready().await;
}

async fn a_quarter_of_the_requests_fail(seed: &Seed) {
    let case = Case::new(seed, "flaky").await;
    // The second strikes a seventh of what the first leaves, which makes an eighth each.
    case.sim().inject(Fault::new(Effect::status(429)).rate(1.0 / 8.0, 1));
    case.sim().inject(Fault::new(Effect::html(503)).rate(1.0 / 7.0, 2));
    let history = case.gardenlet.watch().await;
    case.reconcile().await;
    case.sim().clear_faults();
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    for status in [429, 503] {
        assert!(case.sim().requests().iter().any(|request| request.status == status), "no {status}");
    }
    for version in history.versions().await {
        let codes = &version["status"]["lastError"]["codes"];
        assert!(codes.is_null() || *codes == json!([RETRYABLE]), "{version}");
    }
}

async fn a_refused_state_stops_creation(seed: &Seed) {
    let case = Case::new(seed, "refused").await;
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("wait-for-state")).await;
    refuse_networks_in_the_state(&case, true).await;
    let history = case.gardenlet.watch().await;
    case.gardenlet.request("reconcile").await;
    let has_failed_twice = async || history.steps().await.iter().filter(|it| it.contains("Create/Error")).count() >= 2;
    wait_until("a retry has failed too", has_failed_twice).await;
    let error = case.gardenlet.error().await["lastError"].take();
    assert!(text(&error["description"]).contains("could not be saved") && error["codes"].is_null(), "{error}");
    let made = case.tenant.snapshot().await;
    assert_eq!((made["networks"].as_array().unwrap().len(), &made["subnets"]), (1, &json!([])));

    refuse_networks_in_the_state(&case, false).await;
    let status = case.gardenlet.ready().await;
    assert_eq!(status["state"]["data"]["Network"], made["networks"][0]["id"]);
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
}

/// Returns once the API server goes by it.
async fn refuse_networks_in_the_state(case: &Case<'_>, refuses: bool) {
    let (server, namespace) = (&case.seed.server, &case.shoot.name);
    let object = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "no-state"}, "spec": spec});
    let rule = json!({
        "apiGroups": ["extensions.gardener.cloud"],
        "apiVersions": ["*"],
        "operations": ["UPDATE"],
        "resources": ["infrastructures/status"],
    });
    let expression = format!(
        "!({refuses} && request.namespace == '{namespace}' && object.?status.?state.?data.?Network.hasValue())"
    );
    let policy = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": expression}]});
    server.apply(&object("ValidatingAdmissionPolicy", policy)).await;
    let binding = json!({"policyName": "no-state", "validationActions": ["Deny"]});
    server.apply(&object("ValidatingAdmissionPolicyBinding", binding)).await;
    wait_until("the policy holds", async || takes_a_network(server.client(), namespace).await != refuses).await;
}

async fn takes_a_network(client: Client, namespace: &str) -> bool {
    let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("extensions.gardener.cloud", "v1alpha1", "Infrastructure"));
    let api = Api::<DynamicObject>::namespaced_with(client, namespace, &kind);
    let patch = Patch::Merge(json!({"status": {"state": {"data": {"Network": "any"}}}}));
    api.patch_status("infra", &PatchParams::default().dry_run(), &patch).await.is_ok()
}
