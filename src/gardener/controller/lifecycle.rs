//! The steps of each operation, in the order that gardenlet relies on.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use async_trait::async_trait;
use kube::{Api, ResourceExt};
use serde_json::Value;

use super::outcome::wait;
use super::reporter::{self, Reporter};
use super::worker::Worker;
use crate::gardener::actuator::Done;
use crate::gardener::api::annotation::{OPERATION, RETURN_TO_TERRAFORM};
use crate::gardener::api::{Cluster, FINALIZER, Infrastructure};
use crate::gardener::error::Error;
use crate::gardener::input::{Context, Input};
use crate::gardener::state::{SaveError, StateStore, Stored, TerraformState};
use crate::gardener::status::{Operation, Update};
use crate::gardener::terraformer::{Found, Terraformer};
use crate::gardener::{Backend, seed};
use crate::operator::requests::{absent_as_none, with_retry};
use crate::operator::runner::ReconcileContext;
use crate::operator::writes::Writer;

const MAX_RUN: Duration = Duration::from_secs(20 * 60);

pub(super) async fn run(worker: &Worker, context: &ReconcileContext, is_held: &AtomicBool) -> Result<(), Error> {
    let (namespace, name) = (&*context.key.namespace, &*context.key.name);
    let api = Api::<Infrastructure>::namespaced(worker.runtime.client.clone(), namespace);
    let is_for_us = |infra: &Infrastructure| {
        worker.options.serves(&infra.spec.provider, infra.spec.class.as_deref())
            && infra.annotation(OPERATION) != Some("wait-for-state")
    };
    let undecoded = seed::undecoded_api(&worker.runtime.client, Some(namespace));
    let Some(decoded) = absent_as_none(with_retry(|| undecoded.get(name)).await)?.map(seed::decode) else {
        return Ok(());
    };
    let known = decoded.as_ref().unwrap_or_else(|unreadable| &unreadable.stand_in);
    if !is_for_us(known) || !worker.hold.admits(known, is_held).await? {
        return Ok(());
    }
    let infra = match decoded {
        Ok(infra) => infra,
        Err(unreadable) => return reporter::unreadable(worker, undecoded, &unreadable).await,
    };
    let cluster = seed::cluster(&worker.runtime.client, &infra).await;
    if cluster.as_ref().is_ok_and(Cluster::shoot_has_failed) {
        tracing::info!("left alone, since the Shoot has failed");
        return Ok(());
    }
    let is_request = infra.annotation(OPERATION) == Some("reconcile");
    let writer = Writer::new(api, &infra);
    let Some(infra) = writer.remove_annotation(&infra, OPERATION, "reconcile").await?.filter(is_for_us) else {
        return Ok(());
    };
    let operation = Operation::of(&infra);
    if !is_due(operation, &infra) {
        return Ok(());
    }
    if cluster.is_ok() && !matches!(operation, Operation::Migrate | Operation::Delete) {
        writer.add_finalizer(&infra, FINALIZER).await?;
    }
    let reporter = Reporter::begin(worker, &writer, &infra, operation, is_request).await?;
    match async { carry_out(worker, context, &reporter, &writer, &infra, cluster?).await }.await {
        Ok(update) => conclude(&reporter, &writer, &infra, update).await,
        Err(error) => {
            reporter.unfinished(&error, wait(context, &error).is_some()).await;
            Err(error)
        }
    }
}

fn is_due(operation: Operation, infra: &Infrastructure) -> bool {
    match operation {
        Operation::Migrate | Operation::Restore => true,
        _ if infra.has_migrated() => false,
        Operation::Delete => infra.finalizers().iter().any(|name| name == FINALIZER),
        Operation::Create | Operation::Reconcile => true,
    }
}

async fn carry_out(
    worker: &Worker,
    context: &ReconcileContext,
    reporter: &Reporter<'_>,
    writer: &Writer<Infrastructure>,
    infra: &Infrastructure,
    cluster: Cluster,
) -> Result<Update, Error> {
    let (client, operation) = (&worker.runtime.client, reporter.recorder.operation);
    let terraformer = worker.options.terraformer_take_over.then(|| Terraformer::of(client, infra));
    let is_forced = operation == Operation::Delete && cluster.forces_deletion();
    let found = match &terraformer {
        _ if is_forced => None,
        Some(terraformer) => terraformer.settled_state().await?,
        // Its pod outlives upstream's controller, and would be a second writer.
        None if Stored::choose(infra.state(), None).is_ok_and(|stored| stored.known().is_ours()) => None,
        None => Terraformer::of(client, infra).check_no_pod_runs().await.map(|()| None)?,
    };
    let terraformer_state = found.as_ref().map(|found| found.tfstate.clone());
    let leaves_something = found.is_some() || matches!(operation, Operation::Migrate | Operation::Delete);
    let update = if is_forced {
        reporter.recorder.journal.warn("the Shoot is force-deleted, so its resources stay in the cloud");
        Update::new()
    } else if operation == Operation::Migrate {
        keep_terraformers_state(writer, infra, terraformer_state.as_deref()).await?;
        Update::new()
    } else {
        let input = seed::input_noting(client, operation, infra.clone(), cluster, &context.secrets).await?;
        let input = Input { terraformer_state, reader: worker.hold.reader().await, ..input };
        let store = Remembering { writer, newest: infra.state().cloned().into() };
        let done = act(worker, context, reporter, &store, &input).await;
        // Also after a failure, which may have made something.
        let is_gone = operation == Operation::Delete && done.is_ok();
        let mirrored =
            mirror(terraformer.as_ref().filter(|_| !is_gone), store.newest.into_inner(), found.as_ref()).await;
        let (done, is_mirrored) = (done?, mirrored?);
        if let Some(value) = infra.annotation(RETURN_TO_TERRAFORM).filter(|_| done.backend == Backend::Terraform) {
            writer.remove_annotation(infra, RETURN_TO_TERRAFORM, value).await?;
        }
        let conditions = super::drift::after_success(infra, &done.drift);
        let update = done
            .status
            .into_iter()
            .chain(conditions.map(|all| ("conditions".into(), serde_json::json!(all))))
            .collect();
        if is_mirrored {
            return Ok(update);
        }
        update
    };
    // Only now is its state safely in ours, or no longer needed.
    if let Some(terraformer) = terraformer.filter(|_| leaves_something) {
        terraformer.remove().await?;
    }
    Ok(update)
}

struct Remembering<'a> {
    writer: &'a Writer<Infrastructure>,
    newest: tokio::sync::Mutex<Option<Value>>,
}

#[async_trait]
impl StateStore for Remembering<'_> {
    async fn save(&self, state: &Value) -> Result<(), SaveError> {
        self.writer.save(state).await?;
        *self.newest.lock().await = Some(state.clone());
        Ok(())
    }
}

/// Copies a Terraform state of ours to where upstream would read it. Says whether the state is one.
async fn mirror(terraformer: Option<&Terraformer>, state: Option<Value>, found: Option<&Found>) -> Result<bool, Error> {
    let (Some(terraformer), Ok(Stored::Terraform(state))) = (terraformer, Stored::choose(state.as_ref(), None)) else {
        return Ok(false);
    };
    let Some(tfstate) = state.to_text() else { return Ok(false) };
    terraformer.keep(&tfstate, found).await.map(|()| true)
}

/// gardenlet has saved the status already, so this is for whoever looks, or asks for the migration again.
async fn keep_terraformers_state(
    writer: &Writer<Infrastructure>,
    infra: &Infrastructure,
    tfstate: Option<&str>,
) -> Result<(), Error> {
    if tfstate.is_some()
        && let stored @ Stored::Terraform(state) = &Stored::choose(infra.state(), tfstate)?
        && !state.is_ours()
    {
        writer.save(&TerraformState::encode(&state.tfstate, &stored.known())).await?;
    }
    Ok(())
}

async fn act(
    worker: &Worker,
    context: &ReconcileContext,
    reporter: &Reporter<'_>,
    store: &dyn StateStore,
    input: &Input,
) -> Result<Done, Error> {
    let stop = worker.runtime.stop.child_token();
    let context = Context { store, journal: &reporter.recorder.journal, stop: &stop, sharing: worker.sharing(context) };
    let act = worker.actuator.act(input, context);
    let mut act = std::pin::pin!(reporter.showing_progress(act));
    if let Ok(result) = tokio::time::timeout(MAX_RUN, &mut act).await {
        return result;
    }
    // Stopped like a shutdown, so that what is under way is still recorded.
    stop.cancel();
    act.await.map_err(|_| Error::TimedOut(MAX_RUN))
}

async fn conclude(
    reporter: &Reporter<'_>,
    writer: &Writer<Infrastructure>,
    infra: &Infrastructure,
    update: Update,
) -> Result<(), Error> {
    if reporter.recorder.operation == Operation::Restore {
        writer.remove_annotation(infra, OPERATION, "restore").await?;
    }
    reporter.succeeded(update).await?;
    if matches!(reporter.recorder.operation, Operation::Migrate | Operation::Delete) {
        writer.remove_finalizer(infra, FINALIZER).await?;
    }
    if reporter.recorder.operation == Operation::Migrate {
        writer.remove_annotation(infra, OPERATION, "migrate").await?;
    }
    Ok(())
}
