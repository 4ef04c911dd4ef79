//! Cinder v3, at its base microversion.

mod attachments;
mod creation;
mod snapshots;
mod state;
mod types;
mod volumes;

use serde_json::json;

use super::call::{Call, Caller};
use super::glance::Glance;
use super::reply::{Outcome, Refusal, Reply};
use super::zones::ZONES;
pub use state::Cinder;

impl Cinder {
    pub fn answer(&mut self, glance: &Glance, call: &Call, caller: &Caller) -> Outcome {
        let path = match call.path {
            ["v3", project, path @ ..] if *project == caller.project => path,
            ["v3", path @ ..] => path,
            _ => return Err(Refusal::no_such_path()),
        };
        match (call.method, path) {
            ("POST", ["volumes"]) => self.create(glance, call, caller),
            ("GET", ["volumes"]) => self.list(call, caller, volumes::summary),
            ("GET", ["volumes", "detail"]) => self.list(call, caller, volumes::view),
            ("GET", ["volumes", id]) => {
                Ok(Reply::json(200, json!({"volume": volumes::view(call, self.find(caller, id)?)})))
            }
            ("PUT", ["volumes", id]) => self.update(call, caller, id),
            (_, ["snapshots", path @ ..]) => self.answer_for_snapshots(call, caller, path),
            ("DELETE", ["volumes", id]) => self.delete(caller, id),
            ("GET", ["limits"]) => Ok(self.limits(&caller.project)),
            ("GET", ["types"]) => Ok(Reply::json(200, json!({"volume_types": types::all()}))),
            ("GET", ["types", id]) => Ok(Reply::json(200, json!({"volume_type": types::find(id)?}))),
            ("GET", ["os-availability-zone"]) => {
                let zones = ZONES.map(|zone| json!({"zoneName": zone, "zoneState": {"available": true}}));
                Ok(Reply::json(200, json!({"availabilityZoneInfo": zones})))
            }
            (_, ["os-quota-sets", project]) => self.quotas.answer(call, caller, project, &["volumes", "gigabytes"]),
            _ => Err(Refusal::no_such_path()),
        }
    }
}

pub fn versions(call: &Call) -> Option<Reply> {
    let status = match call.path {
        [] => 300,
        ["v3"] => 200,
        _ => return None,
    };
    let links = call.version_links("v3");
    let version = json!({"id": "v3.0", "status": "CURRENT", "min_version": "3.0", "version": "3.0", "links": links});
    Some(Reply::json(status, json!({"versions": [version]})))
}
