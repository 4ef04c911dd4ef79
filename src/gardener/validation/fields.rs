//! Strict reading of a JSON object that reports every problem, not just the first.

use serde_json::{Map, Value};

use super::problems::{Problems, hint};
use crate::engine::text::nearest;

pub struct Fields<'a> {
    path: String,
    map: &'a Map<String, Value>,
    known: &'static [&'static str],
}

impl<'a> Fields<'a> {
    /// Reports each key that is not in `known`.
    pub fn new(path: &str, value: &'a Value, known: &'static [&'static str], problems: &mut Problems) -> Option<Self> {
        let Some(map) = value.as_object() else {
            problems.add(path, format!("must be an object, not {}", kind_of(value)));
            return None;
        };
        for key in map.keys().filter(|key| !known.contains(&key.as_str())) {
            let field = format!("{path}.{}", key.escape_debug());
            problems.add(field.trim_start_matches('.'), format!("unknown field; {}", hint(key, known)));
        }
        Some(Self { path: path.into(), map, known })
    }

    pub fn object(&self, key: &str, known: &'static [&'static str], problems: &mut Problems) -> Option<Self> {
        Self::new(&self.path_of(key), self.get(key)?, known, problems)
    }

    pub fn text(&self, key: &str, problems: &mut Problems) -> Option<String> {
        self.typed(key, "a string", |value| value.as_str().map(Into::into), problems)
    }

    /// Go cannot tell an empty string from an absent one.
    pub fn non_empty_text(&self, key: &str, problems: &mut Problems) -> Option<String> {
        self.text(key, problems).filter(|text| !text.is_empty())
    }

    pub fn integer(&self, key: &str, problems: &mut Problems) -> Option<i64> {
        self.typed(key, "a whole number", Value::as_i64, problems)
    }

    pub fn boolean(&self, key: &str, problems: &mut Problems) -> Option<bool> {
        self.typed(key, "true or false", Value::as_bool, problems)
    }

    fn typed<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
        problems: &mut Problems,
    ) -> Option<T> {
        let value = self.get(key)?;
        let typed = read(value);
        if typed.is_none() {
            problems.add(self.path_of(key), format!("must be {expected}, not {}", kind_of(value)));
        }
        typed
    }

    /// A misspelt key has been reported, and stands in for the right one here, so that its
    /// value is checked too and the field is not also called missing.
    fn get(&self, key: &str) -> Option<&'a Value> {
        let means_key = |given: &str| nearest(given, self.known.iter().copied()) == Some(key);
        let misspelt = || self.map.iter().find(|(given, _)| !self.known.contains(&given.as_str()) && means_key(given));
        self.map.get(key).or_else(|| Some(misspelt()?.1)).filter(|value| !value.is_null())
    }

    fn path_of(&self, key: &str) -> String {
        format!("{}.{key}", self.path)
    }
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}
