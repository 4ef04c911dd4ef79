//! A Bastion's plan: the run itself, on a cloud that keeps its writes in memory.

use super::input::{Context, Input};
use super::{build, teardown};
use crate::engine::{Field, Journal, Plan};
use crate::gardener::api::Bastion;
use crate::gardener::api::annotation::FORCE_DELETION;
use crate::gardener::error::Error;
use crate::operator::objects::Object;
use crate::resources::Error::{Blocked, Broken, Waiting};

pub(super) const FORCED: &str = "the Bastion is force-deleted, so its resources stay in the cloud";

/// gardenlet passes the Shoot's annotation on to its Bastions.
pub(super) fn is_forced(bastion: &Bastion) -> bool {
    bastion.is_deleting() && bastion.annotation(FORCE_DELETION) == Some("true")
}

/// It writes nothing, to the cloud or to an object.
pub async fn plan(cx: Context<'_>, bastion: &Bastion, deletes: bool) -> Result<Plan, Error> {
    if is_forced(bastion) {
        return Ok(Plan { warnings: vec![FORCED.into()], ..Plan::default() });
    }
    let (dry_run, journal, mut plan) =
        (cx.overrides.dry_run.clone().unwrap_or_default(), Journal::default(), Plan::default());
    let cx = Context { connector: &cx.connector.clone().dry(dry_run.clone()), journal: &journal, ..cx };
    let input = Input::read(cx, bastion).await?;
    let result = match deletes || bastion.is_deleting() {
        true => teardown::run(&input, &journal).await.map(|()| None),
        false => build::run(cx, bastion, &input).await.map(Some),
    };
    match result {
        Ok(Some(address)) if bastion.status.is_some() && bastion.address() != Some(&address) => {
            plan.status_changes.push(Field::changed("status.ingress.ip", bastion.address(), address));
        }
        Ok(_) => {}
        Err(error @ Error::Resource(Waiting { .. })) => journal.warn(format!("the plan ends where the run is {error}")),
        Err(error @ Error::Resource(Blocked { .. } | Broken(_))) => plan.blockers.push(error.to_string()),
        Err(error) => return Err(error),
    }
    (plan.changes, plan.warnings) = (journal.applied(), journal.warnings());
    plan.hide(|text| dry_run.is_placeholder(text));
    Ok(plan)
}
