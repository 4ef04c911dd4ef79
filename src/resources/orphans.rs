//! What a project holds, with the owners that its marks name. It only reads.

use serde::Serialize;

use super::{CloudResource, Owner};
use crate::openstack::{Cloud, Error, Kind};

/// A resource, and whose it seems to be.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Orphan {
    /// A shoot, or a Cluster API object as its mark names it.
    #[serde(rename = "shoot")]
    pub owner: String,
    pub kind: &'static str,
    pub name: String,
    pub id: String,
    /// `mark` is certain. `name` is all there is for upstream's resources, and anyone may choose a name.
    pub evidence: &'static str,
}

/// The resources of one kind that belong to some owner of `family`. `by_name` gives the owner of an unmarked one.
pub async fn candidates<T: CloudResource>(
    cloud: &Cloud,
    family: &str,
    by_name: impl Fn(&T) -> Option<String>,
) -> Result<Vec<Orphan>, Error> {
    let candidate = |resource: T| {
        let (owner, evidence) = match Owner::of(&resource.header().description) {
            Some(owner) => (owner.name_in(family)?.into(), "mark"),
            None => (by_name(&resource)?, "name"),
        };
        Some(Orphan { owner, kind: T::LABEL, name: resource.name().into(), id: resource.id().into(), evidence })
    };
    let query = T::query(&[], cloud.project_id());
    let filters: Vec<_> = query.iter().map(|(key, value)| (*key, value.as_str())).collect();
    Ok(cloud.list(&filters).await?.into_iter().filter_map(candidate).collect())
}

/// A service that the cloud lacks, or that the user has no role in, holds nothing of theirs.
pub async fn optional(list: impl Future<Output = Result<Vec<Orphan>, Error>>) -> Result<Vec<Orphan>, Error> {
    match list.await {
        Err(error) if matches!(error.kind(), Kind::NoEndpoint | Kind::Forbidden) => Ok(Vec::new()),
        result => result,
    }
}
