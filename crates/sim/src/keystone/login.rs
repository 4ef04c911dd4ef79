//! Authentication by password and by application credential.

use std::time::SystemTime;

use serde_json::Value;

use super::errors::expecting;
use super::state::DOMAIN_ID;
use super::tokens::Token;
use super::{DOMAIN_NAME, Keystone};
use crate::call::Call;
use crate::record::{Record, text};
use crate::reply::{Outcome, Refusal};
use crate::table::Table;

impl Keystone {
    pub(super) fn log_in(&self, call: &Call) -> Outcome<Token> {
        let (identity, scope) = (&call.body["auth"]["identity"], &call.body["auth"]["scope"]);
        let method = identity["methods"][0].as_str();
        match method.ok_or_else(|| expecting("methods", "identity"))? {
            method if !identity[method].is_object() => Err(expecting(method, "identity")),
            "password" => self.by_password(&identity["password"]["user"], scope),
            method @ "application_credential" => self.by_credential(&identity[method], scope),
            _ => Err(Refusal::new(401, "Attempted to authenticate with an unsupported method.")),
        }
    }

    fn by_password(&self, given: &Value, scope: &Value) -> Outcome<Token> {
        let user = resolve(&self.users, given, "user")?;
        if user.given("password") != Some(text(&given["password"])) {
            return Err(Refusal::unauthorized());
        }
        let project = match scope.get("project") {
            Some(project) => resolve(&self.projects, project, "project")?.id(),
            None if scope.is_null() || scope == "unscoped" => "",
            // Nobody has a role on the domain or on the system.
            None => return Err(Refusal::unauthorized()),
        };
        if !project.is_empty() && self.roles(project, user.id()).is_empty() {
            return Err(Refusal::unauthorized());
        }
        Ok(token(user.id(), project, None))
    }

    fn by_credential(&self, given: &Value, scope: &Value) -> Outcome<Token> {
        let credential = self.find_credential(given)?;
        if credential.get("secret") != &given["secret"] {
            return Err(Refusal::unauthorized());
        }
        if !scope.is_null() {
            let message = "Error authenticating with application credential: \
                           Application credentials cannot request a scope.";
            return Err(Refusal::new(401, message));
        }
        Ok(token(credential.text("user_id"), credential.project(), Some(credential.id())))
    }

    fn find_credential(&self, given: &Value) -> Outcome<&Record> {
        if let Some(id) = given["id"].as_str().filter(|id| !id.is_empty()) {
            let unknown = format!("Could not find Application Credential: {id}.");
            return self.application_credentials.get(id).ok_or(Refusal::new(404, unknown));
        }
        let user = given.get("user").ok_or_else(|| expecting("user", "application credential"))?;
        let user = resolve(&self.users, user, "user")?;
        let mut own = self.application_credentials.having("user_id", user.id()).into_iter();
        own.find(|it| it.get("name") == &given["name"]).ok_or_else(Refusal::unauthorized)
    }
}

fn token(user: &str, project: &str, application_credential: Option<&str>) -> Token {
    Token {
        user: user.into(),
        project: project.into(),
        application_credential: application_credential.map(String::from),
        issued: SystemTime::now(),
    }
}

/// Finds a user or a project by its ID, or by its name and domain.
fn resolve<'a>(table: &'a Table, given: &Value, kind: &str) -> Outcome<&'a Record> {
    let domain = &given["domain"];
    let found = match (text(&given["id"]), text(&given["name"])) {
        ("", "") => return Err(expecting("id or name", kind)),
        ("", _) if !domain.is_object() => return Err(expecting("domain", kind)),
        ("", name) => table.having("name", name).pop().filter(|_| is_the_domain(domain)),
        (id, _) => table.get(id),
    };
    found.ok_or_else(Refusal::unauthorized)
}

fn is_the_domain(domain: &Value) -> bool {
    domain["id"] == DOMAIN_ID || text(&domain["name"]).eq_ignore_ascii_case(DOMAIN_NAME)
}
