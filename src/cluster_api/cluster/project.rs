//! Whether credentials are for the project of a cluster that upstream made, which is tied to none yet.

use super::{Cluster, ClusterScope, api_address, balancer, security_groups, teardown};
use crate::cluster_api::names::PROJECT;
use crate::cluster_api::object_scope::not_in_project;
use crate::cluster_api::{Error, owner};
use crate::openstack::neutron::Network;
use crate::operator::objects::Object;

pub(super) async fn check(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<(), Error> {
    if cluster.annotation(PROJECT).is_some() {
        return Ok(());
    }
    let (spec, status) = (&cluster.spec, &cluster.status);
    let network = status.network.as_ref().map(|it| &*it.network.id).filter(|id| !id.is_empty());
    let is_managed = !spec.managed_subnets.is_empty();
    let records_its_own = (is_managed && network.is_some())
        || status.worker_security_group.is_some()
        || balancer::recorded(Some(status)).is_some();
    // A move drops the status. The endpoint then shows that the cluster has been provisioned.
    let has_lost_its_own = network.is_none()
        && owner::is_inherited(&cluster.object)
        && api_address::host(spec).is_some()
        && (is_managed || spec.managed_security_groups.is_some() || balancer::wanted(spec).is_some());
    // A network that the user gave may be shared, so it counts only where there is nothing else.
    let is_here = match network {
        _ if records_its_own || has_lost_its_own => has_any(scope, cluster).await?,
        Some(id) => scope.cloud().get::<Network>(id).await?.is_some(),
        None => true,
    };
    let what = network.filter(|_| is_managed || !records_its_own);
    let what = what.map_or("what was made for the cluster".into(), |id| format!("the cluster's network {id}"));
    if is_here { Ok(()) } else { Err(not_in_project(what, scope.cloud())) }
}

/// Any one will do, since a deletion may be half done.
async fn has_any(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<bool, Error> {
    for role in security_groups::ROLES {
        if !security_groups::all_its(scope, cluster, role).await?.is_empty() {
            return Ok(true);
        }
    }
    Ok(!teardown::networks(scope, cluster).await?.is_empty() || !teardown::balancers(scope, cluster).await?.is_empty())
}
