//! Ceph's OSDs and the disks that hold their journals, which sysinv calls stors.

use serde_json::{Value, json};

use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Journal, Stor, System, Work, find};
use crate::sysinv::wire::{Fields, as_bad, bad, patch};

pub const CONFIGURED: &str = "configured";
const ON_UNLOCK: &str = "configuring-on-unlock";
const ROOK_ADDING: &str = "configuring-with-app";
const ROOK_DELETING: &str = "deleting-with-app";

/// The default and the least, and the most.
const JOURNAL_MIB: i64 = 1024;
const MAX_JOURNAL_MIB: i64 = 51_200;

/// The state in which a change to Ceph on this host starts.
pub fn state_for(host: &Host) -> &'static str {
    if host.is_enabled() { "configuring" } else { ON_UNLOCK }
}

impl System {
    pub(in crate::sysinv) fn create_stor(&mut self, body: &Value) -> Outcome<Value> {
        let known = ["ihost_uuid", "function", "idisk_uuid", "tier_uuid", "journal_location", "journal_size_mib"];
        let given = Fields::of(body, &known)?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let (host, tier) = (&self.hosts[at], self.check_stor_host(at)?);
        let disk = find(&host.disks, given.required("idisk_uuid")?).map_err(as_bad)?;
        host.require_blank(disk)?;
        let mut stor =
            Stor { uuid: new_id(), disk: disk.uuid.clone(), state: CONFIGURED.into(), tier: None, journal: None };
        match given.text("function")?.as_deref() {
            Some("journal") => refuse_if!(!disk.is_ssd, "A journal needs an SSD or an NVMe disk."),
            None | Some("osd") => {
                refuse_if!(given.text("tier_uuid")?.is_some_and(|id| id != tier), "There is no such storage tier.");
                (stor.tier, stor.journal) = (Some(tier.into()), Some(host.first_journal(&stor.uuid, &given)?));
                stor.state = self.start_osd(at)?.into();
            }
            Some(other) => return Err(bad(format!("A stor's function is osd or journal, not {other:?}."))),
        }
        let mut view = self.hosts[at].stor_view(&stor);
        // The reply lacks a size that the server has chosen.
        view["journal_size_mib"] = given.number("journal_size_mib")?.into();
        self.hosts[at].stors.push(stor);
        Ok(view)
    }

    pub(in crate::sysinv) fn patch_stor(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let (at, index) = self.find_part(|host| &host.stors, id).map_err(as_bad)?;
        self.check_stor_host(at)?;
        let host = &self.hosts[at];
        let old = host.stors[index].journal.as_ref().ok_or_else(|| bad("Only an OSD has a journal to change."))?;
        let mut new = old.clone();
        for operation in patch(body)? {
            match operation.field {
                "journal_location" => new.location = operation.text()?.unwrap_or_default(),
                "journal_size_mib" => new.size = operation.required_number()?,
                _ => return Err(operation.unknown()),
            }
        }
        if new.location == id {
            refuse_if!(old.location == id, "A journal on the OSD's own disk has a fixed size.");
            new.size = JOURNAL_MIB;
        } else {
            host.check_journal(id, &new)?;
        }
        if (&new.location, new.size) != (&old.location, old.size) {
            self.hosts[at].stors[index].state = self.start_osd(at)?.into();
            self.hosts[at].stors[index].journal = Some(new);
        }
        Ok(self.hosts[at].stor_view(&self.hosts[at].stors[index]))
    }

    pub(in crate::sysinv) fn delete_stor(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.stors, id)?;
        self.check_stor_host(at)?;
        let (host, stor, has_rook) = (&self.hosts[at], &self.hosts[at].stors[index], self.has_rook());
        refuse_if!(stor.state == ROOK_DELETING, "The OSD is being deleted already.");
        if stor.is_osd() && stor.state != ON_UNLOCK && !has_rook {
            let is_replicated = self.ceph.as_ref().is_some_and(|ceph| ceph.replication > 1) && self.osd_count() > 1;
            refuse_if!(!(self.is_simplex() && is_replicated), "A configured OSD can only leave a replicated simplex.");
        }
        if !(has_rook && stor.is_osd()) {
            host.require_locked("delete a stor")?;
        }
        let is_rooks = has_rook && stor.is_osd() && stor.state == CONFIGURED;
        let host = &mut self.hosts[at];
        if is_rooks {
            host.stors[index].state = ROOK_DELETING.into();
            host.begin(Work::Ceph);
        } else {
            host.remove_stors(|stor| stor.uuid == id);
        }
        Ok(())
    }

    /// Checks that the host's stors can be changed now, and returns the UUID of the tier.
    fn check_stor_host(&self, at: usize) -> Outcome<&str> {
        let (host, model) = (&self.hosts[at], self.ceph_model());
        let ceph = self.ceph.as_ref().ok_or_else(|| bad("A stor needs the ceph or the ceph-rook backend."))?;
        if !self.has_rook() {
            refuse_if!(model == "undefined", "Ceph's model is undefined until storage-0 or a worker has a monitor.");
            let personality = if model == "storage-nodes" { "storage" } else { "controller" };
            refuse_if!(!host.is(personality), "Under the model {model}, only a {personality} host has stors.");
            if host.is("storage") || !host.is_enabled() {
                host.require_locked("change its stors")?;
            }
            self.require_spare_monitor(host)?;
        }
        Ok(&ceph.tier)
    }

    /// Sets off the configuration of an OSD, and returns its state.
    fn start_osd(&mut self, at: usize) -> Outcome<&'static str> {
        let (has_rook, host) = (self.has_rook(), &mut self.hosts[at]);
        if has_rook {
            host.claim_rook_file_system()?;
        }
        if host.is_enabled() {
            host.begin(Work::Ceph);
        }
        Ok(if has_rook { ROOK_ADDING } else { state_for(host) })
    }
}

impl Host {
    /// An OSD that names no location gets the host's journal stor, if there is one.
    fn first_journal(&self, osd: &str, given: &Fields) -> Outcome<Journal> {
        let mut journals = self.stors.iter().filter(|it| !it.is_osd());
        let location = match (given.text("journal_location")?, journals.next(), journals.next()) {
            (Some(location), ..) => location,
            (None, None, _) => return Ok(Journal { location: osd.into(), size: JOURNAL_MIB }),
            (None, Some(only), None) => only.uuid.clone(),
            _ => return Err(bad("The host has several journal stors, so journal_location is required.")),
        };
        let journal =
            Journal { location, size: given.number("journal_size_mib")?.filter(|it| *it != 0).unwrap_or(JOURNAL_MIB) };
        self.check_journal(osd, &journal).map(|()| journal)
    }

    fn check_journal(&self, osd: &str, Journal { location, size }: &Journal) -> Outcome<()> {
        let stor = self.stors.iter().find(|it| it.uuid == *location && !it.is_osd());
        let stor = stor.ok_or_else(|| bad(format!("{} has no journal stor {location:?}.", self.name())))?;
        refuse_if!(
            !(JOURNAL_MIB..=MAX_JOURNAL_MIB).contains(size),
            "A journal has {JOURNAL_MIB} to {MAX_JOURNAL_MIB} MiB."
        );
        let others = self.stors.iter().filter(|it| it.uuid != osd).filter_map(|it| it.journal.as_ref());
        let taken: i64 = others.filter(|it| it.location == *location).map(|it| it.size).sum();
        refuse_if!(
            taken + size + 2 > find(&self.disks, &stor.disk)?.size,
            "The journal stor has no room for {size} MiB."
        );
        Ok(())
    }

    /// A journal that loses its stor moves to its OSD's own disk.
    fn remove_stors(&mut self, is_gone: impl Fn(&Stor) -> bool) {
        let gone: Vec<_> = self.stors.extract_if(.., |it| is_gone(it)).map(|it| it.uuid).collect();
        for stor in &mut self.stors {
            if stor.journal.as_ref().is_some_and(|it| gone.contains(&it.location)) {
                stor.journal = Some(Journal { location: stor.uuid.clone(), size: JOURNAL_MIB });
            }
        }
        if !self.stors.iter().any(Stor::is_osd) {
            self.release_rook_file_system();
        }
    }

    /// The UUID of the stor on a disk.
    pub(super) fn stor_on(&self, disk: &str) -> Option<&str> {
        self.stors.iter().find(|it| it.disk == disk).map(|it| it.uuid.as_str())
    }

    pub fn finish_ceph(&mut self) {
        self.remove_stors(|it| it.state == ROOK_DELETING);
        if self.is_enabled() {
            self.stors.iter_mut().for_each(|it| it.state = CONFIGURED.into());
            self.finish_monitors();
        }
    }

    fn journal_path(&self, osd: &Stor) -> Option<String> {
        let location = &osd.journal.as_ref()?.location;
        let sharers = self.stors.iter().filter(|it| it.journal.as_ref().is_some_and(|it| it.location == *location));
        let (disk, number) = match find(&self.stors, location) {
            Ok(stor) if stor.uuid != osd.uuid => (&stor.disk, sharers.take_while(|it| it.uuid != osd.uuid).count() + 1),
            _ => (&osd.disk, 2),
        };
        Some(format!("{}-part{number}", find(&self.disks, disk).ok()?.path))
    }

    pub fn stor_view(&self, it: &Stor) -> Value {
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "function": if it.is_osd() { "osd" } else { "journal" },
            "state": it.state, "idisk_uuid": it.disk, "tier_uuid": it.tier,
            "tier_name": it.tier.as_ref().map(|_| "storage"),
            "journal_location": it.journal.as_ref().map(|it| &it.location), "journal_path": self.journal_path(it),
            "journal_size_mib": it.journal.as_ref().map(|it| it.size),
        })
    }
}
