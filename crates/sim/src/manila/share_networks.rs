//! Share networks. Manila does not ask Neutron whether their network and subnet exist.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::call::{Call, Caller};
use crate::record::{Record, new_id, now_without_zone};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

/// From this microversion on, the Neutron IDs are under `share_network_subnets`.
const SUBNETS: u32 = 51;
const TEXT_FIELDS: [&str; 4] = ["name", "description", "neutron_net_id", "neutron_subnet_id"];

pub fn answer(table: &mut Table, call: &Call, caller: &Caller, version: u32, path: &[&str]) -> Outcome {
    let show = |record: &Record| Reply::json(200, json!({"share_network": view(record, version)}));
    match (call.method, path) {
        ("GET", []) => list(table, call, caller, |it| it.clone().keeping(|key| matches!(key, "id" | "name"))),
        ("GET", ["detail"]) => list(table, call, caller, |it| view(it, version)),
        ("GET", [id]) => find(table, caller, id).map(show),
        ("POST", []) => {
            let record = new(caller, fields(call)?)?;
            table.insert(record.clone());
            Ok(show(&record))
        }
        ("PUT", [id]) => {
            find(table, caller, id)?;
            table.patch(id, fields(call)?.with(json!({"updated_at": now_without_zone()})));
            find(table, caller, id).map(show)
        }
        ("DELETE", [id]) => {
            find(table, caller, id)?;
            table.remove(id);
            Ok(Reply::empty(202))
        }
        _ => Err(Refusal::no_such_path()),
    }
}

fn fields(call: &Call) -> Outcome<Record> {
    let fields = call.envelope("share_network");
    let fields = fields.ok_or_else(|| Refusal::new(422, "Unable to process the contained instructions"))?;
    let fields = fields.keeping(|key| TEXT_FIELDS.contains(&key));
    if let Some((key, _)) = fields.fields().find(|(_, it)| !it.is_string() && !it.is_null()) {
        return Err(Refusal::new(400, format!("Invalid input for field/attribute {key}.")));
    }
    Ok(fields)
}

fn new(caller: &Caller, fields: Record) -> Outcome<Record> {
    if fields.given("neutron_net_id").is_some() != fields.given("neutron_subnet_id").is_some() {
        let message = "When creating a new share network subnet you need to specify both \
                       neutron_net_id and neutron_subnet_id or none of them.";
        return Err(Refusal::new(400, message));
    }
    let blank = Record::of(json!({
        "id": new_id(), "subnet_id": new_id(), "project_id": caller.project,
        "name": null, "description": null, "neutron_net_id": null, "neutron_subnet_id": null,
        "created_at": now_without_zone(), "updated_at": null,
    }));
    Ok(blank.with(fields))
}

pub fn find<'a>(table: &'a Table, caller: &Caller, id: &str) -> Outcome<&'a Record> {
    let found = table.get(id).filter(|record| caller.may_manage(record));
    found.ok_or_else(|| Refusal::new(404, format!("Share network {id} could not be found.")))
}

/// Pages by `limit` and `offset`, with no links. Any other parameter is a filter, and one
/// that Manila does not know is no error: it matches nothing.
fn list(table: &Table, call: &Call, caller: &Caller, view: impl Fn(&Record) -> Record) -> Outcome {
    let number = |name: &str| {
        let parsed = call.parameter(name).map(str::parse::<usize>).transpose();
        parsed.map_err(|_| Refusal::new(400, format!("{name} param must be an integer")))
    };
    let (offset, limit) = (number("offset")?, number("limit")?.filter(|limit| *limit > 0));
    let mut filters: BTreeMap<_, _> =
        call.query.iter().map(|(key, value)| (key.as_str(), vec![value.as_str()])).collect();
    filters.retain(|key, _| match *key {
        "limit" | "offset" | "all_tenants" => false,
        "project_id" => caller.is_admin(),
        _ => true,
    });
    if !(caller.is_admin() && call.is_set("all_tenants")) {
        filters.entry("project_id").or_insert(vec![&caller.project]);
    }
    let mut records = table.candidates(&filters);
    records.retain(|it| filters.iter().all(|(key, values)| values.contains(&it.text(key))));
    let page = records.into_iter().skip(offset.unwrap_or(0)).take(limit.unwrap_or(usize::MAX));
    Ok(Reply::json(200, json!({"share_networks": page.map(view).collect::<Value>()})))
}

fn view(record: &Record, version: u32) -> Record {
    let of_subnet = |key: &str| key.starts_with("neutron_");
    let network = record.clone().keeping(|key| !of_subnet(key) && key != "subnet_id");
    let mut subnet = record.clone().keeping(of_subnet).with(json!({
        "network_type": null, "segmentation_id": null, "cidr": null, "ip_version": null,
    }));
    for (key, versions) in [("nova_net_id", 0..26), ("gateway", 18..u32::MAX), ("mtu", 20..u32::MAX)] {
        if versions.contains(&version) {
            subnet.set(key, Value::Null);
        }
    }
    if version < SUBNETS {
        return network.with(subnet);
    }
    let subnet = subnet.with(json!({
        "id": record.get("subnet_id"), "availability_zone": null,
        "created_at": record.get("created_at"), "updated_at": null,
    }));
    network.with(json!({"share_network_subnets": [subnet]}))
}
