//! The flags that name a Kubernetes cluster, and what it serves.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use kube::api::ApiResource;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde::Serialize;
use serde_json::Value;

use super::output::note;
use crate::operator::objects::{ObjectKey, Store};
use crate::operator::requests::{absent_as_none, with_retry};

/// For a verb to refuse where it reads no cluster.
pub const CLUSTER_FLAGS: &[&str] = &["kubeconfig", "context", "master"];

#[derive(clap::Args)]
pub struct ClusterArgs {
    /// The cluster's kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig to use [default: its current context]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// The API server's URL, in place of the kubeconfig's
    #[arg(long, value_name = "URL")]
    master: Option<String>,
}

#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    pub name: ClusterName,
}

/// How the output names a cluster: `context "seed-1" (https://api.example.com)`.
#[derive(Debug, Clone, Serialize)]
pub struct ClusterName {
    /// `None` for the pod's own cluster.
    context: Option<String>,
    server: String,
}

impl fmt::Display for ClusterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.context {
            Some(context) => write!(f, "context {context:?} ({})", self.server),
            None => write!(f, "the pod's own cluster ({})", self.server),
        }
    }
}

impl ClusterArgs {
    pub fn new(kubeconfig: Option<&Path>, context: Option<&str>) -> Self {
        Self { kubeconfig: kubeconfig.map(Into::into), context: context.map(Into::into), master: None }
    }

    /// Says on standard error which cluster it is.
    pub async fn connect(&self) -> anyhow::Result<Connection> {
        self.connect_quietly().await.inspect(|connection| note(&format!("Using {}.", connection.name)))
    }

    pub async fn connect_quietly(&self) -> anyhow::Result<Connection> {
        let (mut config, context) = self.config().await?;
        if let Some(master) = self.master.as_ref().filter(|master| !master.is_empty()) {
            config.cluster_url = master.parse().context("--master is not a URL")?;
        }
        // `operator::requests` retries, within limits that leader election can rely on.
        config.default_retry = false;
        let (url, authority) = (&config.cluster_url, config.cluster_url.authority().map_or("", |it| it.as_str()));
        // What comes before an `@` is a password.
        let host = authority.rsplit('@').next().unwrap_or_default();
        let server = format!("{}://{host}{}", url.scheme_str().unwrap_or("https"), url.path().trim_end_matches('/'));
        let name = ClusterName { context, server };
        Ok(Connection { client: Client::try_from(config).with_context(|| format!("connecting to {name}"))?, name })
    }

    /// A kubeconfig that is broken is an error, and never a reason to go to the pod's cluster instead.
    async fn config(&self) -> anyhow::Result<(Config, Option<String>)> {
        let (files, chosen) = (self.files()?, self.context.clone().filter(|name| !name.is_empty()));
        if files.is_empty() {
            ensure!(chosen.is_none(), "--context needs a kubeconfig; give --kubeconfig, or set $KUBECONFIG");
            let config = Config::incluster().context("no cluster found; give --kubeconfig, or set $KUBECONFIG")?;
            return Ok((config, None));
        }
        let source = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
        let kubeconfig = files.iter().try_fold(Kubeconfig::default(), |merged, file| {
            let read = Kubeconfig::read_from(file).and_then(|mut next| {
                // kubectl writes an empty one, which must not hide that of a later file.
                next.current_context.take_if(|name| name.is_empty());
                merged.merge(next)
            });
            read.map_err(first_line).with_context(|| format!("reading {}", file.display()))
        })?;
        let names: Vec<_> = kubeconfig.contexts.iter().map(|context| &context.name).collect();
        let context = match chosen.or_else(|| kubeconfig.current_context.clone()) {
            Some(name) if names.contains(&&name) => Some(name),
            Some(name) => bail!("there is no context {name:?} in {source}; the contexts are {names:?}"),
            None => bail!("there is no current context in {source}; give --context, one of {names:?}"),
        };
        let options = KubeConfigOptions { context: context.clone(), ..KubeConfigOptions::default() };
        let config = Config::from_custom_kubeconfig(kubeconfig, &options).await;
        Ok((config.map_err(first_line).with_context(|| format!("reading {source}"))?, context))
    }

    /// Like kubectl, it passes over the files of $KUBECONFIG that do not exist.
    fn files(&self) -> anyhow::Result<Vec<PathBuf>> {
        if let Some(file) = &self.kubeconfig {
            return Ok(vec![file.clone()]);
        }
        let exists = |file: &PathBuf| file.try_exists().unwrap_or(true);
        let Some(list) = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) else {
            return Ok(Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube/config")).filter(exists)));
        };
        let files: Vec<_> = std::env::split_paths(&list).filter(exists).collect();
        ensure!(!files.is_empty(), "$KUBECONFIG is {list:?}, and no such file exists");
        Ok(files)
    }
}

/// kube's own messages can quote the line of a kubeconfig that holds a token.
fn first_line(error: impl std::error::Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().lines().next().unwrap_or_default())
}

/// Anyone may ask this, also without the right to list the kind.
pub async fn serves(client: &Client, kind: &ApiResource) -> anyhow::Result<bool> {
    let served = absent_as_none(with_retry(|| client.list_api_group_resources(&kind.api_version)).await)?;
    Ok(served.is_some_and(|served| served.resources.iter().any(|resource| resource.name == kind.plural)))
}

/// Whoever previews one product needs no rights to the others.
pub async fn list_if_served(client: &Client, store: &dyn Store, all: &ObjectKey) -> anyhow::Result<Vec<Value>> {
    if !serves(client, &all.kind).await? {
        return Ok(Vec::new());
    }
    match store.list(all).await {
        Err(error) if error.has_code(403) => {
            note(&format!("warning: {} objects are left out: {error}", all.kind.kind));
            Ok(Vec::new())
        }
        found => found.with_context(|| format!("listing {} objects", all.kind.kind)),
    }
}
