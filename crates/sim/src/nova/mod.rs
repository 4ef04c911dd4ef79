//! Nova. This file routes calls.

mod actions;
mod block_devices;
mod context;
mod creation;
mod flavors;
mod hosts;
mod key_pairs;
mod lifecycle;
mod metadata;
mod own_ports;
mod schema;
mod server_groups;
mod servers;
mod ssh_key;
mod state;
mod views;

use serde_json::json;

use super::call::{Call, Caller};
use super::options::MAX_COMPUTE_MICROVERSION;
use super::reply::{Outcome, Refusal, Reply};
use super::{Service, microversion};
use context::Context;
pub use context::Peers;
pub use state::Nova;

impl Nova {
    pub fn answer(&mut self, peers: &mut Peers, call: &Call, caller: &Caller) -> Outcome {
        let version = version(call)?;
        Ok(self
            .route(peers, Context { call, caller, version })
            .unwrap_or_else(|refusal| refusal.into_reply(Service::Nova))
            .header("openstack-api-version", format!("compute 2.{version}"))
            .header("x-openstack-nova-api-version", format!("2.{version}")))
    }

    fn route(&mut self, peers: &mut Peers, context: Context) -> Outcome {
        let Context { call, caller, version } = context;
        let ["v2.1", path @ ..] = call.path else { return Err(Refusal::no_such_path()) };
        match (call.method, path) {
            (_, ["os-keypairs", path @ ..]) => key_pairs::answer(&mut self.key_pairs, call, caller, version, path),
            (_, ["servers", path @ ..]) => self.answer_for_servers(peers, context, path),
            (_, ["os-server-groups", path @ ..]) => server_groups::answer(&mut self.server_groups, context, path),
            (_, ["os-quota-sets", project]) => self.quotas.answer(call, caller, project, &creation::QUOTAS),
            ("GET", ["limits"]) => Ok(self.limits(&caller.project)),
            ("GET", ["flavors", path @ ..]) => flavors::answer(context, path),
            ("GET", ["os-availability-zone"]) => Ok(hosts::zones(false)),
            ("GET", ["os-availability-zone", "detail"]) if caller.is_admin() => Ok(hosts::zones(true)),
            ("GET", ["os-availability-zone", "detail"]) => {
                Err(Refusal::against_policy("os_compute_api:os-availability-zone:detail"))
            }
            _ => Err(Refusal::no_such_path()),
        }
    }
}

fn highest(call: &Call) -> u32 {
    call.options.compute_microversion.clamp(1, MAX_COMPUTE_MICROVERSION)
}

fn version(call: &Call) -> Outcome<u32> {
    let standard = call.header("openstack-api-version").and_then(|it| it.strip_prefix("compute "));
    match standard.or(call.header("x-openstack-nova-api-version")) {
        Some("latest") => Ok(highest(call)),
        asked => microversion::negotiate(asked, 1..=highest(call)),
    }
}

pub fn versions(call: &Call) -> Option<Reply> {
    let version = || {
        json!({
            "id": "v2.1", "status": "CURRENT", "min_version": "2.1",
            "version": format!("2.{}", highest(call)), "links": call.version_links("v2.1"),
        })
    };
    match call.path {
        [] => Some(Reply::json(200, json!({"versions": [version()]}))),
        ["v2.1"] => Some(Reply::json(200, json!({"version": version()}))),
        _ => None,
    }
}
