//! Reading the PlatformNetworks and AddressPools of a namespace, and telling them how they stand.

use crate::operator::objects::{Object, Objects};
use crate::starlingx::api::{Host, SyncStatus};
use crate::starlingx::peers::Role;
use crate::starlingx::plan::platform_networks::{NETWORK, Networks, POOL, Standing};
use crate::starlingx::report::Report;

/// Which controller is the active one shows only later.
pub async fn read(objects: &Objects, host: &Host) -> Result<Networks, Report> {
    let mut all = Networks::default();
    if Role::of(host.own_name()) == Role::Controller {
        all.networks = objects.list_if_served(host.home()).await?;
    }
    if !all.networks.is_empty() {
        all.pools = objects.list_if_served(host.home()).await?;
    }
    Ok(all)
}

pub async fn write_statuses(objects: &Objects, all: &mut Networks, standings: &[Standing]) -> Result<(), Report> {
    for network in &mut all.networks {
        if let Some(status) = next_status(network.status.as_ref(), NETWORK, network.own_name(), standings) {
            objects.set_status(network, &status).await?;
        }
    }
    for pool in &mut all.pools {
        if let Some(status) = next_status(pool.status.as_ref(), POOL, pool.own_name(), standings) {
            objects.set_status(pool, &status).await?;
        }
    }
    Ok(())
}

/// `None` if it stays as it is.
fn next_status(old: Option<&SyncStatus>, kind: &str, name: &str, standings: &[Standing]) -> Option<SyncStatus> {
    let Standing { id, delta, .. } = standings.iter().find(|it| it.kind == kind && it.name == name)?;
    let mut new = SyncStatus {
        id: id.clone(),
        in_sync: delta.is_empty(),
        delta: delta.clone(),
        ..old.cloned().unwrap_or_default()
    };
    new.reconciled |= new.in_sync;
    (old != Some(&new)).then_some(new)
}
