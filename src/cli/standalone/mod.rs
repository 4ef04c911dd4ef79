//! The standalone run: the controllers' own code on files, with no cluster, or as a preview of a live one.

mod args;
mod bastions;
mod cluster_api;
pub mod confirm;
pub mod credentials;
pub mod documents;
pub mod embedded;
mod environment;
pub mod hosts;
pub mod infrastructures;
mod manifests;
mod objects;
pub mod progress;
mod results;
mod schema;
mod shoots;
mod state_file;

use std::sync::Arc;

pub use self::args::{Args, BACKEND_FLAGS, Goal, Verb};
use self::bastions::Bastions;
pub use self::environment::Environment;
pub use self::manifests::title;
use self::manifests::{Family, Manifests};
pub use self::results::{Planned, Results, one_or_list, success};
pub use self::state_file::{Access, KIND as STATE_FILE_KIND, check_version as check_state_file_version};
use super::cluster_args::{CLUSTER_FLAGS, ClusterArgs};
use super::flags::Given;
use super::output::note;

/// `plan -f`. Only a Shoot may need the cluster.
pub async fn plan(
    args: &Args,
    cluster: &ClusterArgs,
    given: &Given,
    goal: Goal,
    results: &mut Results,
) -> anyhow::Result<()> {
    let manifests = args.manifests()?;
    if manifests.has_shoots() && manifests.subjects().is_empty() {
        return results.add_plans(Box::pin(shoots::plan(args, cluster, given, &manifests, goal)).await?);
    }
    given.refuse(CLUSTER_FLAGS, "with -f, which reads a cluster only for a Shoot")?;
    if manifests.has_shoots() {
        note("warning: the Shoots are left out, since the files hold other objects to plan");
    }
    run(args, manifests, given, goal, Verb::Plan, results).await
}

/// All the input is read and checked before the first object is worked on.
pub async fn run(
    args: &Args,
    manifests: Manifests,
    given: &Given,
    goal: Goal,
    verb: Verb,
    results: &mut Results,
) -> anyhow::Result<()> {
    let families = args.families(&manifests, given)?;
    let access = if matches!(verb, Verb::Plan) { Access::Read } else { Access::Write };
    let has = |family| families.contains(&family);
    let objects = has(Family::ClusterApi).then(|| cluster_api::read(args, &manifests, goal, access)).transpose()?;
    let systems = has(Family::Hosts).then(|| hosts::read(args, &manifests)).transpose()?;
    let bastions = Bastions::read(args, &manifests, goal)?;
    let environment = Arc::new(Environment::open(args, &manifests, access).await?);
    let shoots = has(Family::Infrastructures).then(|| infrastructures::open(args, &manifests, &environment, goal));
    let (runner, subjects) = shoots.transpose()?.unzip();
    let mut subjects = subjects.unwrap_or_default();
    let objects = objects.map(|input| input.with_state(&environment, goal)).transpose()?;
    // A bastion stands in its shoot's network, so it comes after that and goes before it.
    if goal == Goal::Gone {
        Box::pin(bastions.run(verb, &environment, &subjects, results)).await?;
    }
    if let Some(mut runner) = runner {
        match verb {
            Verb::Plan => {
                if goal == Goal::Gone {
                    bastions.show_plans_to(&mut runner);
                }
                results.add_plans(infrastructures::plan(&runner, &subjects).await)?;
            }
            Verb::Apply(timeout) => Box::pin(infrastructures::apply(&runner, &mut subjects, timeout, results)).await?,
        }
    }
    if goal == Goal::Exists {
        Box::pin(bastions.run(verb, &environment, &subjects, results)).await?;
    }
    if let Some(input) = objects {
        match verb {
            Verb::Plan => results.add_plans(Box::pin(cluster_api::plan(&input, &environment, goal)).await?)?,
            Verb::Apply(timeout) => Box::pin(cluster_api::apply(input, &environment, goal, timeout, results)).await?,
        }
    }
    if let Some(input) = systems {
        results.is_list = true;
        let runner = hosts::Runner::on_files(input, &manifests, &environment, goal, access).await?;
        match verb {
            Verb::Plan => results.add_plans(Box::pin(runner.plan(goal)).await?)?,
            Verb::Apply(timeout) => Box::pin(runner.apply(goal, timeout, results)).await?,
        }
    }
    Ok(())
}

/// The plans of a live cluster's objects, apart from its Infrastructures. An empty namespace means all.
pub async fn plan_live(
    client: &kube::Client,
    environment: &Arc<Environment>,
    namespace: &str,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    let bastions = Box::pin(bastions::plan_live(client, environment, namespace, goal)).await?;
    let objects = Box::pin(cluster_api::plan_live(client, environment, namespace, goal)).await?;
    let hosts = Box::pin(hosts::plan_live(client, environment, namespace, goal)).await?;
    Ok(bastions.into_iter().chain(objects).chain(hosts).collect())
}
