//! Whether a host's waits are over, checked with few requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::report::Report;
use super::sysinv::{self, Host, Sysinv, System};
use super::wait::Wait;
use crate::openstack::Error;

/// How often a host with nothing to do is asked for its state.
pub const AT_REST: Duration = Duration::from_secs(120);

/// The end of a pass that need not be repeated yet. It spares the some 30 requests of an inventory.
#[derive(Debug, Clone)]
pub struct Monitor {
    /// Of the host's record, and of all that the pass read in Kubernetes.
    pub digest: u64,
    pub waits: Vec<Wait>,
    pub report: Report,
    pub since: Instant,
}

impl Monitor {
    /// Whether any of its waits is over.
    pub async fn is_due(&self, sysinv: &Sysinv, host: &Host, hosts: &Arc<[Host]>) -> Result<bool, Error> {
        for wait in &self.waits {
            let (mut system, mut partitions) = (System { hosts: hosts.clone(), ..System::default() }, Vec::new());
            match wait {
                Wait::CephCluster(_) | Wait::DeploymentModel | Wait::StorageTier(_) => {
                    system.clusters = sysinv::read_clusters(sysinv).await?;
                }
                Wait::CephMonitors => system.monitors = sysinv::read_monitors(sysinv).await?,
                Wait::Partitions => partitions = sysinv::read_partitions(sysinv, host).await?,
                _ => {}
            }
            if wait.is_over(host, &system, &partitions).unwrap_or(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
