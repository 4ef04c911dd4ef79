//! The standalone run for OpenStackServers: their controller on files, with no cluster.

mod furnishing;
mod input;
mod store;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::input::Subject;
use super::manifests::{Manifests, decode};
use super::state_file::{Access, StateFile};
use super::{Args, Goal, confirm, credentials, embedded, one_or_list, progress, results};
use crate::cli::output::{self, Format, note};
use crate::cli::signals;
use crate::cluster_api::api::OpenStackServer;
use crate::cluster_api::compute::Identity;
use crate::cluster_api::context::{Context, Next, Settings};
use crate::cluster_api::{Controller, ErrorKind, server};
use crate::flow::Change;
use crate::openstack::Connector;
use crate::operator::objects::{InMemory, Objects, Place};
use crate::sim::Sim;

const POLL: Duration = Duration::from_millis(500);

/// Says whether anything failed or is blocked, and whether there are changes.
pub async fn plan(
    args: &Args,
    manifests: &Manifests,
    goal: Goal,
    format: Option<Format>,
) -> anyhow::Result<(bool, bool)> {
    let (desk, subjects) = Desk::open(args, manifests, Access::Read).await?;
    let (mut plans, mut failed, mut has_changes) = (Vec::new(), false, false);
    for subject in subjects {
        let preview = async {
            let (cx, server) = desk.prepare(&subject, goal).await?;
            anyhow::Ok(server::preview(&cx, server, goal == Goal::Gone).await?)
        };
        let Ok(plan) = preview.await.inspect_err(|error| note(&format!("error: {}: {error:#}", subject.title())))
        else {
            failed = true;
            continue;
        };
        failed |= !plan.blockers.is_empty();
        has_changes |= !plan.changes.is_empty();
        if format.is_none() {
            output::print(&format!("OpenStackServer {}:\n\n{plan}", subject.title()))?;
        }
        let mut data = json!(plan);
        data["server"] = subject.title().into();
        plans.push(data);
    }
    if let Some(format) = format.filter(|_| !plans.is_empty()) {
        format.print(&one_or_list(plans))?;
    }
    Ok((failed, has_changes))
}

pub async fn apply(
    args: &Args,
    manifests: &Manifests,
    goal: Goal,
    format: Option<Format>,
    timeout: Duration,
) -> anyhow::Result<ExitCode> {
    let (desk, subjects) = Desk::open(args, manifests, Access::Write).await?;
    let (mut objects, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for mut subject in subjects {
        let mut changes = Vec::new();
        match desk.apply(&mut subject, goal, timeout, &mut changes).await {
            Ok(()) if format.is_none() => output::print(&summary(&subject, goal, &changes))?,
            Ok(()) => {}
            Err(error) => {
                changes.iter().for_each(|change| note(&format!("  {}", change.title())));
                note(&format!("error: {}: {error:#}", subject.title()));
                code = ExitCode::FAILURE;
            }
        }
        objects.push(subject.document);
    }
    format.iter().try_for_each(|format| format.print(&one_or_list(objects.clone())))?;
    Ok(code)
}

fn summary(subject: &Subject, goal: Goal, changes: &[Change]) -> String {
    let text = results::success(&subject.title(), if goal == Goal::Gone { "Delete" } else { "Reconcile" }, changes);
    let addresses = subject.document["status"]["addresses"].as_array().into_iter().flatten();
    match addresses.filter_map(|entry| entry["address"].as_str()).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => text + "\n",
        addresses => format!("{text} Addresses: {addresses}\n"),
    }
}

struct Desk<'a> {
    args: &'a Args,
    manifests: &'a Manifests,
    store: Arc<InMemory>,
    connector: Arc<Connector>,
    state_file: Option<Arc<StateFile>>,
    sim: Option<Sim>,
    stop: CancellationToken,
}

impl<'a> Desk<'a> {
    async fn open(args: &'a Args, manifests: &'a Manifests, access: Access) -> anyhow::Result<(Self, Vec<Subject>)> {
        let (store, mut subjects) = (Arc::new(input::others(manifests)?), input::servers(manifests)?);
        let state_file = args.state_file(manifests, access)?.map(Arc::new);
        for subject in &mut subjects {
            let file = state_file.as_ref().filter(|file| !file.is_fallback || subject.document["status"].is_null());
            subject.recall(file.and_then(|file| file.server(&subject.title())), args.sim);
        }
        let sim = if args.sim { Some(embedded::start(args.state.as_deref(), access).await?) } else { None };
        let (connector, stop) = (embedded::connector(sim.as_ref()).into(), CancellationToken::new());
        signals::cancel_on_signal(&stop)?;
        Ok((Self { args, manifests, store, connector, state_file, sim, stop }, subjects))
    }

    async fn prepare(&self, subject: &Subject, goal: Goal) -> anyhow::Result<(Context, OpenStackServer)> {
        let mut server = subject.as_stored(&self.store, goal)?;
        let identity = match &self.sim {
            Some(sim) => {
                let identity = Identity { credentials: embedded::credentials(sim)?, region: None };
                furnishing::furnish(sim, &identity, &self.connector, &mut server.spec).await?;
                Some(identity)
            }
            None => self.users_identity(subject, &server)?,
        };
        let settings = Settings { identity, ..Settings::default() };
        let (objects, file) = (self.store.clone(), self.state_file.clone());
        let store = store::Saving { objects, file, server: Place::of(&server), title: subject.title() };
        let cx = Context::new(Objects::new(Arc::new(store)), self.connector.clone(), settings.into());
        Ok((Context { journal: progress::journal(), ..cx }, server))
    }

    /// `None` if the files hold what `identityRef` names.
    fn users_identity(&self, subject: &Subject, server: &OpenStackServer) -> anyhow::Result<Option<Identity>> {
        let reference = &server.spec.identity_ref;
        if input::has_identity(&self.store, &subject.namespace(), reference) {
            if let Some(name) = &self.args.os_cloud {
                note(&format!(
                    "Using the credentials of {} {:?}, and not those of cloud {name:?}.",
                    reference.r#type, reference.name
                ));
            }
            return Ok(None);
        }
        if let Some(others) = self.manifests.secret_titles() {
            note(&format!(
                "warning: spec.identityRef names {} {:?}, but the files hold only {others}",
                reference.r#type, reference.name
            ));
        }
        let lacking = format!("the files hold no {} {:?}", reference.r#type, reference.name);
        let (credentials, region) =
            credentials::of_user(self.args.os_cloud.as_deref(), &lacking, "; to try it without a cloud, add --sim")?;
        Ok(Some(Identity { credentials, region }))
    }

    /// Runs the controller, again while the cloud needs time, and leaves the result in the subject.
    async fn apply(
        &self,
        subject: &mut Subject,
        goal: Goal,
        timeout: Duration,
        changes: &mut Vec<Change>,
    ) -> anyhow::Result<()> {
        let ((cx, server), started) = (self.prepare(subject, goal).await?, Instant::now());
        let (place, mut last_wait) = (Place::of(&server), String::new());
        if goal == Goal::Gone && self.args.asks_before_deleting() {
            let plan = server::preview(&cx, server.clone(), true).await?;
            if plan.changes.iter().any(|change| change.by_name_only) {
                confirm::deletion(&format!("OpenStackServer {}:\n\n{plan}", subject.title()), &self.stop).await?;
            }
        }
        self.store.put(&place, json!(server));
        loop {
            let result = Controller::Server.run(&cx, &place.namespace, &place.name).await;
            let stored = self.store.read(&place);
            *changes = cx.journal.applied();
            subject.update(stored.as_ref());
            let error = match result {
                Ok(next) => return outcome(next, stored),
                Err(error) if error.kind() == ErrorKind::Waiting && started.elapsed() < timeout => error,
                Err(error) => return Err(error.into()),
            };
            if std::mem::replace(&mut last_wait, error.to_string()) != last_wait {
                note(&last_wait);
            }
            self.stop
                .run_until_cancelled(tokio::time::sleep(POLL))
                .await
                .ok_or_else(|| anyhow!("stopped while {error}"))?;
        }
    }
}

/// A run that went well may still have found the server broken.
fn outcome(next: Next, stored: Option<Value>) -> anyhow::Result<()> {
    let Some(stored) = stored else { return Ok(()) };
    if next == Next::OnChange {
        bail!("it is paused, by its own annotation or by its Cluster");
    }
    let status = decode::<OpenStackServer>(&stored)?.status.unwrap_or_default();
    match status.conditions.first().and_then(|ready| ready.reason.as_ref().zip(ready.message.as_ref())) {
        Some((reason, message)) => bail!("{reason}: {message}"),
        None => Ok(()),
    }
}
