//! Which interface is on which platform network, data network and PTP interface.

use std::collections::BTreeSet;

use serde_json::json;

use super::Work;
use super::links::Link;
use crate::engine::Action;
use crate::starlingx::api::items;
use crate::starlingx::plan::{Needs, Step, Then};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

impl Work<'_> {
    /// The link that a row stays as, if its class stays too. A new class takes all that hangs on it anew.
    pub(super) fn undisturbed(&self, id: &str) -> Option<&Link> {
        self.layout.keeping(id).filter(|link| self.found(id).is_some_and(|row| row.class() == link.class()))
    }

    /// As it is before the first step.
    pub(super) fn found(&self, id: &str) -> Option<&Interface> {
        self.facts.inventory.interfaces.iter().find(|row| row.uuid == id)
    }

    /// All of them before any is added, since a network may be moving to another interface.
    pub(super) fn unassign(&mut self) {
        let inventory = self.facts.inventory;
        for it in &inventory.networks {
            if !self.undisturbed(&it.interface_uuid).is_some_and(|link| link.networks.contains(&it.network_name)) {
                let name = format!("{} on {}", it.network_name, self.name_of(&it.interface_uuid));
                self.push(
                    &it.interface_uuid,
                    Part::Interface,
                    Step::delete("network", &name, &["interface_networks", &it.uuid])
                        .needs(self.needs_for(&it.network_name)),
                );
            }
        }
        for it in &inventory.data_networks {
            if !self
                .undisturbed(&it.interface_uuid)
                .is_some_and(|link| link.data_networks.contains(&it.datanetwork_name))
            {
                let name = format!("{} on {}", it.datanetwork_name, self.name_of(&it.interface_uuid));
                let step = Step::delete("data network", &name, &["interface_datanetworks", &it.uuid]);
                self.push(&it.interface_uuid, Part::Interface, step);
            }
        }
        for row in &inventory.interfaces {
            let wanted =
                self.layout.keeping(&row.uuid).map_or(Some(Vec::new()), |link| link.common.ptp_interfaces.clone());
            let is_stale = |name: &String| wanted.as_ref().is_some_and(|names| !names.contains(name));
            for name in inventory.ptp_interfaces_of(row).into_iter().filter(is_stale) {
                self.ptp(Action::Delete, &row.uuid, &name);
            }
        }
    }

    pub(super) fn assign(&mut self, link: &Link) {
        let (inventory, system) = (self.facts.inventory, self.facts.system);
        let kept = self.undisturbed(&link.id).and(self.found(&link.id));
        let networks = kept.map(|row| inventory.networks_of(row)).unwrap_or_default();
        let data_networks = kept.map(|row| inventory.data_networks_of(row)).unwrap_or_default();
        let ptp = self.found(&link.id).map(|row| inventory.ptp_interfaces_of(row)).unwrap_or_default();
        for name in link.networks.iter().filter(|name| !networks.contains(name)) {
            self.join(
                link,
                ["network", "interface_networks", "network_uuid"],
                name,
                system.network(name).map(|it| &it.uuid),
            );
        }
        for name in link.data_networks.iter().filter(|name| !data_networks.contains(name)) {
            let words = ["data network", "interface_datanetworks", "datanetwork_uuid"];
            self.join(link, words, name, system.data_network(name).map(|it| &it.uuid));
        }
        for name in
            items(&link.common.ptp_interfaces).iter().filter(|name| !ptp.contains(name)).collect::<BTreeSet<_>>()
        {
            self.ptp(Action::Create, &link.id, name);
        }
    }

    /// A subcloud moves to another admin network while it runs.
    fn needs_for(&self, network: &str) -> Needs {
        let is_admin = self.facts.system.network(network).is_some_and(|it| it.kind == "admin");
        if is_admin && !self.facts.may_lock { Needs::Any } else { Needs::Locked }
    }

    fn join(&mut self, link: &Link, [kind, path, key]: [&str; 3], name: &str, id: Option<&String>) {
        let Some(id) = id else {
            return self.plan.block(format!("interface {:?}: the system has no {kind} {name:?}", link.name()));
        };
        let body = json!({"interface_uuid": link.id, key: id});
        let step = Step::create(kind, &format!("{name} on {}", link.name()), &[path], body);
        let step = if kind == "network" { step.needs(self.needs_for(name)) } else { step };
        // sysinv adds routes with these, such as those of the other controller.
        let brings_routes =
            kind == "network" && self.is_management(name) && self.facts.host().personality == "controller";
        self.push(&link.id, Part::Interface, step.then(if brings_routes { Then::Look } else { Then::GoOn }));
    }

    fn ptp(&mut self, action: Action, id: &str, name: &str) {
        let interface = self.name_of(id);
        let Some(ptp) = self.facts.system.ptp_interfaces.iter().find(|it| it.name == name) else {
            return self.plan.block(format!("interface {interface:?}: the system has no PTP interface {name:?}"));
        };
        let title = format!("{name} on {interface}");
        let step = Step::membership(action, "PTP interface", &title, &["iinterfaces", id], "ptp_interfaces", ptp.id);
        self.push(id, Part::Interface, step);
    }
}
