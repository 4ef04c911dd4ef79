//! Asks before a deletion that rests on names alone, since anyone may have chosen the same name.

use std::io::IsTerminal;

use anyhow::{Context, bail, ensure};
use tokio_util::sync::CancellationToken;

use super::results::Planned;
use crate::cli::output::note;

const DOUBT: &str = "no state or mark proves that all of this is the object's";

/// Asks if these plans delete anything.
pub async fn plans(plans: &[Planned], stop: &CancellationToken) -> anyhow::Result<()> {
    if let Some((title, error)) = plans.iter().find_map(|plan| Some((&plan.title, plan.error.as_ref()?))) {
        bail!("{title}: {error}");
    }
    let shown: Vec<_> = plans.iter().filter(|plan| plan.changes > 0).map(|plan| &*plan.text).collect();
    if shown.is_empty() { Ok(()) } else { deletion(&shown.join("\n"), stop).await }
}

pub async fn deletion(plan: &str, stop: &CancellationToken) -> anyhow::Result<()> {
    note(plan.trim_end());
    ask(DOUBT, &format!("Warning: {DOUBT}. Type yes to delete it:"), stop).await
}

/// With no terminal it fails, for this `reason`.
pub async fn ask(reason: &str, question: &str, stop: &CancellationToken) -> anyhow::Result<()> {
    ensure!(std::io::stdin().is_terminal(), "{reason}, so nothing is deleted; check the plan, and add --yes");
    note(question);
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next().transpose());
    let answer = stop.run_until_cancelled(answer).await.context("stopped; nothing is deleted")???;
    ensure!(answer.is_some_and(|line| line.trim().eq_ignore_ascii_case("yes")), "not confirmed, so nothing is deleted");
    Ok(())
}
