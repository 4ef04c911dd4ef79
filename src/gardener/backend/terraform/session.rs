//! Sets Terraform up for one shoot, as far as its plan.

use secrecy::ExposeSecret;

use super::configuration::Configuration;
use super::relay::Relay;
use crate::gardener::backend::Job;
use crate::gardener::error::Error;
use crate::openstack::{Auth, Credentials, Reference, User};
use crate::terraform::{Planned, Program, Turn, Workspace};

/// Taken before the observation, which must be fresh when Terraform starts.
pub async fn wait_for_turn<'a>(program: &'a Program, job: &Job<'_>) -> Result<Turn<'a>, Error> {
    program.path()?;
    let turn = job.observe("wait for a free runner", async { Ok(program.turn().await) }).await?;
    turn.ok_or(Error::Queued)
}

pub async fn plan<'a>(
    program: &'a Program,
    job: &Job<'_>,
    configuration: &Configuration,
    relay: &Relay,
) -> Result<(Workspace<'a>, Planned), Error> {
    let credentials = job.credentials()?;
    let redactor = credentials.clone();
    let mut workspace = Workspace::create(program, job.stop, move |text| redactor.redact(text))?;
    for (name, text) in &configuration.files {
        workspace.write(name, text)?;
    }
    workspace.write_state(&configuration.state)?;
    workspace.set_variable("OS_AUTH_URL", relay.auth_url.as_str());
    workspace.set_variable("OS_REGION_NAME", job.input.infra.spec.region.as_str());
    variables(credentials).into_iter().for_each(|(name, value)| workspace.set_variable(name, value));
    job.observe("terraform init", async { Ok(workspace.init().await?) }).await?;
    let planned =
        job.observe("terraform plan", async { relay.explain(workspace.plan(configuration.destroys).await) }).await?;
    Ok((workspace, planned))
}

/// The provider's names for the credentials.
fn variables(credentials: &Credentials) -> Vec<(&'static str, &str)> {
    let secret = credentials.secret().expose_secret();
    let mut variables = vec![("OS_ENDPOINT_TYPE", credentials.interface.as_str())];
    match &credentials.auth {
        Auth::Password { user: who, project, project_domain, .. } => {
            variables.extend(user(who));
            variables.extend([("OS_PASSWORD", secret), reference(project, ["OS_PROJECT_ID", "OS_PROJECT_NAME"])]);
            if matches!(project, Reference::Name(_)) {
                variables.push(reference(project_domain, ["OS_PROJECT_DOMAIN_ID", "OS_PROJECT_DOMAIN_NAME"]));
            }
        }
        Auth::ApplicationCredentialId { id, .. } => {
            variables
                .extend([("OS_APPLICATION_CREDENTIAL_ID", id.as_str()), ("OS_APPLICATION_CREDENTIAL_SECRET", secret)]);
        }
        Auth::ApplicationCredentialName { name, user: who, .. } => {
            variables.extend(user(who));
            variables.extend([
                ("OS_APPLICATION_CREDENTIAL_NAME", name.as_str()),
                ("OS_APPLICATION_CREDENTIAL_SECRET", secret),
            ]);
        }
    }
    variables
}

fn user(user: &User) -> Vec<(&'static str, &str)> {
    match user {
        User::Id(id) => vec![("OS_USER_ID", id)],
        User::Name { name, domain } => {
            vec![("OS_USERNAME", name), reference(domain, ["OS_USER_DOMAIN_ID", "OS_USER_DOMAIN_NAME"])]
        }
    }
}

fn reference<'a>(reference: &'a Reference, [by_id, by_name]: [&'static str; 2]) -> (&'static str, &'a str) {
    match reference {
        Reference::Id(id) => (by_id, id),
        Reference::Name(name) => (by_name, name),
    }
}
