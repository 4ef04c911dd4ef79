//! The seeds, management clusters and gardens that say what is alive.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cli::cluster_args::{ClusterArgs, Connection};
use crate::cli::output::note;
use crate::gardener::orphans::{self, Garden, Living};
use crate::resources::orphans::Orphan;

#[derive(clap::Args)]
#[group(id = "clusters")]
pub struct Args {
    /// A seed or a management cluster; give each one that uses the projects [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, visible_alias = "seed", num_args = 1.., value_name = "FILE")]
    kubeconfig: Vec<PathBuf>,
    /// The same, as contexts of one kubeconfig [default: its current context]
    #[arg(long, num_args = 1.., value_name = "NAME")]
    context: Vec<String>,
    /// The garden, which knows the shoots of all its seeds
    #[arg(long, num_args = 1.., value_name = "FILE")]
    garden_kubeconfig: Vec<PathBuf>,
    /// The garden, as a context of --garden-kubeconfig or else of the seeds' kubeconfig
    #[arg(long, num_args = 1.., value_name = "NAME")]
    garden_context: Vec<String>,
}

pub struct Clusters {
    pub all: Vec<Connection>,
    pub seeds: Vec<Connection>,
    pub gardens: Vec<Connection>,
}

impl Args {
    pub async fn connect(&self) -> anyhow::Result<Clusters> {
        let (all, mut seeds) = (connect(&self.kubeconfig, &self.context, "").await?, Vec::new());
        let gardens = match (&self.garden_kubeconfig[..], &self.garden_context[..]) {
            ([], []) => Vec::new(),
            ([], contexts) => connect(&self.kubeconfig, contexts, " as the garden").await?,
            (files, contexts) => connect(files, contexts, " as the garden").await?,
        };
        for cluster in &all {
            if orphans::is_seed(&cluster.client).await.with_context(|| reading(cluster))? {
                seeds.push(cluster.clone());
            }
        }
        Ok(Clusters { all, seeds, gardens })
    }
}

async fn connect(files: &[PathBuf], contexts: &[String], role: &str) -> anyhow::Result<Vec<Connection>> {
    ensure!(files.len() < 2 || contexts.is_empty(), "contexts need one kubeconfig; list the files in $KUBECONFIG");
    let all: Vec<_> = match (files, contexts) {
        ([], []) => vec![ClusterArgs::new(None, None)],
        (_, []) => files.iter().map(|file| ClusterArgs::new(Some(file), None)).collect(),
        _ => contexts.iter().map(|name| ClusterArgs::new(files.first().map(PathBuf::as_path), Some(name))).collect(),
    };
    let mut connections = Vec::new();
    for cluster in all {
        connections.push(cluster.connect_quietly().await.inspect(|it| note(&format!("Using {}{role}.", it.name)))?);
    }
    Ok(connections)
}

pub fn reading(cluster: &Connection) -> String {
    format!("reading the seed of {}", cluster.name)
}

impl Clusters {
    /// A cluster that cannot be read ends the run: all that it has would look like orphans. Also gives warnings.
    pub async fn living(&self, candidates: &[&Orphan]) -> anyhow::Result<(Living, Vec<String>)> {
        let (mut living, mut warnings, mut gardens) = (Living::default(), Vec::new(), Vec::new());
        for Connection { client, name } in &self.gardens {
            let garden = Garden::read(client).await.with_context(|| format!("reading the garden of {name}"))?;
            gardens.push((garden, name.to_string(), false));
        }
        for seed in &self.seeds {
            let problems = living.add_seed(&seed.client, &seed.name.to_string(), candidates).await;
            let problems = problems.with_context(|| reading(seed))?;
            warnings.extend(problems.iter().map(|problem| format!("{problem}; its shoot counts as living")));
            let mut answers = Vec::new();
            for (garden, _, has_a_seed) in &mut gardens {
                let answer = garden.has_seed(&seed.client).await.with_context(|| reading(seed))?;
                *has_a_seed |= answer == Some(true);
                answers.extend(answer);
            }
            let is_known = answers.is_empty() || answers.contains(&true);
            ensure!(is_known, "the garden has none of the shoots of {}, so it is not that seed's garden", seed.name);
        }
        gardens.into_iter().for_each(|(garden, name, has_a_seed)| living.add_garden(garden, &name, has_a_seed));
        Ok((living, warnings))
    }
}
