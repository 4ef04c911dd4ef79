//! Gives the hosts their passes side by side, since they gate each other, until all are done or none can move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use futures::StreamExt;

use super::input::Subject;
use super::store::Files;
use crate::cli::output::note;
use crate::cli::standalone::args::Goal;
use crate::cli::standalone::environment::Environment;
use crate::starlingx::context::{Context, Memory};
use crate::starlingx::host;
use crate::starlingx::report::{Again, Report, Verdict};

/// How many hosts have a pass at once.
pub const AT_ONCE: usize = 10;
const BACKOFF: Duration = Duration::from_secs(10);
/// Many times the embedded sysinv's transitions. Nobody else acts on it, so what has not moved by then never will.
const STILLNESS: Duration = Duration::from_secs(1);

/// One host's way through the rounds.
pub struct Run<'a> {
    pub subject: &'a Subject,
    /// Of its last pass.
    pub report: Option<Report>,
    pub changes: usize,
    memory: Arc<Memory>,
    warnings: Vec<String>,
    due: Option<Instant>,
}

type ContextOf<'a> = &'a dyn Fn(&Subject, Arc<Memory>) -> Context;

pub struct Rounds<'a> {
    files: &'a Files,
    context: ContextOf<'a>,
    environment: &'a Environment,
    /// What each wait is divided by.
    speed: u32,
    started: Instant,
    timeout: Duration,
}

impl<'a> Rounds<'a> {
    pub fn new(
        files: &'a Files,
        context: ContextOf<'a>,
        environment: &'a Environment,
        speed: u32,
        timeout: Duration,
    ) -> Self {
        Self { files, context, environment, speed, started: Instant::now(), timeout }
    }

    /// The error says why some hosts are not done, and their reports tell the rest.
    pub async fn drive(&self, runs: &mut [Run<'_>], goal: Goal) -> anyhow::Result<()> {
        if goal == Goal::Exists {
            return self.finish(runs).await;
        }
        // A host stays while one that depends on it does.
        runs.sort_by_key(|run| std::cmp::Reverse(run.subject.role()));
        for wave in runs.chunk_by_mut(|one, other| one.subject.role() == other.subject.role()) {
            self.finish(wave).await?;
        }
        Ok(())
    }
    async fn finish(&self, runs: &mut [Run<'_>]) -> anyhow::Result<()> {
        let (mut last_news, mut is_last_look) = (Instant::now(), false);
        loop {
            let has_news = self.round(runs).await;
            if let Some(failure) = self.files.failure() {
                bail!("{failure}");
            }
            if runs.iter().all(Run::is_done) {
                return Ok(());
            }
            ensure!(has_news || !is_last_look, "no host can get further without help");
            if has_news {
                last_news = Instant::now();
            }
            let is_still = self.environment.sim.is_some() && last_news.elapsed() > STILLNESS;
            is_last_look = is_still || !runs.iter().any(|run| self.may_move(run, runs));
            if is_last_look {
                prepare_last_look(runs);
            }
            self.rest(runs).await?;
        }
    }

    /// Says whether a host has changed, or has come to another end than before.
    async fn round(&self, runs: &mut [Run<'_>]) -> bool {
        let now = Instant::now();
        let due = runs.iter_mut().filter(|run| !run.is_done() && run.due.is_some_and(|due| due <= now));
        let passes = futures::stream::iter(due).map(|run| self.pass(run)).buffer_unordered(AT_ONCE);
        passes.collect::<Vec<_>>().await.contains(&true)
    }

    async fn pass(&self, run: &mut Run<'_>) -> bool {
        if self.environment.stop.is_cancelled() || self.files.failure().is_some() {
            return false;
        }
        let cx = (self.context)(run.subject, run.memory.clone());
        let report = host::run(&cx, &run.subject.namespace, &run.subject.name).await;
        let (title, seconds) = (run.subject.title(), self.started.elapsed().as_secs());
        let say = |text: &str| {
            note(&format!("  {}:{:02}:{:02}  {title}: {text}", seconds / 3600, seconds / 60 % 60, seconds % 60))
        };
        let changes = cx.journal.applied();
        changes.iter().for_each(|change| say(&change.title()));
        run.changes += changes.len();
        for warning in cx.journal.warnings() {
            if !run.warnings.contains(&warning) {
                note(&format!("warning: {title}: {warning}"));
                run.warnings.push(warning);
            }
        }
        let is_new = run.report.as_ref().is_none_or(|last| last.message != report.message);
        if is_new {
            say(&report.message);
        }
        // The words of a failure may differ from one try to the next.
        let is_same_failure =
            run.report.as_ref().is_some_and(|last| last.verdict == report.verdict && !last.is_transient);
        run.due = match report.again {
            Again::After(delay) => Some(Instant::now() + delay / self.speed),
            Again::Backoff => Some(Instant::now() + BACKOFF / self.speed),
            Again::OnChange => None,
        };
        let has_news = !changes.is_empty() || (is_new && (report.is_transient || !is_same_failure));
        run.report = Some(report);
        has_news
    }

    /// Whether a host may get further while the others in the files stand still.
    fn may_move(&self, run: &Run, all: &[Run<'_>]) -> bool {
        let Some(report) = &run.report else { return true };
        let is_down = |other: &Subject| self.files.record(&other.key())["status"]["operationalStatus"] != "enabled";
        let is_peer = |other: &Subject| other.namespace == run.subject.namespace && other.name != run.subject.name;
        let down = all.iter().map(|other| other.subject).filter(|other| is_peer(other) && is_down(other));
        report.is_transient && !run.memory.waits_only_for(&down.map(|other| &*other.name).collect::<Vec<_>>())
    }

    async fn rest(&self, runs: &[Run<'_>]) -> anyhow::Result<()> {
        let left = self.timeout.saturating_sub(self.started.elapsed());
        let next = runs.iter().filter(|run| !run.is_done()).filter_map(|run| run.due).min();
        let pause = next.map_or(Duration::ZERO, |due| due.saturating_duration_since(Instant::now()));
        let is_on = self.environment.stop.run_until_cancelled(tokio::time::sleep(pause.min(left))).await.is_some();
        ensure!(is_on, "stopped; the same command carries on from here");
        let timeout = humantime::format_duration(self.timeout);
        ensure!(pause < left, "--timeout {timeout} is over; the same command carries on from here");
        Ok(())
    }
}

/// A report may be older than what the others have done since.
fn prepare_last_look(runs: &mut [Run<'_>]) {
    // A system that has just been changed may refuse or fail for a moment, as when a controller comes back.
    let is_unsettled = runs.iter().any(|run| run.changes > 0);
    let is_turned_down = |run: &&Run| {
        run.report.as_ref().is_some_and(|report| matches!(report.verdict, Verdict::Refused | Verdict::Failed))
    };
    let retry = runs.iter().filter(is_turned_down).filter_map(|run| run.due).max().filter(|_| is_unsettled);
    let due = retry.unwrap_or_else(Instant::now);
    runs.iter_mut().for_each(|run| (run.due, run.memory) = (Some(due), Memory::fresh().into()));
}

impl<'a> Run<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            report: None,
            changes: 0,
            memory: Arc::default(),
            warnings: Vec::new(),
            due: Some(Instant::now()),
        }
    }

    pub fn is_done(&self) -> bool {
        self.report.as_ref().is_some_and(|report| matches!(report.verdict, Verdict::InSync | Verdict::Gone))
    }
}
