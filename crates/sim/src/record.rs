//! A JSON object whose accessors cannot fail, and the IDs and times that go into one.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A resource, or the fields of a request. A missing or ill-typed field reads as empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Record(Map<String, Value>);

impl Record {
    pub fn of(value: Value) -> Self {
        match value {
            Value::Object(fields) => Self(fields),
            _ => Self::default(),
        }
    }

    pub fn id(&self) -> &str {
        self.text("id")
    }

    pub fn project(&self) -> &str {
        self.text("project_id")
    }

    pub fn get(&self, key: &str) -> &Value {
        self.0.get(key).unwrap_or(&Value::Null)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn text(&self, key: &str) -> &str {
        text(self.get(key))
    }

    /// The field's text, unless that is empty.
    pub fn given(&self, key: &str) -> Option<&str> {
        Some(self.text(key)).filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key) == true
    }

    pub fn number(&self, key: &str) -> Option<i64> {
        self.get(key).as_i64()
    }

    pub fn list(&self, key: &str) -> &[Value] {
        list(self.get(key))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key)
    }

    /// Adds or replaces the fields of a JSON object.
    pub fn with(mut self, fields: impl Into<Value>) -> Self {
        self.0.extend(Self::of(fields.into()).0);
        self
    }

    pub fn keeping(mut self, keep: impl Fn(&str) -> bool) -> Self {
        self.0.retain(|key, _| keep(key));
        self
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Object(record.0)
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A value as it is written in a query or a message: text has no quotes, and null is empty.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// An ID or a secret without dashes, as Keystone writes them.
pub fn new_hex_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// The time to the second, with its zone.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// The time to the microsecond and without a zone, as Nova and Manila write it.
pub fn now_without_zone() -> String {
    humantime::format_rfc3339_micros(SystemTime::now()).to_string().replace('Z', "")
}

/// An ID that is the same on every start.
pub fn stable_id(name: &str) -> String {
    hex::encode(<md5::Md5 as md5::Digest>::digest(name))
}

/// The same, with the dashes that other services write.
pub fn stable_uuid(name: &str) -> String {
    uuid::Uuid::try_parse(&stable_id(name)).unwrap_or_default().to_string()
}
