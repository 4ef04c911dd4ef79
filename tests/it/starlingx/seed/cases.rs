//! What is done to the examples once they are up. Each case has a system to itself.

use serde_json::{Value, json};

use super::{FINALIZER, HOST, PROFILE, events, says, wait_for_event};
use crate::support::management::{Space, Stage};
use crate::support::starlingx::is_up;

const ALLOW: &str = "deployment-manager/reconcile-after-insync";

async fn is_told(space: &Space, host: &str, reason: &str, words: &str) {
    let has_it = |host: &Value| host["status"]["inSync"] == false && says(&host["status"]["delta"], words);
    space.wait(HOST, host, &format!("has {words:?} in its delta"), has_it).await;
    wait_for_event(space, host, reason, words).await;
}

pub async fn an_edit_to_a_base_profile_wakes_its_hosts(stage: Stage<'_>) {
    let (space, hosts) = (Space::new(stage.management, "aio-duplex"), ["controller-0", "controller-1"]);
    // A cycle is not tried again, so nothing but the next edit can give these hosts another pass.
    space.patch(PROFILE, "hardware", json!({"spec": {"base": "all-in-one"}})).await;
    for host in hosts {
        is_told(&space, host, "Invalid", "form a cycle").await;
    }
    space
        .patch(
            PROFILE,
            "hardware",
            json!({"spec": {"base": null, "storage": {"filesystems": [{"name": "scratch", "size": 30}]}}}),
        )
        .await;
    for host in hosts {
        is_told(&space, host, "Stopped", ALLOW).await;
        space.annotate(HOST, host, ALLOW, Some("yes")).await;
        space.wait(HOST, host, "is in sync again", is_up).await;
        wait_for_event(&space, host, "Updated", "file systems").await;
    }
}

pub async fn a_wait_shows_in_events_and_the_status(stage: Stage<'_>) {
    let space = Space::new(stage.management, "sriov");
    let patch = json!({"metadata": {"annotations": {ALLOW: "yes"}}, "spec": {"overrides": {"console": "tty1"}}});
    space.patch(HOST, "controller-0", patch).await;
    is_told(&space, "controller-0", "Dependency", "waiting for someone to lock the host").await;
    assert!(says(&space.get(HOST, "controller-0").await["status"]["delta"], "console"));
}

pub async fn a_refusal_shows_in_events_and_the_status(stage: Stage<'_>) {
    let space = Space::new(stage.management, "aio-simplex");
    let overrides = json!({"storage": {"filesystems": [{"name": "docker", "size": 90_000}]}});
    let patch = json!({"metadata": {"annotations": {ALLOW: "yes"}}, "spec": {"overrides": overrides}});
    space.patch(HOST, "controller-0", patch).await;
    is_told(&space, "controller-0", "Refused", "cgts-vg").await;
}

pub async fn a_deletion_holds_the_finalizer_to_the_end_and_spares_the_profiles(stage: Stage<'_>) {
    let space = Space::new(stage.management, "dedicated-storage");
    let profiles = space.list(PROFILE).await;
    for name in ["worker-0", "worker-1"] {
        let is_gone = |host: &Value| {
            assert!(host.is_null() || host["metadata"]["finalizers"] == json!([FINALIZER]), "{host}");
            host.is_null()
        };
        let id = space.get(HOST, name).await["status"]["id"].take();
        tokio::join!(space.wait(HOST, name, "is gone", is_gone), space.delete(HOST, name));
        let request = format!("DELETE /sysinv/dedicated-storage/v1/ihosts/{}", id.as_str().unwrap());
        assert!(stage.operator.writes().contains(&request), "{:#?}", stage.operator.writes());
        wait_for_event(&space, name, "Gone", "the host is").await;
        let events = events(&space, name).await;
        let mut rest = events.iter().skip_while(|event| event["reason"] != "InSync");
        for (reason, words) in [("Updated", "lock"), ("Dependency", "locked"), ("Deleted", name), ("Gone", "")] {
            let is_next = rest.any(|event| event["reason"] == reason && says(&event["note"], words));
            assert!(is_next, "no {reason} with {words:?} in its place: {events:#?}");
        }
    }
    assert_eq!(space.list(PROFILE).await, profiles);
}
