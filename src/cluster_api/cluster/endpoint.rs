//! The address of a cluster's API, in each of its forms.

use serde_json::json;

use super::addresses::Addresses;
use super::api_address::{api_port, endpoint_port, floating_ip_address, host, uses_floating_ip};
use super::{Cluster, ClusterScope, balancer};
use crate::cluster_api::Error;
use crate::cluster_api::api::OpenStackCluster;
use crate::cluster_api::names::given;
use crate::openstack::neutron::FloatingIp;
use crate::resources::{CloudResource, floating_ip};

/// A host that is there is never changed: certificates name it.
pub(super) async fn ensure(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let port = api_port(&cluster.spec)?;
    let found = match balancer::wanted(&cluster.spec) {
        Some(_) => Some(balancer::ensure(scope, cluster).await?),
        None => without_balancer(scope, cluster).await?,
    };
    let advice = "give it, apiServerFixedIP or apiServerLoadBalancer, since the cluster has no floating IP \
        (in v1beta2, apiServer.fixedIP or apiServer.managedLoadBalancer)";
    let found = host(&cluster.spec)
        .map(Into::into)
        .or(found)
        .ok_or_else(|| Error::spec("spec.controlPlaneEndpoint", advice))?;
    let missing = |object: &OpenStackCluster| {
        let endpoint = json!({"host": host(&object.spec).unwrap_or(&found), "port": port});
        endpoint_port(&object.spec).is_none().then(|| json!({"spec": {"controlPlaneEndpoint": endpoint}}))
    };
    Ok(scope.cx.objects.edit(&mut cluster.object, missing).await.map(drop)?)
}

async fn without_balancer(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Option<String>, Error> {
    let spec = &cluster.spec;
    let fixed = given(&spec.api_server_fixed_ip).map(Into::into);
    if !uses_floating_ip(spec) || (cluster.status.external_network.is_none() && fixed.is_some()) {
        return Ok(fixed);
    }
    let (addresses, wanted) = (Addresses::of_api(scope, cluster).await?, floating_ip_address(spec));
    let known = wanted.and_then(|address| addresses.with_address(address));
    // The host may be anything, such as a hosted control plane's. Only a control plane machine needs a floating IP.
    if host(spec).is_some() && known.is_none() {
        return Ok(None);
    }
    Ok(Some(addresses.ensure(cluster, known, wanted).await?.name().into()))
}

/// The API's floating IP, made if it is missing.
pub(in crate::cluster_api) async fn floating_ip(
    scope: &ClusterScope<'_>,
    cluster: &OpenStackCluster,
    address: &str,
) -> Result<FloatingIp, Error> {
    match floating_ip::with_address(scope.cloud(), address).await? {
        Some(found) => Ok(found),
        None => {
            Addresses::of_api(scope, cluster).await?.ensure(&Cluster::new(cluster.clone()), None, Some(address)).await
        }
    }
}
