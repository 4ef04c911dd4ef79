//! The OpenStackFloatingIPPool controller, an IPAM provider.
//!
//! Each run rebuilds its picture from the IPAddresses and from Neutron. The lists in the status only report it.

mod claims;
mod floating_ips;

use self::claims::Claims;
use self::floating_ips::{FloatingIps, Pool};
use super::api::{
    Condition, ConditionSeverity, NetworkStatus, OpenStackFloatingIpPool, OpenStackFloatingIpPoolStatus, ReclaimPolicy,
};
use super::context::{Context, Next};
use super::lookup::Lookup;
use super::names::{CLUSTER_LABEL, PROJECT};
use super::object_scope::{Reconciled, not_in_project, project_of};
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
    let mut claims = Claims::read(cx, pool).await?;
    let recorded = [claims.claimed(), pool.status.claimed_ips.clone(), pool.status.available_ips.clone()].concat();
    let mut floating_ips = FloatingIps::read(cloud, pool, &recorded).await?;
    // A pool that upstream made is tied to no project yet, and in another its addresses would seem to be gone.
    if let Some(address) = recorded.first().filter(|_| pool.annotation(PROJECT).is_none() && floating_ips.is_empty()) {
        return Err(not_in_project(format!("floating IP {address}"), cloud));
    }
    pool.add_finalizer(cx, &[project_of(cloud)]).await?;
    floating_ips.adopt(&cx.journal).await?;
    let result = serve(cx, pool, &mut claims, &mut floating_ips).await;
    let claimed = claims.claimed();
    (pool.status.available_ips, pool.status.failed_ips) = (floating_ips.available(&claimed), floating_ips.failed());
    pool.status.claimed_ips = claimed;
    let unserved = result?;
    if pool.is_deleting() {
        return pool.remove_finalizer(cx).await;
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
async fn serve(cx: &Context, pool: &Pool, claims: &mut Claims, floating_ips: &mut FloatingIps) -> Result<usize, Error> {
    for address in claims.ended() {
        if pool.spec.reclaim_policy == ReclaimPolicy::Delete && !claims.is_shared(&address) {
            floating_ips.release(&address.spec.address, &cx.journal).await?;
        }
        claims.close(cx, address).await?;
    }
    if pool.is_deleting() {
        return empty(cx, claims, floating_ips).await.map(|()| 0);
    }
    let unserved = answer_claims(cx, pool, claims, floating_ips).await?;
    floating_ips.remove_unused(&claims.claimed(), &cx.journal).await?;
    Ok(unserved)
}

/// After one allocation has failed no other is tried, but each waiting claim is told why.
async fn answer_claims(
    cx: &Context,
    pool: &Pool,
    claims: &mut Claims,
    floating_ips: &mut FloatingIps,
) -> Result<usize, Error> {
    let (mut unserved, mut failure) = (0, None);
    for mut claim in claims.open_claims() {
        let known = claims.address_of(&claim);
        let address = match (&known, &failure) {
            (Some(_), _) => Ok(known.clone()),
            (None, Some(error)) => Err(Error::clone(error)),
            (None, None) => floating_ips.take(&claims.claimed(), &cx.journal).await,
        };
        match address {
            Ok(Some(address)) => {
                if known.is_none() {
                    claims.assign(cx, &claim, &address).await?;
                }
                floating_ips.hand_out(&address, &cx.journal).await?;
                claims::answer(cx, &mut claim).await?;
            }
            Ok(None) => {
                unserved += 1;
                let message = format!("pool {:?} is at its maxIPs", pool.own_name());
                claims::refuse(cx, &mut claim, "PoolExhausted", &message).await?;
            }
            Err(error) => {
                claims::refuse(cx, &mut claim, "AllocationFailed", &error.to_string()).await?;
                failure = Some(error);
            }
        }
    }
    failure.map_or(Ok(unserved), Err)
}

async fn empty(cx: &Context, claims: &Claims, floating_ips: &mut FloatingIps) -> Result<(), Error> {
    match claims.claimed() {
        none if none.is_empty() => floating_ips.remove_all(&cx.journal).await,
        claimed => Err(Error::pending(format!("the claims on {} to end", crate::engine::text::summarise(&claimed)))),
    }
}

fn note<T>(pool: &mut Pool, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.inspect_err(|error| {
        conditions::set(&mut pool.status.conditions, CONDITION, Condition::of_error(reason, error))
    })
}
