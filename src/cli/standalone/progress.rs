//! Live progress on standard error: a spinner for each running task, and a line for each finished one.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar};
use parking_lot::Mutex;

use crate::cli::output::note;
use crate::engine::{Entry, Journal, Outcome};

/// The spinners show only on a terminal.
pub fn journal() -> Journal {
    let screen = MultiProgress::new();
    let spinners = Mutex::new(HashMap::new());
    Journal::new(move |entry| {
        let mut spinners = spinners.lock();
        match entry {
            Entry::Started(task) => {
                let spinner = screen.add(ProgressBar::new_spinner().with_message(crate::engine::text::one_line(task)));
                spinner.enable_steady_tick(Duration::from_millis(100));
                spinners.insert(task.clone(), spinner);
            }
            Entry::Finished { task, outcome, elapsed } => {
                if let Some(spinner) = spinners.remove(task) {
                    spinner.finish_and_clear();
                }
                // A task that had nothing to do and took no time is only noise.
                if *outcome != Outcome::Skipped && !(*outcome == Outcome::Unchanged && elapsed.as_millis() == 0) {
                    screen
                        .suspend(|| note(&format!("  {:<9} {:>6.2}s  {task}", outcome.name(), elapsed.as_secs_f32())));
                }
            }
            Entry::Warning(text) => screen.suspend(|| note(&format!("warning: {text}"))),
            Entry::Note(text) => screen.suspend(|| note(&format!("  {text}"))),
            Entry::Expect(_) | Entry::Applied(_) => {}
        }
    })
}
