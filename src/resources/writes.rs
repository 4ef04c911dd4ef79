//! Single writes to resources that are ours, of any kind: marks, repairs and deletions.

use futures::future::BoxFuture;

use super::decision::body;
use super::{Choice, Claim, CloudResource, Owned};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::{Cloud, Error, Kind};

const DESCRIPTION: &str = "description";

pub struct Write {
    pub change: Change,
    send: for<'a> fn(&'a Cloud, &'a Change) -> BoxFuture<'a, Result<(), Error>>,
}

impl Write {
    pub fn deletion<T: CloudResource>(resource: &Owned<T>) -> Self {
        Self { change: resource.deletion(), send: |cloud, change| Box::pin(cloud.delete::<T>(id(change))) }
    }

    pub fn update<T: CloudResource>(resource: &Owned<T>, field: Field) -> Self {
        Self {
            change: Change::new(Action::Update, T::LABEL, resource.name()).with_id(resource.id()).with_fields([field]),
            send: |cloud, change| {
                Box::pin(async move { cloud.update::<T>(id(change), &body(change, &[])).await.map(drop) })
            },
        }
    }

    pub fn description<T: CloudResource>(resource: &Owned<T>, to: &str) -> Self {
        Self::update(resource, Field::changed(DESCRIPTION, &*resource.header().description, to))
    }

    /// `None` if it has its mark, or no room for one.
    pub fn mark<T: CloudResource>(resource: &Owned<T>) -> Option<Self> {
        Some(Self::description(resource, resource.marked_description()?))
    }

    pub async fn send(&self, cloud: &Cloud) -> Result<(), Error> {
        (self.send)(cloud, &self.change).await
    }

    /// A mark that the cloud refuses stops nothing, since the resource's ID is recorded as well.
    pub async fn apply(&self, cloud: &Cloud, journal: &Journal) -> Result<(), Error> {
        let is_refusal = |kind| matches!(kind, Kind::Forbidden | Kind::Invalid | Kind::Conflict | Kind::NotFound);
        match self.send(cloud).await {
            Ok(()) => _ = journal.record_applied([self.change.clone()]),
            Err(error) if only_marks(&self.change) && is_refusal(error.kind()) => {
                let Change { kind, name, .. } = &self.change;
                journal.warn(format!("{kind} {name:?} cannot be marked: {}", error.without_request_id()));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// What follows from which of the resources are an owner's.
#[derive(Default)]
pub struct Repairs {
    pub writes: Vec<Write>,
    /// Each resource's title, and what its mark says.
    pub claims: Vec<(String, Claim)>,
}

impl Repairs {
    /// Deletes the duplicates, and marks and repairs the chosen one.
    pub fn take<T: CloudResource>(
        &mut self,
        choice: Choice<T>,
        repair: impl Fn(&Owned<T>) -> Option<Write>,
    ) -> Option<T> {
        self.writes.extend(choice.duplicates.iter().map(Write::deletion));
        let chosen = choice.chosen?;
        self.writes.extend([Write::mark(&chosen), repair(&chosen)].into_iter().flatten());
        self.claims.push((chosen.title(), chosen.claim().clone()));
        Some(chosen.into_inner())
    }
}

/// Whether a change has no effect on how the resource works.
pub fn only_marks(change: &Change) -> bool {
    change.action == Action::Update && change.fields.iter().all(|field| field.name == DESCRIPTION)
}

fn id(change: &Change) -> &str {
    change.id.as_deref().unwrap_or_default()
}
