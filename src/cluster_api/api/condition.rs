//! Conditions, in Cluster API's older shape and in the standard one.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

const REASON: &str = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$";
const QUALIFIED_NAME: &str =
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$";

/// One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Condition {
    /// The aspect, such as `Ready`.
    #[schemars(length(min = 1, max = 256))]
    pub r#type: String,
    /// `True`, `False` or `Unknown`.
    #[schemars(with = "String")]
    pub status: ConditionStatus,
    /// How bad a `False` is: `Error`, `Warning` or `Info`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", length(max = 32))]
    pub severity: Option<ConditionSeverity>,
    /// The cause, as one word for programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 256))]
    pub reason: Option<String>,
    /// The cause, for people.
    #[serde(skip_serializing_if = "is_blank")]
    #[schemars(length(min = 1, max = 10240))]
    pub message: Option<String>,
    /// When the status last changed.
    pub last_transition_time: TransitionTime,
}

/// One aspect of an object's state, in the shape that Kubernetes itself uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StandardCondition {
    /// The aspect, such as `Available`.
    #[schemars(length(max = 316), pattern(QUALIFIED_NAME))]
    pub r#type: String,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// The cause, as one word for programs.
    #[schemars(length(min = 1, max = 1024), pattern(REASON))]
    pub reason: String,
    /// The cause, for people.
    #[schemars(length(max = 32768))]
    pub message: String,
    /// The generation of the spec that this is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub observed_generation: Option<i64>,
    /// When the status last changed.
    pub last_transition_time: TransitionTime,
}

/// Whether a condition holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum ConditionStatus {
    /// It does.
    True,
    /// It does not.
    False,
    /// Nobody can tell. Any other text decodes as this.
    #[default]
    #[serde(other)]
    Unknown,
}

/// How bad it is that a condition is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum ConditionSeverity {
    /// Someone has to act.
    Error,
    /// It may pass by itself.
    Warning,
    /// It is expected. Any other text decodes as this.
    #[default]
    #[serde(other)]
    Info,
}

/// A moment, written in whole seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TransitionTime(
    #[serde(deserialize_with = "lenient_time")]
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub Timestamp,
);

impl TransitionTime {
    /// The present, cut to what survives being written and read back.
    pub fn now() -> Self {
        Self(Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default())
    }
}

impl From<Timestamp> for TransitionTime {
    fn from(moment: Timestamp) -> Self {
        Self(moment)
    }
}

impl Serialize for TransitionTime {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Time(self.0).serialize(serializer)
    }
}

/// The API server's `date-time` lets through offsets and years that no clock has. They decode as the epoch.
fn lenient_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timestamp, D::Error> {
    let moment = String::deserialize(deserializer)?.parse().unwrap_or_default();
    Ok(Timestamp::UNIX_EPOCH.max(moment))
}

/// Upstream v0.15 leaves empty messages on servers and pools, which this shape refuses.
fn is_blank(message: &Option<String>) -> bool {
    message.as_deref().is_none_or(str::is_empty)
}
