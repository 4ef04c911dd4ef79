//! Credentials for a standalone run: the Secret in the files, else `clouds.yaml`, else `OS_*`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use serde_json::Value;

use super::documents;
use super::manifests::{Manifests, SecretData};
use crate::cli::output::note;
use crate::gardener::api::{Cluster, Infrastructure};
use crate::gardener::validation::{Problems, secret};
use crate::openstack::Credentials;
use crate::openstack::user_config::UserConfig;

/// A Secret's problems are passed on, to be told together with the config's.
pub fn find(
    manifests: &Manifests,
    infra: &Infrastructure,
    cluster: Option<&Cluster>,
    os_cloud: Option<&str>,
) -> anyhow::Result<Result<Credentials, Problems>> {
    let (namespace, name) = infra.secret();
    let title = format!("{namespace}/{name}");
    if let Some(data) = manifests.secret(namespace, name)? {
        let unused = os_cloud.map(|name| format!(", and not those of cloud {name:?}")).unwrap_or_default();
        note(&format!("Using the credentials of Secret {title}{unused}."));
        return Ok(secret::credentials(&title, &data, cluster.and_then(Cluster::profile), &infra.spec.region));
    }
    // A slip in the name would otherwise lead, unnoticed, to whichever cloud the shell is set up for.
    if let Some(others) = manifests.secret_titles() {
        note(&format!("warning: spec.secretRef names Secret {title}, but the files hold only {others}"));
    }
    let lacking = format!("the files hold no Secret {title}");
    Ok(Ok(of_user(os_cloud, &lacking, "; to try it without a cloud, add --sim")?.0))
}

/// For a verb that has no Infrastructure: the one Secret in `file`, else the user's own. Also gives their region.
pub fn of_project(file: Option<&Path>, os_cloud: Option<&str>) -> anyhow::Result<(Credentials, Option<String>)> {
    let Some(file) = file else { return of_user(os_cloud, "no Secret is given with -f", "") };
    let credentials = secret::credentials(&format!("in {}", file.display()), &only_secret(file)?, None, "")?;
    Ok((credentials, UserConfig::from_variables(variables()).region()))
}

pub fn only_secret(file: &Path) -> anyhow::Result<SecretData> {
    let data = Manifests::new(documents::read(&[file.into()])?, None).only_secret();
    data.with_context(|| format!("reading {}", file.display()))
}

pub fn of_user(os_cloud: Option<&str>, lacking: &str, advice: &str) -> anyhow::Result<(Credentials, Option<String>)> {
    let os_cloud = os_cloud.filter(|name| !name.is_empty());
    let (source, config) = match os_cloud {
        Some(cloud) => from_clouds_yaml(cloud)?,
        None => ("the OS_* variables".into(), UserConfig::from_variables(variables())),
    };
    if os_cloud.is_none() && !config.has_auth_url() {
        bail!("no credentials: {lacking}, --os-cloud is not given, and OS_AUTH_URL is not set{advice}");
    }
    note(&format!("Using the credentials of {source}."));
    Ok((config.credentials().map_err(|problem| anyhow!("in {source}, {problem}"))?, config.region()))
}

/// `std::env::vars` panics on a variable that is not Unicode.
pub fn variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

fn from_clouds_yaml(cloud: &str) -> anyhow::Result<(String, UserConfig)> {
    let (path, clouds) = read("OS_CLIENT_CONFIG_FILE", "clouds")?.with_context(|| {
        let keys: Vec<_> =
            UserConfig::search_path("clouds.yaml").iter().map(|path| path.display().to_string()).collect();
        format!("cloud {cloud:?} needs a clouds.yaml, and there is none at {}", keys.join(", "))
    })?;
    let secure = read("OS_CLIENT_SECURE_FILE", "secure")?.map(|(_, secure)| secure).unwrap_or_default();
    let config = UserConfig::from_clouds_yaml(&[clouds, secure], cloud);
    let config = config.map_err(|problem| anyhow!("reading {}: {problem}", path.display()))?;
    Ok((format!("cloud {cloud:?} of {}", path.display()), config))
}

/// The file that `variable` names, else the first with this stem in the usual places.
fn read(variable: &str, stem: &str) -> anyhow::Result<Option<(PathBuf, Value)>> {
    let usual =
        UserConfig::search_path(stem).into_iter().flat_map(|path| ["yaml", "yml"].map(|end| path.with_extension(end)));
    let named = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let Some(path) = named.or_else(|| usual.into_iter().find(|path| path.is_file())) else { return Ok(None) };
    let values = documents::read_text(&path).and_then(|text| documents::parse(&text));
    let value = values.with_context(|| format!("reading {}", path.display()))?.into_iter().next().unwrap_or_default();
    Ok(Some((path, value)))
}
