//! The text of `status.defaults`, which upstream reads too.
//!
//! Upstream merges plainly, so a default that has given way here would keep the host out of sync there. A section
//! with such a default is therefore stored as the host has it now, and its captured form under a key that upstream
//! ignores.

use serde_json::{Map, Value, json};

use super::merge;
use crate::starlingx::api::Profile;

const AS_CAPTURED: &str = "asCaptured";
/// Those in which a default can give way.
const SECTIONS: [&str; 5] = ["interfaces", "addresses", "routes", "memory", "kernel"];

pub struct Defaults {
    /// As they were captured.
    pub profile: Profile,
    /// The same, with whatever else their writer put there.
    captured: Value,
    stored: Option<Value>,
}

impl Defaults {
    pub fn new(profile: Profile) -> Self {
        Self { captured: json!(profile), profile, stored: None }
    }

    pub fn read(text: &str) -> Result<Self, String> {
        let stored: Map<String, Value> = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let mut captured = stored.clone();
        if let Some(Value::Object(sections)) = captured.remove(AS_CAPTURED) {
            sections.iter().for_each(|(name, section)| put(&mut captured, name, section));
        }
        let captured = Value::Object(captured);
        let profile = serde_path_to_error::deserialize(&captured).map_err(|error| error.to_string())?;
        Ok(Self { profile, captured, stored: Some(stored.into()) })
    }

    /// The text to store, if there is none yet.
    pub fn first_text(&self) -> Option<String> {
        self.stored.is_none().then(|| self.captured.to_string())
    }

    /// The text to store for a host that is in sync and has the settings `present`, unless it is stored already.
    pub fn text_in_sync(&self, stated: &Profile, present: &Profile) -> Result<Option<String>, String> {
        let (merged, present) = (json!(merge::all([&self.profile, stated])?), json!(present));
        let (mut fields, mut set_aside) = (self.captured.as_object().cloned().unwrap_or_default(), Map::new());
        for name in SECTIONS {
            if !describes(&merged[name], &present[name]) && self.captured[name] != present[name] {
                put(&mut fields, name, &present[name]);
                set_aside.insert(name.into(), self.captured[name].clone());
            }
        }
        if !set_aside.is_empty() {
            fields.insert(AS_CAPTURED.into(), set_aside.into());
        }
        let new = Value::Object(fields);
        Ok((self.stored.as_ref() != Some(&new)).then(|| new.to_string()))
    }
}

fn put(fields: &mut Map<String, Value>, name: &str, section: &Value) {
    match section {
        Value::Null => fields.remove(name),
        _ => fields.insert(name.into(), section.clone()),
    };
}

/// Whether all that `wanted` says is so. The order of a list says nothing.
fn describes(wanted: &Value, present: &Value) -> bool {
    match wanted {
        Value::Null => true,
        Value::String(text) if text.is_empty() => true,
        Value::Object(fields) => fields.iter().all(|(name, value)| describes(value, &present[name])),
        Value::Array(elements) => {
            let others = present.as_array().map_or(&[][..], Vec::as_slice);
            elements.len() == others.len() && elements.iter().all(|it| others.iter().any(|other| describes(it, other)))
        }
        _ => wanted == present,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_section_that_was_set_aside_is_read_as_it_was_captured() {
        let stored = Defaults::read(include_str!("../../../tests/fixtures/host-defaults-v1-as-captured.json")).unwrap();
        let profile = json!(stored.profile);
        assert_eq!(profile["interfaces"]["ethernet"][0]["mtu"], 1500);
        assert_eq!((&profile["personality"], &profile["routes"]), (&json!("worker"), &Value::Null));
    }
}
