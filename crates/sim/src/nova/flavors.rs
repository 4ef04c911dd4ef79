//! Flavors. Every region has the same.

use serde_json::{Value, json};

use super::context::Context;
use crate::record::{Record, stable_uuid};
use crate::reply::{Outcome, Refusal, Reply};

// The microversions that changed flavors.
const DESCRIPTION: u32 = 55;
const EXTRA_SPECS: u32 = 61;
const NUMERIC_SWAP: u32 = 75;

/// The name, the cores, the memory in MiB, and the root and ephemeral disks in GiB.
const FLAVORS: [(&str, i64, i64, i64, i64); 6] = [
    ("m1.tiny", 1, 512, 1, 0),
    ("m1.small", 1, 2048, 20, 0),
    ("m1.medium", 2, 4096, 40, 0),
    ("m1.large", 4, 8192, 80, 0),
    ("m1.diskless", 2, 4096, 0, 0),
    ("m1.ephemeral", 1, 2048, 20, 10),
];

pub fn answer(context: Context, path: &[&str]) -> Outcome {
    match path {
        [] => list(context, summary),
        ["detail"] => list(context, view),
        [id] => Ok(Reply::json(200, json!({"flavor": view(context, &find(id, 404)?)}))),
        _ => Err(Refusal::no_such_path()),
    }
}

fn all() -> [Record; 6] {
    FLAVORS.map(|(name, vcpus, ram, disk, ephemeral)| {
        let id = stable_uuid(&format!("flavor {name}"));
        Record::of(json!({"id": id, "name": name, "vcpus": vcpus, "ram": ram, "disk": disk, "ephemeral": ephemeral}))
    })
}

/// `status` is that of the refusal.
pub fn find(id: &str, status: u16) -> Outcome<Record> {
    let flavor = all().into_iter().find(|flavor| flavor.id() == id);
    flavor.ok_or_else(|| Refusal::new(status, format!("Flavor {id} could not be found.")))
}

fn list(context: Context, view: fn(Context, &Record) -> Record) -> Outcome {
    let call = context.call;
    let limit = call.limit().map_err(|_| Refusal::invalid_field("limit", "It is not an integer"))?;
    let marker = call.parameter("marker").map(|id| find(id, 400)).transpose()?.unwrap_or_default();
    let mut flavors: Vec<_> = all().into_iter().filter(|flavor| flavor.id() > marker.id()).collect();
    flavors.sort_by(|one, other| one.id().cmp(other.id()));
    flavors.truncate(limit.unwrap_or(usize::MAX));
    let mut body = json!({"flavors": flavors.iter().map(|flavor| view(context, flavor)).collect::<Value>()});
    if limit == Some(flavors.len()) {
        body["flavors_links"] = json!([call.page_link("next", flavors.last().map(Record::id))]);
    }
    Ok(Reply::json(200, body))
}

fn summary(context: Context, flavor: &Record) -> Record {
    let links = context.call.resource_links("flavors", flavor.id());
    let summary = json!({"id": flavor.id(), "name": flavor.get("name"), "links": links, "description": null});
    Record::of(summary).keeping(|key| key != "description" || context.version >= DESCRIPTION)
}

fn view(context: Context, flavor: &Record) -> Record {
    let view = summary(context, flavor).with(json!({
        "vcpus": flavor.get("vcpus"), "ram": flavor.get("ram"), "disk": flavor.get("disk"),
        "OS-FLV-EXT-DATA:ephemeral": flavor.get("ephemeral"), "OS-FLV-DISABLED:disabled": false,
        "swap": if context.version >= NUMERIC_SWAP { json!(0) } else { json!("") },
        "os-flavor-access:is_public": true, "rxtx_factor": 1.0, "extra_specs": {},
    }));
    view.keeping(|key| key != "extra_specs" || context.version >= EXTRA_SPECS)
}
