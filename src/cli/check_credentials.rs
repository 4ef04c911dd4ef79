//! `rootstock check-credentials`: tries a Secret against live shoots. It writes nothing, to the cloud or the seed.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;

use super::cluster_args::{ClusterArgs, ClusterName, Connection};
use super::logging::{self, LogFormat, LogLevel};
use super::output::{self, Format};
use super::standalone::credentials::only_secret;
use crate::engine::text::one_line;
use crate::gardener::api::{Infrastructure, PROVIDER_TYPE};
use crate::gardener::candidate::{Check, Trial, Verdict};
use crate::gardener::error::Error;
use crate::gardener::input::Input;
use crate::gardener::status::Operation;
use crate::gardener::terraformer::Terraformer;
use crate::gardener::upstream_version::Reader;
use crate::gardener::validation::{Problems, secret};
use crate::gardener::{controller, seed};
use crate::openstack::{Connector, Settings};

#[derive(clap::Args)]
pub struct Args {
    /// A file with the candidate Secret, or - for standard input. Its name and namespace do not count
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    secret: PathBuf,
    /// The namespace of a shoot to try it against. Give it once for each shoot
    #[arg(short, long, required = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Vec<String>,
    /// A role of the present credential that the candidate is meant to do without
    #[arg(long, value_name = "ROLE", value_delimiter = ',')]
    without_role: Vec<String>,
    /// Print the checks as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    /// debug shows each request to the cloud
    #[arg(long, default_value = "error", value_name = "LEVEL")]
    log_level: LogLevel,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(Serialize)]
struct Report {
    cluster: ClusterName,
    passed: bool,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    infrastructure: String,
    checks: Vec<Check>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    logging::start(args.log_level, LogFormat::Text);
    let (data, source) = (only_secret(&args.secret)?, format!("in {}", args.secret.display()));
    let Connection { client, name: cluster } = args.cluster.connect().await?;
    let mut inputs = Vec::new();
    for namespace in &args.namespace {
        let found = seed::infrastructures(&client, Some(namespace)).await?;
        ensure!(!found.is_empty(), "namespace {namespace} has no Infrastructure of type {PROVIDER_TYPE}");
        for infra in found {
            let infra = infra.map_err(|unreadable| unreadable.error())?;
            ensure!(!infra.has_migrated(), "{namespace} has moved to another seed; check it there");
            inputs.push(input(&client, infra).await.with_context(|| format!("reading {namespace}"))?);
        }
    }
    // One connector, so that each credential logs in once however many shoots there are.
    let actuator = controller::Options::default().actuator(Connector::new(Settings::default()).into(), None);
    let (trial, mut items) = (Trial::new(actuator, args.without_role), Vec::new());
    for input in inputs {
        let profile = input.cluster.as_ref().and_then(|cluster| cluster.profile());
        let candidate = secret::credentials(&source, &data, profile, &input.infra.spec.region);
        items.push(Item { infrastructure: input.infra.title(), checks: trial.run(input, candidate).await });
    }
    let passed = items.iter().flat_map(|item| &item.checks).all(|check| check.result != Verdict::Failed);
    let report = Report { cluster, passed, items };
    match args.output {
        Some(format) => format.print(&report)?,
        None => output::print(&report.text())?,
    }
    ensure!(passed, "the candidate fails a check, so do not rotate to it");
    Ok(())
}

/// The present Secret may be the very thing that is missing, and not everyone who rotates it may read it.
async fn input(client: &kube::Client, infra: Infrastructure) -> Result<Input, Error> {
    let (cluster, terraformer_state) =
        (seed::cluster(client, &infra).await?, Terraformer::of(client, &infra).state().await?);
    let present = seed::input(client, Operation::Reconcile, infra.clone(), cluster.clone()).await;
    let credentials =
        present.map_err(|error| Problems::one("spec.secretRef", error.to_string())).and_then(|it| it.credentials);
    let reader = Reader::Standalone;
    Ok(Input { operation: Operation::Reconcile, infra, cluster: Some(cluster), credentials, terraformer_state, reader })
}

impl Report {
    fn text(&self) -> String {
        let line = |Check { name, result, message }: &Check| {
            let (result, message) = (format!("{result:?}").to_lowercase(), message.lines().map(one_line));
            format!("  {result:9}{name:14}{}\n", message.collect::<Vec<_>>().join(&format!("\n{:25}", "")))
        };
        let each = |item: &Item| {
            format!("Infrastructure {}\n{}\n", item.infrastructure, item.checks.iter().map(line).collect::<String>())
        };
        let summary = self.passed.then(|| "The candidate passes every check that reads can make.\n".into());
        self.items.iter().map(each).chain(summary).collect()
    }
}
