//! What is taken for an instance's, and what is left alone.

use rootstock::cluster_api::ErrorKind;
use serde_json::json;

use super::{Instance, assert_fails, project};
use crate::cluster_api::leftovers::upstream_spec;
use crate::support::management::merged;

#[tokio::test]
async fn namesakes_in_two_namespaces_share_nothing() {
    let project = project().await;
    let mut ours = Instance::new(&project, "web", upstream_spec()).await;
    let mut theirs = Instance::new(&project, "web", upstream_spec()).await;
    theirs.spec.namespace = "other".into();
    let ids = [ours.boot().await.id().to_owned(), theirs.boot().await.id().to_owned()];
    assert_eq!(project.holdings().await, "ports=2 servers=2 trunks=2 volumes=2");
    assert_fails(ours.compute.instance_named("web").await, ErrorKind::Spec, &["2 servers", &ids[0], &ids[1]]);
    ours.forget();
    ours.delete().await;
    assert_eq!(project.holdings().await, "ports=1 servers=1 trunks=1 volumes=1");
    assert_eq!(project.only("servers").await["id"], ids[1]);
}

#[tokio::test]
async fn a_name_alone_does_not_make_a_strangers_resources_ours() {
    let project = project().await;
    let (elsewhere, _) = project.make_network("elsewhere", "10.7.0.0/24").await;
    let port = project.make("port", json!({"name": "web-0", "network_id": elsewhere})).await;
    let stranger = project.make_server("web", &port, json!({})).await;
    project.make_volume(json!({"name": "web-root", "description": "My photos"})).await;
    let before = project.snapshot().await;
    let mut web = Instance::new(&project, "web", upstream_spec()).await;
    web.delete().await;
    assert_ne!(web.boot().await.id(), stranger);
    web.delete().await;
    assert_eq!(project.snapshot().await, before);
}

#[tokio::test]
async fn upstreams_server_is_adopted_with_marks_alone() {
    let project = project().await;
    let theirs = project.upstream_server("web").await;
    let id = theirs["instanceID"].as_str().unwrap();
    for state in ["ACTIVE", "SHUTOFF", "ERROR"] {
        project.sim().set_server_status(id, state, None).unwrap();
        project.take_writes();
        let mut web = Instance::new(&project, "web", upstream_spec()).await;
        web.resolve().await.unwrap();
        web.compute.adopt(&web.spec, &mut web.status).await.unwrap();
        for key in ["instanceID", "resolved", "resources"] {
            assert_eq!(json!(web.status)[key], theirs[key], "{state}");
        }
        assert_eq!(web.create().await.unwrap().state(), state);
        let writes = project.take_writes();
        assert!(writes.iter().all(|write| write.starts_with("PUT ")), "{writes:?}");
        assert_eq!(writes.len(), if state == "ACTIVE" { 3 } else { 0 }, "{writes:?}");
    }
    Instance::new(&project, "web", upstream_spec()).await.delete().await;
    assert_eq!(project.holdings().await, "");
}

/// A move drops the status, and images and flavors are retired while their servers run.
#[tokio::test]
async fn a_running_server_is_found_though_its_image_and_flavor_are_gone() {
    let project = project().await;
    let theirs = project.upstream_server("web").await;
    let retired = json!({"image": {"filter": {"name": "retired"}}, "flavor": "retired"});
    let mut web = Instance::new(&project, "web", merged(upstream_spec(), retired)).await;
    project.take_writes();
    assert_eq!(theirs["instanceID"], web.create().await.unwrap().id());
    assert_eq!(project.take_writes().iter().map(|write| &write[..3]).collect::<Vec<_>>(), ["PUT"; 3]);
}
