//! From how a run has ended to the status.

use crate::cluster_api::Error;
use crate::cluster_api::api::{
    ConditionStatus, Image, ImageHash, ImageResourceStatus, StandardCondition, TransitionTime,
};
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::object_scope::ObjectScope;
use crate::openstack::{self, Kind, glance};
use crate::resources;

pub const AVAILABLE: &str = "Available";
pub const PROGRESSING: &str = "Progressing";
pub const DOWNLOADING: &str = "Downloading";

pub const SUCCESS: &str = "Success";
pub const UNDER_WAY: &str = "Progressing";
pub const TRANSIENT: &str = "TransientError";
pub const INVALID: &str = "InvalidConfiguration";
const UNRECOVERABLE: &str = "UnrecoverableError";

/// The schema's limits.
const MAX_TAGS: usize = 64;
const MAX_TEXT: usize = 1024;
const MAX_MESSAGE: usize = 32768;

/// Why a run has not reached its end.
pub enum Stop {
    /// A wait, or a failure that may pass.
    Again(Error),
    /// Nothing will come of this spec.
    Invalid(String),
    /// The image is lost.
    Unrecoverable(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Again(error)
    }
}

impl From<openstack::Error> for Stop {
    fn from(error: openstack::Error) -> Self {
        match error.kind() {
            Kind::Invalid => Self::Invalid(error.to_string()),
            _ => Self::Again(error.into()),
        }
    }
}

impl From<resources::Error> for Stop {
    fn from(error: resources::Error) -> Self {
        match error {
            resources::Error::Cloud(error) => error.into(),
            _ => Self::Again(error.into()),
        }
    }
}

pub fn conclude(
    cx: &Context,
    obj: &mut ObjectScope<Image>,
    seen: Option<&glance::Image>,
    outcome: Result<(), Stop>,
) -> Result<Next, Error> {
    use ConditionStatus::{False, True, Unknown};
    let (progressing, reason, message) = match &outcome {
        Ok(()) => (False, SUCCESS, "the image is as the spec asks".into()),
        Err(Stop::Again(error)) => (True, reason_of(error), error.to_string()),
        Err(Stop::Invalid(message)) => (False, INVALID, message.clone()),
        Err(Stop::Unrecoverable(message)) => (False, UNRECOVERABLE, message.clone()),
    };
    if seen.is_some() || reason == UNRECOVERABLE {
        obj.status.resource = seen.map(resource_status);
    }
    if let Some(image) = seen {
        obj.status.id = Some(image.id.clone());
    }
    match seen {
        Some(image) if image.status == "active" => set(obj, AVAILABLE, True, SUCCESS, "the image is active"),
        None if obj.status.id.is_some() && reason != UNRECOVERABLE => set(obj, AVAILABLE, Unknown, reason, &message),
        _ => set(obj, AVAILABLE, False, reason, &message),
    }
    set(obj, PROGRESSING, progressing, reason, &message);
    if reason == UNRECOVERABLE && find(obj, DOWNLOADING).is_some_and(|downloading| downloading.status == True) {
        set(obj, DOWNLOADING, False, reason, &message);
    }
    match outcome {
        Err(Stop::Again(error)) => return Err(error),
        Err(Stop::Invalid(_) | Stop::Unrecoverable(_)) => cx.journal.warn(message),
        Ok(()) => {}
    }
    Ok(Next::AtResync)
}

pub fn reason_of(error: &Error) -> &'static str {
    if error.is_wait() { UNDER_WAY } else { TRANSIENT }
}

pub fn find<'a>(obj: &'a ObjectScope<Image>, kind: &str) -> Option<&'a StandardCondition> {
    obj.status.conditions.iter().find(|condition| condition.r#type == kind)
}

/// The time changes only with the status, so that setting what is there writes nothing.
pub fn set(obj: &mut ObjectScope<Image>, kind: &str, status: ConditionStatus, reason: &str, message: &str) {
    let before = find(obj, kind).filter(|before| before.status == status);
    let condition = StandardCondition {
        r#type: kind.into(),
        status,
        reason: reason.into(),
        message: cut(message, MAX_MESSAGE),
        observed_generation: obj.metadata.generation,
        last_transition_time: before.map_or_else(TransitionTime::now, |before| before.last_transition_time),
    };
    match obj.status.conditions.iter_mut().find(|old| old.r#type == kind) {
        Some(old) => *old = condition,
        None => obj.status.conditions.push(condition),
    }
}

/// Leaves out what the schema would refuse, since that would cost the whole status.
fn resource_status(image: &glance::Image) -> ImageResourceStatus {
    let text = |text: &String| Some(cut(text, MAX_TEXT)).filter(|text| !text.is_empty());
    let mut tags: Vec<_> = image.tags.iter().filter_map(text).collect();
    tags.sort();
    tags.truncate(MAX_TAGS);
    ImageResourceStatus {
        name: text(&image.name),
        status: text(&image.status),
        protected: Some(image.protected),
        visibility: text(&image.visibility),
        hash: hash(image),
        size_b: image.size,
        virtual_size_b: image.virtual_size,
        tags,
    }
}

fn hash(image: &glance::Image) -> Option<ImageHash> {
    let algorithm = serde_json::from_value(image.property("os_hash_algo").into()).ok()?;
    let value = image.property("os_hash_value").to_ascii_lowercase();
    let fits = (1..=MAX_TEXT).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    fits.then_some(ImageHash { algorithm, value })
}

fn cut(text: &str, longest: usize) -> String {
    text[..text.floor_char_boundary(longest)].into()
}
