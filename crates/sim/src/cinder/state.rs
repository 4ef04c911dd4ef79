//! What Cinder holds.

use serde::{Deserialize, Serialize};

use crate::quota_sets::QuotaSets;
use crate::table::Table;
use crate::transitions::Transitions;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cinder {
    pub(super) volumes: Table,
    pub(super) snapshots: Table,
    pub(super) quotas: QuotaSets,
    /// The volumes that are being created or deleted.
    pub(super) transitions: Transitions,
}
