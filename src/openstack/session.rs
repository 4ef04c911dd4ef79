//! One credential's token, shared by everything that uses the credential.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use reqwest::{Body, StatusCode};
use secrecy::ExposeSecret;
use tokio::sync::Mutex;

use super::keystone::{self, Token};
use super::transport::{Reply, Request, Transport};
use super::{Credentials, Error, RetryPolicy};

pub(super) struct Session {
    pub transport: Transport,
    credentials: Credentials,
    last_login: Mutex<Option<Result<Arc<Token>, Error>>>,
    logins: AtomicU64,
}

impl Session {
    pub fn new(transport: Transport, credentials: Credentials) -> Self {
        Self { transport, credentials, last_login: Mutex::new(None), logins: AtomicU64::new(0) }
    }

    pub fn retry_policy(&self) -> RetryPolicy {
        self.transport.retry
    }

    pub async fn token(&self) -> Result<Arc<Token>, Error> {
        self.token_other_than(None).await
    }

    /// All who wait for a login share its result, a refusal too: a wrong
    /// password tried once for each waiter could lock the account.
    async fn token_other_than(&self, refused: Option<&Arc<Token>>) -> Result<Arc<Token>, Error> {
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
        *last = Some(result.clone());
        self.logins.fetch_add(1, Ordering::Release);
        result
    }

    /// Sends the request once, since its body cannot be read again.
    pub async fn stream(&self, request: &Request, data: Body) -> Result<(), Error> {
        let token = self.token().await?;
        let reply = self.transport.stream(request, &token.value, data).await?;
        let secrets = [token.value.expose_secret(), self.credentials.secret().expose_secret()];
        reply.checked(request, &secrets)?.confirm(request)
    }

    /// Sends the request, repeating it where that is safe, and reads its reply with `read`.
    pub async fn send<T>(&self, request: &Request, read: impl Fn(&Reply) -> Result<T, Error>) -> Result<T, Error> {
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
                result => return result,
            }
        }
    }
}
