//! Finding Terraform, and limiting how many run at once.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};

use super::Error;

#[derive(Debug, Clone)]
pub struct Settings {
    /// A path, or a name to look for on `PATH`. Without it, `terraform` and then `tofu` are looked for.
    pub bin: Option<PathBuf>,
    /// A provider mirror. Without it, each run fetches the provider from Terraform's registry.
    pub plugin_dir: Option<PathBuf>,
    pub max_concurrent_runs: u16,
    /// How many callers may run or wait for a turn at once. Without it, any number.
    pub max_callers: Option<u16>,
    /// For each command.
    pub timeout: Duration,
}

pub struct Program {
    pub(super) settings: Settings,
    turns: Semaphore,
    callers: Semaphore,
}

/// The right to run Terraform, until it is dropped.
pub struct Turn<'a> {
    _permits: [SemaphorePermit<'a>; 2],
}

impl Program {
    pub fn new(settings: Settings) -> Self {
        let runs = settings.max_concurrent_runs.max(1);
        let callers = settings.max_callers.map_or(Semaphore::MAX_PERMITS, |most| most.max(runs).into());
        Self { turns: Semaphore::new(runs.into()), callers: Semaphore::new(callers), settings }
    }

    /// Looked up for each run, so that a seed with only flow shoots needs none.
    pub fn path(&self) -> Result<PathBuf, Error> {
        let found = match &self.settings.bin {
            Some(bin) if bin.components().count() > 1 => Some(bin.clone()).filter(|bin| is_executable(bin)),
            Some(name) => on_path(name),
            None => on_path("terraform".as_ref()).or_else(|| on_path("tofu".as_ref())),
        };
        // Terraform runs in another folder.
        found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
            Error::NoProgram(match &self.settings.bin {
                Some(bin) => format!("there is no program {bin:?}"),
                None => "neither `terraform` nor `tofu` is on PATH".into(),
            })
        })
    }

    pub fn has_local_providers(&self) -> bool {
        self.settings.plugin_dir.is_some()
    }

    /// Waits for one of the limited places, since a run takes a few hundred MiB. `None` if too many wait already.
    pub async fn turn(&self) -> Option<Turn<'_>> {
        Some(Turn { _permits: [self.callers.try_acquire().ok()?, self.turns.acquire().await.ok()?] })
    }
}

fn on_path(name: &Path) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use futures::poll;

    use super::*;

    #[tokio::test]
    async fn callers_beyond_the_queue_are_sent_away() {
        let settings = Settings {
            bin: None,
            plugin_dir: None,
            max_concurrent_runs: 1,
            max_callers: Some(2),
            timeout: Duration::ZERO,
        };
        let program = Program::new(settings);
        let (running, mut waiting) = (program.turn().await.unwrap(), std::pin::pin!(program.turn()));
        assert!(poll!(&mut waiting).is_pending());
        assert!(program.turn().await.is_none());
        drop(running);
        assert!(waiting.await.is_some());
    }
}
