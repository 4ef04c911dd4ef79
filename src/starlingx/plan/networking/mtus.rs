//! The MTU that each interface is to have, where the profile leaves it open or sysinv has the last word.

use super::links::{DEFAULT_MTU, Link};
use super::ports::stated;
use crate::starlingx::plan::{Facts, Plan};

/// The links come lowest first.
pub fn settle(links: &mut [Link], facts: Facts, plan: &mut Plan) {
    for link in links.iter_mut() {
        let follows = is_imposed(link, facts) && given(link, facts).is_none();
        link.mtu = link.common.mtu.filter(|_| !follows).or(now(link, facts)).unwrap_or(DEFAULT_MTU);
        let is_running = is_imposed(link, facts) && !facts.host().is_locked();
        // A lock would not help, so none is asked for.
        if let Some(imposed) = now(link, facts).filter(|mtu| is_running && *mtu != link.mtu) {
            let why = "each unlock gives it the MTU of the controllers' mgmt interface";
            plan.cannot(format!(
                "interface {:?}: mtu {} does not last: {why}, which was {imposed}",
                link.name(),
                link.mtu
            ));
            link.mtu = imposed;
        }
    }
    for bond in links.to_vec().iter().filter(|link| link.is_bond()) {
        for member in links.iter_mut().filter(|it| bond.lowers.contains(&it.common.name)) {
            if given(member, facts).is_some_and(|mtu| mtu != bond.mtu) {
                plan.warnings.push(format!("interface {:?} has the MTU of its bond, {}", member.name(), bond.mtu));
            }
            member.mtu = now(member, facts).filter(|_| is_left_as_unlocked(bond, facts)).unwrap_or(bond.mtu);
        }
    }
    for at in 0..links.len() {
        let link = &links[at];
        let room = links.iter().filter(|it| link.lowers.contains(&it.common.name)).map(|lower| lower.mtu).min();
        if let Some(room) = room.filter(|_| given(link, facts).is_none() && !is_left_as_unlocked(link, facts)) {
            links[at].mtu = link.mtu.min(room);
        }
    }
}

fn given(link: &Link, facts: Facts) -> Option<i64> {
    stated(link, facts)?.mtu
}

fn now(link: &Link, facts: Facts) -> Option<i64> {
    facts.inventory.interfaces.iter().find(|row| row.uuid == link.id).map(|row| row.imtu)
}

/// Unlocking a worker or a storage host gives its management interface the controllers' MTU.
fn is_imposed(link: &Link, facts: Facts) -> bool {
    let is_management = link.networks.iter().any(|it| facts.system.network(it).is_some_and(|it| it.kind == "mgmt"));
    is_management && !link.is_new && facts.host().personality != "controller"
}

/// That leaves the interfaces below it as they were. On a running host, this is no difference.
fn is_left_as_unlocked(link: &Link, facts: Facts) -> bool {
    is_imposed(link, facts) && !facts.host().is_locked() && now(link, facts) == Some(link.mtu)
}
