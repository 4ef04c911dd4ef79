//! One pass on a Host.
//!
//! ```text
//! observe and plan ---> save the defaults --> apply what can be applied now --+--> report, status
//!    ^------------------------------------------------------------------------+
//! ```

mod apply;
mod factory;
mod finding;
mod networks;
mod observed;
mod pass;
mod preview;
mod removal;
mod status;
mod stop_rule;
mod system_wait;

pub use self::preview::preview;
pub use self::stop_rule::AS_APPLIED;
use self::stop_rule::{has_been_in_sync, is_stopped, stop_notice};
use super::api::Host;
use super::context::Context;
use super::plan::Plan;
use super::profile::refuse_unknown;
use super::report::{Again, Report, Verdict};
use super::switches::{Part, Switches};
use super::sysinv;
use crate::operator::objects::Object;

pub const FINALIZER: &str = "host.finalizers.windriver.com";

/// A Host, and what the pass has learnt of it for its status.
struct Pass<'a> {
    cx: &'a Context,
    host: Host,
    switches: &'a Switches,
    /// Its record, once that bears its name and fits it.
    record: Option<sysinv::Host>,
    profile_generation: Option<i64>,
    /// What is left to do. `None` if the pass has no reason to say anything new.
    left: Option<Plan>,
}

/// It never waits: the report says when to come again.
pub async fn run(cx: &Context, namespace: &str, name: &str) -> Report {
    Box::pin(attempt(cx, namespace, name)).await.unwrap_or_else(|report| report)
}

async fn attempt(cx: &Context, namespace: &str, name: &str) -> Result<Report, Report> {
    let Some((host, stored)) = cx.objects.get_as_stored::<Host>(namespace, name).await? else { return Ok(gone("")) };
    host.metadata.uid.iter().for_each(|uid| _ = cx.uid.set(uid.clone()));
    let switches = &switches(cx)?;
    let mut pass = Pass { cx, host, switches, record: None, profile_generation: None, left: Some(Plan::default()) };
    if !pass.switches.is_on(Part::Host) {
        return Ok(Report::new(Verdict::Stopped, "reconcilers.host.enabled is false", Again::OnChange));
    }
    let result = match refuse_unknown(&pass.host, &stored) {
        _ if pass.host.is_deleting() => pass.remove().await,
        Ok(()) => pass.reconcile().await,
        Err(report) => Err(report),
    };
    let report = result.unwrap_or_else(|report| report);
    if report.verdict != Verdict::Gone {
        // A status that was not written must not be taken for written by the monitor.
        pass.write_status(&report).await.inspect_err(|_| cx.memory.forget())?;
    }
    Ok(report)
}

fn switches(cx: &Context) -> Result<Switches, Report> {
    let read = cx.settings.config_file.as_deref().map(Switches::read).transpose();
    Ok(read.map_err(|error| Report::unusable(format!("{error:#}")))?.unwrap_or_default())
}

fn gone(message: &str) -> Report {
    Report::new(Verdict::Gone, message, Again::OnChange)
}
