//! One change to a host: how it is shown, when it can be made, and the request that makes it.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::{Action, Change, Field};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{Host, Method, Write};
use crate::starlingx::wait::Wait;

/// Starts the stand-in for the UUID of something that an earlier step makes.
const NEW: &str = "new ";

/// The state that the host has to be in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Needs {
    Any,
    Locked,
    Unlocked,
    Available,
}

/// What follows from a step for the rest of its plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Then {
    GoOn,
    /// sysinv may work on it for a while, so the host is read again first.
    Look,
    /// The host changes its state. Such a step is sent only when it is the first of a fresh plan.
    Transition,
}

#[derive(Clone)]
pub struct Step {
    pub change: Change,
    pub needs: Needs,
    pub waits_for: Option<Wait>,
    /// What a person should know before it is made.
    pub risk: Option<&'static str>,
    pub part: Part,
    pub then: Then,
    pub write: Write,
    /// The stand-in by which later steps name what this one makes.
    pub makes: Option<String>,
}

pub fn stand_in(kind: &str, name: &str) -> String {
    format!("{NEW}{kind} {name}")
}

impl Needs {
    /// What a host in another state has to wait for.
    pub fn wait(self, host: &Host) -> Option<Wait> {
        match self {
            Self::Locked if !host.is_locked() => Some(Wait::Lock),
            Self::Unlocked | Self::Available if !host.is_enabled() => Some(Wait::Unlock),
            Self::Available if !host.is_available() => Some(Wait::Available),
            _ => None,
        }
    }
}

impl Step {
    pub fn new(change: Change, method: Method, path: &[&str], body: Value) -> Self {
        let path = path.iter().map(|segment| segment.to_string()).collect();
        let write = Write { method, path, query: None, body, secret: None };
        let (needs, part, then) = (Needs::Locked, Part::Host, Then::GoOn);
        Self { change, needs, waits_for: None, risk: None, part, then, write, makes: None }
    }

    /// It shows the fields of the body, less nulls and UUIDs.
    pub fn create(kind: &str, name: &str, path: &[&str], mut body: Value) -> Self {
        body.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        let shown = body.as_object().into_iter().flatten().filter(|(key, _)| !is_reference(key));
        let change =
            Change::new(Action::Create, kind, name).with_fields(shown.map(|(key, it)| Field::set(key, it.clone())));
        Self { makes: Some(stand_in(kind, name)), ..Self::new(change, Method::POST, path, body) }
    }

    pub fn delete(kind: &str, name: &str, path: &[&str]) -> Self {
        Self::new(Change::new(Action::Delete, kind, name), Method::DELETE, path, Value::Null)
    }

    /// Such as `lock`.
    pub fn action(host: &Host, action: &str) -> Self {
        let change = Change::new(Action::Update, "host", &host.hostname).with_fields([Field::set("action", action)]);
        let body = json!([{"op": "replace", "path": "/action", "value": action}]);
        Self::new(change, Method::PATCH, &["ihosts", &host.uuid], body).then(Then::Transition)
    }

    /// Joins or leaves a PTP instance or interface. sysinv takes one in a request, and nothing else with it.
    pub fn membership(action: Action, kind: &str, name: &str, path: &[&str], list: &str, id: i64) -> Self {
        let verb = if action == Action::Delete { "remove" } else { "add" };
        let body = json!([{"op": verb, "path": format!("/{list}/-"), "value": id}]);
        Self::new(Change::new(action, kind, name), Method::PATCH, path, body)
    }

    pub fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub fn after(self, waits_for: Option<Wait>) -> Self {
        Self { waits_for, ..self }
    }

    pub fn risking(self, risk: &'static str) -> Self {
        Self { risk: Some(risk), ..self }
    }

    pub fn of(self, part: Part) -> Self {
        Self { part, ..self }
    }

    pub fn then(self, then: Then) -> Self {
        Self { then, ..self }
    }

    pub fn showing(self, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { change: self.change.with_fields(fields), ..self }
    }

    pub fn is_action(&self, action: &str) -> bool {
        self.then == Then::Transition && self.write.body[0]["value"] == action
    }

    /// The request with UUIDs for its stand-ins, or `None` if one of them has not been made.
    pub fn resolved(&self, made: &HashMap<String, String>) -> Option<Write> {
        let mut write = self.write.clone();
        let in_body = references(&mut write.body, self.makes.is_some());
        for id in write.path.iter_mut().chain(in_body).filter(|id| id.starts_with(NEW)) {
            id.clone_from(made.get(id)?);
        }
        Some(write)
    }

    /// For a journal, whose readers show only titles: an action is in the title.
    pub fn as_made(&self) -> Change {
        match self.write.body[0]["value"].as_str().filter(|_| self.then == Then::Transition) {
            Some(action) => Change { kind: format!("{action} of host"), ..self.change.clone() },
            None => self.change.clone(),
        }
    }

    /// The title, with the action if it is one, or the names of the fields that change.
    pub fn summary(&self) -> String {
        let fields = self.change.fields.iter().filter(|_| self.change.action == Action::Update);
        let word = |field: &Field| match &field.to {
            Some(Value::String(action)) if field.name == "action" => action.clone(),
            _ => field.name.clone(),
        };
        match fields.map(word).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => self.change.title(),
            words => format!("{}: {words}", self.change.title()),
        }
    }
}

/// Only these keys can hold a stand-in, so that a user's text is never taken for one.
fn is_reference(key: &str) -> bool {
    key.ends_with("_uuid") || key == "journal_location"
}

/// In the body of a creation, or in a patch. Other bodies have keys that are a user's text.
fn references(body: &mut Value, is_creation: bool) -> impl Iterator<Item = &mut String> {
    let values: Vec<_> = match body {
        Value::Object(fields) if is_creation => {
            fields.iter_mut().filter(|(key, _)| is_reference(key)).map(|(_, it)| it).collect()
        }
        Value::Array(operations) => {
            let refers =
                |it: &&mut Value| it["path"].as_str().is_some_and(|path| is_reference(path.trim_start_matches('/')));
            operations.iter_mut().filter(refers).filter_map(|it| it.get_mut("value")).collect()
        }
        _ => Vec::new(),
    };
    values.into_iter().filter_map(|value| if let Value::String(text) = value { Some(text) } else { None })
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = self.change.to_string();
        let (title, fields) = change.split_once('\n').unwrap_or((&change, ""));
        let mark = match self.needs {
            Needs::Any => "",
            Needs::Locked => "  [needs a lock]",
            Needs::Unlocked => "  [needs the host unlocked]",
            Needs::Available => "  [needs the host available]",
        };
        write!(f, "{title}{mark}\n{fields}")?;
        self.risk.iter().try_for_each(|risk| writeln!(f, "      ! {risk}"))?;
        self.waits_for.iter().try_for_each(|wait| writeln!(f, "      waits for {wait}"))
    }
}
