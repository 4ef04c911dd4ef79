//! Servers from their manifest to nothing.

use serde_json::json;

use crate::cluster_api::project::Project;
use crate::cluster_api::seed::case::{ADDRESS, CLAIM, Case, POOL, SERVER, pool_ref};
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::Nova;
use crate::support::management::{Stage, condition};

pub async fn a_server_with_a_volume_trunk_group_and_pool_address_leaves_nothing(stage: Stage<'_>) {
    let case = Case::of(stage, Project::on_any_cloud().await).await;
    let project = &case.project;
    project.route_out(&project.subnet).await;
    let group = project.make_server_group("spread", "anti-affinity").await;
    case.add_pool(json!({"floatingIPNetwork": {"filter": {"name": "public"}}})).await;
    let spec = json!({
        "rootVolume": {"sizeGiB": 1}, "trunk": true, "tags": ["blue"],
        "serverGroup": {"filter": {"name": "spread"}}, "floatingIPPoolRef": pool_ref(),
    });
    let id = case.boot("web", spec).await;

    let (port, floating) = (project.only("ports").await, project.only("floatingips").await);
    let (server, volume) = (project.only("servers").await, project.only("volumes").await);
    assert_eq!([&server["id"], &port["device_id"], &volume["attachments"][0]["server_id"]], [&json!(id); 3]);
    assert_eq!([&server["image"], &volume["name"], &volume["bootable"]], ["", "web-root", "true"]);
    assert_eq!([&project.only("trunks").await["port_id"], &floating["port_id"]], [&port["id"]; 2]);
    assert_eq!(project.get(Nova, &format!("/os-server-groups/{group}")).await["server_group"]["members"], json!([id]));
    let object = case.get(SERVER, "web").await;
    let addresses = json!([
        {"type": "InternalIP", "address": port["fixed_ips"][0]["ip_address"]},
        {"type": "ExternalIP", "address": floating["floating_ip_address"]},
    ]);
    assert_eq!(object["status"]["addresses"], addresses);
    assert_eq!(object["status"]["resources"], json!({"ports": [{"id": port["id"]}]}));
    assert_eq!([&object["status"]["ready"], &object["status"]["instanceState"]], [&json!(true), &json!("ACTIVE")]);
    assert_eq!(condition(&object, "FloatingAddressFromPoolReady")["status"], "True");

    case.remove(SERVER, "web").await;
    case.wait_until_gone(ADDRESS, "web-floating-ip-address").await;
    assert_eq!((project.holdings().await, case.list(CLAIM).await), (String::new(), vec![]));
    case.remove(POOL, "pool").await;

    // Reasons keep their capitals. A failure on the way would show here too.
    let is_deletion = |reason: &String| reason == "SuccessfulDeleteServer";
    wait_until("the deletion's events are there", async || case.event_reasons().await.iter().any(is_deletion)).await;
    let reasons = case.event_reasons().await;
    for done in ["CreateFloatingIP", "CreatePort", "CreateServer", "CreateTrunk", "CreateVolume"] {
        assert!(reasons.contains(&format!("Successful{done}")), "{done} is not in {reasons:?}");
    }
    assert!(reasons.iter().all(|reason| reason.starts_with("Successful")), "{:?}", case.list("Event").await);
}

/// capo#3375: the group wants one host, and the zones have none in common.
pub async fn novas_fault_reaches_the_condition(stage: Stage<'_>) {
    let case = Case::of(stage, Project::on_any_cloud().await).await;
    let group = json!({"id": case.project.make_server_group("together", "affinity").await});
    case.boot("first", json!({"serverGroup": group, "availabilityZone": "az1"})).await;
    case.add_server("second", json!({"serverGroup": group, "availabilityZone": "az2", "rootVolume": {"sizeGiB": 1}}))
        .await;
    let server = case.not_ready("second", "InstanceStateError", "No valid host was found").await;
    assert_eq!([&server["status"]["ready"], &server["status"]["instanceState"]], [&json!(false), &json!("ERROR")]);
    tokio::join!(case.remove(SERVER, "first"), case.remove(SERVER, "second"));
    assert_eq!(case.project.holdings().await, "");
}
