//! Deleting a Host deletes the real host. The finalizer stays until sysinv no longer lists it.

use std::time::Instant;

use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

use super::apply::Round;
use super::{FINALIZER, Pass, finding, gone};
use crate::operator::objects::Object;
use crate::starlingx::api::{GROUP, Host};
use crate::starlingx::context::Context;
use crate::starlingx::monitor::Monitor;
use crate::starlingx::plan;
use crate::starlingx::report::Report;
use crate::starlingx::sysinv::{self, Sysinv};
use crate::starlingx::wait::Wait;

/// The record to delete, or why there is none.
pub fn target(cx: &Context, host: &Host, all: &[sysinv::Host]) -> Result<sysinv::Host, &'static str> {
    let has_id = host.status.as_ref().is_some_and(|status| status.id.is_some());
    let record = if has_id { finding::by_id(host, all) } else { finding::by_name(host, all) };
    let record = record.filter(|it| it.hostname == host.own_name()).ok_or("the host is not in sysinv")?;
    // Without an ID it was never ours, unless a pass added it and ended before it could say so.
    if !has_id && !cx.settings.deletes_by_name && (record.is_inventoried() || !record.invprovision.is_empty()) {
        return Err("the host stays in sysinv, since this Host never managed it");
    }
    if record.is_active_controller() {
        return Err("the host stays in sysinv, since it is the active controller");
    }
    Ok(record.clone())
}

impl Pass<'_> {
    pub(super) async fn remove(&mut self) -> Result<Report, Report> {
        if !self.host.has_finalizer(FINALIZER) {
            return Ok(gone(""));
        }
        if self.is_swept_away().await? {
            self.cx.objects.remove_finalizer(&mut self.host, FINALIZER).await?;
            return Ok(gone("the host stays in sysinv, since its Host went with the namespace or the CRD"));
        }
        let has_id = self.host.status.as_ref().is_some_and(|status| status.id.is_some());
        let why = match self.remove_record().await {
            Ok(why) => why,
            // A Host that never got anywhere, as with a wrong Secret, can always be deleted.
            Err(_) if !has_id && self.record.is_none() && !self.cx.settings.deletes_by_name => {
                "the Host never reached sysinv"
            }
            Err(report) => return Err(report),
        };
        self.cx.objects.remove_finalizer(&mut self.host, FINALIZER).await?;
        Ok(gone(why))
    }

    /// Kubernetes then deletes every Host, and nobody has asked to wipe the machines.
    async fn is_swept_away(&self) -> Result<bool, Report> {
        let objects = self.cx.objects.quietly();
        let namespace = objects.get::<Namespace>("", self.host.home()).await?;
        let crd = objects.get::<CustomResourceDefinition>("", &format!("hosts.{GROUP}")).await?;
        Ok(namespace.is_some_and(|it| it.is_deleting()) || crd.is_some_and(|it| it.is_deleting()))
    }

    /// It ends well only when there is nothing more to do, and then says why.
    async fn remove_record(&mut self) -> Result<&'static str, Report> {
        let sysinv = sysinv::connect(self.cx, self.host.home()).await?;
        let record = match target(self.cx, &self.host, &sysinv::read_hosts(&sysinv).await?) {
            Ok(record) => self.record.insert(record).clone(),
            Err(why) => return Ok(why),
        };
        if self.is_awaiting_removal() {
            return Err(Report::waiting(&Wait::Removal));
        }
        let plan = self.left.insert(plan::removal(&record)).clone();
        let steps: Vec<_> = plan.steps.iter().collect();
        match self.apply(&sysinv, None, &record, &steps, false, &mut Vec::new()).await? {
            Round::Transition if steps.len() == 1 => self.after_delete(&sysinv, &record).await,
            _ => Err(Report::waiting(&Wait::Stable)),
        }
    }

    /// A worker stays listed until the VIM has let it go, and nothing in its record says that it is going.
    async fn after_delete(&self, sysinv: &Sysinv, record: &sysinv::Host) -> Result<&'static str, Report> {
        let report = Report::waiting(&Wait::Removal);
        *self.cx.memory.monitor() =
            Some(Monitor { digest: 0, waits: vec![Wait::Removal], report: report.clone(), since: Instant::now() });
        match sysinv::read_hosts(sysinv).await?.iter().any(|other| other.uuid == record.uuid) {
            true => Err(report),
            false => Ok("the host is deleted"),
        }
    }

    fn is_awaiting_removal(&self) -> bool {
        let is_recent = |it: &Monitor| it.waits == [Wait::Removal] && it.since.elapsed() < self.cx.settings.sync_period;
        self.cx.memory.monitor().as_ref().is_some_and(is_recent)
    }
}
