//! Clearing the way: names that others need, stale interfaces, members that leave, and MTUs that go down.

use super::Work;
use super::links::{self, Link};
use crate::engine::Field;
use crate::starlingx::plan::Step;
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Interface;

const MAX_LAYERS: usize = 4;

impl Work<'_> {
    /// An unlock sets the management interface's MTU whatever stands on or below it. sysinv then refuses every patch of
    /// those interfaces but one that raises the lower.
    pub(super) fn mend_mtus(&mut self) {
        for row in self.stack() {
            let is_member = self.rows.iter().any(|it| it.iftype == "ae" && it.uses.contains(&row.uuid));
            let (now, least) =
                (self.row(&row.uuid).map_or(0, |it| it.imtu), self.highest_mtu_above(&row.uuid, MAX_LAYERS));
            if least > now && !is_member && self.facts.host().is_locked() {
                let mut edit = Edit::default();
                edit.set("imtu", now, least);
                self.patch(&row.uuid, edit);
                self.change_row(&row.uuid, |row| row.imtu = least);
                if row.iftype == "ae" {
                    self.note_members(&[], &row.uses, least);
                }
            }
        }
    }

    /// `depth` ends a loop in what sysinv says.
    fn highest_mtu_above(&self, id: &str, depth: usize) -> i64 {
        let uppers = self.rows.iter().filter(|it| depth > 0 && it.uses.iter().any(|lower| lower == id));
        uppers.map(|it| it.imtu.max(self.highest_mtu_above(&it.uuid, depth - 1))).max().unwrap_or(0)
    }

    /// Lowest first. Of two on one port the bond is first, and so last to go, since its going lowers the port's MTU.
    fn stack(&self) -> Vec<Interface> {
        let mut rows = self.rows.clone();
        rows.sort_by_key(|row| row.iftype != "ae");
        links::lowest_first(rows, |row, placed| row.uses.iter().all(|id| placed.iter().any(|it| it.uuid == *id))).0
    }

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

    pub(super) fn take_down(&mut self) {
        for row in self.stack().iter().rev() {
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
