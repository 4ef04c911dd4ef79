//! Fields that a newer CRD accepts and that we would drop.

use serde_json::{Value, json};

use crate::operator::objects::Object;
use crate::starlingx::report::Report;

/// `stored` is what `object` was decoded from.
pub fn refuse_unknown<K: Object>(object: &K, stored: &Value) -> Result<(), Report> {
    let mut paths = Vec::new();
    collect(&stored["spec"], &json!(object)["spec"], "spec", &mut paths);
    match paths.is_empty() {
        true => Ok(()),
        false => {
            let (kind, name) = (K::kind(&()), object.own_name());
            Err(Report::invalid(format!("{kind} {name:?} sets {}, which Rootstock cannot apply", paths.join(", "))))
        }
    }
}

fn collect(stored: &Value, known: &Value, path: &str, paths: &mut Vec<String>) {
    match (stored, known) {
        (Value::Null, _) | (_, Value::Null) if path == "spec" => {}
        (Value::Null, _) => {}
        (_, Value::Null) => paths.push(path.into()),
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(name, value)| collect(value, &known[name], &format!("{path}.{name}"), paths));
        }
        (Value::Array(items), _) => {
            items.iter().enumerate().for_each(|(at, item)| collect(item, &known[at], &format!("{path}[{at}]"), paths));
        }
        _ => {}
    }
}
