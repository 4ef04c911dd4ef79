//! Sending the steps of a plan that can be sent now.

use std::collections::HashMap;
use std::time::Duration;

use super::Pass;
use crate::engine::Change;
use crate::openstack::Error;
use crate::starlingx::bmc_login::BmcLogin;
use crate::starlingx::plan::{Step, Then};
use crate::starlingx::report::{Again, Report, Verdict};
use crate::starlingx::sysinv::{self, Sysinv, Write};
use crate::starlingx::wait::Wait;

const AFTER_BUSY: Duration = Duration::from_secs(10);
/// sysinv has no code for a refusal that time will mend. It uses one of these words.
const BUSY: [&str; 8] =
    ["try again", "retry", "please wait", "in progress", "transitory", "is pending", "still pending", "is configuring"];

pub enum Round {
    Changed,
    /// The host is on its way to another state.
    Transition,
    /// Nothing could be sent, for these reasons.
    Idle(Vec<Wait>),
}

impl Pass<'_> {
    /// `sent` has the changes of this pass so far. One that comes up again was accepted and had no effect.
    pub(super) async fn apply(
        &mut self,
        sysinv: &Sysinv,
        mut login: Option<&mut BmcLogin>,
        record: &sysinv::Host,
        steps: &[&Step],
        is_held: bool,
        sent: &mut Vec<Change>,
    ) -> Result<Round, Report> {
        let (mut made, mut waits, before) = (HashMap::new(), Vec::new(), sent.len());
        for (at, step) in steps.iter().enumerate() {
            let wait = step.needs.wait(record).or(step.waits_for.clone());
            // A change to a network may be waiting for this very lock.
            let is_first = steps[..at].iter().all(|it| it.is_for_a_platform_network() && step.is_action("lock"));
            let is_its_turn = step.then != Then::Transition || (is_first && (!is_held || step.is_action("lock")));
            let Some(write) = step.resolved(&made).filter(|_| wait.is_none() && is_its_turn) else {
                waits.extend(wait.filter(|wait| !waits.contains(wait)));
                continue;
            };
            if sent[..before].contains(&step.change) {
                return Err(Report::refused(format!("sysinv accepted this, and did not do it: {}", step.summary())));
            }
            let id = self.send(sysinv, login.as_deref_mut(), step, &write).await?;
            made.extend(step.makes.clone().zip(id));
            sent.push(step.change.clone());
            match step.then {
                Then::GoOn => {}
                Then::Look => break,
                Then::Transition => return Ok(Round::Transition),
            }
        }
        Ok(if sent.len() > before { Round::Changed } else { Round::Idle(waits) })
    }

    /// Returns the UUID of what it made.
    async fn send(
        &mut self,
        sysinv: &Sysinv,
        login: Option<&mut BmcLogin>,
        step: &Step,
        write: &Write,
    ) -> Result<Option<String>, Report> {
        let login = login.filter(|_| write.secret.is_some());
        if login.is_some() {
            BmcLogin::note_as_due(self.cx, &mut self.host).await?;
        }
        let reply = sysinv.send(write).await.map_err(|error| refusal(step, error))?;
        self.cx.journal.record_applied([step.as_made()]);
        if let Some(left) = &mut self.left {
            left.steps.retain(|other| other.change != step.change);
        }
        if let Some(login) = login {
            login.note_as_sent(self.cx, &mut self.host).await?;
        }
        Ok(reply["uuid"].as_str().map(String::from))
    }
}

/// sysinv answers some refusals with a 500, so that counts as one if it has words.
fn refusal(step: &Step, error: Error) -> Report {
    let (words, is_explained) =
        (error.message().to_owned(), error.status() == Some(500) && !error.message().is_empty());
    let general = Report::from(error);
    if general.verdict != Verdict::Refused && !is_explained {
        return general;
    }
    let report = Report::refused(format!("sysinv refused {}: {words}", step.summary()));
    let is_busy = BUSY.iter().any(|phrase| words.to_lowercase().contains(phrase));
    match (is_busy, step.is_action("unlock")) {
        (false, false) => report,
        _ => Report { is_transient: is_busy, again: Again::After(AFTER_BUSY), ..report },
    }
}
