//! Bringing a host towards its profile, as far as that goes without waiting.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Instant;

use kube::ResourceExt;

use super::apply::Round;
use super::observed::Brief;
use super::{FINALIZER, Pass, is_stopped, networks, stop_notice};
use crate::engine::Change;
use crate::operator::objects::Object;
use crate::starlingx::api::Profile;
use crate::starlingx::monitor::{AT_REST, Monitor};
use crate::starlingx::plan::{Plan, Step, before_lock, misfits};
use crate::starlingx::report::{Again, Report, Verdict};
use crate::starlingx::sysinv::{self, System};
use crate::starlingx::wait::Wait;

/// How a round ends if it ends the pass: the report, and the waits whose end is worth another pass.
type End = (Report, Vec<Wait>);

impl Pass<'_> {
    pub(super) async fn reconcile(&mut self) -> Result<Report, Report> {
        let mut monitor = self.cx.memory.monitor().take();
        self.cx.objects.add_finalizer(&mut self.host, FINALIZER).await?;
        let factory = self.leave_factory().await?;
        let mut brief = Brief::read(self.cx, &self.host, self.switches).await?;
        self.profile_generation = brief.composite.generation;
        let mut sent = Vec::new();
        loop {
            let (record, all) = brief.read_hosts(self.cx, &self.host).await?;
            self.record = Some(record.clone()).filter(|record| self.is_ours(record, &brief.composite.profile));
            if let Some(monitor) = monitor.take().filter(|it| self.still_holds(it, &brief, &record))
                && !monitor.is_due(&brief.sysinv, &record, &all).await?
            {
                self.left = None;
                return Ok(self.cx.memory.monitor().insert(monitor).report.clone());
            }
            let end = self.round(&mut brief, &record, all, &mut sent).await;
            if record.uuid.is_empty() && !matches!(end, Ok(Some(_))) {
                *self.cx.memory.fresh_since.lock() = Some(Instant::now());
            }
            if let Some((report, waits)) = end? {
                self.write_status(&report).await?;
                let is_set_up =
                    report.verdict == Verdict::InSync && record.is_enabled() && record.is_active_controller();
                if let Some(factory) = factory.filter(|_| is_set_up) {
                    self.finalize(factory).await?;
                }
                self.left = None;
                let monitor = Monitor {
                    digest: self.digest(&brief, &record),
                    waits,
                    report: report.clone(),
                    since: Instant::now(),
                };
                *self.cx.memory.monitor() = Some(monitor);
                return Ok(report);
            }
        }
    }

    /// An ID in the status lets a deletion erase the server, so one that does not fit its Host gives none.
    fn is_ours(&self, record: &sysinv::Host, profile: &Profile) -> bool {
        let is_known = self.host.status.as_ref().is_some_and(|status| status.id.as_ref() == Some(&record.uuid));
        let name = self.host.own_name();
        (is_known && record.hostname == name) || misfits(name, profile, record).is_empty()
    }

    fn still_holds(&self, monitor: &Monitor, brief: &Brief, record: &sysinv::Host) -> bool {
        monitor.since.elapsed() < self.cx.settings.sync_period && monitor.digest == self.digest(brief, record)
    }

    fn digest(&self, brief: &Brief, record: &sysinv::Host) -> u64 {
        let mut hasher = DefaultHasher::new();
        let (host, login) = (&self.host, brief.login.as_ref().map(|login| &login.version));
        format!("{:?}", (record, &brief.composite, login, &host.spec, &host.status, host.annotations()))
            .hash(&mut hasher);
        format!("{:?}", brief.networks).hash(&mut hasher);
        (self.switches, host.metadata.generation).hash(&mut hasher);
        hasher.finish()
    }

    /// `None` if something was changed, and the host has to be read again.
    async fn round(
        &mut self,
        brief: &mut Brief<'_>,
        record: &sysinv::Host,
        all: Arc<[sysinv::Host]>,
        sent: &mut Vec<Change>,
    ) -> Result<Option<End>, Report> {
        if !record.hostname.is_empty() && !record.is_stable() {
            self.left = Some(Plan::default());
            return Ok(Some(waiting(vec![Wait::Stable])));
        }
        let system = brief.read_system(self.cx, &self.host, all).await?;
        let observed = brief.observe(self.cx, &self.host, record, &system).await?;
        observed.plan.warnings.iter().for_each(|text| self.cx.journal.warn(text));
        self.save_identity(observed.defaults.filter(|_| self.record.is_some())).await?;
        networks::write_statuses(&self.cx.objects, &mut brief.networks, &observed.standings).await?;
        let plan = self.left.insert(observed.plan).clone();
        if let Some(login) = brief.login.as_mut().filter(|it| !it.is_rotated && record.bm_username == it.username) {
            login.note_as_sent(self.cx, &mut self.host).await?;
        }
        let is_stopped = is_stopped(&self.host, self.switches);
        let allowed: Vec<&Step> =
            plan.steps.iter().filter(|step| !is_stopped || brief.is_always_allowed(step)).collect();
        let mut _turn = None;
        if allowed.iter().any(|step| step.is_action("lock") && step.waits_for.is_none()) {
            // Another pass may have locked its host since the hosts were read.
            _turn = Some(self.cx.settings.turn_to_lock(self.host.home()).await);
            let system = System::read(&brief.sysinv, sysinv::read_hosts(&brief.sysinv).await?).await?;
            if let Some(wait) = before_lock(record, &system, self.switches.max_unavailable) {
                return Ok(Some(waiting(vec![wait])));
            }
        }
        let waits =
            match self.apply(&brief.sysinv, brief.login.as_mut(), record, &allowed, plan.is_held(), sent).await? {
                Round::Changed => return Ok(None),
                Round::Transition => return Err(Report::waiting(&Wait::Stable)),
                Round::Idle(waits) => waits,
            };
        if allowed.len() < plan.steps.len() {
            return Ok(Some((Report::new(Verdict::Stopped, stop_notice(), Again::After(AT_REST)), Vec::new())));
        }
        conclude(&plan, waits).map(Some)
    }
}

/// For a plan of which nothing can be done now.
fn conclude(plan: &Plan, mut waits: Vec<Wait>) -> Result<End, Report> {
    waits.extend(plan.unknown_until.clone());
    let will_move = !plan.is_held() && waits.iter().any(|wait| !wait.needs_a_person());
    if !plan.blockers.is_empty() && !will_move {
        let texts: Vec<_> = plan.blockers.iter().map(|blocker| &*blocker.text).collect();
        return Err(Report::refused(texts.join("; ")));
    }
    if plan.is_empty() {
        return Ok((Report::new(Verdict::InSync, "the host is in sync", Again::After(AT_REST)), Vec::new()));
    }
    // A host that is about to be unlocked does not wait for a person to do it.
    if plan.steps.iter().any(|step| step.is_action("unlock")) {
        waits.retain(|wait| *wait != Wait::Unlock);
    }
    Ok(waiting(waits))
}

fn waiting(waits: Vec<Wait>) -> End {
    let foremost = waits.iter().find(|wait| matches!(wait, Wait::BmcSecret(_) | Wait::InService(..)));
    let foremost = foremost.or_else(|| waits.iter().min_by_key(|wait| wait.needs_a_person()));
    (Report::waiting(foremost.unwrap_or(&Wait::Stable)), waits)
}
