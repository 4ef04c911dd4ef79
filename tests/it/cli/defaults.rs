//! What a run does when no flag says otherwise.

use serde_json::{Value, json};

use super::{Desk, EXAMPLE};
use crate::support::cloud::TestCloud;
use crate::support::shoot::Shoot;

#[tokio::test]
async fn a_plan_needs_no_other_program_and_previews_the_charts_backend() {
    let cloud = TestCloud::start().await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    shoot.annotations = Value::Null;
    let plan = shoot.run_command(shoot.command(&["plan"]).env("PATH", "")).await.succeeded().json();
    let values = crate::support::helm::documents(include_str!("../../../charts/rootstock/values.yaml")).remove(0);
    assert_eq!([&plan["backend"], &values["infrastructure"]["defaultBackend"]], ["flow"; 2]);
}

#[tokio::test]
async fn a_run_on_a_real_cloud_keeps_its_state_beside_its_input() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.keeps_state_file = true;
    shoot.reconcile().await.said(&["Keeping the state in", "manifests.json.state"]);
    tenant.change("network", &shoot.network_id(), json!({"name": "renamed", "description": ""})).await;
    shoot.status = Value::Null;
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_file_with_kinds_of_two_products_has_none_of_them_skipped() {
    let desk = Desk::new();
    desk.write("in.yaml", format!("{EXAMPLE}\n---\n{}", include_str!("../../../example/starlingx/aio-simplex.yaml")));
    for verb in ["plan", "reconcile", "delete"] {
        let out = desk.run(&format!("{verb} --sim -f in.yaml")).await.succeeded().stdout;
        assert!(out.contains(super::TITLE) && out.contains("controller-0"), "{verb}: {out}");
    }
}

#[tokio::test]
async fn a_flag_that_would_do_nothing_is_refused() {
    let desk = Desk::with_example();
    for (line, flag) in [
        ("plan --sim -f in.yaml --os-cloud prod", "--os-cloud"),
        ("plan --sim -f in.yaml --kubeconfig other", "--kubeconfig"),
        ("plan --sim -f in.yaml --context other", "--context"),
        ("state -f in.yaml --context other", "--context"),
        ("plan --sim -f in.yaml --host-config other", "--host-config"),
    ] {
        assert_eq!(desk.run(line).await.said(&[flag]).code, Some(2), "{line}");
    }
}
