//! The standalone run for StarlingX's Hosts: their controller on files, with no cluster.

mod endpoint;
mod input;
mod rounds;
pub mod sim_fixtures;
mod store;
mod summary;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use futures::StreamExt;
use serde_json::json;

use self::input::Subject;
use self::rounds::{AT_ONCE, Rounds, Run};
use self::store::Files;
use super::args::{Args, Goal};
use super::confirm;
use super::environment::Environment;
use super::manifests::Manifests;
use super::results::{Planned, Results};
use super::state_file::Access;
use crate::cli::output::note;
use crate::cli::{QUICK_WAITS, cluster_args};
use crate::openstack::Connector;
use crate::operator::objects::{ApiServer, InMemory, ObjectKey, Objects, Overlay};
use crate::starlingx::api::Host;
use crate::starlingx::context::{Context, Memory, Settings};
use crate::starlingx::host;
use crate::starlingx::switches::Switches;

/// Installing and unlocking one host takes up to an hour, and a system's hosts go in several waves.
const TIMEOUT: Duration = Duration::from_secs(6 * 3600);

pub struct Input {
    objects: Arc<InMemory>,
    subjects: Vec<Subject>,
    settings: Settings,
    speed: u32,
}

pub fn read(args: &Args, manifests: &Manifests) -> anyhow::Result<Input> {
    let (objects, subjects) = input::read(manifests)?;
    if let Some(path) = &args.host_config {
        std::fs::File::open(path).with_context(|| format!("reading --host-config {}", path.display()))?;
        Switches::read(path)?;
    }
    let (config_file, requires_https) = (args.host_config.clone(), !args.sim);
    let mut settings = Settings { config_file, requires_https, deletes_by_name: true, ..Settings::default() };
    if !args.sim {
        endpoint::provide(&objects, &subjects, manifests, args.os_cloud.as_deref())?;
        settings.ca = endpoint::ca()?;
    }
    Ok(Input { objects, subjects, settings, speed: if args.sim || args.host_quick_waits { QUICK_WAITS } else { 1 } })
}

pub struct Runner {
    files: Arc<Files>,
    subjects: Vec<Subject>,
    connector: Arc<Connector>,
    settings: Arc<Settings>,
    speed: u32,
    environment: Arc<Environment>,
}

impl Runner {
    pub async fn on_files(
        Input { objects, subjects, settings, speed }: Input,
        manifests: &Manifests,
        environment: &Arc<Environment>,
        goal: Goal,
        access: Access,
    ) -> anyhow::Result<Self> {
        if let Some(sim) = &environment.sim {
            sim_fixtures::bootstrap(sim, &sim_fixtures::describe(manifests, &objects, &subjects).await)?;
            endpoint::provide_embedded(&objects, &subjects, sim);
        }
        let files = Arc::new(Files::new(objects, environment.state_file.clone()));
        let is_deleting = goal == Goal::Gone && access == Access::Write;
        subjects.iter().for_each(|subject| files.admit(subject, is_deleting, environment.sim.is_some()));
        let (connector, environment) = (environment.connector().into(), environment.clone());
        Ok(Self { files, subjects, connector, settings: settings.into(), speed, environment })
    }

    pub async fn plan(&self, goal: Goal) -> anyhow::Result<Vec<Planned>> {
        let hosts = self.subjects.iter().map(|subject| (subject.key(), self.context(subject, Arc::default())));
        plans(hosts, &self.environment, goal).await
    }

    pub async fn apply(&self, goal: Goal, timeout: Option<Duration>, results: &mut Results) -> anyhow::Result<()> {
        if goal == Goal::Gone && self.environment.asks_before_deleting {
            self.confirm_deletion().await?;
        }
        let mut runs: Vec<_> = self.subjects.iter().map(Run::new).collect();
        let context = |subject: &Subject, memory| self.context(subject, memory);
        let rounds = Rounds::new(&self.files, &context, &self.environment, self.speed, timeout.unwrap_or(TIMEOUT));
        let result = rounds.drive(&mut runs, goal).await;
        let objects: Vec<_> = runs.iter().map(|run| self.files.printed(run.subject)).collect();
        results.add(&summary::text(&runs, &objects, goal), objects)?;
        summary::complaints(&runs).for_each(|line| note(&line));
        result
    }

    /// A host takes no mark, so only a recorded ID proves that it is the Host's.
    async fn confirm_deletion(&self) -> anyhow::Result<()> {
        let unproven = self.subjects.iter().filter(|it| self.files.record(&it.key())["status"]["id"].is_null());
        let hosts = unproven.map(|subject| (subject.key(), self.context(subject, Arc::default())));
        confirm::plans(&plans(hosts, &self.environment, Goal::Gone).await?, &self.environment.stop).await
    }

    fn context(&self, subject: &Subject, memory: Arc<Memory>) -> Context {
        Context::new(self.files.seen_by(subject), self.connector.clone(), self.settings.clone(), memory)
    }
}

pub async fn plan_live(
    client: &kube::Client,
    environment: &Environment,
    namespace: &str,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    let (store, all) = (Arc::new(Overlay::over(ApiServer(client.clone()))), ObjectKey::new::<Host>(namespace, ""));
    let hosts = cluster_args::list_if_served(client, &*store, &all).await?;
    let (connector, settings) = (Arc::new(environment.connector()), Arc::new(Settings::default()));
    let context = || Context::new(Objects::new(store.clone()), connector.clone(), settings.clone(), Arc::default());
    let plans =
        plans(hosts.iter().map(|host| (ObjectKey::of_value(&all.kind, host), context())), environment, goal).await?;
    Ok(plans.into_iter().map(|plan| Planned { title: format!("Host {}", plan.title), ..plan }).collect())
}

async fn plans(
    hosts: impl Iterator<Item = (ObjectKey, Context)>,
    environment: &Environment,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    let plan =
        async |(key, cx): (ObjectKey, Context)| match host::preview(&cx, &key.namespace, &key.name, goal == Goal::Gone)
            .await
        {
            Ok(preview) => Planned {
                title: key.path(),
                text: preview.to_string(),
                data: json!(preview),
                changes: preview.changes(),
                blockers: preview.blockers(),
                error: None,
            },
            Err(report) => Planned::failed(key.path(), json!({"host": key.path()}), report.message),
        };
    let all = futures::stream::iter(hosts).map(plan).buffered(AT_ONCE).collect();
    environment.stop.run_until_cancelled(all).await.context("stopped")
}
