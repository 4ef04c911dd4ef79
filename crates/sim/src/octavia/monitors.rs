//! Health monitors.

use serde_json::json;

use super::fields::{Shape, changeable, fixed};
use super::kind::inherited;
use super::{Kind, Octavia, POOL};
use crate::call::Caller;
use crate::neutron::Neutron;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

const TYPES: [&str; 7] = ["TCP", "PING", "HTTP", "HTTPS", "TLS-HELLO", "UDP-CONNECT", "SCTP"];
const SECONDS: Shape = Shape::Number(0, i32::MAX as i64, None);

pub static MONITOR: Kind = Kind {
    name: "healthmonitor",
    title: "Health Monitor",
    fields: &[
        fixed("pool_id", Shape::Text).required(),
        fixed("type", Shape::OneOf(&TYPES)).required(),
        changeable("delay", SECONDS).required(),
        changeable("timeout", SECONDS).required(),
        changeable("max_retries", Shape::Number(1, 10, None)).required(),
        changeable("max_retries_down", Shape::Number(1, 10, Some(3))),
    ],
    table: |octavia| &octavia.monitors,
    table_mut: |octavia| &mut octavia.monitors,
    links: |_, monitor| json!({"pools": [{"id": monitor.get("pool_id")}]}),
    create,
    update: |_, _, changes| Ok(changes),
};

fn create(octavia: &Octavia, _: &mut Neutron, caller: &Caller, monitor: Record) -> Outcome<Record> {
    let pool = octavia.find(&POOL, caller, monitor.text("pool_id"))?;
    if !octavia.monitors.having("pool_id", pool.id()).is_empty() {
        return Err(Refusal::new(409, "This pool already has a health monitor"));
    }
    Ok(monitor.with(inherited(pool)))
}
