//! How a pass ended, and when the next is due.

use std::fmt::Display;
use std::time::Duration;

use super::wait::Wait;
use crate::openstack::{self, Kind};
use crate::operator::objects;

const AFTER_SILENCE: Duration = Duration::from_secs(15);
const AFTER_REFUSAL: Duration = Duration::from_secs(60);
const FOR_AN_OBJECT: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub verdict: Verdict,
    /// One line for a person. It holds no secret.
    pub message: String,
    pub again: Again,
    /// Whether time may mend it, with nobody acting.
    pub is_transient: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    InSync,
    Gone,
    Waiting,
    /// There are differences, and a rule or a switch keeps us from acting.
    Stopped,
    /// The manifests cannot be used as they are.
    Invalid,
    /// sysinv refused a change, or would.
    Refused,
    /// sysinv or Kubernetes did not answer.
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Again {
    After(Duration),
    Backoff,
    /// Only when something that the pass has read changes.
    OnChange,
}

impl Report {
    pub fn new(verdict: Verdict, message: impl Display, again: Again) -> Self {
        Self { verdict, message: message.to_string(), again, is_transient: false }
    }

    pub fn invalid(problem: impl Display) -> Self {
        Self::new(Verdict::Invalid, problem, Again::OnChange)
    }

    /// For a Secret, which nothing watches, or an object that may be on its way.
    pub fn unusable(problem: impl Display) -> Self {
        Self::new(Verdict::Invalid, problem, Again::After(FOR_AN_OBJECT))
    }

    pub fn refused(problem: impl Display) -> Self {
        Self::new(Verdict::Refused, problem, Again::After(AFTER_REFUSAL))
    }

    pub fn waiting(wait: &Wait) -> Self {
        let report = Self::new(Verdict::Waiting, format!("waiting for {wait}"), Again::After(wait.interval()));
        Self { is_transient: !wait.needs_a_person(), ..report }
    }
}

impl From<openstack::Error> for Report {
    fn from(error: openstack::Error) -> Self {
        // A message that differs on each try would be a new status and a new event each time.
        let error = error.without_request_id();
        match error.kind() {
            Kind::Unauthenticated | Kind::Certificate | Kind::NoEndpoint => {
                Self::new(Verdict::Failed, error, Again::After(AFTER_REFUSAL))
            }
            Kind::Invalid | Kind::Forbidden | Kind::NotFound | Kind::Conflict | Kind::Quota => {
                Self::refused(format!("sysinv refused: {error}"))
            }
            _ => {
                let message =
                    format!("the system gives no usable answer, as while the active controller reboots: {error}");
                Self { is_transient: true, ..Self::new(Verdict::Failed, message, Again::After(AFTER_SILENCE)) }
            }
        }
    }
}

impl From<objects::Error> for Report {
    fn from(error: objects::Error) -> Self {
        match error {
            objects::Error::Unreadable(problem) => Self::invalid(problem),
            objects::Error::Kubernetes(problem) => {
                Self { is_transient: true, ..Self::new(Verdict::Failed, problem, Again::Backoff) }
            }
        }
    }
}
