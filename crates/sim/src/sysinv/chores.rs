//! Work of the platform's own, during which sysinv refuses to lock or unlock.

use super::inventory::{Chore, Host, System};
use crate::reply::Outcome;

impl System {
    pub(super) fn is_busy_with(&self, chore: Chore) -> bool {
        self.chore == Some(chore)
    }

    pub(super) fn check_chore_allows_lock(&self, host: &Host) -> Outcome<()> {
        let name = host.name();
        refuse_if!(self.is_busy_with(Chore::Backup), "{name} cannot be locked with a backup in progress.");
        let has_replicas = self.classic_ceph().is_some() && !self.is_simplex() && !host.stors.is_empty();
        refuse_if!(
            has_replicas && self.is_busy_with(Chore::CephRecovery),
            "The OSDs of {name} are recovering. Retry afterwards."
        );
        Ok(())
    }

    pub(super) fn check_chore_allows_unlock(&self, host: &Host) -> Outcome<()> {
        refuse_if!(self.is_busy_with(Chore::Application), "An application is being applied. Try again later.");
        let needs_backend = host.is("controller") && self.classic_ceph().is_some();
        refuse_if!(
            needs_backend && self.is_busy_with(Chore::Backend),
            "Ceph is configuring, and a controller needs every backend configured."
        );
        Ok(())
    }
}
