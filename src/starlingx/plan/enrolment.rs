//! A host that has no inventory yet: adding it, claiming its nameless record, and starting its installation.

use super::edit::Edit;
use super::{Facts, Needs, Plan, Step, Then, attributes, bmc};
use crate::starlingx::wait::Wait;

const INSTALLS: &str = "installs StarlingX on the server, which erases its root disk";

/// The inventory is only the host's record, and that is empty if there is none.
pub fn enrol(facts: Facts) -> Plan {
    let host = facts.host();
    if host.uuid.is_empty() && !facts.stated.is_static() {
        return Plan::waiting_for(Wait::Discovery);
    }
    let mut plan = Plan::waiting_for(Wait::Inventory);
    plan.add(if host.hostname.is_empty() { add_or_claim(facts) } else { while_installing(facts) });
    plan
}

fn add_or_claim(facts: Facts) -> Plan {
    let (host, stated, system, mut plan) = (facts.host(), facts.stated, facts.system, Plan::default());
    plan.block_if(system.is_simplex(), "a simplex system cannot have another host");
    let has_no_place = stated.role() == "storage" && system.model().is_some_and(|model| model != "storage-nodes");
    plan.block_if(has_no_place, "this system's Ceph runs on its controllers, so it cannot have a storage host");

    let mut edit = Edit::default();
    edit.set("hostname", "", facts.name);
    edit.set("personality", &*host.personality, stated.role());
    let all = ["controller", "worker", "storage", "lowlatency"].into_iter();
    let subfunctions = all.filter(|name| stated.has_subfunction(name)).collect::<Vec<_>>().join(",");
    if subfunctions != stated.role() {
        edit.set("subfunctions", &*host.subfunctions, &subfunctions);
    }
    edit.join(attributes::boot_settings(facts));
    edit.join(attributes::live_settings(facts));
    let bmc = bmc::fields(facts, &mut plan);
    edit.join(bmc.edit);
    let step = if host.uuid.is_empty() {
        edit.text("mgmt_mac", "", stated.boot_mac.as_deref());
        Some(edit.creation("host", facts.name, &["ihosts"]))
    } else {
        edit.step("host", facts.name, &["ihosts", &host.uuid])
    };
    let wait = facts.first_wait(gates(facts)).or(bmc.wait);
    let step = step.map(|it| bmc::with_password(it, bmc.password));
    plan.steps.extend(step.map(|it| it.needs(Needs::Any).after(wait).risking(INSTALLS).then(Then::Look)));
    plan
}

fn gates(facts: Facts) -> Vec<Wait> {
    let mut gates = vec![Wait::Controllers(1)];
    if facts.stated.role() == "storage" {
        gates.extend(facts.system.backend("ceph").is_none().then_some(Wait::CephBackend));
        let before = storage_number(facts.name).and_then(|number| number.checked_sub(1));
        gates.extend(before.map(|number| Wait::HostNamed(format!("storage-{number}"))));
    }
    gates
}

pub fn storage_number(name: &str) -> Option<usize> {
    name.strip_prefix("storage-")?.parse().ok()
}

/// A wrong disk or BMC may be why the installation does not get on, so those can still be put right.
fn while_installing(facts: Facts) -> Plan {
    let (host, mut plan) = (facts.host(), attributes::identity(facts));
    if plan.is_held() || !host.is_locked() || host.is_inventoried() {
        return plan;
    }
    plan.add(attributes::settings(facts));
    plan.add(bmc::plan(facts));
    // Told from the record, and not from having just added it, so that a restart in between loses nothing.
    let has_never_booted = host.inv_state.is_empty() && host.invprovision.is_empty() && host.availability != "online";
    let is_ours_to_start =
        facts.stated.is_static() && facts.stated.bmc().is_some() && facts.stated.power_on == Some(true);
    if has_never_booted && is_ours_to_start && host.has_bmc() {
        plan.steps.push(Step::action(host, "reinstall").risking(INSTALLS));
    }
    plan
}
