//! Carries out one operation on one Infrastructure, for the controller and the standalone run alike.

use std::sync::Arc;

use super::api::annotation;
use super::backend::{self, DeletionConfig, Files, Job, Reconciler};
use super::desired::Desired;
use super::error::Error;
use super::input::{Context, Input};
use super::inventory::Inventory;
use super::state::Stored;
use super::status::{Operation, Update};
use super::validation::{Problems, Validated};
use super::{Backend, ProviderStatusVersion, selector};
use crate::engine::{Field, Journal, Plan};
use crate::openstack::{Cloud, Connector};
use crate::terraform::Program;

#[derive(Clone)]
pub struct Actuator {
    pub connector: Arc<Connector>,
    pub terraform: Arc<Program>,
    pub default_backend: Backend,
    /// Overrides the annotations and the state.
    pub forced_backend: Option<Backend>,
    pub provider_status_version: ProviderStatusVersion,
}

pub struct Done {
    pub backend: Backend,
    /// The fields of the status that describe the cloud.
    pub status: Update,
    /// Where the cloud still differs from the spec.
    pub drift: Vec<String>,
}

pub struct Preview {
    pub backend: Backend,
    /// The backend that the shoot would leave.
    pub switches_from: Option<Backend>,
    pub plan: Plan,
}

impl Actuator {
    pub async fn act(&self, input: &Input, context: Context<'_>) -> Result<Done, Error> {
        let stored = input.stored()?;
        let (job, desired) = self.prepare(input, &stored, context).await?;
        let (status, drift) = match desired {
            Some(desired) => {
                let inventory = self.reconciler(&job).reconcile(&job, &desired).await?;
                (self.status(input, &desired, &inventory), inventory.drift)
            }
            None => self.reconciler(&job).delete(&job, &DeletionConfig::of(&job)).await.map(|()| Default::default())?,
        };
        if job.is_switch() {
            context.journal.note(format!("switched to the {} backend", job.backend));
        }
        Ok(Done { backend: job.backend, status, drift })
    }

    /// What `act` would change. It writes nothing, to the cloud or to the store.
    pub async fn preview(&self, input: &Input, context: Context<'_>) -> Result<Preview, Error> {
        let stored = input.stored()?;
        if let Some(reason) = input.reason_to_leave_cloud() {
            let (backend, plan) = (self.select(input, &stored, context.journal), Plan::default());
            return Ok(Preview { backend, switches_from: None, plan: Plan { warnings: vec![reason.into()], ..plan } });
        }
        let (job, desired) = self.prepare(input, &stored, context).await?;
        let plan = match desired {
            Some(desired) => {
                let (plan, inventory) = self.reconciler(&job).plan(&job, &desired).await?;
                let status_changes = inventory.map(|inventory| self.status_changes(input, &desired, &inventory));
                Plan { status_changes: status_changes.unwrap_or_default(), ..plan }
            }
            None => self.reconciler(&job).plan_deletion(&job, &DeletionConfig::of(&job)).await?,
        };
        let plan = Plan { warnings: context.journal.warnings(), ..plan };
        Ok(Preview { backend: job.backend, switches_from: stored.backend().filter(|_| job.is_switch()), plan })
    }

    /// The files that the Terraform backend would run on. Without `reads_cloud`, those for an empty project.
    pub async fn render(&self, input: &Input, context: Context<'_>, reads_cloud: bool) -> Result<Files, Error> {
        let stored = input.stored()?;
        if reads_cloud {
            let desired = self.validate(input, &stored, context.journal).await?;
            return backend::render(&self.job(input, &stored, context).await?, &desired).await;
        }
        let Validated { desired, errors, .. } = input.validated(&Stored::Nothing);
        backend::render_offline(errors.or(desired)?, &input.identity(&Stored::Nothing).owner, context.journal)
    }

    fn status(&self, input: &Input, desired: &Desired, inventory: &Inventory) -> Update {
        let before = input.infra.provider_status();
        inventory.status(desired, self.provider_status_version.for_shoot(input.reader, before, desired), before)
    }

    /// Empty for an object that comes without a status to compare with.
    fn status_changes(&self, input: &Input, desired: &Desired, inventory: &Inventory) -> Vec<Field> {
        let Some(before) = input.infra.status.as_ref().filter(|status| status.provider_status.is_some()) else {
            return Vec::new();
        };
        let before = serde_json::json!(before);
        let each = self.status(input, desired, inventory).into_iter();
        each.flat_map(|(name, after)| Field::differences(&format!("status.{name}"), &before[&name], &after)).collect()
    }

    /// Nothing is wanted of a deletion, so its config need not be valid.
    async fn prepare<'a>(
        &self,
        input: &'a Input,
        stored: &'a Stored,
        context: Context<'a>,
    ) -> Result<(Job<'a>, Option<Desired>), Error> {
        let desired = match input.operation {
            Operation::Delete => None,
            _ => Some(self.validate(input, stored, context.journal).await?),
        };
        Ok((self.job(input, stored, context).await?, desired))
    }

    fn reconciler(&self, job: &Job<'_>) -> Box<dyn Reconciler> {
        backend::reconciler(job.backend, &self.terraform)
    }

    fn select(&self, input: &Input, stored: &Stored, journal: &Journal) -> Backend {
        let Input { operation, infra, cluster, .. } = input;
        let selected = || selector::select(*operation, infra, cluster.as_ref(), stored.backend(), self.default_backend);
        let backend = self.forced_backend.unwrap_or_else(selected);
        if backend == Backend::Flow && *operation == Operation::Reconcile && selector::asks_to_return(infra) {
            journal.warn(format!("{} has no effect while use-flow is true", annotation::RETURN_TO_TERRAFORM));
        }
        tracing::debug!(%backend, "selected a backend");
        backend
    }

    async fn validate(&self, input: &Input, stored: &Stored, journal: &Journal) -> Result<Desired, Error> {
        let Validated { desired, mut errors, warnings } = input.validated(stored);
        warnings.into_iter().for_each(|warning| journal.warn(warning.to_string()));
        if errors.is_empty() {
            return Ok(desired);
        }
        // So that one round of corrections is enough, the other problems are told as well.
        if let Err(Error::Config(more)) = self.check_floating_pool(input, &desired).await {
            errors.extend(more);
        }
        Err(errors.into())
    }

    async fn check_floating_pool(&self, input: &Input, desired: &Desired) -> Result<(), Error> {
        let cloud = self.connect(input).await?;
        if !desired.floating_pool.is_empty() {
            backend::floating_pool(&cloud, &desired.floating_pool).await?;
        }
        Ok(())
    }

    async fn connect(&self, input: &Input) -> Result<Cloud, Error> {
        let credentials = input.credentials.as_ref().map_err(Problems::clone)?;
        Ok(self.connector.connect(credentials, &input.infra.spec.region).await?)
    }

    async fn job<'a>(&self, input: &'a Input, stored: &'a Stored, context: Context<'a>) -> Result<Job<'a>, Error> {
        let cloud = context.stop.run_until_cancelled(self.connect(input)).await.ok_or(Error::Interrupted)??;
        Job::new(cloud, input, self.select(input, stored, context.journal), stored, context)
    }
}
