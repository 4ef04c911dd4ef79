//! How the end of a run on Hosts is told.

use serde_json::Value;

use super::rounds::Run;
use crate::cli::output;
use crate::cli::standalone::args::Goal;
use crate::cli::standalone::results::{counted, succeeded};
use crate::starlingx::report::Verdict;

/// `objects` are the runs' Hosts, as they have come out.
pub fn text(runs: &[Run], objects: &[Value], goal: Goal) -> String {
    let row = |(run, host): (&Run, &Value)| {
        let states = ["administrativeState", "operationalStatus", "availabilityStatus"];
        let states: Vec<_> = states.iter().filter_map(|field| host["status"][field].as_str()).collect();
        let state = if states.is_empty() { "-".into() } else { states.join(", ") };
        [run.subject.title(), state, run.changes.to_string(), result(run)]
    };
    let table = output::table(["HOST", "STATE", "CHANGES", "RESULT"], runs.iter().zip(objects).map(row));
    let (verb, done) = (goal.verb(), runs.iter().filter(|run| run.is_done()).count());
    let changes = runs.iter().map(|run| run.changes).sum();
    match runs.len() - done {
        0 => format!("{table}{}.\n", succeeded(verb, changes)),
        left => {
            format!("{table}{verb} is unfinished for {left} of {} hosts, after {}.\n", runs.len(), counted(changes))
        }
    }
}

fn result(run: &Run) -> String {
    let Some(report) = &run.report else { return "not begun".into() };
    match report.verdict {
        Verdict::InSync => "in sync".into(),
        // The active controller is only let go of.
        Verdict::Gone => report.message.clone(),
        other => format!("{other:?}").to_lowercase(),
    }
}

pub fn complaints(runs: &[Run]) -> impl Iterator<Item = String> {
    let unfinished = runs.iter().filter(|run| !run.is_done());
    unfinished.filter_map(|run| Some(format!("error: {}: {}", run.subject.title(), run.report.as_ref()?.message)))
}
