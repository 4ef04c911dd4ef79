//! What a backend works with.

use tokio_util::sync::CancellationToken;

use crate::engine::{Journal, Outcome};
use crate::gardener::Backend;
use crate::gardener::api::annotation::ACCEPT_PROJECT;
use crate::gardener::desired::Purpose;
use crate::gardener::error::Error;
use crate::gardener::identity::Identity;
use crate::gardener::input::{Context, Input, Sharing};
use crate::gardener::optional;
use crate::gardener::state::{FlowState, Key, StateStore, Stored};
use crate::gardener::status::Operation;
use crate::openstack::{Cloud, Credentials};
use crate::resources::{Evidence, Scope};

#[derive(Clone)]
pub struct Job<'a> {
    pub scope: Scope,
    /// The name of the shoot's cloud resources.
    pub name: String,
    /// Whether the Shoot is being created, with nothing done for it yet.
    pub is_new: bool,
    pub input: &'a Input,
    pub backend: Backend,
    pub stored: &'a Stored,
    /// The IDs that the stored state holds for this project.
    pub known: FlowState,
    pub store: &'a dyn StateStore,
    pub journal: &'a Journal,
    pub stop: &'a CancellationToken,
    pub sharing: Option<Sharing<'a>>,
}

impl<'a> Job<'a> {
    /// Refuses credentials for a project other than the one that holds the shoot. With
    /// those, a reconcile would build everything twice and a deletion would leak it all.
    pub fn new(
        cloud: Cloud,
        input: &'a Input,
        backend: Backend,
        stored: &'a Stored,
        context: Context<'a>,
    ) -> Result<Self, Error> {
        let Context { store, journal, stop, sharing } = context;
        let (Identity { name, owner, is_new }, known) = (input.identity(stored), stored.known());
        cloud.intents().load(known.get(Key::PENDING_CREATES));
        let scope = Scope { cloud, owner };
        let job = Self { scope, name, is_new, input, backend, stored, known, store, journal, stop, sharing };
        let project = job.scope.cloud.project_id();
        let Some(recorded) = job.known.get(Key::PROJECT).filter(|recorded| *recorded != project) else {
            return Ok(job);
        };
        if !job.accepts_project() && job.known.own_ids().next().is_some() {
            let evidence = format!("the shoot's resources are in project {recorded}");
            return Err(Error::OtherProject { evidence, project: project.into() });
        }
        Ok(job.knowing(FlowState::default()))
    }

    /// The same job, further on.
    pub fn knowing(&self, known: FlowState) -> Self {
        Self { known, ..self.clone() }
    }

    /// For when nothing of the shoot's has been found. Upstream's states name no project, but if
    /// the status records resources, this is hardly the one. A key pair is the user's and proves nothing.
    pub fn check_empty_project(&self, is_given: impl Fn(&str) -> bool) -> Result<(), Error> {
        let records_some = self.reported(Key::SECURITY_GROUP).is_some() || self.known.own_ids().any(|id| !is_given(id));
        if !records_some || self.known.get(Key::PROJECT).is_some() || self.accepts_project() {
            return Ok(());
        }
        let evidence = "none of the resources that the status records is in this project".into();
        Err(Error::OtherProject { evidence, project: self.scope.cloud.project_id().into() })
    }

    /// The ID that `providerStatus` gives the other controllers for a key of the state.
    pub fn reported(&self, key: Key) -> Option<&str> {
        let status = self.input.infra.provider_status()?;
        let networks = &status["networks"];
        let subnet = || {
            let purpose = Purpose::ALL.into_iter().find(|purpose| Key::subnet(*purpose) == key)?;
            networks["subnets"].as_array()?.iter().find(|subnet| subnet["purpose"] == purpose.name())
        };
        let optional = || Some(&networks[optional::ALL.iter().find(|kind| Key::id_of(kind) == key)?.field]);
        let entry = match key {
            Key::KEY_PAIR => return status["node"]["keyName"].as_str(),
            Key::ROUTER => &networks["router"],
            Key::NETWORK => networks,
            Key::FLOATING_NETWORK => &networks["floatingPool"],

            Key::SECURITY_GROUP => &status["securityGroups"][0],
            _ => subnet().or_else(optional)?,
        };
        entry["id"].as_str()
    }

    /// The ID that the state has for a key, unless the user supplied that resource.
    pub fn recorded(&self, key: Key) -> Option<&str> {
        match key {
            Key::ROUTER => self.known.own_router(),
            Key::NETWORK => self.known.own_network(),
            _ => self.known.get(key),
        }
    }

    /// For a resource that has the shoot's name or the recorded ID.
    pub fn evidence(&self, key: Key, id: &str) -> Evidence {
        let given = [Key::GIVEN_ROUTER, Key::GIVEN_NETWORK].map(|key| self.known.get(key));
        match Some(id) {
            id if given.contains(&id) => Evidence::Given,
            id if id == self.recorded(key) => Evidence::Recorded,
            // The shoot's machines are made with it.
            id if id == self.reported(key) => Evidence::Attached,
            _ => Evidence::Name,
        }
    }

    /// Whether the operator has confirmed that this is the right project.
    fn accepts_project(&self) -> bool {
        self.input.infra.annotation(ACCEPT_PROJECT) == Some(self.scope.cloud.project_id())
    }

    /// Whether the router's port has yet to be seen active. Until a shoot has been ready once, that goes for any port.
    pub fn awaits_interface(&self, purpose: Purpose) -> bool {
        self.known.get(Key::pending_interface(purpose)).is_some() || self.is_new
    }

    pub fn is_switch(&self) -> bool {
        self.input.operation != Operation::Delete && self.stored.backend().is_some_and(|stored| stored != self.backend)
    }

    pub fn credentials(&self) -> Result<&Credentials, Error> {
        Ok(self.input.credentials.as_ref().map_err(Clone::clone)?)
    }

    /// Runs a part that changes nothing as a task of the journal. It can be cut off at any moment.
    pub fn observe<T>(
        &self,
        task: &str,
        look: impl Future<Output = Result<T, Error>>,
    ) -> impl Future<Output = Result<T, Error>> {
        // Boxed before anything wraps it: each wrapper would copy a whole observation, which overflows a worker's stack.
        let look = Box::pin(look);
        let look = async { self.stop.run_until_cancelled(look).await.unwrap_or(Err(Error::Interrupted)) };
        let judge = |result: &Result<T, Error>| if result.is_ok() { Outcome::Unchanged } else { Outcome::Failed };
        self.journal.track(task, look, judge)
    }
}
