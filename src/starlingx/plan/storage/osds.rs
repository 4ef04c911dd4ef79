//! Ceph's OSDs and journal disks, which sysinv calls stors.

use serde_json::{Value, json};

use super::Disks;
use super::file_systems::is_group_growing;
use crate::engine::Field;
use crate::starlingx::api::{Osd, Storage, items};
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::plan::step::stand_in;
use crate::starlingx::plan::{Facts, Needs, Plan, Step, if_on};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Stor;
use crate::starlingx::wait::{TIER, Wait};

struct Work<'a, 'b> {
    facts: Facts<'a>,
    wanted: &'b [Osd],
    /// Those that stay.
    stors: Vec<&'a Stor>,
    disks: &'b mut Disks<'a>,
}

fn path_of(facts: Facts, stor: &Stor) -> String {
    let disk = facts.inventory.disk_with_id(&stor.idisk_uuid);
    disk.map_or_else(|| stor.uuid.clone(), |disk| facts.inventory.disk_path(&disk.device_node))
}

fn noun(function: &str) -> &'static str {
    if function == "journal" { "journal disk" } else { "OSD" }
}

/// Also returns the UUIDs of those that go. Without a list of OSDs, none does.
pub fn remove(facts: Facts, wanted: &Storage, disks: &mut Disks) -> (Plan, Vec<String>) {
    let mut gone = Vec::new();
    let plan = if_on(facts, Part::Osd, |plan| {
        let is_wanted = |stor: &Stor| {
            items(&wanted.osds).iter().any(|it| it.path == path_of(facts, stor) && it.function == stor.function)
        };
        for stor in facts.inventory.stors.iter().filter(|stor| !is_wanted(stor) && !stor.state.starts_with("deleting"))
        {
            let (path, noun) = (path_of(facts, stor), noun(&stor.function));
            if wanted.osds.is_none() {
                plan.warnings.push(format!("the {noun} {path} stays, since the profile has no list of OSDs"));
            } else if can_go(facts, stor, gone.len()) {
                plan.steps
                    .push(Step::delete(noun, &path, &["istors", &stor.uuid]).risking("Ceph loses what is on the disk"));
                disks.whole.remove(&stor.idisk_uuid);
                gone.push(stor.uuid.clone());
            } else {
                plan.cannot(format!("storage.osds: sysinv cannot remove the OSD {path}, which Ceph is using"));
            }
        }
    });
    (plan, gone)
}

fn can_go(facts: Facts, stor: &Stor, going: usize) -> bool {
    let system = facts.system;
    let others = facts.inventory.stors.iter().filter(|it| it.function == "osd").count().saturating_sub(going + 1);
    let has_copy =
        system.is_simplex() && others > 0 && system.backend("ceph").is_some_and(|it| it.replication > Some(1));
    stor.function == "journal"
        || stor.state == "configuring-on-unlock"
        || system.backend("ceph-rook").is_some()
        || has_copy
}

/// sysinv gives a new OSD a journal disk if there is one, so those that are to have none come first.
pub fn add<'a>(facts: Facts<'a>, wanted: &Storage, gone: &[String], disks: &mut Disks<'a>) -> Plan {
    if_on(facts, Part::Osd, |plan| {
        let stors = facts.inventory.stors.iter().filter(|it| !gone.contains(&it.uuid)).collect();
        let mut work = Work { facts, wanted: items(&wanted.osds), stors, disks };
        let mut ordered: Vec<_> = work.wanted.iter().collect();
        ordered.sort_by_key(|it| if it.function == "journal" { 1 } else { 2 * u8::from(it.journal.is_some()) });
        for osd in ordered {
            match work.step(osd) {
                Ok(step) => plan.steps.extend(step.map(|it| it.needs(needs(facts)).after(work.gate(osd)))),
                Err(problem) => plan.block(format!("storage.osds: {}: {problem}", osd.path)),
            }
        }
        let role = &*facts.host().personality;
        let owner = if facts.system.model() == Some("storage-nodes") { "storage" } else { "controller" };
        if !plan.steps.is_empty() && facts.system.backend("ceph").is_some() && role != owner && role != "storage" {
            plan.steps.clear();
            plan.cannot(format!("storage.osds: in this system only a {owner} host can have OSDs"));
        }
    })
}

/// Rook's first OSD makes a file system, which sysinv refuses until cgts-vg has grown, and that may take an unlock.
fn waits_for_group(facts: Facts) -> bool {
    let is_first = facts.inventory.file_systems.iter().all(|it| it.name != "ceph");
    facts.system.backend("ceph-rook").is_some() && is_first && is_group_growing(facts)
}

fn needs(facts: Facts) -> Needs {
    match &*facts.host().personality {
        _ if waits_for_group(facts) => Needs::Unlocked,
        _ if facts.system.is_all_in_one() || facts.system.backend("ceph-rook").is_some() => Needs::Any,
        "storage" => Needs::Locked,
        _ => Needs::Unlocked,
    }
}

/// Without a name, the one that comes with the system's backend.
fn cluster<'a>(facts: Facts, osd: &'a Osd) -> &'a str {
    let default = if facts.system.backend("ceph-rook").is_some() { "ceph_rook_cluster" } else { "ceph_cluster" };
    osd.cluster.as_deref().unwrap_or(default)
}

impl Work<'_, '_> {
    fn stor_at(&self, path: &str) -> Option<&Stor> {
        self.stors.iter().copied().find(|stor| path_of(self.facts, stor) == path)
    }

    fn gate(&self, osd: &Osd) -> Option<Wait> {
        let system = self.facts.system;
        let (is_classic, is_rook) = (system.backend("ceph").is_some(), system.backend("ceph-rook").is_some());
        let gates = [
            (!is_classic && !is_rook).then_some(Wait::CephBackend),
            Some(Wait::CephCluster(cluster(self.facts, osd).into())),
            is_classic.then_some(Wait::DeploymentModel),
            (is_classic && !system.is_all_in_one()).then_some(Wait::CephMonitors),
            Some(Wait::StorageTier(cluster(self.facts, osd).into())),
            waits_for_group(self.facts).then_some(Wait::FileSystems),
        ];
        self.facts.first_wait(gates.into_iter().flatten())
    }

    /// The UUID or stand-in of the OSD's journal disk, and the size in MiB.
    fn journal(&self, osd: &Osd) -> Result<Option<(String, i64)>, String> {
        let Some(journal) = osd.journal.as_ref().filter(|_| osd.function == "osd") else { return Ok(None) };
        if !self.wanted.iter().any(|it| it.path == journal.location && it.function == "journal") {
            return Err(format!(
                "its journal's location, {}, is not listed with the function journal",
                journal.location
            ));
        }
        let there = self.stor_at(&journal.location).map(|it| it.uuid.clone());
        Ok(Some((there.unwrap_or_else(|| stand_in(noun("journal"), &journal.location)), journal.size * 1024)))
    }

    fn step(&mut self, osd: &Osd) -> Result<Option<Step>, String> {
        match self.stor_at(&osd.path) {
            Some(stor) if stor.function == osd.function => Ok(self.move_journal(osd, stor, self.journal(osd)?)),
            _ => self.create(osd).map(Some),
        }
    }

    fn create(&mut self, osd: &Osd) -> Result<Step, String> {
        let disk = self.disks.find(&osd.path)?;
        self.disks.take_whole(disk, "it is used by Ceph")?;
        let mut body = json!({"ihost_uuid": self.facts.host().uuid, "function": osd.function, "idisk_uuid": disk.uuid});
        if osd.function == "osd" {
            let tiers = self.facts.system.cluster(cluster(self.facts, osd)).map(|it| &*it.tiers).unwrap_or_default();
            body["tier_uuid"] = tiers.iter().find(|it| it.name == TIER).map(|it| &*it.uuid).into();
            // Among several journal disks, sysinv insists on one. The next plan takes the journal back.
            let any = self.stors.iter().find(|it| it.function == "journal").map(|it| (it.uuid.clone(), 1024));
            if let Some((location, mib)) = self.journal(osd)?.or(any) {
                (body["journal_location"], body["journal_size_mib"]) = (location.into(), mib.into());
            }
        } else if !matches!(&*disk.device_type, "SSD" | "NVME") {
            return Err("a journal disk must be an SSD or NVMe".into());
        }
        let mut step = Step::create(noun(&osd.function), &osd.path, &["istors"], body).risking("erases the disk");
        step.change.fields.retain(|field| field.name != "function" && osd.journal.is_some());
        Ok(step.showing(osd.journal.iter().map(|it| Field::set("journal", &*it.location))))
    }

    /// A journal whose disk goes moves to the OSD's own by itself.
    fn move_journal(&self, osd: &Osd, stor: &Stor, wanted: Option<(String, i64)>) -> Option<Step> {
        let now = self.stors.iter().find(|it| it.uuid == stor.journal_location && stor.has_external_journal());
        let (location, mib) = wanted.unwrap_or((stor.uuid.clone(), stor.journal_size_mib));
        let mut edit = Edit::default();
        if location != now.map_or(&stor.uuid, |it| &it.uuid).as_str() {
            let to = osd.journal.as_ref().map_or(Value::Null, |it| it.location.clone().into());
            edit.show(Field::changed("journal", now.map(|it| path_of(self.facts, it)), to));
            edit.send("journal_location", location);
            osd.journal.iter().for_each(|_| edit.send("journal_size_mib", mib));
        }
        edit.set("journal_size_mib", stor.journal_size_mib, mib);
        edit.step("OSD", &osd.path, &["istors", &stor.uuid])
    }
}
