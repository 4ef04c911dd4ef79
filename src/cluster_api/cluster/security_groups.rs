//! A cluster's managed security groups.

use futures::future::join_all;

use super::rules::{Extras, Facts};
use super::{Cluster, Site};
use crate::cluster_api::api::ManagedSecurityGroupName::{self as Role, Bastion, ControlPlane, Worker};
use crate::cluster_api::api::{OpenStackClusterStatus, SecurityGroupStatus};
use crate::cluster_api::{Error, owner};
use crate::openstack::neutron::SecurityGroup;
use crate::operator::objects::Object;
use crate::resources::{self, Named, Owned, blockers, security_group};

pub(super) const ROLES: [Role; 3] = [ControlPlane, Worker, Bastion];

fn slot(status: &mut OpenStackClusterStatus, role: Role) -> &mut Option<SecurityGroupStatus> {
    match role {
        ControlPlane => &mut status.control_plane_security_group,
        Worker => &mut status.worker_security_group,
        Bastion => &mut status.bastion_security_group,
    }
}

fn recorded(cluster: &Cluster, role: Role) -> Option<String> {
    slot(&mut cluster.status.clone(), role).take().map(|group| group.id)
}

pub(super) async fn all_its(
    site: &Site<'_>,
    cluster: &Cluster,
    role: Role,
) -> Result<Vec<Owned<SecurityGroup>>, resources::Error> {
    site.all_its(&site.group_name(role.as_str()), recorded(cluster, role).as_deref()).await
}

pub(super) async fn ensure(site: &Site<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let spec = cluster.spec.clone();
    let Some(managed) = &spec.managed_security_groups else { return Ok(()) };
    let (mut groups, mut adopted) = (Vec::new(), Vec::new());
    for role in ROLES.into_iter().filter(|role| *role != Bastion || super::bastion::wanted(&spec).is_some()) {
        let name = site.group_name(role.as_str());
        let found = site.settle(site.scope.find(&name, recorded(cluster, role).as_deref()).await?).await?;
        let decision = security_group::decide(&name, "Cluster API managed group", &site.scope.owner, found.as_deref());
        let group = decision.apply(&site.scope).await?;
        *slot(&mut cluster.status, role) =
            Some(SecurityGroupStatus { name: group.name().into(), id: group.id().into() });
        site.tag(&decision, &group, &spec.tags).await?;
        let extras = match &found {
            Some(found) if !found.is_marked() => Extras::None,
            _ if owner::is_inherited(&cluster.object) => Extras::Present,
            _ => Extras::All,
        };
        groups.push((role, group, extras));
        adopted.extend(found);
    }
    let subnets = cluster.status.network.iter().flat_map(|network| &network.subnets);
    let facts = Facts {
        spec: &spec,
        managed,
        groups: groups.iter().map(|(role, group, _)| (*role, group.id().into())).collect(),
        subnets: subnets.filter_map(|subnet| subnet.cidr.parse().ok()).collect(),
    };
    let rules =
        groups.iter().map(|(role, group, extras)| facts.rules(*role, *extras, group)).collect::<Result<Vec<_>, _>>()?;
    let peers: Vec<_> = groups.iter().map(|(_, group, _)| group).collect();
    let each = groups
        .iter()
        .zip(&rules)
        .map(|((_, group, _), rules)| security_group::synchronise(site.cloud(), rules, group, &peers, site.journal()));
    join_all(each).await.into_iter().collect::<Result<(), _>>()?;
    // Only now, since the lack of a mark is what shows that a group is to have upstream's rules alone.
    for group in &adopted {
        site.mark(Some(group)).await?;
    }
    Ok(())
}

/// Removes the group of a bastion that is disabled. While something still has it, that is only a warning.
pub(super) async fn remove_bastions(site: &Site<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    if cluster.spec.managed_security_groups.is_none() || super::bastion::wanted(&cluster.spec).is_some() {
        return Ok(());
    }
    match remove(site, cluster, Bastion).await {
        Err(error @ resources::Error::Blocked { .. }) if cluster.status.bastion.is_none() => {
            site.journal().warn(error.to_string())
        }
        Err(resources::Error::Blocked { .. }) => {}
        result => result?,
    }
    Ok(())
}

pub(super) async fn remove(site: &Site<'_>, cluster: &mut Cluster, role: Role) -> Result<(), resources::Error> {
    for group in all_its(site, cluster, role).await? {
        // Asked first, so that a group which stays in use costs no refused write on each run.
        let users: Vec<_> =
            blockers::ports_using(site.cloud(), &*group).await?.iter().map(blockers::describe_port).collect();
        if !users.is_empty() {
            return Err(resources::Error::Blocked { what: group.title(), blockers: users });
        }
        blockers::delete(site.cloud(), &group).await?;
        site.journal().record_applied([group.deletion()]);
    }
    // A deletion may need another run, which must not take a namesake for this group.
    if !cluster.is_deleting() {
        *slot(&mut cluster.status, role) = None;
    }
    Ok(())
}
