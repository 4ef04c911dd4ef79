//! Reading and merging JSON, where what is missing reads as empty.

use serde_json::Value;

/// `item`, with these fields in place of its own.
pub fn with(item: &Value, fields: &Value) -> Value {
    [item, fields].into_iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key, value.clone())).collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
