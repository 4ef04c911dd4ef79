//! `state`, and the states that earlier releases wrote.

use serde_json::{Value, json};

use super::new_shoot;
use crate::support::cloud::text;
use crate::support::program::{Run, rootstock};
use crate::support::shoot::{Shoot, tfstate_of};
use crate::support::upstream::{Legacy, as_version_3, envelope};

const FLOW: &str = include_str!("../../fixtures/status-state-flow-v1.json");
const TERRAFORM: &str = include_str!("../../fixtures/status-state-terraform-v1.json");

async fn show(input: &impl ToString, args: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input.to_string()).unwrap();
    Run::of(rootstock().args(["state", "-f"]).arg(file.path()).args(args)).await
}

#[tokio::test]
async fn each_kind_of_input_is_shown_without_its_private_key() {
    let (_cloud, tenant, mut shoot) = new_shoot("not-needed").await;
    let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
    let tfstate = legacy.tfstate(&tenant, &shoot).await;
    let (state, metadata) = (envelope(&tfstate), json!({"name": "n", "namespace": "s"}));
    shoot.status = json!({"state": state});
    let extensions = json!([{"kind": "Worker", "state": {"other": 1}}, {"kind": "Infrastructure", "state": state}]);
    for input in [
        shoot.infrastructure_manifest(),
        json!({"kind": "ShootState", "metadata": metadata, "spec": {"extensions": extensions}}),
        json!({"kind": "RootstockState", "version": 1, "infrastructures": {"s/n": state}}),
        json!({"kind": "ConfigMap", "metadata": metadata, "data": {"terraform.tfstate": tfstate.to_string()}}),
        as_version_3(&tfstate),
        tfstate,
        state,
    ] {
        let table = show(&input, &[]).await.succeeded().stdout;
        assert!(table.contains("terraform state, written by upstream") && table.contains(&legacy.subnet), "{table}");
        let run = show(&input, &["-o", "json"]).await.succeeded();
        assert_eq!(run.json()["data"]["Router"], legacy.router);
        assert_eq!(run.json()["resources"]["openstack_networking_subnet_v2.cluster"], legacy.subnet);
        assert!(!format!("{table}{}", run.stdout).contains("PRIVATE KEY"));
    }
}

#[tokio::test]
async fn what_cannot_be_read_is_not_shown_as_no_state() {
    for (input, words) in [
        (json!({"version": 5}), "the tfstate has version 5"),
        (json!({"kind": "RootstockState", "version": 2, "infrastructures": {"s/n": {}}}), "version"),
        (json!({"kind": "Secret"}), "holds no Infrastructure and no state"),
        (json!({"some": "thing"}), "neither an apiVersion nor data"),
    ] {
        let said = show(&input, &[]).await.failed(&[words]).messages();
        assert!(!said.contains("ConfigMap"), "{said}");
    }
}

#[tokio::test]
async fn our_first_formats_open() {
    let flow: Value = serde_json::from_str(FLOW).unwrap();
    for (fixture, backend, resources) in [(FLOW, "flow", 0), (TERRAFORM, "terraform", 11)] {
        let shown = show(&fixture, &["-o", "json"]).await.succeeded().json();
        assert_eq!((text(&shown["backend"]), text(&shown["writtenBy"])), (backend, "Rootstock"));
        assert_eq!((&shown["data"], shown["resources"].as_object().unwrap().len()), (&flow["data"], resources));
    }
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn our_first_formats_are_restored_with_terraform() {
    let (_cloud, tenant, _) = new_shoot("tofu").await;
    let mut shoot = Shoot::named(&tenant, "shoot--demo--garden");
    shoot.reconcile().await;
    let (old, new) = (serde_json::from_str::<Value>(FLOW).unwrap(), shoot.status["state"].clone());
    let with_new_ids = |state: String| -> Value {
        let keys = ["FloatingNetwork", "Router", "Network", "Subnet", "SecurityGroup"].into_iter();
        let state = keys.fold(state, |state, key| state.replace(text(&old["data"][key]), text(&new["data"][key])));
        serde_json::from_str(&state).unwrap()
    };
    let tfstate = with_new_ids(tfstate_of(&serde_json::from_str(TERRAFORM).unwrap()).to_string());
    let before = tenant.snapshot().await;
    shoot.use_terraform("tofu");
    for (state, backend) in [(with_new_ids(FLOW.into()), "flow"), (envelope(&tfstate), "terraform")] {
        shoot.status = json!({"state": state});
        shoot.restore().await;
        assert_eq!((shoot.backend(), &tenant.snapshot().await), (backend, &before));
    }
}

#[tokio::test]
async fn the_states_with_an_owner_open_and_keep_it() {
    let flow = include_str!("../../fixtures/status-state-flow-v1-owner.json");
    let uid = "0b6c1f0e-52c1-4b53-9d0a-7d3f6f1f2a11";
    for fixture in [flow, include_str!("../../fixtures/status-state-terraform-v1-owner.json")] {
        assert_eq!(show(&fixture, &["-o", "json"]).await.succeeded().json()["data"]["Rootstock/OwnerUID"], uid);
    }
    let (_cloud, tenant, _) = new_shoot("not-needed").await;
    let mut shoot = Shoot::named(&tenant, "shoot--demo--garden");
    shoot.annotations["rootstock.extensions.gardener.cloud/accept-project"] = tenant.project_id.clone().into();
    shoot.status = json!({"state": serde_json::from_str::<Value>(flow).unwrap()});
    shoot.reconcile().await;
    assert!(text(&tenant.show("router", &shoot.router_id()).await["description"]).contains(uid));
    assert_eq!(shoot.status["state"]["data"].get("Rootstock/PendingCreates"), None, "its time is over");
}
