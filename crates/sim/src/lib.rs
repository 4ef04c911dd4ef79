//! The embedded cloud: a small OpenStack that is served over HTTP on loopback.
//!
//! It has Keystone, Neutron, Nova, Glance, Cinder, Octavia and Manila's share networks, with the
//! refusals, paging and slow transitions of the real services. A region can also hold a StarlingX system.
//!
//! ```
//! use rootstock_sim::{Effect, Fault, Options, Sim};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), rootstock_sim::Error> {
//! let sim = Sim::start(Options::default()).await?;
//! sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("/routers").times(1));
//! assert!(sim.exports().contains(&sim.auth_url()));
//! # Ok(())
//! # }
//! ```

mod accounts;
#[doc(hidden)]
pub mod blueprint;
mod call;
mod cinder;
mod cloud;
mod data_file;
mod error;
mod fault;
mod glance;
mod keystone;
mod log;
mod manila;
mod microversion;
mod neutron;
mod nova;
mod octavia;
mod options;
mod paging;
mod quota_sets;
mod record;
mod reply;
mod seed;
mod server;
mod service;
mod slot;
mod state;
mod sysinv;
mod table;
mod tag_filters;
mod transfer;
mod transitions;
mod zones;

use std::time::Duration;

use cloud::{Cloud, Region};
pub use error::Error;
pub use fault::{Effect, Fault};
pub use log::Request;
pub use options::Options;
use reply::Refusal;
use server::Server;
pub use service::Service;
pub use sysinv::Chore;

/// A running embedded cloud. Dropping it stops the server.
pub struct Sim {
    server: Server,
}

/// A user of the embedded cloud, and the project in which the user has roles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// The name of the domain of both the user and the project.
    pub domain: String,
    /// The project's name.
    pub project: String,
    /// The user's name.
    pub username: String,
    /// The user's password. It is the same everywhere, and no secret.
    pub password: String,
}

impl Account {
    fn seeded(name: &str) -> Self {
        Self {
            domain: keystone::DOMAIN_NAME.into(),
            project: name.into(),
            username: name.into(),
            password: accounts::PASSWORD.into(),
        }
    }
}

impl Sim {
    /// Loads or seeds the cloud and serves it on the current Tokio runtime.
    pub async fn start(options: Options) -> Result<Self, Error> {
        Ok(Self { server: Server::start(options).await? })
    }

    /// Keystone's URL, ending in `/v3`. It is the listening address, whatever the catalog says.
    pub fn auth_url(&self) -> String {
        format!("http://{}/v3", self.server.address())
    }

    /// The plain member of the project `demo`.
    pub fn account(&self) -> Account {
        Account::seeded(accounts::DEMO)
    }

    /// The cloud's administrator.
    pub fn admin(&self) -> Account {
        Account::seeded(accounts::ADMIN)
    }

    /// Shell `export` lines that point an OpenStack client at the project `demo`.
    pub fn exports(&self) -> String {
        let (member, admin) = (self.account(), self.admin());
        let values = [
            ("AUTH_URL", self.auth_url()),
            ("IDENTITY_API_VERSION", "3".into()),
            ("REGION_NAME", seed::REGION.into()),
            ("USERNAME", member.username),
            ("PASSWORD", member.password),
            ("PROJECT_NAME", member.project),
            ("PROJECT_ID", accounts::project_id(accounts::DEMO)),
            ("USER_DOMAIN_NAME", member.domain.clone()),
            ("PROJECT_DOMAIN_NAME", member.domain),
            ("ADMIN_USERNAME", admin.username),
            ("ADMIN_PASSWORD", admin.password),
            ("ADMIN_PROJECT_NAME", admin.project),
        ];
        values.iter().map(|(key, value)| format!("export OS_{key}={value}\n")).collect()
    }

    /// Changes the time that each later request waits before it is handled.
    pub fn set_latency(&self, latency: Duration) {
        self.server.state().options.latency = latency;
    }

    /// Makes every token issued so far invalid.
    pub fn revoke_tokens(&self) {
        self.server.state().cloud.keystone.tokens.revoke_all();
    }

    /// Lets the `demo` member set a router's `enable_snat` and `external_fixed_ips`.
    pub fn grant_gateway_role(&self) -> Result<(), Error> {
        self.ensure("the gateway role", |cloud| {
            seed::gateway_role(cloud);
            Ok(())
        })
    }

    /// Makes an external network with two IPv4 subnets and an IPv6 one, unless it exists.
    ///
    /// Like each `ensure` method, it also creates the region if that is new.
    pub fn ensure_external_network(&self, region: &str, name: &str) -> Result<(), Error> {
        self.ensure(&format!("external network {name:?}"), |cloud| {
            seed::external_network(seed::region(cloud, region)?, name).map(drop)
        })
    }

    /// Makes an external network have an IPv4 subnet of this name.
    pub fn ensure_external_subnet(&self, region: &str, network_name: &str, subnet_name: &str) -> Result<(), Error> {
        self.ensure(&format!("external subnet {subnet_name:?}"), |cloud| {
            seed::external_subnet(seed::region(cloud, region)?, network_name, subnet_name)
        })
    }

    /// Makes a router with this ID and a gateway in the project `demo`, unless it exists.
    pub fn ensure_router(&self, region: &str, id: &str, external_network_name: &str) -> Result<(), Error> {
        self.ensure(&format!("router {id:?}"), |cloud| {
            seed::router(seed::region(cloud, region)?, id, external_network_name)
        })
    }

    /// Makes a network with this ID in the project `demo`, unless it exists.
    pub fn ensure_network(&self, region: &str, id: &str) -> Result<(), Error> {
        self.ensure(&format!("network {id:?}"), |cloud| seed::network(seed::region(cloud, region)?, id))
    }

    /// Makes a network as [`Self::ensure_network`] does, and gives it this subnet unless it has one of the name.
    pub fn ensure_subnet(&self, region: &str, network_id: &str, name: &str, cidr: &str) -> Result<(), Error> {
        self.ensure(&format!("subnet {name:?}"), |cloud| {
            seed::subnet(seed::region(cloud, region)?, network_id, name, cidr)
        })
    }

    /// Makes a shared subnet pool with this ID, unless it exists. `ip_version` is 4 or 6.
    pub fn ensure_subnet_pool(&self, region: &str, id: &str, ip_version: u8) -> Result<(), Error> {
        self.ensure(&format!("subnet pool {id:?}"), |cloud| {
            seed::subnet_pool(seed::region(cloud, region)?, id, ip_version)
        })
    }

    /// Puts a server in a status such as `SHUTOFF`, where it stays until something acts on it.
    ///
    /// `ERROR` detaches its ports and shows `fault` as the reason. `ACTIVE` attaches them again.
    pub fn set_server_status(&self, id: &str, status: &str, fault: Option<&str>) -> Result<(), Error> {
        self.force(&format!("server {id:?} in status {status}"), |region| {
            region.with_nova(|nova, peers| nova.force(peers, id, status, fault))
        })
    }

    /// Leaves a server as a host does that died `ago`, while it was deleting it. Only another `DELETE` ends that.
    pub fn lose_server_deletion(&self, id: &str, ago: Duration) -> Result<(), Error> {
        let since = humantime::format_rfc3339_seconds(std::time::SystemTime::now() - ago).to_string();
        self.force(&format!("server {id:?} on a dead host"), |region| {
            region.with_nova(|nova, _| nova.lose_deletion(id, &since))
        })
    }

    /// Puts a volume in a status such as `error`, where it stays until something acts on it.
    pub fn set_volume_status(&self, id: &str, status: &str) -> Result<(), Error> {
        self.force(&format!("volume {id:?} in status {status}"), |region| region.cinder.force(id, status))
    }

    /// Puts a load balancer, or its listener, pool, monitor or member, in a provisioning status such as `ERROR`, where it stays until
    /// something acts on it.
    pub fn set_load_balancer_status(&self, id: &str, status: &str) -> Result<(), Error> {
        self.force(&format!("load balancer {id:?} in status {status}"), |region| region.octavia.force(id, status))
    }

    /// The requests handled so far, oldest first. Only the latest 100,000 are kept.
    pub fn requests(&self) -> Vec<Request> {
        self.server.state().log.all()
    }

    /// Like [`Self::requests`], and empties the log.
    pub fn take_requests(&self) -> Vec<Request> {
        self.server.state().log.take()
    }

    /// Adds a fault. Where several strike one request, the one injected first wins.
    pub fn inject(&self, fault: Fault) {
        self.server.state().faults.push(fault);
    }

    /// Removes all faults. A request that already hangs stays unanswered.
    pub fn clear_faults(&self) {
        self.server.state().faults.clear();
    }

    /// `change` tells whether the region has the resource.
    fn force(&self, what: &str, change: impl Fn(&mut Region) -> bool) -> Result<(), Error> {
        let options = self.server.state().options.clone();
        self.ensure(what, |cloud| {
            let found = cloud.regions.values_mut().any(|region| {
                region.settle(&options);
                change(region)
            });
            found.then_some(()).ok_or_else(|| Refusal::new(404, "it does not exist"))
        })
    }

    fn ensure(&self, what: &str, change: impl FnOnce(&mut Cloud) -> Result<(), Refusal>) -> Result<(), Error> {
        let mut state = self.server.state();
        change(&mut state.cloud).map_err(|refusal| Error::Seed { what: what.into(), reason: refusal.message })?;
        state.save()
    }
}

impl std::fmt::Debug for Sim {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Sim").field("address", &self.server.address()).finish()
    }
}
