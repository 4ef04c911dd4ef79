//! What happened in one run, for progress displays, statuses, logs and metrics.

use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::Change;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Changed,
    Unchanged,
    /// The task does not apply to this configuration.
    Skipped,
    Waiting,
    Failed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
            Self::Skipped => "skipped",
            Self::Waiting => "waiting",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// This many more tasks are known to lie ahead.
    Expect(usize),
    Started(String),
    Finished {
        task: String,
        outcome: Outcome,
        elapsed: Duration,
    },
    Applied(Change),
    Warning(String),
    /// Worth telling, and no cause for concern.
    Note(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Progress {
    /// From 1 to 99: only the caller can know that the whole run is over.
    pub percent: u8,
    pub running: Vec<String>,
}

pub struct Journal {
    entries: Mutex<Vec<Entry>>,
    listener: Box<dyn Fn(&Entry) + Send + Sync>,
}

impl Default for Journal {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl Journal {
    /// `listener` hears of each entry as it is made.
    pub fn new(listener: impl Fn(&Entry) + Send + Sync + 'static) -> Self {
        Self { entries: Mutex::default(), listener: Box::new(listener) }
    }

    pub fn record(&self, entry: Entry) {
        (self.listener)(&entry);
        self.entries().push(entry);
    }

    /// The same warning is recorded once.
    pub fn warn(&self, text: impl Into<String>) {
        let entry = Entry::Warning(super::text::one_line(&text.into()));
        if !self.entries().contains(&entry) {
            self.record(entry);
        }
    }

    pub fn note(&self, text: String) {
        self.record(Entry::Note(text));
    }

    /// Records changes that have been made, and says whether there were any.
    pub fn record_applied(&self, changes: impl IntoIterator<Item = Change>) -> Outcome {
        changes.into_iter().fold(Outcome::Unchanged, |_, change| {
            self.record(Entry::Applied(change));
            Outcome::Changed
        })
    }

    /// Records the start and the end of `work`; `judge` says how it went.
    pub async fn track<R>(&self, task: &str, work: impl Future<Output = R>, judge: impl FnOnce(&R) -> Outcome) -> R {
        self.record(Entry::Started(task.into()));
        let started = Instant::now();
        let result = work.await;
        self.record(Entry::Finished { task: task.into(), outcome: judge(&result), elapsed: started.elapsed() });
        result
    }

    pub fn applied(&self) -> Vec<Change> {
        let change = |entry: &Entry| if let Entry::Applied(change) = entry { Some(change.clone()) } else { None };
        self.entries().iter().filter_map(change).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |entry: &Entry| if let Entry::Warning(text) = entry { Some(text.clone()) } else { None };
        self.entries().iter().filter_map(warning).collect()
    }

    /// Tasks that end before any are expected, such as the first look, count for nothing.
    /// When more work turns up, the figure waits and does not go back.
    pub fn progress(&self) -> Progress {
        let (mut expected, mut finished, mut percent, mut running) = (0, 0, 1, Vec::new());
        for entry in self.entries().iter() {
            match entry {
                Entry::Expect(count) => expected += count,
                Entry::Started(task) => running.push(task.clone()),
                Entry::Finished { task, .. } => {
                    running.retain(|name| name != task);
                    finished += usize::from(expected > 0);
                    percent = (100 * finished).checked_div(expected).unwrap_or(0).clamp(percent, 99);
                }
                Entry::Applied(_) | Entry::Warning(_) | Entry::Note(_) => {}
            }
        }
        Progress { percent: percent as u8, running }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock()
    }
}
