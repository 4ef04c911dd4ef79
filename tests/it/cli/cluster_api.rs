//! `plan`, `reconcile` and `delete` on each of Cluster API's kinds, on the embedded cloud.

use super::{Desk, edited};
use crate::support::program::Run;

const CLUSTER: &str = include_str!("../../../example/cluster.yaml");
const IMAGE: &str = include_str!("../../../example/image.yaml");
const SERVER_AND_POOL: &str = include_str!("../../../example/server-with-floating-ip.yaml");

fn with(text: &str) -> Desk {
    let desk = Desk::new();
    desk.write("in.yaml", text);
    desk
}

async fn run(desk: &Desk, verb: &str) -> Run {
    desk.run(&format!("{verb} --sim --state state.json -f in.yaml")).await
}

#[tokio::test]
async fn each_example_does_what_its_plans_say() {
    let mixed = [CLUSTER, IMAGE, super::EXAMPLE].join("\n---\n");
    for (text, kind) in
        [(CLUSTER, "load balancer"), (IMAGE, "image"), (SERVER_AND_POOL, "floating IP"), (&mixed, "router")]
    {
        let desk = with(text);
        for (plan, verb, sign) in [("plan", "reconcile", '+'), ("plan --delete", "delete", '-')] {
            let planned = run(&desk, plan).await.succeeded();
            assert!(planned.stdout.contains(&format!("{sign} {kind}")), "{}", planned.stdout);
            assert_eq!(planned.changes(), run(&desk, verb).await.succeeded().changes());
            run(&desk, &format!("{plan} --exit-code")).await.succeeded();
        }
    }
}

#[tokio::test]
async fn without_its_state_a_cluster_is_found_again_and_deleted_whole() {
    let desk = with(CLUSTER);
    run(&desk, "reconcile").await.succeeded();
    let doomed = run(&desk, "plan --delete").await.succeeded();
    std::fs::remove_file(desk.path("state.json")).unwrap();
    run(&desk, "plan --exit-code").await.succeeded();
    assert_eq!(run(&desk, "delete").await.succeeded().changes(), doomed.changes());
}

#[tokio::test]
async fn more_replicas_plan_only_the_new_machines() {
    let desk = with(CLUSTER);
    run(&desk, "reconcile").await.succeeded();
    desk.write("in.yaml", edited(CLUSTER, "replicas: 2", "replicas: 3"));
    assert_eq!(run(&desk, "plan").await.changes(), [r#"+ port "demo-workers-2-0""#, r#"+ server "demo-workers-2""#]);
}

#[tokio::test]
async fn a_mistake_is_named_with_its_object() {
    for (from, to, words) in [
        ("managedSubnets:", "managedSubnet:", ["OpenStackCluster", "is managedSubnets meant?"]),
        ("flavor:", "flavour:", ["OpenStackMachineTemplate demo", "is flavor meant?"]),
        ("10.250.0.0/22", "10.250.0.0", ["OpenStackCluster default/demo", "spec.managedSubnets[0].cidr"]),
        ("{name: public}", "{name: public}\n    id: a", ["OpenStackCluster", "give at most 1 of filter and id"]),
        ("replicas: 2", "replicas: 5001", ["MachineDeployment", "from 0 to 5000"]),
        ("kind: OpenStackMachineTemplate\n", "kind: Other\n", ["KubeadmControlPlane", "no OpenStackMachineTemplate"]),
    ] {
        run(&with(&edited(CLUSTER, from, to)), "plan").await.failed(&words);
    }
}

#[tokio::test]
async fn a_state_file_with_objects_opens() {
    let (desk, fixture) = (with(CLUSTER), include_str!("../../fixtures/state-v1-objects.json"));
    desk.write("state.json", fixture);
    let state: serde_json::Value = serde_json::from_str(fixture).unwrap();
    let id = &state["objects"]["OpenStackServer default/demo-0"]["object"]["status"]["instanceID"];
    // The cloud beside it is new, so the server counts as lost.
    let ran = run(&desk, "plan").await.failed(&[]);
    assert!([ran.stdout, ran.stderr].concat().contains(id.as_str().unwrap()));
}
