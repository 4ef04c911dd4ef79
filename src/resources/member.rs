//! The members of a load balancer's pools. They take no description, so they go by name.

use std::net::IpAddr;

use super::decision::{body, create_once};
use super::listener::{Tree, on_port};
use super::load_balancer::{PENDING_DELETE, in_turn, tags};
use super::wait::COME_BACK_IN;
use super::{CloudResource, Error};
use crate::engine::{Action, Change, Field};
use crate::openstack::Resource;
use crate::openstack::octavia::Member;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    pub address: IpAddr,
    /// Both the listener's and the member's.
    pub port: u16,
    /// Without it Octavia assumes the load balancer's.
    pub subnet_id: Option<String>,
    pub tags: Vec<String>,
}

impl Tree<'_> {
    /// Replaces a member that has the name and another address, or the address and another name.
    pub async fn ensure_member(&self, spec: &Spec) -> Result<(), Error> {
        let waiting = || Error::Waiting { reason: format!("the pool for port {}", spec.port), delay: COME_BACK_IN };
        let pool_id = self.pool_id(spec.port).await?.ok_or_else(waiting)?;
        let is_there = |member: &Member| (member.address, member.protocol_port) == (spec.address, spec.port);
        let members = self.members(&pool_id).await?;
        for stale in members.iter().filter(|member| (member.name() == spec.name) != is_there(member)) {
            self.remove(&pool_id, stale).await?;
        }
        match members.iter().find(|member| member.name() == spec.name && is_there(member)) {
            Some(failed) if failed.provisioning_status == "ERROR" => {
                self.remove(&pool_id, failed).await?;
                return Err(Error::Broken(format!("{} was in ERROR, and is being made again", failed.title())));
            }
            Some(_) => return Ok(()),
            None => {}
        }
        let change = Change::new(Action::Create, Member::LABEL, &spec.name)
            .with_fields([Field::set("address", spec.address.to_string()), Field::set("protocol_port", spec.port)])
            .with_fields(spec.subnet_id.as_deref().map(|id| Field::set("subnet_id", id)))
            .with_fields(tags(&spec.tags));
        let body = body(&change.clone().with_fields([Field::set("name", spec.name.as_str())]), &[]);
        let find = || async {
            Ok(self.members(&pool_id).await?.into_iter().find(|one| one.name() == spec.name && is_there(one)))
        };
        let create = create_once(self.cloud, || self.cloud.create_member(&pool_id, &body), find);
        let made = in_turn(self.cloud, self.balancer.id(), create).await?;
        self.journal.record_applied([change.with_id(made.id())]);
        Ok(())
    }

    pub async fn remove_member(&self, port: u16, name: &str) -> Result<(), Error> {
        let Some(pool_id) = self.pool_id(port).await? else { return Ok(()) };
        for member in self.members(&pool_id).await?.iter().filter(|member| member.name() == name) {
            self.remove(&pool_id, member).await?;
        }
        Ok(())
    }

    /// Without those on their way out, which Octavia lists until it has provisioned the deletion.
    async fn members(&self, pool_id: &str) -> Result<Vec<Member>, Error> {
        let mut members = self.cloud.members(pool_id).await?;
        members.retain(|member| member.provisioning_status != PENDING_DELETE);
        Ok(members)
    }

    async fn pool_id(&self, port: u16) -> Result<Option<String>, Error> {
        Ok(on_port(self.cloud, self.balancer, port).await?.and_then(|listener| listener.default_pool_id))
    }

    async fn remove(&self, pool_id: &str, member: &Member) -> Result<(), Error> {
        let delete = async { Ok(self.cloud.delete_member(pool_id, member.id()).await?) };
        in_turn(self.cloud, self.balancer.id(), delete).await?;
        self.journal.record_applied([Change::new(Action::Delete, Member::LABEL, member.name()).with_id(member.id())]);
        Ok(())
    }
}
