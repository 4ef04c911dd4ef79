//! The quotas of Nova and Cinder. There is no limit until the administrator sets one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::{Call, Caller};
use super::reply::{Outcome, Refusal, Reply};

const UNLIMITED: i64 = -1;

/// The limits that were set, by project and then by resource.
#[derive(Default, Serialize, Deserialize)]
pub struct QuotaSets(BTreeMap<String, BTreeMap<String, i64>>);

impl QuotaSets {
    pub fn answer(&mut self, call: &Call, caller: &Caller, project: &str, names: &[&str]) -> Outcome {
        match call.method {
            "GET" if caller.is_admin() || project == caller.project => {}
            "PUT" if caller.is_admin() => self.update(call, project, names)?,
            _ => return Err(Refusal::against_policy("os-quota-sets")),
        }
        let limits: Value = names.iter().map(|name| (*name, self.limit(project, name).unwrap_or(UNLIMITED))).collect();
        Ok(Reply::json(200, json!({"quota_set": limits})))
    }

    /// The reply of `/limits`. Each quota comes with the keys of its limit and of its use.
    pub fn limits(&self, project: &str, quotas: &[[&str; 3]], used: impl Fn(&str) -> i64) -> Reply {
        let both = |&[name, most, taken]: &[&str; 3]| {
            [(most.to_owned(), self.limit(project, name).unwrap_or(UNLIMITED)), (taken.to_owned(), used(name))]
        };
        let absolute: Value = quotas.iter().flat_map(both).collect();
        Reply::json(200, json!({"limits": {"rate": [], "absolute": absolute}}))
    }

    pub fn limit(&self, project: &str, name: &str) -> Option<i64> {
        self.0.get(project)?.get(name).copied().filter(|limit| *limit != UNLIMITED)
    }

    fn update(&mut self, call: &Call, project: &str, names: &[&str]) -> Outcome<()> {
        let fields = call.envelope("quota_set").ok_or_else(|| Refusal::invalid_field("quota_set", "It is required"))?;
        let mut limits = Vec::new();
        for (name, value) in fields.fields().filter(|(name, _)| *name != "force") {
            let limit = value.as_i64().filter(|limit| *limit >= UNLIMITED && names.contains(&name));
            limits.push((name.to_owned(), limit.ok_or_else(|| Refusal::invalid_field(name, "It is not a limit"))?));
        }
        self.0.entry(project.into()).or_default().extend(limits);
        Ok(())
    }
}
