//! The controller on a real API server, with upstream's CRDs and the chart's rights. Each system has a namespace.

mod cases;
mod rules;

use futures::future::join_all;
use serde_json::{Value, json};

use super::crds;
use crate::support::apiserver::{ApiServer, wait_until};
use crate::support::gardenlet::Secrets;
use crate::support::management::{Management, Space, cases};
use crate::support::operator::Operator;
use crate::support::starlingx::{BMC_PASSWORD, Rack, System, is_up, our_examples, upstreams_examples};

const HOST: &str = "Host";
const PROFILE: &str = "HostProfile";
const FINALIZER: &str = "host.finalizers.windriver.com";

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_examples_come_up_stay_quiet_and_follow_their_manifests() {
    let systems = [our_examples(), upstreams_examples()].concat();
    let (management, rack) = tokio::join!(management(), Rack::serve(&systems));
    rules::our_crds_hold_the_rules_of_upstreams_webhooks(&management.server).await;
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, "reconcilers: {host: {bmc: {httpsRequired: false}}}").unwrap();
    let flags = ["--host-quick-waits", "--host-config", config.path().to_str().unwrap()];

    let mut first = management.operator(&flags).await;
    join_all(systems.iter().map(|system| bring_up(&management, &rack, system))).await;
    for system in &systems {
        wait_for_event(&Space::new(&management, &system.name), system.hosts()[0], "InSync", "").await;
    }
    first.stop().await;

    let mut plan = crate::support::program::rootstock();
    plan.args(["plan", "-A", "--exit-code", "--kubeconfig"]).arg(management.server.admin_kubeconfig());
    let table = crate::support::program::Run::of(&mut plan).await.succeeded().stdout;
    assert!(table.contains("Host aio-duplex/controller-1"), "{table}");

    // With no memory, it compares each host in full.
    let before = management.writes_to(&["hosts", "hostprofiles", "events"]).await;
    let mut second = management.operator(&flags).await;
    join_all(systems.iter().map(|system| wait_for_passes(&management, &second, system))).await;
    assert_eq!((second.writes(), management.writes_to(&["hosts", "hostprofiles", "events"]).await), (vec![], before));

    cases!(
        &management,
        &second,
        [
            cases::an_edit_to_a_base_profile_wakes_its_hosts,
            cases::a_wait_shows_in_events_and_the_status,
            cases::a_refusal_shows_in_events_and_the_status,
            cases::a_deletion_holds_the_finalizer_to_the_end_and_spares_the_profiles,
        ]
    )
    .await;
    for system in &systems {
        // Each object that is read is searched for the passwords, and so is the log when the operator stops.
        let space = Space::new(&management, &system.name);
        assert!(!space.list("Event").await.is_empty() && !space.list(HOST).await.is_empty());
    }
    assert_eq!([&first, &second].map(|operator| operator.output().contains("forbidden")), [false; 2]);
    second.stop().await;
    a_difference_that_is_left_alone_is_drift(&management, &flags).await;
}

async fn a_difference_that_is_left_alone_is_drift(management: &Management, flags: &[&str]) {
    let space = Space::new(management, "vxlan");
    space.patch(HOST, "controller-0", json!({"spec": {"overrides": {"location": "the cellar"}}})).await;
    let mut operator = management.operator(&[flags, &["--namespace=vxlan", "--drift-interval=1s"]].concat()).await;
    wait_for_event(&space, "controller-0", "HostDrift", "A reconcile would change").await;
    assert_eq!(operator.writes(), [""; 0]);
    operator.stop().await;
}

async fn management() -> Management {
    let server = ApiServer::start().await;
    let definitions = match crds::upstreams("Rootstock's own CRDs stand in for the deployment manager's") {
        Some(theirs) => theirs.to_vec(),
        None => crds::ours().await,
    };
    join_all(definitions.iter().map(|crd| server.apply(crd))).await;
    let chart = server.install_chart(&["--set", "controllers={host}", "--set", "starlingx.installCRDs=false"]).await;
    Management { server, chart, secrets: Secrets::default() }
}

/// The other kinds have gone into the embedded system, as if their controllers had been at work.
async fn bring_up(management: &Management, rack: &Rack, system: &System) {
    let (space, endpoint) = (Space::new(management, &system.name), rack.endpoint(&system.name));
    for password in [&endpoint["stringData"]["OS_PASSWORD"], &json!(BMC_PASSWORD)] {
        management.secrets.add(&json!({"password": password}));
    }
    space.apply("Namespace", &system.name, json!({})).await;
    for kind in ["Secret", PROFILE, HOST] {
        for object in system.objects.iter().chain([&endpoint]).filter(|object| object["kind"] == kind) {
            management.server.apply(object).await;
        }
    }
    for name in system.hosts() {
        let host = space.wait(HOST, name, "is up", is_up).await;
        assert!(
            host["metadata"]["finalizers"] == json!([FINALIZER]) && host["status"]["defaults"].is_string(),
            "{host}"
        );
    }
}

async fn wait_for_passes(management: &Management, operator: &Operator, system: &System) {
    let space = Space::new(management, &system.name);
    let has_had_two = |name: &&str| space.runs(operator, HOST, name) >= 2;
    wait_until("each host has had two passes", async || system.hosts().iter().all(has_had_two)).await;
}

/// Oldest first.
async fn events(space: &Space, host: &str) -> Vec<Value> {
    let mut events = space.list("Event").await;
    events.retain(|event| event["regarding"]["name"] == host);
    events.sort_by_key(|event| event["eventTime"].to_string());
    events
}

fn says(text: &Value, words: &str) -> bool {
    text.as_str().is_some_and(|text| text.contains(words))
}

async fn wait_for_event(space: &Space, host: &str, reason: &str, words: &str) {
    let is_it = |event: &Value| event["reason"] == reason && says(&event["note"], words);
    let what = format!("{}/{host} has an event {reason} with {words:?}", space.name);
    wait_until(&what, async || events(space, host).await.iter().any(is_it)).await;
}
