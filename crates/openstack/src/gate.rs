//! What all who use one cloud share: a request budget, and the knowledge that a service is down.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use leaky_bucket::RateLimiter;
use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::request::Request;
use super::{Error, Kind, Service};

/// A service is suspended after this many requests without an answer, over at least this long.
const SILENT_REQUESTS: u32 = 5;
const SILENT_TIME: Duration = Duration::from_secs(5);
/// It is suspended only for the credentials that it has not answered, until they are this many.
const SILENT_SENDERS: usize = 3;
/// How long after its start a probe is waited for, so that a service that is back costs no failure.
const PROBE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub per_second: u32,
    /// How many may go out at once after a quiet time.
    pub burst: u32,
}

/// Without the suspension, every shoot on a cloud that hangs would hold a worker
/// for a whole timeout, and the shoots on healthy clouds would queue behind them.
pub(super) struct Gate {
    limiter: Option<RateLimiter>,
    silences: Mutex<HashMap<(Service, url::Origin), Silence>>,
}

struct Silence {
    requests: u32,
    senders: HashSet<u64>,
    since: Instant,
    cause: Error,
    /// When the one request that is let through started, and its end.
    probe: Option<(Instant, CancellationToken)>,
}

impl Gate {
    pub fn new(budget: Option<Budget>) -> Self {
        let limiter = budget.filter(|budget| budget.per_second > 0).map(|Budget { per_second, burst }| {
            let (burst, interval) = (burst.max(1) as usize, Duration::from_secs(1) / per_second.min(1000));
            let refill = per_second.div_ceil(1000) as usize;
            RateLimiter::builder().max(burst.max(refill)).initial(burst).refill(refill).interval(interval).build()
        });
        Self { limiter, silences: Mutex::default() }
    }

    /// Waits for the request's turn, or refuses it while its service is suspended.
    ///
    /// `sender` stands for the credential. `probe` gives a copy of the request that can run on its own, if it changes nothing.
    pub async fn admit<F>(&self, sender: u64, request: &Request, probe: impl FnOnce() -> Option<F>) -> Result<(), Error>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        if let Some((started, ended)) = self.probe(sender, request, probe) {
            let _ = tokio::time::timeout_at(started + PROBE_TIMEOUT, ended.cancelled()).await;
        }
        if let Some(silence) = self.silences().get(&key(request)).filter(|silence| silence.suspends(sender)) {
            let message = format!("not sent, since the service has stopped answering ({})", silence.cause);
            return Err(Error::new(Kind::Suspended, request.describe(), message));
        }
        if let Some(limiter) = &self.limiter {
            limiter.acquire_one().await;
        }
        Ok(())
    }

    /// Any answer, an error too, ends a silence.
    pub fn note(&self, sender: u64, request: &Request, started: Instant, failure: Option<&Error>) {
        let Some(cause) = failure.filter(|error| matches!(error.kind(), Kind::TimedOut | Kind::Unreachable)) else {
            self.silences().remove(&key(request));
            return;
        };
        let fresh =
            || Silence { requests: 0, senders: HashSet::new(), since: started, cause: cause.clone(), probe: None };
        let mut silences = self.silences();
        let silence = silences.entry(key(request)).or_insert_with(fresh);
        silence.senders.insert(sender);
        silence.requests = silence.requests.saturating_add(1);
    }

    /// The probe that is under way, starting one if the service is suspended and there is none.
    fn probe<F>(
        &self,
        sender: u64,
        request: &Request,
        make: impl FnOnce() -> Option<F>,
    ) -> Option<(Instant, CancellationToken)>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut silences = self.silences();
        let silence = silences.get_mut(&key(request)).filter(|silence| silence.suspends(sender))?;
        if silence.probe.as_ref().is_none_or(|(_, ended)| ended.is_cancelled()) {
            let (probe, ended) = (make()?, CancellationToken::new());
            silence.probe = Some((Instant::now(), ended.clone()));
            // Detached, since the run that it came from fails at once and drops its requests.
            tokio::spawn(async move {
                let _on_end = ended.drop_guard();
                probe.await;
            });
        }
        silence.probe.clone()
    }

    fn silences(&self) -> MutexGuard<'_, HashMap<(Service, url::Origin), Silence>> {
        self.silences.lock()
    }
}

impl Silence {
    fn suspends(&self, sender: u64) -> bool {
        (self.senders.contains(&sender) || self.senders.len() >= SILENT_SENDERS)
            && self.requests >= SILENT_REQUESTS
            && self.since.elapsed() >= SILENT_TIME
    }
}

fn key(request: &Request) -> (Service, url::Origin) {
    (request.service, request.url.origin())
}

#[cfg(test)]
mod tests {
    use std::future::{Pending, pending};
    use std::sync::Arc;

    use reqwest::Method;

    use super::*;

    fn request(service: Service) -> Request {
        Request::new(service, Method::GET, "http://127.0.0.1/".parse().unwrap())
    }

    async fn admit(gate: &Gate, service: Service) -> Result<(), Kind> {
        gate.admit(1, &request(service), || None::<Pending<()>>).await.map_err(|error| error.kind())
    }

    async fn silent_gate() -> Arc<Gate> {
        let (gate, started) = (Arc::new(Gate::new(None)), Instant::now());
        for _ in 0..SILENT_REQUESTS {
            gate.note(1, &request(Service::Neutron), started, Some(&Error::new(Kind::Unreachable, "GET", "no")));
        }
        assert_eq!(admit(&gate, Service::Neutron).await, Ok(()), "a blip is left to the retries");
        tokio::time::sleep(SILENT_TIME).await;
        gate
    }

    #[tokio::test(start_paused = true)]
    async fn after_the_burst_requests_go_at_the_rate() {
        let (gate, started) = (Gate::new(Some(Budget { per_second: 10, burst: 5 })), Instant::now());
        futures::future::try_join_all((0..25).map(|_| admit(&gate, Service::Nova))).await.unwrap();
        assert_eq!(started.elapsed().as_millis() / 100, 20);
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_service_is_refused_at_once_and_gets_one_probe() {
        let (gate, neutron) = (silent_gate().await, request(Service::Neutron));
        assert!(gate.admit(1, &neutron, || Some(pending())).await.is_err());
        let before = Instant::now();
        let second = gate.admit(1, &neutron, || -> Option<Pending<()>> { panic!("a second probe") }).await;
        assert_eq!((second.unwrap_err().kind(), before.elapsed()), (Kind::Suspended, Duration::ZERO));
        assert_eq!(admit(&gate, Service::Nova).await, Ok(()));
    }

    #[tokio::test(start_paused = true)]
    async fn others_are_suspended_only_once_several_credentials_get_no_answer() {
        let (gate, neutron) = (silent_gate().await, request(Service::Neutron));
        for sender in [2, 3] {
            assert!(gate.admit(9, &neutron, || None::<Pending<()>>).await.is_ok());
            gate.note(sender, &neutron, Instant::now(), Some(&Error::new(Kind::TimedOut, "GET", "no")));
        }
        assert!(gate.admit(9, &neutron, || None::<Pending<()>>).await.is_err());
    }

    #[tokio::test(start_paused = true)]
    async fn an_answered_probe_lets_its_request_through() {
        let gate = silent_gate().await;
        let answered = gate.clone();
        let probe = async move { answered.note(1, &request(Service::Neutron), Instant::now(), None) };
        assert!(gate.admit(1, &request(Service::Neutron), || Some(probe)).await.is_ok());
    }
}
