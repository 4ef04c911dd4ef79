//! Objects and resources as upstream leaves them.

use serde_json::{Value, json};

use super::case::{ADDRESS, CLAIM, Case, PAUSED, POOL, POOL_READY, SERVER, pool_ref};
use super::pools::allocated;
use crate::cluster_api::leftovers::{POOL_DESCRIPTION, POOL_TAG, upstream_spec};
use crate::cluster_api::project::Project;
use crate::support::cloud::text;
use crate::support::management::{Stage, condition, merged};

const SERVER_FINALIZER: &str = "openstackserver.infrastructure.cluster.x-k8s.io";
const CLAIM_FINALIZER: &str = "openstackmachine.infrastructure.cluster.x-k8s.io/ip-claim";
const POOL_FINALIZER: &str = "openstackfloatingippool.infrastructure.cluster.x-k8s.io";

/// Stores an object with its finalizer and its status, and only then lets the controller at it.
async fn inherit(case: &Case<'_>, (kind, name): (&str, &str), finalizer: &str, spec: Value, status: Option<Value>) {
    let metadata = json!({"annotations": {PAUSED: ""}, "finalizers": [finalizer]});
    case.apply(kind, name, json!({"metadata": metadata, "spec": spec})).await;
    if let Some(status) = status {
        case.patch_status(kind, name, status).await;
    }
    case.annotate(kind, name, PAUSED, None).await;
}

async fn inherit_claim(case: &Case<'_>, name: &str, address: &str, has_status: bool) {
    case.add_claim(name).await;
    let spec = json!({"claimRef": {"name": name}, "poolRef": pool_ref(), "address": address, "prefix": 32});
    let metadata = json!({"finalizers": [format!("{POOL_FINALIZER}/delete-floating-ip")]});
    case.apply(ADDRESS, name, json!({"metadata": metadata, "spec": spec})).await;
    if has_status {
        case.patch_status(CLAIM, name, json!({"addressRef": {"name": name}})).await;
    }
}

async fn take_over(stage: Stage<'_>, has_status: bool) {
    let (case, claim) = (Case::of(stage, Project::on_any_cloud().await).await, "web-floating-ip-address");
    let project = &case.project;
    project.route_out(&project.subnet).await;
    let (status, address) =
        (project.upstream_server("web").await, project.make_floating_ip(POOL_DESCRIPTION, &[POOL_TAG]).await);
    let port = json!({"port_id": status["resources"]["ports"][0]["id"]});
    project.change("floatingip", text(&project.only("floatingips").await["id"]), port).await;
    let spare = project.make_floating_ip(POOL_DESCRIPTION, &[POOL_TAG]).await;

    inherit_claim(&case, claim, &address, has_status).await;
    case.patch(CLAIM, claim, json!({"metadata": {"finalizers": [CLAIM_FINALIZER]}})).await;
    let pool = Case::pool_spec(json!({"reclaimPolicy": "Retain", "floatingIPNetwork": {"filter": {"name": "public"}}}));
    let lists = json!({"claimedIPs": [address], "availableIPs": [spare]});
    inherit(&case, (POOL, "pool"), POOL_FINALIZER, pool, has_status.then(|| lists.clone())).await;
    let spec = project.spec(merged(upstream_spec(), json!({"floatingIPPoolRef": pool_ref()})));
    inherit(&case, (SERVER, "web"), SERVER_FINALIZER, spec, has_status.then(|| status.clone())).await;
    let server = case.wait_until_true(SERVER, "web", "FloatingAddressFromPoolReady").await;
    let pool = case.wait_until_true(POOL, "pool", POOL_READY).await;
    for (ours, theirs) in [(&server, status), (&pool, lists)] {
        theirs.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&ours["status"][key], value, "{key}"));
    }
    assert_eq!(condition(&server, "Ready")["status"], "True");
    case.run_again(SERVER, "web").await;
    let requests = case.cloud_requests(stage.operator);
    let writes: Vec<_> = requests.iter().filter(|request| !request.starts_with("GET ")).collect();
    assert!(
        writes.iter().all(|it| it.starts_with("PUT ") && writes.iter().filter(|other| *other == it).count() == 1),
        "{writes:?}"
    );
    for kind in ["ports", "volumes", "floatingips"] {
        assert!(
            project
                .all(kind)
                .await
                .iter()
                .filter(|it| it["device_owner"].as_str().is_none_or(|it| it.starts_with("compute")))
                .all(|it| text(&it["description"]).contains("][uid:")),
            "{kind}"
        );
    }

    case.remove(SERVER, "web").await;
    // The garbage collector's part.
    case.release(claim).await;
    case.remove(POOL, "pool").await;
    assert_eq!(project.holdings().await, "");
}

pub async fn with_a_status_only_marks_are_written(stage: Stage<'_>) {
    take_over(stage, true).await;
}

pub async fn after_a_move_only_marks_are_written(stage: Stage<'_>) {
    take_over(stage, false).await;
}

/// Upstream gives up after one failed create, and notes `ERROR` for a server that Nova never had.
pub async fn a_server_that_upstream_gave_up_on_is_made(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let port = case.project.make("port", json!({"name": "web-0", "network_id": case.project.network})).await;
    let volume = case.project.make_volume(json!({"name": "web-root", "description": "Root volume for web"})).await;
    case.project.sim().set_volume_status(&volume, "error").unwrap();
    let status = json!({"ready": false, "instanceState": "ERROR", "resources": {"ports": [{"id": port}]}});
    inherit(&case, (SERVER, "web"), SERVER_FINALIZER, case.project.spec(upstream_spec()), Some(status)).await;
    case.ready("web").await;
    assert_eq!(case.project.only("ports").await["id"], port);
    case.remove(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

/// Upstream's tagging is a second request, which may have failed.
pub async fn addresses_that_upstream_did_not_tag_do_not_leak(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let claimed = case.project.make_floating_ip(POOL_DESCRIPTION, &[]).await;
    let lost = case.project.make_floating_ip(POOL_DESCRIPTION, &[]).await;
    let anothers = case.project.make_floating_ip(&format!("{POOL_DESCRIPTION}-2"), &[]).await;
    inherit_claim(&case, "old", &claimed, true).await;
    inherit(&case, (POOL, "pool"), POOL_FINALIZER, Case::pool_spec(json!({})), None).await;
    assert_eq!(case.pool_status().await["availableIPs"], json!([lost]));
    case.release("old").await;
    assert_eq!(case.claim("new").await, lost);
    assert_eq!(allocated(&case).await, [lost, anothers].into());
}

/// capo#1869 could leave this behind.
pub async fn an_address_that_two_claims_hold_stays_until_both_end(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let address = case.project.make_floating_ip(POOL_DESCRIPTION, &[POOL_TAG]).await;
    inherit_claim(&case, "one", &address, true).await;
    inherit_claim(&case, "other", &address, true).await;
    case.add_pool(json!({})).await;
    case.release("one").await;
    assert_eq!(case.project.holdings().await, "floatingips=1");
    case.release("other").await;
    assert_eq!(case.project.holdings().await, "");
}
