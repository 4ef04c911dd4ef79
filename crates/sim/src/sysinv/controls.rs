//! What is done to a StarlingX system from outside its API.

use std::time::Duration;

use super::inventory::{Chore, System};
use super::wire::{mac_of, missing};
use crate::blueprint::Blueprint;
use crate::reply::Outcome;
use crate::{Error, Sim, seed};

impl Sim {
    /// Gives a region a freshly bootstrapped system, unless it has one. The region is created if it is new.
    pub fn bootstrap_starlingx(&self, region: &str, blueprint: Blueprint) -> Result<(), Error> {
        self.ensure(&format!("StarlingX system {:?}", blueprint.name), |cloud| {
            if cloud.regions.get(region).is_none_or(|region| region.starlingx.is_none()) {
                let system = System::bootstrap(&blueprint)?;
                seed::region(cloud, region)?;
                cloud.regions.entry(region.into()).or_default().starlingx = Some(system);
            }
            Ok(())
        })
    }
}

/// The outside world, as tests play it.
impl Sim {
    /// While a system is held, only [`Self::settle_starlingx`] finishes its transitions.
    pub fn hold_starlingx(&self, region: &str, is_held: bool) -> Result<(), Error> {
        self.with_system(region, "the hold on transitions", |system| {
            system.is_held = is_held;
            Ok(())
        })
    }

    /// Finishes every transition that is under way.
    pub fn settle_starlingx(&self, region: &str) -> Result<(), Error> {
        self.with_system(region, "the end of all transitions", |system| {
            system.finish_older_than(Duration::ZERO);
            Ok(())
        })
    }

    /// Starts a chore, in place of any other, or ends it.
    pub fn occupy_starlingx(&self, region: &str, chore: Option<Chore>) -> Result<(), Error> {
        self.with_system(region, "the platform's chore", |system| {
            system.chore = chore;
            Ok(())
        })
    }

    /// Switches on a dark machine of the blueprint, which then has a nameless record.
    pub fn discover_machine(&self, region: &str, mac: &str) -> Result<(), Error> {
        self.with_system(region, &format!("machine {mac:?}"), |system| {
            let mac = mac_of(mac)?;
            let machine = system.machines.iter().find(|it| it.mac == mac).cloned();
            let machine = machine.ok_or_else(|| missing("machine", &mac))?;
            refuse_if!(system.hosts.iter().any(|host| host.machine == mac), "it has a record already");
            system.discover(&machine);
            Ok(())
        })
    }

    /// Puts a host in an availability such as `degraded`, `failed` or `offline`, and ends the action under way.
    pub fn set_host_availability(&self, region: &str, host: &str, availability: &str) -> Result<(), Error> {
        self.with_system(region, &format!("host {host:?} as {availability}"), |system| {
            let at = system.find_host(host)?;
            system.hosts[at].force(availability);
            Ok(())
        })
    }

    /// The password that a host's BMC was last sent, which neither the API nor the data file shows.
    pub fn bmc_password(&self, region: &str, host: &str) -> Option<String> {
        let state = self.server.state();
        let system = state.cloud.regions.get(region)?.starlingx.as_ref()?;
        system.hosts[system.find_host(host).ok()?].bmc_password.clone()
    }

    fn with_system(
        &self,
        region: &str,
        what: &str,
        change: impl FnOnce(&mut System) -> Outcome<()>,
    ) -> Result<(), Error> {
        let transition = self.server.state().options.transition;
        self.ensure(what, |cloud| {
            let system = cloud.regions.get_mut(region).and_then(|region| region.starlingx.as_mut());
            let system = system.ok_or_else(|| missing("StarlingX system in the region", region))?;
            system.settle(transition);
            change(system)
        })
    }
}
