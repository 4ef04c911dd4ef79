//! What an edit of a live Shoot would change. The seed has the Shoot as it is, in its Cluster.

use anyhow::{Context, ensure};
use kube::Api;
use kube::api::{ApiResource, DynamicObject};
use serde_json::{Value, json};

use super::garden::Garden;
use super::{report, ssh_key};
use crate::cli::output::note;
use crate::cli::standalone::args::Goal;
use crate::cli::standalone::infrastructures::{self, Runner, Subject, sources};
use crate::cli::standalone::manifests::decode;
use crate::cli::standalone::results::Planned;
use crate::engine::{Change, Field, Plan};
use crate::gardener::actuator::Preview;
use crate::gardener::api::{Cluster, annotation};
use crate::gardener::validation::secret;
use crate::gardener::validation::shoot::{Shoot, is_project_namespace};
use crate::operator::requests::with_retry;

/// `namespace` is the control plane's, or else the project's.
pub async fn plan(
    runner: &Runner,
    client: &kube::Client,
    namespace: &str,
    garden: &Garden<'_>,
    manifest: &Shoot,
    goal: Goal,
) -> anyhow::Result<Planned> {
    ensure!(!namespace.is_empty(), "-n is empty; give the shoot's namespace in its seed");
    let id = if is_project_namespace(namespace) { garden.technical_id(manifest)? } else { namespace.into() };
    let namespace = manifest.control_plane_namespace(&id);
    let mut subject = sources::from_seed(client, namespace, goal).await?.pop().with_context(|| {
        format!("no shoots found: namespace {namespace} has no Infrastructure; leave out -n to plan a new Shoot")
    })?;
    let api = Api::<DynamicObject>::all_with(client.clone(), &ApiResource::erase::<Cluster>(&()));
    let mut cluster = json!(with_retry(|| api.get(namespace)).await.context("reading its Cluster")?);
    let live = live_shoot(&cluster, manifest).with_context(|| format!("namespace {namespace} is another Shoot's"))?;
    let (edited, before) = (live.edited(manifest), inputs(&live, &cluster));
    match garden.cloud_profile(&edited)? {
        Some(profile) => cluster["spec"]["cloudProfile"] = profile,
        None => ensure!(
            edited.cloud_profile() == live.cloud_profile(),
            "it moves to another CloudProfile than the Shoot in its Cluster names; give that profile with -f too"
        ),
    }
    let mut edits = Field::differences("", &before, &inputs(&edited, &cluster));
    edits.iter_mut().for_each(|field| field.name = field.name.trim_start_matches('.').into());
    let blockers = live.refusals(&edited);
    if !blockers.is_empty() {
        let (title, plan) = (subject.title(), Plan { blockers, ..Plan::default() });
        let planned = Planned::new(format!("Infrastructure {title}"), "", &plan, json!({"infrastructure": title}));
        return Ok(report::planned(&edited, &edits, planned));
    }
    // A failure of this one is told by the other, unless the edit mends it.
    let pending = runner.preview(&subject).await.map(|preview| preview.plan.changes).unwrap_or_default();
    cluster["spec"]["shoot"] = edited.0.clone();
    let cluster: Cluster = decode(&cluster)?;
    if let Some(given) = garden.secret(&edited)? {
        let (title, region) =
            (format!("{}/{}", given.namespace, given.name), edited.text("spec.region").unwrap_or_default());
        note(&format!("Using the credentials of Secret {title}, and not the seed's."));
        subject.credentials =
            secret::credentials(&title, &given.in_seed(&cluster, region)?.data, cluster.profile(), region);
    } else if edited.binding().map(|(_, name)| name) != live.binding().map(|(_, name)| name) {
        note("warning: the binding changes and its Secret is not given, so this plan uses the seed's credentials");
    }
    let has_new_key = edit(&mut subject, &edited, cluster);
    let mut preview = runner.preview(&subject).await;
    if let Some(preview) = preview.as_mut().ok().filter(|_| goal == Goal::Exists) {
        add_warnings(preview, &pending, !edits.is_empty(), live.edit_reconciles(&edited));
        if has_new_key {
            ssh_key::hide(&mut preview.plan);
        }
    }
    Ok(report::planned(&edited, &edits, infrastructures::planned(&subject, preview)))
}

/// Fails if it is not the one that the manifest is for.
fn live_shoot(cluster: &Value, manifest: &Shoot) -> anyhow::Result<Shoot> {
    let mut live = Shoot(cluster["spec"]["shoot"].clone());
    for path in ["metadata.name", "status.technicalID", "status.uid"] {
        if let Some((own, given)) = live.text(path).zip(manifest.text(path)) {
            ensure!(own == given, "its {path} is {own:?}, and the file has {given:?}");
        }
    }
    ensure!(
        live.namespace().zip(manifest.namespace()).is_none_or(|(own, given)| own == given),
        "it is {}",
        live.title()
    );
    // An operation that the snapshot still shows has been carried out.
    live.merge(json!({"metadata": {"annotations": {(annotation::OPERATION): null}}}));
    Ok(live)
}

fn inputs(shoot: &Shoot, cluster: &Value) -> Value {
    let (mut inputs, config) = (shoot.inputs(), &cluster["spec"]["cloudProfile"]["spec"]["providerConfig"]);
    inputs["cloudProfile"] = json!({"spec": {"providerConfig": {
        "dnsServers": config["dnsServers"],
        "useSNAT": config["useSNAT"],
        "constraints": {"floatingPools": config["constraints"]["floatingPools"]},
    }}});
    inputs
}

/// gardenlet writes the spec anew, and leaves the rest. Says whether it would make a new SSH key.
fn edit(subject: &mut Subject, shoot: &Shoot, cluster: Cluster) -> bool {
    let live = subject.document["spec"].take();
    let kept = live["sshPublicKey"].as_str().filter(|_| !shoot.rotates_ssh_key());
    let namespace = subject.document["metadata"]["namespace"].as_str().unwrap_or_default();
    subject.document["spec"] = shoot.infrastructure(namespace, kept.or(Some(ssh_key::STAND_IN)))["spec"].take();
    subject.cluster = Some(cluster);
    kept.is_none() && shoot.enables_ssh()
}

/// `pending` are the changes of a plan without the edit.
fn add_warnings(
    Preview { plan, switches_from, .. }: &mut Preview,
    pending: &[Change],
    has_edits: bool,
    is_reconciled: bool,
) {
    let anyway: Vec<_> = plan.changes.iter().filter(|change| pending.contains(change)).map(Change::title).collect();
    if !anyway.is_empty() {
        plan.warnings.push(format!("a reconcile would do this without the edit too: {}", anyway.join(", ")));
    }
    let is_edited = has_edits || anyway.len() < plan.changes.len();
    if is_edited && !is_reconciled && (plan.change_count() > 0 || switches_from.is_some()) {
        plan.warnings
            .push("the edit starts no reconcile of the Infrastructure, so this waits for the maintenance".into());
    }
}
