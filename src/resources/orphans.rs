//! What a project holds, with the owners that its marks name. It only reads.

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;

use super::{CloudResource, Owner};
use crate::openstack::{Cloud, Error, Kind};

/// A resource, and whose it seems to be.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Orphan {
    /// A shoot, or a Cluster API object as its mark names it.
    #[serde(rename = "shoot")]
    pub owner: String,
    pub kind: &'static str,
    pub name: String,
    pub id: String,
    /// `mark` is certain. `name` is all there is for upstream's resources, and anyone may choose a name.
    pub evidence: &'static str,
    /// The owner's, if the mark has one.
    pub uid: Option<String>,
    /// The identity of the owner's garden, if the mark has one.
    pub garden: Option<String>,
    pub created_at: Option<Timestamp>,
}

impl Orphan {
    pub fn is_marked(&self) -> bool {
        self.evidence == "mark"
    }
}

/// A service's time, which is in UTC if it names no zone.
pub fn timestamp(text: Option<&str>) -> Option<Timestamp> {
    text.and_then(|text| text.parse().or_else(|_| format!("{text}Z").parse()).ok())
}

/// The resources of one kind that belong to some owner of `family`. `by_name` gives the owner of an unmarked one.
pub async fn candidates<T: CloudResource>(
    cloud: &Cloud,
    family: &str,
    by_name: impl Fn(&T) -> Option<String>,
) -> Result<Vec<Orphan>, Error> {
    let candidate = |resource: T| {
        let mark = Owner::of(&resource.header().description);
        let (owner, evidence) = match &mark {
            Some(owner) => (owner.name_in(family)?.into(), "mark"),
            None => (by_name(&resource)?, "name"),
        };
        let [uid, garden] = [Owner::uid, Owner::garden].map(|part| mark.as_ref().and_then(part).map(Into::into));
        let (name, id, created_at) = (resource.name().into(), resource.id().into(), timestamp(resource.created_at()));
        Some(Orphan { owner, kind: T::LABEL, name, id, evidence, uid, garden, created_at })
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
