//! A host's record, and all that hangs on it.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ceph::{Monitor, Stor};
use super::compute::{Cpu, Memory};
use super::interfaces::{Address, Assignment, Interface, Port, Route};
use super::storage::{Disk, FileSystem, Partition, PhysicalVolume, VolumeGroup};
use crate::record::{Record, new_id};
use crate::reply::Outcome;
use crate::transitions::Transitions;

#[derive(Default, Serialize, Deserialize)]
pub struct Host {
    /// The record as it is shown, but for its capabilities.
    pub fields: Record,
    /// A copy of the record's, because each request searches the hosts by it.
    #[serde(skip)]
    pub uuid: OnceLock<String>,
    /// The MAC address of the machine behind the record, if there is such a machine.
    pub machine: String,
    /// Whether it is the controller that runs the API.
    pub is_active: bool,
    #[serde(skip)]
    pub bmc_password: Option<String>,
    pub runs_low_latency: bool,
    pub work: Transitions<Work>,
    pub labels: Vec<Label>,
    pub cpus: Vec<Cpu>,
    pub memory: Vec<Memory>,
    pub ports: Vec<Port>,
    pub interfaces: Vec<Interface>,
    pub networks: Vec<Assignment>,
    pub data_networks: Vec<Assignment>,
    pub addresses: Vec<Address>,
    pub routes: Vec<Route>,
    pub disks: Vec<Disk>,
    pub partitions: Vec<Partition>,
    pub volume_groups: Vec<VolumeGroup>,
    pub physical_volumes: Vec<PhysicalVolume>,
    pub stors: Vec<Stor>,
    pub file_systems: Vec<FileSystem>,
    /// At most one.
    pub monitors: Vec<Monitor>,
    /// The IDs of its PTP instances.
    pub ptp: Vec<usize>,
}

impl Host {
    pub fn new(id: u64, mac: &str) -> Self {
        let mut fields = Record::of(json!({
            "id": id, "uuid": new_id(), "mgmt_mac": mac, "location": {}, "action": "none",
            "administrative": "locked", "operational": "disabled", "availability": "offline",
            "boot_device": "/dev/sda", "rootfs_device": "/dev/sda", "hw_settle": "0", "install_output": "text",
            "console": "ttyS0,115200", "clock_synchronization": "ntp", "apparmor": "disabled",
        }));
        let unset = [
            "hostname",
            "personality",
            "subfunctions",
            "task",
            "ihost_action",
            "invprovision",
            "inv_state",
            "serialid",
            "bm_type",
            "bm_ip",
            "bm_username",
            "max_cpu_mhz_configured",
            "min_cpu_mhz_allowed",
            "max_cpu_mhz_allowed",
        ];
        unset.into_iter().for_each(|name| fields.set(name, Value::Null));
        Self { fields, machine: mac.into(), ..Self::default() }
    }

    pub fn view(&self) -> Value {
        let mut capabilities = Record::default();
        if self.is("controller") {
            capabilities.set("Personality", if self.is_active { "Controller-Active" } else { "Controller-Standby" });
        }
        if !self.monitors.is_empty() && !self.is("worker") {
            capabilities.set("stor_function", "monitor");
        }
        if self.fields.given("max_cpu_mhz_allowed").is_some() {
            capabilities.set("is_max_cpu_configurable", "configurable");
        }
        let mut view = self.fields.clone();
        view.set("capabilities", capabilities);
        view.into()
    }

    pub fn set(&mut self, fields: Value) {
        self.fields = std::mem::take(&mut self.fields).with(fields);
    }

    pub fn uuid(&self) -> &str {
        self.uuid.get_or_init(|| self.fields.text("uuid").into())
    }

    /// Its hostname, or its UUID while it has none.
    pub fn name(&self) -> &str {
        self.fields.given("hostname").unwrap_or(self.uuid())
    }

    pub fn is(&self, personality: &str) -> bool {
        self.fields.text("personality") == personality
    }

    pub fn has_subfunction(&self, name: &str) -> bool {
        self.fields.text("subfunctions").split(',').any(|it| it == name)
    }

    /// Whether it runs workloads, as a worker and an all-in-one controller do.
    pub fn works(&self) -> bool {
        self.has_subfunction("worker")
    }

    pub fn is_locked(&self) -> bool {
        self.fields.text("administrative") == "locked"
    }

    pub fn is_enabled(&self) -> bool {
        !self.is_locked() && self.fields.text("operational") == "enabled"
    }

    /// Enabled, and not on its way to being locked.
    pub fn is_serving(&self) -> bool {
        self.is_enabled() && !self.work.has(&Work::Lock)
    }

    pub fn availability(&self) -> &str {
        self.fields.text("availability")
    }

    /// Whether changes reach it at once, and not at its first unlock.
    pub fn is_configured(&self) -> bool {
        matches!(self.fields.text("invprovision"), "provisioning" | "provisioned")
    }

    pub fn has_been_enabled(&self) -> bool {
        self.fields.text("invprovision") == "provisioned"
    }

    pub fn require_locked(&self, what: &str) -> Outcome<()> {
        refuse_if!(!self.is_locked(), "{} must be locked to {what}.", self.name());
        Ok(())
    }

    /// Locked, and not on its way to being unlocked.
    pub fn require_at_rest(&self, what: &str) -> Outcome<()> {
        refuse_if!(self.work.has(&Work::Unlock), "{} must stay locked to {what}.", self.name());
        self.require_locked(what)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub uuid: String,
    pub key: String,
    pub value: String,
}
part!(Label, "label");

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// The first installation.
    Boot,
    Lock,
    Unlock,
    PowerOn,
    PowerOff,
    Reinstall,
    Delete,
    /// The ports report their virtual functions.
    Ports,
    Kernel,
    AppArmor,
    Partitions,
    /// The platform's volume group takes in its new physical volumes.
    Volumes,
    FileSystems,
    Ceph,
}

impl Work {
    /// Those of which a host does one at a time.
    pub const ACTIONS: [Self; 6] =
        [Self::Boot, Self::Lock, Self::Unlock, Self::PowerOn, Self::PowerOff, Self::Reinstall];
}
