//! Bastions in files.

use super::{Desk, edited};

const BASTION: &str = include_str!("../../../example/bastion.yaml");
const BOTH: &str = "--sim --state state.json -f in.yaml bastion.yaml";

fn with(bastion: &str) -> Desk {
    let desk = Desk::with_example();
    desk.write("bastion.yaml", bastion);
    desk
}

async fn lives_and_dies_with_its_shoot(backend: &str) {
    let desk = with(BASTION);
    let run = async |verb: &str| desk.run(&format!("{verb} --backend {backend} {BOTH}")).await.succeeded();
    let bastion = run("reconcile -o json").await.json()["items"][1].take();
    assert!(bastion["status"]["ingress"]["ip"].is_string() && bastion["metadata"]["finalizers"].is_null(), "{bastion}");
    // Neither the Infrastructure nor the Bastion has anything against the rule in the nodes' group.
    assert!(!run("plan --exit-code").await.stdout.contains("Warning"));
    assert!(run("plan --delete").await.stdout.starts_with("Bastion shoot--demo--garden/cli:"));
    assert!(run("delete").await.stdout.contains("- subnet"));
    run("plan --delete --exit-code").await;
}

#[tokio::test]
async fn a_bastion_comes_after_its_shoot_and_goes_before_it() {
    lives_and_dies_with_its_shoot("flow").await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_bastion_comes_after_its_shoot_and_goes_before_it_with_terraform() {
    lives_and_dies_with_its_shoot("terraform").await;
}

#[tokio::test]
async fn a_slip_in_the_file_stops_the_run_before_anything_is_made() {
    let range = "cidr: 198.51.100.7/32";
    for (from, to, words) in [
        (
            range,
            "{cidr: 10.0.0.0/8, exept: [10.1.0.0/16]}",
            "no such field: spec.ingress[0].ipBlock.exept; is except meant?",
        ),
        (range, "{}", "spec.ingress[0].ipBlock.cidr is required"),
        ("  ingress:", "  ingres:", "spec.ingress is required"),
        ("  namespace: shoot--demo--garden\n", "", "metadata.namespace is required"),
        ("name: cli", "name: a b", "metadata.name"),
    ] {
        let run = with(&edited(BASTION, from, to)).run(&format!("reconcile {BOTH}")).await.failed(&[words]);
        assert_eq!(run.stdout, "");
    }
    with(BASTION).run("reconcile --sim -f bastion.yaml").await.failed(&["has no Infrastructure of type openstack"]);
}

#[tokio::test]
async fn a_state_file_of_version_1_still_knows_its_pending_create() {
    let desk = with(BASTION);
    desk.write("state.json", include_str!("../../fixtures/state-v1-bastions.json"));
    let run = desk.run("delete --timeout 0s --sim --state state.json -f bastion.yaml").await;
    run.failed(&["unanswered request to create port shoot--demo--garden-cli-bastion-"]);
}
