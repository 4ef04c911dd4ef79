//! Fitting a profile's ports to those that the host has now.

use super::links::{self, Kind, Link};
use crate::starlingx::api::{Common, items};
use crate::starlingx::plan::{Facts, Plan};
use crate::starlingx::profile::capture_interfaces;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

/// What the manifests say of it.
pub fn stated<'a>(link: &Link, facts: Facts<'a>) -> Option<&'a Common> {
    let all = facts.stated.interfaces.as_ref().filter(|_| facts.switches.is_on(Part::Interface));
    all?.all().find(|it| it.name == link.name())
}

/// The profile's interfaces, less ports that only the defaults remember, and with ports that neither knows.
pub fn wanted(facts: Facts, rows: &[Interface], plan: &mut Plan) -> Vec<Link> {
    let now = capture_interfaces(facts.inventory, facts.system);
    let own = facts.profile.interfaces.as_ref().filter(|_| facts.switches.is_on(Part::Interface));
    let mut all = links::links(own.unwrap_or(&now));
    follow_renamed(facts, rows, &mut all);
    all.retain(|link| {
        let Kind::Port(port) = &link.kind else { return true };
        let is_there = rows.iter().any(|row| facts.inventory.port_of(row) == Some(port));
        // Only the bootstrapped controller has `lo`, so a shared profile may clear it on a host that lacks it.
        let is_needed = stated(link, facts).is_some() && !(port == "lo" && link.class() == "none");
        plan.block_if(is_needed && !is_there, format!("interface {:?}: the host has no port {port:?}", link.name()));
        is_there
    });
    for mut link in links::links(&now) {
        let Kind::Port(port) = link.kind.clone() else { continue };
        if all.iter().all(|it| it.kind != link.kind) {
            let name = if all.iter().any(|it| it.name() == link.name()) { port } else { link.common.name };
            link.common = Common { name, platform_networks: None, data_networks: None, ..link.common };
            all.push(link);
        }
    }
    all
}

/// A new kernel may give a port another name. The defaults still know its interface by its UUID.
fn follow_renamed(facts: Facts, rows: &[Interface], all: &mut [Link]) {
    for at in 0..all.len() {
        let Kind::Port(old) = all[at].kind.clone() else { continue };
        let Some(row) = rows.iter().find(|row| Some(&row.uuid) == all[at].common.uuid.as_ref()) else { continue };
        let Some(new) = facts.inventory.port_of(row) else { continue };
        let is_gone = rows.iter().all(|it| facts.inventory.port_of(it) != Some(&old));
        if !is_gone || all.iter().any(|it| it.kind == Kind::Port(new.into())) {
            continue;
        }
        all[at].kind = Kind::Port(new.into());
        // sysinv has renamed an interface that bore its port's name, and that is no difference.
        let is_addressed = items(&facts.profile.addresses).iter().any(|it| it.interface == old)
            || items(&facts.profile.routes).iter().any(|it| it.interface == old);
        if all[at].name() == old && row.ifname == new && !is_addressed {
            all[at].common.name = new.into();
            all.iter_mut().flat_map(|it| &mut it.lowers).filter(|it| **it == old).for_each(|it| *it = new.into());
        }
    }
}
