//! Checks a request's fields against those of its kind.

use super::Kind;
use super::fields::{Field, Shape, changeable, fixed};
use crate::call::Call;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

static COMMON: [Field; 4] = [
    changeable("name", Shape::Text),
    changeable("admin_state_up", Shape::Flag(true)),
    changeable("tags", Shape::Texts),
    fixed("project_id", Shape::Optional),
];

pub fn all(kind: &Kind) -> impl Iterator<Item = &'static Field> {
    kind.fields.iter().chain(&COMMON)
}

/// The fields of a request. Those of a creation have their defaults filled in.
pub fn accept(kind: &Kind, call: &Call, creating: bool) -> Outcome<Record> {
    let given = call.envelope(kind.name);
    let given = given.ok_or_else(|| Refusal::new(400, format!("Missing argument: \"{}\"", kind.name)))?;
    let allowed = || all(kind).filter(|field| creating || field.changeable);
    if let Some((name, _)) = given.fields().find(|(name, _)| allowed().all(|field| field.name != *name)) {
        return Err(Refusal::new(400, format!("Unknown attribute for argument {}: {name}", kind.name)));
    }
    let mut accepted = Record::default();
    for field in allowed().filter(|field| creating || given.has(field.name)) {
        accepted.set(field.name, field.convert(given.get(field.name))?);
    }
    Ok(accepted)
}
