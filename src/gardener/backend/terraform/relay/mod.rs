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
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{Instrument, Span};
use url::Url;

use self::routes::Routes;
use crate::gardener::diagnosis::NOT_NOW;
use crate::openstack::{Cloud, Forwarded, Kind};
use crate::terraform::Error;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// Dropping it stops the server, and ends the requests that it is repeating.
pub struct Relay {
    /// Keystone, as the provider is to know it.
    pub auth_url: String,
    _stop: DropGuard,
}

struct Forwarder {
    cloud: Cloud,
    routes: Routes,
}

impl Relay {
    pub async fn start(cloud: &Cloud, keystone: &Url) -> Result<Self, Error> {
        let failed = |cause| Error::Local(format!("starting the relay for the provider: {cause}"));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(failed)?;
        let routes = Routes::new(listener.local_addr().map_err(failed)?);
        let (auth_url, stop) = (routes.admit(keystone), CancellationToken::new());
        let (forwarder, stopped, span) =
            (Arc::new(Forwarder { cloud: cloud.clone(), routes }), stop.clone(), Span::current());
        let router = axum::Router::new().fallback(async move |request: Request| {
            let answer = stopped.run_until_cancelled(forwarder.answer(request).instrument(span)).await;
            answer.unwrap_or_else(|| StatusCode::SERVICE_UNAVAILABLE.into_response())
        });
        tokio::spawn(
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned()).into_future(),
        );
        Ok(Self { auth_url, _stop: stop.drop_guard() })
    }
}

impl Forwarder {
    async fn answer(&self, request: Request) -> Response {
        let Some(request) = self.read(request).await else {
            return (StatusCode::BAD_GATEWAY, "not a request for this cloud").into_response();
        };
        let is_login = request.is_login();
        match self.cloud.forward(request).await {
            Ok((status, headers, body)) if is_login => {
                (status, end_to_end(headers), self.routes.redirect(body.into())).into_response()
            }
            Ok((status, headers, body)) => (status, end_to_end(headers), body).into_response(),
            Err(error) if error.kind() == Kind::TimedOut || error.retry_after().is_some() => {
                (StatusCode::from_u16(NOT_NOW).unwrap_or(StatusCode::BAD_GATEWAY), error.to_string()).into_response()
            }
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

/// Without `Accept-Encoding` the catalog comes as plain text.
fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    for name in [HOST, CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING, ACCEPT_ENCODING] {
        headers.remove(name);
    }
    headers
}
