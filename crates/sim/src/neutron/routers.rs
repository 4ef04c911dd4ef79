//! Routers. Their gateway, interfaces and routes have a file each.

use serde_json::json;

use super::attributes::{computed, flag, list, open, text};
use super::revisions::revise;
use super::{Kind, Neutron, gateways, interfaces, routes};
use crate::call::{Call, Caller};
use crate::record::Record;
use crate::reply::{Outcome, Refusal, Reply};

pub static ROUTER: Kind = Kind {
    name: "router",
    path: "routers",
    missing: ("RouterNotFound", "Router {id} could not be found"),
    attributes: &[
        text("name"),
        flag("admin_state_up", true),
        open("external_gateway_info"),
        open("routes"),
        list("availability_zone_hints").fixed(),
        computed("status"),
    ],
    table: |neutron| &neutron.routers,
    is_shared: |_, _, _| false,
    view: |_, router| router,
    create,
    update,
    delete,
};

pub fn act(neutron: &mut Neutron, call: &Call, caller: &Caller, id: &str, action: &str) -> Outcome {
    let router = neutron.find(&ROUTER, caller, id)?.clone();
    let body = match action {
        "add_router_interface" => interfaces::add(neutron, caller, &router, &call.body)?,
        "remove_router_interface" => interfaces::remove(neutron, caller, &router, &call.body)?,
        "add_extraroutes" => routes::add(neutron, &router, &call.body)?,
        "remove_extraroutes" => routes::remove(neutron, &router, &call.body)?,
        _ => return Err(Refusal::no_such_path()),
    };
    Ok(Reply::json(200, body))
}

fn create(neutron: &mut Neutron, caller: &Caller, mut router: Record) -> Outcome<()> {
    if router.has("routes") {
        return Err(Refusal::new(400, "Attribute 'routes' not allowed in POST"));
    }
    let wanted = router.take("external_gateway_info").unwrap_or_default();
    let gateway = gateways::plan(neutron, caller, &router, &wanted, "create")?;
    let router = router.with(json!({
        "status": "ACTIVE", "external_gateway_info": null, "routes": [],
        "availability_zones": [], "flavor_id": null, "revision_number": 1,
    }));
    neutron.routers.insert(router.clone());
    gateways::apply(neutron, &router, gateway);
    Ok(())
}

fn update(neutron: &mut Neutron, caller: &Caller, router: &Record, mut changes: Record) -> Outcome<()> {
    if let Some(wanted) = changes.take("routes") {
        changes.set("routes", routes::checked(neutron, router, &wanted)?);
    }
    if let Some(wanted) = changes.take("external_gateway_info") {
        let gateway = gateways::plan(neutron, caller, router, &wanted, "update")?;
        gateways::apply(neutron, router, gateway);
    }
    revise(&mut neutron.routers, router.id(), changes);
    Ok(())
}

fn delete(neutron: &mut Neutron, _: &Caller, router: &Record) -> Outcome<()> {
    let id = router.id();
    let attached: Vec<_> = interfaces::of(neutron, id).into_iter().map(Record::id).collect();
    if !attached.is_empty() {
        let message = format!("Router {id} has ports still attached: {}", attached.join(", "));
        return Err(Refusal::typed(409, "RouterInUse", message));
    }
    gateways::apply(neutron, router, None);
    neutron.routers.remove(id);
    Ok(())
}
