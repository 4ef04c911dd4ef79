//! Logging in.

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
use super::{Credentials, Error, Kind, Service};

const MAX_USE: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug)]
pub(super) struct Token {
    pub value: SecretString,
    pub project_id: String,
    pub user_id: String,
    pub catalog: Catalog,
    renew_at: Instant,
    is_invalidated: AtomicBool,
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
}

#[derive(Deserialize)]
struct Identified {
    id: String,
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
            result => return result,
        }
    }
}

async fn try_log_in(transport: &Transport, credentials: &Credentials, request: &Request) -> Result<Token, Error> {
    let started = Instant::now();
    let reply = transport.exchange(request, None).await?.checked(request, &[credentials.secret().expose_secret()])?;
    let Envelope { token: issued } = reply.decode(request)?;
    let fail = |kind, message| Error::new(kind, request.describe(), message);
    let value = reply.headers.get("x-subject-token").and_then(|value| value.to_str().ok());
    let lifetime = issued.lifetime().unwrap_or(MAX_USE).min(MAX_USE);
    Ok(Token {
        value: value.ok_or_else(|| fail(Kind::Unavailable, "the reply holds no token"))?.into(),
        project_id: issued.project.ok_or_else(|| fail(Kind::Unauthenticated, "the token is for no project"))?.id,
        user_id: issued.user.id,
        catalog: Catalog::new(issued.catalog, &credentials.interface),
        is_invalidated: AtomicBool::new(false),
        renew_at: started + lifetime.mul_f32(0.9),
    })
}
