//! Checks a request's fields against the attributes of its kind.

use serde_json::json;

use super::Kind;
use super::attributes::{Attribute, Shape, computed, optional, text};
use super::errors::forbidden;
use crate::call::Caller;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

static COMMON: [Attribute; 8] = [
    text("description"),
    optional("project_id").fixed(),
    optional("tenant_id").fixed(),
    computed("id"),
    computed("tags"),
    computed("created_at"),
    computed("updated_at"),
    computed("revision_number"),
];

fn all(kind: &Kind) -> impl Iterator<Item = &'static Attribute> {
    kind.attributes.iter().chain(&COMMON)
}

pub fn is_known(kind: &Kind, name: &str) -> bool {
    all(kind).any(|attribute| attribute.name == name)
}

/// The fields of a POST, converted, with the defaults and the owner filled in.
pub fn accept_create(kind: &Kind, caller: &Caller, fields: Record) -> Outcome<Record> {
    let mut accepted = accept(kind, caller, &fields, "create")?;
    for attribute in all(kind).filter(|attribute| !fields.has(attribute.name)) {
        if attribute.required {
            let reason = format!("Required attribute '{}' not specified", attribute.name);
            return Err(Refusal::new(400, format!("Failed to parse request. {reason}")));
        }
        if let Some(default) = attribute.default() {
            accepted.set(attribute.name, default);
        }
    }
    let project = fields.given("project_id").or(fields.given("tenant_id")).unwrap_or(&caller.project);
    if project != caller.project && !caller.is_admin() {
        let message = "Specifying 'project_id' other than the authenticated project in request \
                       is not allowed for the current user.";
        return Err(Refusal::new(400, message));
    }
    Ok(accepted.with(json!({"project_id": project, "tenant_id": project})))
}

/// The fields of a PUT, converted.
pub fn accept_update(kind: &Kind, caller: &Caller, fields: Record) -> Outcome<Record> {
    accept(kind, caller, &fields, "update")
}

fn accept(kind: &Kind, caller: &Caller, fields: &Record, verb: &str) -> Outcome<Record> {
    let mut accepted = Record::default();
    for (name, value) in fields.fields() {
        let attribute = all(kind).find(|attribute| attribute.name == name);
        let attribute = attribute.ok_or_else(|| Refusal::new(400, format!("Unrecognized attribute(s) '{name}'")))?;
        if verb == "update" && attribute.fixed {
            return Err(Refusal::new(400, format!("Cannot update read-only attribute {name}")));
        }
        if attribute.shape == Shape::Computed {
            return Err(Refusal::new(400, format!("Attribute '{name}' not allowed in POST")));
        }
        let value = attribute.convert(value)?;
        if attribute.admin_only && !caller.is_admin() && attribute.default().as_ref() != Some(&value) {
            let rule = format!("rule:{verb}_{}", kind.name);
            return Err(forbidden(&format!("({rule} and {rule}:{name})")));
        }
        accepted.set(name, value);
    }
    Ok(accepted)
}
