//! Deleting an instance from each state that it can be in.

use std::time::Duration;

use rootstock::cluster_api::ErrorKind;
use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::{Instance, assert_fails, patiently, project};
use crate::cluster_api::project::Project;
use crate::support::cloud::Service::Neutron;
use crate::support::neighbours::id;

fn with_all_parts() -> Value {
    let data = json!({"name": "data", "sizeGiB": 1, "storage": {"type": "Volume"}});
    json!({"rootVolume": {"sizeGiB": 1}, "additionalBlockDevices": [data], "trunk": true})
}

#[tokio::test]
async fn deletion_needs_no_status_and_no_name_that_still_resolves() {
    let project = project().await;
    Instance::new(&project, "web", with_all_parts()).await.boot().await;
    let mut spec = with_all_parts();
    (spec["flavor"], spec["image"]) = (json!("gone"), json!({"filter": {"name": "gone"}}));
    spec["ports"] = json!([{"network": {"filter": {"name": "gone"}}}]);
    project.take_writes();
    Instance::new(&project, "web", spec).await.delete().await;
    assert_eq!(project.holdings().await, "");
    assert!(project.take_writes().iter().all(|write| write.starts_with("DELETE ")));
}

/// capo#976: Nova has taken the ports off.
#[tokio::test]
async fn a_server_in_error_goes_with_its_detached_ports() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", with_all_parts()).await;
    let id = web.boot().await.id().to_owned();
    project.sim().set_server_status(&id, "ERROR", Some("The host is on fire")).unwrap();
    assert_eq!(web.compute.instance(&id).await.unwrap().unwrap().fault(), Some("The host is on fire"));
    assert_eq!(project.only("ports").await["device_id"], "");
    web.delete().await;
    assert_eq!(project.holdings().await, "");
}

/// capo#2618.
#[tokio::test]
async fn soft_deleted_counts_as_deleted() {
    let project = Project::embedded(|options| options.soft_delete = true).await;
    let mut web = Instance::new(&project, "web", with_all_parts()).await;
    let first = web.boot().await.id().to_owned();
    web.delete().await;
    web.delete().await;
    assert_eq!(project.server(&first).await["status"], "SOFT_DELETED");
    assert_eq!((project.all("ports").await, project.all("trunks").await), (vec![], vec![]));

    // Its volumes wait with it, and a namesake gets others.
    web.forget();
    assert_ne!(web.boot().await.id(), first);
    assert_eq!(project.all("volumes").await.len(), 4);
}

#[tokio::test]
async fn others_subports_stay() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", json!({"trunk": true})).await;
    web.boot().await;
    let subport = project.make("port", json!({"name": "a-pod", "network_id": project.network})).await;
    let body = json!({"sub_ports": [{"port_id": subport, "segmentation_type": "vlan", "segmentation_id": 7}]});
    project.put(Neutron, &format!("/trunks/{}/add_subports", id(&project.only("trunks").await)), body).await;
    web.delete().await;
    assert_eq!((project.holdings().await, id(&project.only("ports").await)), ("ports=1".into(), subport));
}

/// Both calls return only when the volumes are gone.
#[tokio::test]
async fn volumes_that_never_got_a_server_go() {
    let project = project().await;
    let mut running = Instance::new(&project, "running", with_all_parts()).await;
    running.boot().await;
    project.sim().inject(Fault::new(Effect::status(403)).method("POST").path_contains("/servers"));
    let mut web = Instance::new(&project, "web", with_all_parts()).await;
    web.create().await.unwrap_err();
    assert_eq!(project.holdings().await, "ports=2 servers=1 trunks=2 volumes=4");
    for one in [&web, &running] {
        patiently(async || one.compute.delete_volumes(&one.spec).await).await.unwrap();
    }
    assert_eq!(project.holdings().await, "ports=2 servers=1 trunks=2 volumes=2");
    web.create().await.unwrap_err();
    web.delete().await;
    assert_eq!(project.holdings().await, "ports=1 servers=1 trunks=1 volumes=2");
}

#[tokio::test]
async fn a_slow_deletion_ends_the_call_and_says_what_nova_says() {
    let project = Project::embedded(|options| options.transition = Duration::from_secs(3600)).await;
    let mut web = Instance::new(&project, "web", json!({})).await;
    let id = web.create().await.unwrap().id().to_owned();
    project.sim().set_server_status(&id, "ACTIVE", None).unwrap();
    project.sim().set_server_status(&id, "ERROR", Some("The host does not answer")).unwrap();
    project.take_writes();
    for _ in 0..2 {
        let slow = web.compute.delete_instance(&web.spec, &web.status).await;
        assert_fails(slow, ErrorKind::Waiting, &[&id, "The host does not answer"]);
    }
    assert_eq!((project.take_writes().len(), project.holdings().await), (1, "ports=1 servers=1".into()));
}
