//! Requests for an image's file. Whoever may write an Image chooses the URL, and must not reach
//! this pod's own ports or the cloud's metadata service with it, directly or by a redirect.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use reqwest::Response;
use reqwest::header::{ACCEPT_ENCODING, LOCATION};
use tokio::time::timeout;
use url::{Host, Url};

use crate::openstack::Connector;

pub(super) const SILENCE: Duration = Duration::from_secs(60);

const MAX_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct Fetcher {
    pub connector: Arc<Connector>,
    pub allowed: Vec<IpNet>,
}

impl Fetcher {
    pub async fn get(&self, url: &Url) -> Result<Response, Failure> {
        let (origin, mut url) = (url.origin().ascii_serialization(), url.clone());
        for _ in 0..=MAX_REDIRECTS {
            // The client gets the addresses that were checked, so a name cannot lead elsewhere the second time.
            let client =
                self.connector.download_client(url.host_str().unwrap_or_default(), &self.addresses(&url).await?);
            let request = client.map_err(Failure::new)?.get(url.clone()).header(ACCEPT_ENCODING, "identity");
            let response = with_timeout(&origin, request.send()).await.map_err(Failure::new)?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            match location.and_then(|location| url.join(location.to_str().ok()?).ok()) {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        Err(Failure::new(format!("{origin} redirects more than {MAX_REDIRECTS} times")))
    }

    /// Empty for a name that does not resolve here, which a proxy may still know.
    async fn addresses(&self, url: &Url) -> Result<Vec<SocketAddr>, Failure> {
        let found: Vec<SocketAddr> = match url.host() {
            Some(Host::Domain(name)) => tokio::net::lookup_host((name, 0)).await.into_iter().flatten().collect(),
            Some(Host::Ipv4(address)) => vec![(address, 0).into()],
            Some(Host::Ipv6(address)) => vec![(address, 0).into()],
            None => Vec::new(),
        };
        let (usable, refused): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|one| self.admits(one.ip().to_canonical()));
        let Some(refused) = refused.first().filter(|_| usable.is_empty()) else { return Ok(usable) };
        let problem = format!(
            "{} is the loopback or link-local address {}, which --image-allowed-ranges does not allow",
            url.origin().ascii_serialization(),
            refused.ip()
        );
        Err(Failure { is_terminal: true, ..Failure::new(problem) })
    }

    fn admits(&self, address: IpAddr) -> bool {
        let is_link_local = match address {
            IpAddr::V4(address) => address.is_link_local(),
            IpAddr::V6(address) => address.is_unicast_link_local(),
        };
        // The unspecified address leads to this host too.
        let is_local = is_link_local || address.is_loopback() || address.is_unspecified();
        !is_local || self.allowed.iter().any(|range| range.contains(&address))
    }
}

#[derive(Clone)]
pub struct Failure {
    pub message: String,
    /// Another attempt would end the same way.
    pub is_terminal: bool,
    /// All the data had passed its checks, so Glance may rightly have activated the image.
    pub was_whole: bool,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_terminal: false, was_whole: false }
    }
}

pub(super) async fn with_timeout<T>(host: &str, step: impl Future<Output = reqwest::Result<T>>) -> Result<T, String> {
    let result = timeout(SILENCE, step).await.map_err(|_| format!("{host} has sent nothing for {SILENCE:?}"))?;
    result.map_err(|error| {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        format!("downloading from {host}: {}", causes.last().map(ToString::to_string).unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No request is sent: only the check of the address runs.
    #[tokio::test]
    async fn local_addresses_are_refused_however_they_are_spelt() {
        let fetcher = Fetcher { connector: Arc::default(), allowed: vec!["127.0.0.2/32".parse().unwrap()] };
        for (host, is_admitted) in [
            ("169.254.1.1", false),
            ("[fe80::1]", false),
            ("[::1]", false),
            ("[::ffff:127.0.0.1]", false),
            ("0x7f.1", false),
            ("0.0.0.0", false),
            ("localhost", false),
            ("127.0.0.2", true),
            ("10.0.0.1", true),
        ] {
            let url = format!("http://{host}/disk").parse().unwrap();
            assert_eq!(fetcher.addresses(&url).await.is_ok(), is_admitted, "{host}");
        }
    }
}
