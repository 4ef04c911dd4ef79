//! Reading request bodies and JSON patches the way sysinv's framework does.

use std::net::IpAddr;

use serde_json::Value;

use crate::record::{Record, text};
use crate::reply::{Outcome, ROUTING, Refusal};

pub fn bad(message: impl Into<String>) -> Refusal {
    Refusal::new(400, message)
}

pub fn missing(noun: &str, id: &str) -> Refusal {
    Refusal::new(404, format!("There is no {noun} {id:?}."))
}

pub fn no_route() -> Refusal {
    Refusal::typed(404, ROUTING, "Nothing is served at this path with this method.")
}

/// Most paths take a UUID only, where a host's own also takes its name.
pub fn require_uuid(id: &str) -> Outcome<&str> {
    refuse_if!(uuid::Uuid::parse_str(id).is_err(), "{id:?} is not a UUID.");
    Ok(id)
}

/// For the handlers that turn every failure into a 400.
pub fn as_bad(refusal: Refusal) -> Refusal {
    bad(refusal.message)
}

/// Text, for which a number will do.
pub fn text_of(field: &str, value: &Value) -> Outcome<Option<String>> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone())),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(bad(format!("{field} must be text."))),
    }
}

/// A whole number of 32 bits, for which its digits in a string will do.
pub fn number_of(field: &str, value: &Value) -> Outcome<Option<i64>> {
    let number = match value {
        Value::Null => return Ok(None),
        Value::String(digits) => digits.parse().ok(),
        other => other.as_i64().and_then(|number| i32::try_from(number).ok()),
    };
    number.map(|number| Some(number.into())).ok_or_else(|| bad(format!("{field} must be a whole number.")))
}

/// A MAC address in lower case.
pub fn mac_of(text: &str) -> Outcome<String> {
    let is_octet = |octet: &str| octet.len() == 2 && octet.bytes().all(|digit| digit.is_ascii_hexdigit());
    refuse_if!(text.len() != 17 || !text.split(':').all(is_octet), "{text:?} is not a MAC address.");
    Ok(text.to_lowercase())
}

/// The body of a POST.
pub struct Fields(pub Record);

impl Fields {
    pub fn of(body: &Value, known: &[&str]) -> Outcome<Self> {
        refuse_if!(500 => !body.is_object(), "The body must be a JSON object.");
        let fields = Record::of(body.clone());
        for (name, _) in fields.fields() {
            refuse_if!(!known.contains(&name), "The field {name:?} is unknown.");
        }
        Ok(Self(fields))
    }

    pub fn text(&self, name: &str) -> Outcome<Option<String>> {
        text_of(name, self.0.get(name))
    }

    pub fn number(&self, name: &str) -> Outcome<Option<i64>> {
        number_of(name, self.0.get(name))
    }

    pub fn required(&self, name: &str) -> Outcome<&str> {
        self.0.given(name).ok_or_else(|| bad(format!("{name} is required, as text.")))
    }

    pub fn required_number(&self, name: &str) -> Outcome<i64> {
        self.number(name)?.ok_or_else(|| bad(format!("{name} is required.")))
    }

    pub fn ip(&self, name: &str) -> Outcome<IpAddr> {
        self.required(name)?.parse().map_err(|_| bad(format!("{name} is not an IP address.")))
    }
}

/// One step of a JSON patch.
pub struct Operation<'a> {
    pub verb: &'a str,
    /// The path without its first slash.
    pub field: &'a str,
    /// Null for the removal of a field.
    pub value: &'a Value,
}

impl Operation<'_> {
    pub fn text(&self) -> Outcome<Option<String>> {
        text_of(self.field, self.value)
    }

    pub fn number(&self) -> Outcome<Option<i64>> {
        number_of(self.field, self.value)
    }

    pub fn required_number(&self) -> Outcome<i64> {
        self.number()?.ok_or_else(|| bad(format!("{} cannot be removed.", self.field)))
    }

    pub fn unknown(&self) -> Refusal {
        bad(format!("There is no field {:?} to patch.", self.field))
    }
}

/// A patch whose values may be anything, as a host's are.
pub fn loose_patch(body: &Value) -> Outcome<Vec<Operation<'_>>> {
    let steps = body.as_array().ok_or_else(|| bad("A patch must be a JSON list."))?;
    steps.iter().map(operation).collect()
}

/// A patch of anything but a host: a value is text or a number, so only `remove` can clear a field.
pub fn patch(body: &Value) -> Outcome<Vec<Operation<'_>>> {
    let operations = loose_patch(body)?;
    for Operation { verb, field, value } in &operations {
        refuse_if!(*verb == "add" && !field.contains('/'), "{field} cannot be added, only replaced.");
        let is_plain = value.is_string() || value.is_number();
        refuse_if!(*verb != "remove" && !is_plain, "The new {field} must be text or a number.");
    }
    Ok(operations)
}

fn operation(step: &Value) -> Outcome<Operation<'_>> {
    let verb = text(&step["op"]);
    refuse_if!(!matches!(verb, "add" | "replace" | "remove"), "A patch's op must be add, replace or remove.");
    let field = text(&step["path"]).strip_prefix('/').ok_or_else(|| bad("A patch's path must start with a slash."))?;
    refuse_if!(verb != "remove" && step.get("value").is_none(), "The patch of {field} has no value.");
    // Removing from a list of PTP objects names the one to remove.
    let value = if verb == "remove" && !field.ends_with("/-") { &Value::Null } else { &step["value"] };
    Ok(Operation { verb, field, value })
}
