//! What is to be done about one resource, and doing it.

use serde_json::{Map, Value};

use super::{CloudResource, Error, Scope};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::{self, Cloud, Kind};

/// The request's body is built from the change's fields, so a plan cannot
/// show one thing and a run send another.
#[derive(Debug, Clone)]
pub enum Decision<T> {
    Keep(T),
    Create(Change),
    Update(T, Change),
}

impl<T: CloudResource> Decision<T> {
    pub fn create(name: &str, description: String, fields: impl IntoIterator<Item = Field>) -> Self {
        let change = Change::new(Action::Create, T::LABEL, name).with_fields(fields);
        Self::Create(change.with_fields([Field::set("description", description)]))
    }

    /// Keeps `current` if its name is right and there is nothing else to change.
    pub(super) fn correct(current: &T, name: &str, fields: impl IntoIterator<Item = Field>) -> Self {
        let rename = (current.name() != name).then(|| Field::changed("name", current.name(), name));
        let change = Change::new(Action::Update, T::LABEL, name).with_id(current.id());
        match change.with_fields(rename).with_fields(fields) {
            change if change.fields.is_empty() => Self::Keep(current.clone()),
            change => Self::Update(current.clone(), change),
        }
    }

    /// Adds fields to a create, in place of those of the same name. What exists is left as it is.
    pub fn created_with(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        if let Self::Create(change) = &mut self {
            for field in fields {
                change.fields.retain(|old| old.name != field.name);
                change.fields.push(field);
            }
        }
        self
    }

    /// What exists already.
    pub fn current(&self) -> Option<&T> {
        match self {
            Self::Keep(current) | Self::Update(current, _) => Some(current),
            Self::Create(_) => None,
        }
    }

    /// Notes that the decision has been applied, with this result.
    pub fn record(&self, result: &T, journal: &Journal) {
        journal.record_applied(self.change().map(|change| change.clone().with_id(result.id())));
    }

    pub fn change(&self) -> Option<&Change> {
        match self {
            Self::Keep(_) => None,
            Self::Create(change) | Self::Update(_, change) => Some(change),
        }
    }

    pub async fn apply(&self, scope: &Scope) -> Result<T, Error> {
        self.apply_with(scope, &[], |_| true).await
    }

    /// `known` completes the fields that were unknown when this was decided.
    /// `fits` tells our new resource from others of its name.
    pub async fn apply_with(
        &self,
        scope: &Scope,
        known: &[(&str, Value)],
        fits: impl Fn(&T) -> bool,
    ) -> Result<T, Error> {
        match self {
            Self::Keep(current) => Ok(current.clone()),
            Self::Update(current, change) => Ok(scope.cloud.update(current.id(), &body(change, known)).await?),
            Self::Create(change) => {
                let mut body = body(change, known);
                body["name"] = change.name.as_str().into();
                create_once(&scope.cloud, || scope.cloud.create(&body), || scope.created(&change.name, &fits)).await
            }
        }
    }
}

pub(super) fn body(change: &Change, known: &[(&str, Value)]) -> Value {
    let value = |field: &Field| {
        let known = known.iter().find(|(name, _)| *name == field.name).map(|(_, value)| value);
        Some((field.name.clone(), known.or(field.to.as_ref())?.clone()))
    };
    change.fields.iter().filter_map(value).collect::<Map<_, _>>().into()
}

/// Creates something, and after an unknown outcome looks for it before trying again.
pub(super) async fn create_once<T, C, F>(
    cloud: &Cloud,
    create: impl Fn() -> C,
    find: impl Fn() -> F,
) -> Result<T, Error>
where
    C: Future<Output = Result<T, openstack::Error>>,
    F: Future<Output = Result<Option<T>, Error>>,
{
    let mut retries = cloud.retry_policy().start();
    loop {
        let error = match create().await {
            Err(error) if error.outcome_unknown() => error,
            // An earlier try, of this run or another, may have landed since we looked, and be what is in the way.
            Err(error) if matches!(error.kind(), Kind::Invalid | Kind::Conflict | Kind::Quota) => {
                return find().await?.ok_or_else(|| error.into());
            }
            result => return Ok(result?),
        };
        loop {
            let gave_up = retries.pause(error.clone()).await.is_err();
            match find().await? {
                Some(found) => return Ok(found),
                None if gave_up => return Err(error.into()),
                // Not finding it proves nothing yet.
                None if error.may_be_in_progress() => {}
                None => break,
            }
        }
    }
}
