//! One kind of optional resource, in a form that hides its type from the backends.

use std::marker::PhantomData;

use async_trait::async_trait;

use crate::engine::{Change, Field};
use crate::openstack::neutron::Subnet;
use crate::openstack::{self, Cloud, Service};
use crate::resources::duplicates::{self, InUse};
use crate::resources::orphans::{self, Orphan};
use crate::resources::writes::Repairs;
use crate::resources::{Decision, Error, Evidence, Owner, Scope, Write};

pub struct Kind {
    pub label: &'static str,
    pub service: Service,
    /// `networks.FIELD.enabled` in the config, and `networks.FIELD` in `providerStatus`.
    pub field: &'static str,
    /// In flow state.
    pub id_key: &'static str,
    pub name_key: &'static str,
    /// In the template.
    pub address: &'static str,
    pub id_output: &'static str,
    /// Follows `network.tf.tera`, with the same values.
    pub template: &'static str,
    pub api: &'static dyn Api,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.field == other.field
    }
}

impl Eq for Kind {}

impl std::fmt::Debug for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.label)
    }
}

pub trait OnSubnet: InUse {
    /// Those of a create, beside name and description. `subnet` is `None` while it is still to be made.
    fn fields(subnet: Option<&Subnet>) -> Vec<Field>;

    /// Names need not be unique, so the subnet tells a shoot's from others.
    fn is_on(&self, subnet: &Subnet) -> bool;
}

#[derive(Debug, Clone)]
pub struct Found {
    pub id: String,
    pub name: String,
    pub is_on_nodes: bool,
}

#[async_trait]
pub trait Api: Sync {
    /// Without `name`, only the recorded one.
    async fn candidates(
        &self,
        scope: &Scope,
        name: Option<&str>,
        recorded: Option<&str>,
    ) -> Result<Box<dyn Candidates>, Error>;

    fn creation(&self, name: &str, nodes: Option<&Subnet>, owner: &Owner) -> Option<Change>;

    async fn create(&self, scope: &Scope, name: &str, nodes: &Subnet) -> Result<Found, Error>;

    /// `by_name` gives the owner that a name suggests.
    async fn orphans(
        &self,
        cloud: &Cloud,
        family: &str,
        by_name: for<'a> fn(&'a str) -> Option<String>,
    ) -> Result<Vec<Orphan>, openstack::Error>;
}

/// They are read beside the subnets, and judged once those are known. `evidence` is asked with an ID.
#[async_trait]
pub trait Candidates: Send {
    /// One that is not wanted gets its deletion among the repairs.
    async fn choose(
        self: Box<Self>,
        scope: &Scope,
        evidence: &(dyn for<'a> Fn(&'a str) -> Evidence + Sync),
        nodes: Option<&Subnet>,
        is_wanted: bool,
        repairs: &mut Repairs,
    ) -> Result<Option<Found>, Error>;

    /// `evidence` is also told whether it is on one of `subnets`, and `refused` why one stays.
    fn deletions(
        self: Box<Self>,
        scope: &Scope,
        evidence: &dyn Fn(&str, bool) -> Evidence,
        subnets: &[&Subnet],
        refused: &dyn Fn(&Error),
    ) -> Result<Vec<Write>, Error>;
}

fn decision<T: OnSubnet>(name: &str, nodes: Option<&Subnet>, owner: &Owner) -> Decision<T> {
    Decision::create(name, owner.description(), T::fields(nodes))
}

fn found(resource: &impl OnSubnet, nodes: Option<&Subnet>) -> Found {
    let is_on_nodes = nodes.is_some_and(|nodes| resource.is_on(nodes));
    Found { id: resource.id().into(), name: resource.name().into(), is_on_nodes }
}

#[async_trait]
impl<T: OnSubnet> Api for PhantomData<T> {
    async fn candidates(
        &self,
        scope: &Scope,
        name: Option<&str>,
        recorded: Option<&str>,
    ) -> Result<Box<dyn Candidates>, Error> {
        Ok(Box::new(match name {
            Some(name) => scope.candidates::<T>(&[name], recorded).await?,
            None => Vec::from_iter(scope.recorded(recorded).await?),
        }))
    }

    fn creation(&self, name: &str, nodes: Option<&Subnet>, owner: &Owner) -> Option<Change> {
        decision::<T>(name, nodes, owner).change().cloned()
    }

    async fn create(&self, scope: &Scope, name: &str, nodes: &Subnet) -> Result<Found, Error> {
        let decision = decision::<T>(name, Some(nodes), &scope.owner);
        Ok(found(&decision.apply_with(scope, &[], |one| one.is_on(nodes)).await?, Some(nodes)))
    }

    async fn orphans(
        &self,
        cloud: &Cloud,
        family: &str,
        by_name: for<'a> fn(&'a str) -> Option<String>,
    ) -> Result<Vec<Orphan>, openstack::Error> {
        orphans::optional(orphans::candidates(cloud, family, |one: &T| by_name(one.name()))).await
    }
}

#[async_trait]
impl<T: OnSubnet> Candidates for Vec<T> {
    async fn choose(
        mut self: Box<Self>,
        scope: &Scope,
        evidence: &(dyn for<'a> Fn(&'a str) -> Evidence + Sync),
        nodes: Option<&Subnet>,
        is_wanted: bool,
        repairs: &mut Repairs,
    ) -> Result<Option<Found>, Error> {
        self.retain(|one| evidence(one.id()) == Evidence::Recorded || found(one, nodes).is_on_nodes);
        let choice = duplicates::choose(&scope.cloud, scope.resolve(*self, |one| evidence(one.id()))).await?;
        Ok(repairs.take(choice, |one| (!is_wanted).then(|| Write::deletion(one))).map(|one| found(&one, nodes)))
    }

    fn deletions(
        self: Box<Self>,
        scope: &Scope,
        evidence: &dyn Fn(&str, bool) -> Evidence,
        subnets: &[&Subnet],
        refused: &dyn Fn(&Error),
    ) -> Result<Vec<Write>, Error> {
        let found = scope.resolve(*self, |one| evidence(one.id(), subnets.iter().any(|subnet| one.is_on(subnet))));
        found.refusals().for_each(refused);
        Ok(found.for_deletion()?.iter().map(Write::deletion).collect())
    }
}
