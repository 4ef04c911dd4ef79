//! The extensions, some of which the options switch on or off.

use serde_json::{Value, json};

use crate::call::Call;
use crate::record::Record;
use crate::reply::{Outcome, Refusal, Reply};

const TAGS: &str = "standard-attr-tag";
const TRUNK: &str = "trunk";
const TRUNK_DETAILS: &str = "trunk-details";
const UPLINK: &str = "uplink-status-propagation";

const STOCK: [&str; 25] = [
    "allowed-address-pairs",
    "binding",
    "empty-string-filtering",
    "ext-gw-mode",
    "external-net",
    "extraroute",
    "extraroute-atomic",
    "filter-validation",
    "fip-port-details",
    "net-mtu",
    "pagination",
    "port-security",
    "project-id",
    "quota_details",
    "quotas",
    "revision-if-match",
    "router",
    "security-group",
    "standard-attr-description",
    "standard-attr-revisions",
    TAGS,
    "standard-attr-timestamp",
    "subnet_allocation",
    TRUNK,
    TRUNK_DETAILS,
];

fn offered<'a>(call: &'a Call) -> impl Iterator<Item = &'static str> + 'a {
    let all = STOCK.into_iter().chain(call.options.uplink_status_propagation.then_some(UPLINK));
    let is_off = |alias: &str| call.options.without_extensions.iter().any(|it| it == alias);
    all.filter(move |alias| !(is_off(alias) || (*alias == TRUNK_DETAILS && is_off(TRUNK))))
}

pub fn answer(call: &Call, path: &[&str]) -> Outcome {
    match path {
        [] => Ok(Reply::json(200, json!({"extensions": offered(call).map(view).collect::<Value>()}))),
        [alias] if offered(call).any(|it| it == *alias) => Ok(Reply::json(200, json!({"extension": view(alias)}))),
        _ => Err(Refusal::no_such_path()),
    }
}

/// The attribute `tags` comes with its extension.
pub fn as_offered(call: &Call, record: Record) -> Record {
    if offered(call).any(|it| it == TAGS) { record } else { record.keeping(|key| key != "tags") }
}

/// Refuses a call that needs an extension which is off.
pub fn check_use(call: &Call, path: &[&str]) -> Outcome<()> {
    let lacks = |alias| offered(call).all(|it| it != alias);
    let refuses = |attribute: &str, alias| call.body["port"].get(attribute).is_some() && lacks(alias);
    let unknown = |attribute| Err(Refusal::new(400, format!("Unrecognized attribute(s) '{attribute}'")));
    match path {
        ["trunks", ..] if lacks(TRUNK) => Err(Refusal::no_such_path()),
        [_, _, "tags", ..] if lacks(TAGS) => Err(Refusal::no_such_path()),
        _ if refuses("propagate_uplink_status", UPLINK) => unknown("propagate_uplink_status"),
        _ if refuses("tags", TAGS) => unknown("tags"),
        _ => Ok(()),
    }
}

fn view(alias: &str) -> Value {
    let updated = "2026-01-01T00:00:00-00:00";
    json!({"alias": alias, "name": alias, "description": "", "updated": updated, "links": []})
}
