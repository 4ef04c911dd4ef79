//! A server's metadata.

use serde_json::json;

use super::context::Context;
use super::schema::check_metadata;
use super::{Nova, actions};
use crate::record::{Record, now};
use crate::reply::{Outcome, Refusal, Reply};

impl Nova {
    pub(super) fn answer_for_metadata(&mut self, context: Context, server: &Record, path: &[&str]) -> Outcome {
        let (call, mut items) = (context.call, Record::of(server.get("metadata").clone()));
        let missing = || Refusal::new(404, "Metadata item was not found");
        match (call.method, path) {
            ("GET", []) => return Ok(Reply::json(200, json!({"metadata": items}))),
            ("GET", [key]) => {
                return Ok(Reply::json(200, json!({"meta": {*key: items.take(key).ok_or_else(missing)?}})));
            }
            ("POST", []) => items = check_metadata(&items.with(check_metadata(&call.body["metadata"])?).into())?,
            ("PUT", []) => items = check_metadata(&call.body["metadata"])?,
            ("DELETE", [key]) => drop(items.take(key).ok_or_else(missing)?),
            _ => return Err(Refusal::no_such_path()),
        }
        actions::check_state(server, "update metadata", &["active", "stopped", "paused", "suspended"])?;
        self.servers.patch(server.id(), json!({"metadata": items, "updated": now()}));
        Ok(if path.is_empty() { Reply::json(200, json!({"metadata": items})) } else { Reply::empty(204) })
    }
}
