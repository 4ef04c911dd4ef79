//! Laying one profile over another.

use serde_json::{Value, json};

use crate::starlingx::api::Profile;

/// Where these are empty, they say nothing.
const REQUIRED_TEXTS: [&str; 4] = ["gateway", "secret", "class", "lower"];

/// Weakest first.
pub fn all<'a>(layers: impl IntoIterator<Item = &'a Profile>) -> Result<Profile, String> {
    let mut merged = json!({});
    for layer in layers {
        lay_over(&mut merged, &json!(layer), "");
    }
    let profile: Profile = serde_json::from_value(merged).map_err(|error| format!("merging the profiles: {error}"))?;
    Ok(Profile { base: None, ..profile })
}

/// `holder` is the name of the field that has these values.
fn lay_over(lower: &mut Value, upper: &Value, holder: &str) {
    match (&mut *lower, upper) {
        (Value::Object(fields), Value::Object(others)) => {
            for (name, value) in others {
                let is_required = REQUIRED_TEXTS.contains(&&**name) && holder != "labels" || holder == "journal";
                if !(is_required && value == "" && fields.contains_key(name)) {
                    lay_over(fields.entry(name).or_insert(Value::Null), value, name);
                }
            }
        }
        (Value::Array(elements), Value::Array(others)) if others.iter().any(|it| key(holder, it).is_some()) => {
            // Repeats within one layer stay apart, for validation to find.
            let inherited = elements.len();
            let mut taken = Vec::new();
            for other in others {
                match (0..inherited).find(|at| key(holder, &elements[*at]) == key(holder, other) && !taken.contains(at))
                {
                    Some(at) => {
                        lay_over(&mut elements[at], other, holder);
                        taken.push(at);
                    }
                    None => elements.push(other.clone()),
                }
            }
        }
        _ => *lower = upper.clone(),
    }
}

/// What makes two elements of a list the same one. A list without a key is replaced whole.
fn key<'a>(list: &str, element: &'a Value) -> Option<Vec<&'a Value>> {
    let fields: &[&str] = match list {
        "processors" | "memory" => &["node"],
        "functions" => &["function", "pageSize"],
        // These have no port, and any number of them may name the same placeholder.
        "ethernet" if !element["lower"].is_null() => &["name"],
        "ethernet" => &["port"],
        "vlan" | "bond" | "vf" => &["name", "class"],
        "addresses" => &["address"],
        "routes" => &["interface", "subnet", "prefix"],
        "osds" => &["path"],
        "volumeGroups" | "filesystems" => &["name"],
        _ => return None,
    };
    Some(fields.iter().map(|field| &element[field]).collect())
}
