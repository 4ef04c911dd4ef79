//! What sets one kind of Neutron resource apart from the others.

use super::Neutron;
use super::attributes::Attribute;
use crate::call::Caller;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};
use crate::table::Table;

/// `create`, `update` and `delete` check all before they change anything, so that a refusal
/// leaves no trace.
pub struct Kind {
    /// The key of the envelope, and the name in quotas and policies.
    pub name: &'static str,
    pub path: &'static str,
    /// The type and the message of the 404, with `{id}` for the ID.
    pub missing: (&'static str, &'static str),
    pub attributes: &'static [Attribute],
    pub table: fn(&Neutron) -> &Table,
    /// Whether a caller from another project sees the resource.
    pub is_shared: fn(&Neutron, &Caller, &Record) -> bool,
    /// Adds the attributes that are derived from other resources.
    pub view: fn(&Neutron, Record) -> Record,
    pub create: fn(&mut Neutron, &Caller, Record) -> Outcome<()>,
    /// Takes the resource and the changes to it.
    pub update: fn(&mut Neutron, &Caller, &Record, Record) -> Outcome<()>,
    pub delete: fn(&mut Neutron, &Caller, &Record) -> Outcome<()>,
}

impl Kind {
    pub fn shows(&self, neutron: &Neutron, caller: &Caller, record: &Record) -> bool {
        caller.may_manage(record) || (self.is_shared)(neutron, caller, record)
    }

    pub fn not_found(&self, id: &str) -> Refusal {
        Refusal::typed(404, self.missing.0, self.missing.1.replace("{id}", id))
    }
}

impl Neutron {
    /// What the caller may not see is reported as missing.
    pub fn find(&self, kind: &Kind, caller: &Caller, id: &str) -> Outcome<&Record> {
        let found = (kind.table)(self).get(id).filter(|record| kind.shows(self, caller, record));
        found.ok_or_else(|| kind.not_found(id))
    }
}
