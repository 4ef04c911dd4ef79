//! The OpenStackFloatingIPPool controller, an IPAM provider.
//!
//! Each run rebuilds its picture from the IPAddresses and from Neutron. The lists in the status only report it.

mod ledger;
mod stock;

use self::ledger::Ledger;
use self::stock::{Pool, Stock};
use super::api::{
    Condition, ConditionSeverity, NetworkStatus, OpenStackFloatingIpPool, OpenStackFloatingIpPoolStatus, ReclaimPolicy,
};
use super::context::{Context, Next};
use super::held::{Reconciled, not_in_project, project_of};
use super::lookup::Lookup;
use super::names::{CLUSTER_LABEL, PROJECT};
use super::owner::HasFinalizer;
use super::{Error, conditions, credentials, pause};
use crate::openstack::Cloud;
use crate::openstack::neutron::Network;
use crate::operator::objects::Object;

const CONDITION: &str = "OpenstackFloatingIPPoolReadyCondition";

impl HasFinalizer for OpenStackFloatingIpPool {
    const FINALIZER: &'static str = "openstackfloatingippool.infrastructure.cluster.x-k8s.io";
}

impl Reconciled for OpenStackFloatingIpPool {
    type Status = OpenStackFloatingIpPoolStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, pool: &mut Pool) -> Result<Next, Error> {
        let paused = pause::is_paused(cx, &pool.object, pool.label(CLUSTER_LABEL)).await;
        if note(pool, "OpenStackError", paused)? {
            return Ok(Next::OnChange);
        }
        let cloud = credentials::connect(cx, &pool.object, &pool.spec.identity_ref).await;
        let cloud = note(pool, "OpenStackError", cloud)?;
        if !pool.is_deleting() {
            let network = find_network(pool, &cloud).await;
            pool.status.floating_ip_network = Some(note(pool, "UnableToFindNetwork", network)?);
        }
        let next = work(cx, pool, &cloud).await;
        note(pool, "OpenStackError", next)
    }
}

async fn find_network(pool: &Pool, cloud: &Cloud) -> Result<NetworkStatus, Error> {
    if let Some(known) = &pool.status.floating_ip_network {
        return Ok(known.clone());
    }
    let lookup =
        Lookup::new("spec.floatingIPNetwork", &pool.spec.floating_ip_network).within("router:external", "true");
    Ok(NetworkStatus::of(&lookup.one::<Network>(cloud).await?, &[]))
}

async fn work(cx: &Context, pool: &mut Pool, cloud: &Cloud) -> Result<Next, Error> {
    let mut ledger = Ledger::read(cx, pool).await?;
    let recorded = [ledger.claimed(), pool.status.claimed_ips.clone(), pool.status.available_ips.clone()].concat();
    let mut stock = Stock::read(cloud, pool, &recorded).await?;
    // A pool that upstream made is tied to no project yet, and in another its addresses would seem to be gone.
    if let Some(address) = recorded.first().filter(|_| pool.annotation(PROJECT).is_none() && stock.is_empty()) {
        return Err(not_in_project(format!("floating IP {address}"), cloud));
    }
    pool.secure(cx, &[project_of(cloud)]).await?;
    stock.adopt(&cx.journal).await?;
    let result = serve(cx, pool, &mut ledger, &mut stock).await;
    let claimed = ledger.claimed();
    (pool.status.available_ips, pool.status.failed_ips) = (stock.available(&claimed), stock.failed());
    pool.status.claimed_ips = claimed;
    let unserved = result?;
    if pool.is_deleting() {
        return pool.release(cx).await;
    }
    let condition = match unserved {
        0 => Condition::met(),
        count => Condition::unmet(
            "MaxIPsReached",
            ConditionSeverity::Error,
            format!("the pool is at its maxIPs of {}; waiting claims: {count}", pool.spec.max_ips.unwrap_or_default()),
        ),
    };
    conditions::set(&mut pool.status.conditions, CONDITION, condition);
    Ok(Next::AtResync)
}

/// Returns how many claims `maxIPs` leaves without an address.
async fn serve(cx: &Context, pool: &Pool, ledger: &mut Ledger, stock: &mut Stock) -> Result<usize, Error> {
    for address in ledger.ended() {
        if pool.spec.reclaim_policy == ReclaimPolicy::Delete && !ledger.is_shared(&address) {
            stock.release(&address.spec.address, &cx.journal).await?;
        }
        ledger.close(cx, address).await?;
    }
    if pool.is_deleting() {
        return empty(cx, ledger, stock).await.map(|()| 0);
    }
    let unserved = answer_claims(cx, pool, ledger, stock).await?;
    stock.remove_unused(&ledger.claimed(), &cx.journal).await?;
    Ok(unserved)
}

/// After one allocation has failed no other is tried, but each waiting claim is told why.
async fn answer_claims(cx: &Context, pool: &Pool, ledger: &mut Ledger, stock: &mut Stock) -> Result<usize, Error> {
    let (mut unserved, mut failure) = (0, None);
    for mut claim in ledger.open_claims() {
        let known = ledger.address_of(&claim);
        let address = match (&known, &failure) {
            (Some(_), _) => Ok(known.clone()),
            (None, Some(error)) => Err(Error::clone(error)),
            (None, None) => stock.take(&ledger.claimed(), &cx.journal).await,
        };
        match address {
            Ok(Some(address)) => {
                if known.is_none() {
                    ledger.assign(cx, &claim, &address).await?;
                }
                stock.hand_out(&address, &cx.journal).await?;
                ledger::answer(cx, &mut claim).await?;
            }
            Ok(None) => {
                unserved += 1;
                let message = format!("pool {:?} is at its maxIPs", pool.own_name());
                ledger::refuse(cx, &mut claim, "PoolExhausted", &message).await?;
            }
            Err(error) => {
                ledger::refuse(cx, &mut claim, "AllocationFailed", &error.to_string()).await?;
                failure = Some(error);
            }
        }
    }
    failure.map_or(Ok(unserved), Err)
}

async fn empty(cx: &Context, ledger: &Ledger, stock: &mut Stock) -> Result<(), Error> {
    match ledger.claimed() {
        none if none.is_empty() => stock.remove_all(&cx.journal).await,
        claimed => Err(Error::pending(format!("the claims on {} to end", crate::flow::text::summarise(&claimed)))),
    }
}

fn note<T>(pool: &mut Pool, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.inspect_err(|error| {
        conditions::set(&mut pool.status.conditions, CONDITION, Condition::of_error(reason, error))
    })
}
