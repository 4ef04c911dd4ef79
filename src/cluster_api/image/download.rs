//! Fetching an image's file. Of its URL, only the scheme, host and port are ever shown.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, TRANSFER_ENCODING};
use reqwest::{Response, StatusCode};
use tokio::time::timeout;
use url::Url;

use super::fetch::{Failure, Fetcher, with_timeout};
use super::unpack::digits_of;
use crate::cluster_api::api::{ImageCompression, ImageContentSourceDownload, ImageHash};

/// A worker waits for the look at a file that Glance is to fetch.
const MAX_LOOK: Duration = Duration::from_secs(5);
/// Enough to tell a page from a disk.
const START: usize = 256;

/// It has no `Debug`, since the URL may hold a password or a signature.
#[derive(Clone)]
pub struct Source {
    url: Url,
    pub compression: Option<ImageCompression>,
    pub hash: Option<ImageHash>,
}

pub struct Download {
    response: Response,
    /// Read already, and not yet handed out.
    start: Bytes,
    host: String,
    pub length: Option<u64>,
}

pub fn without_login(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..])
}

impl Source {
    pub fn new(spec: &ImageContentSourceDownload) -> Result<Self, String> {
        const FIELD: &str = "spec.resource.content.download";
        let url = Url::parse(&spec.url).map_err(|error| format!("{FIELD}.url: {error}"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(format!("{FIELD}.url: it must start with http:// or https://"));
        }
        if let Some(hash) = spec.hash.as_ref().filter(|hash| hash.value.len() != digits_of(hash.algorithm)) {
            let (algorithm, given) = (hash.algorithm, hash.value.len());
            return Err(format!("{FIELD}.hash.value: {algorithm} has {} digits, not {given}", digits_of(algorithm)));
        }
        Ok(Self { url, compression: spec.decompress, hash: spec.hash.clone() })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn host(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Glance checks no hash, unpacks nothing, and is not to learn a password.
    pub fn suits_web_download(&self) -> bool {
        self.is_plain() && self.url.username().is_empty() && self.url.password().is_none()
    }

    fn is_plain(&self) -> bool {
        self.hash.is_none() && self.compression.is_none()
    }

    pub async fn open(&self, fetcher: &Fetcher) -> Result<Download, Failure> {
        let download = self.begin(fetcher).await?;
        download.check_content().map_err(Failure::new)?;
        // TLS tells an end from a break, and so do a hash and an archive.
        let response = &download.response;
        let has_an_end = download.length.is_some()
            || response.headers().contains_key(TRANSFER_ENCODING)
            || response.url().scheme() == "https";
        match has_an_end || !self.is_plain() {
            true => Ok(download),
            false => {
                Err(Failure::new(format!("{} does not say how long the file is, so it needs a hash", download.host)))
            }
        }
    }

    /// Glance takes any reply with status 200, and from any address. Other trouble says nothing, since Glance may reach what we cannot.
    pub async fn objection(&self, fetcher: &Fetcher) -> Option<Failure> {
        match timeout(MAX_LOOK, self.begin(fetcher)).await.ok()? {
            Ok(download) => download.check_content().err().map(Failure::new),
            Err(failure) => Some(failure).filter(|failure| failure.is_terminal),
        }
    }

    /// The image's size, if the file's length tells it.
    pub async fn size(&self, fetcher: &Fetcher) -> Option<u64> {
        timeout(MAX_LOOK, self.begin(fetcher)).await.ok()?.ok()?.length.filter(|_| self.compression.is_none())
    }

    async fn begin(&self, fetcher: &Fetcher) -> Result<Download, Failure> {
        let (host, response) = (self.host(), fetcher.get(&self.url).await?);
        if response.status() != StatusCode::OK {
            return Err(Failure::new(format!("{host} answered with status {}", response.status().as_u16())));
        }
        let mut download = Download { length: response.content_length(), response, start: Bytes::new(), host };
        let mut start = Vec::new();
        while start.len() < START
            && let Some(chunk) = download.next().await.map_err(Failure::new)?
        {
            start.extend_from_slice(&chunk);
        }
        Ok(Download { start: start.into(), ..download })
    }
}

impl Download {
    /// A file that breaks off is an error, never an end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, String> {
        match self.start.is_empty() {
            true => with_timeout(&self.host, self.response.chunk()).await,
            false => Ok(Some(std::mem::take(&mut self.start))),
        }
    }

    /// The type alone does not decide, since some servers call every file HTML.
    fn check_content(&self) -> Result<(), String> {
        let start = String::from_utf8_lossy(&self.start[..self.start.len().min(START)]).to_ascii_lowercase();
        let start = start.trim_start_matches('\u{feff}').trim_start();
        let kind = self.response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let is_page = ["<!doctype", "<html", "<?xml"].iter().any(|opening| start.starts_with(opening))
            || (["html", "xml", "json"].iter().any(|word| kind.contains(word)) && start.starts_with(['<', '{']));
        match (self.start.is_empty(), is_page) {
            (true, _) => Err(format!("{} sent an empty file", self.host)),
            (_, true) => Err(format!("{} sent a web page in place of the file", self.host)),
            _ => Ok(()),
        }
    }
}
