//! The refusals that several of Neutron's resources share.

use crate::reply::Refusal;

pub fn invalid_attribute(name: &str, reason: &str) -> Refusal {
    Refusal::new(400, format!("Invalid input for {name}. Reason: {reason}."))
}

pub fn invalid_input(reason: &str) -> Refusal {
    Refusal::typed(400, "InvalidInput", format!("Invalid input for operation: {reason}."))
}

pub fn bad_request(resource: &str, reason: &str) -> Refusal {
    Refusal::typed(400, "BadRequest", format!("Bad {resource} request: {reason}."))
}

pub fn forbidden(rule: &str) -> Refusal {
    Refusal::typed(403, "PolicyNotAuthorized", format!("{rule} is disallowed by policy"))
}
