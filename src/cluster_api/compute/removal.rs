//! Deleting an instance. It needs no status, no image and no flavor, and makes nothing.

use futures::future::try_join_all;

use super::holdings::{self, Holdings, PortClue};
use super::{InstanceSpec, resolve_ports};
use crate::cluster_api::api::OpenStackServerStatus;
use crate::cluster_api::{Error, ErrorKind};
use crate::flow::{Journal, Plan};
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::{Port, Trunk};
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Service};
use crate::resources::{Named, deletion, port, server, trunk, volume};

pub(crate) struct Removal {
    cloud: Cloud,
    servers: Vec<Server>,
    volumes: Vec<Volume>,
    trunks: Vec<Trunk>,
    ports: Vec<Port>,
}

impl Removal {
    pub async fn observe(cloud: &Cloud, spec: &InstanceSpec, status: &OpenStackServerStatus) -> Result<Self, Error> {
        let networks = networks(cloud, spec, status).await?;
        let clues = spec.server.ports.iter().zip(&networks).enumerate().map(|(index, (port, id))| PortClue {
            name: spec.port_name(index, port),
            network_id: id.as_deref(),
            // A filter may match another network by now.
            takes_ours_anywhere: true,
        });
        let clues: Vec<_> = clues.collect();
        let (scope, mut spec) = (super::scope(cloud, spec), spec.clone());
        if !cloud.offers(Service::Cinder) {
            (spec.server.root_volume, spec.server.additional_block_devices) = (None, Vec::new());
        }
        let Holdings { mut servers, ports, volumes } = Holdings::read(&scope, &spec, &clues, status).await?;
        let mut ports: Vec<_> = ports.into_iter().flatten().collect();
        ports.sort_by(|a, b| a.id().cmp(b.id()));
        ports.dedup_by(|a, b| a.id() == b.id());
        servers.retain(|server| !server.is_deleted());
        let trunks = trunks(cloud, &ports).await?;
        Ok(Self { cloud: cloud.clone(), servers, volumes: volumes.concat(), trunks, ports })
    }

    pub(super) async fn of_idle_volumes(cloud: &Cloud, spec: &InstanceSpec) -> Result<Self, Error> {
        let mut volumes = holdings::volumes(&super::scope(cloud, spec), spec).await?.concat();
        volumes.retain(|volume| !volume::is_taken(volume));
        Ok(Self { cloud: cloud.clone(), servers: Vec::new(), volumes, trunks: Vec::new(), ports: Vec::new() })
    }

    pub fn plan(&self) -> Plan {
        let changes = (self.servers.iter().filter(|server| !server.is_being_deleted()).map(deletion))
            .chain(self.trunks.iter().map(deletion))
            .chain(self.ports.iter().map(deletion))
            .chain(self.volumes.iter().map(deletion));
        Plan { changes: changes.collect(), warnings: self.warnings(), ..Plan::default() }
    }

    fn warnings(&self) -> Vec<String> {
        let left = |trunk: &Trunk| {
            let ids: Vec<_> = trunk.sub_ports.iter().map(|port| &*port.port_id).collect();
            (!ids.is_empty())
                .then(|| format!("others made the subports of {}, so they stay: {}", trunk.title(), ids.join(", ")))
        };
        self.trunks.iter().filter_map(left).collect()
    }

    pub async fn apply(&self, journal: &Journal) -> Result<(), Error> {
        self.warnings().into_iter().for_each(|warning| journal.warn(warning));
        for server in &self.servers {
            server::delete(&self.cloud, server, journal).await?;
            server::wait_until_gone(&self.cloud, server).await?;
        }
        for trunk in &self.trunks {
            self.cloud.delete::<Trunk>(trunk.id()).await?;
            journal.record_applied([deletion(trunk)]);
        }
        for port in &self.ports {
            port::delete(&self.cloud, port).await?;
            journal.record_applied([deletion(port)]);
        }
        for volume in &self.volumes {
            if self.waits_with_its_server(volume).await? {
                journal.warn(format!("{} goes when the cloud purges its soft-deleted server", volume.title()));
                continue;
            }
            volume::delete(&self.cloud, volume.id()).await?;
            journal.record_applied([deletion(volume)]);
        }
        Ok(())
    }

    async fn waits_with_its_server(&self, volume: &Volume) -> Result<bool, Error> {
        let Some(attachment) = volume.attachments.first() else { return Ok(false) };
        let server: Option<Server> = self.cloud.get(&attachment.server_id).await?;
        Ok(server.is_some_and(|server| server.status == "SOFT_DELETED"))
    }
}

/// The network of each port, as far as the spec still leads to one.
async fn networks(
    cloud: &Cloud,
    spec: &InstanceSpec,
    status: &OpenStackServerStatus,
) -> Result<Vec<Option<String>>, Error> {
    let resolved = status.resolved.iter().flat_map(|resolved| &resolved.ports);
    let mut networks: Vec<_> = resolved.map(|port| Some(port.network_id.clone())).collect();
    for (index, port) in spec.server.ports.iter().enumerate().skip(networks.len()) {
        networks.push(match resolve_ports::network_id(cloud, index, port).await {
            Err(error) if error.kind() == ErrorKind::Spec => None,
            result => Some(result?),
        });
    }
    Ok(networks)
}

/// Whoever made them: a port with a trunk cannot be deleted.
async fn trunks(cloud: &Cloud, ports: &[Port]) -> Result<Vec<Trunk>, Error> {
    if ports.is_empty() || !cloud.has_network_extension(trunk::EXTENSION).await? {
        return Ok(Vec::new());
    }
    Ok(try_join_all(ports.iter().map(|port| trunk::of_port(cloud, port))).await?.into_iter().flatten().collect())
}
