//! The heartbeat Lease, by which gardenlet knows that the extension is at work.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::Patch;
use serde_json::json;

use crate::operator::requests::with_retry;
use crate::operator::{Error, Runtime, writes};

const LEASE: &str = "gardener-extension-heartbeat";

/// Options of the heartbeat controller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The namespace that the extension runs in.
    pub namespace: String,
    /// The Lease's holder.
    pub extension_name: String,
    /// How often the Lease is renewed; at least a second.
    pub renew_interval: Duration,
}

impl Options {
    /// Upstream's defaults, in this namespace.
    pub fn new(namespace: impl Into<String>) -> Self {
        Self {
            namespace: namespace.into(),
            extension_name: "provider-openstack".into(),
            renew_interval: Duration::from_secs(30),
        }
    }
}

/// Renews the Lease until the runtime is shut down. Only the leader should run this.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), Error> {
    let seconds = i32::try_from(options.renew_interval.as_secs()).ok().filter(|seconds| *seconds > 0);
    let seconds = seconds.ok_or_else(|| Error("the heartbeat's interval must be a second or more".into()))?;
    let api = Api::<Lease>::namespaced(runtime.client.clone(), &options.namespace);
    let params = writes::params().force();
    let beat = async {
        loop {
            let patch = Patch::Apply(json!({
                "apiVersion": "coordination.k8s.io/v1",
                "kind": "Lease",
                "metadata": {"name": LEASE},
                "spec": {
                    "holderIdentity": options.extension_name,
                    "leaseDurationSeconds": seconds,
                    "renewTime": MicroTime(Timestamp::now()),
                },
            }));
            if let Err(error) = with_retry(|| api.patch(LEASE, &params, &patch)).await {
                tracing::warn!(%error, "cannot renew the heartbeat");
            }
            tokio::time::sleep(options.renew_interval).await;
        }
    };
    runtime.stop.run_until_cancelled(beat).await;
    Ok(())
}
