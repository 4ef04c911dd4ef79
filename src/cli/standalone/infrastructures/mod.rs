//! The standalone run for Gardener's Infrastructures.

mod runner;
pub mod sources;
mod subject;

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

pub use self::runner::Runner;
use self::sources::Cloud;
pub use self::subject::Subject;
use super::args::{Args, DEFAULT_TIMEOUT, Goal};
use super::environment::Environment;
use super::manifests::Manifests;
use super::results::{self, Planned, Results};
use crate::engine::Change;
use crate::gardener::actuator::Preview;
use crate::gardener::error::Error;

pub fn open(
    args: &Args,
    manifests: &Manifests,
    environment: &Arc<Environment>,
    goal: Goal,
) -> anyhow::Result<(Runner, Vec<Subject>)> {
    let cloud = environment.sim.as_ref().map_or(Cloud::Real(args.os_cloud.as_deref()), Cloud::Embedded);
    let subjects = sources::from_files(manifests, goal, cloud, environment.state_file.as_deref())?;
    Ok((Runner::of(args, environment), subjects))
}

pub async fn plan(runner: &Runner, subjects: &[Subject]) -> Vec<Planned> {
    let mut plans = Vec::new();
    for subject in subjects {
        plans.push(planned(subject, runner.preview(subject).await));
    }
    plans
}

pub fn planned(subject: &Subject, preview: Result<Preview, Error>) -> Planned {
    let (title, mut data) = (format!("Infrastructure {}", subject.title()), json!({"infrastructure": subject.title()}));
    match preview {
        Ok(Preview { backend, switches_from, plan }) => {
            let old = switches_from.map(|old| old.to_string());
            json_patch::merge(&mut data, &json!({"backend": backend.to_string(), "switchesFrom": old}));
            let switch = old.as_ref().map(|old| format!(", switching from {old}")).unwrap_or_default();
            let planned = Planned::new(title, &format!(" on the {backend} backend{switch}"), &plan, data);
            Planned { changes: planned.changes + usize::from(old.is_some()), ..planned }
        }
        Err(error) => Planned::failed(subject.title(), data, with_codes(&error)),
    }
}

pub async fn apply(
    runner: &Runner,
    subjects: &mut [Subject],
    timeout: Option<Duration>,
    results: &mut Results,
) -> anyhow::Result<()> {
    for subject in subjects {
        let result = runner.apply(subject, timeout.unwrap_or(DEFAULT_TIMEOUT)).await;
        let result = result.inspect_err(|error| results.fail(format!("{}: {}", subject.title(), with_codes(error))));
        results
            .add(&result.map(|changes| summary(subject, &changes)).unwrap_or_default(), [subject.document.clone()])?;
    }
    Ok(())
}

pub fn summary(subject: &Subject, changes: &[Change]) -> String {
    let mut text = results::success(&subject.title(), subject.operation, changes);
    if let Some(ranges) = subject.document["status"]["egressCIDRs"].as_array() {
        let _ = write!(text, " Egress: {}", ranges.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    }
    text + "\n"
}

pub fn with_codes(error: &Error) -> String {
    match error.codes() {
        none if none.is_empty() => error.to_string(),
        codes => format!("{error}\nGardener would be told {}.", codes.join(", ")),
    }
}
