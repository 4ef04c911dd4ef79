//! The volumes that outlive their servers because they have snapshots. It only reads.

use std::collections::BTreeSet;

use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};

use super::api::OpenStackServer;
use super::names::{self, FAMILY};
use crate::openstack::cinder::Volume;
use crate::openstack::{self, Cloud, Service};
use crate::operator::requests::{self, absent_as_none, patiently};
use crate::resources::Owner;

/// Each idle volume that has a server's mark, with that server's name in the mark.
pub async fn candidates(cloud: &Cloud) -> Result<Vec<(String, Volume)>, openstack::Error> {
    let volumes: Vec<Volume> = if cloud.offers(Service::Cinder) { cloud.list(&[]).await? } else { Vec::new() };
    let marked = |volume: Volume| Some((Owner::of(&volume.header.description)?.name_in(FAMILY)?.to_owned(), volume));
    Ok(volumes.into_iter().filter(|volume| volume.attachments.is_empty()).filter_map(marked).collect())
}

/// The names that a cluster's servers have in their marks. `None` if it is no management cluster.
pub async fn living(client: &Client) -> Result<Option<BTreeSet<String>>, requests::Error> {
    let (api, all) = (Api::<OpenStackServer>::all(client.clone()), ListParams::default());
    let Some(servers) = absent_as_none(patiently(|| api.list_metadata(&all)).await)? else { return Ok(None) };
    let owners = servers.iter().map(|it| names::owner("server", &it.namespace().unwrap_or_default(), &it.name_any()));
    Ok(Some(owners.filter_map(|owner| owner.name_in(FAMILY).map(Into::into)).collect()))
}
