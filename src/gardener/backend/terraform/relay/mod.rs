//! A loopback relay that sends the provider's requests through our own client.
//!
//! The provider has two settings: no retries, where one refusal fails a whole plan, or retries that
//! also repeat a create whose reply was lost. The relay adds no credentials of its own, and
//! forwards only to Keystone and to the hosts in its catalog.

mod routes;

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::header::{ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, HOST, TRANSFER_ENCODING};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{Instrument, Span};
use url::Url;

use self::routes::Routes;
use crate::gardener::error::{Error, FailedRequest};
use crate::openstack::{Cloud, Forwarded, Kind};
use crate::terraform;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// Dropping it stops the server, and ends the requests that it is repeating.
pub struct Relay {
    /// Keystone, as the provider is to know it.
    pub auth_url: String,
    forwarder: Arc<Forwarder>,
    _stop: DropGuard,
}

struct Forwarder {
    cloud: Cloud,
    routes: Routes,
    failed: Mutex<Vec<FailedRequest>>,
}

impl Relay {
    pub async fn start(cloud: &Cloud, keystone: &Url) -> Result<Self, Error> {
        let failed = |cause| terraform::Error::Local(format!("starting the relay for the provider: {cause}"));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(failed)?;
        let routes = Routes::new(listener.local_addr().map_err(failed)?);
        let (auth_url, stop) = (routes.admit(keystone), CancellationToken::new());
        let forwarder = Arc::new(Forwarder { cloud: cloud.clone(), routes, failed: Mutex::default() });
        let (server, stopped, span) = (forwarder.clone(), stop.clone(), Span::current());
        let router = axum::Router::new().fallback(async move |request: Request| {
            let answer = stopped.run_until_cancelled(server.answer(request).instrument(span)).await;
            answer.unwrap_or_else(|| StatusCode::SERVICE_UNAVAILABLE.into_response())
        });
        tokio::spawn(
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned()).into_future(),
        );
        Ok(Self { auth_url, forwarder, _stop: stop.drop_guard() })
    }

    /// Adds to the error of a command the requests that have failed since the command before it.
    pub fn explain<T>(&self, result: Result<T, terraform::Error>) -> Result<T, Error> {
        let requests = std::mem::take(&mut *self.forwarder.failed.lock());
        result.map_err(|error| match error {
            terraform::Error::Failed { .. } => Error::Terraform(error, requests),
            error => error.into(),
        })
    }
}

impl Forwarder {
    async fn answer(&self, request: Request) -> Response {
        let Some(request) = self.read(request).await else {
            return (StatusCode::BAD_GATEWAY, "not a request for this cloud").into_response();
        };
        let (is_login, method, path) = (request.is_login(), request.method.clone(), request.url.path().to_owned());
        let answer = self.cloud.forward(request).await;
        let failure = match &answer {
            Ok((status, _, body)) => refusal(&method, *status, body).map(|kind| (kind, None)),
            Err(error) => Some((error.kind(), error.retry_after())),
        };
        self.failed.lock().extend(failure.map(|(kind, retry_after)| FailedRequest { path, kind, retry_after }));
        match answer {
            Ok((status, headers, body)) if is_login => {
                (status, end_to_end(headers), self.routes.redirect(body.into())).into_response()
            }
            Ok((status, headers, body)) => (status, end_to_end(headers), body).into_response(),
            Err(error) => (StatusCode::BAD_GATEWAY, error.to_string()).into_response(),
        }
    }

    async fn read(&self, request: Request) -> Option<Forwarded> {
        let (head, body) = request.into_parts();
        let body = to_bytes(body, MAX_REQUEST_BYTES).await.ok()?;
        let body = if body.is_empty() { None } else { Some(serde_json::from_slice(&body).ok()?) };
        Some(Forwarded {
            url: self.routes.resolve(&head.uri)?,
            method: head.method,
            headers: end_to_end(head.headers),
            body,
        })
    }
}

/// `None` also for what the provider takes in its stride: an expired token, and a resource that is gone.
fn refusal(method: &Method, status: StatusCode, body: &[u8]) -> Option<Kind> {
    match status.as_u16() {
        ..=399 | 401 => None,
        404 if matches!(*method, Method::GET | Method::DELETE) => None,
        status => Some(Kind::of_reply(status, &serde_json::from_slice(body).unwrap_or_default())),
    }
}

/// Without `Accept-Encoding` the catalog comes as plain text.
fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    for name in [HOST, CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING, ACCEPT_ENCODING] {
        headers.remove(name);
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reply_that_fails_the_provider_is_a_refusal() {
        let body = br#"{"NeutronError": {"type": "Any", "message": "no"}}"#;
        for (method, status, expected) in [
            (Method::GET, StatusCode::MULTIPLE_CHOICES, None),
            (Method::POST, StatusCode::UNAUTHORIZED, None),
            (Method::GET, StatusCode::NOT_FOUND, None),
            (Method::DELETE, StatusCode::NOT_FOUND, None),
            (Method::POST, StatusCode::NOT_FOUND, Some(Kind::NotFound)),
            (Method::GET, StatusCode::FORBIDDEN, Some(Kind::Forbidden)),
        ] {
            assert_eq!(refusal(&method, status, body), expected, "{method} {status}");
        }
    }
}
