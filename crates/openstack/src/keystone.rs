//! Logging in.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use tokio::time::Instant;

use super::catalog::{self, Catalog};
use super::request::{LOGIN_PATH, Request};
use super::transport::Transport;
use super::{Credentials, Error, Kind, Service, null_as_default};

const MAX_USE: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug)]
pub(super) struct Token {
    pub value: SecretString,
    pub project_id: String,
    pub project_name: Option<String>,
    pub user_id: String,
    pub rights: Rights,
    pub catalog: Catalog,
    renew_at: Instant,
    is_invalidated: AtomicBool,
}

/// What a token says of its bearer's rights. Each service's policy decides what they are worth.
#[derive(Debug, Clone, Default)]
pub struct Rights {
    /// With those that they imply.
    pub roles: BTreeSet<String>,
    /// An application credential that has any can make no other request.
    pub access_rules: Vec<AccessRule>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct AccessRule {
    /// Its type in the catalog.
    pub service: String,
    pub method: String,
    pub path: String,
}

impl Rights {
    /// Whether the access rules let any such request through.
    pub fn may_send(&self, service: Service, method: &str) -> bool {
        let allows = |rule: &AccessRule| rule.method == method && service.types().contains(&&*rule.service);
        self.access_rules.is_empty() || self.access_rules.iter().any(allows)
    }
}

impl Token {
    pub fn is_fresh(&self) -> bool {
        Instant::now() < self.renew_at && !self.is_invalidated.load(Ordering::Relaxed)
    }

    /// Makes the next run log in again, and so get a new catalog.
    pub fn invalidate(&self) {
        self.is_invalidated.store(true, Ordering::Relaxed);
    }
}

#[derive(Deserialize)]
struct Envelope {
    token: Issued,
}

#[derive(Deserialize)]
struct Issued {
    issued_at: Option<String>,
    expires_at: Option<String>,
    project: Option<Identified>,
    user: Identified,
    #[serde(default)]
    catalog: Vec<catalog::Entry>,
    #[serde(default, deserialize_with = "null_as_default")]
    roles: Vec<Role>,
    #[serde(default, deserialize_with = "null_as_default")]
    application_credential: ApplicationCredential,
}

#[derive(Deserialize)]
struct Role {
    name: Option<String>,
}

#[derive(Default, Deserialize)]
struct ApplicationCredential {
    #[serde(default, deserialize_with = "null_as_default")]
    access_rules: Vec<AccessRule>,
}

#[derive(Deserialize)]
struct Identified {
    id: String,
    name: Option<String>,
}

impl Issued {
    /// Both times come from Keystone's clock, so ours may be wrong.
    fn lifetime(&self) -> Option<Duration> {
        let parse = |text: &Option<String>| text.as_deref()?.parse::<Timestamp>().ok();
        parse(&self.expires_at)?.duration_since(parse(&self.issued_at)?).try_into().ok()
    }
}

pub(super) async fn log_in(transport: &Transport, credentials: &Credentials) -> Result<Token, Error> {
    let mut url = credentials.auth_url.clone();
    url.set_path(&format!("{}{LOGIN_PATH}", credentials.auth_url.path()));
    let request = Request::new(Service::Keystone, Method::POST, url).body(credentials.login_body()).repeatable(true);
    let mut retries = transport.retry.start();
    loop {
        match try_log_in(transport, credentials, &request).await {
            // Everyone with this credential waits for it, each on a worker.
            Err(error) if request.may_retry(&error) && error.kind() != Kind::TimedOut => retries.pause(error).await?,
            result => return result.map_err(|error| error.naming(|| credentials.describe())),
        }
    }
}

async fn try_log_in(transport: &Transport, credentials: &Credentials, request: &Request) -> Result<Token, Error> {
    let started = Instant::now();
    let secrets = [credentials.secret().expose_secret(), credentials.doubtful_id().unwrap_or_default()];
    let reply = transport.exchange(request, None).await?.checked(request, &secrets)?;
    let Envelope { token: issued } = reply.decode(request)?;
    let fail = |kind, message| Error::new(kind, request.describe(), message);
    let value = reply.headers.get("x-subject-token").and_then(|value| value.to_str().ok());
    let lifetime = issued.lifetime().unwrap_or(MAX_USE).min(MAX_USE);
    Ok(Token {
        value: value.ok_or_else(|| fail(Kind::Unavailable, "the reply holds no token"))?.into(),
        project_name: issued.project.as_ref().and_then(|project| project.name.clone()),
        project_id: issued.project.ok_or_else(|| fail(Kind::Unauthenticated, "the token is for no project"))?.id,
        user_id: issued.user.id,
        rights: Rights {
            roles: issued.roles.into_iter().filter_map(|role| role.name).collect(),
            access_rules: issued.application_credential.access_rules,
        },
        catalog: Catalog::new(issued.catalog, &credentials.interface),
        is_invalidated: AtomicBool::new(false),
        renew_at: started + lifetime.mul_f32(0.9),
    })
}
