//! Leader election on a Lease, compatible with client-go's.
//!
//! `kube-lease-manager` would be the library for this, but it frees an expired lease
//! without a resource version, which can unseat a new leader, and a leader that is cut
//! off is never told. Here two leaders would make resources twice.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::{ObjectMeta, PostParams};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::requests::{self, once};
use super::{Error, Runtime};

const LEASE_SECONDS: i32 = 15;
/// Shorter than the lease, so that a leader stops before another may start.
const RENEW_DEADLINE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);

pub struct Election {
    api: Api<Lease>,
    name: String,
    identity: String,
    /// The last record seen and since when. Expiry goes by our clock alone, since nodes' clocks differ.
    observed: Option<(LeaseSpec, Instant)>,
    renewed: Instant,
    /// A process that is known to have stopped writing, so that its lease need not be waited out.
    predecessor: Option<String>,
}

impl Election {
    pub fn new(runtime: &Runtime, namespace: &str, name: &str) -> Self {
        let api = Api::namespaced(runtime.client.clone(), namespace);
        Self {
            api,
            name: name.into(),
            identity: runtime.identity.clone(),
            observed: None,
            renewed: Instant::now(),
            predecessor: None,
        }
    }

    /// For another lease, which this one's last holder may have had too.
    pub fn followed_by(&self, runtime: &Runtime, namespace: &str, name: &str) -> Self {
        Self { predecessor: self.predecessor.clone(), ..Self::new(runtime, namespace, name) }
    }

    /// Runs `work` while this process leads. Losing the lease drops it, which stops it at once.
    pub async fn lead<E: From<Error>>(&mut self, work: impl Future<Output = Result<(), E>>) -> Result<(), E> {
        let result = tokio::select! {
            lost = self.hold() => return Err(lost.into()),
            result = work => result,
        };
        self.resign().await;
        result
    }

    /// Returns once this process leads.
    pub async fn win(&mut self) {
        tracing::info!(lease = self.name, "waiting for the lease");
        loop {
            match self.claim().await {
                Ok(true) => return tracing::info!(lease = self.name, "elected leader"),
                Ok(false) => {}
                Err(error) => tracing::warn!(lease = self.name, %error, "cannot claim the lease"),
            }
            sleep(RETRY).await;
        }
    }

    /// Renews the lease, and returns only when it is lost.
    async fn hold(&mut self) -> Error {
        loop {
            let deadline = self.renewed + RENEW_DEADLINE;
            let renew = async {
                sleep(RETRY).await;
                self.claim().await
            };
            match timeout_at(deadline, renew).await {
                Ok(Ok(true)) => {}
                Ok(Ok(false)) => return Error(format!("lost lease {} to another process", self.name)),
                Ok(Err(error)) => tracing::warn!(lease = self.name, %error, "cannot renew the lease"),
                Err(_) => return Error(format!("lost lease {}: not renewed for {RENEW_DEADLINE:?}", self.name)),
            }
        }
    }

    /// Lets another replica take over at once. If this fails, the lease just expires.
    pub async fn resign(&self) {
        let resign = async {
            let mut lease = self.api.get(&self.name).await?;
            if let Some(spec) = lease.spec.as_mut().filter(|spec| self.holds(spec)) {
                spec.holder_identity = None;
                self.api.replace(&self.name, &PostParams::default(), &lease).await?;
            }
            Ok::<_, kube::Error>(())
        };
        if !matches!(timeout(RETRY, resign).await, Ok(Ok(()))) {
            tracing::warn!(lease = self.name, "cannot give the lease back");
        }
    }

    /// Takes or renews the lease unless another holds it. Each write names the version that was read.
    async fn claim(&mut self) -> Result<bool, requests::Error> {
        let started = Instant::now();
        match once(self.api.get_opt(&self.name)).await? {
            None => {
                let metadata = ObjectMeta { name: Some(self.name.clone()), ..ObjectMeta::default() };
                let lease = Lease { metadata, spec: Some(self.record(&LeaseSpec::default())) };
                once(self.api.create(&PostParams::default(), &lease)).await?
            }
            Some(Lease { metadata, spec }) => {
                let spec = spec.unwrap_or_default();
                if !self.is_open(&spec) {
                    return Ok(false);
                }
                let lease = Lease { metadata, spec: Some(self.record(&spec)) };
                let written = once(self.api.replace(&self.name, &PostParams::default(), &lease)).await?;
                if !self.holds(&spec) {
                    self.predecessor = spec.holder_identity;
                }
                written
            }
        };
        self.renewed = started;
        super::fence::extend(&self.name, started + RENEW_DEADLINE);
        Ok(true)
    }

    fn holds(&self, spec: &LeaseSpec) -> bool {
        spec.holder_identity.as_ref() == Some(&self.identity)
    }

    fn is_open(&mut self, spec: &LeaseSpec) -> bool {
        self.observed.take_if(|(seen, _)| seen != spec);
        let unchanged_for = self.observed.get_or_insert_with(|| (spec.clone(), Instant::now())).1.elapsed();
        let duration = Duration::from_secs(spec.lease_duration_seconds.unwrap_or(0).unsigned_abs().into());
        let is_free =
            spec.holder_identity.as_deref().unwrap_or_default().is_empty() || spec.holder_identity == self.predecessor;
        self.holds(spec) || is_free || unchanged_for > duration
    }

    fn record(&self, before: &LeaseSpec) -> LeaseSpec {
        let (now, is_renewal) = (Some(MicroTime(Timestamp::now())), self.holds(before));
        LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: Some(LEASE_SECONDS),
            acquire_time: if is_renewal { before.acquire_time.clone() } else { now.clone() },
            renew_time: now,
            lease_transitions: Some(
                before.lease_transitions.map_or(0, |count| count.saturating_add((!is_renewal).into())),
            ),
            ..LeaseSpec::default()
        }
    }
}
