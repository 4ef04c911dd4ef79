//! What the planner is given.

use crate::starlingx::api::Profile;
use crate::starlingx::bmc_login::BmcLogin;
use crate::starlingx::switches::Switches;
use crate::starlingx::sysinv::{Host, Inventory, System};
use crate::starlingx::wait::Wait;

/// All that a plan is made from.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub name: &'a str,
    /// The manifests over the captured defaults.
    pub profile: &'a Profile,
    /// The manifests alone.
    pub stated: &'a Profile,
    pub inventory: &'a Inventory,
    pub system: &'a System,
    pub switches: &'a Switches,
    pub login: Option<&'a BmcLogin>,
    pub may_send_password: bool,
    /// Or unlock. In the scope `principal` both are a strategy's business.
    pub may_lock: bool,
}

impl Facts<'_> {
    pub(super) fn host(&self) -> &Host {
        &self.inventory.host
    }

    pub(super) fn is_worker(&self) -> bool {
        self.host().has_subfunction("worker")
    }

    /// The first of these that is not over.
    pub(super) fn first_wait(&self, waits: impl IntoIterator<Item = Wait>) -> Option<Wait> {
        waits.into_iter().find(|wait| wait.is_over(self.host(), self.system, &self.inventory.partitions) != Some(true))
    }
}
