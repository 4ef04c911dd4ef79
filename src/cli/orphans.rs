//! `rootstock orphans`.

use std::path::PathBuf;

use anyhow::Context;

use super::flags::Given;
use super::output::{self, Format};
use super::{cluster_args, standalone};
use crate::cluster_api;
use crate::gardener::orphans::{self, Living};
use crate::openstack::{Connector, Settings};
use crate::resources::orphans::Orphan;

#[derive(clap::Args)]
pub struct Args {
    /// A seed or a management cluster. Give each one whose objects use the project, or their resources are listed too
    #[arg(long, visible_alias = "seed", required = true, num_args = 1.., value_name = "FILE")]
    kubeconfig: Vec<PathBuf>,
    /// A file with the project's `cloudprovider` Secret [default: --os-cloud, else OS_*]
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    secret: Option<PathBuf>,
    /// The entry of clouds.yaml to use
    #[arg(long, env = "OS_CLOUD", value_name = "NAME")]
    os_cloud: Option<String>,
    /// The region to search [default: that of clouds.yaml, or OS_REGION_NAME]
    #[arg(long)]
    region: Option<String>,
    /// Print the list as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
}

pub async fn run(args: Args, given: &Given) -> anyhow::Result<()> {
    if args.secret.is_some() {
        given.refuse(&["os_cloud"], "with -f, which gives the credentials")?;
    }
    let (credentials, region) = standalone::credentials::of_project(args.secret.as_deref(), args.os_cloud.as_deref())?;
    let region = args.region.or(region).context("no region is known; give --region")?;
    let cloud = Connector::new(Settings::default()).connect(&credentials, &region).await?;
    let (candidates, mut living) = (orphans::candidates(&cloud).await?, Living::default());
    let (marked, mut has_seed) = (cluster_api::orphans::candidates(&cloud).await?, false);
    let mut objects = cluster_api::orphans::Living::default();
    // A cluster that cannot be read ends the run: all that it has would look like orphans.
    for path in &args.kubeconfig {
        let (client, reading) = (cluster_args::ClusterArgs::new(Some(path), None).connect().await?.client, || {
            format!("reading the seed of {}", path.display())
        });
        objects.add_cluster(&client, &marked).await.with_context(reading)?;
        if orphans::is_seed(&client).await.with_context(reading)? {
            let problems = living.add_seed(&client).await.with_context(reading)?;
            problems
                .iter()
                .for_each(|problem| output::note(&format!("warning: {problem}; its shoot counts as living")));
            has_seed = true;
        }
    }
    if !has_seed {
        output::note("warning: none of the clusters is a seed, so no resource of a shoot is listed");
    }
    let mut found = if has_seed { living.orphans(candidates) } else { Vec::new() };
    found.extend(objects.orphans(marked));
    let (project, shoots) = (cloud.project_id(), living.count());
    output::note(&format!(
        "Project {project} in {region}: {} resources belong to none of the {shoots} shoots, and to no Cluster API object.",
        found.len()
    ));
    match args.output {
        Some(format) => format.print(&found),
        None if found.is_empty() => Ok(()),
        None => output::print(&output::table(["OWNER", "KIND", "NAME", "ID", "EVIDENCE"], found.into_iter().map(row))),
    }
}

fn row(Orphan { owner, kind, name, id, evidence }: Orphan) -> [String; 5] {
    [owner, kind.into(), name, id, evidence.into()]
}
