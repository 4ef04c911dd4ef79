//! `rootstock state`: any stored state, decoded.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::Value;

use super::cluster_args::{CLUSTER_FLAGS, ClusterArgs};
use super::flags::Given;
use super::output::{self, Format};
use super::standalone::{self, documents};
use crate::gardener::seed;
use crate::gardener::state::Stored;
use crate::gardener::terraformer::{STATE_KEY, Terraformer};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").required(true))]
pub struct Args {
    /// An Infrastructure, a ShootState, a --state file, a bare status.state, Terraformer's ConfigMap or a tfstate
    #[arg(short = 'f', long = "filename", alias = "state", num_args = 1.., value_name = "FILE", group = "input")]
    files: Vec<PathBuf>,
    /// The live objects of this namespace
    #[arg(short, long, group = "input")]
    namespace: Option<String>,
    /// Print it as data, with the whole tfstate
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

/// Where a state was found, in the terms of `Stored::choose`.
struct Found {
    source: String,
    state: Option<Value>,
    terraformers: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Decoded {
    source: String,
    backend: Option<String>,
    written_by: Option<&'static str>,
    data: BTreeMap<String, String>,
    /// The IDs by Terraform address.
    resources: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tfstate: Option<Value>,
}

pub async fn run(args: Args, given: &Given) -> anyhow::Result<()> {
    let found = match &args.namespace {
        Some(namespace) => live(&args.cluster.connect().await?.client, namespace).await?,
        None => {
            given.refuse(CLUSTER_FLAGS, "with -f, which reads no cluster")?;
            in_files(&args.files)?
        }
    };
    ensure!(!found.is_empty(), "the input holds no Infrastructure and no state");
    let decoded = found.into_iter().map(decode).collect::<anyhow::Result<Vec<_>>>()?;
    match args.output {
        Some(format) => {
            format.print(&standalone::one_or_list(decoded.iter().map(|one| serde_json::json!(one)).collect()))
        }
        None => output::print(&decoded.iter().map(table).collect::<Vec<_>>().join("\n")),
    }
}

async fn live(client: &kube::Client, namespace: &str) -> anyhow::Result<Vec<Found>> {
    let mut found = Vec::new();
    for infra in seed::infrastructures(client, Some(namespace)).await? {
        let infra = infra.map_err(|unreadable| unreadable.error())?;
        let terraformers = Terraformer::of(client, &infra).state().await?;
        found.push(Found { source: infra.title(), state: infra.state().cloned(), terraformers });
    }
    ensure!(!found.is_empty(), "no shoots found: namespace {namespace} has no Infrastructure of type openstack");
    Ok(found)
}

fn in_files(files: &[PathBuf]) -> anyhow::Result<Vec<Found>> {
    let mut found = Vec::new();
    for file in documents::read(files)? {
        if file.value["kind"] == standalone::STATE_FILE_KIND {
            standalone::check_state_file_version(&file.value).with_context(|| file.source.clone())?;
        }
        found.extend(in_document(&file.source, &file.value));
    }
    Ok(found)
}

fn in_document(file: &str, document: &Value) -> Vec<Found> {
    let state =
        |source: &str, state: &Value| Found { source: source.into(), state: Some(state.clone()), terraformers: None };
    let tfstate = |source: &str, text: String| Found { source: source.into(), state: None, terraformers: Some(text) };
    let title = standalone::title(document);
    match document["kind"].as_str() {
        Some("Infrastructure") => vec![state(&title, &document["status"]["state"])],
        Some("ConfigMap") => {
            document["data"][STATE_KEY].as_str().map(|text| tfstate(&title, text.into())).into_iter().collect()
        }
        Some("ShootState") => {
            let extensions = document["spec"]["extensions"].as_array().into_iter().flatten();
            extensions
                .filter(|entry| entry["kind"] == "Infrastructure")
                .map(|entry| state(&title, &entry["state"]))
                .collect()
        }
        Some(standalone::STATE_FILE_KIND) => document["infrastructures"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| state(key, value))
            .collect(),
        None if document.get("version").is_some() => {
            vec![state(file, &serde_json::json!({"data": document.to_string()}))]
        }
        None | Some("InfrastructureState" | "FlowState") => vec![state(file, document)],
        Some(_) => Vec::new(),
    }
}

fn decode(Found { source, state, terraformers }: Found) -> anyhow::Result<Decoded> {
    let stored = Stored::choose(state.as_ref(), terraformers.as_deref()).with_context(|| source.clone())?;
    let (known, tfstate) = (stored.known(), stored.tfstate());
    Ok(Decoded {
        source,
        backend: stored.backend().map(|backend| backend.to_string()),
        written_by: stored.backend().map(|_| if known.is_ours() { "Rootstock" } else { "upstream" }),
        data: known.entries().map(|(key, value)| (key.into(), value.into())).collect(),
        resources: tfstate.instances().into_iter().map(|instance| (instance.address, instance.id)).collect(),
        tfstate: matches!(stored, Stored::Terraform(_)).then(|| tfstate.to_json()),
    })
}

fn table(decoded: &Decoded) -> String {
    let (Some(backend), Some(writer)) = (&decoded.backend, decoded.written_by) else {
        return format!("{}: no state\n", decoded.source);
    };
    let mut text = format!("{}: {backend} state, written by {writer}\n", decoded.source);
    for rows in [&decoded.data, &decoded.resources].into_iter().filter(|rows| !rows.is_empty()) {
        let width = rows.keys().map(String::len).max().unwrap_or(0).min(80);
        text.push('\n');
        for (key, value) in rows {
            let _ = writeln!(text, "  {:width$}  {}", key.escape_debug().to_string(), value.escape_debug());
        }
    }
    text
}
