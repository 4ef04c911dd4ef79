//! A cluster's two floating IPs. Each has a mark of its own, so one that a crash has left unrecorded is found again.

use super::{Cluster, ClusterScope};
use crate::cluster_api::api::OpenStackCluster;
use crate::cluster_api::names::given;
use crate::cluster_api::{Error, owner};
use crate::openstack::neutron::FloatingIp;
use crate::resources::{CloudResource, Decision, Evidence, Owned, Scope, Write, floating_ip};

/// The floating IPs of one purpose.
pub(super) struct Addresses<'a> {
    scope: &'a ClusterScope<'a>,
    resources: Scope,
    /// The project's, apart from other owners'.
    all: Vec<FloatingIp>,
    /// The address that the spec names. It is the user's, whoever has made it.
    given: Option<String>,
}

impl<'a> Addresses<'a> {
    pub async fn of_api(scope: &'a ClusterScope<'a>, cluster: &OpenStackCluster) -> Result<Self, Error> {
        Self::read(scope, scope.resources.clone(), given(&cluster.spec.api_server_floating_ip)).await
    }

    pub async fn of_bastion(scope: &'a ClusterScope<'a>, cluster: &OpenStackCluster) -> Result<Self, Error> {
        let resources = Scope { cloud: scope.cloud().clone(), owner: owner::of(cluster, "bastion", &scope.name) };
        Self::read(scope, resources, users_address(cluster)).await
    }

    async fn read(scope: &'a ClusterScope<'a>, resources: Scope, given: Option<&str>) -> Result<Self, Error> {
        let mut all = floating_ip::in_project(scope.cloud()).await?;
        all.retain(|address| !resources.is_anothers(address));
        Ok(Self { scope, resources, all, given: given.map(Into::into) })
    }

    /// Ours, and those of upstream's making that `is_its` knows as this cluster's. The user's have another description.
    fn owned(&self, is_its: impl Fn(&FloatingIp) -> bool) -> Vec<Owned<FloatingIp>> {
        let evidence = |one: &FloatingIp| match self.given.as_deref() == Some(one.name()) {
            true => Evidence::Given,
            false => Evidence::Attached.when(one.header.description == self.scope.description() && is_its(one)),
        };
        self.resources.resolve(self.all.iter().cloned(), evidence).into_owned()
    }

    pub fn on_port(&self, port_id: &str) -> Option<&FloatingIp> {
        self.all.iter().find(|one| one.port_id.as_deref() == Some(port_id))
    }

    pub fn is_ours(&self, address: &FloatingIp) -> bool {
        self.owned(|_| false).iter().any(|one| one.id() == address.id())
    }

    pub fn with_address(&self, address: &str) -> Option<&FloatingIp> {
        self.all.iter().find(|one| one.name() == address)
    }

    /// `known` if there is one. Else the one with the `wanted` address, made if need be. Else ours, or a new one.
    pub async fn ensure(
        &self,
        cluster: &Cluster,
        known: Option<&FloatingIp>,
        wanted: Option<&str>,
    ) -> Result<FloatingIp, Error> {
        let cloud = self.scope.cloud();
        let found = match (known, wanted) {
            (Some(known), _) => Some(known.clone()),
            (None, Some(address)) => floating_ip::with_address(cloud, address).await?,
            (None, None) => {
                self.owned(|_| false).into_iter().map(Owned::into_inner).max_by_key(|one| one.port_id.is_some())
            }
        };
        let address = match found {
            Some(found) => found,
            None => {
                let lacking =
                    || Error::spec("spec.externalNetwork", "a floating IP is needed, and there is no external network");
                let network = cluster.status.external_network.as_ref().ok_or_else(lacking)?;
                let creation = floating_ip::creation(
                    &network.id,
                    &self.resources.owner.describe(&self.scope.description()),
                    wanted,
                );
                floating_ip::create(
                    cloud,
                    &creation,
                    |one| self.with_address(one.name()).is_none(),
                    self.scope.journal(),
                )
                .await?
            }
        };
        if address.header.description.starts_with(&self.scope.description()) && !self.resources.is_anothers(&address) {
            self.scope.tag(&Decision::Keep(address.clone()), &address, &cluster.spec.tags).await?;
        }
        for one in self.owned(|one| one.id() == address.id()) {
            match one.port_id.is_none() && one.id() != address.id() {
                true => self.scope.write(Write::deletion(&one)).await?,
                // Upstream has left it in place of the one that the spec names. With a mark, it would have to give way.
                false if !one.is_marked() && wanted.is_some_and(|wanted| wanted != one.name()) => {}
                false => self.scope.mark(Some(&one)).await?,
            }
        }
        Ok(address)
    }

    /// Marks upstream's, which nothing would find once the port that shows it is gone.
    pub async fn adopt(&self, is_its: impl Fn(&FloatingIp) -> bool) -> Result<(), Error> {
        for address in self.owned(is_its) {
            self.scope.mark(Some(&address)).await?;
        }
        Ok(())
    }

    pub async fn release(&self, is_its: impl Fn(&FloatingIp) -> bool) -> Result<(), Error> {
        for address in self.owned(is_its) {
            self.scope.write(Write::deletion(&address)).await?;
        }
        Ok(())
    }
}

pub(super) fn users_address(cluster: &OpenStackCluster) -> Option<&str> {
    given(&cluster.spec.bastion.as_ref()?.floating_ip)
}
