//! One cluster's part of a project: the names of its resources, and finding them.

use crate::cluster_api::api::OpenStackCluster;
use crate::cluster_api::context::Context;
use crate::cluster_api::{Error, names, owner};
use crate::engine::{Field, Journal};
use crate::openstack::Cloud;
use crate::operator::objects::Object;
use crate::resources::duplicates::{self, InUse};
use crate::resources::{self, CloudResource, Decision, Evidence, Owned, Resolution, Scope, Write, tags};

pub(in crate::cluster_api) struct ClusterScope<'a> {
    pub cx: &'a Context,
    pub resources: Scope,
    pub namespace: String,
    /// Of the core Cluster.
    pub name: String,
}

impl<'a> ClusterScope<'a> {
    pub fn new(cx: &'a Context, cloud: Cloud, cluster: &OpenStackCluster, name: &str) -> Self {
        let resources = Scope { cloud, owner: owner::of(cluster, "cluster", name) };
        Self { cx, resources, namespace: cluster.home().into(), name: name.into() }
    }

    pub fn cloud(&self) -> &Cloud {
        &self.resources.cloud
    }

    pub fn journal(&self) -> &Journal {
        &self.cx.journal
    }

    /// Upstream's, which `a-b/c` and `a/b-c` share. The mark tells them apart.
    fn stem(&self) -> String {
        format!("{}-{}", self.namespace, self.name)
    }

    /// Of the network, the subnet and the router.
    pub fn network_name(&self) -> String {
        format!("k8s-clusterapi-cluster-{}", self.stem())
    }

    pub fn balancer_name(&self) -> String {
        format!("{}-kubeapi", self.network_name())
    }

    pub fn group_name(&self, role: &str) -> String {
        format!("k8s-cluster-{}-secgroup-{role}", self.stem())
    }

    /// Without the mark.
    pub fn description(&self) -> String {
        names::description(&self.stem())
    }

    pub fn description_field(&self) -> Field {
        Field::set("description", self.resources.owner.describe(&self.description()))
    }

    pub async fn find<T: InUse>(&self, name: &str, recorded: Option<&str>) -> Result<Option<Owned<T>>, Error> {
        self.settle(self.resources.find(name, recorded).await?).await
    }

    pub async fn adopt<T: CloudResource>(&self, found: Option<Owned<T>>) -> Result<Option<T>, Error> {
        self.mark(found.as_ref()).await?;
        Ok(found.map(Owned::into_inner))
    }

    /// What a deletion takes. An unmarked namesake counts only if nothing is recorded.
    pub async fn all_its<T: CloudResource>(
        &self,
        name: &str,
        recorded: Option<&str>,
    ) -> Result<Vec<Owned<T>>, resources::Error> {
        let recorded = recorded.filter(|id| !id.is_empty());
        let evidence =
            |one: &T| Evidence::by_id_or_name(one.id(), recorded).when(recorded.is_none_or(|id| id == one.id()));
        self.for_deletion(self.resources.resolve(self.resources.candidates(&[name], recorded).await?, evidence))
    }

    pub fn for_deletion<T: CloudResource>(&self, found: Resolution<T>) -> Result<Vec<Owned<T>>, resources::Error> {
        found.refusals().for_each(|refusal| self.journal().warn(format!("{refusal}, so it stays")));
        found.for_deletion()
    }

    /// Chooses among what has been found, and deletes the duplicates that a repeated create has left.
    pub async fn settle<T: InUse>(&self, found: Resolution<T>) -> Result<Option<Owned<T>>, Error> {
        let choice = duplicates::choose(self.cloud(), found).await?;
        for duplicate in &choice.duplicates {
            self.write(Write::deletion(duplicate)).await?;
        }
        Ok(choice.chosen)
    }

    pub async fn mark<T: CloudResource>(&self, resource: Option<&Owned<T>>) -> Result<(), Error> {
        match resource.and_then(Write::mark) {
            Some(mark) => self.write(mark).await,
            None => Ok(()),
        }
    }

    pub async fn write(&self, write: Write) -> Result<(), Error> {
        Ok(write.apply(self.cloud(), self.journal()).await?)
    }

    /// Follows the decision that gave `resource`. Tags are looked at on each run, so a crash cannot lose them.
    pub async fn tag<T: CloudResource>(
        &self,
        decision: &Decision<T>,
        resource: &T,
        wanted: &[String],
    ) -> Result<(), Error> {
        Ok(tags::complete(self.cloud(), decision, resource, wanted, self.journal()).await?)
    }
}
