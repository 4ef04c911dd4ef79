//! What is wrong with the input, field by field.

use std::fmt;

use crate::engine::text::nearest;

pub const CONFIG: &str = "spec.providerConfig";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub path: String,
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, thiserror::Error)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub fn one(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self(vec![Problem { path: path.into(), message: message.into() }])
    }

    pub fn add(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.0.push(Problem { path: path.into(), message: message.into() });
    }

    /// Adds a problem of a field in `spec.providerConfig`.
    pub fn in_config(&mut self, field: &str, message: impl Into<String>) {
        self.add(format!("{}.{field}", super::CONFIG), message);
    }

    pub fn extend(&mut self, others: impl IntoIterator<Item = Problem>) {
        self.0.extend(others);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this field, or one that holds it, has a problem already.
    pub fn covers(&self, path: &str) -> bool {
        let holds = |outer: &str| path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.0.iter().any(|problem| holds(&problem.path))
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        write!(f, "{} problems:", self.0.len())?;
        self.0.iter().try_for_each(|problem| write!(f, "\n  {problem}"))
    }
}

/// The end of a message about a wrong name: the nearest right one, else some of the choices.
pub fn hint(given: &str, choices: &[&str]) -> String {
    const MAX_LISTED: usize = 10;
    match nearest(given, choices.iter().copied()) {
        Some(name) => format!("did you mean {name:?}?"),
        None if choices.is_empty() => "there are none".into(),
        None if choices.len() > MAX_LISTED => format!("the choices include {:?}", &choices[..MAX_LISTED]),
        None => format!("the choices are {choices:?}"),
    }
}
