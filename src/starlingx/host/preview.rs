//! The plan for a Host, for a person or a program to read. Nothing is written.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::observed::Brief;
use super::{finding, is_stopped, removal, stop_notice, switches};
use crate::starlingx::api::Host;
use crate::starlingx::context::Context;
use crate::starlingx::plan::{self, Needs, Plan, Step};
use crate::starlingx::report::Report;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{self};

pub struct Preview {
    title: String,
    /// Such as `locked/disabled/online`, if there is a record.
    state: Option<String>,
    plan: Plan,
    /// The steps that are likely once the host has an inventory.
    outline: Vec<Step>,
}

pub async fn preview(cx: &Context, namespace: &str, name: &str, is_deleting: bool) -> Result<Preview, Report> {
    let host = cx.objects.get::<Host>(namespace, name).await?;
    let host = host.ok_or_else(|| Report::invalid(format!("there is no Host {name:?}")))?;
    let mut preview =
        Preview { title: format!("{namespace}/{name}"), state: None, plan: Plan::default(), outline: Vec::new() };
    let switches = switches(cx)?;
    if !switches.is_on(Part::Host) {
        preview.plan.warnings.push("reconcilers.host.enabled is false".into());
    } else if is_deleting {
        let all = sysinv::read_hosts(&sysinv::connect(cx, namespace).await?).await?;
        preview.state = finding::by_name(&host, &all).map(sysinv::Host::state);
        match removal::target(cx, &host, &all) {
            Ok(record) => preview.plan = plan::removal(&record),
            Err(why) => preview.plan.warnings.push(why.into()),
        }
    } else {
        let brief = Brief::read(cx, &host, &switches).await?;
        let (record, all) = brief.read_hosts(cx, &host).await?;
        let system = brief.read_system(cx, &host, all).await?;
        let observed = Box::pin(brief.observe(cx, &host, &record, &system)).await?;
        preview.plan = observed.plan;
        if !observed.has_inventory && !preview.plan.is_held() {
            let outline = brief.outline(&host, &system);
            preview.outline = outline.steps;
            preview.plan.blockers.extend(outline.blockers);
        }
        preview.state = (!record.uuid.is_empty()).then(|| record.state());
        let is_stopped =
            is_stopped(&host, &switches) && preview.plan.steps.iter().any(|it| !brief.is_always_allowed(it));
        preview.explain(&record, is_stopped);
    }
    Ok(preview)
}

impl Preview {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.plan.steps.iter().chain(&self.outline)
    }

    /// What is not known yet counts as one.
    pub fn changes(&self) -> usize {
        (self.plan.steps.len() + self.outline.len()).max(usize::from(!self.plan.is_empty()))
    }

    pub fn blockers(&self) -> Vec<String> {
        self.plan.blockers.iter().map(|blocker| blocker.text.clone()).collect()
    }

    /// Says why steps will not be made by themselves.
    fn explain(&mut self, record: &sysinv::Host, is_stopped: bool) {
        let steps = &self.plan.steps;
        let waits_for_lock =
            steps.iter().any(|it| it.needs == Needs::Locked) && !steps.iter().any(|it| it.is_action("lock"));
        let notices = [
            is_stopped.then(stop_notice),
            (waits_for_lock && record.administrative == "unlocked")
                .then(|| "the host is running, so what needs a lock waits until someone locks it".into()),
        ];
        self.plan.warnings.extend(notices.into_iter().flatten());
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Host {} ({}):\n", self.title, self.state.as_deref().unwrap_or("not in sysinv"))?;
        self.plan.steps.iter().try_for_each(|step| writeln!(f, "{step}"))?;
        if let Some(wait) = &self.plan.unknown_until {
            let then = if self.outline.is_empty() { "." } else { ". If its hardware fits its profile, these follow:" };
            writeln!(f, "  It waits for {wait}{then}\n")?;
        }
        self.outline.iter().try_for_each(|step| writeln!(f, "{step}"))?;
        self.plan.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {warning}"))?;
        self.plan.blockers.iter().try_for_each(|blocker| writeln!(f, "Blocked: {}", blocker.text))?;
        match (self.steps().count(), self.steps().filter(|step| step.needs == Needs::Locked).count()) {
            _ if self.plan.is_empty() => writeln!(f, "No changes."),
            (count, locked) => writeln!(f, "Plan: {count} to make, {locked} of them under a lock."),
        }
    }
}

impl Serialize for Preview {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = |steps: &[Step]| steps.iter().map(step_data).collect::<Value>();
        let all = json!({
            "host": self.title, "state": self.state, "changes": data(&self.plan.steps), "outline": data(&self.outline),
            "waitsFor": self.plan.unknown_until.as_ref().map(ToString::to_string),
            "warnings": self.plan.warnings, "blockers": self.blockers(),
        });
        all.serialize(serializer)
    }
}

fn step_data(step: &Step) -> Value {
    let mut data = json!(step.change);
    let marks =
        json!({"needs": step.needs, "risk": step.risk, "waitsFor": step.waits_for.as_ref().map(ToString::to_string)});
    json_patch::merge(&mut data, &marks);
    data
}
