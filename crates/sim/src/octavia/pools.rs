//! Pools.

use serde_json::{Value, json};

use super::errors::invalid;
use super::fields::{Shape, changeable, fixed};
use super::kind::{inherited, references};
use super::{Kind, LISTENER, LOAD_BALANCER, Octavia, listeners};
use crate::call::Caller;
use crate::neutron::Neutron;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

const PROTOCOLS: [&str; 7] = ["TCP", "UDP", "SCTP", "HTTP", "HTTPS", "PROXY", "PROXYV2"];
const ALGORITHMS: [&str; 4] = ["ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"];

pub static POOL: Kind = Kind {
    name: "pool",
    title: "Pool",
    fields: &[
        changeable("description", Shape::Text),
        fixed("loadbalancer_id", Shape::Optional),
        fixed("listener_id", Shape::Optional),
        fixed("protocol", Shape::OneOf(&PROTOCOLS)).required(),
        changeable("lb_algorithm", Shape::OneOf(&ALGORITHMS)).required(),
    ],
    table: |octavia| &octavia.pools,
    table_mut: |octavia| &mut octavia.pools,
    links,
    create,
    update: |_, _, changes| Ok(changes),
};

fn links(octavia: &Octavia, pool: &Record) -> Value {
    let mut links = json!({
        "loadbalancers": [{"id": pool.get("loadbalancer_id")}],
        "listeners": references(octavia.listeners.get(pool.text("listener_id"))),
        "members": references(octavia.members.having("pool_id", pool.id())),
    });
    if let Some(monitor) = octavia.monitors.having("pool_id", pool.id()).pop() {
        links["healthmonitor_id"] = monitor.id().into();
    }
    links
}

fn create(octavia: &Octavia, _: &mut Neutron, caller: &Caller, pool: Record) -> Outcome<Record> {
    let parent = match (pool.given("listener_id"), pool.given("loadbalancer_id")) {
        (Some(id), _) => octavia.find(&LISTENER, caller, id).and_then(|it| check_listener(octavia, it, &pool))?,
        (None, Some(id)) => octavia.find(&LOAD_BALANCER, caller, id)?,
        (None, None) => return Err(invalid("Must provide at least one of: loadbalancer_id, listener_id")),
    };
    Ok(pool.with(inherited(parent)))
}

fn check_listener<'a>(octavia: &Octavia, listener: &'a Record, pool: &Record) -> Outcome<&'a Record> {
    let (front, back) = (listener.text("protocol"), pool.text("protocol"));
    let suits = match front {
        "UDP" | "SCTP" => back == front,
        "TCP" => !matches!(back, "UDP" | "SCTP"),
        "HTTPS" => matches!(back, "HTTPS" | "TCP" | "PROXY" | "PROXYV2"),
        _ => matches!(back, "HTTP" | "PROXY" | "PROXYV2"),
    };
    if !suits {
        return Err(invalid(&format!(
            "The pool protocol '{back}' is invalid while the listener protocol is '{front}'."
        )));
    }
    match listeners::default_pool(octavia, listener) {
        Some(_) => Err(Refusal::new(409, "This listener already has a default pool")),
        None => Ok(listener),
    }
}
