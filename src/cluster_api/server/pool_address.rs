//! A server's floating IP, which it gets from a pool through an IPAddressClaim.

use kube::api::ObjectMeta;
use kube::{Resource, ResourceExt};

use crate::cluster_api::api::core::{GroupKindReference, IpAddress, IpAddressClaim, IpAddressClaimSpec};
use crate::cluster_api::api::{Condition, ConditionStatus, GROUP, OpenStackServer, TypedLocalObjectReference};
use crate::cluster_api::context::Context;
use crate::cluster_api::names::{CLUSTER_LABEL, WATCH_FILTER_LABEL, given};
use crate::cluster_api::object_scope::ObjectScope;
use crate::cluster_api::{Error, ErrorKind, conditions};
use crate::openstack::Cloud;
use crate::openstack::neutron::{FloatingIp, Port};
use crate::operator::objects::Object;
use crate::resources::{CloudResource, floating_ip};

const CONDITION: &str = "FloatingAddressFromPoolReady";
const CLAIM_FINALIZER: &str = "openstackmachine.infrastructure.cluster.x-k8s.io/ip-claim";

pub fn claim_name(server: &str) -> String {
    format!("{server}-floating-ip-address")
}

/// The address, once the pool has answered the claim. `None` for a server that wants none.
pub(super) async fn claim(cx: &Context, server: &mut ObjectScope<OpenStackServer>) -> Result<Option<String>, Error> {
    let Some(pool) = &server.spec.floating_ip_pool_ref else { return Ok(None) };
    let address = async {
        let claim = cx.objects.get(server.home(), &claim_name(server.own_name())).await?;
        if claim.is_none() {
            cx.objects.create(&new_claim(server, pool)).await?;
        }
        address_of(cx, server, claim).await
    };
    let address = address.await;
    address.map(Some).inspect_err(|error| set_condition(server, Condition::of_error("FloatingIPError", error)))
}

/// Passes on what `claim` gave, once that is on one of the ports.
pub(super) async fn attach(
    cx: &Context,
    server: &mut ObjectScope<OpenStackServer>,
    cloud: &Cloud,
    claimed: Result<Option<String>, Error>,
    ports: &[Port],
) -> Result<Option<String>, Error> {
    let Some(address) = claimed? else { return Ok(None) };
    let attached = async {
        if let Some(loose) = still_loose(cloud, &address, ports).await? {
            cx.journal.record_applied([floating_ip::attach(cloud, &loose, ports).await?]);
        }
        Ok(())
    };
    let attached = attached.await;
    set_condition(server, Condition::of_result("FloatingIPError", &attached));
    attached.map(|()| Some(address))
}

/// The claim is deleted here and not left to the garbage collector, so that a namesake cannot inherit it.
pub(super) async fn give_back(cx: &Context, server: &ObjectScope<OpenStackServer>) -> Result<(), Error> {
    if server.spec.floating_ip_pool_ref.is_some()
        && let Some(mut claim) = cx.objects.get::<IpAddressClaim>(server.home(), &claim_name(server.own_name())).await?
    {
        cx.objects.remove_finalizer(&mut claim, CLAIM_FINALIZER).await?;
        if claim.owner_name::<OpenStackServer>() == Some(server.own_name()) {
            cx.objects.delete(&claim).await?;
        }
    }
    Ok(())
}

fn new_claim(server: &OpenStackServer, pool: &TypedLocalObjectReference) -> IpAddressClaim {
    let mut labels = server.labels().clone();
    labels.retain(|key, _| [CLUSTER_LABEL, WATCH_FILTER_LABEL].contains(&&**key));
    let metadata = ObjectMeta {
        name: Some(claim_name(server.own_name())),
        namespace: server.namespace(),
        labels: Some(labels),
        finalizers: Some(vec![CLAIM_FINALIZER.into()]),
        owner_references: Some(Vec::from_iter(server.owner_ref(&()))),
        ..ObjectMeta::default()
    };
    let api_group = given(&pool.api_group).unwrap_or(GROUP).into();
    let pool_ref = GroupKindReference { api_group, kind: pool.kind.clone(), name: pool.name.clone() };
    IpAddressClaim { metadata, spec: IpAddressClaimSpec { pool_ref, cluster_name: None }, status: None }
}

async fn address_of(cx: &Context, server: &OpenStackServer, claim: Option<IpAddressClaim>) -> Result<String, Error> {
    let status = claim.and_then(|claim| claim.status).unwrap_or_default();
    let name = status.address_ref.map(|reference| reference.name).unwrap_or_default();
    if let Some(address) = cx.objects.get::<IpAddress>(server.home(), &name).await? {
        return Ok(address.spec.address);
    }
    let refusal = status.conditions.iter().find(|condition| condition.status == ConditionStatus::False);
    let cause = refusal.map(|condition| format!(": {}", condition.message)).unwrap_or_default();
    Err(Error::pending(format!("an address for IPAddressClaim {:?}{cause}", claim_name(server.own_name()))))
}

/// The floating IP, unless it is on one of the ports already. It is never taken from another port.
async fn still_loose(cloud: &Cloud, address: &str, ports: &[Port]) -> Result<Option<FloatingIp>, Error> {
    let fail = |problem: String| Error::new(ErrorKind::Cloud, format!("floating IP {address} {problem}"));
    let found = floating_ip::with_address(cloud, address).await?;
    let found = found.ok_or_else(|| fail(format!("is not in project {}", cloud.project_id())))?;
    match &found.port_id {
        None => Ok(Some(found)),
        Some(id) if ports.iter().any(|port| port.id() == id) => Ok(None),
        Some(id) => Err(fail(format!("is in use by port {id}, which is not this server's"))),
    }
}

fn set_condition(server: &mut ObjectScope<OpenStackServer>, condition: Condition) {
    conditions::set(&mut server.status.conditions, CONDITION, condition);
}
