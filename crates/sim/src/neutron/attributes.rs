//! The attributes that a request may set: their types, defaults and policies.

use serde_json::{Value, json};

use super::errors::{invalid_attribute, invalid_input};
use crate::record::plain;
use crate::reply::Outcome;

const MAX_TEXT: usize = 255;

pub struct Attribute {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub fixed: bool,
    pub admin_only: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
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

    pub fn default(&self) -> Option<Value> {
        match self.shape {
            Shape::Text => Some(json!("")),
            Shape::Optional | Shape::Number => Some(Value::Null),
            Shape::Flag(default) => Some(json!(default)),
            Shape::List => Some(json!([])),
            Shape::Open | Shape::OpenFlag | Shape::Computed => None,
        }
    }

    pub fn convert(&self, value: &Value) -> Outcome<Value> {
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
