//! A pool's side in Kubernetes: its claims, and the IPAddresses that answer them.

use std::collections::HashMap;

use kube::api::ObjectMeta;
use kube::{Resource, ResourceExt};

use crate::cluster_api::api::core::{
    Cluster, GroupKindReference, IpAddress, IpAddressClaim, IpAddressClaimStatus, IpAddressSpec,
};
use crate::cluster_api::api::{
    ConditionStatus, LocalObjectReference, OpenStackFloatingIpPool, StandardCondition, TransitionTime,
};
use crate::cluster_api::context::Context;
use crate::cluster_api::names::{CLUSTER_LABEL, given};
use crate::cluster_api::{Error, conditions, pause};
use crate::operator::objects::Object;

const ADDRESS_FINALIZER: &str = "openstackfloatingippool.infrastructure.cluster.x-k8s.io/delete-floating-ip";

pub(super) struct Claims {
    /// Oldest first, so that nobody overtakes at `maxIPs`.
    claims: Vec<IpAddressClaim>,
    addresses: Vec<IpAddress>,
    /// Whether each Cluster that is named is paused. `None` if it does not exist.
    clusters: HashMap<String, Option<bool>>,
}

impl Claims {
    pub async fn read(cx: &Context, pool: &OpenStackFloatingIpPool) -> Result<Self, Error> {
        let is_ours =
            |to: &GroupKindReference| to.kind == OpenStackFloatingIpPool::kind(&()) && to.name == pool.own_name();
        // In this order, an address whose claim is missing has really lost it.
        let mut addresses: Vec<IpAddress> = cx.objects.list(pool.home()).await?;
        let mut claims: Vec<IpAddressClaim> = cx.objects.list(pool.home()).await?;
        addresses.retain(|address| is_ours(&address.spec.pool_ref));
        claims.retain(|claim| is_ours(&claim.spec.pool_ref));
        claims.sort_by_key(|claim| (claim.creation_timestamp(), claim.name_any()));
        let mut clusters = HashMap::new();
        for name in
            claims.iter().filter_map(cluster_of).chain(addresses.iter().filter_map(|one| one.label(CLUSTER_LABEL)))
        {
            if !clusters.contains_key(name) {
                let cluster: Option<Cluster> = cx.objects.get(pool.home(), name).await?;
                clusters.insert(name.to_owned(), cluster.as_ref().map(pause::holds_all));
            }
        }
        Ok(Self { claims, addresses, clusters })
    }

    /// Sorted. An address counts until its object is gone.
    pub fn claimed(&self) -> Vec<String> {
        let mut claimed: Vec<_> = self.addresses.iter().map(|address| address.spec.address.clone()).collect();
        claimed.sort_unstable();
        claimed.dedup();
        claimed
    }

    /// The addresses that are being deleted or have lost their claim, unless a pause or a move holds them.
    ///
    /// So does a live claim that points at one: its server would lose the address, and could not take a second.
    pub fn ended(&self) -> Vec<IpAddress> {
        let has_ended = |address: &&IpAddress| {
            let claim = self.claims.iter().find(|claim| claim.own_name() == address.spec.claim_ref.name);
            let cluster = claim.and_then(cluster_of).or(address.label(CLUSTER_LABEL));
            let is_held = pause::is_marked(*address)
                || claim.is_some_and(|claim| pause::is_marked(claim) || (is_answered(claim) && !claim.is_deleting()))
                || self.is_paused(cluster) == Some(true);
            // One without our finalizer has been dealt with, and only waits for someone else.
            let is_due = if address.is_deleting() { address.has_finalizer(ADDRESS_FINALIZER) } else { claim.is_none() };
            is_due && !is_held
        };
        self.addresses.iter().filter(has_ended).cloned().collect()
    }

    /// Upstream could give one address to two claims.
    pub fn is_shared(&self, address: &IpAddress) -> bool {
        self.addresses.iter().filter(|other| other.spec.address == address.spec.address).count() > 1
    }

    pub async fn close(&mut self, cx: &Context, mut address: IpAddress) -> Result<(), Error> {
        cx.objects.remove_finalizer(&mut address, ADDRESS_FINALIZER).await?;
        cx.objects.delete(&address).await?;
        self.addresses.retain(|other| other.own_name() != address.own_name());
        Ok(())
    }

    /// The claims that are to have an address. A Cluster that does not exist may be on its way in a move.
    pub fn open_claims(&self) -> Vec<IpAddressClaim> {
        let is_open = |claim: &&IpAddressClaim| {
            // A claim is answered once. A move takes the IPAddress away first, while the address is in use.
            let is_settled = self.find(claim).map_or(is_answered(claim), Object::is_deleting);
            !claim.is_deleting()
                && !is_settled
                && !pause::is_marked(*claim)
                && self.is_paused(cluster_of(claim)) == Some(false)
        };
        self.claims.iter().filter(is_open).cloned().collect()
    }

    pub fn address_of(&self, claim: &IpAddressClaim) -> Option<String> {
        self.find(claim).map(|address| address.spec.address.clone())
    }

    /// The pool is not made an owner: `clusterctl move` would leave the address behind with a pool that stays.
    pub async fn assign(&mut self, cx: &Context, claim: &IpAddressClaim, address: &str) -> Result<(), Error> {
        let metadata = ObjectMeta {
            name: Some(claim.name_any()),
            namespace: claim.namespace(),
            labels: cluster_of(claim).map(|name| [(CLUSTER_LABEL.into(), name.into())].into()),
            finalizers: Some(vec![ADDRESS_FINALIZER.into()]),
            owner_references: Some(Vec::from_iter(claim.controller_owner_ref(&()))),
            ..ObjectMeta::default()
        };
        let (claim_ref, pool_ref) = (LocalObjectReference { name: claim.name_any() }, claim.spec.pool_ref.clone());
        let spec = IpAddressSpec { claim_ref, pool_ref, address: address.into(), prefix: 32, gateway: None };
        let object = IpAddress { metadata, spec };
        cx.objects.create(&object).await?;
        self.addresses.push(object);
        Ok(())
    }

    fn find(&self, claim: &IpAddressClaim) -> Option<&IpAddress> {
        self.addresses.iter().find(|address| address.own_name() == claim.own_name())
    }

    fn is_paused(&self, cluster: Option<&str>) -> Option<bool> {
        cluster.map_or(Some(false), |name| *self.clusters.get(name)?)
    }
}

fn cluster_of(claim: &IpAddressClaim) -> Option<&str> {
    given(&claim.spec.cluster_name).or(claim.label(CLUSTER_LABEL)).filter(|name| !name.is_empty())
}

fn is_answered(claim: &IpAddressClaim) -> bool {
    let reference = claim.status.as_ref().and_then(|status| status.address_ref.as_ref());
    reference.is_some_and(|reference| !reference.name.is_empty())
}

/// Points the claim at its address. One that has an answer is left as it is.
pub(super) async fn answer(cx: &Context, claim: &mut IpAddressClaim) -> Result<(), Error> {
    if is_answered(claim) {
        return Ok(());
    }
    let address_ref = Some(LocalObjectReference { name: claim.name_any() });
    let conditions = vec![ready(claim, ConditionStatus::True, "Ready", "")];
    Ok(cx.objects.set_status(claim, &IpAddressClaimStatus { address_ref, conditions }).await?)
}

/// Only a new reason is written. A cloud's message differs each time, and each write would wake the pool at once.
pub(super) async fn refuse(cx: &Context, claim: &mut IpAddressClaim, reason: &str, message: &str) -> Result<(), Error> {
    if claim.status.iter().flat_map(|status| &status.conditions).any(|condition| condition.reason == reason) {
        return Ok(());
    }
    let conditions = vec![ready(claim, ConditionStatus::False, reason, message)];
    Ok(cx.objects.set_status(claim, &IpAddressClaimStatus { address_ref: None, conditions }).await?)
}

fn ready(claim: &IpAddressClaim, status: ConditionStatus, reason: &str, message: &str) -> StandardCondition {
    StandardCondition {
        r#type: conditions::READY.into(),
        status,
        reason: reason.into(),
        message: message.into(),
        observed_generation: claim.metadata.generation,
        last_transition_time: TransitionTime::now(),
    }
}
