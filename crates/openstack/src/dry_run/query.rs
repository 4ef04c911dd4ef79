//! A list's filters, for what the cloud has not seen.

use std::collections::BTreeMap;

use serde_json::Value;

use super::values::{items, text};
use crate::Resource;
use crate::nova::Server;
use crate::request::Request;

/// Any one of a key's values will do.
pub type Filters = BTreeMap<String, Vec<String>>;

pub fn of(request: &Request, many: &str) -> Filters {
    let mut filters = Filters::new();
    // Nova's name is a pattern, and callers compare the names themselves.
    for (key, value) in request.url.query_pairs().filter(|(key, _)| many != Server::MANY || key != "name") {
        filters.entry(key.into()).or_default().push(value.strip_prefix("eq:").unwrap_or(&value).into());
    }
    if let Some([pool, _]) = request.target.as_ref().map(|target| &target.tail[..]) {
        filters.insert("pool_id".into(), vec![pool.clone()]);
    }
    filters
}

pub fn fits(item: &Value, filters: &Filters) -> bool {
    let has_tag = |tag: &str| items(&item["tags"]).iter().any(|own| own == tag);
    filters.iter().all(|(key, values)| {
        let mut tags = values.iter().flat_map(|value| value.split(','));
        match &**key {
            "tags" | "tag" => tags.all(has_tag),
            "tags-any" => tags.any(has_tag),
            "not-tags" => !tags.all(has_tag),
            "not-tags-any" => !tags.any(has_tag),
            _ => values.iter().any(|value| is(&item[key], value)),
        }
    })
}

fn is(field: &Value, wanted: &str) -> bool {
    match field {
        Value::Array(all) => all.iter().any(|one| text(one) == wanted),
        Value::String(own) => own == wanted,
        other => wanted.parse::<Value>().is_ok_and(|wanted| wanted == *other),
    }
}
