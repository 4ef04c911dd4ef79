//! `orphans --delete`: a plan for each shoot that is gone, a question, a second look, and only then the deletion.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::clusters::Clusters;
use super::projects::{self, Project};
use crate::cli::output::note;
use crate::cli::signals;
use crate::cli::standalone::{Goal, Planned, Results, confirm, progress, success};
use crate::engine::{Journal, Plan};
use crate::gardener::backend::{DeletionTargets, remove_orphans};
use crate::gardener::bastion::orphans as bastions;
use crate::gardener::orphans::{self, Living};
use crate::openstack::Cloud;
use crate::resources::orphans::Orphan;

#[derive(clap::Args)]
#[group(id = "removal")]
pub struct Args {
    /// Remove what has the mark of a shoot that is gone, after showing the plan and asking
    #[arg(long, conflicts_with = "output")]
    pub delete: bool,
    /// Remove only this shoot's, by technical ID or UID; with no garden, you vouch that it is on no seed
    #[arg(long, requires = "delete", num_args = 1.., value_name = "SHOOT")]
    shoot: Vec<String>,
    /// Show the plan of --delete, and stop
    #[arg(long, requires = "delete", conflicts_with = "yes")]
    dry_run: bool,
    /// Do not ask before removing
    #[arg(short, long, requires = "delete")]
    yes: bool,
}

/// What one project holds with one mark.
struct Leftovers<'a> {
    cloud: &'a Cloud,
    /// The project as it would be after the plans before this one.
    dry_run: Cloud,
    shoot: &'a str,
    uid: Option<&'a str>,
    marked: Vec<Orphan>,
}

pub async fn run(
    args: &Args,
    clusters: &Clusters,
    projects: &[Project],
    living: &Living,
    results: &mut Results,
) -> anyhow::Result<()> {
    let mut all: Vec<_> = projects.iter().flat_map(leftovers).collect();
    args.shoot.iter().try_for_each(|name| check_name(name, &all, living))?;
    let is_named = !args.shoot.is_empty();
    all.retain(|one| !is_named || args.shoot.iter().any(|name| one.is_called(name)));
    let (mut plans, mut removable) = (Vec::new(), Vec::new());
    for one in &all {
        plans.push(match one.preview(living, is_named).await {
            Ok(plan) => {
                let planned = Planned::new(one.title(), "", &plan, Value::Null);
                removable.extend((plan.blockers.is_empty() && !plan.changes.is_empty()).then_some((one, plan)));
                planned
            }
            Err(error) => Planned::failed(one.title(), Value::Null, format!("{error:#}")),
        });
    }
    results.add_plans(plans)?;
    tell_what_stays(projects, |orphan| !is_named || all.iter().any(|one| one.shoot == orphan.owner));
    if args.dry_run || removable.is_empty() {
        note("Nothing is removed.");
        return Ok(());
    }
    let stop = CancellationToken::new();
    signals::cancel_on_signal(&stop)?;
    if !args.yes {
        let shoots = removable.iter().map(|(one, _)| one.shoot).collect::<Vec<_>>().join(", ");
        let question = format!("This cannot be undone. Type yes to remove what is shown for {shoots}:");
        confirm::ask("there is no terminal to ask on", &question, &stop).await?;
    }
    // The answer may have taken any time.
    let (living, _) = clusters.living(&projects::of_shoots(projects)).await?;
    for (one, shown) in removable {
        ensure!(!stop.is_cancelled(), "stopped; run it again to remove the rest");
        match one.remove(&living, is_named, &shown, &stop).await {
            Ok(text) => results.add(&text, [])?,
            Err(error) => results.fail(format!("{}: {error:#}", one.shoot)),
        }
    }
    ensure!(!results.has_failed, "some of it was blocked or has failed, as told above");
    Ok(())
}

/// Bastions come first, since they are in their shoots' way.
fn leftovers(project: &Project) -> Vec<Leftovers<'_>> {
    let mut by_mark = BTreeMap::<_, Vec<_>>::new();
    for orphan in project.of_shoots.iter().filter(|orphan| orphan.is_marked()) {
        let is_shoot = bastions::shoot_of(&orphan.owner).is_none();
        by_mark.entry((is_shoot, &*orphan.owner, orphan.uid.as_deref())).or_default().push(orphan.clone());
    }
    let (cloud, dry_run) = (&project.cloud, project.cloud.clone().dry(Arc::default()));
    let of_mark = |((_, shoot, uid), marked)| Leftovers { cloud, dry_run: dry_run.clone(), shoot, uid, marked };
    by_mark.into_iter().map(of_mark).collect()
}

/// A slip in one name stops the whole run.
fn check_name(name: &str, all: &[Leftovers<'_>], living: &Living) -> anyhow::Result<()> {
    if let Some(place) = living.place_of(name) {
        bail!("shoot {name} exists in {place}, so nothing is removed");
    }
    let uids: BTreeSet<_> = all.iter().filter(|one| one.is_called(name)).map(|one| one.uid.unwrap_or("none")).collect();
    ensure!(!uids.is_empty(), "no orphan has the mark of shoot {name:?}, so nothing is removed");
    ensure!(
        uids.len() == 1,
        "several shoots have been called {name}, and one may be alive; give one of the UIDs {uids:?}"
    );
    Ok(())
}

fn tell_what_stays(projects: &[Project], is_asked_for: impl Fn(&Orphan) -> bool) {
    for project in projects {
        let unmarked = project.of_shoots.iter().filter(|it| !it.is_marked()).map(|it| (it, "it has no mark"));
        let of_objects = project.of_objects.iter().map(|it| (it, "only a shoot's own resources are removed"));
        for (Orphan { kind, name, id, .. }, why) in unmarked.chain(of_objects).filter(|(it, _)| is_asked_for(it)) {
            note(&format!("warning: {kind} {name:?} ({id}) stays, since {why}"));
        }
    }
}

impl Leftovers<'_> {
    fn is_called(&self, name: &str) -> bool {
        self.shoot == name || bastions::shoot_of(self.shoot) == Some(name) || self.uid == Some(name)
    }

    fn title(&self) -> String {
        let uid = self.uid.map(|uid| format!(" (UID {uid})")).unwrap_or_default();
        let kind = if bastions::shoot_of(self.shoot).is_some() { "Bastion" } else { "Shoot" };
        format!("{kind} {}{uid} in project {} of {}", self.shoot, self.cloud.project_id(), self.cloud.region())
    }

    async fn preview(&self, living: &Living, is_named: bool) -> anyhow::Result<Plan> {
        let (targets, plan) = self.plan(&self.dry_run, living, is_named).await?;
        if targets.is_none() && plan.blockers.is_empty() {
            bastions::remove(&self.dry_run, &self.marked, &Journal::default(), &CancellationToken::new()).await?;
        }
        Ok(plan)
    }

    /// A bastion has no targets: its own deletion finds what is due.
    async fn plan(
        &self,
        cloud: &Cloud,
        living: &Living,
        is_named: bool,
    ) -> anyhow::Result<(Option<DeletionTargets>, Plan)> {
        let marked = living.orphans(self.marked.clone());
        let (mut plan, targets) = if bastions::shoot_of(self.shoot).is_some() {
            (bastions::plan(cloud, &marked).await?, None)
        } else {
            let targets = DeletionTargets::marked(cloud, orphans::owner(self.shoot, self.uid), &marked).await?;
            (targets.plan(cloud).await?, Some(targets))
        };
        let name = self.uid.filter(|_| living.place_of(self.shoot).is_some()).unwrap_or(self.shoot);
        match living.doubt(&self.marked) {
            Some(doubt) if is_named => plan.warnings.push(format!("only your --shoot says that it is gone: {doubt}")),
            Some(doubt) => plan.blockers.push(format!("{doubt}; if you know that it is gone, add --shoot {name}")),
            None => {}
        }
        Ok((targets, plan))
    }

    /// All or nothing: whatever uses one of its resources may be the shoot itself, alive.
    async fn remove(
        &self,
        living: &Living,
        is_named: bool,
        shown: &Plan,
        stop: &CancellationToken,
    ) -> anyhow::Result<String> {
        let (targets, plan) = self.plan(self.cloud, living, is_named).await?;
        let is_as_shown =
            plan.changes.len() == shown.changes.len() && plan.changes.iter().all(|it| shown.changes.contains(it));
        ensure!(
            is_as_shown && plan.blockers.is_empty(),
            "the plan no longer holds, so nothing of it is removed; run it again"
        );
        let journal = progress::journal();
        let removed = match targets {
            Some(targets) => remove_orphans(self.cloud, &targets, &journal, stop).await,
            None => bastions::remove(self.cloud, &self.marked, &journal, stop).await,
        };
        journal.applied().iter().filter(|_| removed.is_err()).for_each(|change| note(&format!("  {}", change.title())));
        removed.context("run it again to remove the rest")?;
        Ok(format!("\n{}\n", success(self.shoot, Goal::Gone.verb(), &journal.applied())))
    }
}
