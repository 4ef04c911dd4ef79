//! What a server waits for, and what it reports.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::case::{ADDRESS, CLAIM, Case, PAUSED, SERVER, pool_ref};
use crate::support::cloud::Service::Nova;
use crate::support::cloud::send;
use crate::support::management::{SECRET, Stage, condition};

pub async fn a_name_without_a_match_is_reported_until_it_has_one(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_server("web", json!({"ports": [{"network": {"filter": {"name": "late"}}}]})).await;
    let server = case.not_ready("web", "InvalidMachineSpec", "spec.ports[0].network: no network matches").await;
    assert_eq!(server["metadata"]["finalizers"], Value::Null);
    case.annotate(SERVER, "web", PAUSED, Some("")).await;
    case.run_again(SERVER, "web").await;
    let (one, _) = case.project.make_network("late", "10.1.0.0/24").await;
    let (other, _) = case.project.make_network("late", "10.2.0.0/24").await;
    case.annotate(SERVER, "web", PAUSED, None).await;
    case.not_ready("web", "InvalidMachineSpec", &other).await;
    case.project.remove("network", &other).await;
    case.ready("web").await;
    assert_eq!(case.project.only("ports").await["network_id"], one);
}

/// capo#1506.
pub async fn a_refused_create_is_tried_again(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let (admin, path) = (case.project.cloud.admin().await, format!("/os-quota-sets/{}", case.project.project_id));
    admin.put(Nova, &path, json!({"quota_set": {"instances": 0}})).await;
    case.add_server("web", json!({"rootVolume": {"sizeGiB": 1}})).await;
    let server = case.not_ready("web", "InstanceCreateFailed", "Quota exceeded for instances").await;
    assert_eq!(server["status"]["instanceState"], Value::Null);
    admin.put(Nova, &path, json!({"quota_set": {"instances": 1}})).await;
    case.ready("web").await;
    assert_eq!(case.project.holdings().await, "ports=1 servers=1 volumes=1");
}

/// capo#3375.
pub async fn each_state_in_nova_shows_and_none_is_final(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let id = case.boot("web", json!({})).await;
    case.project.take_writes();
    for (state, fault, wanted) in [
        ("ERROR", Some("Quota exceeded for ram"), json!(["False", "InstanceStateError", "Quota exceeded for ram"])),
        ("ACTIVE", None, json!(["True", null, null])),
        ("SHUTOFF", None, json!(["Unknown", "InstanceNotReady", "the server is SHUTOFF"])),
        ("SOFT_DELETED", None, json!(["False", "InstanceDeleted", "the server has been deleted"])),
    ] {
        case.project.sim().set_server_status(&id, state, fault).unwrap();
        case.poke(SERVER, "web").await;
        let server = case.wait(SERVER, "web", state, |server| server["status"]["instanceState"] == state).await;
        for kind in ["Ready", "InstanceReady"] {
            assert_eq!(json!(["status", "reason", "message"].map(|key| &condition(&server, kind)[key])), wanted);
        }
        assert_eq!(server["status"]["ready"], true);
    }
    assert_eq!(case.project.take_writes(), [""; 0]);
}

/// capo#2146 and capo#1574.
pub async fn a_failed_look_up_is_reported_and_passes(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let id = case.boot("web", json!({})).await;
    case.project.sim().inject(Fault::new(Effect::status(403)).service(Nova));
    case.poke(SERVER, "web").await;
    assert_eq!(case.not_ready("web", "OpenStackError", "403").await["status"]["ready"], true);
    case.project.sim().clear_faults();
    assert_eq!(case.ready("web").await, id);
}

pub async fn a_lost_server_is_not_made_again_even_without_a_status(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let id = case.boot("web", json!({})).await;
    case.run_again(SERVER, "web").await;
    case.project.clean_up().await;
    case.project.take_writes();
    let nothing = json!({"instanceID": null, "resolved": null, "resources": null, "conditions": null, "ready": false});
    case.patch_status(SERVER, "web", nothing).await;
    case.poke(SERVER, "web").await;
    case.not_ready("web", "InstanceNotFound", &id).await;
    assert_eq!(case.project.take_writes(), [""; 0]);
    case.remove(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

pub async fn user_data_comes_from_its_secret_and_shows_nowhere(stage: Stage<'_>) {
    let (case, data) = (Case::new(stage).await, "#cloud-config\ntoken: join-4f1c");
    stage.management.secrets.add(&json!({"password": "join-4f1c"}));
    stage.management.secrets.add(&json!({"password": STANDARD.encode(data)}));
    case.add_server("web", json!({"userDataRef": {"name": "boot"}})).await;
    case.not_ready("web", "InstanceCreateFailed", "spec.userDataRef: there is no Secret \"boot\"").await;
    assert_eq!(case.project.holdings().await, "");
    case.apply("Secret", "boot", json!({"stringData": {"value": data}})).await;
    let path = format!("/servers/{}", case.ready("web").await);
    let request = case.project.cloud.admin().await.request(Nova, "GET", &path);
    let (_, shown) = send(request.header("x-openstack-nova-api-version", "2.3")).await;
    assert_eq!(shown["server"]["OS-EXT-SRV-ATTR:user_data"], STANDARD.encode(data));
    // It is needed only for the create.
    case.delete("Secret", "boot").await;
    assert_eq!(condition(&case.run_again(SERVER, "web").await, "Ready")["status"], "True");
    assert!(case.event_reasons().await.contains(&"SuccessfulCreateServer".into()));
}

pub async fn an_image_that_becomes_available_wakes_its_server(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_server("web", json!({"image": {"filter": null, "imageRef": {"name": "os"}}})).await;
    case.not_ready("web", "WaitingForDependency", "Image \"os\", which does not exist").await;
    let (image, credentials) = (case.project.image_id().await, json!({"secretName": SECRET, "cloudName": "openstack"}));
    let spec = json!({"managementPolicy": "unmanaged", "import": {"id": image}, "cloudCredentialsRef": credentials});
    case.apply("Image", "os", json!({"spec": spec})).await;
    case.not_ready("web", "WaitingForDependency", "to become available").await;
    let available = json!({
        "type": "Available", "status": "True", "reason": "Success", "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    case.patch_status("Image", "os", json!({"id": image, "conditions": [available]})).await;
    assert_eq!(case.project.server(&case.ready("web").await).await["image"]["id"], image);
}

/// capo#1632 and capo#1159. The reference has no `apiGroup`.
pub async fn an_address_that_cannot_be_attached_yet_is_kept(stage: Stage<'_>) {
    let (case, kind) = (Case::new(stage).await, "FloatingAddressFromPoolReady");
    let (network, subnet) = case.project.make_network("routed", "10.7.0.0/24").await;
    let ports = json!([{"network": {"id": case.project.network}}, {"network": {"id": network}}]);
    let pool = json!({"kind": pool_ref()["kind"], "name": "pool"});
    case.add_server("web", json!({"floatingIPPoolRef": pool, "ports": ports})).await;
    case.not_ready("web", "WaitingForDependency", "IPAddressClaim \"web-floating-ip-address\"").await;
    assert_eq!(case.project.holdings().await, "");

    case.add_pool(json!({})).await;
    let address = case.address_of("web-floating-ip-address").await;
    case.wait_for_reason(SERVER, "web", kind, "FloatingIPError", &address).await;
    case.ready("web").await;
    case.project.route_out(&subnet).await;
    case.poke(SERVER, "web").await;
    case.wait_until_true(SERVER, "web", kind).await;
    let (floating, ports) = (case.project.only("floatingips").await, case.project.all("ports").await);
    assert_eq!([&floating["floating_ip_address"], &floating["port_id"]], [&json!(address), &ports[1]["id"]]);
}

pub async fn a_server_keeps_its_address_when_the_ipaddress_is_deleted(stage: Stage<'_>) {
    let (case, claim) = (Case::new(stage).await, "web-floating-ip-address");
    case.project.route_out(&case.project.subnet).await;
    case.add_pool(json!({})).await;
    case.boot("web", json!({"floatingIPPoolRef": pool_ref()})).await;
    let before = case.project.only("floatingips").await;
    case.delete(ADDRESS, claim).await;
    assert_eq!(case.pool_status().await["claimedIPs"], json!([before["floating_ip_address"]]));
    let server = case.run_again(SERVER, "web").await;
    assert_eq!(condition(&server, "FloatingAddressFromPoolReady")["status"], "True");
    let after = case.project.only("floatingips").await;
    assert_eq!([&after["id"], &after["port_id"]], [&before["id"], &before["port_id"]]);
    case.remove(SERVER, "web").await;
    case.wait_until_gone(ADDRESS, claim).await;
    assert_eq!((case.project.holdings().await, case.list(CLAIM).await), (String::new(), vec![]));
}

/// The deletion outlasts a run, and is still asked for once and reported once.
pub async fn a_slow_deletion_keeps_the_finalizer(stage: Stage<'_>) {
    let case = Case::with(stage, |options| options.transition = Duration::from_secs(3600)).await;
    case.add_server("web", json!({})).await;
    let id = case.not_ready("web", "WaitingForOpenStack", "to boot").await["status"]["instanceID"].take();
    case.project.sim().set_server_status(id.as_str().unwrap(), "ACTIVE", None).unwrap();
    case.ready("web").await;
    case.project.take_writes();
    case.delete(SERVER, "web").await;
    case.not_ready("web", "WaitingForOpenStack", "to go").await;
    case.run_again(SERVER, "web").await;
    assert_eq!(case.project.take_writes().len(), 1);
    case.project.sim().set_server_status(id.as_str().unwrap(), "SOFT_DELETED", None).unwrap();
    case.wait_until_gone(SERVER, "web").await;
    assert_eq!(case.event_reasons().await.iter().filter(|reason| *reason == "SuccessfulDeleteServer").count(), 1);
}
