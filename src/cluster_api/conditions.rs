//! Conditions in Cluster API's older shape: a severity on False only, and `Ready` first.

use serde_json::Value;

use super::api::{Condition, ConditionSeverity, ConditionStatus, TransitionTime};
use super::{Error, ErrorKind};

pub const READY: &str = "Ready";
pub const INSTANCE_READY: &str = "InstanceReady";

/// The conditions that sum up an object.
const SUMMARIES: [&str; 3] = [READY, "Available", "OpenstackFloatingIPPoolReadyCondition"];
/// The schemas' limit.
const MAX_MESSAGE: usize = 10240;

impl Condition {
    pub(super) fn met() -> Self {
        Self { status: ConditionStatus::True, ..Self::default() }
    }

    pub(super) fn unknown(reason: &str, message: impl std::fmt::Display) -> Self {
        let mut message = message.to_string();
        message.truncate(message.floor_char_boundary(MAX_MESSAGE));
        Self { reason: Some(reason.into()), message: Some(message).filter(|text| !text.is_empty()), ..Self::default() }
    }

    pub(super) fn unmet(reason: &str, severity: ConditionSeverity, message: impl std::fmt::Display) -> Self {
        Self { status: ConditionStatus::False, severity: Some(severity), ..Self::unknown(reason, message) }
    }

    /// `reason` is for a failure of the step itself. Causes that any step can have keep their own.
    pub(super) fn of_error(reason: &str, error: &Error) -> Self {
        let (reason, severity) = match error.kind() {
            ErrorKind::Waiting => ("WaitingForOpenStack", ConditionSeverity::Info),
            ErrorKind::Pending => ("WaitingForDependency", ConditionSeverity::Info),
            ErrorKind::Dependency => ("DependencyFailed", ConditionSeverity::Error),
            ErrorKind::Credentials => ("OpenStackAuthenticationFailed", ConditionSeverity::Error),
            ErrorKind::InstanceGone => ("InstanceNotFound", ConditionSeverity::Error),
            ErrorKind::Spec | ErrorKind::Cloud | ErrorKind::Kubernetes => (reason, ConditionSeverity::Error),
        };
        Self::unmet(reason, severity, error)
    }

    pub(super) fn of_result<T>(reason: &str, result: &Result<T, Error>) -> Self {
        result.as_ref().map_or_else(|error| Self::of_error(reason, error), |_| Self::met())
    }
}

pub fn find<'a>(all: &'a [Condition], kind: &str) -> Option<&'a Condition> {
    all.iter().find(|condition| condition.r#type == kind)
}

/// The time changes only with the status, so that setting what is there writes nothing.
pub fn set(all: &mut Vec<Condition>, kind: &str, condition: Condition) {
    let before = find(all, kind).filter(|before| before.status == condition.status);
    let last_transition_time = before.map_or_else(TransitionTime::now, |before| before.last_transition_time);
    remove(all, kind);
    all.push(Condition { r#type: kind.into(), last_transition_time, ..condition });
    all.sort_by(|a, b| (a.r#type != READY, &a.r#type).cmp(&(b.r#type != READY, &b.r#type)));
}

pub fn remove(all: &mut Vec<Condition>, kind: &str) {
    all.retain(|condition| condition.r#type != kind);
}

/// Sets `Ready` to the worst of these.
pub fn summarise(all: &mut Vec<Condition>, kinds: &[&str]) {
    let badness = |condition: &&Condition| match (condition.status, condition.severity) {
        (ConditionStatus::True, _) => 0,
        (ConditionStatus::Unknown, _) => 1,
        (ConditionStatus::False, Some(ConditionSeverity::Error)) => 4,
        (ConditionStatus::False, Some(ConditionSeverity::Warning)) => 3,
        (ConditionStatus::False, _) => 2,
    };
    if let Some(worst) = kinds.iter().rev().filter_map(|kind| find(all, kind)).max_by_key(badness).cloned() {
        set(all, READY, worst);
    }
}

/// Why an object of any kind is not ready, if its conditions say that it is not.
pub fn unmet(object: &Value) -> Option<String> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut conditions = object["status"]["conditions"].as_array()?.iter();
    let unmet = conditions.find(|it| SUMMARIES.iter().any(|kind| it["type"] == *kind) && it["status"] != "True")?;
    Some(format!("{}: {}", text(&unmet["reason"]), text(&unmet["message"])))
}
