//! The OpenStackCluster controller.

mod addresses;
mod allowed_ranges;
mod api_address;
mod balancer;
mod bastion;
mod endpoint;
mod existing_network;
mod managed_network;
mod project;
mod rules;
mod scope;
mod security_groups;
mod status;
mod teardown;
mod unused_fields;

use futures::future::OptionFuture;
use tokio::join;

pub(super) use self::api_address::{floating_ip_address, uses_floating_ip};
pub(super) use self::balancer::{find as find_balancer, ports as balancer_ports};
pub(super) use self::endpoint::floating_ip;
pub(super) use self::scope::ClusterScope;
use self::security_groups::Rules;
use self::status::{
    BASTION_READY, Cluster, ENDPOINT_READY, NETWORK_READY, RANGES_ENFORCED, ROUTER_READY, SECURITY_GROUPS_READY,
    mark_ready, note, note_failure, report,
};
use super::api::{self, FailureDomain, NetworkStatus, OpenStackCluster, OpenStackClusterStatus};
use super::compute::Compute;
use super::context::{Context, Next};
use super::lookup::Lookup;
use super::names::{CLUSTER_LABEL, MANAGED_BY};
use super::object_scope::{Reconciled, project_of};
use super::owner::HasFinalizer;
use super::{Error, credentials, owner, pause};
use crate::openstack::neutron::Network;
use crate::operator::objects::Object;
use crate::resources::CloudResource;

impl HasFinalizer for OpenStackCluster {
    const FINALIZER: &'static str = "openstackcluster.infrastructure.cluster.x-k8s.io";
}

impl Reconciled for OpenStackCluster {
    type Status = OpenStackClusterStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, cluster: &mut Cluster) -> Result<Next, Error> {
        // An owner reference can be taken off by the garbage collector, and the deletion must still find the names.
        let by_label = cluster.label(CLUSTER_LABEL).filter(|_| cluster.is_deleting());
        let name = cluster.owner_name::<api::core::Cluster>().or(by_label).map(str::to_owned);
        let Some(name) = name.filter(|_| cluster.annotation(MANAGED_BY).is_none()) else { return Ok(Next::OnChange) };
        if pause::is_paused(cx, &cluster.object, Some(&name)).await? {
            return Ok(Next::OnChange);
        }
        let cloud = credentials::connect(cx, &cluster.object, &cluster.spec.identity_ref).await;
        let scope = ClusterScope::new(cx, note_failure(cluster, cloud)?, &cluster.object, &name);
        let checked = Box::pin(project::check(&scope, cluster)).await;
        note_failure(cluster, checked)?;
        cluster.add_finalizer(cx, &[project_of(scope.cloud())]).await?;
        if cluster.is_deleting() {
            let removed = Box::pin(teardown::run(&scope, cluster)).await;
            note_failure(cluster, removed)?;
            let released = cluster.remove_finalizer(cx).await;
            return note_failure(cluster, released);
        }
        unused_fields::warnings(&cluster.spec).into_iter().for_each(|warning| cx.journal.warn(warning));
        let bastion = Box::pin(ensure(&scope, cluster)).await;
        let bastion = note_failure(cluster, bastion)?;
        mark_ready(&mut cluster.status);
        bastion.map(|()| Next::AtResync)
    }
}

/// The inner result is the bastion's, which readiness does not wait for.
async fn ensure(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<Result<(), Error>, Error> {
    let (layout, groups) = Box::pin(observe(scope, cluster)).await?;
    let (spec, is_inherited) = (cluster.spec.clone(), owner::is_inherited(&cluster.object));
    let network = OptionFuture::from(layout.map(|layout| Box::pin(managed_network::ensure(scope, cluster, layout))));
    let (network, groups) = join!(network, security_groups::ensure(scope, &spec, groups, is_inherited));
    let groups = security_groups::record(cluster, groups);
    network.transpose()?;
    let rules = groups.and_then(|groups| Rules::of(cluster, groups));
    let rules = note(cluster, SECURITY_GROUPS_READY, "SecurityGroupCreateFailed", rules)?;
    let (rules, (bastion, endpoint)) = join!(Box::pin(rules.apply(scope)), async {
        // Before the load balancer, which admits the bastion's addresses.
        let bastion = Box::pin(bastion::ensure(scope, cluster)).await;
        (bastion, Box::pin(endpoint::ensure(scope, cluster)).await)
    });
    let rules = report(cluster, SECURITY_GROUPS_READY, "SecurityGroupCreateFailed", rules);
    rules.and(report(cluster, ENDPOINT_READY, "APIEndpointConfigFailed", endpoint))?;
    security_groups::remove_bastions(scope, cluster).await?;
    Ok(bastion)
}

/// Reads all at once, so that a mistake in the spec or a namesake's resource is found before anything is made.
async fn observe(
    scope: &ClusterScope<'_>,
    cluster: &mut Cluster,
) -> Result<(Option<managed_network::Layout>, Vec<security_groups::Found>), Error> {
    let subnet = managed_network::wanted_subnet(scope, &cluster.spec.managed_subnets);
    let subnet = note(cluster, NETWORK_READY, "SubnetCreateFailed", subnet)?;
    let compute = Compute { cloud: scope.cloud().clone() };
    // A cluster that waits for its load balancer comes back often.
    let needs_zones = cluster.status.ready || cluster.status.failure_domains.is_empty();
    let (external, zones, layout, groups) = join!(
        external_network(scope, cluster),
        OptionFuture::from(needs_zones.then(|| compute.availability_zones())),
        OptionFuture::from(subnet.map(|subnet| managed_network::find(scope, cluster, subnet))),
        security_groups::find(scope, cluster),
    );
    cluster.status.external_network = note(cluster, NETWORK_READY, "OpenStackError", external)?;
    let layout = note(cluster, NETWORK_READY, "NetworkCreateFailed", layout.transpose())?;
    if layout.is_none() {
        existing_network::find(scope, cluster).await?;
    }
    let groups = note(cluster, SECURITY_GROUPS_READY, "SecurityGroupCreateFailed", groups)?;
    if let Some(zones) = zones {
        set_failure_domains(cluster, zones?);
    }
    Ok((layout, groups))
}

async fn external_network(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Option<NetworkStatus>, Error> {
    if cluster.spec.disable_external_network == Some(true) {
        return Ok(None);
    }
    let lookup = Lookup::new("spec.externalNetwork", &cluster.spec.external_network).within("router:external", "true");
    let mut found: Vec<Network> = lookup.all(scope.cloud()).await?;
    let before = cluster.status.external_network.as_ref().map(|network| &*network.id);
    if found.iter().any(|network| Some(network.id()) == before) {
        found.retain(|network| Some(network.id()) == before);
    }
    if found.is_empty() && cluster.spec.external_network.is_none() {
        return Ok(None);
    }
    Ok(Some(NetworkStatus::of(&lookup.the_one(found)?, &[])))
}

fn set_failure_domains(cluster: &mut Cluster, zones: Vec<String>) {
    let (listed, omits) =
        (&cluster.spec.control_plane_availability_zones, cluster.spec.control_plane_omit_availability_zone);
    let domain = |zone: String| {
        let control_plane = if listed.is_empty() { omits != Some(true) } else { listed.contains(&zone) };
        (zone, FailureDomain { control_plane: Some(control_plane), ..FailureDomain::default() })
    };
    cluster.status.failure_domains = zones.into_iter().map(domain).collect();
}
