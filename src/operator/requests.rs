//! Requests to the API server that survive a hiccup and never hang.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use kube::api::{ListParams, ObjectList};

const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message)]
    Refused(Box<kube::core::Status>),
    #[error("the API server cannot be reached: {0}")]
    Unreachable(String),
    #[error("the cluster has no CRD for {0}")]
    NoCrd(String),
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub fn has_code(&self, code: u16) -> bool {
        matches!(self, Self::Refused(status) if status.code == code)
    }

    fn may_pass(&self) -> bool {
        match self {
            Self::Refused(status) => status.code >= 500 || status.code == 429,
            Self::Unreachable(_) => true,
            Self::NoCrd(_) | Self::Other(_) => false,
        }
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Refused(status),
            kube::Error::HyperError(_) | kube::Error::Service(_) => {
                let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                Self::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
            }
            other => Self::Other(other.to_string()),
        }
    }
}

/// One try, with a time limit.
pub async fn once<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    super::fence::check().map_err(Error::Other)?;
    Ok(tokio::time::timeout(TIMEOUT, request).await.map_err(|_| Error::Unreachable("no answer in time".into()))??)
}

/// A few tries of a request that is safe to repeat.
pub async fn with_retry<T, F>(request: impl Fn() -> F) -> Result<T, Error>
where
    F: Future<Output = kube::Result<T>>,
{
    let mut delays = ExponentialBuilder::new().with_min_delay(Duration::from_millis(200)).with_jitter().build();
    loop {
        match (once(request()).await, delays.next()) {
            (Err(error), Some(delay)) if error.may_pass() => tokio::time::sleep(delay).await,
            (result, _) => return result,
        }
    }
}

/// Only `size` objects are held at once.
pub async fn for_each_listed<T: Clone, F>(
    size: u32,
    list: impl Fn(ListParams) -> F,
    mut take: impl FnMut(T),
) -> Result<(), Error>
where
    F: Future<Output = kube::Result<ObjectList<T>>>,
{
    let mut params = ListParams::default().limit(size);
    loop {
        let page = with_retry(|| list(params.clone())).await?;
        page.items.into_iter().for_each(&mut take);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(());
        }
    }
}

pub fn absent_as_none<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.has_code(404) => Ok(None),
        result => result.map(Some),
    }
}
