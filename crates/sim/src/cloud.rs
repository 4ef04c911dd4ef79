//! All that the cloud holds, and the way from a call to the service that answers it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::call::Call;
use super::cinder::{self, Cinder};
use super::glance::{self, Glance};
use super::keystone::{Keystone, Listed};
use super::manila::{self, Manila};
use super::neutron::{self, Neutron};
use super::nova::{self, Nova, Peers};
use super::octavia::{self, Octavia};
use super::reply::{Outcome, Refusal, Reply};
use super::service::Target;
use super::sysinv::System;
use super::{Options, Service};

#[derive(Default, Serialize, Deserialize)]
pub struct Cloud {
    pub keystone: Keystone,
    pub regions: BTreeMap<String, Region>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Region {
    pub neutron: Neutron,
    nova: Nova,
    manila: Manila,
    pub octavia: Octavia,
    pub glance: Glance,
    pub cinder: Cinder,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starlingx: Option<System>,
}

impl Region {
    /// Finishes the slow changes that are due.
    pub fn settle(&mut self, options: &Options) {
        self.neutron.settle(options.transition);
        self.octavia.settle(&mut self.neutron, options.transition);
        self.cinder.settle(options.transition);
        self.with_nova(|nova, peers| nova.settle(peers, options.transition));
    }

    pub fn with_nova<T>(&mut self, work: impl FnOnce(&mut Nova, &mut Peers) -> T) -> T {
        work(&mut self.nova, &mut Peers { neutron: &mut self.neutron, cinder: &mut self.cinder, glance: &self.glance })
    }
}

impl Cloud {
    pub fn answer(&mut self, target: &Target, call: &Call) -> Outcome {
        let options = call.options;
        if let Some(versions) = versions(target.service, call) {
            return Ok(versions);
        }
        if target.service == Service::Keystone {
            let regions: Vec<_> =
                self.regions.iter().map(|(name, it)| Listed { name, has_starlingx: it.starlingx.is_some() }).collect();
            return self.keystone.answer(call, &regions, options);
        }
        let caller = self.keystone.caller(call, options.token_lifetime)?;
        let region = self.regions.get_mut(&target.region).ok_or_else(Refusal::no_such_path)?;
        if caller.project.is_empty() {
            return Err(Refusal::new(403, "The token is not scoped to a project."));
        }
        region.settle(options);
        match target.service {
            Service::Neutron => region.neutron.answer(call, &caller),
            Service::Nova => region.with_nova(|nova, peers| nova.answer(peers, call, &caller)),
            Service::Glance => region.glance.answer(call, &caller),
            Service::Cinder => region.cinder.answer(&region.glance, call, &caller),
            Service::Manila => region.manila.answer(call, &caller),
            Service::Octavia => region.octavia.answer(&mut region.neutron, call, &caller),
            Service::Sysinv => region.starlingx.as_mut().ok_or_else(Refusal::no_such_path)?.answer(call),
            Service::Keystone => Err(Refusal::no_such_path()),
        }
    }

    /// Whether the service is down with a rebooting StarlingX controller, once what is due is finished.
    pub fn is_away(&mut self, target: &Target, options: &Options) -> bool {
        let system = match target.service {
            Service::Sysinv => self.regions.get_mut(&target.region).and_then(|region| region.starlingx.as_mut()),
            Service::Keystone => self.only_system(),
            _ => None,
        };
        system.is_some_and(|system| {
            system.settle(options.transition);
            system.is_rebooting()
        })
    }

    /// Keystone runs on a system's controller, unless several systems share it.
    fn only_system(&mut self) -> Option<&mut System> {
        let mut systems = self.regions.values_mut().filter_map(|region| region.starlingx.as_mut());
        systems.next().filter(|_| systems.next().is_none())
    }
}

/// Version discovery, which needs no token.
fn versions(service: Service, call: &Call) -> Option<Reply> {
    match service {
        _ if call.method != "GET" => None,
        Service::Keystone => super::keystone::versions(call),
        Service::Neutron => neutron::versions(call),
        Service::Nova => nova::versions(call),
        Service::Glance => glance::versions(call),
        Service::Cinder => cinder::versions(call),
        Service::Manila => manila::versions(call),
        Service::Octavia => octavia::versions(call),
        Service::Sysinv => None,
    }
}
