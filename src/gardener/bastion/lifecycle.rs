//! Gardener's extension contract for a Bastion: the request, the finalizer and the status.

use std::sync::Arc;

use serde_json::{Value, json};

use super::input::{Context, Input};
use super::preview::{FORCED, is_forced};
use super::{build, teardown};
use crate::gardener::api::Bastion;
use crate::gardener::api::annotation::OPERATION;
use crate::gardener::error::Error;
use crate::gardener::health;
use crate::gardener::status::{Operation, Update};
use crate::openstack::Intents;
use crate::operator::objects::Object;
use crate::resources::{self, COME_BACK_IN};

pub const FINALIZER: &str = "extensions.gardener.cloud/bastion";
/// The creates whose outcome is not known yet.
pub const PENDING_CREATES: &str = "rootstock.extensions.gardener.cloud/pending-creates";
const SUBJECT: &str = "bastion";

/// A Bastion never moves to another seed.
pub fn operation(bastion: &Bastion) -> Operation {
    match bastion.last_operation() {
        _ if bastion.is_deleting() => Operation::Delete,
        Some(last) if last.succeeded() || last.operation != Operation::Create.name() => Operation::Reconcile,
        _ => Operation::Create,
    }
}

/// One pass, which leaves `bastion` as it is stored. A wait is told as an error unless it `may_wait`.
pub async fn run(cx: Context<'_>, bastion: &mut Bastion, may_wait: impl Fn() -> bool) -> Result<(), Error> {
    let is_request = bastion.annotation(OPERATION) == Some("reconcile");
    let without_request = |bastion: &Bastion| {
        let is_asked = bastion.annotation(OPERATION) == Some("reconcile");
        is_asked.then(|| json!({"metadata": {"annotations": {OPERATION: null}}}))
    };
    if !cx.objects.edit(bastion, without_request).await? {
        return Ok(());
    }
    if !bastion.is_deleting() {
        cx.objects.add_finalizer(bastion, FINALIZER).await?;
    } else if !bastion.has_finalizer(FINALIZER) {
        return Ok(());
    }
    // The spec that is worked on, whatever later writes bring back.
    let (seen, operation) = (bastion.clone(), operation(bastion));
    let (generation, doing) = (seen.metadata.generation, operation.doing_to(SUBJECT));
    let mut begun = operation.processing(1, &doing);
    begun.extend(is_request.then(|| ("lastError".into(), Value::Null)));
    write(cx, bastion, begun).await?;
    let result = act(cx, &seen).await;
    let status = json!(seen.status);
    let update = match &result {
        Ok(address) => {
            let mut update = operation.succeeded_on(SUBJECT, generation);
            update.extend(health::after_success(&status));
            update.insert("ingress".into(), json!(address.as_ref().map(|ip| json!({"ip": ip}))));
            update
        }
        Err(error) if error.waiting().is_some() && may_wait() => operation.processing(50, &format!("{doing}: {error}")),
        Err(error) => {
            let mut update = operation.failed_on(SUBJECT, generation, 50, error);
            update.extend(health::after_failure(&status, error));
            update
        }
    };
    let written = write(cx, bastion, update).await;
    result.and(written)?;
    if operation == Operation::Delete {
        cx.objects.remove_finalizer(bastion, FINALIZER).await?;
    }
    Ok(())
}

async fn write(cx: Context<'_>, bastion: &mut Bastion, update: Update) -> Result<(), Error> {
    let mut status = json!(bastion.status).as_object().cloned().unwrap_or_default();
    status.extend(update);
    // A merge drops the nulls.
    let mut whole = json!({});
    json_patch::merge(&mut whole, &status.into());
    Ok(cx.objects.set_status(bastion, &whole).await?)
}

/// Each create is noted on the object before it is sent, so that a deletion waits for one that may yet land.
async fn act(cx: Context<'_>, bastion: &Bastion) -> Result<Option<String>, Error> {
    if is_forced(bastion) {
        cx.journal.warn(FORCED);
        return Ok(None);
    }
    let (mut input, intents) = (Input::read(cx, bastion).await?, Arc::<Intents>::default());
    input.scope.cloud = input.scope.cloud.with_intents(intents.clone());
    intents.load(bastion.annotation(PENDING_CREATES));
    let stored = tokio::sync::Mutex::new(bastion.clone());
    let save = async || {
        let is_there = cx.objects.annotate(&mut *stored.lock().await, PENDING_CREATES, intents.encode()).await?;
        is_there.then_some(()).ok_or_else(|| Error::Operator("the Bastion is gone".into()))
    };
    let result = if bastion.is_deleting() {
        let awaited = intents.awaited().map(|reason| resources::Error::Waiting { reason, delay: COME_BACK_IN });
        teardown::run(&input, cx.journal).await.and(awaited.map_or(Ok(None), |waiting| Err(waiting.into())))
    } else {
        intents.recording(Box::pin(build::run(cx, bastion, &input)), &save).await.map(Some)
    };
    let saved = save().await;
    result.and_then(|address| saved.map(|()| address))
}
