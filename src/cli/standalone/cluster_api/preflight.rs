//! Adds to the plans what their projects would refuse, and need.

use std::collections::BTreeMap;

use crate::cluster_api::preflight::Preflight;
use crate::engine::{Action, Need, Plan};
use crate::openstack::Cloud;

/// A project's needs go with the first of its plans that creates something.
pub async fn add<'a>(plans: impl Iterator<Item = (Cloud, &'a mut Plan)>) {
    let mut projects = BTreeMap::<_, (Cloud, Vec<_>)>::new();
    for (cloud, plan) in plans.filter(|(_, plan)| plan.count(Action::Create) > 0) {
        let key = (cloud.project_id().to_owned(), cloud.region().to_owned());
        projects.entry(key).or_insert((cloud, Vec::new())).1.push(plan);
    }
    for (cloud, mut plans) in projects.into_values() {
        let changes: Vec<_> = plans.iter().flat_map(|plan| &plan.changes).collect();
        let preflight = Preflight::read(&cloud, &changes).await;
        let refusals = |plan: &&mut Plan| Vec::from_iter(plan.changes.iter().flat_map(|it| preflight.refusals(it)));
        let (refusals, needs) = (Vec::from_iter(plans.iter().map(refusals)), preflight.needs().await);
        // What is deleted may make room.
        let is_sure = changes.iter().all(|change| change.action != Action::Delete);
        plans.iter_mut().zip(refusals).for_each(|(plan, refusals)| plan.blockers.extend(refusals));
        let first = &mut *plans[0];
        if is_sure { &mut first.blockers } else { &mut first.warnings }
            .extend(needs.iter().filter_map(Need::shortfall));
        first.needs = needs;
    }
}
