//! A network, subnets and a router that the user brings. They are only looked up.

use super::{Cluster, ClusterScope, NETWORK_READY, ROUTER_READY, report};
use crate::cluster_api::Error;
use crate::cluster_api::api::{self, NetworkParam, NetworkStatus, NetworkStatusWithSubnets, SubnetParam};
use crate::cluster_api::lookup::Lookup;
use crate::openstack::Cloud;
use crate::openstack::neutron::{Network, Router, Subnet};
use crate::resources::{CloudResource, tags};

pub(super) async fn find(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let (spec, before) = (&cluster.spec, cluster.status.network.as_ref());
    let found = async {
        let found = resolve(scope.cloud(), "spec", spec.network.as_ref(), &spec.subnets, before).await?;
        with_primary_first(scope.cloud(), found, spec.primary_subnet.as_ref()).await
    }
    .await;
    cluster.status.network = Some(report(cluster, NETWORK_READY, "OpenStackError", found)?);
    if cluster.spec.router.is_some() {
        let router = given_router(scope, cluster).await;
        cluster.status.router =
            report(cluster, ROUTER_READY, "OpenStackError", router)?.map(|it| router_status(&it, &[]));
    }
    Ok(())
}

/// `holder` is the path of the object that has the two fields. With no subnets named, all of the network's count.
pub(super) async fn resolve(
    cloud: &Cloud,
    holder: &str,
    network: Option<&NetworkParam>,
    params: &[SubnetParam],
    before: Option<&NetworkStatusWithSubnets>,
) -> Result<NetworkStatusWithSubnets, Error> {
    let known: Vec<_> =
        before.iter().flat_map(|it| it.subnets.iter().map(|one| &*one.id).chain([&*it.network.id])).collect();
    let field = format!("{holder}.network");
    let named: Option<Network> = match network {
        Some(param) => Some(Lookup::new(&field, param).one_as_before(cloud, &known).await?),
        None => None,
    };
    let mut subnets: Vec<Subnet> = Vec::new();
    for (index, param) in params.iter().enumerate() {
        let lookup = Lookup::new(format!("{holder}.subnets[{index}]"), param);
        let lookup = named.iter().fold(lookup, |lookup, network| lookup.within("network_id", network.id()));
        subnets.push(lookup.one_as_before(cloud, &known).await?);
    }
    let network = match (named, subnets.first()) {
        (Some(network), _) => network,
        (None, Some(first)) => Lookup::new(&field, &serde_json::json!({"id": first.network_id})).one(cloud).await?,
        (None, None) => return Err(Error::spec(holder, "give managedSubnets, network or subnets")),
    };
    if let Some(stray) = subnets.iter().find(|subnet| subnet.network_id != network.id()) {
        return Err(Error::spec(
            &format!("{holder}.subnets"),
            format!("{} is not on {}", stray.title(), network.title()),
        ));
    }
    if params.is_empty() {
        subnets = cloud.list(&[("network_id", network.id())]).await?;
        subnets.sort_by_key(|subnet| subnet.cidr);
    }
    let subnets = subnets.iter().map(|subnet| subnet_status(subnet, &[])).collect();
    Ok(NetworkStatusWithSubnets { network: NetworkStatus::of(&network, &[]), subnets })
}

/// A load balancer takes the first.
async fn with_primary_first(
    cloud: &Cloud,
    mut found: NetworkStatusWithSubnets,
    param: Option<&SubnetParam>,
) -> Result<NetworkStatusWithSubnets, Error> {
    let Some(primary) = primary_subnet(cloud, &found.network, param).await? else { return Ok(found) };
    found.subnets.retain(|subnet| subnet.id != primary.id());
    found.subnets.insert(0, subnet_status(&primary, &[]));
    Ok(found)
}

pub(super) async fn primary_subnet(
    cloud: &Cloud,
    network: &NetworkStatus,
    param: Option<&SubnetParam>,
) -> Result<Option<Subnet>, Error> {
    const FIELD: &str = "spec.primarySubnet";
    let Some(param) = param else { return Ok(None) };
    let primary: Subnet = Lookup::new(FIELD, param).within("network_id", &network.id).one(cloud).await?;
    match primary.network_id == network.id {
        true => Ok(Some(primary)),
        false => Err(Error::spec(FIELD, format!("{} is not on network {:?}", primary.title(), network.name))),
    }
}

pub(super) async fn given_router(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Option<Router>, Error> {
    let Some(param) = &cluster.spec.router else { return Ok(None) };
    let before = Vec::from_iter(cluster.status.router.iter().map(|router| &*router.id));
    Lookup::new("spec.router", param).one_as_before(scope.cloud(), &before).await.map(Some)
}

/// `added` are the tags that it has just been given.
pub(super) fn subnet_status(subnet: &Subnet, added: &[String]) -> api::Subnet {
    api::Subnet {
        name: subnet.name().into(),
        id: subnet.id().into(),
        cidr: subnet.cidr.to_string(),
        tags: tags::after(subnet, added),
    }
}

pub(super) fn router_status(router: &Router, added: &[String]) -> api::Router {
    let ips = router.external_addresses().iter().map(ToString::to_string).collect();
    api::Router { name: router.name().into(), id: router.id().into(), tags: tags::after(router, added), ips }
}
