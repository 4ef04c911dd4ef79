//! The flags that name a Kubernetes cluster, and what it serves.

use std::path::{Path, PathBuf};

use anyhow::Context;
use kube::api::ApiResource;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value;

use super::output::note;
use crate::operator::objects::{ObjectKey, Store};
use crate::operator::requests::{absent_as_none, with_retry};

#[derive(clap::Args)]
pub struct ClusterArgs {
    /// The cluster's kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The API server's URL, in place of the kubeconfig's
    #[arg(long, value_name = "URL")]
    master: Option<String>,
}

impl ClusterArgs {
    pub async fn client(&self) -> anyhow::Result<Client> {
        // kube's own messages can quote the line of a kubeconfig that holds a token.
        let first_line =
            |error: &dyn std::error::Error| anyhow::anyhow!("{}", error.to_string().lines().next().unwrap_or_default());
        let mut config = match &self.kubeconfig {
            Some(path) => {
                let read = async {
                    Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &KubeConfigOptions::default()).await
                };
                read.await.map_err(|error| first_line(&error)).with_context(|| format!("reading {}", path.display()))?
            }
            None => Config::infer()
                .await
                .map_err(|error| first_line(&error))
                .context("no cluster found; give --kubeconfig")?,
        };
        if let Some(master) = self.master.as_ref().filter(|master| !master.is_empty()) {
            config.cluster_url = master.parse().context("--master is not a URL")?;
        }
        // `operator::requests` retries, within limits that leader election can rely on.
        config.default_retry = false;
        Client::try_from(config).context("setting up the Kubernetes client")
    }
}

pub async fn client_of(kubeconfig: &Path) -> anyhow::Result<Client> {
    ClusterArgs { kubeconfig: Some(kubeconfig.into()), master: None }.client().await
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
