//! The choice of kernel, which is kept in a host's subfunctions.

use serde_json::{Value, json};

use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, System, Work};
use crate::sysinv::wire::{bad, patch};

impl System {
    pub(in crate::sysinv) fn patch_kernel(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let at = self.find_host(id)?;
        let host = &mut self.hosts[at];
        host.require_locked("change its kernel")?;
        refuse_if!(!host.works(), "Only a host with the worker subfunction has a choice of kernel.");
        let is_up = host.fields.text("inv_state") == "inventoried" && host.availability() != "offline";
        refuse_if!(!is_up, "{} must be online and inventoried to change its kernel.", host.name());
        let was_low_latency = host.has_subfunction("lowlatency");
        let mut is_low_latency = was_low_latency;
        for operation in patch(body)? {
            is_low_latency = match (operation.field, operation.value.as_str()) {
                ("kernel_provisioned", Some("lowlatency")) => true,
                ("kernel_provisioned", Some("standard")) => false,
                ("kernel_provisioned", _) => return Err(bad("The kernel is standard or lowlatency.")),
                _ => return Err(operation.unknown()),
            };
        }
        if is_low_latency != was_low_latency || is_low_latency != host.runs_low_latency {
            let base = if host.is("controller") { "controller,worker" } else { "worker" };
            host.fields.set("subfunctions", format!("{base}{}", if is_low_latency { ",lowlatency" } else { "" }));
            host.begin(Work::Kernel);
        }
        Ok(host.kernel_view())
    }
}

impl Host {
    pub fn kernel_view(&self) -> Value {
        let name = |is_low_latency| if is_low_latency { "lowlatency" } else { "standard" };
        json!({
            "ihost_uuid": self.uuid(), "hostname": self.fields.get("hostname"),
            "kernel_provisioned": name(self.has_subfunction("lowlatency")),
            "kernel_running": name(self.runs_low_latency),
        })
    }
}
