//! The standalone run for StarlingX's Hosts: their controller on files, with no cluster.

mod endpoint;
pub mod furnishing;
mod input;
mod rounds;
mod schema;
mod store;
mod summary;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use futures::StreamExt;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::input::Subject;
use self::rounds::Run;
use self::store::Files;
use super::manifests::Manifests;
use super::state_file::Access;
use super::{Args, Goal, confirm, embedded};
use crate::cli::output::{self, Format, note};
use crate::cli::signals;
use crate::openstack::Connector;
use crate::sim::Sim;
use crate::starlingx::context::{Context, Memory, Pace, Settings};
use crate::starlingx::host;
use crate::starlingx::switches::Switches;

/// How many hosts have a pass at once.
const AT_ONCE: usize = 10;
/// Installing and unlocking one host takes up to an hour, and a system's hosts go in several waves.
const TIMEOUT: Duration = Duration::from_secs(6 * 3600);
/// Says whether anything failed or is blocked, and whether there are changes.
pub async fn plan(
    args: &Args,
    manifests: &Manifests,
    goal: Goal,
    format: Option<Format>,
) -> anyhow::Result<(bool, bool)> {
    let (desk, subjects) = Desk::open(args, manifests, goal, Access::Read).await?;
    let preview = async |subject: &Subject| {
        host::preview(&desk.context(subject, Arc::default()), &subject.namespace, &subject.name, goal == Goal::Gone)
            .await
    };
    let mut previews =
        futures::stream::iter(&subjects).map(preview).buffered(AT_ONCE).zip(futures::stream::iter(&subjects));
    let (mut plans, mut failed, mut has_changes) = (Vec::new(), false, false);
    while let Some((result, subject)) = desk.stop.run_until_cancelled(previews.next()).await.context("stopped")? {
        let Ok(preview) = result.inspect_err(|report| note(&format!("error: {}: {}", subject.title(), report.message)))
        else {
            failed = true;
            continue;
        };
        failed |= preview.is_blocked();
        has_changes |= preview.has_changes();
        if format.is_none() {
            output::print(&format!("{}{preview}", if plans.is_empty() { "" } else { "\n" }))?;
        }
        plans.push(json!(preview));
    }
    format.iter().try_for_each(|format| format.print(&list(&plans)))?;
    Ok((failed, has_changes))
}

pub async fn apply(
    args: &Args,
    manifests: &Manifests,
    goal: Goal,
    format: Option<Format>,
    timeout: Option<Duration>,
) -> anyhow::Result<ExitCode> {
    let (desk, subjects) = Desk::open(args, manifests, goal, Access::Write).await?;
    if goal == Goal::Gone && args.asks_before_deleting() {
        desk.confirm_deletion(&subjects).await?;
    }
    let mut runs: Vec<_> = subjects.into_iter().map(Run::new).collect();
    let result = rounds::drive(&desk, &mut runs, goal, timeout.unwrap_or(TIMEOUT)).await;
    let objects: Vec<_> = runs.iter().map(|run| desk.files.printed(&run.subject)).collect();
    match format {
        Some(format) => format.print(&list(&objects))?,
        None => output::print(&summary::text(&runs, &objects, goal))?,
    }
    summary::complaints(&runs).for_each(|line| note(&line));
    result.map(|()| ExitCode::SUCCESS)
}

fn list(items: &[Value]) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

struct Desk {
    files: Arc<Files>,
    connector: Arc<Connector>,
    settings: Arc<Settings>,
    sim: Option<Sim>,
    stop: CancellationToken,
}

impl Desk {
    async fn open(
        args: &Args,
        manifests: &Manifests,
        goal: Goal,
        access: Access,
    ) -> anyhow::Result<(Self, Vec<Subject>)> {
        let (objects, subjects) = input::read(manifests)?;
        if let Some(path) = &args.host_config {
            std::fs::File::open(path).with_context(|| format!("reading --host-config {}", path.display()))?;
            Switches::read(path)?;
        }
        let mut settings = Settings {
            config_file: args.host_config.clone(),
            pace: if args.sim || args.host_quick_waits { Pace::Quick } else { Pace::Real },
            deletes_by_name: true,
            ..Settings::default()
        };
        if !args.sim {
            endpoint::provide(&objects, &subjects, manifests, args.os_cloud.as_deref())?;
            settings.ca = endpoint::ca()?;
        }
        let state_file = args.state_file(manifests, access)?;
        let sim = if args.sim { Some(embedded::start(args.state.as_deref(), access).await?) } else { None };
        if let Some(sim) = &sim {
            furnishing::bootstrap(sim, &furnishing::describe(manifests, &objects, &subjects).await)?;
            settings.embedded = Some(embedded::credentials(sim)?);
        }
        let files = Files::new(objects, state_file);
        let is_deleting = goal == Goal::Gone && access == Access::Write;
        subjects.iter().for_each(|subject| files.admit(subject, is_deleting, args.sim));
        let (connector, stop) = (embedded::connector(sim.as_ref()).into(), CancellationToken::new());
        signals::cancel_on_signal(&stop)?;
        Ok((Self { files: files.into(), connector, settings: settings.into(), sim, stop }, subjects))
    }

    /// A host takes no mark, so only a recorded ID proves that it is the Host's.
    async fn confirm_deletion(&self, subjects: &[Subject]) -> anyhow::Result<()> {
        let mut plans = String::new();
        for subject in subjects.iter().filter(|subject| self.files.record(&subject.place())["status"]["id"].is_null()) {
            let cx = self.context(subject, Arc::default());
            let preview = host::preview(&cx, &subject.namespace, &subject.name, true).await;
            let preview = preview.map_err(|report| anyhow::anyhow!("{}: {}", subject.title(), report.message))?;
            plans.extend(preview.has_changes().then(|| format!("{preview}\n")));
        }
        if plans.is_empty() { Ok(()) } else { confirm::deletion(&plans, &self.stop).await }
    }

    fn context(&self, subject: &Subject, memory: Arc<Memory>) -> Context {
        Context::new(self.files.seen_by(subject), self.connector.clone(), self.settings.clone(), memory)
    }
}
