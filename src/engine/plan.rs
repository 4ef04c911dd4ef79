//! Changes as plain data, and how they are shown.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::text::one_line;

const UNKNOWN: &str = "(known after apply)";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
    /// Taken into a backend's state, with no change in the cloud.
    Import,
}

impl Action {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Create => "+",
            Self::Update => "~",
            Self::Replace => "-/+",
            Self::Delete => "-",
            // Terraform has no sign for it: `<=` is the read of a data source.
            Self::Import => "import",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Field {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Value>,
    /// `None` if the value is known only once other changes are made.
    pub to: Option<Value>,
}

impl Field {
    /// The leaves in which two documents differ. A list counts as a leaf, and null as absent.
    pub fn differences(path: &str, from: &Value, to: &Value) -> Vec<Self> {
        let (Value::Object(before), Value::Object(after)) = (from, to) else {
            return Vec::from_iter((from != to).then(|| Self::changed(path, from.clone(), to.clone())));
        };
        let keys: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).collect();
        keys.into_iter().flat_map(|key| Self::differences(&format!("{path}.{key}"), &from[key], &to[key])).collect()
    }

    fn values(&self) -> String {
        let from = self.from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        from + &self.to.as_ref().map_or_else(|| UNKNOWN.into(), Value::to_string)
    }
    pub fn set(name: &str, to: impl Into<Value>) -> Self {
        Self { name: name.into(), from: None, to: Some(to.into()) }
    }

    pub fn changed(name: &str, from: impl Into<Value>, to: impl Into<Value>) -> Self {
        Self { from: Some(from.into()), ..Self::set(name, to) }
    }

    pub fn reference(name: &str, id: Option<&str>) -> Self {
        Self { name: name.into(), from: None, to: id.map(Into::into) }
    }

    fn hide(&mut self, is_unknown: &impl Fn(&str) -> bool) {
        self.to.take_if(|to| to.as_str().is_some_and(is_unknown));
        self.from.iter_mut().chain(&mut self.to).for_each(|value| hide(value, is_unknown));
    }
}

fn hide(value: &mut Value, is_unknown: &impl Fn(&str) -> bool) {
    match value {
        Value::String(text) if is_unknown(text) => *text = UNKNOWN.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| hide(item, is_unknown)),
        Value::Object(fields) => fields.values_mut().for_each(|field| hide(field, is_unknown)),
        _ => {}
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    pub action: Action,
    pub kind: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    /// Only its name shows the resource to be ours: it has no mark, and no state records it.
    #[serde(rename = "byNameOnly", skip_serializing_if = "std::ops::Not::not")]
    pub by_name_only: bool,
}

impl Change {
    pub fn new(action: Action, kind: &str, name: &str) -> Self {
        Self { action, kind: kind.into(), name: name.into(), id: None, fields: Vec::new(), by_name_only: false }
    }

    /// An import changes nothing, and is not counted.
    pub fn count(changes: &[Self]) -> usize {
        changes.iter().filter(|change| change.action != Action::Import).count()
    }

    pub fn with_id(self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    pub fn found_by_name(self, by_name_only: bool) -> Self {
        Self { by_name_only, ..self }
    }

    pub fn with_fields(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.fields.extend(fields);
        self
    }

    /// One line, without the fields.
    pub fn title(&self) -> String {
        let id = self.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        let name = if self.name == UNKNOWN { UNKNOWN.into() } else { format!("{:?}", self.name) };
        format!("{} {} {name}{id}", self.action.symbol(), self.kind)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evidence = if self.by_name_only { ", found by name alone" } else { "" };
        writeln!(f, "  {}{evidence}", self.title())?;
        let width = self.fields.iter().map(|field| field.name.len()).max().unwrap_or(0);
        self.fields
            .iter()
            .try_for_each(|field| writeln!(f, "      {:width$} = {}", one_line(&field.name), field.values()))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", one_line(&self.name), self.values())
    }
}

/// How much of a quota the creates take.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Need {
    pub quota: String,
    pub amount: usize,
    /// `None` if no limit is known.
    pub free: Option<usize>,
}

impl Need {
    pub fn shortfall(&self) -> Option<String> {
        let (Self { quota, amount, .. }, free) = (self, self.free.filter(|free| *free < self.amount)?);
        Some(format!("the project's {quota} quota has room for {free} more, and this needs {amount}"))
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.quota, self.amount)?;
        self.free.iter().try_for_each(|free| write!(f, " of {free} free"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// The fields of the object's status that would change, by their paths.
    #[serde(rename = "statusChanges", skip_serializing_if = "Vec::is_empty")]
    pub status_changes: Vec<Field>,
    pub warnings: Vec<String>,
    /// What would keep the changes from being made.
    pub blockers: Vec<String>,
    /// Where the cloud differs from the spec and is left so. Each is among the warnings too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<String>,
    /// Of this plan and the others in its project.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Need>,
    /// Upstream would change something that is left as it is.
    #[serde(skip)]
    pub leaves_differences: bool,
}

impl Plan {
    /// In the cloud and in the status.
    pub fn change_count(&self) -> usize {
        Change::count(&self.changes) + self.status_changes.len()
    }

    /// Takes out the IDs and addresses that a dry run has made up.
    pub fn hide(&mut self, is_unknown: impl Fn(&str) -> bool) {
        for change in &mut self.changes {
            change.id.take_if(|id| is_unknown(id));
            if is_unknown(&change.name) {
                change.name = UNKNOWN.into();
            }
        }
        let fields = self.changes.iter_mut().flat_map(|change| &mut change.fields).chain(&mut self.status_changes);
        fields.for_each(|field| field.hide(&is_unknown));
    }

    pub fn count(&self, action: Action) -> usize {
        self.changes.iter().filter(|change| change.action == action).count()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        self.status_changes.iter().try_for_each(|field| writeln!(f, "  ~ {field}"))?;
        if !self.needs.is_empty() {
            let needs: Vec<_> = self.needs.iter().map(Need::to_string).collect();
            writeln!(f, "Quota for all plans in this project: {}", needs.join(", "))?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {}", one_line(warning)))?;
        self.blockers.iter().try_for_each(|blocker| writeln!(f, "Blocked: {}", one_line(blocker)))?;
        if self.changes.is_empty() && !self.blockers.is_empty() {
            return writeln!(f, "Nothing can be done while it is blocked.");
        }
        if self.changes.is_empty() {
            return writeln!(f, "No changes{}.", if self.status_changes.is_empty() { "" } else { " in the cloud" });
        }
        let [create, update, replace, delete] =
            [Action::Create, Action::Update, Action::Replace, Action::Delete].map(|action| self.count(action));
        let imports = Some(self.count(Action::Import)).filter(|count| *count > 0);
        let imports = imports.map(|count| format!("{count} to import, ")).unwrap_or_default();
        writeln!(f, "Plan: {imports}{create} to create, {update} to update, {replace} to replace, {delete} to delete.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_shows_each_field_and_a_total() {
        let fields = [Field::set("cidr", "10.0.0.0/24"), Field::reference("network_id", None)];
        let renamed = [Field::changed("name", "old\n", "a")];
        let changes = vec![
            Change::new(Action::Create, "subnet", "a").with_fields(fields),
            Change::new(Action::Update, "router", "a").with_id("r1").with_fields(renamed),
        ];
        insta::assert_snapshot!(Plan { changes, warnings: vec!["mind this".into()], ..Plan::default() }, @r#"
          + subnet "a"
              cidr       = "10.0.0.0/24"
              network_id = (known after apply)

          ~ router "a" (r1)
              name = "old\n" -> "a"

        Warning: mind this
        Plan: 1 to create, 1 to update, 0 to replace, 0 to delete.
        "#);
    }

    #[test]
    fn an_import_is_shown_and_is_no_change() {
        let plan = Plan { changes: vec![Change::new(Action::Import, "router", "a").with_id("r1")], ..Plan::default() };
        assert_eq!(plan.change_count(), 0);
        insta::assert_snapshot!(plan, @r#"
          import router "a" (r1)

        Plan: 1 to import, 0 to create, 0 to update, 0 to replace, 0 to delete.
        "#);
    }
}
