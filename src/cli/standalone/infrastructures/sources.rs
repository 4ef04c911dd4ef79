//! Where a standalone run's subjects come from: files, or a seed.

use serde_json::Value;

use super::subject::{self, Subject};
use crate::cli::output::note;
use crate::cli::standalone::args::Goal;
use crate::cli::standalone::manifests::{Manifests, decode};
use crate::cli::standalone::state_file::{Section, StateFile};
use crate::cli::standalone::{credentials, embedded};
use crate::gardener::api::Infrastructure;
use crate::gardener::error::Error;
use crate::gardener::input::Input;
use crate::gardener::seed;
use crate::gardener::status::Operation;
use crate::gardener::terraformer::Terraformer;
use crate::gardener::upstream_guard::Upstream;
use crate::gardener::upstream_version::{Reader, Version};
use crate::gardener::validation::Problems;
use crate::sim::Sim;

#[derive(Clone, Copy)]
pub enum Cloud<'a> {
    /// With the entry of `clouds.yaml` to fall back on.
    Real(Option<&'a str>),
    Embedded(&'a Sim),
    Unused,
}

pub fn from_files(
    manifests: &Manifests,
    goal: Goal,
    cloud: Cloud<'_>,
    state_file: Option<&StateFile>,
) -> anyhow::Result<Vec<Subject>> {
    let subject = |(mut document, infra): (Value, Infrastructure)| {
        let cluster = manifests.cluster(infra.shoot())?;
        if cluster.is_none() && manifests.has_clusters() {
            note(&format!("warning: no Cluster is named {}, so none applies to it", infra.shoot()));
        }
        let credentials = match cloud {
            Cloud::Real(os_cloud) => credentials::find(manifests, &infra, cluster.as_ref(), os_cloud)?,
            Cloud::Embedded(sim) => {
                embedded::provide(sim, &infra, cluster.as_ref())?;
                Ok(embedded::credentials(sim)?)
            }
            Cloud::Unused => Err(Problems::one("spec.secretRef", "has not been read")),
        };
        let is_embedded = matches!(cloud, Cloud::Embedded(_));
        match state_file
            .filter(|file| !file.is_fallback || infra.state().is_none())
            .and_then(|file| file.get(Section::Infrastructures, &infra.title()))
        {
            // The file records a deletion, so all that the status says is out of date.
            Some(Value::Null) => document["status"] = Value::Null,
            Some(state) => subject::set_state(&mut document, state),
            None if is_embedded && infra.state().is_some() => {
                note("warning: the object's status is from another cloud, and is ignored under --sim");
                document["status"] = Value::Null;
            }
            None => {}
        }
        let terraformer_state = manifests.terraformer_state(&infra).filter(|_| !is_embedded);
        Ok(Subject {
            operation: goal.operation(&decode(&document)?),
            document,
            cluster,
            credentials,
            terraformer_state,
            reader: Reader::Standalone,
        })
    };
    manifests.infrastructures()?.into_iter().map(subject).collect()
}

/// The objects of a namespace, as the controller would see them.
pub async fn from_seed(client: &kube::Client, namespace: &str, goal: Goal) -> anyhow::Result<Vec<Subject>> {
    let (mut subjects, upstream) = (Vec::new(), Upstream::of_seed(client, &["shoot".into()]).await?.version);
    for infra in seed::infrastructures(client, Some(namespace)).await? {
        subjects.push(from_object(client, infra.map_err(|unreadable| unreadable.error())?, goal, upstream).await?);
    }
    Ok(subjects)
}

pub async fn from_object(
    client: &kube::Client,
    infra: Infrastructure,
    goal: Goal,
    upstream: Option<Version>,
) -> Result<Subject, Error> {
    let (document, cluster) = (serde_json::json!(infra), seed::cluster(client, &infra).await?);
    let terraformer_state = Terraformer::of(client, &infra).state().await?;
    let operation = match Operation::of(&infra) {
        _ if goal == Goal::Gone => Operation::Delete,
        Operation::Delete | Operation::Reconcile if infra.has_migrated() => Operation::Migrate,
        asked => asked,
    };
    let Input { cluster, credentials, .. } = seed::input(client, operation, infra, cluster).await?;
    Ok(Subject { document, operation, cluster, credentials, terraformer_state, reader: Reader::InSeed(upstream) })
}
