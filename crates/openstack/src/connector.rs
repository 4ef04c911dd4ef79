//! Hands out sessions and HTTP clients, one of each for all who can share it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::cloud::Overlay;
use super::gate::{Budget, Gate};
use super::session::Session;
use super::tls::{self, choose_tls_provider};
use super::transport::{Guard, Observer, Transport};
use super::{Cloud, Credentials, DryRun, Error, Exchange, Kind, RetryPolicy, Tls};

/// Rotated and deleted credentials are forgotten after this long.
const MAX_IDLE: Duration = Duration::from_secs(2 * 3600);

#[derive(Debug, Clone)]
pub struct Settings {
    pub request_timeout: Duration,
    pub retry: RetryPolicy,
    /// How long after it was sent a create may still take effect.
    pub max_create_time: Duration,
    /// Whether `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.
    pub use_proxies: bool,
    /// A connection ends with the runtime that opened it, so a connector that serves several must keep none.
    pub keep_alive: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            request_timeout: Duration::from_secs(30),
            retry: RetryPolicy::default(),
            max_create_time: Duration::from_secs(120),
            use_proxies: true,
            keep_alive: true,
        }
    }
}

/// Clones share their sessions.
#[derive(Clone, Default)]
pub struct Connector {
    settings: Settings,
    budget: Option<Budget>,
    observer: Option<Observer>,
    guard: Option<Guard>,
    dry_run: Option<Arc<DryRun>>,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Default)]
struct Cache {
    /// By Keystone's URL, which stands for the cloud.
    gates: HashMap<url::Url, Arc<Gate>>,
    clients: HashMap<Tls, reqwest::Client>,
    sessions: HashMap<Vec<u8>, (Arc<Session>, Instant)>,
}

impl Connector {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Limits the requests to each cloud, over all credentials.
    pub fn with_budget(self, budget: Option<Budget>) -> Self {
        Self { budget, ..self }
    }

    /// `guard` is asked right before each request, and says why if that must not be sent.
    pub fn guarded_by(self, guard: Guard) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// No request that could change anything is sent. `run` takes the writes.
    pub fn dry(self, run: Arc<DryRun>) -> Self {
        Self { dry_run: Some(run), ..self }
    }

    pub fn observed_by(self, observer: impl Fn(&Exchange<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Logs in, unless these credentials have a token already.
    pub async fn connect(&self, credentials: &Credentials, region: &str) -> Result<Cloud, Error> {
        let dry_run = self.dry_run.clone().map(|run| run as Arc<dyn Overlay>);
        Cloud::new(self.session(credentials)?, region, dry_run).await
    }

    /// For a host that is no part of a cloud, at these addresses. It has no token, and trusts the system's roots.
    pub fn download_client(&self, host: &str, addresses: &[std::net::SocketAddr]) -> Result<reqwest::Client, Error> {
        let builder = || self.common_builder().resolve_to_addrs(host, addresses);
        builder()
            .build()
            .or_else(|_| builder().tls_certs_only([]).build())
            .map_err(|error| Error::new(Kind::Certificate, "setting up TLS", error.to_string()))
    }

    fn session(&self, credentials: &Credentials) -> Result<Arc<Session>, Error> {
        let mut cache = self.cache.lock();
        let key = credentials.fingerprint();
        if let Some((session, last_used)) = cache.sessions.get_mut(&key) {
            *last_used = Instant::now();
            return Ok(session.clone());
        }
        cache.sessions.retain(|_, (_, last_used)| last_used.elapsed() < MAX_IDLE);
        let client = match cache.clients.get(&credentials.tls) {
            Some(client) => client.clone(),
            None => self.build_client(&credentials.tls)?,
        };
        cache.clients.insert(credentials.tls.clone(), client.clone());
        cache.gates.retain(|_, gate| Arc::strong_count(gate) > 1);
        let gate =
            cache.gates.entry(credentials.auth_url.clone()).or_insert_with(|| Gate::new(self.budget).into()).clone();
        let transport = Transport {
            client,
            retry: self.settings.retry,
            max_create_time: self.settings.max_create_time,
            observer: self.observer.clone(),
            guard: self.guard,
            gate,
            sender: fastrand::u64(..),
        };
        let session = Arc::new(Session::new(transport, credentials.clone()));
        cache.sessions.insert(key, (session.clone(), Instant::now()));
        Ok(session)
    }

    fn build_client(&self, tls: &Tls) -> Result<reqwest::Client, Error> {
        let fail = |message: String| Error::new(Kind::Certificate, "setting up TLS", message);
        let read = |tls: &Tls| tls.certificates().map_err(|problem| fail(format!("the CA text {problem}")));
        let further = read(&Tls { ca: tls.further_ca.clone(), ..Tls::default() })?.unwrap_or_default();
        let built = match read(tls)? {
            Some(certificates) if !tls.insecure => {
                let config =
                    tls::trusting([certificates, further].concat()).map_err(|error| fail(error.to_string()))?;
                self.builder(tls).tls_backend_preconfigured(config).build()
            }
            _ => {
                let further = || further.iter().filter_map(|der| reqwest::Certificate::from_der(der).ok());
                // A system without root certificates can still reach the embedded cloud.
                let built = self.builder(tls).tls_certs_merge(further()).build();
                built.or_else(|_| self.builder(tls).tls_certs_only(further()).build())
            }
        };
        built.map_err(|error| {
            fail(std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string))
        })
    }

    fn builder(&self, tls: &Tls) -> reqwest::ClientBuilder {
        self.common_builder().timeout(self.settings.request_timeout).tls_danger_accept_invalid_certs(tls.insecure)
    }

    fn common_builder(&self) -> reqwest::ClientBuilder {
        choose_tls_provider();
        let builder = reqwest::Client::builder()
            // Following one would carry the token or the password to another host.
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(concat!("rootstock/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(self.settings.request_timeout.min(Duration::from_secs(10)));
        let builder = if self.settings.keep_alive { builder } else { builder.pool_max_idle_per_host(0) };
        if self.settings.use_proxies { builder } else { builder.no_proxy() }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::Auth;

    #[tokio::test]
    async fn a_silent_server_costs_one_timeout() {
        // The system completes the connections, and nobody reads them.
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v3", listener.local_addr().unwrap()).parse().unwrap();
        let auth = Auth::ApplicationCredentialId { id: "id".into(), secret: "secret".into() };
        let retry = RetryPolicy { first_delay: Duration::from_millis(1), retries: 6 };
        let tries = Arc::new(AtomicUsize::new(0));
        let counter = tries.clone();
        let connector = Connector::new(Settings {
            request_timeout: Duration::from_millis(500),
            retry,
            use_proxies: false,
            ..Settings::default()
        })
        .observed_by(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));

        let error = connector.connect(&Credentials::new(url, auth, Tls::default()), "one").await.err().unwrap();
        assert_eq!((error.kind(), tries.load(Ordering::Relaxed)), (Kind::TimedOut, 1), "{error}");
        assert!(error.to_string().ends_with("/v3/auth/tokens: no answer in time"), "{error}");
    }
}
