//! The projects to search, and what each holds for some shoot or object.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, ensure};
use futures::{StreamExt, stream};

use super::clusters::{self, Clusters};
use crate::cli::standalone::{Results, embedded};
use crate::cluster_api;
use crate::gardener::orphans::{self, Login};
use crate::openstack::{Cloud, Service};
use crate::resources::orphans::Orphan;

const AT_ONCE: usize = 5;

/// A project in one region, as one user sees it.
pub struct Project {
    pub cloud: Cloud,
    pub of_shoots: Vec<Orphan>,
    pub of_objects: Vec<Orphan>,
}

pub fn of_shoots(projects: &[Project]) -> Vec<&Orphan> {
    projects.iter().flat_map(|project| &project.of_shoots).collect()
}

/// What cannot be read is an error in `results`, and the rest is still searched.
pub async fn logins(clusters: &Clusters, results: &mut Results) -> anyhow::Result<Vec<Login>> {
    ensure!(!clusters.seeds.is_empty(), "none of the clusters is a seed, so give the project with --os-cloud or -f");
    let mut logins = Vec::new();
    for seed in &clusters.seeds {
        for login in orphans::logins(&seed.client).await.with_context(|| clusters::reading(seed))? {
            logins.extend(login.inspect_err(|error| results.fail(error)));
        }
    }
    Ok(logins)
}

/// A project's last shoot in a region may be the one that is gone, so each is searched in all regions of its cloud
/// that any login names.
pub async fn search(logins: &[Login], only_region: Option<&str>, results: &mut Results) -> Vec<Project> {
    let (connector, mut regions) = (embedded::connector(None), BTreeMap::<_, BTreeSet<_>>::new());
    for login in logins {
        regions.entry(&login.credentials.auth_url).or_default().extend(only_region.or(login.region.as_deref()));
    }
    let connect = async |login: &Login| {
        let (regions, mut clouds) = (&regions[&login.credentials.auth_url], Vec::new());
        ensure!(!regions.is_empty(), "no region is known; give --region");
        for region in regions {
            let cloud = connector.connect(&login.credentials, region).await?;
            if cloud.offers(Service::Neutron) || login.region.as_deref() == Some(region) {
                clouds.push(cloud);
            }
        }
        Ok(clouds)
    };
    let connected: Vec<_> = stream::iter(logins).map(connect).buffered(AT_ONCE).collect().await;
    let (mut seen, mut searches) = (HashSet::new(), Vec::new());
    for (login, clouds) in logins.iter().zip(connected) {
        let clouds = clouds.inspect_err(|error| results.fail(format!("{}: {error:#}", login.source)));
        for cloud in clouds.unwrap_or_default() {
            let mut is_new =
                |id: &str| seen.insert((&login.credentials.auth_url, cloud.region().to_owned(), id.to_owned()));
            let (is_new_project, is_new_user) = (is_new(cloud.project_id()), is_new(cloud.user_id()));
            searches.extend((is_new_project || is_new_user).then_some((cloud, is_new_project, is_new_user)));
        }
    }
    let searches = stream::iter(searches).map(async |(cloud, resources, key_pairs)| {
        let title = format!("searching project {} in {}", cloud.project_id(), cloud.region());
        read(cloud, resources, key_pairs).await.context(title)
    });
    let found: Vec<_> = searches.buffered(AT_ONCE).collect().await;
    found.into_iter().filter_map(|found| found.inspect_err(|error| results.fail(format!("{error:#}"))).ok()).collect()
}

/// Resources are the project's, and key pairs the user's.
async fn read(cloud: Cloud, resources: bool, key_pairs: bool) -> anyhow::Result<Project> {
    let (mut of_shoots, mut of_objects) = (Vec::new(), Vec::new());
    if resources {
        of_shoots = orphans::candidates(&cloud).await?;
        of_objects = cluster_api::orphans::candidates(&cloud).await?;
    }
    if key_pairs {
        of_shoots.extend(orphans::key_pairs(&cloud).await?);
    }
    Ok(Project { cloud, of_shoots, of_objects })
}
