//! The pool as an IPAM provider.

use std::collections::BTreeSet;

use futures::future::join_all;
use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::case::{ADDRESS, CLAIM, Case, POOL, POOL_READY, pool_ref};
use crate::cluster_api::leftovers::POOL_TAG;
use crate::support::cloud::Service::Neutron;
use crate::support::cloud::text;
use crate::support::management::{Stage, condition};

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

/// The addresses that Neutron has.
pub async fn allocated(case: &Case<'_>) -> BTreeSet<String> {
    case.project.all("floatingips").await.iter().map(|one| text(&one["floating_ip_address"]).into()).collect()
}

async fn add_fifty_claims(case: &Case<'_>) {
    join_all((0..50).map(async |index| case.add_claim(&format!("claim-{index}")).await)).await;
}

/// capo#1869.
pub async fn fifty_claims_get_fifty_addresses(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_pool(json!({})).await;
    add_fifty_claims(&case).await;
    case.wait(POOL, "pool", "has fifty claimed", |pool| count(&pool["status"]["claimedIPs"]) == 50).await;
    let addresses = case.list(ADDRESS).await;
    let given: BTreeSet<String> = addresses.iter().map(|one| text(&one["spec"]["address"]).into()).collect();
    assert_eq!((given.len(), &given), (50, &allocated(&case).await));
    for (claim, address) in case.list(CLAIM).await.iter().zip(&addresses) {
        assert_eq!(claim["status"]["addressRef"]["name"], address["metadata"]["name"]);
        assert_eq!(address["metadata"]["ownerReferences"][0]["uid"], claim["metadata"]["uid"]);
        assert_eq!([&address["spec"]["poolRef"], &address["spec"]["prefix"]], [&pool_ref(), &json!(32)]);
    }
}

/// An address that is used again counts once.
pub async fn fifty_claims_stop_at_max_ips(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_pool(json!({"maxIPs": 3, "reclaimPolicy": "Retain"})).await;
    case.claim("early").await;
    case.release("early").await;
    add_fifty_claims(&case).await;
    case.wait_for_reason(POOL, "pool", POOL_READY, "MaxIPsReached", "waiting claims: 47").await;
    let before = allocated(&case).await;
    let claims = case.list(CLAIM).await;
    let (served, waiting): (Vec<_>, Vec<_>) = claims.iter().partition(|it| it["status"]["addressRef"].is_object());
    assert_eq!((before.len(), served.len()), (3, 3));
    assert!(waiting.iter().all(|claim| condition(claim, "Ready")["reason"] == "PoolExhausted"));

    case.release(text(&served[0]["metadata"]["name"])).await;
    let pool = case.wait_for_reason(POOL, "pool", POOL_READY, "MaxIPsReached", "waiting claims: 46").await;
    assert_eq!([&pool["status"]["claimedIPs"], &json!(allocated(&case).await)], [&json!(before); 2]);
    assert!(!case.event_reasons().await.contains(&"ReconcileFailed".into()));
}

/// What comes back while the pool is being deleted goes too.
pub async fn retain_reuses_and_the_pools_deletion_waits_and_sweeps(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_pool(json!({"reclaimPolicy": "Retain"})).await;
    let address = case.claim("first").await;
    assert_eq!(case.project.only("floatingips").await["tags"], json!([POOL_TAG]));
    case.release("first").await;
    let status = case.pool_status().await;
    assert_eq!([&status["availableIPs"], &status["claimedIPs"]], [&json!([address]), &json!([])]);
    assert_eq!(case.claim("second").await, address);

    case.delete(POOL, "pool").await;
    case.wait_for_reason(POOL, "pool", POOL_READY, "WaitingForDependency", &address).await;
    case.release("second").await;
    case.wait_until_gone(POOL, "pool").await;
    assert_eq!(case.project.holdings().await, "");
}

/// A failed address is asked for again.
pub async fn pre_allocated_addresses_go_first_and_are_never_changed(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let given = case.project.make_floating_ip("In DNS", &[]).await;
    let (before, late) = (case.project.only("floatingips").await, "198.51.100.200");
    case.add_pool(json!({"preAllocatedFloatingIPs": [late, "no address", given, given]})).await;
    assert_eq!(case.claim("first").await, given);
    let made = case.claim("second").await;
    assert_eq!(case.pool_status().await["failedIPs"], json!([late, "no address"]));
    assert_eq!(allocated(&case).await, [given.clone(), made].into());
    case.release("first").await;
    case.release("second").await;
    assert_eq!(case.project.only("floatingips").await, before);

    let fields = json!({
        "floating_network_id": before["floating_network_id"], "floating_ip_address": late,
        "project_id": case.project.project_id,
    });
    case.project.cloud.admin().await.make("floatingip", fields).await;
    let status = case.pool_status().await;
    assert_eq!([&status["availableIPs"], &status["failedIPs"]], [&json!([late, given]), &json!(["no address"])]);
    case.remove(POOL, "pool").await;
    assert_eq!(allocated(&case).await, [given, late.into()].into());
}

pub async fn the_network_must_be_beyond_doubt(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.project.sim().ensure_external_network("RegionOne", "second").unwrap();
    let second = case.project.id_of("network", "second").await;
    case.add_pool(json!({})).await;
    case.add_claim("first").await;
    let reason = "UnableToFindNetwork";
    case.wait_for_reason(POOL, "pool", POOL_READY, reason, "spec.floatingIPNetwork: 2 networks match").await;
    case.add_pool(json!({"floatingIPNetwork": {"filter": {"name": "nodes"}}})).await;
    case.wait_for_reason(POOL, "pool", POOL_READY, reason, "no network matches name=\"nodes\"").await;
    case.add_pool(json!({"floatingIPNetwork": {"id": second}})).await;
    case.address_of("first").await;
    assert_eq!(case.project.only("floatingips").await["floating_network_id"], second);
    assert_eq!(case.pool_status().await["floatingIPNetwork"], json!({"id": second, "name": "second"}));
}

pub async fn a_lost_reply_or_a_failed_tagging_leaks_nothing(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let sim = case.project.sim();
    sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("/floatingips").times(1));
    sim.inject(Fault::new(Effect::status(409)).path_contains("/tags"));
    case.add_pool(json!({})).await;
    case.add_claim("first").await;
    case.wait_for_reason(POOL, "pool", POOL_READY, "OpenStackError", "409").await;
    sim.clear_faults();
    let address = case.address_of("first").await;
    let floating = case.project.only("floatingips").await;
    assert_eq!([&floating["floating_ip_address"], &floating["tags"][0]], [&*address, POOL_TAG]);
}

pub async fn namesakes_in_two_namespaces_share_no_address(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let other = stage.space(&case.project).await;
    case.add_pool(json!({"reclaimPolicy": "Retain"})).await;
    let kept = case.claim("first").await;
    case.release("first").await;
    other.apply(POOL, "pool", json!({"spec": Case::pool_spec(json!({}))})).await;
    assert_ne!(other.claim("first").await, kept);
    other.release("first").await;
    other.remove(POOL, "pool").await;
    assert_eq!(allocated(&case).await, [kept].into());
}

pub async fn a_full_quota_is_reported_to_the_pool_and_its_claim(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let (admin, path) = (case.project.cloud.admin().await, format!("/quotas/{}", case.project.project_id));
    admin.put(Neutron, &path, json!({"quota": {"floatingip": 0}})).await;
    case.add_pool(json!({})).await;
    case.add_server("web", json!({"floatingIPPoolRef": pool_ref()})).await;
    case.wait_for_reason(POOL, "pool", POOL_READY, "OpenStackError", "Quota exceeded").await;
    case.not_ready("web", "WaitingForDependency", "Quota exceeded").await;
    admin.put(Neutron, &path, json!({"quota": {"floatingip": 1}})).await;
    case.ready("web").await;
    case.wait_until_true(POOL, "pool", POOL_READY).await;
}
