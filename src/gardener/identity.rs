//! Which shoot an Infrastructure is for, in terms that survive a move to another seed or namespace.

use super::api::annotation::OWNER_UID;
use super::api::{Cluster, Infrastructure};
use super::state::{FlowState, Key, Stored};
use super::status::Operation;
use crate::resources::Owner;

pub struct Identity {
    /// The name of its cloud resources.
    pub name: String,
    pub owner: Owner,
    /// The Shoot is being created, and nothing shows that it has been worked on yet.
    pub is_new: bool,
}

impl Identity {
    pub fn of(operation: Operation, infra: &Infrastructure, cluster: Option<&Cluster>, stored: &Stored) -> Self {
        let known = stored.known();
        let name = name(infra, cluster, &known).to_owned();
        let chosen = infra.annotation(OWNER_UID).filter(|uid| !uid.is_empty());
        let uid = chosen.or(known.get(Key::OWNER_UID)).or(cluster.and_then(Cluster::shoot_uid));
        let has_history = chosen.is_some() || stored.backend().is_some() || infra.provider_status().is_some();
        // A shoot that was refused for a namesake's sake has no history, and its deletion must spare that namesake.
        let adopts = has_history || uid.is_none() || operation != Operation::Delete;
        let is_new = !has_history && uid.is_some() && cluster.is_some_and(Cluster::shoot_is_being_created);
        let owner = Owner::new("gardener", &name).with_uid(uid).in_garden(cluster.and_then(Cluster::garden_identity));
        Self { owner: owner.adopting(adopts), name, is_new }
    }
}

/// The UID in the marks of a shoot, and of its bastions.
pub fn shoot_uid(infra: Option<&Infrastructure>, cluster: Option<&Cluster>) -> Option<String> {
    let Some(infra) = infra else { return Owner::spelling(cluster?.shoot_uid()?) };
    let stored = Stored::choose(infra.state(), None).unwrap_or(Stored::Nothing);
    Identity::of(Operation::Reconcile, infra, cluster, &stored).owner.uid().map(Into::into)
}

/// The two differ only for a self-hosted shoot, which lives in `kube-system`. What was named after that stays so.
fn name<'a>(infra: &'a Infrastructure, cluster: Option<&'a Cluster>, known: &FlowState) -> &'a str {
    let is_named_after_namespace =
        [Key::KEY_PAIR, Key::SECURITY_GROUP_NAME].into_iter().any(|key| known.get(key) == Some(infra.shoot()));
    cluster.and_then(Cluster::technical_id).filter(|_| !is_named_after_namespace).unwrap_or(infra.shoot())
}
