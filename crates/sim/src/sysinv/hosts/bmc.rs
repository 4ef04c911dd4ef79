//! The rules for a host's board management controller.

use std::net::IpAddr;

use serde_json::Value;

use crate::record::Record;
use crate::reply::Outcome;
use crate::sysinv::inventory::System;
use crate::sysinv::wire::bad;

const FIELDS: [&str; 3] = ["bm_type", "bm_ip", "bm_username"];

/// Checks the username and the password that one request carries.
pub fn check_credentials(username: Option<&str>, password: Option<&str>) -> Outcome<()> {
    let (username, password) = (username.unwrap_or_default(), password.unwrap_or_default());
    refuse_if!(username.chars().count() > 16, "A BMC's username has at most 16 characters.");
    refuse_if!(username.contains(char::is_whitespace), "A BMC's username cannot hold whitespace.");
    refuse_if!(username.is_empty() && !password.is_empty(), "A BMC's password must come with its username.");
    refuse_if!(password.contains(char::is_whitespace), "A BMC's password cannot hold whitespace.");
    Ok(())
}

impl System {
    pub(super) fn check_new_bmc(&self, new: &mut Record) -> Outcome<()> {
        if new.given("bm_type").is_none() {
            let is_described = new.given("bm_ip").and(new.given("bm_username")).is_some();
            new.set("bm_type", if is_described { "dynamic" } else { "none" });
        }
        self.check_bmc(&Record::default(), new, true)?;
        if let Some(address) = new.given("bm_ip") {
            let is_taken = self.hosts.iter().any(|host| host.fields.text("bm_ip") == address);
            refuse_if!(is_taken, "The BMC address {address} is in use.");
        }
        Ok(())
    }

    /// Checks a patched record, and empties its BMC if the type has become `none`.
    pub(super) fn change_bmc(&self, old: &Record, new: &mut Record, has_password: bool) -> Outcome<()> {
        if has_password || FIELDS.iter().any(|name| old.get(name) != new.get(name)) {
            self.check_bmc(old, new, has_password)?;
            if new.text("bm_type") == "none" {
                new.set("bm_ip", Value::Null);
                new.set("bm_username", Value::Null);
            }
        }
        Ok(())
    }

    fn check_bmc(&self, old: &Record, new: &Record, has_password: bool) -> Outcome<()> {
        match new.text("bm_type") {
            "none" => refuse_if!(old.text("bm_type") == "none", "A BMC of type none has no address or credentials."),
            "dynamic" | "ipmi" | "redfish" => refuse_if!(new.given("bm_username").is_none(), "A BMC needs a username."),
            other => return Err(bad(format!("A BMC's type is none, dynamic, ipmi or redfish, not {other:?}."))),
        }
        if let Some(address) = new.given("bm_ip").filter(|address| *address != old.text("bm_ip")) {
            let address: IpAddr = address.parse().map_err(|_| bad("The BMC's address is not an IP address."))?;
            let oam = self.network_of_kind("oam").map(|network| network.pool.range.addr());
            let is_foreign = oam.is_some_and(|oam| oam.is_ipv4() != address.is_ipv4());
            refuse_if!(is_foreign, "The BMC's address must be of the OAM network's IP family.");
        }
        let is_renamed = old.given("bm_username").zip(new.given("bm_username")).is_some_and(|(old, new)| old != new);
        refuse_if!(is_renamed && !has_password, "A BMC's new username must come with a password.");
        Ok(())
    }
}
