//! The deletion targets of a shoot that is gone. With no state and no config, its mark is the only evidence.

use futures::future::try_join_all;

use super::{Attachment, DeletionTargets, find};
use crate::gardener::desired::Purpose;
use crate::gardener::error::Error;
use crate::gardener::optional;
use crate::openstack::Cloud;
use crate::openstack::neutron::{Port, Router, Subnet};
use crate::resources::blockers::INTERFACE_OWNERS;
use crate::resources::orphans::Orphan;
use crate::resources::{CloudResource, Evidence, Owned, Owner, Scope};

impl DeletionTargets {
    /// Each of `listed` is read again, and is taken only if it has exactly this owner's mark.
    pub async fn marked(cloud: &Cloud, owner: Owner, listed: &[Orphan]) -> Result<Self, Error> {
        let scope = &Scope { cloud: cloud.clone(), owner: owner.adopting(false) };
        let (routers, networks, subnets, security_groups) =
            tokio::try_join!(owned(scope, listed), owned(scope, listed), owned(scope, listed), owned(scope, listed))?;
        let with_purpose = |subnet: Owned<Subnet>| {
            let is_named = |purpose: &Purpose| subnet.name().ends_with(&purpose.subnet_name(""));
            (Purpose::ALL.into_iter().rfind(is_named).unwrap_or(Purpose::Nodes), subnet)
        };
        let subnets = subnets.into_iter().map(with_purpose).collect();
        let mut targets = Self { routers, networks, subnets, security_groups, ..Self::default() };
        for kind in optional::ALL {
            for orphan in listed.iter().filter(|orphan| orphan.kind == kind.label) {
                let candidates = kind.api.candidates(scope, None, Some(&orphan.id)).await?;
                targets.optional.extend(candidates.deletions(scope, &|_, _| Evidence::None, &[], &|_| {})?);
            }
        }
        (targets.ports, targets.foreign_subnets) =
            tokio::try_join!(find::ports(cloud, &targets), find::foreign_subnets(cloud, &targets))?;
        targets.attachments = attachments(scope, &targets).await?;
        Ok(targets)
    }
}

async fn owned<T: CloudResource>(scope: &Scope, listed: &[Orphan]) -> Result<Vec<Owned<T>>, Error> {
    let reads = listed.iter().filter(|orphan| orphan.kind == T::LABEL).map(|orphan| scope.recorded(Some(&orphan.id)));
    Ok(scope.resolve(try_join_all(reads).await?.into_iter().flatten(), |_: &T| Evidence::None).into_owned())
}

/// A shoot has one router: its own, or else the only one that its subnets are on. Any other blocks the removal.
async fn attachments(scope: &Scope, targets: &DeletionTargets) -> Result<Vec<Attachment>, Error> {
    let is_interface = |port: &&Port| INTERFACE_OWNERS.contains(&&*port.device_owner);
    let on = |subnet: &Subnet| targets.ports.iter().filter(is_interface).filter(|it| it.is_on(subnet.id())).collect();
    let interfaces: Vec<(_, Vec<_>)> = targets.subnets.iter().map(|(_, subnet)| (subnet, on(subnet))).collect();
    let mut ids = interfaces.iter().flat_map(|(_, ports)| ports).map(|port| port.device_id.as_str());
    let only = ids.next().filter(|first| ids.all(|id| id == *first) && targets.routers.is_empty());
    let given: Option<Router> = scope.recorded(only).await?;
    let routers: Vec<&Router> = targets.routers.iter().map(|router| &**router).chain(&given).collect();
    let attachment = |subnet: &Owned<Subnet>, port: &Port| {
        let router = Router::clone(routers.iter().find(|router| router.id() == port.device_id)?);
        Some(Attachment { router, subnet: subnet.clone(), port_id: port.header.id.clone() })
    };
    Ok(interfaces.iter().flat_map(|(subnet, ports)| ports.iter().filter_map(|port| attachment(subnet, port))).collect())
}
