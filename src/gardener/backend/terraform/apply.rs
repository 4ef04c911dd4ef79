//! Applies a plan, and saves the state as Terraform goes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::changes::describe;
use super::relay::Relay;
use crate::engine::{Action, Entry, Outcome};
use crate::gardener::backend::observed::Observed;
use crate::gardener::backend::state_writer::StateWriter;
use crate::gardener::backend::{Job, record};
use crate::gardener::desired::Desired;
use crate::gardener::error::Error;
use crate::gardener::state::SaveError;
use crate::gardener::state::terraform::address;
use crate::terraform::{Event, ResourceChange, Verb, Workspace};

/// With the time that Terraform gets to end, it fits within our own shutdown.
const LAST_READ: Duration = Duration::from_secs(20);

struct Follower<'a> {
    job: &'a Job<'a>,
    workspace: &'a Workspace<'a>,
    changes: &'a [ResourceChange],
    writer: &'a StateWriter<'a>,
    running: HashMap<String, Instant>,
}

/// The state is saved however Terraform ends.
pub async fn run(
    job: &Job<'_>,
    workspace: &Workspace<'_>,
    relay: &Relay,
    changes: &[ResourceChange],
    writer: &StateWriter<'_>,
) -> Result<(), Error> {
    // A replacement is two steps, and an import alone is none.
    let steps =
        |change: &ResourceChange| usize::from(change.verb != Verb::Keep) + usize::from(change.verb == Verb::Replace);
    job.journal.record(Entry::Expect(changes.iter().map(steps).sum()));
    let (sender, events) = unbounded_channel();
    let mut follower = Follower { job, workspace, changes, writer, running: HashMap::new() };
    let (applied, followed) =
        tokio::join!(workspace.apply(move |event| drop(sender.send(event))), follower.follow(events));
    for task in follower.running.clone().into_keys() {
        follower.finish(task, Outcome::Failed);
    }
    follower.save(None).await?;
    followed?;
    relay.explain(applied)?;
    job.journal.record_applied(changes.iter().flat_map(describe).filter(|change| change.action == Action::Import));
    Ok(())
}

/// On SIGINT, current providers abandon the creates that are under way, and never learn their IDs.
pub async fn record_abandoned(job: &Job<'_>, desired: &Desired, writer: &StateWriter<'_>) -> Result<(), SaveError> {
    let job = Job { stop: &CancellationToken::new(), ..job.knowing(writer.known()) };
    match tokio::time::timeout(LAST_READ, Box::pin(Observed::read(&job, desired))).await {
        Ok(Ok(observed)) => writer.record(|state| record::observed(state, &observed, &job.scope)).await,
        // The next run finds them by their marks.
        _ => Ok(()),
    }
}

impl Follower<'_> {
    async fn follow(&mut self, mut events: UnboundedReceiver<Event>) -> Result<(), SaveError> {
        let mut result = Ok(());
        while let Some(event) = events.recv().await {
            if let Err(error) = self.take(event).await {
                // While an ID is unsaved, nothing more is made.
                self.workspace.interrupt();
                result = Err(error);
            }
        }
        result
    }

    async fn take(&mut self, event: Event) -> Result<(), SaveError> {
        match event {
            Event::Started { address } => {
                self.job.journal.record(Entry::Started(address.clone()));
                self.running.insert(address, Instant::now());
            }
            Event::Failed { address } => self.finish(address, Outcome::Failed),
            Event::Finished { address, id } => {
                self.report(&address, id.as_deref());
                self.finish(address.clone(), Outcome::Changed);
                self.save(id.as_deref().map(|id| (address.as_str(), id))).await?;
            }
        }
        Ok(())
    }

    /// The programs write their file only now and then, so a new ID is taken from the event.
    async fn save(&self, made: Option<(&str, &str)>) -> Result<(), SaveError> {
        if let Some(tfstate) = self.workspace.state() {
            self.writer.take_tfstate(tfstate);
        }
        let made = made.and_then(|(address, id)| Some((address::key(address)?, id)));
        self.writer.record(|state| made.into_iter().for_each(|(key, id)| state.set(key, Some(id)))).await
    }

    /// The first half of a replacement ends without an ID, and is not told.
    fn report(&self, address: &str, id: Option<&str>) {
        let is_done =
            |change: &&ResourceChange| change.address == address && (id.is_some() || change.verb == Verb::Delete);
        let done =
            self.changes.iter().filter(is_done).flat_map(describe).filter(|change| change.action != Action::Import);
        self.job.journal.record_applied(done.map(|change| match id {
            Some(id) => change.with_id(id),
            None => change,
        }));
    }

    fn finish(&mut self, task: String, outcome: Outcome) {
        let elapsed = self.running.remove(&task).map(|started| started.elapsed()).unwrap_or_default();
        self.job.journal.record(Entry::Finished { task, outcome, elapsed });
    }
}
