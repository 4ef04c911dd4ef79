//! The standalone run for Gardener's Bastions, and their plans in a seed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, ensure};
use k8s_openapi::jiff::Timestamp;
use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::args::{Args, DEFAULT_TIMEOUT, Goal, Verb};
use super::documents::Document;
use super::environment::Environment;
use super::infrastructures::{Runner, Subject, with_codes};
use super::manifests::{Family, Manifests, check_names, decode, title};
use super::results::{self, Planned, Results};
use super::schema::{self, Findings};
use super::state_file::Section;
use super::{confirm, credentials, embedded, progress};
use crate::cli::cluster_args::list_if_served;
use crate::cli::output::note;
use crate::engine::{Change, Journal};
use crate::gardener::api::{Bastion, Cluster, EXTENSIONS_GROUP, Infrastructure, PROVIDER_TYPE};
use crate::gardener::bastion::input::{Context, Overrides, SECRET};
use crate::gardener::bastion::lifecycle::{self, FINALIZER, PENDING_CREATES};
use crate::gardener::bastion::machine::{Image, Machine};
use crate::gardener::bastion::preview;
use crate::gardener::error::Error;
use crate::gardener::validation::Problems;
use crate::openstack::{Connector, Credentials, DryRun};
use crate::operator::objects::{ApiServer, InMemory, Object, ObjectKey, Objects, Overlay};

/// One Bastion in files, with its shoot's objects.
struct Run<'a> {
    environment: &'a Environment,
    connector: Connector,
    store: Arc<Overlay>,
    objects: Objects,
    overrides: Overrides,
    bastion: Bastion,
}

/// The Bastions of the input, checked as an API server would.
pub struct Bastions<'a> {
    args: &'a Args,
    manifests: &'a Manifests,
    goal: Goal,
    documents: Vec<Value>,
    dry_run: Arc<DryRun>,
}

fn checked(document: &Document, schema: &Value) -> anyhow::Result<Value> {
    let mut object = document.value.clone();
    Findings::default().check_strictly(schema, &mut object)?;
    let bastion: Bastion = decode(&object)?;
    ensure!(!bastion.home().is_empty(), "metadata.namespace is required, since it names the shoot; set it or give -n");
    check_names(bastion.own_name(), bastion.home())?;
    Ok(object)
}

impl<'a> Bastions<'a> {
    pub fn read(args: &'a Args, manifests: &'a Manifests, goal: Goal) -> anyhow::Result<Self> {
        let mut spec =
            json!(Bastion::crd())["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].take();
        spec["properties"]["providerConfig"] = json!({});
        let (schema, mut documents) = (schema::around(spec), Vec::<Value>::new());
        for (_, document) in manifests.subjects().into_iter().filter(|(family, _)| *family == Family::Bastions) {
            let object = checked(document, &schema).with_context(|| document.title())?;
            documents.retain(|earlier| title(earlier) != title(&object));
            documents.push(object);
        }
        Ok(Self { args, manifests, goal, documents, dry_run: Arc::default() })
    }

    pub async fn run(
        &self,
        verb: Verb,
        environment: &Environment,
        shoots: &[Subject],
        results: &mut Results,
    ) -> anyhow::Result<()> {
        match verb {
            Verb::Plan => results.add_plans(self.plan(environment, shoots).await?),
            Verb::Apply(timeout) => self.apply(environment, shoots, timeout, results).await,
        }
    }

    /// So that the plan of a shoot's deletion knows that its bastions have gone first.
    pub fn show_plans_to(&self, runner: &mut Runner) {
        if !self.documents.is_empty() {
            runner.actuator.connector = Connector::clone(&runner.actuator.connector).dry(self.dry_run.clone()).into();
        }
    }

    async fn plan(&self, environment: &Environment, shoots: &[Subject]) -> anyhow::Result<Vec<Planned>> {
        let mut plans = Vec::new();
        for document in &self.documents {
            let mut run = self.open(document, environment, shoots)?;
            (run.overrides.builds_infrastructure, run.overrides.dry_run) = (true, Some(self.dry_run.clone()));
            plans.push(planned(run.context(&Journal::default()), &run.bastion, self.goal).await);
        }
        Ok(plans)
    }

    async fn apply(
        &self,
        environment: &Environment,
        shoots: &[Subject],
        timeout: Option<Duration>,
        results: &mut Results,
    ) -> anyhow::Result<()> {
        for document in &self.documents {
            let (mut run, title) = (self.open(document, environment, shoots)?, format!("Bastion {}", title(document)));
            let has_failed = |shoot: &Subject| shoot.document["status"]["lastOperation"]["state"] == "Error";
            if self.goal == Goal::Exists && shoot_of(document, shoots).is_some_and(has_failed) {
                results.fail(format!("{title}: left out, since its Infrastructure has failed"));
                continue;
            }
            let operation = lifecycle::operation(&run.bastion);
            let text = match run.apply(timeout.unwrap_or(DEFAULT_TIMEOUT)).await {
                Ok(changes) => {
                    let address = run.bastion.address().map(|address| format!(" Address: {address}"));
                    results::success(&title, operation, &changes) + &address.unwrap_or_default() + "\n"
                }
                Err(error) => {
                    results.fail(format!("{title}: {}", with_codes(&error)));
                    String::new()
                }
            };
            let mut document = document.clone();
            document["status"] = Value::Null;
            json_patch::merge(&mut document, &json!({"status": run.bastion.status}));
            results.add(&text, [document])?;
        }
        Ok(())
    }

    fn open<'b>(&self, document: &Value, environment: &'b Environment, shoots: &[Subject]) -> anyhow::Result<Run<'b>> {
        let (mut object, name, file) = (document.clone(), title(document), environment.state_file.clone());
        let pending = file.as_ref().and_then(|file| file.get(Section::Bastions, &name)).unwrap_or_default();
        let deleted_at = (self.goal == Goal::Gone).then(|| format!("{:.0}", Timestamp::now()));
        let metadata = json!({
            "finalizers": [FINALIZER], "deletionTimestamp": deleted_at, "annotations": {PENDING_CREATES: pending["pendingCreates"]},
        });
        json_patch::merge(&mut object, &json!({"metadata": metadata}));
        let (bastion, objects) = (decode::<Bastion>(&object)?, InMemory::default());
        let (shoot, subject) = (bastion.home(), shoot_of(document, shoots));
        objects.put(&ObjectKey::of(&bastion), object);
        if let Some(cluster) = self.manifests.of_kind(EXTENSIONS_GROUP, "Cluster").rfind(|it| it.name() == shoot) {
            objects.put(&ObjectKey::new::<Cluster>("", shoot), cluster.value.clone());
        }
        if let Some(subject) = subject {
            objects.put(&ObjectKey::new::<Infrastructure>(shoot, shoot), subject.document.clone());
        }
        let credentials = match (subject, &environment.sim) {
            (Some(subject), _) => subject.credentials.clone(),
            (None, Some(sim)) => Ok(embedded::credentials(sim)?),
            (None, None) => self.credentials(&objects, shoot)?,
        };
        let machine = environment.sim.as_ref().filter(|_| self.goal == Goal::Exists).map(|_| {
            note("The embedded cloud's flavor m1.small and image lab-image stand in for those of the CloudProfile.");
            Machine { flavor: "m1.small".into(), image: Image::Name("lab-image".into()) }
        });
        let store = Arc::new(Overlay::of(objects).saving(move |_, object| {
            let pending = object.and_then(|object| object["metadata"]["annotations"].get(PENDING_CREATES));
            let entry = pending.map(|pending| json!({"pendingCreates": pending}));
            let file = file.as_ref().filter(|file| file.get(Section::Bastions, &name) != entry);
            file.map_or(Ok(()), |file| file.put(Section::Bastions, &name, entry)).map_err(|error| format!("{error:#}"))
        }));
        let overrides = Overrides { credentials: Some(credentials?), machine, ..Overrides::default() };
        let (connector, objects) = (environment.connector(), Objects::new(store.clone()));
        Ok(Run { environment, connector, store, objects, overrides, bastion })
    }

    /// Without an Infrastructure, as for a deletion that is to spare it: those that gardenlet would give one.
    fn credentials(&self, objects: &InMemory, shoot: &str) -> anyhow::Result<Result<Credentials, Problems>> {
        let cluster = objects.read(&ObjectKey::new::<Cluster>("", shoot)).unwrap_or_default();
        let region = cluster["spec"]["shoot"]["spec"]["region"].as_str().unwrap_or_default();
        let spec = json!({"type": PROVIDER_TYPE, "region": region, "secretRef": {"name": SECRET}});
        let infra = decode(&json!({"metadata": {"namespace": shoot}, "spec": spec}))?;
        credentials::find(
            self.manifests,
            &infra,
            self.manifests.cluster(shoot)?.as_ref(),
            self.args.os_cloud.as_deref(),
        )
    }
}

fn shoot_of<'a>(bastion: &Value, shoots: &'a [Subject]) -> Option<&'a Subject> {
    shoots.iter().find(|shoot| shoot.document["metadata"]["namespace"] == bastion["metadata"]["namespace"])
}

impl Run<'_> {
    fn context<'a>(&'a self, journal: &'a Journal) -> Context<'a> {
        Context { objects: &self.objects, connector: &self.connector, journal, overrides: &self.overrides }
    }

    /// Comes back while the cloud needs time.
    async fn apply(&mut self, timeout: Duration) -> Result<Vec<Change>, Error> {
        self.confirm().await?;
        let (journal, started, stop, mut said) = (progress::journal(), Instant::now(), &self.environment.stop, None);
        loop {
            let stored = self.store.objects().read(&ObjectKey::of(&self.bastion)).unwrap_or_default();
            let mut bastion = decode(&stored).map_err(|error| Error::Operator(error.to_string()))?;
            let may_wait = started.elapsed() < timeout;
            let result = Box::pin(lifecycle::run(self.context(&journal), &mut bastion, || may_wait)).await;
            self.bastion = bastion;
            let Err(error) = result else { return Ok(journal.applied()) };
            let Some(delay) = error.waiting().filter(|_| may_wait) else {
                journal.applied().iter().for_each(|change| note(&format!("  {}", change.title())));
                return Err(error);
            };
            if said.replace(error.to_string()) != Some(error.to_string()) {
                note(&error.to_string());
            }
            stop.run_until_cancelled(tokio::time::sleep(delay)).await.ok_or(Error::Interrupted)?;
        }
    }

    async fn confirm(&self) -> Result<(), Error> {
        if !self.bastion.is_deleting() || !self.environment.asks_before_deleting {
            return Ok(());
        }
        let plan = Box::pin(preview::plan(self.context(&Journal::default()), &self.bastion, true)).await?;
        if !plan.changes.iter().any(|change| change.by_name_only) {
            return Ok(());
        }
        let shown = format!("{}:\n\n{plan}", ObjectKey::of(&self.bastion));
        confirm::deletion(&shown, &self.environment.stop).await.map_err(|error| Error::Operator(error.to_string()))
    }
}

async fn planned(cx: Context<'_>, bastion: &Bastion, goal: Goal) -> Planned {
    let key = ObjectKey::of(bastion);
    let data = json!({"bastion": key.path()});
    match Box::pin(preview::plan(cx, bastion, goal == Goal::Gone)).await {
        Ok(plan) => Planned::new(key.to_string(), "", &plan, data),
        Err(error) => Planned::failed(key.to_string(), data, with_codes(&error)),
    }
}

/// An empty namespace means all.
pub async fn plan_live(
    client: &kube::Client,
    environment: &Environment,
    namespace: &str,
    goal: Goal,
) -> anyhow::Result<Vec<Planned>> {
    let (store, all) = (Arc::new(ApiServer(client.clone())), ObjectKey::new::<Bastion>(namespace, ""));
    let found = list_if_served(client, &*store, &all).await?;
    let (objects, connector, mut plans) = (Objects::new(store), environment.connector(), Vec::new());
    let (journal, overrides) = (Journal::default(), Overrides::default());
    let cx = Context { objects: &objects, connector: &connector, journal: &journal, overrides: &overrides };
    for object in found.iter().filter(|object| object["spec"]["type"] == PROVIDER_TYPE) {
        plans.push(match decode(object) {
            Ok(bastion) => planned(cx, &bastion, goal).await,
            Err(error) => {
                Planned::failed(format!("Bastion {}", title(object)), json!({"bastion": title(object)}), error)
            }
        });
    }
    Ok(plans)
}
