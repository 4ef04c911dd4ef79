//! All that sysinv holds of one host.

use futures::try_join;

use super::{
    Address, Cpu, Disk, FileSystem, Host, Interface, InterfaceDataNetwork, InterfaceNetwork, Label, Memory, Partition,
    PhysicalVolume, Port, Ptp, Record, Route, Stor, Sysinv, VolumeGroup, if_served, list,
};
use crate::openstack::Error;

#[derive(Debug, Clone, Default)]
pub struct Inventory {
    pub host: Host,
    /// Empty if the host or the release has no choice of kernel.
    pub kernel: String,
    pub labels: Vec<Label>,
    pub cpus: Vec<Cpu>,
    pub memory: Vec<Memory>,
    pub ptp_instances: Vec<Ptp>,
    pub ptp_interfaces: Vec<Ptp>,
    pub ports: Vec<Port>,
    pub interfaces: Vec<Interface>,
    pub networks: Vec<InterfaceNetwork>,
    pub data_networks: Vec<InterfaceDataNetwork>,
    pub addresses: Vec<Address>,
    pub routes: Vec<Route>,
    pub disks: Vec<Disk>,
    pub partitions: Vec<Partition>,
    pub volume_groups: Vec<VolumeGroup>,
    pub physical_volumes: Vec<PhysicalVolume>,
    pub stors: Vec<Stor>,
    pub file_systems: Vec<FileSystem>,
}

async fn of_host<T: Record>(sysinv: &Sysinv, host: &Host, what: &str) -> Result<Vec<T>, Error> {
    list(sysinv, &["ihosts", &host.uuid, what]).await
}

pub async fn read_partitions(sysinv: &Sysinv, host: &Host) -> Result<Vec<Partition>, Error> {
    of_host(sysinv, host, "partitions").await
}

impl Inventory {
    pub async fn read(sysinv: &Sysinv, host: &Host) -> Result<Self, Error> {
        let mut all = Self { host: host.clone(), ..Self::default() };
        let machine = async {
            all.labels = of_host(sysinv, host, "labels").await?;
            all.cpus = of_host(sysinv, host, "icpus").await?;
            all.memory = of_host(sysinv, host, "imemorys").await?;
            all.ptp_instances = if_served(of_host(sysinv, host, "ptp_instances").await)?;
            all.ptp_interfaces = if_served(of_host(sysinv, host, "ptp_interfaces").await)?;
            let kernel = if_served(sysinv.get(&["ihosts", &host.uuid, "kernel"]).await)?.unwrap_or_default();
            all.kernel = String::of(&kernel["kernel_provisioned"]);
            Ok::<_, Error>(())
        };
        let networking = async {
            all.ports = of_host(sysinv, host, "ethernet_ports").await?;
            all.interfaces = of_host(sysinv, host, "iinterfaces").await?;
            all.networks = of_host(sysinv, host, "interface_networks").await?;
            all.data_networks = of_host(sysinv, host, "interface_datanetworks").await?;
            all.addresses = of_host(sysinv, host, "addresses").await?;
            all.routes = of_host(sysinv, host, "routes").await?;
            Ok(())
        };
        let storage = async {
            all.disks = of_host(sysinv, host, "idisks").await?;
            all.partitions = read_partitions(sysinv, host).await?;
            all.volume_groups = of_host(sysinv, host, "ilvgs").await?;
            all.physical_volumes = of_host(sysinv, host, "ipvs").await?;
            all.stors = of_host(sysinv, host, "istors").await?;
            all.file_systems = of_host(sysinv, host, "host_fs").await?;
            Ok(())
        };
        try_join!(machine, networking, storage)?;
        all.add_system_partitions(sysinv).await?;
        Ok(all)
    }

    /// The list leaves out the partitions that the installer made.
    async fn add_system_partitions(&mut self, sysinv: &Sysinv) -> Result<(), Error> {
        for volume in self.physical_volumes.iter().filter(|volume| volume.pv_type == "partition") {
            if !self.partitions.iter().any(|partition| partition.uuid == volume.disk_or_part_uuid) {
                let found = if_served(sysinv.get(&["partitions", &volume.disk_or_part_uuid]).await)?;
                self.partitions.extend(found.as_ref().map(Partition::of));
            }
        }
        Ok(())
    }

    /// By path or device node, with or without `/dev/` and a partition's number.
    pub fn disk(&self, name: &str) -> Option<&Disk> {
        let whole = name.rsplit_once("-part").filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()));
        let name = whole.map_or(name, |(disk, _)| disk);
        let is_it = |disk: &&Disk| {
            disk.device_path == name || disk.device_node == name || disk.device_node.strip_prefix("/dev/") == Some(name)
        };
        self.disks.iter().find(is_it).filter(|_| !name.is_empty())
    }

    pub fn disk_with_id(&self, id: &str) -> Option<&Disk> {
        self.disks.iter().find(|disk| disk.uuid == id)
    }

    /// The one spelling in which disks are merged and compared. A name that no disk has stays as it is.
    pub fn disk_path(&self, name: &str) -> String {
        self.disk(name).map(|disk| &*disk.device_path).filter(|path| !path.is_empty()).unwrap_or(name).into()
    }

    pub fn partition(&self, id: &str) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.uuid == id)
    }

    /// The name by which a profile finds this interface, if it is a port's own or `lo`.
    pub fn port_of<'a>(&'a self, interface: &'a Interface) -> Option<&'a str> {
        match &*interface.iftype {
            "virtual" => Some(&interface.ifname),
            "ethernet" if interface.uses.is_empty() => {
                self.ports.iter().find(|port| port.interface_uuid == interface.uuid).map(|port| &*port.name)
            }
            _ => None,
        }
    }

    pub fn networks_of(&self, interface: &Interface) -> Vec<String> {
        let own = self.networks.iter().filter(|it| it.interface_uuid == interface.uuid);
        own.map(|it| it.network_name.clone()).collect()
    }

    pub fn data_networks_of(&self, interface: &Interface) -> Vec<String> {
        let own = self.data_networks.iter().filter(|it| it.interface_uuid == interface.uuid);
        own.map(|it| it.datanetwork_name.clone()).collect()
    }

    pub fn ptp_interfaces_of(&self, interface: &Interface) -> Vec<String> {
        let name = format!("{}/{}", self.host.hostname, interface.ifname);
        let own = self.ptp_interfaces.iter().filter(|it| it.interface_names.contains(&name));
        own.map(|it| it.name.clone()).collect()
    }

    /// Physical cores on a NUMA node, with this function or with any.
    pub fn cores(&self, node: i64, function: Option<&str>) -> i64 {
        let has_function = |cpu: &&Cpu| function.is_none_or(|name| cpu.allocated_function.eq_ignore_ascii_case(name));
        self.cpus.iter().filter(|cpu| cpu.numa_node == node && cpu.thread == 0).filter(has_function).count() as i64
    }

    pub fn nodes(&self) -> Vec<i64> {
        let nodes: std::collections::BTreeSet<_> = self.cpus.iter().map(|cpu| cpu.numa_node).collect();
        nodes.into_iter().collect()
    }
}
