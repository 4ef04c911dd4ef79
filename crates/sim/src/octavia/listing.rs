//! Lists: filters and pages.

use serde_json::{Value, json};

use super::errors::forbidden;
use super::scope::Scope;
use super::{Kind, Octavia, validation};
use crate::call::{Call, Caller};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal, Reply};
use crate::tag_filters;

const COMPUTED: [&str; 5] = ["id", "tenant_id", "provisioning_status", "operating_status", "vip_port_id"];

pub fn list(octavia: &Octavia, Scope { kind, pool }: Scope, call: &Call, caller: &Caller) -> Outcome {
    let invalid = || Refusal::new(400, "One or more arguments are either duplicate or invalid");
    let mut filters = call.filters();
    if !filters.keys().all(|key| is_known(kind, key)) {
        return Err(invalid());
    }
    let own = vec![caller.project.as_str()];
    if !caller.is_admin() && *filters.entry("project_id").or_insert(own.clone()) != own {
        return Err(forbidden());
    }
    filters.extend(pool.map(|pool| ("pool_id", vec![pool])));
    let mut records = (kind.table)(octavia).candidates(&filters);
    records.retain(|it| {
        it.id() > call.parameter("marker").unwrap_or_default()
            && filters.iter().all(|(key, values)| passes(it, key, values))
    });
    let mut links = Vec::new();
    if let Some(limit) = call.limit().map_err(|_| invalid())?.filter(|it| records.len() >= *it) {
        records.truncate(limit);
        links.push(call.page_link("next", records.last().map(|record| record.id())));
    }
    let items: Value = records.into_iter().map(|it| octavia.present(kind, call, it)).collect();
    Ok(Reply::json(200, json!({format!("{}s", kind.name): items, format!("{}s_links", kind.name): links})))
}

fn is_known(kind: &Kind, key: &str) -> bool {
    COMPUTED.contains(&key) || tag_filters::NAMES.contains(&key) || validation::all(kind).any(|field| field.name == key)
}

fn passes(record: &Record, key: &str, values: &[&str]) -> bool {
    tag_filters::passes(record, key, values).unwrap_or_else(|| values.contains(&plain(record.get(key)).as_str()))
}
