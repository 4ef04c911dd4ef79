//! One HTTP exchange, and when it is worth repeating.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Body, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::Instant;

use super::error::Refusal;
use super::gate::Gate;
use super::redact::blank_out;
use super::request::Request;
use super::{Error, Kind, Service};

const MAX_REPLY_BYTES: usize = 16 << 20;
/// A longer `Retry-After` is handed up, so that no worker sleeps through it.
const MAX_PAUSE: Duration = Duration::from_secs(20);
/// A request cannot switch its client's timeout off, only replace it.
const MAX_STREAM: Duration = Duration::from_secs(7 * 86400);

#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    pub first_delay: Duration,
    pub retries: usize,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self { first_delay: Duration::from_millis(100), retries: 6 }
    }
}

impl RetryPolicy {
    pub fn start(self) -> Retries {
        let delays = ExponentialBuilder::new().with_min_delay(self.first_delay).with_max_times(self.retries);
        Retries { delays: delays.with_jitter().build(), made: 0 }
    }
}

/// The retries that one request has left.
pub struct Retries {
    delays: ExponentialBackoff,
    made: usize,
}

impl Retries {
    /// Sleeps before the next try, or gives the error back if there is to be none.
    pub async fn pause(&mut self, error: Error) -> Result<(), Error> {
        // A dead or hung cloud must give its worker back soon.
        let allowed = match error.kind() {
            Kind::TimedOut => 1,
            Kind::Unreachable => 3,
            _ => usize::MAX,
        };
        let asked = error.retry_after().unwrap_or_default();
        let Some(delay) = self.delays.next().filter(|_| self.made < allowed && asked <= MAX_PAUSE) else {
            return Err(error);
        };
        self.made += 1;
        tracing::debug!(%error, "retrying");
        tokio::time::sleep(asked + delay).await;
        Ok(())
    }
}

/// What an observer learns of each request.
#[derive(Debug)]
pub struct Exchange<'a> {
    pub service: Service,
    pub method: &'a str,
    /// `None` if no reply came.
    pub status: Option<u16>,
    pub elapsed: Duration,
}

pub type Guard = fn() -> Result<(), String>;

pub(super) type Observer = Arc<dyn Fn(&Exchange<'_>) + Send + Sync>;

pub type Answer = (StatusCode, HeaderMap, Vec<u8>);

pub(super) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Vec<u8>,
}

impl Reply {
    /// Turns any status but success into an error that holds none of `secrets`.
    pub fn checked(self, request: &Request, secrets: &[&str]) -> Result<Self, Error> {
        if self.status.is_success() { Ok(self) } else { Err(self.refusal(request, secrets)) }
    }

    pub fn into_parts(self) -> Answer {
        (self.status, self.headers, self.body)
    }

    fn request_id(&self) -> Option<&str> {
        self.headers.get("x-openstack-request-id").or(self.headers.get("x-compute-request-id"))?.to_str().ok()
    }

    pub fn refusal(&self, request: &Request, secrets: &[&str]) -> Error {
        let header = |name| self.headers.get(name).and_then(|value| value.to_str().ok());
        let refusal = Refusal {
            status: self.status.as_u16(),
            body: &self.body,
            request_id: self.request_id().map(Into::into),
            retry_after: header(RETRY_AFTER.as_str()).and_then(parse_retry_after),
            location: header(LOCATION.as_str()),
            is_login: request.service == Service::Keystone,
        };
        Error::refused(request.describe(), refusal, secrets)
    }

    pub fn size(&self) -> usize {
        self.body.len()
    }

    /// A proxy's page can come with status 200; a service sends JSON or nothing.
    pub fn confirm(&self, request: &Request) -> Result<(), Error> {
        match self.status {
            StatusCode::OK => self.decode::<IgnoredAny>(request).map(drop),
            _ => Ok(()),
        }
    }

    /// Says where the reply is wrong and never what it holds, which may be a secret.
    pub fn decode<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        serde_json::from_slice(&self.body).map_err(|error| {
            let at = format!("line {}, column {}", error.line(), error.column());
            let message = format!("the reply is not the JSON that {} sends ({at})", request.service.name());
            Error::new(Kind::Unavailable, request.describe(), message)
        })
    }
}

#[derive(Clone)]
pub(super) struct Transport {
    pub client: reqwest::Client,
    pub retry: RetryPolicy,
    pub max_create_time: Duration,
    pub observer: Option<Observer>,
    pub guard: Option<Guard>,
    pub gate: Arc<Gate>,
    /// Tells this credential from the gate's others.
    pub sender: u64,
}

impl Transport {
    /// Sends the request once. Any status is a reply.
    pub async fn exchange(&self, request: &Request, token: Option<&SecretString>) -> Result<Reply, Error> {
        let probe = || {
            let (transport, copy, token) = (self.clone(), request.clone(), token.cloned());
            request
                .changes_nothing()
                .then_some(async move { drop(transport.observed(&copy, token.as_ref(), None).await) })
        };
        self.gate.admit(self.sender, request, probe).await?;
        self.observed(request, token, None).await
    }

    /// Like `exchange`, for a body of any length. The caller has to notice if it stalls.
    pub async fn stream(&self, request: &Request, token: &SecretString, data: Body) -> Result<Reply, Error> {
        self.gate.admit(self.sender, request, || None::<std::future::Ready<()>>).await?;
        self.observed(request, Some(token), Some(data)).await
    }

    async fn observed(
        &self,
        request: &Request,
        token: Option<&SecretString>,
        data: Option<Body>,
    ) -> Result<Reply, Error> {
        let admitted = self.guard.map_or(Ok(()), |guard| guard());
        admitted.map_err(|reason| Error::new(Kind::Suspended, request.describe(), reason))?;
        let started = Instant::now();
        let reply = self.send(request, token, data).await;
        self.gate.note(self.sender, request, started, reply.as_ref().err());
        let (service, method, elapsed) = (request.service, request.method.as_str(), started.elapsed());
        let status = reply.as_ref().ok().map(|reply| reply.status.as_u16());
        let (path, query, millis) = (request.url.path(), request.url.query(), elapsed.as_millis());
        let request_id = || {
            let secrets = [request.secrets(), Vec::from_iter(token.map(ExposeSecret::expose_secret))].concat();
            Some(blank_out(reply.as_ref().ok()?.request_id()?, &secrets))
        };
        tracing::debug!(
            service = service.name(),
            method,
            path,
            query,
            status,
            millis,
            request_id = request_id(),
            "cloud request"
        );
        if let Some(observer) = &self.observer {
            observer(&Exchange { service, method, status, elapsed });
        }
        reply
    }

    async fn send(&self, request: &Request, token: Option<&SecretString>, data: Option<Body>) -> Result<Reply, Error> {
        let mut builder = self.client.request(request.method.clone(), request.url.clone());
        builder = builder.header(ACCEPT, "application/json");
        if let Some(Ok(mut value)) = token.map(|token| HeaderValue::from_str(token.expose_secret())) {
            value.set_sensitive(true);
            builder = builder.header("x-auth-token", value);
        }
        builder = builder.headers(request.headers.clone());
        if let Some(body) = &request.body {
            builder = builder.json(body);
        }
        if let Some(data) = data {
            builder = builder.body(data).timeout(MAX_STREAM);
        }
        let response = builder.send().await.map_err(|error| Error::of_transport(request.describe(), error))?;
        read(request, response).await
    }
}

async fn read(request: &Request, mut response: Response) -> Result<Reply, Error> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Error::of_transport(request.describe(), error))? {
        if body.len() + chunk.len() > MAX_REPLY_BYTES {
            let message = format!("the reply is over the limit of {} MiB", MAX_REPLY_BYTES >> 20);
            return Err(Error::new(Kind::TooLarge, request.describe(), message));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
}

fn parse_retry_after(text: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    let seconds = text.trim().parse::<u32>().map(|seconds| Duration::from_secs(seconds.into()));
    seconds.ok().or_else(|| httpdate::parse_http_date(text).ok().map(until))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate_limited(seconds: u64) -> Error {
        let retry_after = Some(Duration::from_secs(seconds));
        let refusal =
            Refusal { status: 429, body: b"", request_id: None, retry_after, location: None, is_login: false };
        Error::refused("GET /".into(), refusal, &[])
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(parse_retry_after("7"), Some(Duration::from_secs(7)));
        assert_eq!(parse_retry_after("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert_eq!(parse_retry_after("soon"), None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_short_retry_after_is_slept_and_a_long_one_handed_up() {
        let started = tokio::time::Instant::now();
        RetryPolicy::default().start().pause(rate_limited(5)).await.unwrap();
        assert!(started.elapsed() >= Duration::from_secs(5));
        let error = RetryPolicy::default().start().pause(rate_limited(600)).await.unwrap_err();
        assert_eq!(error.retry_after(), Some(Duration::from_secs(600)));
    }
}
