//! Keystone v3, with one domain.

mod application_credentials;
mod directory;
mod login;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Options;
use super::call::{Call, Caller};
use super::reply::{Outcome, Refusal, Reply};
use super::table::Table;

pub const DOMAIN_NAME: &str = "Default";
const DOMAIN_ID: &str = "default";

#[derive(Default, Serialize, Deserialize)]
pub struct Keystone {
    projects: Table,
    users: Table,
    application_credentials: Table,
    /// The names of the roles, by project and then by user.
    grants: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
    #[serde(skip)]
    pub tokens: tokens::Tokens,
}

/// A region, as far as the catalog goes.
pub struct Listed<'a> {
    pub name: &'a str,
    pub has_starlingx: bool,
}

impl Keystone {
    pub fn answer(&mut self, call: &Call, regions: &[Listed], options: &Options) -> Outcome {
        let ["v3", path @ ..] = call.path else { return Err(Refusal::no_such_path()) };
        if let ("POST", ["auth", "tokens"]) = (call.method, path) {
            let token = self.log_in(call)?;
            let body = self.describe(&token, &call.root, regions, options);
            let id = self.tokens.issue(token, options.token_lifetime);
            return Ok(Reply::json(201, body).header("x-subject-token", id));
        }
        let caller = self.caller(call, options.token_lifetime)?;
        match (call.method, path) {
            ("GET", ["auth", "tokens"]) => {
                let id = call.header("x-subject-token").unwrap_or_default();
                let token = self.tokens.find(id, options.token_lifetime);
                let token = token.ok_or_else(|| Refusal::new(404, "Failed to validate token"))?;
                let body = self.describe(token, &call.root, regions, options);
                Ok(Reply::json(200, body).header("x-subject-token", id))
            }
            ("POST", ["users", user, "application_credentials"]) => {
                self.create_application_credential(call, &caller, user)
            }
            _ => self.administer(call, &caller, path),
        }
    }

    /// Who sent a call. Roles are read now, not at the login, as with Keystone's own tokens.
    pub fn caller(&self, call: &Call, lifetime: Duration) -> Outcome<Caller> {
        let token = call.header("x-auth-token").and_then(|id| self.tokens.find(id, lifetime));
        let token = token.ok_or_else(Refusal::unauthorized)?;
        let roles = self.roles(&token.project, &token.user);
        Ok(Caller { user: token.user.clone(), project: token.project.clone(), roles })
    }
}

pub fn versions(call: &Call) -> Option<Reply> {
    let version = json!({
        "id": "v3.14", "status": "stable", "updated": "2020-04-07T00:00:00Z",
        "links": call.version_links("v3"),
    });
    match call.path {
        [] => Some(Reply::json(300, json!({"versions": {"values": [version]}}))),
        ["v3"] => Some(Reply::json(200, json!({"version": version}))),
        _ => None,
    }
}

/// An ID that is the same on every start.
pub fn stable_id(name: &str) -> String {
    hex::encode(<md5::Md5 as md5::Digest>::digest(name))
}

/// The same, with the dashes that other services write.
pub fn stable_uuid(name: &str) -> String {
    uuid::Uuid::try_parse(&stable_id(name)).unwrap_or_default().to_string()
}

fn forbidden(action: &str) -> Refusal {
    let message = "You are not authorized to perform the requested action";
    Refusal::new(403, format!("{message}: identity:{action}."))
}

fn expecting(what: &str, place: &str) -> Refusal {
    Refusal::new(400, format!("Expecting to find {what} in {place}."))
}

fn duplicate(kind: &str, name: &str) -> Refusal {
    let message = "Conflict occurred attempting to store";
    Refusal::new(409, format!("{message} {kind} - Duplicate entry found with name {name}."))
}
