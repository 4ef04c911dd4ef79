//! What a freshly bootstrapped StarlingX system is made of.

use serde::{Deserialize, Serialize};

/// A system as it is after the bootstrap of `controller-0`. The default is an all-in-one simplex with no machine.
#[derive(Clone, Debug, Serialize)]
pub struct Blueprint {
    pub name: String,
    pub is_all_in_one: bool,
    /// `simplex`, `duplex` or `duplex-direct`.
    pub mode: String,
    /// `none` or `ovs-dpdk`.
    pub vswitch_type: String,
    /// Beside `mgmt`, `oam`, `cluster-host` and `pxeboot`, which always exist.
    pub networks: Vec<Network>,
    /// Beside `management`, `oam`, `cluster-host-subnet` and `pxeboot`. One of those names replaces that pool.
    pub address_pools: Vec<AddressPool>,
    pub data_networks: Vec<DataNetwork>,
    pub backend: Option<Backend>,
    pub ptp_instances: Vec<String>,
    pub ptp_interfaces: Vec<PtpInterface>,
    pub machines: Vec<Machine>,
}

/// A platform network. Its addresses come from `pool`, else from the pool of its name, or else from one made for it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Network {
    pub name: String,
    /// Such as `storage` or `admin`.
    pub kind: String,
    pub pool: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct AddressPool {
    pub name: String,
    pub network: String,
    pub prefix: u8,
}

#[derive(Clone, Debug, Serialize)]
pub struct DataNetwork {
    pub name: String,
    /// `flat`, `vlan` or `vxlan`.
    pub kind: String,
    pub mtu: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backend {
    /// `ceph` or `ceph-rook`.
    pub kind: String,
    pub replication: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct PtpInterface {
    pub name: String,
    pub instance: String,
}

/// A server in the rack, whether or not the system knows of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub mac: String,
    pub presence: Presence,
    /// What its record says of the BMC from the start.
    pub bmc: Option<Bmc>,
    pub serial: Option<String>,
    /// The first has `mac`, and is the one that boots from the network.
    pub ports: Vec<Port>,
    /// The first is the root disk, unless the host's `rootfs_device` names another.
    pub disks: Vec<Disk>,
    pub sockets: u32,
    /// On each socket, with two threads each.
    pub cores: u32,
    /// On each socket.
    pub memory_gib: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// It is `controller-0`: locked, online and inventoried, with `mgmt` and `cluster-host` on `lo`.
    Bootstrapped,
    /// A nameless record waits to be claimed.
    Discovered,
    /// It has no record until a new host names its MAC.
    #[default]
    Dark,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bmc {
    /// `dynamic`, `ipmi` or `redfish`.
    pub kind: String,
    pub address: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    /// 0 for a port without SR-IOV.
    pub total_vfs: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disk {
    /// Such as `/dev/disk/by-path/pci-0000:00:1f.2-ata-1.0`.
    pub path: String,
    /// Such as `/dev/sda`.
    pub node: String,
    pub gib: u64,
    pub is_ssd: bool,
}

impl Default for Blueprint {
    fn default() -> Self {
        Self {
            name: "starlingx".into(),
            is_all_in_one: true,
            mode: "simplex".into(),
            vswitch_type: "none".into(),
            networks: Vec::new(),
            address_pools: Vec::new(),
            data_networks: Vec::new(),
            backend: None,
            ptp_instances: Vec::new(),
            ptp_interfaces: Vec::new(),
            machines: Vec::new(),
        }
    }
}

impl Default for DataNetwork {
    fn default() -> Self {
        Self { name: String::new(), kind: "vlan".into(), mtu: 1500 }
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self { kind: "ceph".into(), replication: 1 }
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            mac: String::new(),
            presence: Presence::default(),
            bmc: None,
            serial: None,
            ports: vec![Port { name: "enp0s3".into(), total_vfs: 0 }],
            disks: vec![Disk::default()],
            sockets: 2,
            cores: 8,
            memory_gib: 64,
        }
    }
}

impl Default for Disk {
    fn default() -> Self {
        let path = "/dev/disk/by-path/pci-0000:00:1f.2-ata-1.0".into();
        Self { path, node: "/dev/sda".into(), gib: 1000, is_ssd: false }
    }
}
