//! The state during a run: changed by concurrent tasks, and saved as soon as it changes.

use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

use super::Job;
use crate::gardener::Backend;
use crate::gardener::error::Error;
use crate::gardener::state::{FlowState, Key, SaveError, TerraformState, terraform};
use crate::terraform::State;

pub struct StateWriter<'a> {
    job: &'a Job<'a>,
    current: Mutex<Pending>,
    /// Held while saving, so that an older state never lands after a newer one.
    saved: tokio::sync::Mutex<Option<Value>>,
}

struct Pending {
    /// Both backends keep this. On flow it is the whole state.
    record: FlowState,
    tfstate: State,
    /// During a switch it stays the old backend's until the new one has succeeded.
    format: Backend,
}

impl<'a> StateWriter<'a> {
    pub fn open(job: &'a Job<'a>) -> Self {
        let format = job.stored.backend().unwrap_or(job.backend);
        let pending_state = Pending { record: job.known.clone(), tfstate: job.stored.tfstate(), format };
        Self { job, current: pending_state.into(), saved: job.input.infra.state().cloned().into() }
    }

    pub fn known(&self) -> FlowState {
        self.pending_state().record.clone()
    }

    pub fn tfstate(&self) -> State {
        self.pending_state().tfstate.clone()
    }

    pub async fn record(&self, change: impl FnOnce(&mut FlowState)) -> Result<(), SaveError> {
        change(&mut self.pending_state().record);
        self.flush().await
    }

    /// Takes in what Terraform has written. The next save includes it.
    pub fn take_tfstate(&self, tfstate: State) {
        let mut pending_state = self.pending_state();
        terraform::copy_ids(&tfstate, &mut pending_state.record);
        pending_state.tfstate = tfstate;
    }

    /// Ends a successful reconcile. This is the one write that switches the backend.
    pub async fn close(&self) -> Result<(), SaveError> {
        self.pending_state().format = self.job.backend;
        self.flush().await
    }

    /// Runs `work`, and saves each of its creates as pending before it is sent.
    pub async fn recording_creates<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let result = self.job.scope.cloud.intents().recording(Box::pin(work), || self.flush()).await;
        // A create that was refused is pending no more. If this fails, time ends it.
        if result.is_err() && self.saved.lock().await.as_ref() != self.job.input.infra.state() {
            let _ = self.flush().await;
        }
        result
    }

    /// Succeeds only once all that has to be saved has been.
    pub async fn flush(&self) -> Result<(), SaveError> {
        let mut saved = self.saved.lock().await;
        let has_saved = saved.as_ref() != self.job.input.infra.state();
        if let Some(state) = self.encode(has_saved).filter(|state| saved.as_ref() != Some(state)) {
            self.job.store.save(&state).await?;
            *saved = Some(state);
        }
        Ok(())
    }

    /// `None` while a switch has made nothing that the old state would have to know.
    fn encode(&self, has_saved: bool) -> Option<Value> {
        let Pending { record, tfstate, format } = &mut *self.pending_state();
        let pending = self.job.scope.cloud.intents().encode();
        record.set(Key::PENDING_CREATES, pending.as_deref());
        let is_new = |id| !self.job.known.own_ids().any(|known| known == id);
        let has_news = has_saved || pending.is_some() || record.own_ids().any(is_new);
        if self.job.is_switch() && *format != self.job.backend && !has_news {
            return None;
        }
        Some(match format {
            Backend::Flow if self.job.input.reader.needs_old_state_kind(self.job.input.infra.state()) => {
                record.encode_as("FlowState")
            }
            Backend::Flow => record.encode(),
            Backend::Terraform => TerraformState::encode(tfstate, record),
        })
    }

    fn pending_state(&self) -> MutexGuard<'_, Pending> {
        self.current.lock()
    }
}
