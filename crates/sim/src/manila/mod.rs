//! Manila, of which only share networks are served.

mod share_networks;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::call::{Call, Caller};
use super::reply::{Outcome, Refusal, Reply};
use super::table::Table;
use super::{Service, microversion};

const LATEST: u32 = 99;
const VERSION_HEADER: &str = "x-openstack-manila-api-version";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manila {
    share_networks: Table,
}

impl Manila {
    pub fn answer(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let version = microversion::negotiate(call.header(VERSION_HEADER), 0..=LATEST)?;
        // Older clients put the project's ID in the path.
        let path = match call.path {
            ["v2", project, path @ ..] if *project == caller.project => path,
            ["v2", path @ ..] => path,
            _ => &[],
        };
        let outcome = match (call.method, path) {
            (_, ["share-networks", path @ ..]) => {
                share_networks::answer(&mut self.share_networks, call, caller, version, path)
            }
            ("GET", ["security-services"] | ["security-services", "detail"]) => {
                self.list_security_services(call, caller)
            }
            _ => Err(Refusal::no_such_path()),
        };
        let reply = outcome.unwrap_or_else(|refusal| refusal.into_reply(Service::Manila));
        Ok(reply.header(VERSION_HEADER, format!("2.{version}")))
    }

    /// There are none, but the Terraform provider asks whenever it reads a share network.
    fn list_security_services(&self, call: &Call, caller: &Caller) -> Outcome {
        if let Some(id) = call.parameter("share_network_id") {
            share_networks::find(&self.share_networks, caller, id)?;
        }
        Ok(Reply::json(200, json!({"security_services": []})))
    }
}

pub fn versions(call: &Call) -> Option<Reply> {
    let status = match call.path {
        [] => 300,
        ["v2"] => 200,
        _ => return None,
    };
    let version = json!({
        "id": "v2.0", "status": "CURRENT", "min_version": "2.0",
        "version": format!("2.{LATEST}"), "links": call.version_links("v2"),
    });
    Some(Reply::json(status, json!({"versions": [version]})))
}
