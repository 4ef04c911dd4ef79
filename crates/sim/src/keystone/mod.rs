//! Keystone v3, with one domain.

mod application_credentials;
mod catalog;
mod directory;
mod errors;
mod login;
mod state;
mod tokens;

use std::time::Duration;

use serde_json::json;

use super::Options;
use super::call::{Call, Caller};
use super::reply::{Outcome, Refusal, Reply};
pub use catalog::Listed;
pub use state::{DOMAIN_NAME, Keystone};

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
