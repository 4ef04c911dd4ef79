//! Which of a project's servers, ports and volumes are an instance's.
//!
//! One with our mark is. One with no mark may be upstream's, and is taken only if more than its name fits:
//! a port must be on the right network, a server must have such a port, and a volume needs upstream's description.

use futures::future::try_join_all;

use super::InstanceSpec;
use crate::cluster_api::Error;
use crate::cluster_api::api::OpenStackServerStatus;
use crate::cluster_api::names::given;
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;
use crate::resources::listing::Listing;
use crate::resources::{self, Claim, CloudResource, Evidence, Owned, Resolution, Scope, volume};

/// All that fit, so several where a create has landed twice. Ports and volumes are in the spec's order.
pub(super) struct Observed {
    /// With those that the cloud keeps after their deletion.
    pub servers: Resolution<Server>,
    pub ports: Vec<Resolution<Port>>,
    pub volumes: Vec<Resolution<Volume>>,
}

/// What is known of one port. Without a network, no unmarked port is taken for it.
pub(super) struct PortClue<'a> {
    pub name: String,
    pub network_id: Option<&'a str>,
    /// Whether a port with our mark is taken on another network too.
    pub takes_ours_anywhere: bool,
}

pub(super) fn recorded_port(status: &OpenStackServerStatus, index: usize) -> Option<&str> {
    Some(&*status.resources.as_ref()?.ports.get(index)?.id).filter(|id| !id.is_empty())
}

impl Observed {
    /// One round of requests.
    pub async fn read(
        scope: &Scope,
        spec: &InstanceSpec,
        clues: &[PortClue<'_>],
        status: &OpenStackServerStatus,
        listing: Option<&Listing>,
    ) -> Result<Self, Error> {
        let recorded = given(&status.instance_id);
        let wanted_volumes = spec.volumes(None);
        let (servers, ports, volumes) = match listing {
            Some(listing) => tokio::try_join!(
                listing.named::<Server>(&spec.name),
                try_join_all(Vec::from_iter(clues.iter().map(|clue| listing.named::<Port>(&clue.name)))),
                try_join_all(Vec::from_iter(wanted_volumes.iter().map(|volume| listing.named::<Volume>(&volume.name))))
            )?,
            None => {
                let port = async |(index, clue): (usize, &PortClue<'_>)| {
                    scope.candidates::<Port>(&[&clue.name], recorded_port(status, index)).await
                };
                let name = [&*spec.name];
                tokio::try_join!(
                    scope.candidates::<Server>(&name, recorded),
                    try_join_all(Vec::from_iter(clues.iter().enumerate().map(port))),
                    named_volumes(scope, &wanted_volumes)
                )?
            }
        };
        let may_be_its = |id: &str| servers.iter().any(|server| server.id() == id && !scope.is_anothers(server));
        let ports = ports.into_iter().zip(clues).enumerate().map(|(index, (mut found, clue))| {
            let is_recorded = |port: &Port| Some(port.id()) == recorded_port(status, index);
            let fits = |port: &Port| clue.network_id.is_none_or(|id| id == port.network_id);
            found.retain(|port| is_recorded(port) || fits(port) || clue.takes_ours_anywhere);
            scope.resolve(found, |port| match &*port.device_id {
                _ if is_recorded(port) => Evidence::Recorded,
                _ if clue.network_id.is_none() || !fits(port) => Evidence::None,
                id if Some(id) == recorded => Evidence::Attached,
                id => Evidence::Name.when(id.is_empty() || may_be_its(id)),
            })
        });
        let ports: Vec<_> = ports.collect();
        let all_ports = || ports.iter().flat_map(Resolution::owned);
        // Nova has not yet given its ports to a server that it builds, and takes them from one that has failed.
        let awaits_server = all_ports().any(|port| !port.is_marked() && port.device_id.is_empty());
        // A namesake's server that is gone is in nobody's way.
        let servers = servers
            .into_iter()
            .filter(|one| !one.is_deleted() || Some(one.id()) == recorded || !scope.is_anothers(one));
        let servers = scope.resolve(servers, |server| {
            let is_unplugged =
                awaits_server && matches!(&*server.status, "BUILD" | "ERROR") && server.addresses.is_empty();
            match all_ports().find(|port| port.device_id == server.id()) {
                _ if recorded.is_some() => Evidence::Recorded.when(Some(server.id()) == recorded),
                Some(port) if !port.is_by_name() => Evidence::Attached,
                port => Evidence::Name.when(port.is_some() || is_unplugged),
            }
        });
        let is_its = |id: &str| Some(id) == recorded || servers.owned().iter().any(|server| server.id() == id);
        let volumes =
            wanted_volumes.iter().zip(volumes).map(|(wanted, found)| resolve_volumes(scope, wanted, found, is_its));
        Ok(Self { volumes: volumes.collect(), servers, ports })
    }
}

pub(super) fn has_port(ports: &[Resolution<Port>], server: &Server) -> bool {
    ports.iter().flat_map(Resolution::owned).any(|port| port.device_id == server.id())
}

/// Those that no server has.
pub(super) async fn idle_volumes(scope: &Scope, spec: &InstanceSpec) -> Result<Vec<Owned<Volume>>, resources::Error> {
    let wanted = spec.volumes(None);
    let found = wanted.iter().zip(named_volumes(scope, &wanted).await?);
    let found = found.flat_map(|(wanted, found)| resolve_volumes(scope, wanted, found, |_| false).into_owned());
    Ok(found.filter(|volume| !volume::is_taken(volume)).collect())
}

async fn named_volumes(scope: &Scope, wanted: &[volume::Spec]) -> Result<Vec<Vec<Volume>>, resources::Error> {
    let one = async |wanted: &volume::Spec| scope.named(&[&wanted.name]).await;
    try_join_all(wanted.iter().map(one).collect::<Vec<_>>()).await
}

/// One that another server has is not the instance's, whatever its mark says.
fn resolve_volumes(
    scope: &Scope,
    wanted: &volume::Spec,
    mut found: Vec<Volume>,
    is_its: impl Fn(&str) -> bool,
) -> Resolution<Volume> {
    found.retain(|volume| volume.attachments.iter().all(|to| to.server_id.is_empty() || is_its(&to.server_id)));
    // One that an earlier server of this name has left behind is in nobody's way.
    found.retain(|volume| !matches!(scope.claim(volume), Claim::Namesake(_)));
    scope.resolve(found, |volume| {
        let is_upstreams = volume.header.description == wanted.description && volume.size == wanted.size_gib;
        if volume.attachments.is_empty() { Evidence::Name } else { Evidence::Attached }.when(is_upstreams)
    })
}
