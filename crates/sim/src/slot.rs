//! Stores an image's data once its transfer has ended.

use std::sync::Arc;

use parking_lot::Mutex;

use super::glance::Content;
use super::reply::{Outcome, Refusal};
use super::state::State;

/// An image that waits for its data. A client that hangs up drops it, which queues the image again.
pub struct Slot {
    state: Arc<Mutex<State>>,
    region: String,
    /// Taken once the slot is filled.
    image: Option<String>,
}

impl Slot {
    pub fn new(state: &Arc<Mutex<State>>, region: &str, image: String) -> Self {
        Self { state: state.clone(), region: region.into(), image: Some(image) }
    }

    /// `None` is a transfer that broke off.
    pub fn fill(mut self, content: Option<Content>) -> Outcome<()> {
        let mut state = self.state.lock();
        let region = state.cloud.regions.get_mut(&self.region).ok_or_else(Refusal::no_such_path)?;
        let outcome = region.glance.complete(&self.image.take().unwrap_or_default(), content);
        state.save().map_err(|error| Refusal::new(500, error.to_string()))?;
        outcome
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let Some(image) = &self.image else { return };
        if let Some(region) = self.state.lock().cloud.regions.get_mut(&self.region) {
            region.glance.abandon(image);
        }
    }
}
