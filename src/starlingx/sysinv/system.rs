//! What all hosts of a system share.

use std::sync::Arc;

use futures::try_join;

use super::{
    Backend, CephMonitor, Cluster, DataNetwork, Host, Info, Network, Pool, PoolAssignment, Ptp, Record, Sysinv,
    if_served, list, list_under,
};
use crate::openstack::Error;

#[derive(Debug, Clone, Default)]
pub struct System {
    pub info: Info,
    pub hosts: Arc<[Host]>,
    pub networks: Vec<Network>,
    pub data_networks: Vec<DataNetwork>,
    pub pools: Vec<Pool>,
    /// Read only for the pass that applies PlatformNetworks.
    pub pool_assignments: Vec<PoolAssignment>,
    pub monitors: Vec<CephMonitor>,
    pub clusters: Vec<Cluster>,
    pub backends: Vec<Backend>,
    pub ptp_instances: Vec<Ptp>,
    pub ptp_interfaces: Vec<Ptp>,
}

pub async fn read_hosts(sysinv: &Sysinv) -> Result<Arc<[Host]>, Error> {
    Ok(list(sysinv, &["ihosts"]).await?.into())
}

pub async fn read_host(sysinv: &Sysinv, uuid: &str) -> Result<Option<Host>, Error> {
    Ok(sysinv.get(&["ihosts", uuid]).await?.as_ref().map(Host::of))
}

pub async fn read_monitors(sysinv: &Sysinv) -> Result<Vec<CephMonitor>, Error> {
    list(sysinv, &["ceph_mon"]).await
}

pub async fn read_pool_assignments(sysinv: &Sysinv) -> Result<Vec<PoolAssignment>, Error> {
    if_served(list(sysinv, &["network_addresspools"]).await)
}

/// The list has neither the deployment model nor the tiers.
pub async fn read_clusters(sysinv: &Sysinv) -> Result<Vec<Cluster>, Error> {
    let mut clusters = Vec::new();
    for listed in list::<Cluster>(sysinv, &["clusters"]).await? {
        if let Some(whole) = sysinv.get(&["clusters", &listed.uuid]).await? {
            let tiers = list(sysinv, &["clusters", &listed.uuid, "storage_tiers"]).await?;
            clusters.push(Cluster { tiers, ..Cluster::of(&whole) });
        }
    }
    Ok(clusters)
}

impl System {
    /// Two requests at a time: sysinv is slow, and serves every host's pass.
    pub async fn read(sysinv: &Sysinv, hosts: Arc<[Host]>) -> Result<Self, Error> {
        let mut system = Self { hosts, ..Self::default() };
        let networking = async {
            system.info = list(sysinv, &["isystems"]).await?.into_iter().next().unwrap_or_default();
            system.networks = list(sysinv, &["networks"]).await?;
            system.data_networks = list(sysinv, &["datanetworks"]).await?;
            system.pools = list(sysinv, &["addrpools"]).await?;
            system.ptp_instances = if_served(list(sysinv, &["ptp_instances"]).await)?;
            system.ptp_interfaces = if_served(list(sysinv, &["ptp_interfaces"]).await)?;
            Ok::<_, Error>(())
        };
        let storage = async {
            system.backends = list_under(sysinv, &["storage_backend"], "storage_backends").await?;
            system.monitors = read_monitors(sysinv).await?;
            system.clusters = read_clusters(sysinv).await?;
            Ok(())
        };
        try_join!(networking, storage)?;
        Ok(system)
    }

    pub fn is_all_in_one(&self) -> bool {
        self.info.system_type.eq_ignore_ascii_case("all-in-one")
    }

    pub fn is_simplex(&self) -> bool {
        self.info.system_mode == "simplex"
    }

    pub fn has_vswitch(&self) -> bool {
        !matches!(&*self.info.vswitch_type, "" | "none")
    }

    pub fn has_monitor(&self, host: &Host) -> bool {
        host.stor_function == "monitor" || self.monitors.iter().any(|monitor| monitor.ihost_uuid == host.uuid)
    }

    pub fn backend(&self, kind: &str) -> Option<&Backend> {
        self.backends.iter().find(|backend| backend.backend == kind)
    }

    pub fn cluster(&self, name: &str) -> Option<&Cluster> {
        self.clusters.iter().find(|cluster| cluster.name == name)
    }

    /// Ceph's deployment model, once it has one.
    pub fn model(&self) -> Option<&str> {
        self.clusters.iter().map(|cluster| &*cluster.deployment_model).find(|model| !matches!(*model, "" | "undefined"))
    }

    pub fn network(&self, name: &str) -> Option<&Network> {
        self.networks.iter().find(|network| network.name == name)
    }

    pub fn data_network(&self, name: &str) -> Option<&DataNetwork> {
        self.data_networks.iter().find(|network| network.name == name)
    }

    pub fn pool(&self, name_or_id: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name == name_or_id || pool.uuid == name_or_id)
    }
}
