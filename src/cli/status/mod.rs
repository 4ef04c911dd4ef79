//! `rootstock status`: which shoots are broken, and why. It reads no Secret and asks no cloud.

mod blockers;
mod item;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use k8s_openapi::jiff::Timestamp;
use kube::api::DynamicObject;
use serde::Serialize;
use serde_json::Value;

use self::item::{Health, Item};
use super::cluster_args::{self, ClusterArgs, ClusterName, Connection};
use super::output::{self, Format};
use crate::engine::text::one_line;
use crate::gardener::api::{Bastion, Infrastructure, PROVIDER_TYPE};
use crate::operator::objects::{ApiServer, ObjectKey, Store};

const SOME_ARE_BROKEN: u8 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Show this shoot, broken or not [default: the broken shoots of the whole seed]
    #[arg(short, long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// Show every shoot, broken or not
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Exit with 3 if a shoot is broken
    #[arg(long)]
    exit_code: bool,
    /// Print the report as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(Serialize)]
struct Report {
    cluster: ClusterName,
    shoots: usize,
    broken: usize,
    /// Of the seed as a whole.
    blockers: Vec<String>,
    items: Vec<Item>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Connection { client, name: cluster } = args.cluster.connect().await?;
    let (store, all) = (
        ApiServer(client.clone()),
        ObjectKey::new::<Infrastructure>(args.namespace.as_deref().unwrap_or_default(), ""),
    );
    ensure!(cluster_args::serves(&client, &all.kind).await?, "{cluster} is no seed: it has no CRD for Infrastructure");
    let infrastructures = of_openstack(store.list(&all).await.context("listing Infrastructure objects")?)?;
    let all = ObjectKey::new::<Bastion>(&all.namespace, "");
    let bastions = of_openstack(cluster_args::list_if_served(&client, &store, &all).await?)?;

    let now = Timestamp::now();
    let mut items: Vec<_> = infrastructures.iter().map(|object| Item::of("Infrastructure", object, now)).collect();
    items.extend(bastions.iter().map(|object| Item::of("Bastion", object, now)));
    let count = |is_counted: fn(Health) -> bool| {
        BTreeSet::from_iter(items.iter().filter(|item| is_counted(item.health)).map(|item| &item.shoot)).len()
    };
    let (shoots, broken) = (count(|_| true), count(Health::is_broken));
    if let Some(namespace) = &args.namespace {
        ensure!(shoots > 0, "namespace {namespace} has no Infrastructure of type {PROVIDER_TYPE}");
    }
    items.retain(|item| item.health.is_broken() || args.all_namespaces || args.namespace.is_some());
    items.sort_by(|a, b| (a.health, &a.shoot).cmp(&(b.health, &b.shoot)));
    blockers::add_failed_shoots(&client, &mut items).await;
    let report =
        Report { cluster, shoots, broken, blockers: blockers::of_seed(&client, &infrastructures, now).await, items };
    match args.output {
        Some(format) => format.print(&report)?,
        None => output::print(&report.text(now))?,
    }
    Ok(if args.exit_code && broken > 0 { SOME_ARE_BROKEN.into() } else { ExitCode::SUCCESS })
}

fn of_openstack(all: Vec<Value>) -> serde_json::Result<Vec<DynamicObject>> {
    all.into_iter().filter(|object| object["spec"]["type"] == PROVIDER_TYPE).map(serde_json::from_value).collect()
}

impl Report {
    fn text(&self, now: Timestamp) -> String {
        let header = ["SHOOT", "KIND", "HEALTH", "LAST OPERATION", "CODE", "SINCE"];
        let table =
            (!self.items.is_empty()).then(|| output::table(header, self.items.iter().map(|item| row(item, now))));
        let summary = match (self.shoots, self.broken) {
            (0, _) => "No shoots found.\n".into(),
            (shoots, broken) => format!("Broken shoots: {broken} of {shoots}.\n"),
        };
        let blockers = self.blockers.iter().map(|blocker| format!("{}.\n", one_line(blocker)));
        let parts = table.into_iter().chain(self.items.iter().filter_map(details)).chain(blockers).chain([summary]);
        parts.collect::<Vec<_>>().join("\n")
    }
}

fn row(item: &Item, now: Timestamp) -> [String; 6] {
    let or_dash = |text: String| if text.is_empty() { "-".into() } else { text };
    let operation = item.operation.iter().chain(&item.state).cloned().collect::<Vec<_>>().join(" ");
    let since = item.since.map(|since| output::age(now.as_second() - since.as_second())).unwrap_or_default();
    [item.shoot.clone(), item.kind.clone(), format!("{:?}", item.health), operation, item.codes.join(","), since]
        .map(or_dash)
}

fn details(item: &Item) -> Option<String> {
    let is_told_below = |line: &&str| item.blocked_by.iter().any(|blocker| line.ends_with(blocker));
    let errors = item.error.iter().flat_map(|error| error.lines()).filter(|line| !is_told_below(line));
    let lines = errors.map(|line| ("Error", line)).chain(item.blocked_by.iter().map(|line| ("Blocked", line.as_str())));
    let lines: String = lines.map(|(heading, line)| format!("  {heading}: {}\n", one_line(line))).collect();
    let since = item.since.map(|since| format!(", since {since:.0}")).unwrap_or_default();
    (!lines.is_empty()).then(|| format!("{} {}/{}{since}\n{lines}", item.kind, item.shoot, item.name))
}
