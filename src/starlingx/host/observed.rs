//! Reading all that a plan is made from, and making it. Nothing here writes.

use std::sync::Arc;

use super::stop_rule::scope;
use super::{finding, has_been_in_sync, networks, system_wait};
use crate::operator::objects::Object;
use crate::starlingx::api::Host;
use crate::starlingx::bmc_login::BmcLogin;
use crate::starlingx::context::Context;
use crate::starlingx::peers::Role;
use crate::starlingx::plan::platform_networks::{self, Networks, Standing};
use crate::starlingx::plan::{self, Facts, Plan, Step};
use crate::starlingx::profile::{Composite, Defaults, Desired, capture};
use crate::starlingx::report::Report;
use crate::starlingx::switches::{Part, Switches};
use crate::starlingx::sysinv::{self, Inventory, Sysinv, System};

/// What Kubernetes says of a host, and the way to its system.
pub struct Brief<'a> {
    pub composite: Composite,
    pub login: Option<BmcLogin>,
    pub sysinv: Sysinv,
    pub networks: Networks,
    switches: &'a Switches,
    may_send_password: bool,
}

pub struct Observed {
    pub plan: Plan,
    /// The text for `status.defaults`, if it is to change.
    pub defaults: Option<String>,
    /// If not, the plan goes only as far as the host's installation.
    pub has_inventory: bool,
    /// Of the PlatformNetworks and AddressPools, in the active controller's pass.
    pub standings: Vec<Standing>,
}

impl<'a> Brief<'a> {
    pub async fn read(cx: &Context, host: &Host, switches: &'a Switches) -> Result<Self, Report> {
        let composite = Composite::of(&cx.objects, host).await?;
        let login = if switches.is_on(Part::Bmc) { BmcLogin::read(cx, host, &composite.profile).await? } else { None };
        let sysinv = sysinv::connect(cx, host.home()).await?;
        let may_send_password = sysinv.is_encrypted() || !switches.requires_https.unwrap_or(cx.settings.requires_https);
        let networks = networks::read(&cx.objects, host).await?;
        Ok(Self { composite, login, sysinv, networks, switches, may_send_password })
    }

    /// A new password is no change of the host's configuration, and the old one may have stopped working.
    /// Nor is a change to the system's networks.
    pub fn is_always_allowed(&self, step: &Step) -> bool {
        step.is_for_a_platform_network()
            || (step.is_only_a_login() && self.login.as_ref().is_some_and(|login| login.is_rotated))
    }

    /// The host's record as it is now, and the system's hosts. For a worker, those may be a few seconds old.
    pub async fn read_hosts(&self, cx: &Context, host: &Host) -> Result<(sysinv::Host, Arc<[sysinv::Host]>), Report> {
        if self.is_plain_worker(host) {
            let since = *cx.memory.fresh_since.lock();
            let (all, is_old) = cx.settings.cache(host.home()).hosts(&self.sysinv, since).await?;
            let listed = self.find(host, &all)?;
            if !is_old || listed.uuid.is_empty() {
                return Ok((listed, all));
            }
            let is_still_its = |now: &sysinv::Host| [&*listed.hostname, host.own_name()].contains(&&*now.hostname);
            if let Some(now) = sysinv::read_host(&self.sysinv, &listed.uuid).await?.filter(is_still_its) {
                return Ok((now, all));
            }
        }
        let all = sysinv::read_hosts(&self.sysinv).await?;
        Ok((self.find(host, &all)?, all))
    }

    pub async fn read_system(&self, cx: &Context, host: &Host, all: Arc<[sysinv::Host]>) -> Result<System, Report> {
        let since = *cx.memory.fresh_since.lock();
        Ok(match self.is_plain_worker(host) {
            true => cx.settings.cache(host.home()).system(&self.sysinv, all, since).await?,
            false => System::read(&self.sysinv, all).await?,
        })
    }

    /// Its own changes alter nothing that the hosts share.
    fn is_plain_worker(&self, host: &Host) -> bool {
        let storage = self.composite.profile.storage.as_ref();
        Role::of(host.own_name()) == Role::Worker && storage.is_none_or(|storage| storage.monitor.is_none())
    }

    /// A record that is empty stands for none.
    fn find(&self, host: &Host, all: &[sysinv::Host]) -> Result<sysinv::Host, Report> {
        Ok(finding::find(host, &self.composite.profile, all).map_err(Report::refused)?.cloned().unwrap_or_default())
    }

    pub async fn observe(
        &self,
        cx: &Context,
        host: &Host,
        record: &sysinv::Host,
        system: &System,
    ) -> Result<Observed, Report> {
        let defaults = saved_defaults(host, record)?;
        let mut system = system.clone();
        let has_networks = record.is_active_controller() && !self.networks.networks.is_empty();
        if has_networks {
            system.pool_assignments = sysinv::read_pool_assignments(&self.sysinv).await?;
        }
        let networks = has_networks.then(|| platform_networks::plan(&self.networks, &system));
        let system = networks.as_ref().map_or(&system, |networks| &networks.system);
        let has_inventory = record.is_inventoried() && (defaults.is_some() || record.availability != "offline");
        let mut observed = if has_inventory && record.hostname == host.own_name() {
            self.compare(host, defaults, &Inventory::read(&self.sysinv, record).await?, system)?
        } else {
            self.enrol(host, record, system)
        };
        if let Some(networks) = &networks {
            observed.plan.steps.splice(..0, networks.plan.steps.iter().cloned());
            observed.plan.warnings.extend_from_slice(&networks.plan.warnings);
            observed.standings.clone_from(&networks.standings);
        }
        if !has_been_in_sync(host)
            && !observed.plan.is_empty()
            && let Some(wait) = system_wait::wait(&cx.objects, host, system).await?
        {
            observed.plan.steps.iter_mut().for_each(|step| step.waits_for = Some(wait.clone()));
        }
        observed.plan.warnings.extend(scope_warning(host));
        Ok(observed)
    }

    /// For a host with no inventory, what is likely to follow its plan.
    pub fn outline(&self, host: &Host, system: &System) -> Plan {
        plan::outline(self.facts(host, &Inventory::default(), system))
    }

    fn facts(&'a self, host: &'a Host, inventory: &'a Inventory, system: &'a System) -> Facts<'a> {
        Facts {
            name: host.own_name(),
            profile: &self.composite.profile,
            stated: &self.composite.profile,
            inventory,
            system,
            switches: self.switches,
            login: self.login.as_ref(),
            may_send_password: self.may_send_password,
            may_lock: scope(host) != "principal",
        }
    }

    fn compare(
        &self,
        host: &Host,
        saved: Option<Defaults>,
        inventory: &Inventory,
        system: &System,
    ) -> Result<Observed, Report> {
        let defaults = saved.unwrap_or_else(|| Defaults::new(capture(inventory, system)));
        let Desired { profile, stated } =
            &Desired::new(&self.composite, &defaults.profile, inventory).map_err(Report::invalid)?;
        let plan = plan::plan(Facts { profile, stated, ..self.facts(host, inventory, system) });
        let defaults = match plan.is_empty() {
            true => defaults.text_in_sync(stated, &capture(inventory, system)).map_err(Report::invalid)?,
            false => defaults.first_text(),
        };
        Ok(Observed { plan, defaults, has_inventory: true, standings: Vec::new() })
    }

    fn enrol(&self, host: &Host, record: &sysinv::Host, system: &System) -> Observed {
        let inventory = Inventory { host: record.clone(), ..Inventory::default() };
        let mut plan = plan::enrol(self.facts(host, &inventory, system));
        plan.warnings.extend(finding::asset_tag_warning(host, &system.hosts).filter(|_| record.uuid.is_empty()));
        Observed { plan, defaults: None, has_inventory: false, standings: Vec::new() }
    }
}

/// Those of another server, which this Host once meant, do not count.
fn saved_defaults(host: &Host, record: &sysinv::Host) -> Result<Option<Defaults>, Report> {
    let status = host.status.as_ref().filter(|status| status.id.as_ref() == Some(&record.uuid));
    let Some(text) = status.and_then(|status| status.defaults.as_ref()).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let remedy = "remove it, and the host's present settings become its defaults";
    let read = Defaults::read(text);
    read.map(Some).map_err(|error| Report::invalid(format!("status.defaults cannot be read: {error}; {remedy}")))
}

fn scope_warning(host: &Host) -> Option<String> {
    let text = "deploymentScope is principal, so Rootstock neither locks nor unlocks the host, and it starts no strategy in the VIM";
    (scope(host) == "principal").then(|| text.into())
}
