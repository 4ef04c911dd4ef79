//! Why an operation failed, and what Gardener is told about it.

use std::time::Duration;

use super::api::annotation::{ACCEPT_PROJECT, OWNER_UID, USE_FLOW};
use super::state::SaveError;
use super::validation::Problems;
use crate::engine::{Failure, Stopped, TaskError};
use crate::openstack::{self, Kind};
use crate::operator::requests;
use crate::{resources, terraform};

/// After one of the first five, gardenlet fails the Shoot and stops retrying.
/// So they are kept for what cannot pass by itself.
pub(super) mod code {
    pub const UNAUTHENTICATED: &str = "ERR_INFRA_UNAUTHENTICATED";
    pub const UNAUTHORIZED: &str = "ERR_INFRA_UNAUTHORIZED";
    pub const QUOTA_EXCEEDED: &str = "ERR_INFRA_QUOTA_EXCEEDED";
    pub const DEPENDENCIES: &str = "ERR_INFRA_DEPENDENCIES";
    pub const CONFIGURATION: &str = "ERR_CONFIGURATION_PROBLEM";

    pub const RETRYABLE: &str = "ERR_RETRYABLE_INFRA_DEPENDENCIES";
    pub const RETRYABLE_CONFIGURATION: &str = "ERR_RETRYABLE_CONFIGURATION_PROBLEM";
    pub const DEPLETED: &str = "ERR_INFRA_RESOURCES_DEPLETED";
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Config(#[from] Problems),
    #[error("{0}{advice}", advice = advice_on_owner(.0))]
    Resource(resources::Error),
    #[error("{0}{advice}", advice = advice_on_flow(.0))]
    Terraform(terraform::Error, Vec<FailedRequest>),
    #[error("the stored state cannot be read and is left as it is: {0}")]
    UnreadableState(String),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error(
        "{evidence}, so these are probably another project's credentials. Give the right ones or, to go on in \
         project {project} and leave the rest behind, annotate the Infrastructure with {ACCEPT_PROJECT}={project}"
    )]
    OtherProject { evidence: String, project: String },
    #[error("{}", .0.join("; "))]
    UnclearOwner(Vec<String>),
    /// Something of ours is missing or out of reach, such as the Secret.
    #[error("{0}")]
    Operator(String),
    #[error("not finished after {}", humantime::format_duration(*.0))]
    TimedOut(Duration),
    #[error("the switch is refused and the shoot stays as it is; take the annotation off to reconcile it: {0}")]
    SwitchRefused(Problems),
    #[error("waiting for a free Terraform runner")]
    Queued,
    #[error("holding back: {0}")]
    HeldBack(String),
    #[error("interrupted; the next run carries on from here")]
    Interrupted,
    #[error("{}", .0.iter().map(|failure| format!("{}: {}", failure.task, failure.error)).collect::<Vec<_>>().join("\n"))]
    Tasks(Vec<Failure<Error>>),
}

/// A request of the Terraform provider, as the relay saw it fail.
#[derive(Debug)]
pub struct FailedRequest {
    pub path: String,
    pub kind: Kind,
    pub retry_after: Option<Duration>,
}

impl Error {
    /// Gardener's codes, sorted.
    pub fn codes(&self) -> Vec<&'static str> {
        let mut codes: Vec<_> = self.causes().into_iter().flat_map(Self::own_codes).collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// When to look again, if nothing has gone wrong and the cloud only needs time.
    pub fn waiting(&self) -> Option<Duration> {
        let delay = |error: &Self| match error {
            Self::Resource(resources::Error::Waiting { delay, .. }) => Some(*delay),
            Self::Queued => Some(Duration::from_secs(5)),
            _ => None,
        };
        self.causes().into_iter().map(delay).collect::<Option<Vec<_>>>()?.into_iter().min()
    }

    /// How long the cloud asked us to stay away.
    pub fn retry_after(&self) -> Option<Duration> {
        let asked = |error: &Self| match error {
            Self::Resource(resources::Error::Cloud(error)) => error.retry_after(),
            Self::Terraform(_, requests) => requests.iter().filter_map(|request| request.retry_after).max(),
            _ => None,
        };
        self.causes().into_iter().filter_map(asked).max()
    }

    /// Whether it is of a kind that a Secret often causes, by being wrong or by being absent.
    pub fn may_come_of_the_secret(&self) -> bool {
        let blaming = [code::UNAUTHENTICATED, code::UNAUTHORIZED, code::CONFIGURATION, code::RETRYABLE_CONFIGURATION];
        matches!(self, Self::Operator(_)) || self.codes().iter().any(|code| blaming.contains(code))
    }

    /// What stands in the way, where nothing has been refused to us and someone else has to move.
    pub fn blockers(&self) -> Vec<String> {
        use resources::Error::{Blocked, Waiting};
        let blocks = |cause: &&Self| matches!(cause, Self::Resource(Blocked { .. } | Waiting { .. }));
        self.causes().into_iter().filter(blocks).map(ToString::to_string).collect()
    }

    fn causes(&self) -> Vec<&Self> {
        match self {
            Self::Tasks(failures) => failures.iter().flat_map(|failure| failure.error.causes()).collect(),
            single => vec![single],
        }
    }

    fn own_codes(&self) -> Vec<&'static str> {
        use resources::Error::{Ambiguous, Blocked, Broken, Cloud, Contested, Foreign, Waiting};
        match self {
            Self::Config(_) | Self::OtherProject { .. } | Self::UnclearOwner(_) => vec![code::CONFIGURATION],
            Self::SwitchRefused(_) => vec![code::RETRYABLE_CONFIGURATION],
            Self::Resource(Cloud(error)) => vec![cloud_code(error.kind())],
            Self::Resource(Ambiguous { .. } | Contested { .. } | Foreign { .. }) => vec![code::DEPENDENCIES],
            Self::Resource(Blocked { .. } | Waiting { .. } | Broken(_)) => vec![code::RETRYABLE],
            Self::Terraform(terraform::Error::Failed { .. }, requests) if !requests.is_empty() => {
                requests.iter().map(|request| cloud_code(request.kind)).collect()
            }
            Self::Terraform(terraform::Error::Failed { .. } | terraform::Error::TimedOut { .. }, _)
            | Self::TimedOut(_) => vec![code::RETRYABLE],
            // Codes blame the user or the cloud, and these are neither's fault.
            Self::Terraform(..) | Self::UnreadableState(_) | Self::Save(_) | Self::Operator(_) => Vec::new(),
            Self::Queued | Self::HeldBack(_) | Self::Interrupted | Self::Tasks(_) => Vec::new(),
        }
    }
}

fn advice_on_owner(error: &resources::Error) -> String {
    let resources::Error::Contested { uid, .. } = error else { return String::new() };
    format!(
        ". If that is a shoot in another garden, choose another name or project. If it is an earlier shoot that was \
         force-deleted, see `rootstock orphans`. If it is this shoot, annotate the Infrastructure with {OWNER_UID}={}",
        uid.as_deref().unwrap_or("<the Shoot's status.uid>")
    )
}

impl From<resources::Error> for Error {
    fn from(error: resources::Error) -> Self {
        Self::Resource(error)
    }
}

fn advice_on_flow(error: &terraform::Error) -> String {
    match error {
        terraform::Error::NoProgram(_) | terraform::Error::NoProvider { .. } => {
            format!(". The flow backend needs neither: choose it with the annotation {USE_FLOW}=true")
        }
        _ => String::new(),
    }
}

impl From<terraform::Error> for Error {
    fn from(error: terraform::Error) -> Self {
        match error {
            terraform::Error::Interrupted => Self::Interrupted,
            error => Self::Terraform(error, Vec::new()),
        }
    }
}

fn cloud_code(kind: Kind) -> &'static str {
    match kind {
        Kind::Unauthenticated => code::UNAUTHENTICATED,
        Kind::Forbidden => code::UNAUTHORIZED,
        Kind::Quota => code::QUOTA_EXCEEDED,
        Kind::Invalid | Kind::NoEndpoint => code::CONFIGURATION,
        Kind::Certificate => code::RETRYABLE_CONFIGURATION,
        Kind::Exhausted => code::DEPLETED,
        // What the user names is checked first, so a 404 here means that something went in mid-run.
        Kind::NotFound | Kind::Conflict => code::RETRYABLE,
        Kind::RateLimited | Kind::Unavailable | Kind::TooLarge => code::RETRYABLE,
        Kind::Unreachable | Kind::TimedOut | Kind::Suspended => code::RETRYABLE,
    }
}

impl From<openstack::Error> for Error {
    fn from(error: openstack::Error) -> Self {
        Self::Resource(error.into())
    }
}

impl From<requests::Error> for Error {
    fn from(error: requests::Error) -> Self {
        Self::Operator(error.to_string())
    }
}

impl From<Stopped<Error>> for Error {
    fn from(stopped: Stopped<Error>) -> Self {
        match stopped {
            Stopped::Failed(failures) => Self::Tasks(failures),
            Stopped::Cancelled => Self::Interrupted,
        }
    }
}

impl TaskError for Error {
    fn timed_out(after: Duration) -> Self {
        Self::TimedOut(after)
    }

    fn is_waiting(&self) -> bool {
        self.waiting().is_some()
    }
}
