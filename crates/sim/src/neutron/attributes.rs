//! The attributes that a request may set: their types, defaults and policies.

use serde_json::{Value, json};

use super::Kind;
use super::errors::{forbidden, invalid_attribute, invalid_input};
use crate::call::Caller;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

const MAX_TEXT: usize = 255;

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

pub struct Attribute {
    name: &'static str,
    shape: Shape,
    required: bool,
    fixed: bool,
    admin_only: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Text,
    Optional,
    Flag(bool),
    OpenFlag,
    Number,
    List,
    Open,
    Computed,
}

/// Text that is empty by default.
pub const fn text(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::Text)
}

/// Text that is null by default.
pub const fn optional(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::Optional)
}

pub const fn flag(name: &'static str, default: bool) -> Attribute {
    Attribute::new(name, Shape::Flag(default))
}

/// A flag with no default, so the resource can tell whether it was given.
pub const fn open_flag(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::OpenFlag)
}

/// A whole number that is null by default.
pub const fn number(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::Number)
}

pub const fn list(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::List)
}

/// Checked by the resource itself. It has no default, so absent differs from null.
pub const fn open(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::Open)
}

/// Set by the cloud alone. A list can be filtered by it.
pub const fn computed(name: &'static str) -> Attribute {
    Attribute::new(name, Shape::Computed).fixed()
}

impl Attribute {
    const fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, required: false, fixed: false, admin_only: false }
    }

    /// It cannot be updated.
    pub const fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// It must be given, and cannot be updated.
    pub const fn required(self) -> Self {
        Self { required: true, ..self.fixed() }
    }

    /// Only an administrator may give it another value than the default.
    pub const fn admin_only(self) -> Self {
        Self { admin_only: true, ..self }
    }

    fn default(&self) -> Option<Value> {
        match self.shape {
            Shape::Text => Some(json!("")),
            Shape::Optional | Shape::Number => Some(Value::Null),
            Shape::Flag(default) => Some(json!(default)),
            Shape::List => Some(json!([])),
            Shape::Open | Shape::OpenFlag | Shape::Computed => None,
        }
    }

    fn convert(&self, value: &Value) -> Outcome<Value> {
        let shown = plain(value);
        let invalid = |reason: &str| invalid_attribute(self.name, &format!("'{shown}' {reason}"));
        match (self.shape, value) {
            (Shape::Text | Shape::Optional, Value::String(text)) if text.chars().count() > MAX_TEXT => {
                Err(invalid(&format!("exceeds maximum length of {MAX_TEXT}")))
            }
            (Shape::Text | Shape::Optional, Value::String(_))
            | (Shape::Optional | Shape::Number, Value::Null)
            | (Shape::List, Value::Array(_))
            | (Shape::Open | Shape::Computed, _) => Ok(value.clone()),
            (Shape::Text | Shape::Optional, _) => Err(invalid("is not a valid string")),
            (Shape::List, Value::Null) => Ok(json!([])),
            (Shape::List, _) => Err(invalid("is not a list")),
            (Shape::Number, _) => shown.parse::<i64>().map(Value::from).map_err(|_| invalid("is not an integer")),
            (Shape::Flag(_) | Shape::OpenFlag, _) => parse_flag(&shown).map(Value::from),
        }
    }
}

pub fn parse_flag(text: &str) -> Outcome<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(invalid_input(&format!("'{text}' cannot be converted to boolean"))),
    }
}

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
