//! Which other hosts a host is waiting for, for a run that works on several and has to know when to give up.

use super::context::Memory;
use super::wait::Wait;

/// In the order in which a system's hosts come up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Controller,
    Storage,
    Worker,
}

impl Role {
    /// sysinv ties names to personalities, so this is known even where the profile is not.
    pub fn of(hostname: &str) -> Self {
        match hostname {
            "controller-0" | "controller-1" => Self::Controller,
            name if name.starts_with("storage") => Self::Storage,
            _ => Self::Worker,
        }
    }
}

impl Memory {
    /// Whether its last pass ended in waits that only a person can end, or one of these hosts by coming up.
    pub fn waits_only_for(&self, hosts: &[&str]) -> bool {
        let is_theirs = |wait: &Wait| wait.needs_a_person() || hosts.iter().any(|host| is_for(wait, host));
        let waits = self.monitor().as_ref().map(|it| it.waits.clone()).unwrap_or_default();
        // No inventory comes while the host may not be added.
        let causes: Vec<_> = waits.iter().filter(|wait| **wait != Wait::Inventory).collect();
        causes.iter().any(|wait| !wait.needs_a_person()) && causes.into_iter().all(is_theirs)
    }
}

fn is_for(wait: &Wait, host: &str) -> bool {
    match wait {
        Wait::Controllers(_) => Role::of(host) == Role::Controller,
        Wait::StorageHosts(_) => Role::of(host) == Role::Storage,
        Wait::DeploymentModel => Role::of(host) != Role::Controller,
        Wait::CephMonitors => true,
        Wait::HostNamed(name) => name == host,
        _ => false,
    }
}
