//! A server's metadata.

use serde_json::{Value, json};

use super::{Context, Nova, actions};
use crate::record::{Record, now};
use crate::reply::{Outcome, Refusal, Reply};

const MAX_ITEMS: usize = 128;

pub fn check(metadata: &Value) -> Outcome<Record> {
    let is_key = |key: &str| {
        (1..=255).contains(&key.len()) && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_:. ".contains(it))
    };
    let is_value = |value: &Value| value.as_str().is_some_and(|it| it.chars().count() <= 255);
    let items = metadata.as_object().filter(|items| items.iter().all(|(key, value)| is_key(key) && is_value(value)));
    let reason = "Keys must match '^[a-zA-Z0-9-_:. ]{1,255}$', and values be text of at most 255 characters";
    if items.ok_or_else(|| Refusal::invalid_field("metadata", reason))?.len() > MAX_ITEMS {
        return Err(Refusal::new(403, format!("Maximum number of metadata items exceeds {MAX_ITEMS}")));
    }
    Ok(Record::of(metadata.clone()))
}

impl Nova {
    pub(super) fn answer_for_metadata(&mut self, context: Context, server: &Record, path: &[&str]) -> Outcome {
        let (call, mut items) = (context.call, Record::of(server.get("metadata").clone()));
        let missing = || Refusal::new(404, "Metadata item was not found");
        match (call.method, path) {
            ("GET", []) => return Ok(Reply::json(200, json!({"metadata": items}))),
            ("GET", [key]) => {
                return Ok(Reply::json(200, json!({"meta": {*key: items.take(key).ok_or_else(missing)?}})));
            }
            ("POST", []) => items = check(&items.with(check(&call.body["metadata"])?).into())?,
            ("PUT", []) => items = check(&call.body["metadata"])?,
            ("DELETE", [key]) => drop(items.take(key).ok_or_else(missing)?),
            _ => return Err(Refusal::no_such_path()),
        }
        actions::check_state(server, "update metadata", &["active", "stopped", "paused", "suspended"])?;
        self.servers.patch(server.id(), json!({"metadata": items, "updated": now()}));
        Ok(if path.is_empty() { Reply::json(200, json!({"metadata": items})) } else { Reply::empty(204) })
    }
}
