//! The Host's status. The CRD has no conditions, so `delta` says what is left and why.

use super::{Pass, stop_rule};
use crate::operator::objects::Object;
use crate::starlingx::api::HostStatus;
use crate::starlingx::plan::Plan;
use crate::starlingx::report::{Report, Verdict};

/// In characters. An object has a size limit, and what sysinv says has none.
const MAX_DELTA: usize = 16_000;

impl Pass<'_> {
    /// The defaults are safe before the first change is sent: afterwards they could not be captured again.
    pub(super) async fn save_identity(&mut self, defaults: Option<String>) -> Result<(), Report> {
        let mut status = self.with_record();
        status.defaults = defaults.or(status.defaults);
        self.store(status).await
    }

    pub(super) async fn write_status(&mut self, report: &Report) -> Result<(), Report> {
        let (mut status, Some(left)) = (self.with_record(), &self.left) else { return Ok(()) };
        // Silence says nothing about a host that was in sync. The event tells of it.
        if report.verdict == Verdict::Failed
            && status.in_sync == Some(true)
            && left.is_empty()
            && !self.host.is_deleting()
        {
            return Ok(());
        }
        let is_in_sync = report.verdict == Verdict::InSync;
        let is_edited = |was: Option<bool>, seen: Option<i64>, now: Option<i64>| {
            Some(!is_in_sync && (was == Some(true) || (seen.is_some() && now.is_some() && seen != now)))
        };
        let (own, profiles) = (self.host.metadata.generation, self.profile_generation);
        status.configuration_updated = is_edited(status.configuration_updated, status.observed_generation, own);
        status.host_profile_configuration_updated =
            is_edited(status.host_profile_configuration_updated, status.observed_host_profile_generation, profiles);
        status.observed_generation = own;
        status.observed_host_profile_generation = profiles.or(status.observed_host_profile_generation);
        status.in_sync = Some(is_in_sync);
        status.reconciled = Some(is_in_sync || status.reconciled == Some(true));
        status.delta = Some(if is_in_sync { String::new() } else { delta(report, left) });
        self.store(status).await
    }

    fn with_record(&self) -> HostStatus {
        let mut status = self.host.status.clone().unwrap_or_default();
        status.deployment_scope = Some(stop_rule::scope(&self.host).into());
        status.strategy_required = Some("not_required".into());
        (status.in_sync, status.reconciled) = (status.in_sync.or(Some(false)), status.reconciled.or(Some(false)));
        let Some(record) = &self.record else { return status };
        if status.id.replace(record.uuid.clone()).as_ref() != Some(&record.uuid) {
            status.defaults = None;
        }
        status.administrative_state = Some(record.administrative.clone());
        status.operational_status = Some(record.operational.clone());
        status.availability_status = Some(record.availability.clone());
        status
    }

    async fn store(&mut self, status: HostStatus) -> Result<(), Report> {
        if self.host.status.as_ref() != Some(&status) {
            self.cx.objects.set_status(&mut self.host, &status).await?;
        }
        // The write is dropped without a word if the Host has gone, and then nothing may be changed in its name.
        match self
            .host
            .status
            .as_ref()
            .is_some_and(|stored| stored.id == status.id && stored.defaults == status.defaults)
        {
            true => Ok(()),
            false => Err(Report::unusable("the Host's status could not be stored")),
        }
    }
}

fn delta(report: &Report, left: &Plan) -> String {
    let blockers = left
        .blockers
        .iter()
        .filter(|it| !report.message.contains(&it.text))
        .map(|it| format!("Blocked: {}\n", it.text));
    let text: String = [format!("{}\n", report.message)]
        .into_iter()
        .chain(left.steps.iter().map(ToString::to_string))
        .chain(blockers)
        .collect();
    text.trim_end().chars().take(MAX_DELTA).collect()
}
