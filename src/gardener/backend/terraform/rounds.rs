//! Whether a failed apply is followed by another round of observation, plan and apply.
//!
//! The relay repeats all but creates. A new round looks first, and so can repeat those too.

use super::configuration::found_in_cloud;
use crate::gardener::backend::observed::Observed;
use crate::gardener::diagnosis;
use crate::gardener::error::Error;
use crate::gardener::state::terraform::address;
use crate::openstack::Kind;
use crate::terraform::{self, Diagnostic};

/// Empty unless it is an apply that has failed.
pub fn failures(error: &Error) -> &[Diagnostic] {
    match error {
        Error::Terraform(terraform::Error::Failed { command: "apply", diagnostics }) => diagnostics,
        _ => &[],
    }
}

/// A timeout does not count: the cloud may still be at work, so not finding the resource would prove nothing.
pub fn is_transient(failure: &Diagnostic) -> bool {
    matches!(diagnosis::kind(failure), Kind::Unavailable | Kind::RateLimited)
}

/// Whether the resource has turned up since the observation. Then an earlier create has
/// landed late, and what the cloud refused was only the duplicate.
pub fn was_overtaken(failure: &Diagnostic, before: &Observed, after: &Observed) -> bool {
    let exists = |observed| {
        failure.address.as_ref().is_some_and(|address| matches!(found_in_cloud(observed).get(address), Some(Some(_))))
    };
    !exists(before) && exists(after)
}

pub fn was_cut_off(error: &Error) -> bool {
    matches!(error, Error::Interrupted | Error::Terraform(terraform::Error::TimedOut { .. }))
}

pub fn gateway_subnet_is_full(error: &Error) -> bool {
    has(error, address::ROUTER, &[Kind::Exhausted, Kind::NotFound])
}

pub fn key_was_refused(error: &Error) -> bool {
    has(error, address::KEY_PAIR, &[Kind::Invalid])
}

fn has(error: &Error, address: &str, kinds: &[Kind]) -> bool {
    let Error::Terraform(terraform::Error::Failed { diagnostics, .. }) = error else { return false };
    diagnostics.iter().any(|found| found.address.as_deref() == Some(address) && kinds.contains(&diagnosis::kind(found)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_refusal_nor_a_timeout_is_repeated_blindly() {
        let failure = |status| Diagnostic {
            address: None,
            text: format!(r#"but got {status} instead {{"NeutronError": "no"}}"#),
        };
        assert_eq!(
            [503, 429, 400, diagnosis::NOT_NOW].map(|status| is_transient(&failure(status))),
            [true, true, false, false]
        );
    }
}
