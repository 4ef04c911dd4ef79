//! What a standalone run works on: its cloud, its state file and the actuator.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::manifests::Manifests;
use super::sources::{self, Cloud};
use super::state_file::{Access, StateFile};
use super::subject::{self, Goal, Subject};
use super::{Args, confirm, documents, embedded, progress};
use crate::cli::logging::{self, LogFormat};
use crate::cli::output::note;
use crate::cli::signals;
use crate::flow::{Change, Journal};
use crate::gardener::actuator::{Actuator, Context, Preview};
use crate::gardener::api::annotation::RETURN_TO_TERRAFORM;
use crate::gardener::backend::Files;
use crate::gardener::error::Error;
use crate::gardener::state::{SaveError, StateStore};
use crate::gardener::status::{Operation, Update};
use crate::gardener::{Backend, controller};
use crate::sim::Sim;

pub struct Bench {
    pub actuator: Actuator,
    state_file: Option<StateFile>,
    sim: Option<Sim>,
    stop: CancellationToken,
    asks_before_deleting: bool,
}

/// Keeps the newest state for the printed object, and in the state file if there is one.
struct Store<'a> {
    file: Option<&'a StateFile>,
    key: String,
    newest: Mutex<Option<Value>>,
}

#[async_trait]
impl StateStore for Store<'_> {
    async fn save(&self, state: &Value) -> Result<(), SaveError> {
        *self.newest.lock() = Some(state.clone());
        self.file.map_or(Ok(()), |file| file.put(&self.key, state)).map_err(|error| SaveError(format!("{error:#}")))
    }
}

impl Bench {
    pub async fn open(
        args: &Args,
        manifests: &Manifests,
        goal: Goal,
        access: Access,
    ) -> anyhow::Result<(Self, Vec<Subject>)> {
        Self::on_files(args, manifests, goal, access, Cloud::Real(args.os_cloud.as_deref())).await
    }

    /// Needs no credentials unless it `reads_cloud`.
    pub async fn open_to_render(args: &Args, reads_cloud: bool) -> anyhow::Result<(Self, Vec<Subject>)> {
        let cloud = if reads_cloud { Cloud::Real(args.os_cloud.as_deref()) } else { Cloud::Unused };
        Self::on_files(args, &args.manifests()?, Goal::Exists, Access::Read, cloud).await
    }

    /// These manifests on a new embedded cloud.
    pub async fn embedded(text: &str, options: &controller::Options) -> anyhow::Result<(Self, Vec<Subject>)> {
        let sim = embedded::start(None, Access::Write).await?;
        let manifests = Manifests::new(documents::from_text("the example", text)?, None);
        let subjects = sources::from_files(&manifests, Goal::Exists, Cloud::Embedded(&sim), None)?;
        Ok((Self::new(options, None, None, Some(sim))?, subjects))
    }

    pub async fn open_live(
        args: &Args,
        client: &kube::Client,
        namespace: &str,
        goal: Goal,
    ) -> anyhow::Result<(Self, Vec<Subject>)> {
        Ok((Self::without_input(args)?, sources::from_seed(client, namespace, goal).await?))
    }

    pub fn without_input(args: &Args) -> anyhow::Result<Self> {
        logging::start(args.log_level, LogFormat::Text);
        Self::new(&args.backends.options(), args.backend, None, None)
    }

    async fn on_files(
        args: &Args,
        manifests: &Manifests,
        goal: Goal,
        access: Access,
        cloud: Cloud<'_>,
    ) -> anyhow::Result<(Self, Vec<Subject>)> {
        let state_file = args.state_file(manifests, access)?;
        let sim = if args.sim { Some(embedded::start(args.state.as_deref(), access).await?) } else { None };
        let subjects =
            sources::from_files(manifests, goal, sim.as_ref().map_or(cloud, Cloud::Embedded), state_file.as_ref())?;
        let bench = Self::new(&args.backends.options(), args.backend, state_file, sim)?;
        Ok((Self { asks_before_deleting: args.asks_before_deleting(), ..bench }, subjects))
    }

    fn new(
        options: &controller::Options,
        forced_backend: Option<Backend>,
        state_file: Option<StateFile>,
        sim: Option<Sim>,
    ) -> anyhow::Result<Self> {
        let stop = CancellationToken::new();
        signals::cancel_on_signal(&stop)?;
        let connector = embedded::connector(sim.as_ref());
        let actuator = Actuator { forced_backend, ..options.actuator(connector.into(), None) };
        Ok(Self { actuator, state_file, sim, stop, asks_before_deleting: false })
    }

    pub fn sim(&self) -> Option<&Sim> {
        self.sim.as_ref()
    }

    pub async fn preview(&self, subject: &Subject) -> Result<Preview, Error> {
        self.actuator.preview(&subject.input()?, Context::read_only(&Journal::default(), &self.stop)).await
    }

    pub async fn render(&self, subject: &Subject, reads_cloud: bool) -> Result<Files, Error> {
        self.actuator.render(&subject.input()?, Context::read_only(&progress::journal(), &self.stop), reads_cloud).await
    }

    /// Runs the operation, again while the cloud needs time, and leaves the result in the subject's status.
    pub async fn apply(&self, subject: &mut Subject, timeout: Duration) -> Result<Vec<Change>, Error> {
        let (journal, started, operation) = (progress::journal(), Instant::now(), subject.operation);
        let mut confirmed = Some(self.confirm(subject).await);
        let result = loop {
            if let Some(Err(error)) = confirmed.take() {
                break Err(error);
            }
            let result = self.attempt(subject, &journal).await;
            let Err(error) = &result else { break result };
            let Some(delay) = error.waiting().filter(|_| started.elapsed() < timeout) else { break result };
            note(&error.to_string());
            self.stop.run_until_cancelled(tokio::time::sleep(delay)).await;
        };
        let infra = subject.input()?.infra;
        let status = match &result {
            Ok(update) => update.clone().into_iter().chain(operation.succeeded(&infra)).collect(),
            Err(error) => operation.failed(&infra, journal.progress().percent, error),
        };
        subject::update_status(&mut subject.document, status);
        result.map(|_| journal.applied())
    }

    async fn confirm(&self, subject: &Subject) -> Result<(), Error> {
        if subject.operation != Operation::Delete || !self.asks_before_deleting {
            return Ok(());
        }
        let plan = self.preview(subject).await?.plan;
        if !plan.changes.iter().any(|change| change.by_name_only) {
            return Ok(());
        }
        let shown = format!("Infrastructure {}:\n\n{plan}", subject.title());
        confirm::deletion(&shown, &self.stop).await.map_err(|error| Error::Operator(error.to_string()))
    }

    async fn attempt(&self, subject: &mut Subject, journal: &Journal) -> Result<Update, Error> {
        let store = Store { file: self.state_file.as_ref(), key: subject.title(), newest: Mutex::default() };
        let result = async {
            let done =
                self.actuator.act(&subject.input()?, Context { store: &store, journal, stop: &self.stop }).await?;
            if done.backend == Backend::Terraform {
                subject.remove_annotation(RETURN_TO_TERRAFORM);
            }
            if subject.operation != Operation::Delete {
                return Ok(done.status);
            }
            store.save(&Value::Null).await?;
            Ok(["providerStatus", "egressCIDRs", "networking"]
                .into_iter()
                .map(|field| (field.into(), Value::Null))
                .collect())
        };
        let result = result.await;
        if let Some(state) = store.newest.into_inner() {
            subject::set_state(&mut subject.document, state);
        }
        result
    }
}
