//! What stands in the way outside an object. Whatever cannot be read is left out with a warning.

use std::collections::BTreeSet;

use futures::{StreamExt, TryFutureExt, stream};
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use kube::api::{DynamicObject, ListParams};
use kube::{Api, Client};

use super::item::{Health, Item};
use crate::cli::output::note;
use crate::gardener::api::Cluster;
use crate::gardener::upstream_guard::{self, Upstream};
use crate::operator::requests::{absent_as_none, with_retry};

const AT_ONCE: usize = 10;
/// Far above the Lease's own duration, since this machine's clock is not the seed's.
const MAX_LEASE_AGE_SECONDS: i64 = 120;
const SHOOT_HAS_FAILED: &str =
    "the Shoot has failed, so nothing is tried until it is annotated with gardener.cloud/operation=retry";

/// Clusters are large, so those of healthy shoots are not read.
pub async fn add_failed_shoots(client: &Client, items: &mut [Item]) {
    let api = &Api::<Cluster>::all(client.clone());
    let reads = stream::iter(items.iter_mut().filter(|item| item.health != Health::Healthy)).map(|item| async move {
        let cluster = absent_as_none(with_retry(|| api.get(&item.shoot)).await)?;
        item.blocked_by.extend(cluster.filter(Cluster::shoot_has_failed).map(|_| SHOOT_HAS_FAILED.into()));
        Ok::<_, crate::operator::requests::Error>(())
    });
    let results: Vec<_> = reads.buffer_unordered(AT_ONCE).collect().await;
    if let Some(error) = results.into_iter().find_map(Result::err) {
        note(&format!("warning: cannot tell which Shoots have failed: {error}"));
    }
}

/// Why Rootstock works on none of these Infrastructures, if so.
pub async fn of_seed(client: &Client, objects: &[DynamicObject], now: Timestamp) -> Vec<String> {
    let class = |object: &DynamicObject| {
        object.data["spec"]["class"].as_str().filter(|class| !class.is_empty()).unwrap_or("shoot").to_owned()
    };
    let classes = Vec::from_iter(BTreeSet::from_iter(objects.iter().map(class)));
    // The controller takes a missing right for a conflict. Here it says nothing about the controller.
    let (pods, one) = (Api::<Pod>::all(client.clone()), ListParams::default().limit(1));
    let pod = with_retry(|| pods.list_metadata(&one)).and_then(|_| Upstream::of_seed(client, &classes)).await;
    let pod =
        pod.inspect_err(|error| note(&format!("warning: cannot tell whether upstream's controller runs: {error}")));
    let last_write = objects.iter().filter_map(|object| upstream_guard::last_write(&object.metadata)).max();
    let upstream = pod.ok().and_then(|pod| pod.conflict).or_else(|| upstream_guard::recent_write(last_write));
    let mut all = Vec::from_iter(upstream.map(|reason| format!("Rootstock holds back: {reason}")));
    let leases = Api::<Lease>::namespaced(client.clone(), "kube-system");
    for name in classes.iter().map(|class| format!("rootstock-infrastructure-{class}")) {
        // There is none where leader election is off.
        match absent_as_none(with_retry(|| leases.get(&name)).await) {
            Ok(lease) => all.extend(
                lease
                    .filter(|lease| !is_held(lease, now))
                    .map(|_| format!("No Rootstock is at work: nobody holds the Lease kube-system/{name}")),
            ),
            Err(error) => note(&format!("warning: cannot tell whether Rootstock runs: {error}")),
        }
    }
    all
}

fn is_held(lease: &Lease, now: Timestamp) -> bool {
    let held = lease.spec.as_ref().filter(|spec| spec.holder_identity.as_ref().is_some_and(|name| !name.is_empty()));
    held.and_then(|spec| spec.renew_time.as_ref())
        .is_some_and(|time| now.as_second() - time.0.as_second() < MAX_LEASE_AGE_SECONDS)
}
