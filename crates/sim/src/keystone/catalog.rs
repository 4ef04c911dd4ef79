//! The document that describes a token, with its catalog.

use std::time::Duration;

use serde_json::{Value, json};

use super::state::{DOMAIN_ID, DOMAIN_NAME, Keystone};
use super::tokens::Token;
use crate::record::{Record, stable_id};
use crate::table::Table;
use crate::{Options, Service};

/// A longer lifetime is reported as this one, so that the expiry is still a date.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// A region, as far as the catalog goes.
pub struct Listed<'a> {
    pub name: &'a str,
    pub has_starlingx: bool,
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
            let credential = self.application_credentials.get(id);
            let mut shown = json!({"id": id, "name": credential.map(|it| it.text("name")), "restricted": true});
            // They are shown, and no service here enforces them.
            if let Some(rules) = credential.map(|it| it.get("access_rules")).filter(|rules| !rules[0].is_null()) {
                shown["access_rules"] = rules.clone();
            }
            body.set("methods", json!(["application_credential"]));
            body.set("application_credential", shown);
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
