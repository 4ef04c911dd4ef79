//! The actuator, run on one Infrastructure at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;

use super::sources::{self, Cloud};
use super::subject::{self, Subject};
use crate::cli::output::note;
use crate::cli::standalone::args::{Args, Goal};
use crate::cli::standalone::environment::Environment;
use crate::cli::standalone::manifests::Manifests;
use crate::cli::standalone::state_file::{Access, Section, StateFile};
use crate::cli::standalone::{confirm, documents, embedded, progress};
use crate::engine::{Change, Journal};
use crate::gardener::actuator::{Actuator, Preview};
use crate::gardener::api::annotation::RETURN_TO_TERRAFORM;
use crate::gardener::backend::Files;
use crate::gardener::error::Error;
use crate::gardener::input::{Context, Sharing};
use crate::gardener::state::{SaveError, StateStore};
use crate::gardener::status::{Operation, Update};
use crate::gardener::{Backend, controller};
use crate::sim::Sim;

pub struct Runner {
    pub actuator: Actuator,
    environment: Arc<Environment>,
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
        self.file
            .map_or(Ok(()), |file| file.put(Section::Infrastructures, &self.key, Some(state.clone())))
            .map_err(|error| SaveError(format!("{error:#}")))
    }
}

impl Runner {
    pub fn of(args: &Args, environment: &Arc<Environment>) -> Self {
        Self::new(&args.backends.options(), args.backend, environment.clone())
    }

    /// Needs no credentials unless it `reads_cloud`.
    pub async fn to_render(args: &Args, reads_cloud: bool) -> anyhow::Result<(Self, Vec<Subject>)> {
        let manifests = args.manifests()?;
        let environment = Arc::new(Environment::open(args, &manifests, Access::Read).await?);
        let cloud = if reads_cloud { Cloud::Real(args.os_cloud.as_deref()) } else { Cloud::Unused };
        let cloud = environment.sim.as_ref().map_or(cloud, Cloud::Embedded);
        let subjects = sources::from_files(&manifests, Goal::Exists, cloud, environment.state_file.as_deref())?;
        Ok((Self::of(args, &environment), subjects))
    }

    /// These manifests on a new embedded cloud.
    pub async fn embedded(text: &str, options: &controller::Options) -> anyhow::Result<(Self, Vec<Subject>)> {
        let sim = embedded::start(None, Access::Write).await?;
        let manifests = Manifests::new(documents::from_text("the example", text)?, None);
        let subjects = sources::from_files(&manifests, Goal::Exists, Cloud::Embedded(&sim), None)?;
        Ok((Self::new(options, None, Environment::without_state(Some(sim))?.into()), subjects))
    }

    fn new(options: &controller::Options, forced_backend: Option<Backend>, environment: Arc<Environment>) -> Self {
        Self {
            actuator: Actuator { forced_backend, ..options.actuator(environment.connector().into(), None) },
            environment,
        }
    }

    pub fn sim(&self) -> Option<&Sim> {
        self.environment.sim.as_ref()
    }

    pub async fn preview(&self, subject: &Subject) -> Result<Preview, Error> {
        self.preview_sharing(subject, None).await
    }

    pub async fn preview_sharing(&self, subject: &Subject, sharing: Option<Sharing<'_>>) -> Result<Preview, Error> {
        let journal = Journal::default();
        let context = Context { sharing, ..Context::read_only(&journal, &self.environment.stop) };
        self.actuator.preview(&subject.input()?, context).await
    }

    pub async fn render(&self, subject: &Subject, reads_cloud: bool) -> Result<Files, Error> {
        self.actuator
            .render(&subject.input()?, Context::read_only(&progress::journal(), &self.environment.stop), reads_cloud)
            .await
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
            self.environment.stop.run_until_cancelled(tokio::time::sleep(delay)).await;
        };
        let infra = subject.input()?.infra;
        let status = match &result {
            Ok(update) => update.clone().into_iter().chain(operation.succeeded(&infra)).collect(),
            Err(error) => operation.failed(&infra, journal.progress().percent, error),
        };
        subject::update_status(&mut subject.document, status);
        // After a failure there is no result to list them.
        journal.applied().iter().filter(|_| result.is_err()).for_each(|change| note(&format!("  {}", change.title())));
        result.map(|_| journal.applied())
    }

    async fn confirm(&self, subject: &Subject) -> Result<(), Error> {
        if subject.operation != Operation::Delete || !self.environment.asks_before_deleting {
            return Ok(());
        }
        let plan = self.preview(subject).await?.plan;
        if !plan.changes.iter().any(|change| change.by_name_only) {
            return Ok(());
        }
        let shown = format!("Infrastructure {}:\n\n{plan}", subject.title());
        confirm::deletion(&shown, &self.environment.stop).await.map_err(|error| Error::Operator(error.to_string()))
    }

    async fn attempt(&self, subject: &mut Subject, journal: &Journal) -> Result<Update, Error> {
        let store =
            Store { file: self.environment.state_file.as_deref(), key: subject.title(), newest: Mutex::default() };
        let result = async {
            let done = self
                .actuator
                .act(&subject.input()?, Context { store: &store, journal, stop: &self.environment.stop, sharing: None })
                .await?;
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
