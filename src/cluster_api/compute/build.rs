//! Making an instance: observe, decide, apply.

use futures::future::{join_all, try_join_all};

use super::observed::{Observed, PortClue, has_port, recorded_port};
use super::server_request::{self, Parts};
use super::{InstanceSpec, InstanceStatus, address_pairs, port_request};
use crate::cluster_api::api::{OpenStackServerStatus, PortStatus, ResolvedPortSpec, ResolvedServerSpec};
use crate::cluster_api::names::given;
use crate::cluster_api::{Error, ErrorKind};
use crate::engine::{Change, Journal};
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::{Network, Port, Trunk};
use crate::openstack::nova::{Microversion, Server};
use crate::openstack::{Cloud, Kind};
use crate::resources;
use crate::resources::listing::Listing;
use crate::resources::{
    Choice, CloudResource, Decision, Owned, Resolution, Scope, Write, port, server, tags, trunk, volume,
};

pub(crate) struct Build {
    scope: Scope,
    resolved: ResolvedServerSpec,
    server: Option<Server>,
    /// The ID of a server that was made once, and is gone.
    lost: Option<String>,
    /// `None` for a port that a running server has lost. A new one would not be attached.
    ports: Vec<Option<PortBuild>>,
    /// Empty once there is a server.
    volumes: Vec<Decision<Volume>>,
    /// The marks of what is adopted, and the deletions of duplicates.
    repairs: Vec<Write>,
}

struct PortBuild {
    spec: port::Spec,
    tags: Vec<String>,
    port: Decision<Port>,
    trunk: Option<Decision<Trunk>>,
}

impl Build {
    /// Reads the cloud, and notes in `status` what is there.
    pub async fn observe(
        cloud: &Cloud,
        spec: &InstanceSpec,
        status: &mut OpenStackServerStatus,
    ) -> Result<Self, Error> {
        Self::observe_in(cloud, spec, status, None).await
    }

    /// As `observe`, if the listing shows a server to which nothing is to be done.
    pub async fn idle(
        cloud: &Cloud,
        spec: &InstanceSpec,
        status: &OpenStackServerStatus,
        listing: &Listing,
    ) -> Option<Self> {
        let mut noted = status.clone();
        let build = Self::observe_in(cloud, spec, &mut noted, Some(listing)).await.ok()?;
        let is_complete = |build: &PortBuild| build.port.current().is_some_and(|port| tags::are_set(port, &build.tags));
        let is_idle = build.server.is_some()
            && build.repairs.is_empty()
            && build.ports.iter().all(|port| port.as_ref().is_some_and(is_complete))
            && address_pairs::are_applied(&spec.server, &build.resolved);
        (is_idle && noted == *status).then_some(build)
    }

    async fn observe_in(
        cloud: &Cloud,
        spec: &InstanceSpec,
        status: &mut OpenStackServerStatus,
        listing: Option<&Listing>,
    ) -> Result<Self, Error> {
        let resolved = status.resolved.clone().filter(|resolved| !resolved.ports.is_empty());
        let resolved = resolved.ok_or_else(|| Error::spec("status.resolved", "the spec has not been resolved yet"))?;
        let scope = super::spec::scope(cloud, spec);
        let clues = resolved.ports.iter().map(|port| PortClue {
            name: port.name.clone(),
            network_id: Some(&port.network_id),
            takes_ours_anywhere: false,
        });
        let Observed { servers, ports, volumes } =
            Observed::read(&scope, spec, &clues.collect::<Vec<_>>(), status, listing).await?;
        let mut build = Self {
            scope,
            resolved,
            server: None,
            lost: None,
            ports: Vec::new(),
            volumes: Vec::new(),
            repairs: Vec::new(),
        };
        build.choose_server(servers, &ports, status)?;
        build.choose_volumes(spec, volumes)?;
        build.choose_ports(ports, status).await?;
        status.instance_id = build.server.as_ref().map(|server| server.id().into()).or(status.instance_id.take());
        Ok(build)
    }

    /// Whether a server is still to be made.
    pub fn creates_server(&self) -> bool {
        self.server.is_none() && self.lost.is_none()
    }

    pub fn check_not_lost(&self) -> Result<(), Error> {
        let Some(id) = &self.lost else { return Ok(()) };
        let project = self.scope.cloud.project_id();
        Err(Error::new(
            ErrorKind::InstanceGone,
            format!("server {id} is not in project {project}, and is not made again"),
        ))
    }

    /// Notes the mark that the chosen one needs, and the deletion of each duplicate that `is_spare`.
    fn take<T: CloudResource>(&mut self, choice: Choice<T>, is_duplicate: impl Fn(&T) -> bool) -> Option<T> {
        self.repairs.extend(choice.duplicates.iter().filter(|one| is_duplicate(one)).map(Write::deletion));
        self.repairs.extend(choice.chosen.as_ref().and_then(Write::mark));
        choice.chosen.map(Owned::into_inner)
    }

    fn choose_server(
        &mut self,
        servers: Resolution<Server>,
        ports: &[Resolution<Port>],
        status: &OpenStackServerStatus,
    ) -> Result<(), Error> {
        let recorded = given(&status.instance_id);
        let is_used = |server: &Server| has_port(ports, server);
        let servers = servers.keeping(|server| !server.is_deleted() || Some(server.id()) == recorded);
        let is_lost = recorded.is_some_and(|id| servers.owned().iter().all(|server| server.id() != id));
        // Of two that were made at once, the one that got the ports wins, until one has been reported ready.
        let known = recorded.filter(|_| status.ready || !servers.owned().iter().any(|server| is_used(server)));
        let choice = servers.choose_preferring(known, is_used)?;
        if is_lost {
            self.lost = recorded.map(Into::into);
            return Ok(());
        }
        let is_settled = choice.chosen.as_ref().is_some_and(|server| is_used(server) || server.status == "ERROR");
        self.server = self.take(choice, |duplicate| is_settled && !duplicate.is_being_deleted());
        Ok(())
    }

    fn choose_volumes(&mut self, spec: &InstanceSpec, found: Vec<Resolution<Volume>>) -> Result<(), Error> {
        let creates_server = self.creates_server();
        for (wanted, found) in spec.volumes(given(&self.resolved.image_id)).iter().zip(found) {
            // A failed one of upstream's is passed over, and goes with the server.
            let is_replaced = |volume: &Owned<Volume>| creates_server && volume::has_failed(volume);
            self.repairs
                .extend(found.owned().iter().filter(|it| is_replaced(it) && it.is_marked()).map(Write::deletion));
            let found = found.keeping(|volume| !volume::is_going(volume) && !is_replaced(volume));
            // One that is ready is preferred, since Cinder deletes no volume that it is still making.
            let ready =
                found.owned().iter().filter(|one| one.status == "available").map(|one| one.id().to_owned()).max();
            let known = ready.filter(|_| !found.owned().iter().any(|one| volume::is_taken(one)));
            let choice = found.choose_preferring(known.as_deref(), volume::is_taken)?;
            let is_settled = creates_server || choice.chosen.as_deref().is_some_and(volume::is_taken);
            let volume = self.take(choice, |it| is_settled && (it.status == "available" || volume::has_failed(it)));
            if creates_server {
                self.volumes.push(volume::decide(wanted, &self.scope.owner, volume.as_ref()));
            }
        }
        Ok(())
    }

    async fn choose_ports(
        &mut self,
        found: Vec<Resolution<Port>>,
        status: &mut OpenStackServerStatus,
    ) -> Result<(), Error> {
        let (mut chosen, server) = (Vec::new(), self.server.clone());
        for (index, found) in found.into_iter().enumerate() {
            let is_plugged = |port: &&Owned<Port>| server.as_ref().is_some_and(|server| server.id() == port.device_id);
            let plugged = found.owned().iter().find(is_plugged).map(|port| port.id().to_owned());
            // Nova binds a port only some time after it has accepted the server, and until then any may be the one.
            let is_settled = plugged.is_some() || server.as_ref().is_none_or(|server| server.status != "BUILD");
            let known = plugged.as_deref().or(recorded_port(status, index));
            let choice = found.choose_preferring(known, |port| !port.device_id.is_empty())?;
            let port = self.take(choice, |_| is_settled);
            port.iter().for_each(|port| record_port(status, index, port));
            chosen.push(port);
        }
        let each = self.resolved.ports.iter().zip(chosen).map(|(wanted, port)| self.decide_port(wanted, port));
        self.ports = try_join_all(each).await?;
        Ok(())
    }

    async fn decide_port(&self, wanted: &ResolvedPortSpec, port: Option<Port>) -> Result<Option<PortBuild>, Error> {
        if port.is_none() && !self.creates_server() {
            return Ok(None);
        }
        let has_trusted_field = port.is_none()
            && port_request::is_trusted(wanted)
            && self.scope.cloud.has_network_extension(port_request::TRUSTED_EXTENSION).await?;
        let (spec, owner, is_trunk) =
            (port_request::spec(wanted, has_trusted_field), &self.scope.owner, wanted.trunk == Some(true));
        let trunk = match &port {
            Some(port) if is_trunk => trunk::of_port(&self.scope.cloud, port).await?,
            _ => None,
        };
        let trunk = is_trunk.then(|| trunk::decide(&spec, port.as_ref().map(CloudResource::id), owner, trunk.as_ref()));
        Ok(Some(PortBuild { port: port::decide(&spec, owner, port.as_ref()), tags: wanted.tags.clone(), trunk, spec }))
    }

    fn creation(&self, spec: &InstanceSpec) -> Result<Option<Change>, Error> {
        self.creates_server().then(|| server_request::change(spec, &self.resolved, &self.scope.owner)).transpose()
    }

    fn warnings(&self) -> Vec<String> {
        let missing = self.resolved.ports.iter().zip(&self.ports).filter(|(_, build)| build.is_none());
        missing.map(|(port, _)| format!("port {:?} is gone; only a new server would get another", port.name)).collect()
    }

    /// Returns the server and its ports.
    pub async fn apply(
        &self,
        spec: &InstanceSpec,
        status: &mut OpenStackServerStatus,
        journal: &Journal,
    ) -> Result<(InstanceStatus, Vec<Port>), Error> {
        self.check_not_lost()?;
        let creation = self.creation(spec)?;
        self.warnings().into_iter().for_each(|warning| journal.warn(warning));
        for repair in &self.repairs {
            repair.apply(&self.scope.cloud, journal).await?;
        }
        // Both run to their end, so that no create is abandoned half-way.
        let (ports, volumes) = tokio::join!(self.apply_ports(status, journal), self.apply_volumes(journal));
        let (ports, volumes) = (ports?, volumes?);
        address_pairs::follow(&self.scope.cloud, &spec.server, status, &ports, journal).await?;
        let server = match (&self.server, creation) {
            (Some(server), _) => server.clone(),
            (None, Some(creation)) => {
                let id = self.create_server(spec, &creation, &ports, &volumes).await?;
                journal.record_applied([creation.with_id(&id)]);
                status.instance_id = Some(id.clone());
                self.scope.cloud.get(&id).await?.ok_or_else(|| Error::waiting(format!("Nova to show server {id}")))?
            }
            (None, None) => return Err(Error::waiting("a server")),
        };
        Ok((InstanceStatus(server), ports))
    }

    async fn apply_ports(&self, status: &mut OpenStackServerStatus, journal: &Journal) -> Result<Vec<Port>, Error> {
        let mut ports = Vec::new();
        for (index, build) in self.ports.iter().enumerate().filter_map(|(index, build)| Some((index, build.as_ref()?)))
        {
            let port = match port::apply(&build.port, &build.spec, &self.scope).await {
                Ok(port) => port,
                Err(error) => return Err(self.refused_groups(index, &error).await.unwrap_or_else(|| error.into())),
            };
            record_port(status, index, &port);
            tags::complete(&self.scope.cloud, &build.port, &port, &build.tags, journal).await?;
            if let Some(decision) = &build.trunk {
                let trunk = trunk::apply(decision, &self.scope, &port).await?;
                tags::complete(&self.scope.cloud, decision, &trunk, &build.tags, journal).await?;
            }
            ports.push(port);
        }
        Ok(ports)
    }

    /// Neutron's own words name neither the network nor a way out.
    async fn refused_groups(&self, index: usize, error: &resources::Error) -> Option<Error> {
        let port = self.resolved.ports.get(index)?;
        let inherits = port.options.has_port_security().is_none() && !port.security_groups.is_empty();
        if !inherits || !matches!(error.cloud_kind()?, Kind::Invalid | Kind::Conflict) {
            return None;
        }
        let network: Network = self.scope.cloud.get(&port.network_id).await.ok()??;
        let problem = format!(
            "{} has port security off, so Neutron refuses the port's security groups; \
             set this to false to enforce them, or to true to go without",
            network.title()
        );
        (network.port_security_enabled == Some(false))
            .then(|| Error::spec(&format!("spec.ports[{index}].disablePortSecurity"), problem))
    }

    async fn apply_volumes(&self, journal: &Journal) -> Result<Vec<Volume>, Error> {
        let one = async |decision: &Decision<Volume>| {
            let volume = volume::apply(decision, &self.scope).await?;
            decision.record(&volume, journal);
            Ok(volume::wait_until_available(&self.scope.cloud, volume).await?)
        };
        join_all(self.volumes.iter().map(one)).await.into_iter().collect()
    }

    async fn create_server(
        &self,
        spec: &InstanceSpec,
        creation: &Change,
        ports: &[Port],
        volumes: &[Volume],
    ) -> Result<String, Error> {
        let (version, cause) = server_request::microversion(spec, volumes.iter().any(|volume| volume.multiattach));
        // Some proxies do not pass the version document on. Nova's own refusal then has to do.
        if version > Microversion::BASE
            && let Ok(Some(newest)) = self.scope.cloud.newest_compute_version().await
            && newest < version
        {
            return Err(Error::spec(
                cause,
                format!("it needs Nova's microversion {version}, and this cloud ends at {newest}"),
            ));
        }
        let parts = Parts {
            ports: ports.iter().map(CloudResource::id).collect(),
            volumes: volumes.iter().map(CloudResource::id).collect(),
        };
        let known = server_request::known(spec, &self.resolved, &parts);
        Ok(server::create(&self.scope, creation, &known, version).await?.header.id)
    }
}

/// The list pairs with the resolved ports, so it ends before the first that is unknown.
fn record_port(status: &mut OpenStackServerStatus, index: usize, port: &Port) {
    let (recorded, entry) = (&mut status.resources.get_or_insert_default().ports, PortStatus { id: port.id().into() });
    match recorded.len().cmp(&index) {
        std::cmp::Ordering::Greater => recorded[index] = entry,
        std::cmp::Ordering::Equal => recorded.push(entry),
        std::cmp::Ordering::Less => {}
    }
}
