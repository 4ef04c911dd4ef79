//! Deleting an instance. It needs no status, no image and no flavor, and makes nothing.

use futures::future::try_join_all;

use super::observed::{self, Observed, PortClue};
use super::{InstanceSpec, resolve_ports};
use crate::cluster_api::api::OpenStackServerStatus;
use crate::cluster_api::{Error, ErrorKind};
use crate::engine::Journal;
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::{Network, Port, Trunk};
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Service};
use crate::resources::{self, CloudResource, Evidence, Owned, Resolution, Scope, Write, port, server, trunk, volume};

pub(crate) struct Removal {
    cloud: Cloud,
    servers: Vec<Owned<Server>>,
    volumes: Vec<Owned<Volume>>,
    /// Data volumes that someone has detached, each with the write that takes our mark off.
    kept: Vec<(String, Write)>,
    trunks: Vec<Owned<Trunk>>,
    ports: Vec<Owned<Port>>,
    /// Those of the ports, as far as they are known.
    networks: Vec<String>,
    /// Why each resource stays that looked like the instance's.
    refusals: Vec<String>,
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
        let (scope, mut spec) = (super::spec::scope(cloud, spec), spec.clone());
        if !cloud.offers(Service::Cinder) {
            (spec.server.root_volume, spec.server.additional_block_devices) = (None, Vec::new());
        }
        let Observed { servers, ports, volumes } = Observed::read(&scope, &spec, &clues, status, None).await?;
        let refusals = servers.refusals().chain(ports.iter().flat_map(Resolution::refusals));
        let refusals = refusals.map(|refusal| format!("{refusal}, so it stays")).collect();
        let mut ports = ports.into_iter().map(Resolution::for_deletion).collect::<Result<Vec<_>, _>>()?.concat();
        ports.sort_by(|a, b| a.id().cmp(b.id()));
        ports.dedup_by(|a, b| a.id() == b.id());
        let has_booted = status.ready || servers.owned().iter().any(|server| server.launched_at.is_some());
        let mut removal = Self {
            servers: servers.keeping(|server| !server.is_deleted()).for_deletion()?,
            trunks: trunks(&scope, &ports).await?,
            networks: networks.iter().flatten().cloned().collect(),
            ports,
            refusals,
            ..Self::nothing(cloud)
        };
        for (index, found) in volumes.into_iter().map(Resolution::into_owned).enumerate() {
            let is_root = index == 0 && spec.server.root_volume.is_some();
            let is_detached =
                has_booted && !is_root && !found.iter().any(|one| volume::is_taken(one) || volume::is_going(one));
            let (kept, due): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|one| is_detached && !volume::has_failed(one));
            let note = format!("Detached from server {}, and kept when that was deleted", spec.name);
            removal.kept.extend(kept.iter().map(|volume| (volume.title(), Write::description(volume, &note))));
            removal.volumes.extend(due);
        }
        Ok(removal)
    }

    pub(super) async fn of_idle_volumes(cloud: &Cloud, spec: &InstanceSpec) -> Result<Self, Error> {
        Ok(Self {
            volumes: observed::idle_volumes(&super::spec::scope(cloud, spec), spec).await?,
            ..Self::nothing(cloud)
        })
    }

    fn nothing(cloud: &Cloud) -> Self {
        let (servers, volumes, kept, trunks, ports, networks, refusals) = Default::default();
        Self { cloud: cloud.clone(), servers, volumes, kept, trunks, ports, networks, refusals }
    }

    /// Whether the project has anything of the instance's, or owns a network that it was on.
    pub async fn shows_the_project(&self) -> Result<bool, Error> {
        if self.ports.len() + self.volumes.len() + self.kept.len() + self.servers.len() > 0 {
            return Ok(true);
        }
        let networks = try_join_all(self.networks.iter().map(|id| self.cloud.get::<Network>(id))).await?;
        Ok(networks.iter().flatten().any(|network| network.header.project_id == self.cloud.project_id()))
    }

    fn warnings(&self) -> Vec<String> {
        let left = |trunk: &Owned<Trunk>| {
            let ids: Vec<_> = trunk.sub_ports.iter().map(|port| &*port.port_id).collect();
            (!ids.is_empty())
                .then(|| format!("others made the subports of {}, so they stay: {}", trunk.title(), ids.join(", ")))
        };
        let kept = self.kept.iter().map(|(title, _)| format!("{title} has been detached, so it stays"));
        self.trunks.iter().filter_map(left).chain(kept).chain(self.refusals.iter().cloned()).collect()
    }

    pub async fn apply(&self, journal: &Journal) -> Result<(), Error> {
        self.warnings().into_iter().for_each(|warning| journal.warn(warning));
        // First, since only the server shows that they were detached and not merely left over.
        for (_, write) in &self.kept {
            write.apply(&self.cloud, journal).await?;
        }
        for server in &self.servers {
            server::delete(&self.cloud, server, journal).await?;
        }
        for trunk in &self.trunks {
            Write::deletion(trunk).apply(&self.cloud, journal).await?;
        }
        for port in &self.ports {
            port::delete(&self.cloud, port).await?;
            journal.record_applied([port.deletion()]);
        }
        for volume in &self.volumes {
            if self.waits_with_its_server(volume).await? {
                journal.warn(format!("{} goes when the cloud purges its soft-deleted server", volume.title()));
                continue;
            }
            match volume::delete(&self.cloud, volume, journal).await {
                // A backup may be kept for months. The mark lets `orphans` find the volume.
                Err(error @ resources::Error::Blocked { .. }) => {
                    journal.warn(format!("{error}, so it stays"));
                    if let Some(mark) = Write::mark(volume) {
                        mark.apply(&self.cloud, journal).await?;
                    }
                }
                result => result?,
            }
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
async fn trunks(scope: &Scope, ports: &[Owned<Port>]) -> Result<Vec<Owned<Trunk>>, Error> {
    let cloud = &scope.cloud;
    if ports.is_empty() || !cloud.has_network_extension(trunk::EXTENSION).await? {
        return Ok(Vec::new());
    }
    let found = try_join_all(ports.iter().map(|port| trunk::of_port(cloud, port))).await?;
    Ok(scope.resolve(found.into_iter().flatten(), |_| Evidence::Attached).into_owned())
}
