//! A host that has been in sync is left alone, until an annotation allows changes.

use crate::operator::objects::Object;
use crate::starlingx::api::Host;
use crate::starlingx::switches::Switches;

/// Allows changes to a host that has been in sync, with any value but `true`.
pub const AFTER_IN_SYNC: &str = "deployment-manager/reconcile-after-insync";

/// Where the scope is read from.
pub const AS_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(super) fn has_been_in_sync(host: &Host) -> bool {
    host.status.as_ref().and_then(|status| status.reconciled) == Some(true)
}

/// Upstream writes the value `true` itself for the scope `principal`, and removes it again, so that is no one's consent.
pub(super) fn is_stopped(host: &Host, switches: &Switches) -> bool {
    let is_allowed = scope(host) == "principal" || host.annotation(AFTER_IN_SYNC).is_some_and(|value| value != "true");
    has_been_in_sync(host) && switches.stops_after_in_sync && !is_allowed
}

pub(super) fn stop_notice() -> String {
    format!(
        "the host has been in sync, so it is changed only if it has the annotation {AFTER_IN_SYNC}, with a value other than \"true\""
    )
}

/// Upstream reads the scope from the manifest as `kubectl apply` recorded it.
pub fn scope(host: &Host) -> &'static str {
    let applied = host.annotation(AS_APPLIED).unwrap_or_default();
    let applied: serde_json::Value = serde_json::from_str(applied).unwrap_or_default();
    let is_principal =
        applied["status"]["deploymentScope"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("principal"));
    if is_principal { "principal" } else { "bootstrap" }
}
