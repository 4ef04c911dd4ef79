//! Stands between a controller and the cloud: adds latency, and records each request.
//!
//! `http://RELAY/port-PORT/PATH` leads to `http://127.0.0.1:PORT/PATH`, and replies are rewritten
//! to match. A proxy variable would not do, since Go sends nothing for loopback to a proxy.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_LENGTH, HOST, TRANSFER_ENCODING};
use axum::response::Response;
use tokio::net::TcpListener;

use crate::support::cloud::http_client;

pub const LATENCY: Duration = Duration::from_millis(200);
const LOOPBACK: &str = "http://127.0.0.1:";
/// Gophercloud would take a bare number at the end of a URL for the API's version.
const PORT: &str = "/port-";

#[derive(Clone)]
pub struct Relay {
    prefix: String,
    latency: Duration,
    client: reqwest::Client,
    seen: Arc<Mutex<Vec<Seen>>>,
}

struct Seen {
    is_login: bool,
    started: Instant,
    ended: Instant,
}

pub struct Traffic {
    /// Logins included.
    pub requests: usize,
    pub logins: usize,
    /// The longest series of requests of which each began after the one before had ended.
    pub rounds: usize,
}

impl Relay {
    pub async fn start(latency: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let prefix = format!("http://{}{PORT}", listener.local_addr().unwrap());
        let relay = Self { prefix, latency, client: http_client(), seen: Arc::default() };
        let serving = relay.clone();
        let routes = axum::Router::new().fallback(async move |request| serving.forward(request).await);
        tokio::spawn(axum::serve(listener, routes).into_future());
        relay
    }

    /// `text` with each URL on loopback leading through the relay.
    pub fn rewrite(&self, text: &str) -> String {
        text.replace(LOOPBACK, &self.prefix)
    }

    /// What has passed since the last call.
    pub fn take(&self) -> Traffic {
        let mut seen = std::mem::take(&mut *self.seen.lock().unwrap());
        seen.sort_by_key(|request| request.ended);
        let (mut rounds, mut free_from) = (0, None);
        for request in &seen {
            if free_from.is_none_or(|time| request.started >= time) {
                (rounds, free_from) = (rounds + 1, Some(request.ended));
            }
        }
        Traffic { requests: seen.len(), logins: seen.iter().filter(|request| request.is_login).count(), rounds }
    }

    async fn forward(&self, request: Request) -> Response {
        let (started, (mut head, body)) = (Instant::now(), request.into_parts());
        let body = to_bytes(body, usize::MAX).await.unwrap();
        tokio::time::sleep(self.latency).await;
        let url = format!("{LOOPBACK}{}", &head.uri.path_and_query().unwrap().as_str()[PORT.len()..]);
        [HOST, ACCEPT_ENCODING].iter().for_each(|name| drop(head.headers.remove(name)));
        let reply = self.client.request(head.method, &url).headers(head.headers).body(body).send().await.unwrap();
        let (status, mut headers) = (reply.status(), reply.headers().clone());
        [CONTENT_LENGTH, TRANSFER_ENCODING].iter().for_each(|name| drop(headers.remove(name)));
        let mut response = Response::new(Body::from(self.rewrite(&reply.text().await.unwrap())));
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        self.seen.lock().unwrap().push(Seen { is_login: url.contains("/auth/tokens"), started, ended: Instant::now() });
        response
    }
}
