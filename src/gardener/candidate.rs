//! Tries a candidate credential against a shoot, with logins and reads alone.
//!
//! OpenStack has no way to ask whether a write would be allowed. So the candidate's roles and access rules stand in
//! for that, and it is held against the credential that it is to replace.

use std::collections::BTreeSet;

use secrecy::ExposeSecret;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::Backend;
use super::actuator::Actuator;
use super::api::annotation::ACCEPT_PROJECT;
use super::error::{Error, code};
use super::health::Failure;
use super::input::{Context, Input};
use super::state::Key;
use super::status::Operation;
use super::validation::Problems;
use crate::engine::text::summarise;
use crate::engine::{Action, Change, Journal};
use crate::openstack::neutron::{Network, Router, SecurityGroup};
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Auth, Cloud, Credentials, Kind, Resource, Rights, Service};
use crate::resources::writes::only_marks;

/// How the names of the roles end that OpenStack's services and its vendors give no right to write.
const READ_ONLY_ROLES: [&str; 4] = ["reader", "viewer", "observer", "auditor"];
/// What every shoot's life takes.
const WRITES: [(Service, &[&str]); 2] =
    [(Service::Neutron, &["POST", "PUT", "DELETE"]), (Service::Nova, &["POST", "DELETE"])];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    Warning,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub result: Verdict,
    pub message: String,
}

impl Check {
    pub fn new(name: &'static str, result: Verdict, message: impl ToString) -> Self {
        Self { name, result, message: message.to_string() }
    }
}

pub struct Trial {
    actuator: Actuator,
    /// The roles that the candidate is meant to do without.
    dropped_roles: Vec<String>,
}

impl Trial {
    pub fn new(actuator: Actuator, dropped_roles: Vec<String>) -> Self {
        // Both backends start from the same reads, and this one needs no program.
        Self { actuator: Actuator { forced_backend: Some(Backend::Flow), ..actuator }, dropped_roles }
    }

    /// `input` has the present credentials. The checks end at a failure that makes the rest pointless.
    pub async fn run(&self, mut input: Input, candidate: Result<Credentials, Problems>) -> Vec<Check> {
        let logged_in = async {
            let candidate = candidate?;
            Ok::<_, Error>((self.actuator.connector.connect(&candidate, &input.infra.spec.region).await?, candidate))
        };
        let (cloud, candidate) = match logged_in.await {
            Ok(both) => both,
            Err(error) => return vec![Check::new("login", Verdict::Failed, error)],
        };
        let present = self.present(&input, &candidate).await;
        let is_leaving = input.infra.metadata.deletion_timestamp.is_some();
        let operation =
            if Operation::of(&input.infra) == Operation::Create { Operation::Create } else { Operation::Reconcile };
        let mut known_changes = Vec::new();
        if present.is_ok() && !is_leaving {
            known_changes = self.changes(&mut input, operation).await.unwrap_or_default();
        }

        input.credentials = Ok(candidate.clone());
        let reconcile = if is_leaving { None } else { Some(self.changes(&mut input, operation).await) };
        let deletion = self.changes(&mut input, Operation::Delete).await;
        let mut checks = vec![Check::new("login", Verdict::Ok, candidate.describe())];
        let outcomes: Vec<_> = reconcile.iter().chain([&deletion]).collect();
        let project = project(&input, &cloud, present.as_ref().ok(), &outcomes);
        let is_elsewhere = project.result == Verdict::Failed;
        checks.push(project);
        if is_elsewhere {
            return checks;
        }
        checks.push(roles(
            cloud.rights(),
            present.as_ref().map(Cloud::rights).map_err(|why| &**why),
            &self.dropped_roles,
        ));
        checks.extend(access_rules(cloud.rights()));
        checks.extend(reconcile.map(|planned| match planned {
            Ok(changes) => new_changes(&input, &changes, &known_changes),
            Err(error) => Check::new("reconcile", Verdict::Failed, error),
        }));
        checks.push(match deletion {
            Ok(_) => Check::new("deletion", Verdict::Ok, "every read is answered"),
            Err(error) => Check::new("deletion", Verdict::Failed, error),
        });
        if cloud.offers(Service::Octavia) {
            checks.push(octavia(&cloud, present.as_ref().ok(), input.infra.shoot()).await);
        }
        checks
    }

    /// Keystone locks a user out after a few refusals, so a login that is sure to fail is not tried.
    async fn present(&self, input: &Input, candidate: &Credentials) -> Result<Cloud, String> {
        let present =
            input.credentials.as_ref().map_err(|_| "the present Secret is absent, unreadable or incomplete")?;
        let failure = Failure::of(&serde_json::json!(input.infra.status));
        if failure.is_some_and(|failure| failure.codes.iter().any(|its| its == code::UNAUTHENTICATED)) {
            return Err("Keystone refuses the present credential".into());
        }
        if is_new_password(present, candidate) {
            return Err("the candidate is the same user with a new password".into());
        }
        let cloud = self.actuator.connector.connect(present, &input.infra.spec.region).await;
        cloud.map_err(|error| format!("the present credential cannot log in: {error}"))
    }

    async fn changes(&self, input: &mut Input, operation: Operation) -> Result<Vec<Change>, Error> {
        input.operation = operation;
        let (journal, stop) = (Journal::default(), CancellationToken::new());
        let mut changes =
            Box::pin(self.actuator.preview(input, Context::read_only(&journal, &stop))).await?.plan.changes;
        changes.retain(|change| change.action != Action::Import && !only_marks(change));
        Ok(changes)
    }
}

fn is_new_password(present: &Credentials, candidate: &Credentials) -> bool {
    let (Auth::Password { user, password, .. }, Auth::Password { user: its_user, password: its_password, .. }) =
        (&present.auth, &candidate.auth)
    else {
        return false;
    };
    present.auth_url == candidate.auth_url
        && user == its_user
        && password.expose_secret() != its_password.expose_secret()
}

/// The state knows best. Where it names no project, as upstream's does not, the present credential is asked too.
fn project(input: &Input, cloud: &Cloud, present: Option<&Cloud>, plans: &[&Result<Vec<Change>, Error>]) -> Check {
    let (id, title) = (cloud.project_id(), cloud.project_title());
    let failed =
        |evidence: &str| Check::new("project", Verdict::Failed, format!("it is for project {title}, but {evidence}"));
    for plan in plans {
        if let Err(Error::OtherProject { evidence, .. }) = plan {
            return failed(evidence);
        }
    }
    let recorded = input.stored().ok().and_then(|stored| stored.known().get(Key::PROJECT).map(String::from));
    let is_accepted = input.infra.annotation(ACCEPT_PROJECT) == Some(id);
    match recorded.as_deref().or(present.map(Cloud::project_id)) {
        Some(its) if its == id => Check::new("project", Verdict::Ok, format!("{title} is the shoot's")),
        _ if is_accepted => {
            Check::new("project", Verdict::Warning, format!("the shoot is annotated to move to {title}"))
        }
        Some(its) if input.infra.provider_status().is_some() => failed(&format!("the shoot is in project {its}")),
        None if input.infra.provider_status().is_some() && plans.iter().any(|plan| plan.is_ok()) => {
            Check::new("project", Verdict::Ok, format!("{title} holds the shoot's resources"))
        }
        _ => Check::new("project", Verdict::Warning, format!("nothing shows that {title} is the shoot's")),
    }
}

fn roles(candidate: &Rights, present: Result<&Rights, &str>, dropped: &[String]) -> Check {
    let list = |roles: &mut dyn Iterator<Item = &String>| summarise(&roles.cloned().collect::<Vec<_>>());
    let (check, has) = (|result, message| Check::new("roles", result, message), list(&mut candidate.roles.iter()));
    if candidate.roles.is_empty() {
        return check(Verdict::Warning, "Keystone names none".into());
    }
    if candidate.roles.iter().all(|role| READ_ONLY_ROLES.iter().any(|end| role.to_lowercase().ends_with(end))) {
        return check(Verdict::Failed, format!("it has only {has}, which cannot write"));
    }
    let present = match present {
        Ok(present) => present,
        Err(why) => return check(Verdict::Warning, format!("{has}; not compared, since {why}")),
    };
    let lost: BTreeSet<_> = present.roles.difference(&candidate.roles).filter(|role| !dropped.contains(role)).collect();
    if lost.is_empty() {
        return check(Verdict::Ok, has);
    }
    let lost = list(&mut lost.into_iter());
    check(
        Verdict::Failed,
        format!("it lacks {lost}, which the present credential has; if that is meant, give --without-role"),
    )
}

fn access_rules(rights: &Rights) -> Option<Check> {
    let each = WRITES.iter().flat_map(|(service, methods)| methods.iter().map(move |method| (*service, *method)));
    let barred = each.filter(|(service, method)| !rights.may_send(*service, method));
    let barred: Vec<_> = barred.map(|(service, method)| format!("{method} to {}", service.name())).collect();
    let (result, message) = match (rights.access_rules.is_empty(), barred.is_empty()) {
        (true, _) => return None,
        (_, true) => (Verdict::Warning, "they limit it to some paths, and those of writes are not checked".into()),
        (_, false) => (Verdict::Failed, format!("they allow no {}", barred.join(", no "))),
    };
    Some(Check::new("access rules", result, message))
}

/// A deletion takes a refusal to mean that there are no load balancers, and is then blocked by their ports.
async fn octavia(candidate: &Cloud, present: Option<&Cloud>, shoot: &str) -> Check {
    // Any filter will do that keeps the list short.
    let filter = [("name", shoot)];
    let Err(error) = candidate.list::<LoadBalancer>(&filter).await else {
        return Check::new("octavia", Verdict::Ok, "it may list load balancers");
    };
    match present {
        Some(present) if present.list::<LoadBalancer>(&filter).await.is_err_and(|it| it.kind() == Kind::Forbidden) => {
            Check::new("octavia", Verdict::Warning, "like the present credential, it cannot list load balancers")
        }
        _ => Check::new("octavia", Verdict::Failed, error),
    }
}

/// Neutron leaves out of a list what policy hides. A reconcile would then make those resources a second time.
fn new_changes(input: &Input, changes: &[Change], known: &[Change]) -> Check {
    let known: Vec<_> = known.iter().map(Change::title).collect();
    let new: Vec<_> = changes.iter().filter(|change| !known.contains(&change.title())).collect();
    let titles = summarise(&new.iter().map(|change| change.title()).collect::<Vec<_>>());
    let is_unseen = |change: &&Change| {
        change.action == Action::Create
            && [Network::LABEL, Router::LABEL, SecurityGroup::LABEL].contains(&&*change.kind)
    };
    let (result, message) = match new[..] {
        [] => (Verdict::Ok, "every read is answered, and the rotation changes nothing".into()),
        _ if input.infra.provider_status().is_some() && new.iter().any(is_unseen) => (
            Verdict::Failed,
            format!("resources of the shoot are hidden from it or gone, so a reconcile would do: {titles}"),
        ),
        _ => (Verdict::Ok, format!("every read is answered, and the next reconcile does: {titles}")),
    };
    Check::new("reconcile", result, message)
}
