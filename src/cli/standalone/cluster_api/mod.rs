//! The standalone run for Cluster API's kinds. A plan is the same run, with a dry run in place of the cloud's writes.

mod checker;
mod core;
mod input;
mod preflight;
mod record;
mod rounds;
mod sim_fixtures;
mod templates;

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

pub use self::input::read;
use self::input::{Input, Subject};
use self::rounds::{Outcome, Rounds};
use super::args::{DEFAULT_TIMEOUT, Goal};
use super::confirm;
use super::environment::Environment;
use super::results::{self, Planned, Results};
use crate::cli::cluster_args;
use crate::cli::output::note;
use crate::cluster_api::api::core::Cluster;
use crate::cluster_api::api::versions::{self, Version};
use crate::cluster_api::{Controller, ErrorKind};
use crate::engine::{Field, Plan};
use crate::openstack::DryRun;
use crate::operator::objects::{ApiServer, ObjectKey, Overlay};

pub async fn plan(input: &Input, environment: &Environment, goal: Goal) -> anyhow::Result<Vec<Planned>> {
    let plans = dry_run(input, Overlay::of(input.objects.clone()), environment, goal, false).await?;
    Ok(input.subjects.iter().zip(plans).map(|(subject, plan)| planned(subject, plan)).collect())
}

pub async fn plan_live(
    client: &kube::Client,
    environment: &Environment,
    namespace: &str,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    let (store, mut input) = (Overlay::over(ApiServer(client.clone())), Input::default());
    for controller in Controller::ALL {
        let all = ObjectKey { kind: controller.kind(), namespace: namespace.into(), name: String::new() };
        for document in cluster_args::list_if_served(client, &store, &all).await? {
            input.subjects.push(Subject::new(controller, ObjectKey::of_value(&all.kind, &document), document));
        }
    }
    if input.subjects.is_empty() {
        return Ok(Vec::new());
    }
    cluster_args::list_if_served(client, &store, &ObjectKey::new::<Cluster>(namespace, "")).await?;
    let plans = dry_run(&input, store, environment, goal, true).await?;
    Ok(input.subjects.iter().zip(plans).map(|(subject, plan)| planned(subject, plan)).collect())
}

/// One for each subject. An error stands for an object that has failed before its first change.
async fn dry_run(
    input: &Input,
    store: Overlay,
    environment: &Environment,
    goal: Goal,
    shows_objects: bool,
) -> anyhow::Result<Vec<Result<Plan, String>>> {
    core::resume(&store);
    let dry_run = Arc::new(DryRun::default());
    let before: Vec<_> = input.subjects.iter().map(|subject| store.objects().read(&subject.key)).collect();
    let mut rounds = Rounds::new(input, store, environment, Some(dry_run.clone())).await?;
    rounds.run(goal, DEFAULT_TIMEOUT).await?;
    let plan = |(subject, before): (&Subject, Option<Value>)| {
        let Outcome { changes, warnings, error, unfinished, object } = rounds.outcome(subject, goal);
        let mut plan = Plan { changes, warnings: [subject.warnings.clone(), warnings].concat(), ..Plan::default() };
        match error {
            Some(error) if error.kind() == ErrorKind::Waiting => {
                plan.warnings.push(format!("it is {error}, and what follows is not shown"));
            }
            Some(error) if error.is_wait() || !plan.changes.is_empty() => plan.blockers.push(error.to_string()),
            Some(error) => return Err(error.to_string()),
            None => plan.warnings.extend(unfinished),
        }
        if let Some((before, after)) = before.zip(object).filter(|_| shows_objects && goal == Goal::Exists) {
            plan.status_changes = object_changes(&before, &after);
        }
        Ok(plan)
    };
    let mut plans: Vec<_> = input.subjects.iter().zip(before).map(plan).collect();
    let clouds = input.subjects.iter().map(|subject| rounds.cloud(subject));
    preflight::add(clouds.zip(&mut plans).filter_map(|(cloud, plan)| cloud.zip(plan.as_mut().ok()))).await;
    plans.iter_mut().flatten().for_each(|plan| plan.hide(|text| dry_run.is_placeholder(text)));
    Ok(plans)
}

/// Conditions are left out: they only tell of the rest.
fn object_changes(before: &Value, after: &Value) -> Vec<Field> {
    let part = |object: &Value, path: &str| match object.pointer(&format!("/{}", path.replace('.', "/"))) {
        None if path != "metadata.finalizers" => json!({}),
        part => part.cloned().unwrap_or_default(),
    };
    let paths = ["metadata.annotations", "metadata.finalizers", "spec", "status"].into_iter();
    let all = paths.flat_map(|path| Field::differences(path, &part(before, path), &part(after, path)));
    all.filter(|field| field.name != "status.conditions").collect()
}

fn planned(subject: &Subject, plan: Result<Plan, String>) -> Planned {
    let (title, data) = (subject.key.to_string(), json!({subject.controller.served().short_name: subject.key.path()}));
    match plan {
        Ok(plan) => Planned::new(title, "", &plan, data),
        Err(error) => Planned::failed(title, data, error),
    }
}

pub async fn apply(
    input: Input,
    environment: &Environment,
    goal: Goal,
    timeout: Option<Duration>,
    results: &mut Results,
) -> anyhow::Result<()> {
    if goal == Goal::Gone && environment.asks_before_deleting {
        confirm_deletion(&input, environment).await?;
    }
    let mut store = Overlay::of(input.objects.clone());
    if let Some(file) = &environment.state_file {
        store = store.saving(record::saver(file.clone(), input.given.clone()));
    }
    let mut rounds = Rounds::new(&input, store, environment, None).await?;
    let ran = rounds.run(goal, timeout.unwrap_or(DEFAULT_TIMEOUT)).await;
    for subject in &input.subjects {
        let Outcome { changes, error, unfinished, object, .. } = rounds.outcome(subject, goal);
        let mut document = in_version(subject.document.clone(), Some(Version::V1beta1))?;
        record::restore(&mut document, &object.as_ref().map(record::of).unwrap_or_default());
        let text = match error.map(|error| error.to_string()).or(unfinished) {
            None => results::success(&subject.key.to_string(), goal.verb(), &changes) + &addresses(&document) + "\n",
            Some(problem) => {
                changes.iter().for_each(|change| note(&format!("  {}", change.title())));
                results.fail(format!("{}: {problem}", subject.key));
                String::new()
            }
        };
        results.add(&text, [in_version(document, Version::of(&subject.document))?])?;
    }
    ran
}

/// A kind with one version stays as it is.
fn in_version(object: Value, version: Option<Version>) -> anyhow::Result<Value> {
    match Version::of(&object).and(version) {
        Some(version) => versions::convert(object, version).map_err(anyhow::Error::msg),
        None => Ok(object),
    }
}

/// Files also hold what a server only refers to, such as its Image. So only a record shows that one is meant.
async fn confirm_deletion(input: &Input, environment: &Environment) -> anyhow::Result<()> {
    let plans = dry_run(input, Overlay::of(input.objects.clone()), environment, Goal::Gone, false).await?;
    let is_in_doubt = |(subject, plan): &(&Subject, Result<Plan, String>)| {
        let is_meant = subject.is_recorded || subject.controller == Controller::Server;
        plan.as_ref().map_or(true, |plan| !is_meant || plan.changes.iter().any(|change| change.by_name_only))
    };
    let in_doubt = input.subjects.iter().zip(plans).filter(is_in_doubt).map(|(subject, plan)| planned(subject, plan));
    confirm::plans(&in_doubt.collect::<Vec<_>>(), &environment.stop).await
}

fn addresses(object: &Value) -> String {
    let all = object["status"]["addresses"].as_array().into_iter().flatten();
    let all: Vec<_> = all.filter_map(|entry| entry["address"].as_str()).collect();
    match object["spec"]["controlPlaneEndpoint"]["host"].as_str().filter(|_| object["status"]["ready"] == true) {
        Some(host) => format!(" Endpoint: {host}"),
        None if all.is_empty() => String::new(),
        None => format!(" Addresses: {}", all.join(", ")),
    }
}
