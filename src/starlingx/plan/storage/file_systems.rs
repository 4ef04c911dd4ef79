//! The host's file systems.

use serde_json::{Value, json};

use super::{NOVA_GROUP, PLATFORM_GROUP};
use crate::engine::{Action, Change, Field};
use crate::starlingx::api::{FileSystem, Storage, items};
use crate::starlingx::plan::{Facts, Needs, Plan, Step, Then, if_on};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{self, Method};
use crate::starlingx::wait::Wait;

const REMOVABLE: [&str; 2] = ["instances", "image-conversion"];

fn row<'a>(facts: Facts<'a>, name: &str) -> Option<&'a sysinv::FileSystem> {
    facts.inventory.file_systems.iter().find(|it| it.name == name)
}

/// With the classic backend, `ceph` is the monitor's room, and no file system of sysinv's.
fn managed<'a>(facts: Facts<'a>, storage: &'a Storage) -> impl Iterator<Item = &'a FileSystem> {
    items(&storage.filesystems).iter().filter(move |it| it.name != "ceph" || facts.system.backend("ceph").is_none())
}

pub fn is_group_growing(facts: Facts) -> bool {
    facts.inventory.physical_volumes.iter().any(|it| it.lvm_vg_name == PLATFORM_GROUP && it.pv_state == "adding")
}

fn is_busy(facts: Facts) -> bool {
    facts.inventory.file_systems.iter().any(sysinv::FileSystem::is_in_transition)
}

/// The free GiB of the platform's group, if it has said.
fn room(facts: Facts) -> Option<i64> {
    let group = facts.inventory.volume_groups.iter().find(|it| it.lvm_vg_name == PLATFORM_GROUP)?;
    (group.lvm_vg_size.0 > 0).then_some(group.lvm_vg_avail_size.0)
}

pub fn add_and_remove(facts: Facts, wanted: &Storage, stated: &Storage) -> Plan {
    if_on(facts, Part::FileSystemTypes, |plan| {
        let (list, wait) = (items(&wanted.filesystems), is_busy(facts).then_some(Wait::FileSystems));
        let is_stale = |it: &&sysinv::FileSystem| {
            !list.is_empty() && list.iter().all(|own| own.name != it.name) && !it.is_leaving()
        };
        for stale in facts.inventory.file_systems.iter().filter(|it| REMOVABLE.contains(&&*it.name)).filter(is_stale) {
            let step = Step::delete("file system", &stale.name, &["host_fs", &stale.uuid]);
            plan.steps.push(step.risking("its contents are lost").after(wait.clone()).then(Then::Look));
        }
        let mut room = room(facts);
        for FileSystem { name, size } in
            managed(facts, stated).filter(|it| row(facts, &it.name).is_none_or(|it| it.is_leaving()))
        {
            if let Some(problem) = obstacle(facts, stated, name, *size, room) {
                plan.cannot(format!("storage.filesystems: {name} cannot be made: {problem}"));
                continue;
            }
            room = room.map(|gib| gib - size);
            let body = json!({"ihost_uuid": facts.host().uuid, "name": name, "size": size});
            let mut step = Step::create("file system", name, &["host_fs"], body).after(wait.clone()).then(Then::Look);
            step.change.fields.retain(|field| field.name == "size");
            plan.steps.push(step.needs(if name == "instances" { Needs::Locked } else { Needs::Any }));
        }
    })
}

fn obstacle(facts: Facts, stated: &Storage, name: &str, gib: i64, room: Option<i64>) -> Option<String> {
    let role = &*facts.host().personality;
    let has_nova = facts.inventory.volume_groups.iter().any(|it| it.lvm_vg_name == NOVA_GROUP)
        || items(&stated.volume_groups).iter().any(|it| it.name == NOVA_GROUP);
    Some(match name {
        _ if row(facts, name).is_some() => "the old one is still there until the host is next unlocked".into(),
        "instances" if has_nova => format!("it cannot go with the volume group {NOVA_GROUP}"),
        "instances" if !facts.is_worker() => "it needs the worker subfunction".into(),
        "image-conversion" if role != "controller" => "only a controller can have it".into(),
        "ceph" if facts.system.backend("ceph-rook").is_none() => "it needs the backend ceph-rook".into(),
        _ if name != "ceph" && !REMOVABLE.contains(&name) => {
            "this host has none, and only the installer makes it".into()
        }
        _ if is_group_growing(facts) => format!("{PLATFORM_GROUP} has yet to take in a physical volume"),
        _ => format!("{PLATFORM_GROUP} has {} GiB free", room.filter(|room| *room < gib)?),
    })
}

/// All in one request, since sysinv refuses a second while the first is at work.
pub fn resize(facts: Facts, wanted: &Storage, stated: &Storage, group_grows: bool) -> Plan {
    if_on(facts, Part::FileSystemSizes, |plan| {
        let (mut fields, mut body, mut more) = (Vec::new(), Vec::<Value>::new(), 0);
        for FileSystem { name, size } in managed(facts, wanted) {
            let Some(now) = row(facts, name).filter(|it| !it.is_leaving()).map(|it| it.size) else { continue };
            if *size > now {
                more += size - now;
                fields.push(Field::changed(name, now, *size));
                body.push(json!([{"op": "replace", "path": "/name", "value": name}, {"op": "replace", "path": "/size", "value": size}]));
            } else if *size < now && managed(facts, stated).any(|it| it.name == *name) {
                plan.cannot(format!("storage.filesystems: {name} has {now} GiB, and cannot shrink to {size}"));
            }
        }
        let will_grow = group_grows || is_group_growing(facts);
        match room(facts) {
            _ if fields.is_empty() => {}
            Some(room) if room < more && !will_grow => {
                plan.cannot(format!(
                    "storage.filesystems: growing takes {more} GiB, and {PLATFORM_GROUP} has {room} free"
                ));
            }
            _ => {
                let change = Change::new(Action::Update, "file systems", facts.name).with_fields(fields);
                let step = Step::new(
                    change,
                    Method::PUT,
                    &["ihosts", &facts.host().uuid, "host_fs", "update_many"],
                    body.into(),
                );
                plan.steps.push(
                    step.needs(Needs::Available).after((will_grow || is_busy(facts)).then_some(Wait::FileSystems)),
                );
            }
        }
    })
}
