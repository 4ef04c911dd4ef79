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
use crate::resources::{self, Named, Scope, volume};

/// All that fit, so several where a create has landed twice. Ports and volumes are in the spec's order.
pub(super) struct Holdings {
    /// With those that the cloud keeps after their deletion.
    pub servers: Vec<Server>,
    pub ports: Vec<Vec<Port>>,
    pub volumes: Vec<Vec<Volume>>,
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

impl Holdings {
    /// One round of requests.
    pub async fn read(
        scope: &Scope,
        spec: &InstanceSpec,
        clues: &[PortClue<'_>],
        status: &OpenStackServerStatus,
    ) -> Result<Self, Error> {
        let recorded = given(&status.instance_id);
        let ports = clues
            .iter()
            .enumerate()
            .map(|(index, clue)| scope.named_or_recorded(&clue.name, recorded_port(status, index)));
        let (mut servers, mut ports, mut volumes): (Vec<Server>, Vec<Vec<Port>>, _) =
            tokio::try_join!(scope.named_or_recorded(&spec.name, recorded), try_join_all(ports), volumes(scope, spec))?;
        let is_for = |servers: &[Server], id: &str| {
            id.is_empty() || Some(id) == recorded || servers.iter().any(|server| server.id() == id)
        };
        for (index, (found, clue)) in ports.iter_mut().zip(clues).enumerate() {
            found.retain(|port| {
                let fits = clue.network_id.is_none_or(|id| id == port.network_id);
                let is_ours = scope.is_ours(port) && (fits || clue.takes_ours_anywhere);
                let is_upstreams = fits && clue.network_id.is_some() && is_for(&servers, &port.device_id);
                Some(port.id()) == recorded_port(status, index) || is_ours || is_upstreams
            });
        }
        // Nova has not yet given its ports to a server that it builds, and takes them from one that has failed.
        let awaits_server = ports.iter().flatten().any(|port| !scope.is_ours(port) && port.device_id.is_empty());
        servers.retain(|server| {
            let is_unplugged =
                awaits_server && matches!(&*server.status, "BUILD" | "ERROR") && server.addresses.is_empty();
            let is_upstreams = recorded.is_none() && (has_port(&ports, server) || is_unplugged);
            Some(server.id()) == recorded || scope.is_ours(server) || is_upstreams
        });
        for found in &mut volumes {
            found.retain(|volume| volume.attachments.iter().all(|to| is_for(&servers, &to.server_id)));
        }
        Ok(Self { servers, ports, volumes })
    }
}

pub(super) fn has_port(ports: &[Vec<Port>], server: &Server) -> bool {
    ports.iter().flatten().any(|port| port.device_id == server.id())
}

pub(super) async fn volumes(scope: &Scope, spec: &InstanceSpec) -> Result<Vec<Vec<Volume>>, resources::Error> {
    let one = async |wanted: volume::Spec| {
        let mut found: Vec<Volume> = scope.named(&[&wanted.name]).await?;
        let is_upstreams =
            |volume: &Volume| volume.header.description == wanted.description && volume.size == wanted.size_gib;
        found.retain(|volume| scope.is_ours(volume) || is_upstreams(volume));
        Ok(found)
    };
    try_join_all(spec.volumes(None).into_iter().map(one)).await
}
