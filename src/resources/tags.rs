//! Neutron's tags, which need a request of their own. They are only ever added, so that others' survive.

use super::{CloudResource, Decision, Error};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::{Cloud, Kind};

/// `None` if it has them all, or if this Neutron keeps no tags.
fn change<T: CloudResource>(resource: &T, wanted: &[String]) -> Option<Change> {
    let field = Field::changed("tags", resource.header().tags(), completed(resource, wanted)?);
    Some(Change::new(Action::Update, T::LABEL, resource.name()).with_id(resource.id()).with_fields([field]))
}

/// Follows the decision that gave `resource`: adds the missing tags, and notes both in the journal.
pub async fn complete<T: CloudResource>(
    cloud: &Cloud,
    decision: &Decision<T>,
    resource: &T,
    wanted: &[String],
    journal: &Journal,
) -> Result<(), Error> {
    // The tags of something new are shown as part of its create.
    let shown = completed(resource, wanted).map(|tags| Field::set("tags", tags));
    decision.clone().created_with(shown).record(resource, journal);
    let mut keeps_tags = resource.header().tags.is_some();
    if let Some(tags) = completed(resource, wanted) {
        match cloud.set_tags::<T>(resource.id(), &tags).await {
            Err(error) if error.kind() == Kind::NotFound => keeps_tags = false,
            result => {
                result?;
                journal.record_applied(decision.current().and_then(|current| change(current, wanted)));
            }
        }
    }
    if !keeps_tags && !wanted.is_empty() {
        journal.warn(format!("this cloud's Neutron keeps no tags, so no {} gets any", T::LABEL));
    }
    Ok(())
}

pub fn are_set(resource: &impl CloudResource, wanted: &[String]) -> bool {
    completed(resource, wanted).is_none()
}

/// The tags that a resource has once `complete` is done.
pub fn after(resource: &impl CloudResource, wanted: &[String]) -> Vec<String> {
    let mut tags = completed(resource, wanted).unwrap_or_else(|| resource.header().tags().into());
    tags.sort_unstable();
    tags
}

/// The lists one after another, each tag where it first occurs.
pub fn merged(lists: &[&[String]]) -> Vec<String> {
    let mut tags = Vec::new();
    for tag in lists.iter().copied().flatten() {
        if !tags.contains(tag) {
            tags.push(tag.clone());
        }
    }
    tags
}

fn completed(resource: &impl CloudResource, wanted: &[String]) -> Option<Vec<String>> {
    let present = resource.header().tags.as_ref()?;
    wanted.iter().any(|tag| !present.contains(tag)).then(|| merged(&[present, wanted]))
}
