//! Key pairs. They belong to a user, not to a project.

use serde_json::{Value, json};

use super::ssh_key;
use crate::call::{Call, Caller};
use crate::record::{Record, now_without_zone};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

// The microversions that changed key pairs.
const TYPES: u32 = 2;
const OTHER_USERS: u32 = 10;
const PAGING: u32 = 35;
const IMPORT_ONLY: u32 = 92;

pub fn answer(table: &mut Table, call: &Call, caller: &Caller, version: u32, path: &[&str]) -> Outcome {
    let user = |action| owner(caller, call.parameter("user_id"), version, action);
    match (call.method, path) {
        ("POST", []) => create(table, call, caller, version),
        ("GET", []) => list(table, call, user("index")?, version),
        ("GET", [name]) => {
            let pair = find(table, user("show")?, name)?;
            let details = json!({
                "id": pair.get("number"), "user_id": pair.get("user_id"),
                "created_at": pair.get("created_at"), "updated_at": null,
                "deleted": false, "deleted_at": null,
            });
            Ok(Reply::json(200, json!({"keypair": summary(pair, version).with(details)})))
        }
        ("DELETE", [name]) => {
            let id = find(table, user("delete")?, name)?.id().to_owned();
            table.remove(&id);
            Ok(Reply::empty(if version >= TYPES { 204 } else { 202 }))
        }
        _ => Err(Refusal::no_such_path()),
    }
}

/// The user whose key pairs are meant. Old microversions ignore the one that is asked for.
fn owner<'a>(caller: &'a Caller, asked: Option<&'a str>, version: u32, action: &str) -> Outcome<&'a str> {
    let user = asked.filter(|_| version >= OTHER_USERS).unwrap_or(&caller.user);
    if user == caller.user || caller.is_admin() {
        return Ok(user);
    }
    Err(Refusal::against_policy(&format!("os_compute_api:os-keypairs:{action}")))
}

pub fn find<'a>(table: &'a Table, user: &str, name: &str) -> Outcome<&'a Record> {
    let missing = || Refusal::new(404, format!("Keypair {name} not found for user {user}"));
    table.get(&format!("{user}/{name}")).ok_or_else(missing)
}

fn summary(pair: &Record, version: u32) -> Record {
    let shown = |key: &str| matches!(key, "name" | "public_key" | "fingerprint");
    pair.clone().keeping(|key| shown(key) || (key == "type" && version >= TYPES))
}

fn list(table: &Table, call: &Call, user: &str, version: u32) -> Outcome {
    let mut pairs = table.having("user_id", user);
    let mut body = Record::default();
    if version >= PAGING {
        if let Some(marker) = call.parameter("marker") {
            find(table, user, marker).map_err(|_| Refusal::new(400, format!("Marker {marker} could not be found.")))?;
            pairs.retain(|pair| pair.text("name") > marker);
        }
        let limit = call.limit().map_err(|_| Refusal::invalid_field("limit", "It is not an integer"))?;
        if let Some(limit) = limit.filter(|limit| pairs.len() >= *limit) {
            pairs.truncate(limit);
            let last = pairs.last().map(|pair| pair.text("name"));
            body.set("keypairs_links", json!([call.page_link("next", last)]));
        }
    }
    let items = pairs.iter().map(|pair| json!({"keypair": summary(pair, version)}));
    body.set("keypairs", items.collect::<Value>());
    Ok(Reply::json(200, body.into()))
}

fn create(table: &mut Table, call: &Call, caller: &Caller, version: u32) -> Outcome {
    let fields = call.envelope("keypair");
    let fields = fields.ok_or_else(|| Refusal::invalid_field("keypair", "'keypair' is a required property"))?;
    check_fields(&fields, version)?;
    let name = fields.text("name");
    check_name(name, version)?;
    let user = owner(caller, fields.given("user_id"), version, "create")?;
    let mut extra = Record::of(json!({"user_id": user}));
    let public_key = match fields.get("public_key").as_str() {
        Some(key) => key.to_owned(),
        None => {
            let (public_key, private_key) = ssh_key::generate()?;
            extra.set("private_key", private_key);
            public_key
        }
    };
    let fingerprint = ssh_key::fingerprint(&public_key)
        .ok_or_else(|| Refusal::new(400, "Keypair data is invalid: failed to generate fingerprint"))?;
    if find(table, user, name).is_ok() {
        return Err(Refusal::new(409, format!("Key pair '{name}' already exists.")));
    }
    let pair = Record::of(json!({
        "id": format!("{user}/{name}"), "number": fastrand::u32(1..1 << 31), "user_id": user,
        "name": name, "type": "ssh", "public_key": public_key, "fingerprint": fingerprint,
        "created_at": now_without_zone(),
    }));
    let body = json!({"keypair": summary(&pair, version).with(extra)});
    table.insert(pair);
    Ok(Reply::json(if version >= TYPES { 201 } else { 200 }, body))
}

fn check_fields(fields: &Record, version: u32) -> Outcome<()> {
    for (key, value) in fields.fields() {
        let since = match key {
            "name" | "public_key" => 0,
            "type" => TYPES,
            "user_id" => OTHER_USERS,
            _ => u32::MAX,
        };
        if version < since {
            let reason = format!("Additional properties are not allowed ('{key}' was unexpected)");
            return Err(Refusal::invalid_field("keypair", &reason));
        }
        if !value.is_string() || (key == "type" && value != "ssh") {
            return Err(Refusal::invalid_field(key, &format!("{value} is not allowed")));
        }
    }
    if version >= IMPORT_ONLY && !fields.has("public_key") {
        return Err(Refusal::invalid_field("keypair", "'public_key' is a required property"));
    }
    Ok(())
}

fn check_name(name: &str, version: u32) -> Outcome<()> {
    let marks = if version >= IMPORT_ONLY { "_- @." } else { "_- " };
    let allowed = |it: char| it.is_ascii_alphanumeric() || marks.contains(it);
    if (1..=255).contains(&name.len()) && name.chars().all(allowed) {
        return Ok(());
    }
    Err(Refusal::invalid_field("name", &format!("Value: {name}. '{name}' does not match the allowed pattern")))
}
