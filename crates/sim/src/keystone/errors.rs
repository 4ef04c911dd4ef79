//! The refusals that several of Keystone's calls share.

use crate::reply::Refusal;

pub fn forbidden(action: &str) -> Refusal {
    let message = "You are not authorized to perform the requested action";
    Refusal::new(403, format!("{message}: identity:{action}."))
}

pub fn expecting(what: &str, place: &str) -> Refusal {
    Refusal::new(400, format!("Expecting to find {what} in {place}."))
}

pub fn duplicate(kind: &str, name: &str) -> Refusal {
    let message = "Conflict occurred attempting to store";
    Refusal::new(409, format!("{message} {kind} - Duplicate entry found with name {name}."))
}
