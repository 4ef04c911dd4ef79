//! Why a resource is not as wanted.

use std::time::Duration;

use super::CloudResource;
use crate::engine::text::one_line;
use crate::openstack;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cloud(#[from] openstack::Error),
    #[error("several {kind}s are named {name:?} ({}); rename or delete all but one", ids.join(", "))]
    Ambiguous { kind: &'static str, name: String, ids: Vec<String> },
    #[error("the recorded {kind} {id} belongs to {}", one_line(owner))]
    Foreign { kind: &'static str, id: String, owner: String },
    /// `uid` is that of the other owner, if its mark has one.
    #[error("{what} {}", uid.as_ref().map_or("was made for something else of this name".into(), |uid| format!("belongs to another owner of this name, whose UID is {}", one_line(uid))))]
    Contested { what: String, uid: Option<String> },
    #[error("{what} is still in use by {}", crate::engine::text::summarise(blockers))]
    Blocked { what: String, blockers: Vec<String> },
    /// The cloud is at work. Nothing is wrong yet.
    #[error("waiting for {}", one_line(reason))]
    Waiting { reason: String, delay: Duration },
    /// The cloud accepted a request and then failed at it.
    #[error("{}", one_line(.0))]
    Broken(String),
}

impl Error {
    pub(super) fn ambiguous<'a, T: CloudResource>(matches: impl IntoIterator<Item = &'a T>) -> Self {
        let mut matches: Vec<_> = matches.into_iter().collect();
        matches.sort_by_key(|one| one.id());
        let name = matches.first().map(|first| first.name().into()).unwrap_or_default();
        Self::Ambiguous { kind: T::LABEL, name, ids: matches.iter().map(|one| one.id().into()).collect() }
    }

    pub fn cloud_kind(&self) -> Option<openstack::Kind> {
        if let Self::Cloud(error) = self { Some(error.kind()) } else { None }
    }
}
