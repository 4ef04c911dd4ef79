//! Live progress on standard error. The result lists the changes, so a task that succeeds leaves no line behind.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::cli::output::note;
use crate::engine::text::one_line;
use crate::engine::{Entry, Journal, Outcome};

/// As often as Terraform says that it is still at work.
const REMINDER: Duration = Duration::from_secs(10);

/// On a terminal each running task has a spinner. Elsewhere a slow one gets a line now and then.
pub fn journal() -> Journal {
    let screen = MultiProgress::new();
    let running = Mutex::new(HashMap::new());
    Journal::new(move |entry| {
        let mut running = running.lock();
        match entry {
            Entry::Started(task) => {
                let (spinner, ended) =
                    (screen.add(ProgressBar::new_spinner().with_message(one_line(task))), CancellationToken::new());
                if screen.is_hidden() {
                    tokio::spawn(ended.clone().run_until_cancelled_owned(remind(task.clone(), note)));
                } else {
                    spinner.enable_steady_tick(Duration::from_millis(100));
                }
                running.insert(task.clone(), (spinner, ended.drop_guard()));
            }
            Entry::Finished { task, outcome, elapsed } => {
                if let Some((spinner, _)) = running.remove(task) {
                    spinner.finish_and_clear();
                }
                if matches!(outcome, Outcome::Failed | Outcome::Waiting) {
                    let seconds = elapsed.as_secs_f32();
                    screen.suspend(|| note(&format!("  {task}: {} after {seconds:.2}s", outcome.name())));
                }
            }
            Entry::Warning(text) => screen.suspend(|| note(&format!("warning: {text}"))),
            Entry::Note(text) => screen.suspend(|| note(&format!("  {text}"))),
            Entry::Expect(_) | Entry::Applied(_) => {}
        }
    })
}

async fn remind(task: String, say: impl Fn(&str)) {
    for round in 1.. {
        tokio::time::sleep(REMINDER).await;
        say(&format!("  {task}: still at work after {}", humantime::format_duration(REMINDER * round)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_slow_task_is_told_of_every_ten_seconds() {
        let lines = Mutex::new(Vec::new());
        let reminders = remind("router".into(), |line| lines.lock().push(line.to_owned()));
        tokio::time::timeout(Duration::from_secs(25), reminders).await.unwrap_err();
        assert_eq!(*lines.lock(), ["  router: still at work after 10s", "  router: still at work after 20s"]);
    }
}
