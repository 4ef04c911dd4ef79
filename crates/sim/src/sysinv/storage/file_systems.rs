//! A host's file systems, whose sizes are in GiB.

use serde_json::{Value, json};

use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{FileSystem, Host, System, Work};
use crate::sysinv::wire::{Fields, as_bad, bad, patch};

const BUILT_IN: [(&str, i64); 7] =
    [("backup", 25), ("docker", 40), ("kubelet", 10), ("log", 8), ("root", 20), ("scratch", 16), ("var", 20)];
const OPTIONAL: [&str; 3] = ["image-conversion", "instances", "ceph"];
const MAX_ROOK_MONITORS: usize = 5;
const ROOK_GIB: i64 = 20;

const READY: &str = "Ready";
const IN_USE: &str = "In-Use";
const MODIFYING: &str = "Modifying";
const CREATING: &str = "Creating";
const DELETING: &str = "Deleting";
const CREATING_ON_UNLOCK: &str = "Creating (on unlock)";
const DELETING_ON_UNLOCK: &str = "Deleting (on unlock)";

impl System {
    pub(in crate::sysinv) fn resize_file_systems(&mut self, id: &str, body: &Value) -> Outcome<()> {
        let at = self.find_host(id)?;
        let host = &mut self.hosts[at];
        let patches =
            body.as_array().filter(|it| !it.is_empty()).ok_or_else(|| bad("The body must list some patches."))?;
        let sizes = patches.iter().map(|it| host.new_size(it)).collect::<Outcome<Vec<_>>>()?;
        refuse_if!(
            host.work.has(&Work::FileSystems),
            "An earlier change of a file system is pending. Try again later."
        );
        host.require_room(sizes.iter().map(|(index, size)| size - host.file_systems[*index].size).sum())?;
        for (index, size) in sizes {
            let it = &mut host.file_systems[index];
            (it.size, it.state) = (size, MODIFYING.into());
        }
        host.begin(Work::FileSystems);
        Ok(())
    }

    pub(in crate::sysinv) fn create_file_system(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["ihost_uuid", "name", "size", "capabilities"])?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let (name, size) = (given.required("name")?, given.required_number("size")?);
        self.check_optional(&self.hosts[at], name)?;
        let all = self.hosts.iter().flat_map(|host| &host.file_systems);
        let monitors = all.filter(|it| it.functions.iter().any(|function| function == "monitor")).count();
        refuse_if!(name == "ceph" && monitors >= MAX_ROOK_MONITORS, "Rook has {monitors} monitors already.");
        self.hosts[at].add_optional(name, size, (name == "ceph").then_some("monitor"))
    }

    pub(in crate::sysinv) fn delete_file_system(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.file_systems, id)?;
        let FileSystem { name, state, .. } = &self.hosts[at].file_systems[index];
        self.check_optional(&self.hosts[at], name)?;
        refuse_if!(state != READY && state != CREATING_ON_UNLOCK, "The file system {name} is {state}.");
        let is_staged = self.hosts[at].stages(name);
        let host = &mut self.hosts[at];
        if !is_staged {
            host.file_systems[index].state = DELETING.into();
            host.begin(Work::FileSystems);
        } else if host.fields.text("invprovision") == "provisioning" {
            host.file_systems.remove(index);
        } else {
            host.file_systems[index].state = DELETING_ON_UNLOCK.into();
        }
        Ok(())
    }

    fn check_optional(&self, host: &Host, name: &str) -> Outcome<()> {
        refuse_if!(!OPTIONAL.contains(&name), "Only these file systems come and go: {}.", OPTIONAL.join(", "));
        let fits = host.is("controller") || (host.is("worker") && name != "image-conversion");
        refuse_if!(!fits, "The file system {name} does not fit the personality of {}.", host.name());
        if name == "instances" && host.works() {
            host.require_at_rest("change the file system instances")?;
            refuse_if!(host.has_nova_group(), "The file system instances cannot go with nova-local.");
        }
        let is_up = matches!(host.availability(), "available" | "online" | "degraded");
        refuse_if!(name == "image-conversion" && !is_up, "{} is {}.", host.name(), host.availability());
        refuse_if!(name == "ceph" && !self.has_rook(), "The file system ceph needs the ceph-rook backend.");
        Ok(())
    }
}

impl Host {
    pub(super) fn add_file_systems(&mut self) {
        let own = BUILT_IN.into_iter().filter(|(name, _)| *name != "backup" || self.is("controller"));
        let made = |(name, size): (&str, _)| FileSystem {
            uuid: new_id(),
            name: name.into(),
            size,
            state: IN_USE.into(),
            functions: Vec::new(),
        };
        self.file_systems = own.map(made).collect();
    }

    fn add_optional(&mut self, name: &str, size: i64, function: Option<&str>) -> Outcome<Value> {
        refuse_if!(self.has_file_system(name), "The file system {name} exists already.");
        refuse_if!(size < 1, "A file system has at least 1 GiB.");
        self.require_room(size)?;
        let state = if self.stages(name) { CREATING_ON_UNLOCK } else { CREATING };
        if state == CREATING {
            self.begin(Work::FileSystems);
        }
        let functions = function.into_iter().map(String::from).collect();
        let it = FileSystem { uuid: new_id(), name: name.into(), size, state: state.into(), functions };
        let view = self.file_system_view(&it);
        self.file_systems.push(it);
        Ok(view)
    }

    /// Rook's OSDs need the file system `ceph`, which the first of them creates.
    pub(super) fn claim_rook_file_system(&mut self) -> Outcome<()> {
        if !self.has_file_system("ceph") {
            self.add_optional("ceph", ROOK_GIB, None)?;
        }
        self.release_rook_file_system();
        self.file_systems.iter_mut().filter(|it| it.name == "ceph").for_each(|it| it.functions.push("osd".into()));
        Ok(())
    }

    pub(super) fn release_rook_file_system(&mut self) {
        self.file_systems.iter_mut().for_each(|it| it.functions.retain(|function| function != "osd"));
    }

    /// Whether creating or deleting this file system waits for an unlock.
    fn stages(&self, name: &str) -> bool {
        name == "instances" || (self.is_locked() && self.availability() == "online")
    }

    /// The index of the file system that a patch names, and its new size.
    fn new_size(&self, steps: &Value) -> Outcome<(usize, i64)> {
        let (mut name, mut size) = (None, None);
        for operation in patch(steps)? {
            match operation.field {
                "name" => name = operation.text()?,
                "size" => size = operation.number()?,
                _ => return Err(operation.unknown()),
            }
        }
        let (name, size) = name.zip(size).ok_or_else(|| bad("Each patch needs a name and a size."))?;
        let index = self.file_systems.iter().position(|it| it.name == name);
        let index = index.ok_or_else(|| bad(format!("{} has no file system {name:?}.", self.name())))?;
        let it = &self.file_systems[index];
        refuse_if!(OPTIONAL.contains(&name.as_str()) && it.state != READY, "The file system {name} is {}.", it.state);
        refuse_if!(size <= it.size, "The file system {name} can only grow, from {} GiB.", it.size);
        Ok((index, size))
    }

    pub(super) fn has_file_system(&self, name: &str) -> bool {
        self.file_systems.iter().any(|it| it.name == name)
    }

    /// What the file systems and the monitor take of the platform's volume group.
    pub(super) fn platform_gib(&self) -> i64 {
        self.file_systems.iter().map(|it| it.size).chain(self.monitors.iter().map(|it| it.gib)).sum()
    }

    pub fn finish_file_systems(&mut self, is_unlock: bool) {
        self.file_systems.retain(|it| it.state != DELETING && !(is_unlock && it.state == DELETING_ON_UNLOCK));
        for it in self.file_systems.iter_mut().filter(|it| is_unlock || it.state == CREATING || it.state == MODIFYING) {
            it.state = if OPTIONAL.contains(&it.name.as_str()) { READY } else { IN_USE }.into();
        }
    }

    pub fn file_system_view(&self, it: &FileSystem) -> Value {
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "name": it.name, "size": it.size, "state": it.state,
            "capabilities": {"functions": it.functions},
        })
    }
}
