//! sysinv's records, as far as we read them.
//!
//! Most fields can be null or absent, and numbers come as strings too. So a text that is missing is empty.

use serde_json::Value;

pub trait Record {
    fn of(value: &Value) -> Self;
}

impl Record for String {
    fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => Self::new(),
        }
    }
}

/// Sizes and counts. Larger ones are no real host's, and would overflow in sums.
impl Record for Option<i64> {
    fn of(value: &Value) -> Self {
        value.as_i64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.unsigned_abs() < 1 << 40)
    }
}

impl Record for bool {
    fn of(value: &Value) -> Self {
        *value == true
    }
}

impl Record for i64 {
    fn of(value: &Value) -> Self {
        Option::<i64>::of(value).unwrap_or_default()
    }
}

/// Whole GiB, from a number of bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Gib(pub i64);

impl Record for Gib {
    fn of(value: &Value) -> Self {
        Self(value.as_i64().or_else(|| value.as_str()?.parse().ok()).unwrap_or_default() >> 30)
    }
}

impl<T: Record> Record for Vec<T> {
    fn of(value: &Value) -> Self {
        value.as_array().into_iter().flatten().map(T::of).collect()
    }
}

/// A field is read from the key of its name, or from the JSON pointer after it.
macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty $(= $pointer:literal)?),* $(,)? })*) => {$(
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl Record for $name {
            fn of(value: &Value) -> Self {
                Self {$($field: Record::of(records!(@read value, $field $(, $pointer)?)),)*}
            }
        }
    )*};
    (@read $value:ident, $field:ident) => { &$value[stringify!($field)] };
    (@read $value:ident, $field:ident, $pointer:literal) => { $value.pointer($pointer).unwrap_or(&Value::Null) };
}

records! {
    Info {
        system_type: String, system_mode: String, distributed_cloud_role: String,
        vswitch_type: String = "/capabilities/vswitch_type",
    }
    Host {
        uuid: String, hostname: String, personality: String, subfunctions: String,
        administrative: String, operational: String, availability: String, task: String, inv_state: String,
        invprovision: String,
        mgmt_mac: String, serialid: String, serial_number: String, asset_tag: String,
        bm_type: String, bm_ip: String, bm_username: String,
        console: String, install_output: String, boot_device: String, rootfs_device: String,
        clock_synchronization: String, apparmor: String, hw_settle: String, max_cpu_mhz_configured: String,
        location: String = "/location/locn",
        activity: String = "/capabilities/Personality",
        stor_function: String = "/capabilities/stor_function",
    }
    Label { uuid: String, label_key: String, label_value: String }
    Cpu { numa_node: i64, thread: i64, allocated_function: String }
    Memory {
        uuid: String, numa_node: i64, platform_reserved_mib: i64, minimum_platform_reserved_mib: i64,
        pages_2m: i64 = "/vm_hugepages_nr_2M", pending_2m: Option<i64> = "/vm_hugepages_nr_2M_pending",
        pages_1g: i64 = "/vm_hugepages_nr_1G", pending_1g: Option<i64> = "/vm_hugepages_nr_1G_pending",
        vswitch_hugepages_nr: i64, vswitch_hugepages_reqd: Option<i64>, vswitch_hugepages_size_mib: i64,
    }
    Port { name: String, interface_uuid: String, sriov_totalvfs: Option<i64> }
    Interface {
        uuid: String, ifname: String, iftype: String, ifclass: String, imtu: i64, vlan_id: i64, uses: Vec<String>,
        aemode: String, txhashpolicy: String, primary_reselect: String, sriov_numvfs: i64, sriov_vf_driver: String,
        ptp_role: String, max_tx_rate: Option<i64>, max_rx_rate: Option<i64>, ovs_access: bool,
        ipv4_mode: String, ipv4_pool: String, ipv6_mode: String, ipv6_pool: String,
    }
    InterfaceNetwork { uuid: String, interface_uuid: String, network_name: String }
    InterfaceDataNetwork { uuid: String, interface_uuid: String, datanetwork_name: String }
    Address { uuid: String, interface_uuid: String, ifname: String, address: String, prefix: i64, pool_uuid: String }
    Route {
        uuid: String, interface_uuid: String, ifname: String, network: String, prefix: i64, gateway: String, metric: i64,
    }
    Disk {
        uuid: String, device_path: String, device_node: String, device_type: String, available_mib: Option<i64>,
        stor_function: String = "/capabilities/stor_function",
    }
    Partition { uuid: String, idisk_uuid: String, size_mib: i64, status: i64 }
    VolumeGroup {
        uuid: String, lvm_vg_name: String, lvm_vg_size: Gib, lvm_vg_avail_size: Gib,
        lvm_type: String = "/capabilities/lvm_type", lvm_function: String = "/capabilities/lvm_function",
        lvm_pool_size: Option<i64> = "/capabilities/lvm_pool_size",
    }
    PhysicalVolume {
        pv_type: String, pv_state: String, lvm_vg_name: String, disk_or_part_uuid: String, disk_or_part_device_path: String,
    }
    Stor {
        uuid: String, function: String, state: String, idisk_uuid: String, tier_uuid: String,
        journal_location: String, journal_size_mib: i64,
    }
    FileSystem { uuid: String, name: String, size: i64, state: String }
    Network { uuid: String, name: String, pool_uuid: String, kind: String = "/type", dynamic: bool }
    DataNetwork { uuid: String, name: String, network_type: String, mtu: i64 }
    Pool {
        uuid: String, name: String, network: String, prefix: i64, order: String, ranges: Vec<Vec<String>>,
        floating_address: String, controller0_address: String, controller1_address: String, gateway_address: String,
    }
    PoolAssignment { uuid: String, network_uuid: String, address_pool_uuid: String }
    CephMonitor { uuid: String, ihost_uuid: String, ceph_mon_gib: i64 }
    Cluster { uuid: String, name: String, deployment_model: String, tiers: Vec<Tier> }
    Tier { uuid: String, name: String }
    Backend { backend: String, replication: Option<i64> = "/capabilities/replication" }
    Ptp { id: i64, name: String, interface_names: Vec<String> }
}

impl Host {
    pub fn is_idle(&self) -> bool {
        self.task.trim().is_empty()
    }

    pub fn is_locked(&self) -> bool {
        self.administrative == "locked" && self.operational == "disabled" && self.is_idle()
    }

    pub fn is_active_controller(&self) -> bool {
        self.activity == "Controller-Active"
    }

    pub fn is_enabled(&self) -> bool {
        self.administrative == "unlocked" && self.operational == "enabled" && self.is_idle()
    }

    pub fn is_stable(&self) -> bool {
        self.is_locked() || self.is_enabled()
    }

    pub fn is_available(&self) -> bool {
        self.is_enabled() && self.availability == "available"
    }

    pub fn is_inventoried(&self) -> bool {
        self.inv_state == "inventoried"
    }

    pub fn has_subfunction(&self, name: &str) -> bool {
        self.personality == name || self.subfunctions.split(',').any(|subfunction| subfunction == name)
    }

    pub fn has_bmc(&self) -> bool {
        !matches!(&*self.bm_type, "" | "none")
    }

    pub fn has_power(&self) -> bool {
        match &*self.availability {
            "power-off" => self.task == "Powering-on",
            _ => self.task != "Powering-off",
        }
    }

    /// Such as `locked/disabled/online`.
    pub fn state(&self) -> String {
        format!("{}/{}/{}", self.administrative, self.operational, self.availability)
    }
}

impl Interface {
    pub fn class(&self) -> &str {
        if self.ifclass.is_empty() { "none" } else { &self.ifclass }
    }
}

/// A count that waits for the next unlock stands for the count.
impl Memory {
    pub fn vm_2m(&self) -> i64 {
        self.pending_2m.unwrap_or(self.pages_2m)
    }

    pub fn vm_1g(&self) -> i64 {
        self.pending_1g.unwrap_or(self.pages_1g)
    }

    pub fn vswitch(&self) -> i64 {
        self.vswitch_hugepages_reqd.unwrap_or(self.vswitch_hugepages_nr)
    }
}

impl Partition {
    /// Being made, deleted or resized. One that is to be made at the next unlock is at rest.
    pub fn is_in_transition(&self) -> bool {
        matches!(self.status, 2 | 4 | 5)
    }

    pub fn is_sound(&self) -> bool {
        matches!(self.status, 0..=3 | 5)
    }
}

impl Stor {
    pub fn has_external_journal(&self) -> bool {
        !self.journal_location.is_empty() && self.journal_location != self.uuid
    }
}

impl FileSystem {
    pub fn is_leaving(&self) -> bool {
        self.state.starts_with("Deleting")
    }

    /// One that waits for the next unlock is at rest.
    pub fn is_in_transition(&self) -> bool {
        matches!(&*self.state, "Creating" | "Modifying" | "Deleting")
    }
}
