//! The compute service: from an [`OpenStackServerSpec`](super::api::OpenStackServerSpec) to a server with its
//! ports, trunks and volumes, and back to nothing. It needs no Kubernetes.
//!
//! Each call looks at the cloud first and does only what is missing, so any of them may be repeated, also after a
//! crash. None waits for more than some seconds: it ends in [`ErrorKind::Waiting`](super::ErrorKind::Waiting)
//! instead. What a call finds or makes is noted in an [`OpenStackServerStatus`]. Keep that between calls, also
//! after an error.
//!
//! ```
//! use rootstock::cluster_api::api::OpenStackServerStatus;
//! use rootstock::cluster_api::compute::{Compute, Identity, InstanceSpec};
//! use rootstock::sim::{Options, Sim};
//! use serde_json::json;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let sim = Sim::start(Options::default()).await?;
//! # let network = "11111111-2222-4333-8444-555555555555";
//! # sim.ensure_subnet("RegionOne", network, "net", "10.0.0.0/24")?;
//! # let (me, url) = (sim.account(), sim.auth_url());
//! # let auth = json!({"auth_url": url, "username": me.username, "password": me.password, "project_name": me.project});
//! # let clouds_yaml = json!({"clouds": {"openstack": {"auth": auth}}}).to_string();
//! let compute = Compute::connect(&Identity::from_clouds_yaml(&clouds_yaml, "openstack")?).await?;
//! let spec = InstanceSpec::new("team-a", "web", serde_json::from_value(json!({
//!     "identityRef": {"name": "unused-here", "cloudName": "openstack"},
//!     "image": {"filter": {"name": "lab-image"}},
//!     "flavor": "m1.small",
//!     "sshKeyName": "",
//!     "ports": [{"network": {"id": network}}],
//! }))?);
//!
//! let mut status = OpenStackServerStatus::default();
//! compute.resolve(&spec, None, &mut status).await?;
//! let instance = compute.create_instance(&spec, &mut status).await?;
//! assert_eq!(status.instance_id.as_deref(), Some(instance.id()));
//!
//! compute.delete_instance(&spec, &status).await?;
//! assert!(compute.instance_named("web").await?.is_none());
//! # Ok(())
//! # }
//! ```

mod address_pairs;
mod build;
mod identity;
mod instance;
mod observed;
mod port_request;
mod removal;
pub(super) mod resolve;
mod resolve_ports;
mod server_request;
mod spec;

use std::sync::LazyLock;

pub(crate) use self::build::Build;
pub use self::identity::Identity;
pub use self::instance::{InstanceStatus, ManagementPort};
pub(crate) use self::removal::Removal;
pub use self::spec::{InstanceSpec, merge_tags};
use super::api::{Image, NodeAddress, OpenStackServerStatus};
use super::{Error, lookup};
use crate::engine::Journal;
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Connector, Settings};
use crate::resources::{CloudResource, port};

/// One project in one region. Clones are cheap.
#[derive(Clone)]
pub struct Compute {
    pub(crate) cloud: Cloud,
}

impl Compute {
    /// Logs in. All that are connected with equal credentials in one process share a token.
    pub async fn connect(identity: &Identity) -> Result<Self, Error> {
        static CONNECTOR: LazyLock<Connector> =
            LazyLock::new(|| Connector::new(Settings { keep_alive: false, ..Settings::default() }));
        Ok(Self { cloud: identity.connect(&CONNECTOR).await? })
    }

    /// Fills what is missing in `status.resolved`: image, flavor, server group and ports. It only reads.
    ///
    /// What is there is never looked up again. `image` is the object that `image.imageRef` names, if it exists;
    /// until that is available, the error is [`ErrorKind::Pending`](super::ErrorKind::Pending).
    pub async fn resolve(
        &self,
        spec: &InstanceSpec,
        image: Option<&Image>,
        status: &mut OpenStackServerStatus,
    ) -> Result<(), Error> {
        resolve::complete(&self.cloud, spec, image, status).await
    }

    /// Notes in a resolved `status` the server and the ports that exist already. It only reads.
    pub async fn adopt(&self, spec: &InstanceSpec, status: &mut OpenStackServerStatus) -> Result<(), Error> {
        Build::observe(&self.cloud, spec, status).await.map(drop)
    }

    /// Makes what is missing of the ports, trunks, volumes and server, for a resolved `status`.
    ///
    /// It does not wait for the server to boot. Once `status` has an instance ID, no other server is ever made:
    /// the error is then [`ErrorKind::InstanceGone`](super::ErrorKind::InstanceGone).
    pub async fn create_instance(
        &self,
        spec: &InstanceSpec,
        status: &mut OpenStackServerStatus,
    ) -> Result<InstanceStatus, Error> {
        let build = Build::observe(&self.cloud, spec, status).await?;
        Ok(build.apply(spec, status, &Journal::default()).await?.0)
    }

    /// Deletes the server, its volumes, trunks and ports, and returns when they are gone. `status` may be empty.
    ///
    /// A data volume that has been detached stays, and so does a volume that has a snapshot.
    pub async fn delete_instance(&self, spec: &InstanceSpec, status: &OpenStackServerStatus) -> Result<(), Error> {
        Removal::observe(&self.cloud, spec, status).await?.apply(&Journal::default()).await
    }

    /// Deletes those of the instance's volumes that no server has.
    pub async fn delete_volumes(&self, spec: &InstanceSpec) -> Result<(), Error> {
        Removal::of_idle_volumes(&self.cloud, spec).await?.apply(&Journal::default()).await
    }

    /// The server with this ID.
    pub async fn instance(&self, id: &str) -> Result<Option<InstanceStatus>, Error> {
        Ok(self.cloud.get(id).await?.map(InstanceStatus))
    }

    /// The project's server with exactly this name, whoever made it. Several are an error that lists them.
    pub async fn instance_named(&self, name: &str) -> Result<Option<InstanceStatus>, Error> {
        let query = Server::query(&[name], self.cloud.project_id());
        let query: Vec<_> = query.iter().map(|(key, value)| (*key, value.as_str())).collect();
        let mut found: Vec<Server> = self.cloud.list(&query).await?;
        found.retain(|server| server.name() == name && !server.is_deleted());
        if found.is_empty() {
            return Ok(None);
        }
        let one = lookup::the_one("name", "server", &format!("{name:?}"), found, |server| server.id().into())?;
        Ok(Some(InstanceStatus(one)))
    }

    /// The port by which a cluster reaches the server: the one with Nova's first address on this network.
    pub async fn management_port(&self, instance_id: &str, network_id: &str) -> Result<Option<ManagementPort>, Error> {
        let (instance, mut ports) = tokio::try_join!(self.instance(instance_id), async {
            Ok(port::of_server(&self.cloud, instance_id).await?)
        })?;
        let addresses = instance.map(|instance| instance.addresses()).unwrap_or_default();
        let key = |port: &Port| {
            let is_its =
                |shown: &NodeAddress| port.fixed_ips.iter().any(|it| shown.address.parse() == Ok(it.ip_address));
            addresses.iter().position(is_its).unwrap_or(usize::MAX)
        };
        ports.retain(|port| port.network_id == network_id);
        ports.sort_by_key(|port| (key(port), port.name().to_owned()));
        Ok(ports.into_iter().find_map(ManagementPort::of))
    }

    /// The names of the zones that take servers, sorted.
    pub async fn availability_zones(&self) -> Result<Vec<String>, Error> {
        let mut zones = self.cloud.availability_zones().await?;
        zones.sort_unstable();
        Ok(zones)
    }
}
