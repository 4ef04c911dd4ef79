//! A cluster's managed security groups.

use futures::future::join_all;

use super::rules::{Extras, Facts};
use super::{Cluster, ClusterScope};
use crate::cluster_api::Error;
use crate::cluster_api::api::ManagedSecurityGroupName::{self as Role, Bastion, ControlPlane, Worker};
use crate::cluster_api::api::{OpenStackClusterSpec, OpenStackClusterStatus, SecurityGroupStatus};
use crate::openstack::neutron::SecurityGroup;
use crate::resources::{self, CloudResource, Owned, blockers, security_group};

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
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    role: Role,
) -> Result<Vec<Owned<SecurityGroup>>, resources::Error> {
    scope.all_its(&scope.group_name(role.as_str()), recorded(cluster, role).as_deref()).await
}

/// A group that is wanted, and what exists of it.
pub(super) type Found = (Role, Option<Owned<SecurityGroup>>);

pub(super) struct Group {
    role: Role,
    group: SecurityGroup,
    extras: Extras,
    found: Option<Owned<SecurityGroup>>,
}

pub(super) async fn find(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Vec<Found>, Error> {
    let spec = &cluster.spec;
    let is_wanted = |role: &Role| {
        spec.managed_security_groups.is_some() && (*role != Bastion || super::bastion::wanted(spec).is_some())
    };
    let find = async |role: Role| {
        Ok((role, scope.find(&scope.group_name(role.as_str()), recorded(cluster, role).as_deref()).await?))
    };
    join_all(ROLES.into_iter().filter(is_wanted).map(find)).await.into_iter().collect()
}

pub(super) async fn ensure(
    scope: &ClusterScope<'_>,
    spec: &OpenStackClusterSpec,
    found: Vec<Found>,
    is_inherited: bool,
) -> Vec<Result<Group, Error>> {
    let ensure = async |(role, found): Found| {
        let name = scope.group_name(role.as_str());
        let decision =
            security_group::decide(&name, "Cluster API managed group", &scope.resources.owner, found.as_deref());
        let group = decision.apply(&scope.resources).await?;
        scope.tag(&decision, &group, &spec.tags).await?;
        let extras = match &found {
            Some(found) if !found.is_marked() => Extras::None,
            _ if is_inherited => Extras::Present,
            _ => Extras::All,
        };
        Ok(Group { role, group, extras, found })
    };
    join_all(found.into_iter().map(ensure)).await
}

/// Puts those that exist into the status, also if another has failed.
pub(super) fn record(cluster: &mut Cluster, groups: Vec<Result<Group, Error>>) -> Result<Vec<Group>, Error> {
    for Group { role, group, .. } in groups.iter().flatten() {
        *slot(&mut cluster.status, *role) =
            Some(SecurityGroupStatus { name: group.name().into(), id: group.id().into() });
    }
    groups.into_iter().collect()
}

/// Each group with the rules that it is to have.
pub(super) struct Rules(Vec<(Group, Vec<security_group::Rule>)>);

impl Rules {
    pub fn of(cluster: &Cluster, groups: Vec<Group>) -> Result<Self, Error> {
        let Some(managed) = &cluster.spec.managed_security_groups else { return Ok(Self(Vec::new())) };
        let subnets = cluster.status.network.iter().flat_map(|network| &network.subnets);
        let facts = Facts {
            spec: &cluster.spec,
            managed,
            groups: groups.iter().map(|it| (it.role, it.group.id().into())).collect(),
            subnets: subnets.filter_map(|subnet| subnet.cidr.parse().ok()).collect(),
        };
        let with_rules = |it: Group| facts.rules(it.role, it.extras, &it.group).map(|rules| (it, rules));
        groups.into_iter().map(with_rules).collect::<Result<_, _>>().map(Self)
    }

    pub async fn apply(&self, scope: &ClusterScope<'_>) -> Result<(), Error> {
        let peers: Vec<_> = self.0.iter().map(|(it, _)| &it.group).collect();
        let mut each = Vec::new();
        for (it, rules) in &self.0 {
            each.push(security_group::synchronise(scope.cloud(), rules, &it.group, &peers, scope.journal()));
        }
        join_all(each).await.into_iter().collect::<Result<(), _>>()?;
        // Only now, since the lack of a mark is what shows that a group is to have upstream's rules alone.
        for (it, _) in &self.0 {
            scope.mark(it.found.as_ref()).await?;
        }
        Ok(())
    }
}

/// Removes the group of a bastion that is disabled. While something still has it, that is only a warning.
pub(super) async fn remove_bastions(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    if cluster.spec.managed_security_groups.is_none() || super::bastion::wanted(&cluster.spec).is_some() {
        return Ok(());
    }
    match remove(scope, cluster, Bastion).await {
        Err(error @ resources::Error::Blocked { .. }) if cluster.status.bastion.is_none() => {
            scope.journal().warn(error.to_string())
        }
        Err(resources::Error::Blocked { .. }) => {}
        Err(error) => return Err(error.into()),
        Ok(()) => cluster.status.bastion_security_group = None,
    }
    Ok(())
}

/// The status keeps its ID: a deletion may need another run, which must not take a namesake for this group.
pub(super) async fn remove(scope: &ClusterScope<'_>, cluster: &Cluster, role: Role) -> Result<(), resources::Error> {
    for group in all_its(scope, cluster, role).await? {
        // Asked first, so that a group which stays in use costs no refused write on each run.
        let users: Vec<_> =
            blockers::ports_using(scope.cloud(), &*group).await?.iter().map(blockers::describe_port).collect();
        if !users.is_empty() {
            return Err(resources::Error::Blocked { what: group.title(), blockers: users });
        }
        blockers::delete(scope.cloud(), &group).await?;
        scope.journal().record_applied([group.deletion()]);
    }

    Ok(())
}
