//! `rootstock plan -A`: a whole cluster, and what would block a take-over or a hand-back. It writes nothing.

use std::fmt::Write;
use std::time::Instant;

use futures::{StreamExt, stream};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::cluster_args::{ClusterName, Connection};
use super::output::{self, Format};
use super::standalone::infrastructures::{Runner, sources};
use super::standalone::{Goal, Planned};
use crate::engine::Plan;
use crate::gardener::actuator::Preview;
use crate::gardener::api::Infrastructure;
use crate::gardener::error::Error;
use crate::gardener::input::Sharing;
use crate::gardener::seed::Unreadable;
use crate::gardener::state::Stored;
use crate::gardener::terraformer::Terraformer;
use crate::gardener::upstream_guard::Upstream;
use crate::gardener::upstream_version::Version;
use crate::gardener::{Backend, seed, upstream_guard};
use crate::resources::listing::Listings;

const AT_ONCE: usize = 5;

#[derive(Serialize)]
pub struct Report {
    cluster: ClusterName,
    /// Of the seed as a whole.
    blockers: Vec<String>,
    /// Its Infrastructures.
    items: Vec<Item>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    infrastructure: String,
    /// `None` if there is no plan.
    backend: Option<String>,
    switches_from: Option<String>,
    #[serde(flatten)]
    plan: Plan,
    blocks_take_over: Vec<String>,
    blocks_hand_back: Vec<String>,
}

/// One of Cluster API's or StarlingX's.
struct Object(Planned);

/// `runner` is `None` in a cluster that is no seed.
pub async fn run(runner: Option<&Runner>, cluster: Connection, objects: Vec<Planned>) -> anyhow::Result<Report> {
    let (client, cluster) = (&cluster.client, cluster.name);
    let objects = objects.into_iter().map(Object).collect();
    let Some(runner) = runner else { return Ok(Report { cluster, blockers: Vec::new(), items: Vec::new(), objects }) };
    let all = seed::infrastructures(client, None).await?;
    let last_write = all.iter().flatten().filter_map(|infra| upstream_guard::last_write(&infra.metadata)).max();
    let Upstream { conflict, version } = Upstream::of_seed(client, &["shoot".into()]).await?;
    let sharing = Sharing { listings: &Listings::default(), since: Instant::now() };
    let items =
        stream::iter(all).map(|infra| item(runner, client, infra, version, sharing)).buffered(AT_ONCE).collect().await;
    Ok(Report {
        cluster,
        blockers: Vec::from_iter(conflict.or_else(|| upstream_guard::recent_write(last_write))),
        items,
        objects,
    })
}

async fn item(
    runner: &Runner,
    client: &kube::Client,
    infra: Result<Infrastructure, Unreadable>,
    upstream: Option<Version>,
    sharing: Sharing<'_>,
) -> Item {
    let title = infra.as_ref().map_or_else(|unreadable| unreadable.stand_in.title(), Infrastructure::title);
    let mut item = Item { infrastructure: title, ..Item::default() };
    let filled = match infra {
        Ok(infra) => fill(&mut item, runner, client, infra, upstream, sharing).await,
        Err(unreadable) => Err(unreadable.error()),
    };
    item.blocks_take_over.extend(filled.err().map(|error| error.to_string()));
    item
}

async fn fill(
    item: &mut Item,
    runner: &Runner,
    client: &kube::Client,
    infra: Infrastructure,
    upstream: Option<Version>,
    sharing: Sharing<'_>,
) -> Result<(), Error> {
    Terraformer::of(client, &infra).settled_state().await?;
    let subject = sources::from_object(client, infra, Goal::Exists, upstream).await?;
    if subject.cluster.as_ref().is_some_and(|cluster| cluster.shoot_has_failed()) {
        item.blocks_take_over.push("the Shoot has failed, so nothing is done until it is retried".into());
    }
    let Preview { backend, switches_from, mut plan } = runner.preview_sharing(&subject, Some(sharing)).await?;
    item.blocks_take_over.append(&mut plan.blockers);
    let is_ours = matches!(subject.input()?.stored()?, Stored::Terraform(state) if state.is_ours());
    if backend == Backend::Terraform && is_ours && subject.terraformer_state.is_none() {
        let advice = "reconcile it with terraformer.takeOver on, or switch it to flow";
        item.blocks_hand_back.push(format!("upstream would find no state in Terraformer's ConfigMap; {advice}"));
    }
    if plan.leaves_differences {
        item.blocks_hand_back.push("upstream would change the router's SNAT; see the warning".into());
    }
    (item.backend, item.switches_from) = (Some(backend.to_string()), switches_from.map(|old| old.to_string()));
    item.plan = plan;
    Ok(())
}

impl Report {
    /// Upstream's running controller does not count: a preview is meant to be made beside it.
    pub fn is_blocked(&self) -> bool {
        self.items.iter().any(|item| !item.blocks_take_over.is_empty())
            || self.objects.iter().any(|object| !object.blockers().is_empty())
    }

    pub fn has_changes(&self) -> bool {
        self.items.iter().any(|item| item.plan.change_count() > 0 || item.switches_from.is_some())
            || self.objects.iter().any(|object| object.0.changes > 0)
    }

    pub fn print(&self, format: Option<Format>) -> anyhow::Result<()> {
        if let Some(format) = format {
            return format.print(self);
        }
        if self.items.is_empty() && self.objects.is_empty() {
            output::note(&format!("No shoots found in {}.", self.cluster));
        }
        let header = ["INFRASTRUCTURE", "BACKEND", "CHANGES", "TAKE-OVER", "HAND-BACK"];
        let shoots = (!self.items.is_empty()).then(|| output::table(header, self.items.iter().map(Item::row)));
        let others = (!self.objects.is_empty())
            .then(|| output::table(["OBJECT", "CHANGES", "TAKE-OVER"], self.objects.iter().map(Object::row)));
        let mut text = shoots.into_iter().chain(others).collect::<Vec<_>>().join("\n");
        text.extend(self.items.iter().map(Item::details).chain(self.objects.iter().map(Object::details)));
        text.extend(self.blockers.iter().map(|blocker| format!("\nRootstock would hold back: {blocker}\n")));
        output::print(&text)
    }
}

fn verdict(blockers: &[String]) -> String {
    if blockers.is_empty() { "ok" } else { "blocked" }.into()
}

impl Object {
    fn blockers(&self) -> Vec<String> {
        self.0.blockers.iter().chain(&self.0.error).cloned().collect()
    }

    fn row(&self) -> [String; 3] {
        let changes = if self.0.error.is_some() { "?".into() } else { self.0.changes.to_string() };
        [self.0.title.clone(), changes, verdict(&self.blockers())]
    }

    fn details(&self) -> String {
        let Planned { title, text, data, changes, blockers, error } = &self.0;
        match error {
            Some(error) => format!("\n{title}:\n\nBlocked: {error}\n"),
            None if *changes == 0 && blockers.is_empty() && data["warnings"][0].is_null() => String::new(),
            None => format!("\n{text}"),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut data = self.0.data.clone();
        data["blocksTakeOver"] = json!(self.blockers());
        data.serialize(serializer)
    }
}

impl Item {
    fn row(&self) -> [String; 5] {
        let (title, take_over) = (self.infrastructure.clone(), verdict(&self.blocks_take_over));
        let Some(backend) = &self.backend else { return [title, "?".into(), "?".into(), take_over, "?".into()] };
        let backend = self.switches_from.as_ref().map_or_else(|| backend.clone(), |old| format!("{old} -> {backend}"));
        [title, backend, self.plan.change_count().to_string(), take_over, verdict(&self.blocks_hand_back)]
    }

    fn details(&self) -> String {
        let mut text = String::new();
        for change in &self.plan.changes {
            let _ = writeln!(text, "  {}", change.title());
        }
        text.extend(self.plan.status_changes.iter().map(|field| format!("  ~ {field}\n")));
        let lists = [
            ("Warning", &self.plan.warnings),
            ("Blocks the take-over", &self.blocks_take_over),
            ("Blocks a hand-back", &self.blocks_hand_back),
        ];
        for (heading, lines) in lists {
            text.extend(lines.iter().map(|line| format!("  {heading}: {}\n", line.replace('\n', "\n  "))));
        }
        if text.is_empty() { text } else { format!("\n{}\n{text}", self.infrastructure) }
    }
}
