//! Lists: filters, order and pages.

use serde_json::{Value, json};

use super::attributes::parse_flag;
use super::errors::bad_request;
use super::validation::is_known;
use super::{Kind, Neutron};
use crate::call::{Call, Caller};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal, Reply};
use crate::tag_filters;

pub fn list(neutron: &Neutron, kind: &Kind, call: &Call, caller: &Caller) -> Outcome {
    let limit = call
        .limit()
        .map_err(|limit| bad_request("limit", &format!("Limit must be an integer 0 or greater and not '{limit}'")))?;
    let mut records = matching(neutron, kind, call, caller)?;
    let marker = call.parameter("marker").filter(|_| limit.is_some());
    let marker = marker.map(|id| neutron.find(kind, caller, id)).transpose()?;
    cut_page(&mut records, call, marker, limit);

    let mut links = Vec::new();
    // Neutron does not look ahead, so a full page has a next link even if it is the last.
    if limit == Some(records.len()) {
        links.push(call.page_link("next", records.last().map(|record| record.id())));
    }
    links.push(call.page_link("previous", records.first().map(|record| record.id())));
    let view = |record: &Record| neutron.present(kind, call, caller, record);
    let items: Value = records.into_iter().map(view).collect();
    let plural = format!("{}s", kind.name);
    Ok(Reply::json(200, json!({format!("{plural}_links"): links, plural: items})))
}

fn matching<'a>(neutron: &'a Neutron, kind: &Kind, call: &Call, caller: &Caller) -> Outcome<Vec<&'a Record>> {
    let filters = call.filters();
    if let Some(key) = filters.keys().find(|key| !is_known(kind, key) && !tag_filters::NAMES.contains(key)) {
        return Err(Refusal::new(400, format!("['{key}'] is invalid attribute for filtering")));
    }
    let passes = |record: &Record, key: &str, wanted: &[&str]| match tag_filters::passes(record, key, wanted) {
        Some(passes) => passes,
        None if record.has(key) => matches(key, record.get(key), wanted),
        None => matches(key, (kind.view)(neutron, record.clone()).get(key), wanted),
    };
    let mut records = (kind.table)(neutron).candidates(&filters);
    records.retain(|record| {
        kind.shows(neutron, caller, record) && filters.iter().all(|(key, wanted)| passes(record, key, wanted))
    });
    Ok(records)
}

fn matches(key: &str, value: &Value, wanted: &[&str]) -> bool {
    match (key, value) {
        ("fixed_ips", Value::Array(addresses)) => {
            let terms: Vec<_> = wanted.iter().filter_map(|term| term.split_once('=')).collect();
            let has = |address: &Value, field| terms.contains(&(field, &plain(&address[field])));
            addresses.iter().any(|address| terms.iter().all(|(field, _)| has(address, *field)))
        }
        (_, Value::Array(items)) => items.iter().any(|item| matches("", item, wanted)),
        (_, Value::Bool(flag)) => wanted.iter().any(|it| parse_flag(it).ok() == Some(*flag)),
        _ => wanted.contains(&plain(value).as_str()),
    }
}

fn cut_page(records: &mut Vec<&Record>, call: &Call, marker: Option<&Record>, limit: Option<usize>) {
    let key = call.parameter("sort_key").unwrap_or("id");
    let position = |record: &Record| (plain(record.get(key)), record.id().to_owned());
    let backwards = call.is_set("page_reverse");
    let descending = (call.parameter("sort_dir") == Some("desc")) != backwards;
    records.sort_by_cached_key(|record| position(record));
    if descending {
        records.reverse();
    }
    if let Some(marker) = marker.map(position) {
        records.retain(|it| if descending { position(it) < marker } else { position(it) > marker });
    }
    records.truncate(limit.unwrap_or(usize::MAX));
    if backwards {
        records.reverse();
    }
}
