//! The writes that both backends make themselves, before their own work: marks, settings that were
//! switched off by hand, and the removal of what the shoot has in duplicate.

use super::Job;
use super::observed::Observed;
use super::state_writer::StateWriter;
use crate::engine::{Action, Change};
use crate::gardener::error::Error;
use crate::gardener::optional::{self, Kind};
use crate::gardener::state::Key;
use crate::resources::Write;

pub fn changes(job: &Job<'_>, observed: &Observed) -> Vec<Change> {
    due(job, observed).map(|write| write.change.clone()).collect()
}

/// The shoot works with something in duplicate beside it, so a deletion that is refused is only a warning.
pub async fn apply(job: &Job<'_>, observed: &Observed, writer: &StateWriter<'_>) -> Result<(), Error> {
    for write in due(job, observed) {
        let Change { action, kind, name, id, .. } = &write.change;
        let applied = job.stop.run_until_cancelled(write.apply(&job.scope.cloud, job.journal));
        match applied.await.ok_or(Error::Interrupted)? {
            Err(error) if *action == Action::Delete => {
                let id = id.as_deref().unwrap_or_default();
                job.journal.warn(format!("the spare {kind} {name:?} ({id}) stays until the next reconcile: {error}"));
            }
            Err(error) => return Err(error.into()),
            Ok(()) => {
                let is_gone =
                    |kind: &&&Kind| *action == Action::Delete && id.as_deref() == writer.known().get(Key::id_of(kind));
                if let Some(kind) = optional::ALL.iter().find(is_gone) {
                    writer.record(|state| super::record::optional(state, kind, None)).await?;
                }
            }
        }
    }
    Ok(())
}

/// A switch destroys nothing.
fn due<'a>(job: &Job<'_>, observed: &'a Observed) -> impl Iterator<Item = &'a Write> {
    let is_switch = job.is_switch();
    observed.repairs.iter().filter(move |write| !is_switch || write.change.action != Action::Delete)
}
