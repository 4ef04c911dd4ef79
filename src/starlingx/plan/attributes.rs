//! What is in the host's own record, its kernel and its PTP instances.

use serde_json::json;

use super::edit::Edit;
use super::{Facts, Needs, Plan, Step, if_on};
use crate::engine::{Action, Field};
use crate::starlingx::api::{Profile, items};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Host;

/// What is fixed when a host is installed. If it differs, this may be the wrong machine.
pub fn identity(facts: Facts) -> Plan {
    let (stated, mut plan) = (facts.stated, Plan::default());
    let remedy = "sysinv cannot change that without the host being deleted and installed again";
    misfits(facts.name, stated, facts.host()).iter().for_each(|misfit| plan.block(format!("{misfit}; {remedy}")));
    let is_unwanted = !stated.has_subfunction("worker") && !items(&stated.subfunctions).is_empty();
    if !plan.is_held() && is_unwanted && facts.is_worker() {
        plan.cannot(format!("the host has the subfunction worker; {remedy}"));
    }
    plan
}

/// Why a record is not the host that the manifests describe. Such a host is neither changed nor taken as ours.
pub fn misfits(name: &str, stated: &Profile, host: &Host) -> Vec<String> {
    let mut all = Vec::new();
    if host.hostname != name {
        all.push(format!("this server is the host {:?}", host.hostname));
    }
    if host.personality != stated.role() {
        all.push(format!("the host's personality is {}", host.personality));
    }
    if all.is_empty() && stated.has_subfunction("worker") && !host.has_subfunction("worker") {
        all.push("the host lacks the subfunction worker".into());
    }
    all
}

pub fn settings(facts: Facts) -> Plan {
    let (host, mut live) = (facts.host(), live_settings(facts));
    if host.is_inventoried() {
        live.text(
            "max_cpu_mhz_configured",
            &host.max_cpu_mhz_configured,
            facts.profile.max_cpu_mhz_configured.as_deref(),
        );
    }
    let step = |edit: Edit, needs| Some(edit.step("host", facts.name, &["ihosts", &host.uuid])?.needs(needs));
    Plan::of(step(boot_settings(facts), Needs::Locked).into_iter().chain(step(live, Needs::Any)))
}

pub fn boot_settings(facts: Facts) -> Edit {
    let (host, profile, mut edit) = (facts.host(), facts.profile, Edit::default());
    edit.text("console", &host.console, profile.console.as_deref());
    edit.text("install_output", &host.install_output, profile.install_output.as_deref());
    edit.text("boot_device", &facts.inventory.disk_path(&host.boot_device), profile.boot_device.as_deref());
    edit.text("rootfs_device", &facts.inventory.disk_path(&host.rootfs_device), profile.root_device.as_deref());
    edit.text("apparmor", &host.apparmor, profile.app_armor.as_deref());
    let is_same_number = |wanted: &&str| wanted.trim_start_matches('0') == host.hw_settle.trim_start_matches('0');
    edit.text("hw_settle", &host.hw_settle, profile.hw_settle.as_deref().filter(|it| !is_same_number(it)));
    edit
}

pub fn live_settings(facts: Facts) -> Edit {
    let (host, profile, mut edit) = (facts.host(), facts.profile, Edit::default());
    edit.text("clock_synchronization", &host.clock_synchronization, profile.clock_synchronization.as_deref());
    if let Some(location) = profile.location.as_deref().filter(|it| *it != host.location) {
        edit.send("location", json!({"locn": location}));
        edit.show(Field::changed("location", &*host.location, location));
    }
    edit
}

/// The subfunction `lowlatency` is another word for that kernel, and follows it.
pub fn kernel(facts: Facts) -> Plan {
    if_on(facts, Part::Kernel, |plan| {
        let (host, now) = (facts.host(), &*facts.inventory.kernel);
        let implied = facts.stated.has_subfunction("lowlatency").then_some("lowlatency");
        let wanted = facts.stated.kernel.as_deref().or(implied).or(facts.profile.kernel.as_deref());
        if now.is_empty() || !facts.is_worker() {
            let is_lacking = wanted == Some("lowlatency") && !host.has_subfunction("lowlatency");
            return plan.block_if(is_lacking, "kernel: this host has no choice of kernel");
        }
        let mut edit = Edit::default();
        edit.text("kernel_provisioned", now, wanted);
        plan.steps.extend(edit.step("kernel", facts.name, &["ihosts", &host.uuid, "kernel"]));
    })
}

pub fn ptp_instances(facts: Facts) -> Plan {
    let (now, mut plan) = (&facts.inventory.ptp_instances, Plan::default());
    let Some(wanted) = &facts.profile.ptp_instances else { return plan };
    let path = ["ihosts", &facts.host().uuid];
    let step = |action, name: &str, id| Step::membership(action, "PTP instance", name, &path, "ptp_instances", id);
    plan.steps
        .extend(now.iter().filter(|it| !wanted.contains(&it.name)).map(|it| step(Action::Delete, &it.name, it.id)));
    let missing = wanted.iter().filter(|name| now.iter().all(|it| it.name != **name));
    for name in missing.collect::<std::collections::BTreeSet<_>>() {
        match facts.system.ptp_instances.iter().find(|it| it.name == *name) {
            Some(instance) => plan.steps.push(step(Action::Create, name, instance.id)),
            None => plan.block(format!("ptpInstances: the system has no PTP instance {name:?}")),
        }
    }
    plan
}
