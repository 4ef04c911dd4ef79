//! A resource's revision number, which each change counts up.

use serde_json::{Value, json};

use super::errors;
use crate::call::Call;
use crate::record::{Record, now};
use crate::reply::{Outcome, Refusal};
use crate::table::Table;

/// The attributes that every resource has.
pub fn new_record(id: &str, project: &str) -> Record {
    let now = now();
    Record::of(json!({
        "id": id, "project_id": project, "tenant_id": project, "description": "", "tags": [],
        "created_at": now, "updated_at": now, "revision_number": 0,
    }))
}

/// Applies changes, and counts a revision if they make a difference.
pub fn revise(table: &mut Table, id: &str, changes: impl Into<Value>) {
    let changes = Record::of(changes.into());
    if table.get(id).is_some_and(|record| changes.fields().any(|(k, v)| record.get(k) != v)) {
        table.patch(id, changes);
        bump(table, id);
    }
}

/// Counts a revision.
pub fn bump(table: &mut Table, id: &str) {
    let revision = table.get(id).and_then(|record| record.number("revision_number")).unwrap_or(0);
    table.patch(id, json!({"revision_number": revision.saturating_add(1), "updated_at": now()}));
}

pub fn check_revision(call: &Call, record: &Record) -> Outcome<()> {
    let asked = call.header("if-match").and_then(|it| it.split_once("revision_number="));
    let Some((_, asked)) = asked else { return Ok(()) };
    let asked: i64 = asked.trim_matches(['"', ' ']).parse().map_err(|_| {
        let reason = "Revision number etag must be in the format of revision_number=<int>";
        errors::bad_request("if-match", reason)
    })?;
    let current = record.get("revision_number");
    if current == asked {
        return Ok(());
    }
    let message = format!("Constrained to {asked}, but current revision is {current}");
    Err(Refusal::typed(412, "RevisionNumberConstraintFailed", message))
}
