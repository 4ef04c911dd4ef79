//! Whether the router's SNAT is left as it is.
//!
//! Upstream's backends differ: Terraform ignores `useSNAT: false`, and flow applies it. So a
//! take-over or a switch could cut a shoot off by "mending" what has worked for years. The
//! difference is reported instead, and stays for as long as the same thing is wanted.

use crate::gardener::backend::Job;
use crate::gardener::state::Key;
use crate::openstack::neutron::Router;
use crate::resources::router::GatewaySpec;
use crate::resources::{Claim, CloudResource};

pub(super) fn signature(desired: &GatewaySpec) -> String {
    format!("{} snat={}", desired.network_id, desired.snat.map_or("unset".into(), |snat| snat.to_string()))
}

pub(super) fn is_held(job: &Job<'_>, desired: &GatewaySpec, router: &Router) -> bool {
    let is_take_over =
        job.known.get(Key::PROJECT).is_none() && job.scope.claim(router) == Claim::Unmarked && !job.is_new;
    let was_held = job.known.get(Key::HELD_GATEWAY) == Some(&signature(desired));
    let is_on_pool = !GatewaySpec::needs_address(&desired.network_id, Some(router));
    (is_take_over || job.is_switch() || was_held) && is_on_pool && !desired.is_met_by(router)
}

pub(super) fn difference(desired: &GatewaySpec, router: &Router) -> String {
    format!(
        "{} has SNAT {}, against the profile's useSNAT; a take-over or switch leaves that as it is. \
         To apply it, use `openstack router set`",
        router.title(),
        if desired.snat == Some(true) { "off" } else { "on" }
    )
}
