//! What Keystone holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::tokens::Tokens;
use crate::table::Table;

pub const DOMAIN_NAME: &str = "Default";
pub const DOMAIN_ID: &str = "default";

#[derive(Default, Serialize, Deserialize)]
pub struct Keystone {
    pub(super) projects: Table,
    pub(super) users: Table,
    pub(super) application_credentials: Table,
    /// The names of the roles, by project and then by user.
    pub(super) grants: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
    #[serde(skip)]
    pub tokens: Tokens,
}
