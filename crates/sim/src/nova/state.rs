//! What Nova holds.

use serde::{Deserialize, Serialize};

use crate::quota_sets::QuotaSets;
use crate::table::Table;
use crate::transitions::Transitions;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Nova {
    pub(super) key_pairs: Table,
    pub(super) servers: Table,
    pub(super) server_groups: Table,
    pub(super) quotas: QuotaSets,
    /// The servers that have a task.
    pub(super) transitions: Transitions,
}
