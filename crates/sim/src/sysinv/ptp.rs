//! PTP instances, which hosts take, and PTP interfaces, which a host's interfaces take.
//!
//! Both kinds take their `id` from one sequence.

use serde_json::{Value, json};

use super::inventory::{Host, PtpInstance, PtpInterface, System};
use super::wire::{Operation, bad};
use crate::blueprint::Blueprint;
use crate::record::new_id;
use crate::reply::Outcome;

pub fn of(blueprint: &Blueprint) -> Outcome<(Vec<PtpInstance>, Vec<PtpInterface>)> {
    let names = (1..).zip(&blueprint.ptp_instances);
    let instances: Vec<_> = names.map(|(id, name)| PtpInstance { id, uuid: new_id(), name: name.clone() }).collect();
    let interfaces = (instances.len() + 1..).zip(&blueprint.ptp_interfaces).map(|(id, given)| {
        let instance = instances.iter().find(|it| it.name == given.instance);
        let instance = instance.ok_or_else(|| bad(format!("there is no PTP instance {:?}", given.instance)))?.id;
        Ok(PtpInterface { id, uuid: new_id(), name: given.name.clone(), instance })
    });
    let interfaces = interfaces.collect::<Outcome<_>>()?;
    Ok((instances, interfaces))
}

/// Adds an ID to those `taken`, or removes it. It must be among those `known`.
pub fn assign(taken: &mut Vec<usize>, known: &[usize], noun: &str, operation: &Operation) -> Outcome<()> {
    let id = operation.number()?.and_then(|id| usize::try_from(id).ok()).filter(|id| known.contains(id));
    let id = id.ok_or_else(|| bad(format!("There is no {noun} with the id {}.", operation.value)))?;
    if operation.verb == "add" {
        refuse_if!(409 => taken.contains(&id), "The {noun} with the id {id} is assigned already.");
        taken.push(id);
    } else {
        taken.retain(|other| *other != id);
    }
    Ok(())
}

impl System {
    pub(super) fn ptp_instance_views(&self, only: Option<&[usize]>) -> Vec<Value> {
        let view = |it: &PtpInstance| {
            let hosts: Vec<_> = self.hosts.iter().filter(|host| host.ptp.contains(&it.id)).map(Host::name).collect();
            json!({
                "id": it.id, "uuid": it.uuid, "name": it.name, "type": "ptp-instance", "service": "ptp4l",
                "hostnames": hosts, "parameters": {},
            })
        };
        self.ptp_instances.iter().filter(|it| only.is_none_or(|ids| ids.contains(&it.id))).map(view).collect()
    }

    pub(super) fn ptp_interface_views(&self, only: Option<&[usize]>) -> Vec<Value> {
        let view = |it: &PtpInterface| {
            let instance = self.ptp_instances.iter().find(|instance| instance.id == it.instance);
            let (mut hosts, mut interfaces) = (Vec::new(), Vec::new());
            for host in &self.hosts {
                for interface in host.interfaces.iter().filter(|interface| interface.ptp.contains(&it.id)) {
                    hosts.push(host.name());
                    interfaces.push(format!("{}/{}", host.name(), interface.name));
                }
            }
            hosts.dedup();
            json!({
                "id": it.id, "uuid": it.uuid, "name": it.name, "type": "ptp-interface", "ptp_instance_id": it.instance,
                "ptp_instance_uuid": instance.map(|it| &it.uuid), "ptp_instance_name": instance.map(|it| &it.name),
                "hostnames": hosts, "interface_names": interfaces, "parameters": [],
            })
        };
        self.ptp_interfaces.iter().filter(|it| only.is_none_or(|ids| ids.contains(&it.id))).map(view).collect()
    }
}
