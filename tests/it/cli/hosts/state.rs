//! What is kept of a Host between runs.

use serde_json::{Value, json};

use crate::cli::Desk;
use crate::support::starlingx::System;

const SENT: &str = "rootstock.starlingx.windriver.com/bmc-secret-version";

fn record(desk: &Desk, host: &str) -> Value {
    serde_json::from_str::<Value>(&desk.read("state.json")).unwrap()["hosts"][host].take()
}

#[tokio::test]
async fn a_dropped_setting_returns_to_the_kept_default_once_that_is_allowed() {
    let desk = Desk::new();
    let system = System::example("aio-simplex");
    let system =
        system.with("HostProfile", "all-in-one", json!({"spec": {"administrativeState": "locked", "storage": null}}));
    desk.on(&system, "reconcile").await.succeeded().said(&[r#"+ label "site"#]);
    let defaults = record(&desk, "aio-simplex/controller-0")["status"]["defaults"].take();
    assert!(!defaults.as_str().unwrap().contains("edge-4"), "{defaults}");

    let system = system.with("HostProfile", "all-in-one", json!({"spec": {"labels": {"site": null}}}));
    let allow = "deployment-manager/reconcile-after-insync";
    desk.on(&system, "reconcile").await.failed(&[allow]);
    let system = system.with("Host", "controller-0", json!({"metadata": {"annotations": {allow: "yes"}}}));
    desk.on(&system, "reconcile").await.succeeded().said(&[r#"- label "site"#]);
    assert_eq!(record(&desk, "aio-simplex/controller-0")["status"]["defaults"], defaults);
}

#[tokio::test]
async fn a_new_bmc_password_is_noticed_by_a_salted_digest() {
    let mut system = System::example("aio-duplex");
    system.objects.retain(|object| object["metadata"]["name"] != "controller-1");
    let system = system.with("HostProfile", "all-in-one", json!({"spec": {"administrativeState": "locked"}}));
    let (desk, other) = (Desk::new(), Desk::new());
    let sent = |desk| record(desk, "aio-duplex/controller-0")["annotations"][SENT].as_str().unwrap().to_owned();
    for desk in [&desk, &other] {
        desk.on(&system, "reconcile").await.succeeded();
    }
    let first = sent(&desk);
    assert_ne!(first, sent(&other));

    let system = system.with("Secret", "bmc", json!({"stringData": {"password": "another"}}));
    let run = desk.on(&system, "reconcile").await.succeeded();
    assert!(run.stdout.ends_with("with 1 change.\n") && sent(&desk) != first, "{}", run.stdout);
    let printed = desk.on(&system, "reconcile -o json").await.succeeded().stdout;
    assert!(!printed.contains("pbkdf2") && desk.read("state.json").contains("pbkdf2"), "{printed}");
}

#[tokio::test]
async fn a_run_that_is_out_of_time_has_kept_the_defaults_and_the_next_carries_on() {
    let (desk, system) = (Desk::new(), System::example("sriov"));
    desk.on(&system, "reconcile --timeout 0s").await.failed(&["--timeout 0s is over"]);
    let defaults = record(&desk, "sriov/controller-0")["status"]["defaults"].take();
    assert!(!defaults.as_str().unwrap().contains("sriov0"), "{defaults}");
    desk.on(&system, "reconcile").await.succeeded();
    assert_eq!(record(&desk, "sriov/controller-0")["status"]["defaults"], defaults);
}

#[tokio::test]
async fn a_state_file_of_version_1_still_knows_its_hosts() {
    let (desk, mut system) = (Desk::new(), System::example("aio-duplex"));
    system.objects.retain(|object| object["metadata"]["name"] != "controller-1");
    desk.write("state.json", include_str!("../../../fixtures/state-v1-hosts.json"));
    let sent = || record(&desk, "aio-duplex/controller-0")["annotations"][SENT].take();
    let before = sent();
    // The system beside it is new, but the host is on record as having been in sync.
    desk.on(&system, "reconcile").await.failed(&["the host has been in sync"]);
    desk.write("always.yaml", "reconcilers.host.stopAfterInSync: false");
    desk.on(&system, "reconcile --host-config always.yaml --timeout 0s").await.failed(&["~ BMC"]);
    assert_eq!(sent(), before, "the same password has another digest");
}
