//! Refuses a flag that would have no effect on the input at hand.

use clap::ArgMatches;
use clap::parser::ValueSource;

/// The embedded sysinv's transitions take moments, so the waits for it are divided by this.
pub(super) const QUICK_WAITS: u32 = 200;

/// Ends the program with the exit code of wrong usage.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(String);

/// The flags on the command line, by their fields' names. Defaults and variables do not count.
#[derive(Debug, Clone, Default)]
pub struct Given(Vec<String>);

impl Given {
    pub fn of(matches: &ArgMatches) -> Self {
        let Some((_, verb)) = matches.subcommand() else { return Self::default() };
        let typed = verb.ids().filter(|id| verb.value_source(id.as_str()) == Some(ValueSource::CommandLine));
        Self(typed.map(ToString::to_string).collect())
    }

    pub fn has(&self, field: &str) -> bool {
        self.0.iter().any(|given| given == field)
    }

    /// `reason` follows "has no effect".
    pub fn refuse(&self, fields: &[&str], reason: &str) -> Result<(), Usage> {
        match fields.iter().find(|field| self.has(field)) {
            Some(field) => Err(Usage(format!("--{} has no effect {reason}", field.replace('_', "-")))),
            None => Ok(()),
        }
    }
}
