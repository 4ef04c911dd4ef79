//! One credential's token, shared by everything that uses the credential.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use reqwest::{Body, StatusCode};
use secrecy::ExposeSecret;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::keystone::{self, Token};
use super::request::Request;
use super::transport::{Reply, Transport};
use super::{Credentials, Error, Kind, RetryPolicy};

/// Keystone locks a user out after a few failures. The pause doubles with each; other credentials are another session.
const FIRST_PAUSE: Duration = Duration::from_secs(5 * 60);
const MAX_PAUSE: Duration = Duration::from_secs(3600);
/// How long a login is waited for after the last has timed out, so that a Keystone that is back costs no failure.
const MAX_WAIT_AFTER_TIMEOUT: Duration = Duration::from_millis(500);

/// The last login's failure.
#[derive(Clone)]
struct Failure {
    error: Error,
    at: Instant,
    pause: Duration,
}

pub(super) struct Session {
    pub transport: Transport,
    credentials: Credentials,
    last_login: Mutex<Option<Result<Arc<Token>, Error>>>,
    logins: AtomicU64,
    failure: parking_lot::Mutex<Option<Failure>>,
}

impl Session {
    pub fn new(transport: Transport, credentials: Credentials) -> Self {
        Self { transport, credentials, last_login: Mutex::new(None), logins: AtomicU64::new(0), failure: None.into() }
    }

    pub fn retry_policy(&self) -> RetryPolicy {
        self.transport.retry
    }

    pub async fn token(self: &Arc<Self>) -> Result<Arc<Token>, Error> {
        self.token_other_than(None).await
    }

    async fn token_other_than(self: &Arc<Self>, refused: Option<&Arc<Token>>) -> Result<Arc<Token>, Error> {
        let failure = self.failure().clone();
        match failure {
            Some(Failure { error, at, pause }) if at.elapsed() < pause => {
                Err(error.not_before(pause.saturating_sub(at.elapsed())))
            }
            // Detached, so that it goes on and holds no worker.
            Some(Failure { error, .. }) if error.kind() == Kind::TimedOut => {
                let session = self.clone();
                let login = tokio::spawn(async move { session.shared_login(None).await });
                timeout(MAX_WAIT_AFTER_TIMEOUT, login).await.ok().and_then(Result::ok).unwrap_or(Err(error))
            }
            _ => self.shared_login(refused).await,
        }
    }

    fn failure(&self) -> parking_lot::MutexGuard<'_, Option<Failure>> {
        self.failure.lock()
    }

    fn note(&self, error: Option<&Error>) {
        let mut failure = self.failure();
        let pause = (failure.as_ref().map_or(Duration::ZERO, |last| last.pause) * 2).clamp(FIRST_PAUSE, MAX_PAUSE);
        let pause = |error: &Error| if error.kind() == Kind::Unauthenticated { pause } else { Duration::ZERO };
        *failure = error.map(|error| Failure { error: error.clone(), at: Instant::now(), pause: pause(error) });
    }

    /// All who wait for a login share its result.
    async fn shared_login(&self, refused: Option<&Arc<Token>>) -> Result<Arc<Token>, Error> {
        let logins_before = self.logins.load(Ordering::Acquire);
        let mut last = self.last_login.lock().await;
        let just_made = self.logins.load(Ordering::Acquire) != logins_before;
        match &*last {
            Some(result) if just_made => return result.clone(),
            Some(Ok(token)) if token.is_fresh() && !refused.is_some_and(|old| Arc::ptr_eq(old, token)) => {
                return Ok(token.clone());
            }
            _ => {}
        }
        let result = keystone::log_in(&self.transport, &self.credentials).await.map(Arc::new);
        self.note(result.as_ref().err());
        *last = Some(result.clone());
        self.logins.fetch_add(1, Ordering::Release);
        result
    }

    /// Sends the request once, since its body cannot be read again.
    pub async fn stream(self: &Arc<Self>, request: &Request, data: Body) -> Result<(), Error> {
        let token = self.token().await?;
        let reply = self.transport.stream(request, &token.value, data).await?;
        let secrets = [token.value.expose_secret(), self.credentials.secret().expose_secret()];
        reply.checked(request, &secrets).map_err(|error| error.naming(|| self.credentials.describe()))?.confirm(request)
    }

    /// Sends the request, repeating it where that is safe, and reads its reply with `read`.
    pub async fn send<T>(
        self: &Arc<Self>,
        request: &Request,
        read: impl Fn(&Reply) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut retries = self.transport.retry.start();
        let mut token = self.token().await?;
        let mut renewed = false;
        loop {
            let reply = self.transport.exchange(request, Some(&token.value)).await;
            if !renewed && reply.as_ref().is_ok_and(|reply| reply.status == StatusCode::UNAUTHORIZED) {
                token = self.token_other_than(Some(&token)).await?;
                renewed = true;
                continue;
            }
            let in_body = request.secret.as_ref().map_or("", ExposeSecret::expose_secret);
            let secrets = [token.value.expose_secret(), self.credentials.secret().expose_secret(), in_body];
            match reply.and_then(|reply| read(&reply.checked(request, &secrets)?)) {
                Err(error) if request.may_retry(&error) => retries.pause(error).await?,
                result => return result.map_err(|error| error.naming(|| self.credentials.describe())),
            }
        }
    }
}
