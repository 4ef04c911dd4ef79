//! Interfaces and all that hangs on them.
//!
//! sysinv checks each request against the whole stack of interfaces, so every state on the way has to be valid too.
//! What is in the way is taken down from the top, and then the stack is built from the bottom.

mod addresses;
mod assignments;
mod build;
mod layout;
mod links;
mod modes;
mod mtus;
mod ports;
mod routes;
mod rules;
mod teardown;

use std::collections::HashSet;

use self::layout::Layout;
use super::{Facts, Needs, Plan, Step};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

/// A plan in the making, and the interfaces as its steps so far would leave them.
struct Work<'a> {
    facts: Facts<'a>,
    layout: Layout,
    /// Their `uses` are UUIDs, since names change on the way.
    rows: Vec<Interface>,
    /// The UUIDs of those for which a step needs a lock.
    touched: HashSet<String>,
    plan: Plan,
}

pub fn plan(facts: Facts) -> Plan {
    let mut plan = Plan::default();
    let rows = layout::rows(facts.inventory);
    let layout = Layout::new(facts, &rows, &mut plan);
    if plan.is_held() {
        return plan;
    }
    let mut work = Work { facts, layout, rows, touched: HashSet::new(), plan };
    work.remove_routes();
    work.remove_addresses();
    work.unassign();
    work.mend_mtus();
    work.free_names();
    work.take_down();
    work.build();
    work.add_addresses();
    work.add_routes();
    // What is in place is not judged: another release of sysinv may have other rules.
    if work.plan.steps.iter().any(|step| step.part == Part::Interface) && facts.switches.is_on(Part::Interface) {
        rules::check(facts, &work.layout, &mut work.plan);
    }
    work.plan
}

impl Work<'_> {
    /// A step that could be made on a running host still waits if an earlier one on its interface does.
    fn push(&mut self, interface: &str, part: Part, mut step: Step) {
        if self.touched.contains(interface) {
            step.needs = Needs::Locked;
        } else if step.needs == Needs::Locked && self.facts.switches.is_on(part) {
            self.touched.insert(interface.into());
        }
        self.plan.steps.push(step.of(part));
    }

    /// Whether a controller reaches other sites on this network.
    fn is_management(&self, network: &str) -> bool {
        self.facts.system.network(network).is_some_and(|it| matches!(&*it.kind, "mgmt" | "admin"))
    }

    fn row(&self, id: &str) -> Option<&Interface> {
        self.rows.iter().find(|row| row.uuid == id)
    }

    fn name_of(&self, id: &str) -> String {
        self.row(id).map(|row| row.ifname.clone()).unwrap_or_default()
    }

    fn change_row(&mut self, id: &str, change: impl FnMut(&mut Interface)) {
        self.rows.iter_mut().filter(|row| row.uuid == id).for_each(change);
    }

    /// sysinv copies a bond's MTU to its members, and gives those that leave the default.
    fn note_members(&mut self, old: &[String], new: &[String], mtu: i64) {
        old.iter().for_each(|id| self.change_row(id, |row| row.imtu = links::DEFAULT_MTU));
        new.iter().for_each(|id| self.change_row(id, |row| row.imtu = mtu));
    }
}
