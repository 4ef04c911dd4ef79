//! Moves an image's data into Glance, from a request's body or from a URL on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::body::Body;
use futures::StreamExt;
use reqwest::redirect::Policy;
use url::{Host, Url};

use super::glance::Content;

const MAX_REDIRECTS: usize = 5;
const SILENCE: Duration = Duration::from_secs(60);

pub async fn receive(body: Body) -> Option<Content> {
    let (mut chunks, mut content) = (body.into_data_stream(), Content::default());
    while let Some(chunk) = chunks.next().await {
        content.absorb(&chunk.ok()?);
    }
    Some(content)
}

/// Reads a refused upload to its end, or the client would see a broken pipe and not the refusal.
pub async fn discard(body: Body) {
    let mut chunks = body.into_data_stream();
    while let Some(Ok(_)) = chunks.next().await {}
}

pub fn is_fetchable(url: &Url) -> bool {
    url.scheme() == "http"
        && url.host().is_some_and(|host| match host {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        })
}

pub async fn download(url: Url) -> Option<Content> {
    let mut response = client()?.get(url).send().await.ok().filter(|it| it.status().is_success())?;
    let mut content = Content::default();
    while let Some(chunk) = response.chunk().await.ok()? {
        content.absorb(&chunk);
    }
    Some(content)
}

/// Neither a proxy, a redirect nor the resolver can lead it away from loopback.
pub(super) fn client() -> Option<reqwest::Client> {
    // reqwest needs a provider even for plain HTTP. This fails only if there is one already.
    #[allow(deprecated, reason = "ring lacks only post-quantum algorithms")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let redirects = Policy::custom(|hop| {
        if is_fetchable(hop.url()) && hop.previous().len() <= MAX_REDIRECTS { hop.follow() } else { hop.stop() }
    });
    let builder = reqwest::Client::builder().no_proxy().redirect(redirects).read_timeout(SILENCE).tls_certs_only([]);
    builder.resolve("localhost", SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).build().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_plain_http_on_loopback_is_fetched() {
        let is_fetchable = |url: &str| super::is_fetchable(&url.parse().unwrap());
        assert!(["http://127.0.0.1:1/a", "http://[::1]/", "http://localhost/"].into_iter().all(is_fetchable));
        let others = ["http://192.0.2.1/", "http://localhost.invalid/", "http://localhost@a.invalid/", "file:///a"];
        assert!(!others.into_iter().any(is_fetchable));
    }
}
