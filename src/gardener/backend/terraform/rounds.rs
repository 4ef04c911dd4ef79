//! Whether a failed apply is followed by another round of observation, plan and apply.
//!
//! The relay repeats all but creates. A new round looks first, and so can repeat those too.

use super::configuration::found_in_cloud;
use crate::gardener::backend::observed::Observed;
use crate::gardener::error::{Error, FailedRequest};
use crate::gardener::state::terraform::address;
use crate::openstack::Kind;
use crate::terraform::{self, Diagnostic};

pub fn failed_apply(error: &Error) -> Option<(&[Diagnostic], &[FailedRequest])> {
    match error {
        Error::Terraform(terraform::Error::Failed { command: "apply", diagnostics }, requests) => {
            Some((diagnostics, requests))
        }
        _ => None,
    }
}

pub fn may_repeat(error: &Error, before: &Observed, after: &Observed) -> bool {
    let Some((failures, requests)) = failed_apply(error) else { return false };
    let overtaken = failures.iter().filter(|failure| was_overtaken(failure, before, after)).count();
    let may_pass = |request: &FailedRequest| match request.kind {
        _ if request.retry_after.is_some() => false,
        // The cloud may still be at work, so not finding the resource would prove nothing.
        Kind::TimedOut => false,
        Kind::Unavailable | Kind::Unreachable | Kind::RateLimited => true,
        // It may be the duplicate that was refused. If not, the next round ends with the same refusal.
        _ => overtaken > 0,
    };
    overtaken == failures.len() || requests.iter().all(may_pass)
}

/// Whether the resource has turned up since the observation. Then an earlier create has
/// landed late, and what the cloud refused was only the duplicate.
fn was_overtaken(failure: &Diagnostic, before: &Observed, after: &Observed) -> bool {
    let exists = |observed| {
        failure.address.as_ref().is_some_and(|address| matches!(found_in_cloud(observed).get(address), Some(Some(_))))
    };
    !exists(before) && exists(after)
}

pub fn was_cut_off(error: &Error) -> bool {
    matches!(error, Error::Interrupted | Error::Terraform(terraform::Error::TimedOut { .. }, _))
}

pub fn gateway_subnet_is_full(error: &Error) -> bool {
    has(error, address::ROUTER, "/routers", &[Kind::Exhausted, Kind::NotFound])
}

pub fn key_was_refused(error: &Error) -> bool {
    has(error, address::KEY_PAIR, "/os-keypairs", &[Kind::Invalid])
}

fn has(error: &Error, address: &str, collection: &str, kinds: &[Kind]) -> bool {
    let Some((failures, requests)) = failed_apply(error) else { return false };
    failures.iter().any(|failure| failure.address.as_deref() == Some(address))
        && requests.iter().any(|request| request.path.contains(collection) && kinds.contains(&request.kind))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::openstack::neutron::Network;

    fn request(path: &str, kind: Kind) -> FailedRequest {
        FailedRequest { path: path.into(), kind, retry_after: None }
    }

    fn failed(addresses: &[&str], requests: Vec<FailedRequest>) -> Error {
        let diagnostic = |address: &&str| Diagnostic { address: Some((*address).into()), text: String::new() };
        let diagnostics = addresses.iter().map(diagnostic).collect();
        Error::Terraform(terraform::Error::Failed { command: "apply", diagnostics }, requests)
    }

    #[test]
    fn neither_a_refusal_nor_a_timeout_is_repeated_blindly() {
        let nothing = Observed::default();
        let repeats =
            |kind| may_repeat(&failed(&[address::ROUTER], vec![request("/routers", kind)]), &nothing, &nothing);
        let kinds = [Kind::Unavailable, Kind::RateLimited, Kind::Invalid, Kind::TimedOut];
        assert_eq!(kinds.map(repeats), [true, true, false, false]);
    }

    #[test]
    fn a_create_that_has_landed_excuses_no_timeout_of_another() {
        let (before, after) =
            (Observed::default(), Observed { network: Some(Network::default()), ..Observed::default() });
        let repeats = |kind| {
            let requests = vec![request("/networks", Kind::Conflict), request("/routers", kind)];
            may_repeat(&failed(&[address::NETWORK, address::ROUTER], requests), &before, &after)
        };
        assert_eq!([Kind::Unavailable, Kind::TimedOut].map(repeats), [true, false]);
    }

    #[test]
    fn a_long_retry_after_is_handed_up() {
        let (retry_after, nothing) = (Some(Duration::from_secs(600)), Observed::default());
        let error =
            failed(&[address::ROUTER], vec![FailedRequest { retry_after, ..request("/routers", Kind::RateLimited) }]);
        assert_eq!((may_repeat(&error, &nothing, &nothing), error.retry_after()), (false, retry_after));
    }

    #[test]
    fn the_refusal_of_a_subnet_is_not_taken_for_that_of_the_key() {
        let requests = vec![request("/v2.0/subnets", Kind::Invalid), request("/v2.1/os-keypairs", Kind::TimedOut)];
        assert!(!key_was_refused(&failed(&[address::KEY_PAIR], requests)));
    }
}
