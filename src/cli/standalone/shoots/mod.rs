//! `plan -f` on Shoots: each becomes the objects that gardenlet would write, and those are planned.

mod edit;
mod garden;
mod report;
mod ssh_key;

use std::sync::Arc;

use anyhow::Context;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use self::garden::Garden;
use super::args::{Args, Goal};
use super::documents::Document;
use super::environment::Environment;
use super::infrastructures::{self, Runner};
use super::manifests::{Manifests, decode};
use super::results::Planned;
use super::state_file::Access;
use crate::cli::cluster_args::{CLUSTER_FLAGS, ClusterArgs};
use crate::cli::flags::Given;
use crate::cli::output::note;
use crate::gardener::api::EXTENSIONS_GROUP;
use crate::gardener::validation::shoot::{Shoot, is_project_namespace};

pub async fn plan(
    args: &Args,
    cluster: &ClusterArgs,
    given: &Given,
    manifests: &Manifests,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    args.families(manifests, given)?;
    let (garden, mut plans) = (Garden(manifests), Vec::new());
    let shoots = garden.shoots()?;
    let Some(namespace) = args.namespace.as_deref().filter(|_| !args.sim) else {
        given.refuse(CLUSTER_FLAGS, "on a Shoot unless -n names its namespace in a seed, without --sim")?;
        if args.namespace.as_deref().is_some_and(|namespace| !is_project_namespace(namespace)) {
            given.refuse(&["namespace"], "with --sim, which reads no seed")?;
        }
        for (document, shoot) in shoots {
            let planned = Box::pin(from_files(args, &garden, &document.source, shoot, goal)).await;
            plans.push(planned.unwrap_or_else(|error| report::failed(&Shoot(document.value.clone()), &error)));
        }
        return Ok(plans);
    };
    given.refuse(&["os_cloud", "state"], "on a live shoot, which has its own Secret and state")?;
    let (client, runner) =
        (cluster.connect().await?.client, Runner::of(args, &Arc::new(Environment::without_state(None)?)));
    for (_, shoot) in shoots {
        let planned = Box::pin(edit::plan(&runner, &client, namespace, &garden, &shoot, goal)).await;
        plans.push(planned.unwrap_or_else(|error| report::failed(&shoot, &error)));
    }
    Ok(plans)
}

async fn from_files(
    args: &Args,
    garden: &Garden<'_>,
    source: &str,
    shoot: Shoot,
    goal: Goal,
) -> anyhow::Result<Planned> {
    let id = garden.technical_id(&shoot)?;
    let (seed, profile) = (garden.seed(&shoot), garden.cloud_profile(&shoot)?);
    if profile.is_none() && goal == Goal::Exists {
        note("warning: no CloudProfile is given, so its name servers, SNAT and floating subnet are not in the plan");
    }
    let shoot = shoot.admitted(&id, seed);
    let namespace = shoot.control_plane_namespace(&id);
    let cluster = json!({
        "apiVersion": format!("{EXTENSIONS_GROUP}/v1alpha1"), "kind": "Cluster", "metadata": {"name": namespace},
        "spec": {"cloudProfile": profile, "seed": seed, "shoot": shoot.0},
    });
    let (mut infra, decoded) = (shoot.infrastructure(namespace, Some(ssh_key::STAND_IN)), decode(&cluster)?);
    let mut objects = vec![cluster];
    if let Some(secret) = if args.sim { None } else { garden.secret(&shoot)? } {
        let secret = secret.in_seed(&decoded, shoot.text("spec.region").unwrap_or_default())?;
        // It keeps the name that its user knows it by.
        let metadata = json!({"name": secret.name, "namespace": secret.namespace});
        let data: Value = secret.data.into_iter().map(|(key, bytes)| (key, STANDARD.encode(bytes))).collect();
        objects.push(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": data}));
        infra["spec"]["secretRef"] = metadata;
    }
    let documents = objects.into_iter().chain([infra]).map(|value| Document { source: source.into(), value });
    let derived = Manifests::new(documents.collect(), None);
    let environment = Arc::new(Environment::open(args, &derived, Access::Read).await?);
    let (runner, subjects) = infrastructures::open(args, &derived, &environment, goal)?;
    let subject = subjects.first().context("it gives no Infrastructure")?;
    let mut preview = runner.preview(subject).await;
    if let Some(preview) = preview.as_mut().ok().filter(|_| shoot.enables_ssh()) {
        ssh_key::hide(&mut preview.plan);
        if !shoot.rotates_ssh_key() {
            ssh_key::keep_existing(&mut preview.plan);
        }
    }
    Ok(report::planned(&shoot, &[], infrastructures::planned(subject, preview)))
}
