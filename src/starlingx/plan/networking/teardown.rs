//! Clearing the way: names that others need, stale interfaces, members that leave, and MTUs that go down.

use super::Work;
use super::links::{self, Link};
use crate::flow::Field;
use crate::starlingx::plan::Step;
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

impl Work<'_> {
    /// An interface whose name is needed before it gets its own new one has a spare name meanwhile.
    pub(super) fn free_names(&mut self) {
        for (at, link) in self.layout.links.clone().iter().enumerate().filter(|(_, link)| !link.is_new) {
            let name = self.name_of(&link.id);
            if self.layout.links[..at].iter().any(|it| it.name() == name) {
                let is_free =
                    |name: &String| self.layout.named(name).is_none() && self.rows.iter().all(|it| it.ifname != *name);
                let spare = (0..).map(|number| format!("renamed{number}")).find(is_free).unwrap_or_default();
                let mut edit = Edit::default();
                edit.set("ifname", &*name, &spare);
                self.patch(&link.id, edit);
                self.change_row(&link.id, |row| row.ifname.clone_from(&spare));
            }
        }
    }

    /// Of two on one port, the bond comes last, because its going lowers the port's MTU.
    pub(super) fn take_down(&mut self) {
        let mut rows = self.rows.clone();
        rows.sort_by_key(|row| row.iftype != "ae");
        let stands_on =
            |row: &Interface, placed: &[Interface]| row.uses.iter().all(|id| placed.iter().any(|it| it.uuid == *id));
        for row in links::lowest_first(rows, stands_on).0.iter().rev() {
            match self.layout.keeping(&row.uuid).cloned() {
                Some(link) if !link.is_port() => self.shrink(row, &link),
                None if matches!(&*row.iftype, "ae" | "vlan" | "vf") || !row.uses.is_empty() => self.delete(row),
                _ => {}
            }
        }
    }

    fn delete(&mut self, row: &Interface) {
        self.push(&row.uuid, Part::Interface, Step::delete("interface", &row.ifname, &["iinterfaces", &row.uuid]));
        if row.iftype == "ae" {
            self.note_members(&row.uses, &[], 0);
        }
        self.rows.retain(|it| it.uuid != row.uuid);
    }

    fn shrink(&mut self, row: &Interface, link: &Link) {
        let (mtu, wanted) = (row.imtu.min(link.mtu), self.layout.lower_ids(link));
        let staying: Vec<_> = row.uses.iter().filter(|id| wanted.contains(id)).cloned().collect();
        let mut edit = Edit::default();
        edit.set("imtu", row.imtu, mtu);
        self.set_members(&mut edit, &row.uses, &staying);
        if self.patch(&row.uuid, edit) && link.is_bond() {
            self.note_members(&row.uses, &staying, mtu);
        }
        self.change_row(&row.uuid, |row| (row.imtu, row.uses) = (mtu, staying.clone()));
    }

    pub(super) fn set_members(&self, edit: &mut Edit, old: &[String], new: &[String]) {
        if old.len() != new.len() || old.iter().any(|id| !new.contains(id)) {
            let names = |ids: &[String]| ids.iter().map(|id| self.name_of(id)).collect::<Vec<_>>();
            edit.send("usesmodify", names(new).join(","));
            edit.show(Field::changed("uses", names(old), names(new)));
        }
    }

    /// Says whether anything changes.
    pub(super) fn patch(&mut self, id: &str, edit: Edit) -> bool {
        let step = edit.step("interface", &self.name_of(id), &["iinterfaces", id]);
        step.map(|step| self.push(id, Part::Interface, step)).is_some()
    }
}
