//! Why a step did not finish.

use std::time::Duration;

use super::api::versions::also_known_as;
use super::names::{ADOPT, OWNER};
use crate::operator::objects;
use crate::{openstack, resources};

/// Why a call did not finish. Its text holds no secret, and any call may be repeated after it.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    retry_after: Option<Duration>,
}

/// Who has to act on an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nobody: the cloud is at work. Call again soon.
    Waiting,
    /// Another object is not there yet, or not ready.
    Pending,
    /// The spec names nothing, several things, or something that cannot be done. The text starts with the field.
    Spec,
    /// An object that the spec refers to has failed.
    Dependency,
    /// The credentials are missing, unreadable, refused, or for another project.
    Credentials,
    /// A server that was once made is gone.
    InstanceGone,
    /// The cloud refused a request, or failed at it.
    Cloud,
    /// The Kubernetes API server refused a request, or cannot be reached.
    Kubernetes,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry_after: None }
    }

    pub(crate) fn waiting(what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Waiting, format!("waiting for {what}"))
    }

    pub(crate) fn pending(what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Pending, format!("waiting for {what}"))
    }

    pub(crate) fn spec(field: &str, problem: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Spec, format!("{field}: {problem}{}", also_known_as(field)))
    }

    pub(crate) fn credentials(problem: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Credentials, problem.to_string())
    }

    pub(crate) fn not_before(self, delay: Duration) -> Self {
        Self { retry_after: Some(delay), ..self }
    }

    /// Who has to act.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether nothing is wrong yet.
    pub fn is_wait(&self) -> bool {
        matches!(self.kind, ErrorKind::Waiting | ErrorKind::Pending)
    }

    /// How long the cloud has asked to be left alone.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after
    }
}

impl From<openstack::Error> for Error {
    fn from(error: openstack::Error) -> Self {
        let is_refused = error.kind() == openstack::Kind::Unauthenticated;
        let kind = if is_refused { ErrorKind::Credentials } else { ErrorKind::Cloud };
        Self { kind, message: error.to_string(), retry_after: error.retry_after() }
    }
}

impl From<resources::Error> for Error {
    fn from(error: resources::Error) -> Self {
        match error {
            resources::Error::Cloud(error) => error.into(),
            resources::Error::Waiting { delay, .. } => {
                let retry_after = Some(delay).filter(|delay| *delay > resources::COME_BACK_IN);
                Self { retry_after, ..Self::new(ErrorKind::Waiting, error.to_string()) }
            }
            resources::Error::Contested { ref uid, .. } => {
                let annotation =
                    uid.as_ref().map_or(format!("{ADOPT}=true"), |uid| format!("{OWNER}=<namespace>/<name>/{uid}"));
                let advice = "choose another name or project or, if it is this object's, annotate the object";
                Self::new(ErrorKind::Cloud, format!("{error}; {advice} {annotation}"))
            }
            _ => Self::new(ErrorKind::Cloud, error.to_string()),
        }
    }
}

impl From<objects::Error> for Error {
    fn from(error: objects::Error) -> Self {
        match error {
            objects::Error::Unreadable(text) => Self::new(ErrorKind::Spec, text),
            objects::Error::Kubernetes(text) => Self::new(ErrorKind::Kubernetes, text),
        }
    }
}
