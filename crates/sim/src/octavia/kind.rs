//! What sets one kind of Octavia resource apart from the others.

use serde_json::{Value, json};

use super::Octavia;
use super::fields::Field;
use crate::call::Caller;
use crate::neutron::Neutron;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};
use crate::table::Table;

pub struct Kind {
    /// The key of the envelope.
    pub name: &'static str,
    /// The name in messages.
    pub title: &'static str,
    pub fields: &'static [Field],
    pub table: fn(&Octavia) -> &Table,
    pub table_mut: fn(&mut Octavia) -> &mut Table,
    /// The references to its relatives.
    pub links: fn(&Octavia, &Record) -> Value,
    /// Checks a new resource and completes it. The caller stores it.
    pub create: fn(&Octavia, &mut Neutron, &Caller, Record) -> Outcome<Record>,
    /// Takes the resource and the changes to it, and returns the changes as they are stored.
    pub update: fn(&Octavia, &Record, Record) -> Outcome<Record>,
}

impl Kind {
    pub fn not_found(&self, id: &str) -> Refusal {
        Refusal::new(404, format!("{} {id} not found.", self.title))
    }
}

pub fn references<'a>(records: impl IntoIterator<Item = &'a Record>) -> Value {
    records.into_iter().map(|record| json!({"id": record.id()})).collect()
}

/// What a child takes from its parent, which is a load balancer or another child.
pub fn inherited(parent: &Record) -> Value {
    json!({"project_id": parent.project(), "loadbalancer_id": parent.given("loadbalancer_id").unwrap_or(parent.id())})
}
