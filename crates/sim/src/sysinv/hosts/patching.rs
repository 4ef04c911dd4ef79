//! Changing a host's record.

use serde_json::Value;

use super::bmc;
use super::creation::SETTINGS;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};
use crate::sysinv::inventory::{Host, System, Work};
use crate::sysinv::ptp;
use crate::sysinv::wire::{Operation, bad, loose_patch, mac_of};

const IDENTITY: [&str; 3] = ["hostname", "personality", "subfunctions"];
const NEEDING_A_LOCK: [&str; 6] =
    ["boot_device", "rootfs_device", "hw_settle", "install_output", "console", "apparmor"];

/// The least that the processors can be held to, as a share of their highest frequency.
const LOWEST_FREQUENCY_PERCENT: i64 = 80;

/// A record as a patch would leave it, and what the patch carries beside fields.
struct Patched {
    fields: Record,
    action: Option<String>,
    username: Option<String>,
    password: Option<String>,
}

impl System {
    pub(in crate::sysinv) fn patch_host(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let at = self.find_host(id)?;
        let operations = loose_patch(body)?;
        let is_nameless = self.hosts[at].fields.given("personality").is_none();
        let has_installer = self.hosts.iter().any(|host| host.is("controller") && host.is_enabled());
        refuse_if!(is_nameless && !has_installer, "A new host cannot be changed until a controller is enabled.");
        let operations = self.take_ptp_instances(at, operations)?;

        let Patched { mut fields, action, username, password } = apply(&self.hosts[at], &operations)?;
        self.check_settings(at, &mut fields)?;
        bmc::check_credentials(username.as_deref(), password.as_deref())?;
        self.change_bmc(&self.hosts[at].fields, &mut fields, password.is_some())?;
        let work = action.map(|action| self.check_action(at, &action)).transpose()?;

        let host = &mut self.hosts[at];
        if fields.get("apparmor") != host.fields.get("apparmor") && host.availability() == "online" {
            host.begin(Work::AppArmor);
        }
        host.bmc_password = password.or(host.bmc_password.take()).filter(|_| fields.text("bm_type") != "none");
        host.fields = fields;
        if let Some(work) = work {
            host.start_action(work);
        }
        if is_nameless && host.fields.given("personality").is_some() {
            self.install(at);
        }
        Ok(self.hosts[at].view())
    }

    /// Applies the steps on PTP instances, and returns the others. Like the real server it overlooks
    /// the step after each, so that of two in a row the first is applied and the second refused.
    fn take_ptp_instances<'a>(&mut self, at: usize, all: Vec<Operation<'a>>) -> Outcome<Vec<Operation<'a>>> {
        let (mut all, mut others) = (all.into_iter(), Vec::new());
        let known: Vec<_> = self.ptp_instances.iter().map(|it| it.id).collect();
        while let Some(operation) = all.next() {
            if operation.field == "ptp_instances/-" {
                ptp::assign(&mut self.hosts[at].ptp, &known, "PTP instance", &operation)?;
                others.extend(all.next());
            } else {
                others.push(operation);
            }
        }
        Ok(others)
    }

    fn check_settings(&self, at: usize, new: &mut Record) -> Outcome<()> {
        let host = &self.hosts[at];
        let changed: Vec<_> = SETTINGS.into_iter().filter(|name| host.fields.get(name) != new.get(name)).collect();
        for name in &changed {
            refuse_if!(
                IDENTITY.contains(name) && host.fields.given(name).is_some(),
                "{name} cannot change once it is set."
            );
            if NEEDING_A_LOCK.contains(name) {
                host.require_locked(&format!("change {name}"))?;
            }
            match (*name, new.text(name)) {
                ("clock_synchronization", "ntp" | "ptp") | ("apparmor", "enabled" | "disabled") => {}
                ("clock_synchronization", _) => return Err(bad(format!("{name} is ntp or ptp."))),
                ("apparmor", _) => return Err(bad(format!("{name} is enabled or disabled."))),
                ("hostname", hostname) => self.require_free_name(hostname, Some(at))?,
                ("subfunctions", list) => check_subfunctions(new.text("personality"), list)?,
                ("max_cpu_mhz_configured", asked) => {
                    let frequency = host.checked_frequency(asked)?;
                    new.set(name, frequency);
                }
                _ => {}
            }
        }
        if changed.contains(&"personality") { self.name_host(new, Some(at)) } else { Ok(()) }
    }
}

impl Host {
    fn checked_frequency(&self, asked: &str) -> Outcome<String> {
        refuse_if!(self.has_label("power-management"), "The power manager sets the frequency of {}.", self.name());
        let highest = self.fields.text("max_cpu_mhz_allowed").parse::<i64>().ok().filter(|_| self.works());
        let highest = highest.ok_or_else(|| bad(format!("The frequency of {} cannot be set.", self.name())))?;
        if asked == "max_cpu_mhz_allowed" {
            return Ok(highest.to_string());
        }
        let lowest = highest * LOWEST_FREQUENCY_PERCENT / 100;
        let is_allowed = asked.parse().is_ok_and(|mhz| (lowest..=highest).contains(&mhz));
        refuse_if!(!is_allowed, "max_cpu_mhz_configured must be a number from {lowest} to {highest}.");
        Ok(asked.into())
    }
}

fn apply(host: &Host, operations: &[Operation]) -> Outcome<Patched> {
    let mut new = Patched { fields: host.fields.clone(), action: None, username: None, password: None };
    for operation @ Operation { field, value, .. } in operations {
        let is_contradicted = operations.iter().any(|other| other.field == *field && other.value != *value);
        refuse_if!(is_contradicted && host.fields.has(field), "The patch gives {field} two values.");
        match *field {
            "action" => new.action = operation.text()?.filter(|action| !matches!(action.as_str(), "" | "none")),
            "bm_password" => new.password = operation.text()?,
            "location" => new.fields.set(field, location(value)?),
            "mgmt_mac" => {
                let mac = mac_of(&operation.text()?.unwrap_or_default())?;
                refuse_if!(mac != host.fields.text(field), "mgmt_mac is not for a client to change.");
            }
            _ if SETTINGS.contains(field) => new.fields.set(field, operation.text()?),
            _ if host.fields.has(field) => {
                refuse_if!(host.fields.get(field) != *value, "{field} is not for a client to change.")
            }
            _ => return Err(Refusal { status: if field.contains('/') { 500 } else { 400 }, ..operation.unknown() }),
        }
        if *field == "bm_username" {
            new.username = operation.text()?;
        }
    }
    Ok(new)
}

/// An object, which may come written out in a string.
fn location(value: &Value) -> Outcome<Record> {
    match value {
        Value::Null => Ok(Record::default()),
        Value::String(text) => serde_json::from_str(text),
        other => serde_json::from_value(other.clone()),
    }
    .map_err(|_| bad("location must be an object."))
}

fn check_subfunctions(personality: &str, list: &str) -> Outcome<()> {
    let allowed: &[&str] = match personality {
        "controller" => &["controller", "worker", "lowlatency"],
        "worker" => &["worker", "lowlatency"],
        "storage" => &["storage"],
        _ => &[],
    };
    let is_allowed = list.split(',').all(|it| allowed.contains(&it));
    refuse_if!(!is_allowed, "The subfunctions {list:?} do not fit the personality {personality:?}.");
    Ok(())
}
