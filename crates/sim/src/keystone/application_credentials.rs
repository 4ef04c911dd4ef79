//! Application credentials, which a user makes for the project of the token.

use serde_json::json;

use super::Keystone;
use super::errors::{duplicate, expecting, forbidden};
use crate::call::{Call, Caller};
use crate::record::{Record, new_hex_id};
use crate::reply::{Outcome, Reply};

const KIND: &str = "application_credential";

impl Keystone {
    pub(super) fn create_application_credential(&mut self, call: &Call, caller: &Caller, user: &str) -> Outcome {
        if caller.user != user || caller.project.is_empty() {
            return Err(forbidden("create_application_credential"));
        }
        let fields = call.envelope(KIND).ok_or_else(|| expecting(KIND, "the request"))?;
        let name = fields.given("name").ok_or_else(|| expecting("name", KIND))?;
        let own = self.application_credentials.having("user_id", user);
        if own.iter().any(|credential| credential.text("name") == name) {
            return Err(duplicate(KIND, name));
        }
        let credential = Record::of(json!({
            "id": new_hex_id(), "name": name, "description": fields.given("description"),
            "user_id": user, "project_id": caller.project, "expires_at": null,
            "access_rules": fields.get("access_rules").as_array().cloned().unwrap_or_default(),
            "secret": fields.given("secret").map_or_else(new_hex_id, String::from),
        }));
        self.application_credentials.insert(credential.clone());
        Ok(Reply::json(201, json!({KIND: credential})))
    }
}
