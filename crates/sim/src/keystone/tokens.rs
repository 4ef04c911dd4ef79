//! Issued tokens, and the document with the catalog that describes one.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{DOMAIN_ID, DOMAIN_NAME, Keystone, Listed, stable_id};
use crate::record::{Record, new_hex_id};
use crate::table::Table;
use crate::{Options, Service};

/// A longer lifetime is reported as this one, so that the expiry is still a date.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

pub struct Token {
    pub user: String,
    /// Empty if the token is unscoped.
    pub project: String,
    pub application_credential: Option<String>,
    pub issued: SystemTime,
}

#[derive(Default)]
pub struct Tokens {
    by_id: HashMap<String, Token>,
    oldest_first: VecDeque<String>,
}

impl Tokens {
    pub fn issue(&mut self, token: Token, lifetime: Duration) -> String {
        while self.oldest_first.front().is_some_and(|id| self.find(id, lifetime).is_none()) {
            self.by_id.remove(&self.oldest_first.pop_front().unwrap_or_default());
        }
        let id = format!("sim-token-{}", new_hex_id());
        self.by_id.insert(id.clone(), token);
        self.oldest_first.push_back(id.clone());
        id
    }

    pub fn find(&self, id: &str, lifetime: Duration) -> Option<&Token> {
        self.by_id.get(id).filter(|token| token.issued.elapsed().unwrap_or_default() < lifetime)
    }

    pub fn revoke_all(&mut self) {
        *self = Self::default();
    }
}

impl Keystone {
    pub(super) fn describe(&self, token: &Token, root: &str, regions: &[Listed], options: &Options) -> Value {
        let time = |time| humantime::format_rfc3339_micros(time).to_string();
        let mut body = Record::of(json!({
            "methods": ["password"],
            "user": summary(&self.users, &token.user),
            "issued_at": time(token.issued),
            "expires_at": time(token.issued + options.token_lifetime.min(CENTURY)),
        }));
        if !token.project.is_empty() {
            let roles = self.roles(&token.project, &token.user);
            let roles = roles.iter().map(|name| json!({"id": stable_id(name), "name": name}));
            body = body.with(json!({
                "project": summary(&self.projects, &token.project),
                "is_domain": false,
                "roles": roles.collect::<Value>(),
                "catalog": catalog(root, regions, &options.without_services),
            }));
        }
        if let Some(id) = &token.application_credential {
            let name = self.application_credentials.get(id).map(|it| it.text("name"));
            body.set("methods", json!(["application_credential"]));
            body.set("application_credential", json!({"id": id, "name": name, "restricted": true}));
        }
        json!({"token": body})
    }
}

fn summary(table: &Table, id: &str) -> Value {
    let name = table.get(id).map(|record| record.text("name"));
    json!({"id": id, "name": name, "domain": {"id": DOMAIN_ID, "name": DOMAIN_NAME}})
}

fn catalog(root: &str, regions: &[Listed], without: &[Service]) -> Value {
    let entry = |service: Service| {
        let (name, kind, version) = service.catalog_entry();
        let is_sysinv = service == Service::Sysinv;
        let interfaces: &[&str] = if is_sysinv { &["public", "internal", "admin"] } else { &["public", "internal"] };
        let regions = regions.iter().filter(|region| region.has_starlingx || !is_sysinv).map(|region| region.name);
        let endpoints = regions.flat_map(|region| {
            interfaces.iter().map(move |interface| {
                json!({
                    "id": stable_id(&format!("{name} {region} {interface}")),
                    "interface": interface, "region": region, "region_id": region,
                    "url": format!("{root}{}{version}", service.mount(region)),
                })
            })
        });
        let endpoints: Value = endpoints.collect();
        json!({"id": stable_id(name), "name": name, "type": kind, "endpoints": endpoints})
    };
    let is_offered = |service: &Service| *service != Service::Sysinv || regions.iter().any(|it| it.has_starlingx);
    Service::ALL.into_iter().filter(|service| is_offered(service) && !without.contains(service)).map(entry).collect()
}
