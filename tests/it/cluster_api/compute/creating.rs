//! Making an instance on clouds that are old, slow or failing.

use std::time::Duration;

use rootstock::cluster_api::ErrorKind;
use rootstock::sim::{Effect, Fault};
use serde_json::json;

use super::{Instance, assert_fails, project};
use crate::cluster_api::project::Project;
use crate::support::cloud::Service::Neutron;
use crate::support::cloud::text;
use crate::support::neighbours::id;

#[tokio::test]
async fn each_field_asks_for_its_microversion_and_no_more() {
    let local = json!([{"name": "scratch", "sizeGiB": 1, "storage": {"type": "Local"}}]);
    for (spec, needed, cause) in [
        (json!({"tags": ["blue"]}), 53, "spec.tags"),
        (json!({"flavor": "m1.ephemeral", "additionalBlockDevices": local}), 53, "spec.additionalBlockDevices"),
        (json!({"rootVolume": {"sizeGiB": 1, "type": "multiattach"}}), 60, "multiattach"),
    ] {
        let old = Project::embedded(|options| options.compute_microversion = needed - 1).await;
        let refusal = Instance::new(&old, "web", spec.clone()).await.create().await;
        assert_fails(refusal, ErrorKind::Spec, &[cause, &format!("2.{needed},")]);
        let new = Project::embedded(|options| options.compute_microversion = needed).await;
        Instance::new(&new, "web", spec).await.boot().await;
    }
    let oldest = Project::embedded(|options| options.compute_microversion = 38).await;
    Instance::new(&oldest, "web", json!({"rootVolume": {"sizeGiB": 1}, "configDrive": true})).await.boot().await;
}

/// No view of a server shows these, but the cloud's refusal does.
#[tokio::test]
async fn local_disks_and_bindings_reach_the_cloud() {
    let project = project().await;
    let network = json!({"id": project.network});
    let local = json!([{"name": "scratch", "sizeGiB": 11, "storage": {"type": "Local"}}]);
    for (name, spec, words) in [
        ("a", json!({"flavor": "m1.ephemeral", "additionalBlockDevices": local}), "phemeral"),
        ("b", json!({"ports": [{"network": network, "hostID": "az1-host1"}]}), "binding:host_id"),
        ("c", json!({"ports": [{"network": network, "profile": {"trustedVF": true}}]}), "binding:profile"),
    ] {
        assert_fails(Instance::new(&project, name, spec).await.create().await, ErrorKind::Cloud, &[words]);
    }
}

#[tokio::test]
async fn port_options_that_need_an_extension_take_effect() {
    let project = Project::embedded(|options| options.uplink_status_propagation = true).await;
    let port = json!({
        "network": {"id": project.network}, "vnicType": "direct", "propagateUplinkStatus": false, "profile": {},
        "valueSpecs": [{"name": "any", "key": "mac_address", "value": "fa:16:3e:00:00:09"}],
    });
    Instance::new(&project, "web", json!({"ports": [port]})).await.boot().await;
    let port = project.only("ports").await;
    let shown = json!([port["binding:vnic_type"], port["propagate_uplink_status"], port["mac_address"]]);
    assert_eq!(shown, json!(["direct", false, "fa:16:3e:00:00:09"]));
}

#[tokio::test]
async fn a_neutron_without_tags_or_trunks_will_do() {
    let without = ["standard-attr-tag", "trunk"].map(String::from);
    let project = Project::embedded(|options| options.without_extensions = without.into()).await;
    let mut web = Instance::new(&project, "web", json!({"tags": ["blue"]})).await;
    assert_eq!(project.server(web.boot().await.id()).await["tags"], json!(["blue"]));
    web.delete().await;
    assert_eq!(project.census().await, "networks=1 subnets=1");
}

#[tokio::test]
async fn a_create_whose_reply_is_lost_makes_one_of_each() {
    let project = project().await;
    for path in ["/ports", "/trunks", "/volumes", "/servers"] {
        project.sim().inject(Fault::new(Effect::LoseReply).method("POST").path_contains(path).times(1));
    }
    let mut web = Instance::new(&project, "web", json!({"rootVolume": {"sizeGiB": 1}, "trunk": true})).await;
    web.boot().await;
    assert_eq!(project.holdings().await, "ports=1 servers=1 trunks=1 volumes=1");
    project.take_writes();
    web.create().await.unwrap();
    assert_eq!(project.take_writes(), [""; 0]);
}

#[tokio::test]
async fn a_slow_volume_ends_the_call_and_a_failed_one_is_replaced() {
    let project = Project::embedded(|options| options.transition = Duration::from_secs(3600)).await;
    let data = json!({"name": "data", "sizeGiB": 1, "storage": {"type": "Volume"}});
    let mut web = Instance::new(&project, "web", json!({"additionalBlockDevices": [data]})).await;
    web.resolve().await.unwrap();
    let mut once = async || web.compute.create_instance(&web.spec, &mut web.status).await;
    assert_fails(once().await, ErrorKind::Waiting, &["web-data", "to become available"]);
    // Each look is followed by a pause, for which a worker is held.
    let looks = project
        .sim()
        .take_requests()
        .iter()
        .filter(|it| it.path.contains("/volumes/") && !it.path.ends_with("/detail"))
        .count();
    assert!((1..=4).contains(&looks), "{looks}");

    let failed = id(&project.only("volumes").await);
    project.sim().set_volume_status(&failed, "error").unwrap();
    assert_fails(once().await, ErrorKind::Waiting, &["web-data"]);
    let (old, new): (Vec<_>, Vec<_>) = project.all("volumes").await.into_iter().partition(|it| it["id"] == failed);
    assert_eq!((text(&old[0]["status"]), new.len()), ("deleting", 1));
    project.sim().set_volume_status(&id(&new[0]), "available").unwrap();
    assert_eq!(once().await.unwrap().state(), "BUILD");
}

#[tokio::test]
async fn a_deleted_port_is_replaced_once_before_the_boot_and_never_after() {
    let project = project().await;
    project.sim().inject(Fault::new(Effect::status(403)).method("POST").path_contains("/servers").times(1));
    let mut web = Instance::new(&project, "web", json!({})).await;
    assert_fails(web.create().await, ErrorKind::Cloud, &["403"]);
    project.remove("port", &id(&project.only("ports").await)).await;
    web.boot().await;
    let port = id(&project.only("ports").await);
    assert_eq!(json!(web.status)["resources"]["ports"], json!([{"id": port}]));

    project.cloud.admin().await.remove("port", &port).await;
    project.take_writes();
    web.create().await.unwrap();
    assert_eq!(project.take_writes(), [""; 0]);
}

#[tokio::test]
async fn tags_and_trunks_are_repaired_and_others_tags_stay() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", json!({"tags": ["blue"], "trunk": true})).await;
    web.boot().await;
    let path = format!("/ports/{}/tags", id(&project.only("ports").await));
    project.put(Neutron, &path, json!({"tags": ["audit"]})).await;
    project.remove("trunk", &id(&project.only("trunks").await)).await;
    web.create().await.unwrap();
    assert_eq!(project.only("ports").await["tags"], json!(["audit", "blue"]));
    assert_eq!(project.only("trunks").await["tags"], json!(["blue"]));
}

#[tokio::test]
async fn user_data_that_is_too_long_is_refused_and_never_shown() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", json!({})).await;
    web.spec.user_data = Some("join-token ".repeat(5000).into());
    assert_fails(web.create().await, ErrorKind::Spec, &["spec.userDataRef", "65535"]);
    assert_eq!(project.holdings().await, "");
    assert!(!format!("{:?}", web.spec).contains("user_data: Some"));
}

#[tokio::test]
async fn a_server_that_had_an_id_is_not_made_again() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", json!({"rootVolume": {"sizeGiB": 1}})).await;
    let id = web.boot().await.id().to_owned();
    project.clean_up().await;
    project.take_writes();
    assert_fails(web.create().await, ErrorKind::InstanceGone, &[&id]);
    assert_eq!(project.take_writes(), [""; 0]);
}
