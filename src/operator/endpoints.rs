//! The HTTP endpoints for probes, metrics and the webhook.

use std::path::Path;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tokio::net::TcpListener;

use super::tls::TlsListener;
use super::{Error, Runtime};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The process ends when any essential task does, so answering at all shows that it is alive.
/// A replica that waits for the lease is ready too, or a rolling update could never finish.
pub fn probes(runtime: &Runtime) -> Router {
    let stop = runtime.stop.clone();
    let ready = async move || match stop.is_cancelled() {
        false => (StatusCode::OK, "ok"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "shutting down"),
    };
    Router::new().route("/healthz", get(async || "ok")).route("/readyz", get(ready))
}

pub fn metrics(runtime: &Runtime) -> Router {
    let runtime = runtime.clone();
    Router::new().route("/metrics", get(async move || ([(CONTENT_TYPE, OPEN_METRICS)], runtime.metrics())))
}

/// Serves for ever. `address` is as Go takes it: `:8080` is every interface, and `0` is off.
///
/// With a folder of `certificates`, it serves HTTPS.
pub async fn serve(endpoint: &str, address: &str, certificates: Option<&Path>, routes: Router) -> Error {
    if matches!(address, "0" | "") {
        return std::future::pending().await;
    }
    let serve = async {
        let listener = bind(address).await?;
        tracing::info!(endpoint, address = %listener.local_addr()?, "listening");
        match certificates {
            Some(folder) => axum::serve(TlsListener::new(listener, folder)?, routes).await,
            None => axum::serve(listener, routes).await,
        }
    };
    let cause = serve.await.err().map_or_else(|| "the server ended".into(), |error| error.to_string());
    Error(format!("cannot serve {endpoint} on {address}: {cause}"))
}

async fn bind(address: &str) -> std::io::Result<TcpListener> {
    if !address.starts_with(':') {
        return TcpListener::bind(address).await;
    }
    match TcpListener::bind(format!("[::]{address}")).await {
        Err(_) => TcpListener::bind(format!("0.0.0.0{address}")).await,
        dual_stack => dual_stack,
    }
}
