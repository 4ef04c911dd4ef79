//! Checks an object against its CRD's schema, as an API server does. The CRDs' further rules are the controllers' to check.

use std::collections::HashMap;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::manifests::{METADATA, TOP};
use crate::engine::text::{nearest, summarise};

#[derive(Default)]
pub struct Findings {
    /// Each starts with the field.
    pub problems: Vec<String>,
    /// Each field's path, and a hint to end the message with.
    pub unknown: Vec<(String, String)>,
    patterns: HashMap<String, Option<Regex>>,
}

/// The schema of a whole object, of which only `spec` is looked into.
pub fn around(spec: Value) -> Value {
    let any = |fields: &[&str]| fields.iter().map(|it| (*it, json!({}))).collect::<Value>();
    let mut schema = json!({"type": "object", "required": ["metadata", "spec"], "properties": any(TOP)});
    schema["properties"]["metadata"] = json!({"type": "object", "properties": any(METADATA)});
    schema["properties"]["spec"] = spec;
    schema
}

impl Findings {
    /// An unknown field is an error too: a misspelt `rootVolume` must not pass for "no volume".
    pub fn check_strictly(&mut self, schema: &Value, object: &mut Value) -> anyhow::Result<()> {
        self.check(schema, object, "");
        let unknown = self.unknown.drain(..).map(|(path, hint)| format!("there is no such field: {path}{hint}"));
        let problems: Vec<_> = unknown.chain(self.problems.drain(..)).collect();
        anyhow::ensure!(problems.is_empty(), "{}", summarise(&problems));
        Ok(())
    }

    /// It drops nulls and unknown fields from `value`.
    pub fn check(&mut self, schema: &Value, value: &mut Value, path: &str) {
        let problem = match (schema["type"].as_str(), &mut *value) {
            (None, _) | (Some("boolean"), Value::Bool(_)) => None,
            (Some("object"), Value::Object(fields)) => return self.object(schema, fields, path),
            (Some("array"), Value::Array(items)) => {
                let check = |(index, item)| self.check(&schema["items"], item, &format!("{path}[{index}]"));
                return items.iter_mut().enumerate().for_each(check);
            }
            (Some("string"), Value::String(text)) => self.text(schema, text, path),
            (Some("integer"), Value::Number(_)) => integer(schema, value),
            // The value is not shown: it may be a password in the wrong place.
            (Some(wanted), _) => Some(mismatch(wanted, value).into()),
        };
        self.problems.extend(problem.map(|problem| format!("{path}: {problem}")));
    }

    fn object(&mut self, schema: &Value, fields: &mut Map<String, Value>, path: &str) {
        let inside = |name: &str| format!("{path}{}{}", if path.is_empty() { "" } else { "." }, name.escape_debug());
        fields.retain(|name, value| match schema["properties"].get(name).or(schema.get("additionalProperties")) {
            Some(_) if value.is_null() => false,
            Some(schema) => {
                self.check(schema, value, &inside(name));
                true
            }
            None => {
                self.unknown.push((inside(name), hint(schema, name)));
                false
            }
        });
        if let Some(most) = schema["maxProperties"].as_u64().filter(|most| fields.len() as u64 > *most) {
            let given = Vec::from_iter(fields.keys().map(|name| name.escape_debug().to_string())).join(" and ");
            self.problems.push(format!("{path}: give at most {most} of {given}"));
        }
        let has_default = |name: &str| !schema["properties"][name]["default"].is_null();
        let missing = texts(&schema["required"]).filter(|name| !fields.contains_key(*name) && !has_default(name));
        self.problems.extend(missing.map(|name| format!("{} is required", inside(name))));
    }

    fn text(&mut self, schema: &Value, text: &str, path: &str) -> Option<String> {
        if let Some(most) = schema["maxLength"].as_u64().filter(|most| text.chars().count() as u64 > *most) {
            return Some(format!("must have at most {most} characters"));
        }
        let choices: Vec<_> = texts(&schema["enum"]).collect();
        if !choices.is_empty() && !choices.contains(&text) {
            return Some(format!("{text:?} must be one of {}", choices.join(", ")));
        }
        let pattern = schema["pattern"].as_str()?;
        let regex = self.patterns.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).ok()).as_ref();
        (!regex.is_some_and(|regex| regex.is_match(text))).then(|| match path.ends_with("MAC") {
            true => {
                format!("{text:?} is not a MAC address such as 52:54:00:12:34:56; if it is a placeholder, fill it in")
            }
            false => format!("{text:?} must match {pattern}"),
        })
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// kubectl sends `1500.0` as `1500`.
fn integer(schema: &Value, value: &mut Value) -> Option<String> {
    let whole =
        value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15).map(|number| number as i64);
    let Some(number) = value.as_i64().or(whole) else { return Some(format!("{value} must be a whole number")) };
    *value = number.into();
    match (schema["minimum"].as_i64(), schema["maximum"].as_i64()) {
        (Some(least), Some(most)) if !(least..=most).contains(&number) => {
            Some(format!("{number} must be from {least} to {most}"))
        }
        (Some(least), _) if number < least => Some(format!("{number} must be at least {least}")),
        (_, Some(most)) if number > most => Some(format!("{number} must be at most {most}")),
        _ => None,
    }
}

fn mismatch(wanted: &str, found: &Value) -> &'static str {
    match (wanted, found) {
        ("string", Value::Bool(_) | Value::Number(_)) => "must be a string; put it in quotes",
        ("string", _) => "must be a string",
        ("integer", _) => "must be a whole number, without quotes or a unit",
        ("boolean", _) => "must be true or false, without quotes",
        ("array", _) => "must be a list",
        _ => "must be a map",
    }
}

fn hint(schema: &Value, name: &str) -> String {
    let known = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    nearest(name, known.map(String::as_str)).map(|known| format!("; is {known} meant?")).unwrap_or_default()
}
