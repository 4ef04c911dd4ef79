//! Finds a resource in its collection, and shows it.

use super::errors::forbidden;
use super::kind::Kind;
use super::state::Octavia;
use crate::call::{Call, Caller};
use crate::record::Record;
use crate::reply::Outcome;

/// A collection. Members are listed under their pool.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(super) kind: &'a Kind,
    pub(super) pool: Option<&'a str>,
}

impl Octavia {
    /// Unlike Neutron, Octavia admits that another project's resource exists.
    pub(super) fn find(&self, kind: &Kind, caller: &Caller, id: &str) -> Outcome<&Record> {
        let record = (kind.table)(self).get(id).ok_or_else(|| kind.not_found(id))?;
        if caller.may_manage(record) { Ok(record) } else { Err(forbidden()) }
    }

    pub(super) fn find_in(&self, Scope { kind, pool }: Scope, caller: &Caller, id: &str) -> Outcome<&Record> {
        let record = Some(self.find(kind, caller, id)?).filter(|it| pool.is_none_or(|pool| it.text("pool_id") == pool));
        record.ok_or_else(|| kind.not_found(id))
    }

    pub(super) fn present(&self, kind: &Kind, call: &Call, record: &Record) -> Record {
        let links = (kind.links)(self, record);
        let is_shown = |key: &str| !matches!(key, "loadbalancer_id" | "listener_id" | "pool_id");
        call.select_fields(record.clone().keeping(is_shown).with(links))
    }
}
