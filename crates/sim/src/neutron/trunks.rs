//! Trunks and their subports. No agent reports on them, so they stay `DOWN`.

use serde_json::{Value, json};

use super::attributes::{computed, flag, list, text};
use super::errors::invalid_input;
use super::revisions::revise;
use super::trunk_ports::above;
use super::{Kind, Neutron, PORT};
use crate::call::{Call, Caller};
use crate::record::{self, Record, plain};
use crate::reply::{Outcome, Refusal, Reply};

pub static TRUNK: Kind = Kind {
    name: "trunk",
    path: "trunks",
    missing: ("TrunkNotFound", "Trunk {id} could not be found."),
    attributes: &[
        text("name"),
        text("port_id").required(),
        flag("admin_state_up", true),
        list("sub_ports").fixed(),
        computed("status"),
    ],
    table: |neutron| &neutron.trunks,
    is_shared: |_, _, _| false,
    view: |_, trunk| trunk,
    create,
    update: |neutron, _, trunk, changes| {
        revise(&mut neutron.trunks, trunk.id(), changes);
        Ok(())
    },
    delete: |neutron, _, trunk| {
        set_subports(neutron, trunk, Vec::new());
        neutron.trunks.remove(trunk.id());
        Ok(())
    },
};

pub fn act(neutron: &mut Neutron, call: &Call, caller: &Caller, id: &str, action: &str) -> Outcome {
    let trunk = neutron.find(&TRUNK, caller, id)?.clone();
    let given = || call.body["sub_ports"].as_array().ok_or_else(|| invalid_input("sub_ports must be a list"));
    let subports = match (call.method, action) {
        ("GET", "get_subports") => return Ok(Reply::json(200, json!({"sub_ports": trunk.get("sub_ports")}))),
        ("PUT", "add_subports") => with_subports(neutron, caller, &trunk, given()?)?,
        ("PUT", "remove_subports") => without_subports(&trunk, given()?)?,
        _ => return Err(Refusal::no_such_path()),
    };
    set_subports(neutron, &trunk, subports);
    Ok(Reply::json(200, json!(neutron.trunks.get(id))))
}

fn create(neutron: &mut Neutron, caller: &Caller, mut trunk: Record) -> Outcome<()> {
    let parent = trunk.text("port_id");
    neutron.find(&PORT, caller, parent)?;
    if above(neutron, parent).is_some() {
        return Err(parent_in_use(parent));
    }
    if neutron.subports.contains_key(parent) {
        return Err(port_in_use(parent));
    }
    let given = trunk.take("sub_ports").unwrap_or_default();
    let subports = with_subports(neutron, caller, &trunk, record::list(&given))?;
    neutron.trunks.insert(trunk.clone().with(json!({"status": "DOWN"})));
    set_subports(neutron, &trunk, subports);
    Ok(())
}

fn set_subports(neutron: &mut Neutron, trunk: &Record, subports: Vec<Value>) {
    for old in trunk.list("sub_ports") {
        neutron.subports.remove(record::text(&old["port_id"]));
    }
    neutron.subports.extend(subports.iter().map(|it| (plain(&it["port_id"]), trunk.id().to_owned())));
    neutron.trunks.patch(trunk.id(), json!({"sub_ports": subports}));
}

fn with_subports(neutron: &Neutron, caller: &Caller, trunk: &Record, given: &[Value]) -> Outcome<Vec<Value>> {
    let mut subports = trunk.list("sub_ports").to_vec();
    for entry in given {
        let port = neutron.find(&PORT, caller, record::text(&entry["port_id"]))?.id();
        if port == trunk.text("port_id") {
            return Err(parent_in_use(port));
        }
        let vlan = plain(&entry["segmentation_id"]).parse::<u16>().ok();
        let vlan = vlan.filter(|id| (1..=4094).contains(id) && entry["segmentation_type"] == "vlan");
        let vlan = vlan.ok_or_else(|| invalid_input("A subport needs the type vlan and an ID from 1 to 4094"))?;
        let is_taken = neutron.subports.contains_key(port) || above(neutron, port).is_some();
        if is_taken || subports.iter().any(|it| it["port_id"] == port) {
            return Err(port_in_use(port));
        }
        if subports.iter().any(|it| it["segmentation_id"] == vlan) {
            let message = format!("segmentation_id {vlan} already in use on trunk {}.", trunk.id());
            return Err(Refusal::typed(409, "DuplicateSubPort", message));
        }
        subports.push(json!({"port_id": port, "segmentation_type": "vlan", "segmentation_id": vlan}));
    }
    Ok(subports)
}

fn without_subports(trunk: &Record, given: &[Value]) -> Outcome<Vec<Value>> {
    let mut subports = trunk.list("sub_ports").to_vec();
    for port in given.iter().map(|entry| record::text(&entry["port_id"])) {
        let index = subports.iter().position(|it| it["port_id"] == port).ok_or_else(|| {
            Refusal::typed(
                404,
                "SubPortNotFound",
                format!("SubPort {port} on trunk {} could not be found.", trunk.id()),
            )
        })?;
        subports.remove(index);
    }
    Ok(subports)
}

fn parent_in_use(port: &str) -> Refusal {
    let message = format!("Port {port} is currently in use and is not eligible for use as a parent port.");
    Refusal::typed(409, "ParentPortInUse", message)
}

fn port_in_use(port: &str) -> Refusal {
    Refusal::typed(409, "TrunkPortInUse", format!("Port {port} is in use by another trunk."))
}
