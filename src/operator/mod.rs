//! What every controller shares: the clients, the metrics and the signal to stop.

#[macro_use]
mod macros;

pub(crate) mod backoff;
pub(crate) mod crds;
pub(crate) mod election;
pub(crate) mod endpoints;
pub(crate) mod events;
mod fence;
pub(crate) mod metrics;
pub(crate) mod objects;
pub(crate) mod requests;
pub(crate) mod runner;
mod tls;
pub(crate) mod troubles;
pub(crate) mod writes;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use self::metrics::Metrics;
use crate::openstack::{Budget, Connector, Settings};

pub(crate) const DEFAULT_BUDGET: Budget = Budget { per_second: 100, burst: 200 };

/// Shared by the controllers of one process, so that a credential has one token. Clones are cheap.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) client: kube::Client,
    pub(crate) connector: Arc<Connector>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) stop: CancellationToken,
    /// Tells this process from its replicas, in Leases and events.
    pub(crate) identity: String,
}

/// Why a controller could not start or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl Runtime {
    /// A runtime for controllers that work on this cluster.
    pub fn new(client: kube::Client) -> Self {
        let metrics = Arc::new(Metrics::new());
        let connector = connector(&metrics, DEFAULT_BUDGET);
        let host = ["POD_NAME", "HOSTNAME"].iter().find_map(|name| std::env::var(name).ok());
        let identity = format!("{}_{}", host.as_deref().unwrap_or("rootstock"), uuid::Uuid::new_v4());
        Self { client, connector, metrics, stop: CancellationToken::new(), identity }
    }

    /// Limits the requests to each cloud, over all shoots: `per_second` on average, and `burst`
    /// at once. A rate of 0 is no limit. The default is 100 and 200. Set it before starting a controller.
    #[must_use]
    pub fn with_request_budget(self, per_second: u32, burst: u32) -> Self {
        Self { connector: connector(&self.metrics, Budget { per_second, burst }), ..self }
    }

    /// Asks the controllers to stop. Each finishes the requests that it has sent,
    /// saves its state, and returns from its start function.
    pub fn shut_down(&self) {
        self.stop.cancel();
    }

    /// The controllers' metrics, in the OpenMetrics text format.
    pub fn metrics(&self) -> String {
        self.metrics.encode()
    }
}

fn connector(metrics: &Arc<Metrics>, budget: Budget) -> Arc<Connector> {
    let metrics = metrics.clone();
    Connector::new(Settings::default())
        .with_budget(Some(budget))
        .guarded_by(fence::check)
        .observed_by(move |exchange| metrics.request(exchange))
        .into()
}
