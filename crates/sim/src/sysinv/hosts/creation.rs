//! Adding, naming and deleting hosts.

use serde_json::Value;

use super::{CONTROLLERS, bmc};
use crate::record::Record;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, System, Work};
use crate::sysinv::wire::{Fields, bad, mac_of};

/// The text that a request may set.
pub const SETTINGS: [&str; 15] = [
    "hostname",
    "personality",
    "subfunctions",
    "boot_device",
    "rootfs_device",
    "hw_settle",
    "install_output",
    "console",
    "clock_synchronization",
    "apparmor",
    "max_cpu_mhz_configured",
    "serialid",
    "bm_type",
    "bm_ip",
    "bm_username",
];

impl System {
    pub(in crate::sysinv) fn create_host(&mut self, body: &Value) -> Outcome<Value> {
        let others = ["mgmt_mac", "location", "bm_password", "power_on", "capabilities"];
        let given = Fields::of(body, &[&SETTINGS[..], &others].concat())?;
        refuse_if!(self.is_simplex(), "A simplex system cannot have another host.");
        let mac = mac_of(given.required("mgmt_mac")?)?;
        let known = self.hosts.iter().position(|host| host.fields.text("mgmt_mac") == mac);
        let is_claimed = |host: &Host| host.fields.given("hostname").or(host.fields.given("personality")).is_some();
        refuse_if!(known.is_some_and(|at| is_claimed(&self.hosts[at])), "A host has the MAC address {mac} already.");

        let mut settings = settings(&given)?;
        self.name_host(&mut settings, None)?;
        let password = given.text("bm_password")?;
        bmc::check_credentials(settings.given("bm_username"), password.as_deref())?;
        self.check_new_bmc(&mut settings)?;

        let at = known.unwrap_or(self.hosts.len());
        if known.is_none() {
            self.last_host_id += 1;
            self.hosts.push(Host::new(self.last_host_id, &mac));
        }
        self.hosts[at].set(settings.into());
        self.hosts[at].bmc_password = password;
        self.install(at);
        let mut view = self.hosts[at].view();
        view["capabilities"].as_object_mut().map(|it| it.remove("Personality"));
        Ok(view)
    }

    /// Checks the personality of a new or claimed host, and settles its name and subfunctions.
    pub(super) fn name_host(&self, fields: &mut Record, own: Option<usize>) -> Outcome<()> {
        let asked = fields.given("hostname");
        let (name, subfunctions) = match fields.text("personality") {
            "controller" => (self.controller_name(asked)?, self.controller_subfunctions().into()),
            "storage" => (self.storage_name(asked)?, "storage".into()),
            "worker" if self.is_simplex() => return Err(bad("A simplex system cannot have a worker.")),
            "worker" => (worker_name(asked)?, worker_subfunctions(fields.text("subfunctions"))),
            other => return Err(bad(format!("The personality must be controller, worker or storage, not {other:?}."))),
        };
        self.require_free_name(&name, own)?;
        fields.set("hostname", name);
        fields.set("subfunctions", subfunctions);
        Ok(())
    }

    pub(super) fn require_free_name(&self, name: &str, own: Option<usize>) -> Outcome<()> {
        refuse_if!(self.find_host(name).is_ok_and(|at| Some(at) != own), "The hostname {name:?} is taken.");
        Ok(())
    }

    /// Every controller is installed like the first, whatever was asked for.
    pub(in crate::sysinv) fn controller_subfunctions(&self) -> &'static str {
        if self.is_all_in_one { "controller,worker" } else { "controller" }
    }

    fn controller_name(&self, asked: Option<&str>) -> Outcome<String> {
        let is_odd = asked.is_some_and(|name| !CONTROLLERS.contains(&name));
        refuse_if!(is_odd, "A controller's hostname must be controller-0 or controller-1.");
        let free = CONTROLLERS.into_iter().find(|name| !self.has_host("controller", name));
        free.map(String::from).ok_or_else(|| bad("The system has two controllers already."))
    }

    fn storage_name(&self, asked: Option<&str>) -> Outcome<String> {
        refuse_if!(self.is_all_in_one, "An all-in-one system cannot have a storage host.");
        refuse_if!(self.classic_ceph().is_none(), "A storage host needs the ceph backend.");
        refuse_if!(self.ceph_model() == "controller-nodes", "The controller-nodes model has no storage hosts.");
        let mut names = (0..).map(|number| format!("storage-{number}"));
        let free = names.find(|name| !self.has_host("storage", name)).unwrap_or_default();
        refuse_if!(asked.is_some_and(|name| name != free), "The next storage host must be called {free}.");
        Ok(free)
    }

    fn has_host(&self, personality: &str, name: &str) -> bool {
        self.hosts.iter().any(|host| host.is(personality) && host.name() == name)
    }

    /// A host that has just been given its personality boots from the network.
    pub(super) fn install(&mut self, at: usize) {
        self.add_own_monitor(at);
        self.hosts[at].begin(Work::Boot);
    }

    pub(in crate::sysinv) fn delete_host(&mut self, id: &str) -> Outcome<()> {
        let at = self.find_host(id)?;
        refuse_if!(self.is_simplex() && self.hosts[at].is_active, "A simplex system cannot lose its controller.");
        let host = &mut self.hosts[at];
        refuse_if!(500 => !host.is_locked(), "{} must be locked to be deleted.", host.name());
        let serves_rook = host.file_systems.iter().any(|it| !it.functions.is_empty());
        refuse_if!(serves_rook, "{} has a ceph file system that Rook uses.", host.name());
        if host.works() && host.has_been_enabled() {
            host.begin(Work::Delete);
        } else {
            self.hosts.remove(at);
        }
        Ok(())
    }
}

fn settings(given: &Fields) -> Outcome<Record> {
    let mut settings = Record::default();
    for name in SETTINGS {
        if let Some(text) = given.text(name)?.filter(|text| !text.is_empty()) {
            settings.set(name, text);
        }
    }
    match given.0.get("location") {
        Value::Null => {}
        location @ Value::Object(_) => settings.set("location", location.clone()),
        _ => return Err(bad("location must be an object.")),
    }
    Ok(settings)
}

fn worker_name(asked: Option<&str>) -> Outcome<String> {
    let name = asked.ok_or_else(|| bad("A worker needs a hostname."))?;
    let is_plain = name.len() <= 255 && name.chars().all(|it| it.is_alphanumeric() || "_.-".contains(it));
    refuse_if!(!is_plain, "A hostname is up to 255 letters, digits, underscores, dots and hyphens.");
    refuse_if!(CONTROLLERS.contains(&name) || name.starts_with("storage"), "A worker cannot be called {name}.");
    Ok(name.into())
}

fn worker_subfunctions(asked: &str) -> String {
    match asked {
        "" => "worker".into(),
        _ if asked.split(',').any(|it| it == "worker") => asked.into(),
        _ => format!("worker,{asked}"),
    }
}
