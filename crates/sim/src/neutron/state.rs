//! What Neutron holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::table::Table;
use crate::transitions::Transitions;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Neutron {
    pub networks: Table,
    pub subnets: Table,
    pub subnet_pools: Table,
    pub(super) routers: Table,
    pub(super) ports: Table,
    pub(super) floating_ips: Table,
    pub security_groups: Table,
    pub(super) rules: Table,
    pub(super) trunks: Table,
    /// The trunk of each port that is a subport.
    pub(super) subports: BTreeMap<String, String>,
    /// The limits that were set, by project and then by resource.
    pub(super) quotas: BTreeMap<String, BTreeMap<String, i64>>,
    /// The router ports and floating IPs whose status is yet to follow a change.
    pub(super) transitions: Transitions,
}
