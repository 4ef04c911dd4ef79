//! The inventory that a machine reports once it is installed.

use serde_json::json;

use crate::sysinv::inventory::System;

const LOWEST_MHZ: &str = "800";
const HIGHEST_MHZ: &str = "3000";

impl System {
    /// Brings a host online, if it has a machine and something to be installed with.
    pub(in crate::sysinv) fn boot(&mut self, at: usize) {
        let host = &self.hosts[at];
        let machine = self.machines.iter().find(|machine| machine.mac == host.machine);
        let Some(machine) = machine.filter(|_| host.fields.given("personality").is_some()).cloned() else {
            return self.hosts[at].fields.set("availability", "offline");
        };
        let vswitch_cores = self.default_vswitch_cores(&machine);
        let management_vlan = self.active_controller().and_then(|it| it.interface_on("mgmt")).and_then(|it| it.vlan);
        let host = &mut self.hosts[at];
        host.set(json!({"availability": "online", "inv_state": "inventoried"}));
        host.runs_low_latency = host.has_subfunction("lowlatency");
        if !host.ports.is_empty() {
            return;
        }
        host.set(json!({"min_cpu_mhz_allowed": LOWEST_MHZ, "max_cpu_mhz_allowed": HIGHEST_MHZ}));
        if let Some(serial) = &machine.serial {
            host.fields.set("serialid", serial.as_str());
        }
        host.add_cpus(&machine, vswitch_cores);
        host.add_memory(&machine);
        host.add_disks(&machine);
        host.add_ports(&machine);
        if !host.is_active {
            host.fields.set("invprovision", "unprovisioned");
            self.connect_boot_port(at, management_vlan);
        }
    }
}
