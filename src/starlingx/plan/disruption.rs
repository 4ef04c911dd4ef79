//! When a running host may be locked without taking the system down.

use super::enrolment::storage_number;
use crate::starlingx::sysinv::{Host, System};
use crate::starlingx::wait::Wait;

/// What has to happen first. A simplex system's only controller goes on running when it is locked.
pub fn before_lock(host: &Host, system: &System, max_unavailable: usize) -> Option<Wait> {
    let others = || system.hosts.iter().filter(|it| it.uuid != host.uuid);
    let one_of = |peers: Vec<&Host>, least: usize, why: &'static str| {
        let away = peers.iter().find(|it| !it.is_enabled())?;
        (peers.iter().filter(|it| it.is_enabled()).count() < least).then(|| Wait::InService(away.hostname.clone(), why))
    };
    let peers =
        |is_peer: &dyn Fn(&Host) -> bool| others().filter(|it| is_peer(host) && is_peer(it)).collect::<Vec<_>>();
    // Ceph keeps the copies of an object within a group of as many storage hosts as there are copies.
    let copies = system.backend("ceph").and_then(|it| usize::try_from(it.replication?).ok()).unwrap_or(2).max(1);
    let group = |it: &Host| storage_number(&it.hostname).map(|number| number / copies);
    let monitors = peers(&|it| system.has_monitor(it));
    let quorum = if monitors.len() >= 2 { 2 } else { 0 };
    // A host that has never been in service is missed by nobody.
    let serving: Vec<_> = others().filter(|it| it.invprovision == "provisioned").collect();
    let least = (serving.len() + 1).saturating_sub(max_unavailable);
    let controllers = peers(&|it| it.personality == "controller");
    let needs_swact = host.is_active_controller() && !controllers.is_empty();
    one_of(controllers, 1, "this is the last enabled controller")
        .or(needs_swact.then_some(Wait::Swact))
        .or_else(|| one_of(monitors, quorum, "Ceph's monitors would lose their quorum"))
        .or_else(|| {
            one_of(
                peers(&|it| it.personality == "storage" && group(it) == group(host)),
                1,
                "this host has the last copy of its data",
            )
        })
        .or_else(|| {
            one_of(serving, least, "no more hosts may be out of service at once (reconcilers.host.maxUnavailable)")
        })
}
