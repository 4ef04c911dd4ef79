//! `rootstock orphans`.

mod clusters;
mod list;
mod projects;
mod removal;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use self::clusters::Clusters;
use self::projects::Project;
use super::flags::Given;
use super::logging::{self, LogFormat, LogLevel};
use super::output::{Format, note};
use super::standalone::{Results, credentials};
use crate::cluster_api;
use crate::gardener::orphans::{self, Living, Login};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    clusters: clusters::Args,
    /// Search every project whose credentials the seeds hold; the default unless -f, --os-cloud or OS_* names one
    #[arg(short = 'A', long, conflicts_with = "secret")]
    all_projects: bool,
    /// Search only the project of the `cloudprovider` Secret in this file
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    secret: Option<PathBuf>,
    /// Search only the project of this entry of clouds.yaml
    #[arg(long, env = "OS_CLOUD", value_name = "NAME")]
    os_cloud: Option<String>,
    /// The region to search [default: those of the seeds' shoots; for one project that of clouds.yaml, or OS_REGION_NAME]
    #[arg(long)]
    region: Option<String>,
    /// Print the list as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    removal: removal::Args,
    /// debug shows each request to the cloud
    #[arg(long, default_value = "error", value_name = "LEVEL")]
    log_level: LogLevel,
}

pub async fn run(args: Args, given: &Given) -> anyhow::Result<ExitCode> {
    logging::start(args.log_level, LogFormat::Text);
    let (only, mut results) = (args.only_login(given)?, Results::default());
    let clusters = args.clusters.connect().await?;
    let logins = match only {
        Some(login) => vec![login],
        None => projects::logins(&clusters, &mut results).await?,
    };
    // The cloud comes first, so that a shoot that is made meanwhile cannot pass for an orphan.
    let mut projects = projects::search(&logins, args.region.as_deref(), &mut results).await;
    let living = keep_orphans(&clusters, &mut projects).await?;
    summarise(&clusters, &projects, &living);
    match args.removal.delete {
        true => removal::run(&args.removal, &clusters, &projects, &living, &mut results).await?,
        // With nothing searched, an empty list would say that all is well.
        false if projects.is_empty() && results.has_failed => {}
        false => list::print(&projects, &living, args.output)?,
    }
    Ok(if results.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Args {
    /// `None` if the seeds' credentials are to be used.
    fn only_login(&self, given: &Given) -> anyhow::Result<Option<Login>> {
        if self.secret.is_some() || self.all_projects {
            given.refuse(&["os_cloud"], "with -f or -A, which give the credentials")?;
        }
        let has_cloud = self.os_cloud.as_ref().is_some_and(|name| !name.is_empty());
        let has_variables = std::env::var_os("OS_AUTH_URL").is_some_and(|url| !url.is_empty());
        if self.all_projects || !(self.secret.is_some() || has_cloud || has_variables) {
            return Ok(None);
        }
        let (credentials, region) = credentials::of_project(self.secret.as_deref(), self.os_cloud.as_deref())?;
        if !given.has("secret") && !given.has("os_cloud") {
            note("Only that project is searched. Add -A for all whose credentials the seed holds.");
        }
        let region = self.region.clone().or(region).context("no region is known; give --region")?;
        Ok(Some(Login { source: "logging in".into(), credentials, region: Some(region) }))
    }
}

async fn keep_orphans(clusters: &Clusters, projects: &mut [Project]) -> anyhow::Result<Living> {
    let (living, warnings) = clusters.living(&projects::of_shoots(projects)).await?;
    warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    let marked: Vec<_> = projects.iter().flat_map(|project| project.of_objects.clone()).collect();
    let mut objects = cluster_api::orphans::Living::default();
    for cluster in &clusters.all {
        objects.add_cluster(&cluster.client, &marked).await.with_context(|| clusters::reading(cluster))?;
    }
    if clusters.seeds.is_empty() {
        note("warning: none of the clusters is a seed, so no resource of a shoot is listed");
    }
    for Project { cloud, of_shoots, of_objects } in projects {
        of_shoots.retain(|_| !clusters.seeds.is_empty());
        *of_shoots = living.orphans(std::mem::take(of_shoots));
        *of_objects = objects.orphans(std::mem::take(of_objects));
        orphans::date_key_pairs(cloud, of_shoots).await;
    }
    Ok(living)
}

fn summarise(clusters: &Clusters, projects: &[Project], living: &Living) {
    let searched: BTreeSet<_> = projects.iter().map(|project| project.cloud.project_id()).collect();
    let found: usize = projects.iter().map(|project| project.of_shoots.len() + project.of_objects.len()).sum();
    note(&format!("Projects searched: {}. Living shoots: {}. Orphans: {found}.", searched.len(), living.count()));
    if clusters.gardens.is_empty() && projects.iter().any(|project| !project.of_shoots.is_empty()) {
        note("warning: these may belong to shoots on other seeds; add --garden-kubeconfig to rule that out");
    }
}
