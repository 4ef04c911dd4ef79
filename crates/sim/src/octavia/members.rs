//! The members of a pool.

use serde_json::json;

use super::fields::{PORT, Shape, changeable, fixed};
use super::kind::inherited;
use super::{Kind, Octavia, POOL};
use crate::call::Caller;
use crate::neutron::{Neutron, SUBNET};
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

pub static MEMBER: Kind = Kind {
    name: "member",
    title: "Member",
    fields: &[
        fixed("address", Shape::Address).required(),
        fixed("protocol_port", PORT).required(),
        fixed("subnet_id", Shape::Optional),
        changeable("weight", Shape::Number(0, 256, Some(1))),
        changeable("backup", Shape::Flag(false)),
        changeable("monitor_address", Shape::Address),
        changeable("monitor_port", PORT),
    ],
    table: |octavia| &octavia.members,
    table_mut: |octavia| &mut octavia.members,
    links: |_, _| json!({}),
    create,
    update: |_, _, changes| Ok(changes),
};

fn create(octavia: &Octavia, neutron: &mut Neutron, caller: &Caller, member: Record) -> Outcome<Record> {
    let pool = octavia.find(&POOL, caller, member.text("pool_id"))?;
    if let Some(id) = member.given("subnet_id") {
        neutron.find(&SUBNET, caller, id).map_err(|_| Refusal::new(400, format!("Subnet {id} not found.")))?;
    }
    octavia.check_mutable(pool)?;
    let (address, port) = (member.text("address"), member.get("protocol_port"));
    let clashes = |it: &&Record| it.text("address") == address && it.get("protocol_port") == port;
    if octavia.members.having("pool_id", pool.id()).iter().any(clashes) {
        let message = format!("Another member on this pool is already using ip {address} on protocol_port {port}");
        return Err(Refusal::new(409, message));
    }
    Ok(member.with(inherited(pool)))
}
