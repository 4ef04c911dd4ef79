//! Runs the controllers round after round. As in a cluster, an object runs again when something that it has read changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, ensure};
use futures::StreamExt;
use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::core::{self, Unplaced};
use super::input::{Input, Subject};
use super::sim_fixtures::Fixtures;
use crate::cli::output::note;
use crate::cli::standalone::args::Goal;
use crate::cli::standalone::environment::Environment;
use crate::cli::standalone::progress;
use crate::cluster_api::api::core::Machine;
use crate::cluster_api::context::{Context, Next, Settings};
use crate::cluster_api::{Controller, Error, ErrorKind, conditions};
use crate::engine::{Change, Journal};
use crate::openstack::{Cloud, Connector, DryRun};
use crate::operator::objects::{ObjectKey, Objects, Overlay};

const AT_ONCE: usize = 10;
const POLL: Duration = Duration::from_millis(500);

pub struct Rounds<'a> {
    input: &'a Input,
    environment: &'a Environment,
    store: Arc<Overlay>,
    connector: Arc<Connector>,
    settings: Arc<Settings>,
    fixtures: Option<Fixtures<'a>>,
    is_dry: bool,
    tasks: Vec<Task>,
    /// Each task's index.
    keys: HashMap<ObjectKey, usize>,
    /// By subject, the server that a controller has made for it.
    servers: HashMap<ObjectKey, usize>,
}

struct Task {
    controller: Controller,
    key: ObjectKey,
    cx: Context,
    /// The revision of all that the last run has read.
    reads: Arc<Mutex<HashMap<ObjectKey, u64>>>,
    result: Option<Result<Next, Error>>,
}

/// What has become of a subject, and of the server that was made for it.
pub struct Outcome {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub error: Option<Error>,
    /// Why it is not at its goal, as its status has it.
    pub unfinished: Option<String>,
    pub object: Option<Value>,
}

impl<'a> Rounds<'a> {
    pub async fn new(
        input: &'a Input,
        store: Overlay,
        environment: &'a Environment,
        dry_run: Option<Arc<DryRun>>,
    ) -> anyhow::Result<Self> {
        let is_dry = dry_run.is_some();
        let connector = Arc::new(dry_run.into_iter().fold(environment.connector(), Connector::dry));
        let mut settings = Settings { fallback_identity: input.identity.clone(), ..Settings::default() };
        let fixtures = match &environment.sim {
            Some(sim) => Some(Fixtures::start(sim, connector.clone(), &mut settings).await?),
            None => None,
        };
        let (store, settings, (tasks, keys, servers)) = (store.into(), settings.into(), Default::default());
        let mut rounds =
            Self { input, environment, store, connector, settings, fixtures, is_dry, tasks, keys, servers };
        input.subjects.iter().for_each(|subject| rounds.add(subject.controller, subject.key.clone()));
        Ok(rounds)
    }

    fn add(&mut self, controller: Controller, key: ObjectKey) {
        let reads = Arc::new(Mutex::new(HashMap::new()));
        let (store, noted) = (self.store.clone(), reads.clone());
        let objects = Objects::new(self.store.clone())
            .telling(move |key| _ = noted.lock().entry(key.clone()).or_insert(store.revision(key)));
        let journal = if self.is_dry { Journal::default() } else { progress::journal() };
        let cx = Context { journal, ..Context::new(objects, self.connector.clone(), self.settings.clone()) };
        self.keys.insert(key.clone(), self.tasks.len());
        self.tasks.push(Task { controller, key, cx, reads, result: None });
    }

    /// Ends when nothing can get further. The objects' own failures are in their outcomes.
    pub async fn run(&mut self, goal: Goal, timeout: Duration) -> anyhow::Result<()> {
        let deadline = Instant::now().checked_add(timeout);
        if goal == Goal::Exists {
            return self.settle(goal, deadline).await;
        }
        for subject in &self.input.subjects {
            self.edit(&subject.key, json!({"finalizers": [subject.controller.served().finalizer]}));
        }
        // A machine takes its own server along. A cluster's network must be empty, and an image unused.
        let wave = |subject: &Subject| match subject.controller {
            Controller::Machine => 0,
            Controller::Server if core::owner_of(&subject.document).is_none_or(|it| !self.keys.contains_key(&it)) => 0,
            Controller::Cluster => 1,
            _ => 2,
        };
        let waves: Vec<_> = self.input.subjects.iter().map(|subject| (wave(subject), subject)).collect();
        for now in 0..3 {
            for (_, subject) in waves.iter().filter(|(wave, _)| *wave == now) {
                self.edit(&subject.key, json!({"deletionTimestamp": format!("{:.0}", Timestamp::now())}));
            }
            self.settle(goal, deadline).await?;
        }
        Ok(())
    }

    fn edit(&self, key: &ObjectKey, metadata: Value) {
        if let Some(mut object) = self.store.objects().read(key) {
            json_patch::merge(&mut object["metadata"], &metadata);
            self.store.set(key, Some(object));
        }
    }

    async fn settle(&mut self, goal: Goal, deadline: Option<Instant>) -> anyhow::Result<()> {
        let mut polls = false;
        loop {
            let mut has_run = false;
            for controller in Controller::ALL {
                ensure!(!self.environment.stop.is_cancelled(), "stopped; the same command carries on from here");
                Unplaced::place_all(&self.input.unplaced, &self.store);
                self.add_servers();
                has_run |= self.run_due(controller, goal, polls).await?;
            }
            let waits = !self.is_dry && self.tasks.iter().any(|task| task.waits() && self.is_active(task, goal));
            if !has_run && !waits {
                return Ok(());
            }
            let is_over = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            ensure!(!is_over, "the time is over; the same command carries on from here");
            polls = !has_run;
            if polls {
                self.environment.stop.run_until_cancelled(tokio::time::sleep(POLL)).await;
            }
        }
    }

    fn add_servers(&mut self) {
        let kind = Controller::Server.kind();
        for server in
            self.store.objects().read_all(&ObjectKey { kind: kind.clone(), ..ObjectKey::new::<Machine>("", "") })
        {
            let key = ObjectKey::of_value(&kind, &server);
            if !self.keys.contains_key(&key) {
                self.servers.extend(core::owner_of(&server).map(|owner| (owner, self.tasks.len())));
                self.add(Controller::Server, key);
            }
        }
    }

    /// During a deletion, what is yet to be deleted must not be made.
    fn is_active(&self, task: &Task, goal: Goal) -> bool {
        let object = self.store.objects().read(&task.key);
        object.is_some_and(|object| goal == Goal::Exists || !object["metadata"]["deletionTimestamp"].is_null())
    }

    /// Says whether any was due.
    async fn run_due(&mut self, controller: Controller, goal: Goal, polls: bool) -> anyhow::Result<bool> {
        let is_due = |task: &Task| {
            let has_news = || task.reads.lock().iter().any(|(key, seen)| self.store.revision(key) != *seen);
            task.controller == controller
                && (task.result.is_none() || (polls && task.waits()) || has_news())
                && self.is_active(task, goal)
        };
        let due: Vec<_> = self.tasks.iter().map(is_due).collect();
        if let Some(fixtures) = &self.fixtures {
            for (task, _) in self.tasks.iter().zip(&due).filter(|(task, due)| **due && task.result.is_none()) {
                fixtures.provide(controller, &task.key, &self.store).await.with_context(|| task.key.to_string())?;
            }
        }
        let (store, stop, is_dry) = (&self.store, &self.environment.stop, self.is_dry);
        let tasks = self.tasks.iter_mut().zip(&due).filter(|(_, due)| **due && !stop.is_cancelled());
        futures::stream::iter(tasks).for_each_concurrent(AT_ONCE, |(task, _)| task.run(store, is_dry)).await;
        Ok(due.contains(&true))
    }

    /// The session that a subject, or the server made for it, has used.
    pub fn cloud(&self, subject: &Subject) -> Option<Cloud> {
        let tasks = [self.keys.get(&subject.key), self.servers.get(&subject.key)].into_iter().flatten();
        tasks.filter_map(|index| self.tasks[*index].cx.last_cloud.lock().clone()).next()
    }

    pub fn outcome(&self, subject: &Subject, goal: Goal) -> Outcome {
        let (own, server) = (&self.tasks[self.keys[&subject.key]], self.servers.get(&subject.key));
        let mut in_order: Vec<_> = [own].into_iter().chain(server.map(|index| &self.tasks[*index])).collect();
        // A machine's members follow its server, and a bastion follows its cluster's network.
        if (subject.controller == Controller::Machine) == (goal == Goal::Exists) {
            in_order.reverse();
        }
        let tasks = || in_order.iter();
        let errors = tasks().filter_map(|task| task.result.clone()?.err());
        let object = self.store.objects().read(&subject.key);
        let unfinished = object.as_ref().and_then(|object| match own.result {
            None => Some("it has not been begun".into()),
            Some(Ok(Next::OnChange)) => Some("it is paused, has no owner, or is another controller's to manage".into()),
            _ => conditions::unmet(object).or((goal == Goal::Gone).then(|| "it is still there".into())),
        });
        Outcome {
            changes: tasks().flat_map(|task| task.cx.journal.applied()).collect(),
            warnings: tasks().flat_map(|task| task.cx.journal.warnings()).collect(),
            // The cause, before what merely waits for it.
            error: errors.min_by_key(|error| (error.is_wait(), error.kind() == ErrorKind::Pending)),
            unfinished,
            object,
        }
    }
}

impl Task {
    fn waits(&self) -> bool {
        matches!(&self.result, Some(Err(error)) if error.kind() == ErrorKind::Waiting)
    }

    async fn run(&mut self, store: &Overlay, is_quiet: bool) {
        let (key, before) = (&self.key, store.objects().read(&self.key).unwrap_or_default());
        self.reads.lock().clear();
        let result = self.controller.run(&self.cx, &key.namespace, &key.name).await;
        self.reads.lock().insert(key.clone(), store.revision(key));
        let said = |result: &Result<Next, Error>| result.as_ref().err().map(ToString::to_string);
        let last = self.result.replace(result.clone());
        if self.waits() && !is_quiet && last.as_ref().and_then(said) != said(&result) {
            note(&format!("{}: {}", self.key, said(&result).unwrap_or_default()));
        }
        // Core removes a Machine once its infrastructure is gone.
        if let Some(machine) =
            core::owner_name(&before, "Machine").filter(|_| store.objects().read(&self.key).is_none())
        {
            store.set(&ObjectKey::new::<Machine>(&self.key.namespace, machine), None);
        }
    }
}
