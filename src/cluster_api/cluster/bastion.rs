//! A cluster's bastion: an OpenStackServer, and a floating IP that outlives its replacement.

use serde_json::json;

use super::addresses::{Addresses, users_address};
use super::{BASTION_READY, Cluster, ClusterScope};
use crate::cluster_api::api::{
    Bastion, BastionStatus, Condition, ConditionSeverity, OpenStackClusterSpec, OpenStackServer, OpenStackServerSpec,
};
use crate::cluster_api::compute::{Compute, InstanceSpec};
use crate::cluster_api::conditions::{self, INSTANCE_READY};
use crate::cluster_api::machine::server_of::{self, Role};
use crate::cluster_api::names::{SPEC_HASH, given};
use crate::cluster_api::{Error, ErrorKind};
use crate::openstack::neutron::FloatingIp;
use crate::operator::objects::Object;
use crate::resources::{CloudResource, floating_ip};

pub(super) fn wanted(spec: &OpenStackClusterSpec) -> Option<&Bastion> {
    spec.bastion.as_ref().filter(|bastion| bastion.is_enabled())
}

fn name(scope: &ClusterScope<'_>) -> String {
    server_of::bastion_name(&scope.name)
}

pub(super) async fn ensure(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let result = match wanted(&cluster.spec).cloned() {
        Some(bastion) => provide(scope, cluster, &bastion).await,
        None => remove(scope, cluster).await,
    };
    conditions::set(&mut cluster.status.conditions, BASTION_READY, Condition::of_result("BastionFailed", &result));
    if result.is_ok() && wanted(&cluster.spec).is_none() {
        conditions::remove(&mut cluster.status.conditions, BASTION_READY);
    }
    result
}

async fn provide(scope: &ClusterScope<'_>, cluster: &mut Cluster, bastion: &Bastion) -> Result<(), Error> {
    let machine =
        bastion.spec.as_ref().ok_or_else(|| Error::spec("spec.bastion.spec", "an enabled bastion needs it"))?;
    let spec = OpenStackServerSpec {
        identity_ref: cluster.spec.identity_ref.clone(),
        availability_zone: given(&bastion.availability_zone).map(Into::into),
        ..server_of::spec(machine, &cluster.spec, &cluster.status, Role::Bastion)?
    };
    let (objects, name) = (&scope.cx.objects, name(scope));
    let hash = InstanceSpec::new(&scope.namespace, &name, spec.clone()).hash();
    let Some(mut server) = server_of::find(scope.cx, &cluster.object, &scope.name, &name).await? else {
        keep_address(scope, cluster, None).await?;
        cluster.status.bastion = None;
        objects.create(&server_of::object(&cluster.object, &scope.name, &name, spec, Some((SPEC_HASH, hash)))).await?;
        return Err(Error::pending(format!("OpenStackServer {name:?}")));
    };
    server_of::follow(scope.cx, &mut server, &cluster.object, &spec.identity_ref).await?;
    if server.is_deleting() || is_outdated(&server, &spec, &hash) {
        keep_address(scope, cluster, Some(&server)).await?;
        objects.delete(&server).await?;
        return Err(Error::pending(format!("OpenStackServer {name:?} to be replaced")));
    }
    let stamp = |server: &OpenStackServer| {
        server.annotation(SPEC_HASH).is_none().then(|| json!({"metadata": {"annotations": {SPEC_HASH: hash}}}))
    };
    objects.edit(&mut server, stamp).await?;
    describe(scope, cluster, &server).await
}

/// It outlives the server, so it needs its mark before the server and the status are gone.
async fn keep_address(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    server: Option<&OpenStackServer>,
) -> Result<(), Error> {
    Addresses::of_bastion(scope, cluster).await?.adopt(held_by(cluster, server)).await
}

/// A bastion of upstream's has no hash. It is outdated only if it differs in what the user wrote, not in what was derived.
fn is_outdated(server: &OpenStackServer, wanted: &OpenStackServerSpec, hash: &str) -> bool {
    let written = |spec: &OpenStackServerSpec| {
        let spec =
            OpenStackServerSpec { ports: Vec::new(), security_groups: Vec::new(), tags: Vec::new(), ..spec.clone() };
        InstanceSpec::new("", "", spec).hash()
    };
    server.annotation(SPEC_HASH).map_or_else(|| written(&server.spec) != written(wanted), |before| before != hash)
}

async fn describe(scope: &ClusterScope<'_>, cluster: &mut Cluster, server: &OpenStackServer) -> Result<(), Error> {
    let status = server.status.clone().unwrap_or_default();
    let condition = conditions::find(&status.conditions, INSTANCE_READY).cloned().unwrap_or_default();
    let trouble =
        format!("OpenStackServer {:?}: {}", server.own_name(), condition.message.as_deref().unwrap_or("not ready"));
    if condition.severity == Some(ConditionSeverity::Error) {
        return Err(Error::new(ErrorKind::Dependency, trouble));
    }
    let id = given(&status.instance_id).filter(|_| status.ready).ok_or_else(|| Error::pending(&trouble))?;
    let (compute, network) =
        (Compute { cloud: scope.cloud().clone() }, cluster.status.network.clone().unwrap_or_default().network);
    let (instance, port) = tokio::try_join!(compute.instance(id), compute.management_port(id, &network.id))?;
    let instance =
        instance.ok_or_else(|| Error::new(ErrorKind::InstanceGone, format!("the bastion's server {id} is gone")))?;
    let port = port.ok_or_else(|| Error::spec("spec.bastion.spec.ports", "none is on the cluster's network"))?;
    let floating_ip = match cluster.status.external_network {
        Some(_) => Some(expose(scope, cluster, port.id()).await?),
        None => None,
    };
    let ip = Some(port.address().to_string());
    cluster.status.bastion = Some(BastionStatus { ip, floating_ip, ..instance.bastion_status(&network.name) });
    Ok(())
}

/// Only an address of ours gives way to the one that the spec asks for, and only once that is in hand.
async fn expose(scope: &ClusterScope<'_>, cluster: &Cluster, port_id: &str) -> Result<String, Error> {
    let (addresses, wanted) = (Addresses::of_bastion(scope, cluster).await?, users_address(cluster));
    let before = cluster.status.bastion.as_ref().and_then(|before| addresses.with_address(given(&before.floating_ip)?));
    let present = addresses.on_port(port_id);
    let displaced = present.filter(|it| addresses.is_ours(it) && wanted.is_some_and(|wanted| wanted != it.name()));
    let known =
        present.or(before.filter(|it| wanted.is_none() && it.port_id.is_none())).filter(|_| displaced.is_none());
    let address = addresses.ensure(cluster, known, wanted).await?;
    if wanted.is_some_and(|wanted| wanted != address.name()) {
        scope
            .journal()
            .warn(format!("spec.bastion.floatingIP has no effect, since {} is on the bastion", address.name()));
    }
    if displaced.is_some() && address.port_id.is_none() {
        addresses.release(|_| false).await?;
    }
    floating_ip::attach_to(scope.cloud(), &address, port_id, scope.journal()).await?;
    Ok(address.name().into())
}

/// Deletes the bastion's floating IPs, apart from the user's, and then its server.
pub(super) async fn remove(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let server: Option<OpenStackServer> = scope.cx.objects.get(&scope.namespace, &name(scope)).await?;
    let server = server.filter(|server| server_of::belongs_to(server, &cluster.object, &scope.name));
    if cluster.spec.bastion.is_some() || cluster.status.bastion.is_some() || server.is_some() || cluster.is_deleting() {
        Addresses::of_bastion(scope, cluster).await?.release(held_by(cluster, server.as_ref())).await?;
    }
    if let Some(mut server) = server {
        server_of::follow(scope.cx, &mut server, &cluster.object, &cluster.spec.identity_ref).await?;
        scope.cx.objects.delete(&server).await?;
        return Err(Error::pending(format!("OpenStackServer {:?} to go", server.own_name())));
    }
    cluster.status.bastion = None;
    Ok(())
}

fn held_by(cluster: &Cluster, server: Option<&OpenStackServer>) -> impl Fn(&FloatingIp) -> bool + use<> {
    let recorded = cluster.status.bastion.as_ref().and_then(|bastion| bastion.floating_ip.clone());
    let ports = server.and_then(|server| server.status.clone()?.resources).unwrap_or_default().ports;
    move |address| {
        Some(address.name()) == recorded.as_deref()
            || ports.iter().any(|port| Some(&port.id) == address.port_id.as_ref())
    }
}
