//! The refusals that several of Octavia's resources share.

use crate::reply::Refusal;

pub fn forbidden() -> Refusal {
    Refusal::new(403, "Policy does not allow this request to be performed.")
}

pub fn invalid(reason: &str) -> Refusal {
    Refusal::new(400, format!("Validation failure: {reason}"))
}
