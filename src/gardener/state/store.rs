//! Where a state is saved.

use async_trait::async_trait;
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
#[error("the state could not be saved, so nothing more is made: {0}")]
pub struct SaveError(pub String);

/// `status.state` in a cluster, a file in a standalone run.
#[async_trait]
pub trait StateStore: Sync {
    /// Replaces the whole state.
    async fn save(&self, state: &Value) -> Result<(), SaveError>;
}
