//! What Octavia holds.

use serde::{Deserialize, Serialize};

use crate::table::Table;
use crate::transitions::Transitions;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Octavia {
    pub(super) load_balancers: Table,
    pub(super) listeners: Table,
    pub(super) pools: Table,
    pub(super) monitors: Table,
    pub(super) members: Table,
    /// The load balancers that are pending.
    pub(super) transitions: Transitions,
}
