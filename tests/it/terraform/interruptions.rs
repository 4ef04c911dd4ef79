//! The real program is cut off in the middle of an apply.

use rootstock::sim::{Effect, Fault};
use rustix::process::Signal;
use serde_json::json;

use super::{ONE_SHOOT, assert_nothing_is_left, command, new_shoot, processes_in, scratch, signal};
use crate::support::apiserver::wait_until;
use crate::support::cloud::TestCloud;
use crate::support::program::Run;
use crate::support::shoot::{Shoot, tfstate_of};

const RECONCILE: [&str; 2] = ["reconcile", "--state=state.json"];

async fn wait_for_creation(cloud: &TestCloud, paths: &[&str]) {
    let has_come = |path: &&str| cloud.sim().requests().iter().any(|it| it.method == "POST" && it.path.ends_with(path));
    wait_until("the creations reach the cloud", async || paths.iter().all(has_come)).await;
}

/// Kills a first reconcile once the cloud has made these and before it has answered.
async fn kill_while_creating(cloud: &TestCloud, shoot: &Shoot, paths: &[&str]) {
    for path in paths {
        cloud.sim().inject(Fault::new(Effect::ActThenHang).method("POST").path_contains(path).times(1));
    }
    let mut child = command(shoot, &RECONCILE).spawn().unwrap();
    wait_for_creation(cloud, paths).await;
    assert!(processes_in(&scratch(shoot)) >= 2, "the program and the provider run");
    child.kill().await.unwrap();
    assert_nothing_is_left(shoot).await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_kill_and_a_rerun_make_one_of_each_with_terraform() {
    let (cloud, tenant, mut shoot) = new_shoot("terraform").await;
    kill_while_creating(&cloud, &shoot, &["/routers", "/security-group-rules", "/os-keypairs", "/subnets"]).await;
    let saved = std::fs::read(shoot.folder.path().join("state.json")).unwrap();
    let saved = serde_json::from_slice::<serde_json::Value>(&saved).unwrap();
    let tfstate = tfstate_of(&saved["infrastructures"]["shoot--test--one/infra"]).to_string();
    assert!(tfstate.contains(&tenant.id_of("network", &shoot.name).await), "{tfstate}");

    shoot.run_command(&mut command(&shoot, &RECONCILE)).await.succeeded();
    assert_eq!(tenant.census().await, ONE_SHOOT);
    let group = tenant.show("security_group", &shoot.group_id()).await;
    assert_eq!(group["security_group_rules"].as_array().unwrap().len(), 5);
    assert_nothing_is_left(&shoot).await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn an_empty_state_does_not_hide_what_a_killed_apply_made_with_terraform() {
    let (cloud, tenant, mut shoot) = new_shoot("tofu").await;
    kill_while_creating(&cloud, &shoot, &["/routers", "/networks", "/security-groups", "/os-keypairs"]).await;
    assert_eq!(tenant.census().await, "keypairs=1 networks=1 routers=1 security_groups=1");
    shoot.status = json!({"state": {"data": "", "encoding": "base64"}});
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn sigterm_saves_what_was_under_way_with_terraform() {
    let (cloud, tenant, shoot) = new_shoot("tofu").await;
    cloud.sim().inject(Fault::new(Effect::ActThenHang).method("POST").path_contains("/routers").times(1));
    let child = command(&shoot, &["reconcile"]).spawn().unwrap();
    // The subnet is asked for only once the network is finished.
    wait_for_creation(&cloud, &["/routers", "/subnets"]).await;
    signal(&child, Signal::TERM);
    let run = Run::from(child.wait_with_output().await.unwrap()).failed(&["interrupted"]);
    let tfstate = tfstate_of(&run.json()["status"]["state"]);
    let (finished, recorded) = (tfstate["resources"].to_string(), tfstate["outputs"].to_string());
    assert!(finished.contains(&tenant.id_of("network", &shoot.name).await), "{finished}");
    for kind in ["router", "subnet"] {
        assert!(recorded.contains(&tenant.id_of(kind, &shoot.name).await), "{kind}: {recorded}");
    }
    assert_nothing_is_left(&shoot).await;
}
