//! What a standalone run prints, and whether it has failed.

use std::fmt::{Display, Write};

use serde_json::{Value, json};

use super::args::Goal;
use crate::cli::output::{self, Format, note};
use crate::engine::{Change, Plan};

/// One object's plan.
#[derive(Default)]
pub struct Planned {
    /// `Kind namespace/name`.
    pub title: String,
    pub text: String,
    pub data: Value,
    pub changes: usize,
    pub blockers: Vec<String>,
    /// Why there is no plan.
    pub error: Option<String>,
}

impl Planned {
    /// `data` has the fields that name the object.
    pub fn new(title: String, heading: &str, plan: &Plan, mut data: Value) -> Self {
        json_patch::merge(&mut data, &json!(plan));
        Self {
            text: format!("{title}{heading}:\n\n{plan}"),
            changes: plan.change_count(),
            blockers: plan.blockers.clone(),
            error: None,
            title,
            data,
        }
    }

    pub fn failed(title: String, data: Value, error: impl Display) -> Self {
        Self { title, data, error: Some(error.to_string()), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Results {
    format: Option<Format>,
    items: Vec<Value>,
    /// Whether the data is a List even with one item.
    pub is_list: bool,
    pub has_failed: bool,
    pub has_changes: bool,
}

impl Results {
    pub fn new(format: Option<Format>) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn add_plans(&mut self, plans: Vec<Planned>) -> anyhow::Result<()> {
        for Planned { title, text, data, changes, blockers, error } in plans {
            self.has_failed |= !blockers.is_empty();
            self.has_changes |= changes > 0;
            match error {
                Some(error) => self.fail(format!("{title}: {error}")),
                None if self.format.is_some() => self.items.push(data),
                None => self.add(&format!("{}{text}", if self.items.is_empty() { "" } else { "\n" }), [data])?,
            }
        }
        Ok(())
    }

    /// The text is printed at once, and the data at the end. Beside data, the text goes to standard error.
    pub fn add(&mut self, text: &str, data: impl IntoIterator<Item = Value>) -> anyhow::Result<()> {
        self.items.extend(data);
        if self.format.is_none() {
            return output::print(text);
        }
        text.lines().for_each(note);
        Ok(())
    }

    pub fn fail(&mut self, error: impl Display) {
        self.has_failed = true;
        note(&format!("error: {error}"));
    }

    pub fn print_data(&mut self) -> anyhow::Result<()> {
        match (self.format, std::mem::take(&mut self.items)) {
            (Some(format), items) if self.is_list => format.print(&list(items)),
            (Some(format), items) if !items.is_empty() => format.print(&one_or_list(items)),
            _ => Ok(()),
        }
    }
}

/// The changes, and a last line that is left open.
pub fn success(title: &str, operation: impl Display, changes: &[Change]) -> String {
    let mut text = String::new();
    for change in changes {
        let _ = writeln!(text, "  {}", change.title());
    }
    let count = Change::count(changes);
    let imports = match changes.len() - count {
        0 => String::new(),
        imports => format!(", and imported {imports} into the state"),
    };
    text + &format!("{title}: {}{imports}.", succeeded(&operation.to_string(), count))
}

/// A deletion that finds nothing may have looked in the wrong place, so it does not pass for an ordinary one.
pub fn succeeded(operation: &str, changes: usize) -> String {
    match changes {
        0 if operation == Goal::Gone.verb() => format!("{operation} succeeded, but found nothing to delete"),
        _ => format!("{operation} succeeded with {}", counted(changes)),
    }
}

pub fn counted(changes: usize) -> String {
    match changes {
        0 => "no changes".into(),
        1 => "1 change".into(),
        count => format!("{count} changes"),
    }
}

/// As kubectl prints it.
pub fn one_or_list(objects: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(objects).map_or_else(list, |[one]| one)
}

fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}
