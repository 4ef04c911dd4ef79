//! Collects the fields that differ, both as a request and as they are shown.

use serde_json::{Value, json};

use super::Step;
use crate::engine::{Action, Change, Field};
use crate::starlingx::sysinv::Method;

/// A PATCH under construction.
#[derive(Default)]
pub struct Edit {
    operations: Vec<Value>,
    fields: Vec<Field>,
}

impl Edit {
    /// Does nothing if the two are equal.
    pub fn set<T: PartialEq + Into<Value> + Clone>(&mut self, field: &str, from: T, to: T) {
        if from != to {
            self.send(field, to.clone());
            self.show(Field::changed(field, from, to));
        }
    }

    /// Does nothing if nothing is wanted.
    pub fn text(&mut self, field: &str, from: &str, to: Option<&str>) {
        self.set(field, from, to.unwrap_or(from));
    }

    /// sysinv takes no null for a value.
    pub fn remove(&mut self, field: &str, from: impl Into<Value>) {
        self.operations.push(json!({"op": "remove", "path": format!("/{field}")}));
        self.show(Field::changed(field, from, Value::Null));
    }

    /// Sends a value that is not shown as a change, unless it is sent already.
    pub fn send(&mut self, field: &str, value: impl Into<Value>) {
        let path = format!("/{field}");
        if self.operations.iter().all(|it| it["path"] != path) {
            self.operations.push(json!({"op": "replace", "path": path, "value": value.into()}));
        }
    }

    pub fn show(&mut self, field: Field) {
        self.fields.push(field);
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn join(&mut self, other: Self) {
        self.operations.extend(other.operations);
        self.fields.extend(other.fields);
    }

    /// The same values in a POST.
    pub fn creation(self, kind: &str, name: &str, path: &[&str]) -> Step {
        let field = |it: &Value| Some((it["path"].as_str()?.strip_prefix('/')?.to_owned(), it["value"].clone()));
        let mut step =
            Step::create(kind, name, path, Value::Object(self.operations.iter().filter_map(field).collect()));
        step.change.fields = self.fields.into_iter().map(|field| Field { from: None, ..field }).collect();
        step
    }

    /// `None` if nothing changes.
    pub fn step(self, kind: &str, name: &str, path: &[&str]) -> Option<Step> {
        let change = Change::new(Action::Update, kind, name).with_fields(self.fields);
        (!change.fields.is_empty()).then(|| Step::new(change, Method::PATCH, path, self.operations.into()))
    }
}
