//! Faults that can be injected, and the choice of the requests that they strike.

use super::{Request, Service};

/// What happens to a request that a [`Fault`] strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The cloud does not act, and answers with this status.
    #[non_exhaustive]
    Status {
        /// The HTTP status.
        code: u16,
        /// Send a proxy's HTML page instead of the service's JSON error.
        html: bool,
        /// The seconds to put in a `Retry-After` header.
        retry_after: Option<u32>,
    },
    /// The cloud acts, and then the connection is dropped.
    LoseReply,
    /// The cloud does not act, and the connection is dropped.
    HangUp,
    /// The cloud neither acts nor answers.
    Hang,
    /// The cloud acts, and never answers.
    ActThenHang,
}

impl Effect {
    /// An error in the service's own JSON shape.
    pub fn status(code: u16) -> Self {
        Self::Status { code, html: false, retry_after: None }
    }

    /// An HTML error page.
    pub fn html(code: u16) -> Self {
        Self::Status { code, html: true, retry_after: None }
    }

    /// A JSON error with a `Retry-After` header.
    pub fn retry_after(code: u16, seconds: u32) -> Self {
        Self::Status { code, html: false, retry_after: Some(seconds) }
    }
}

/// An [`Effect`] and the requests that it strikes: all of them, unless narrowed.
#[derive(Clone, Debug)]
#[must_use = "a fault does nothing until it is injected"]
pub struct Fault {
    effect: Effect,
    method: Option<String>,
    path: String,
    service: Option<Service>,
    skip: usize,
    left: Option<usize>,
    rate: Option<(f64, fastrand::Rng)>,
}

impl Fault {
    /// A fault that strikes every request, logins included.
    pub fn new(effect: Effect) -> Self {
        let path = String::new();
        Self { effect, method: None, path, service: None, skip: 0, left: None, rate: None }
    }

    /// Matches only this HTTP method.
    pub fn method(self, method: &str) -> Self {
        Self { method: Some(method.to_ascii_uppercase()), ..self }
    }

    /// Matches only where [`Request::path`] contains this text.
    pub fn path_contains(self, text: &str) -> Self {
        Self { path: text.into(), ..self }
    }

    /// Matches only this service.
    pub fn service(self, service: Service) -> Self {
        Self { service: Some(service), ..self }
    }

    /// Spares the first `matches` matching requests, whether or not another fault strikes them.
    pub fn after(self, matches: usize) -> Self {
        Self { skip: matches, ..self }
    }

    /// Strikes no more often than this.
    pub fn times(self, times: usize) -> Self {
        Self { left: Some(times), ..self }
    }

    /// Strikes a share of the matches, from 0 to 1. The same seed picks the same ones.
    pub fn rate(self, share: f64, seed: u64) -> Self {
        Self { rate: Some((share, fastrand::Rng::with_seed(seed))), ..self }
    }

    fn matches(&self, request: &Request) -> bool {
        self.method.as_ref().is_none_or(|method| *method == request.method)
            && self.service.is_none_or(|service| service == request.service)
            && request.path.contains(&self.path)
    }

    fn is_due(&mut self) -> bool {
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        self.left != Some(0) && self.rate.as_mut().is_none_or(|(share, rng)| rng.f64() < *share)
    }
}

/// Counts the request against every fault, and spends the first one that is due.
pub(super) fn strike(faults: &mut [Fault], request: &Request) -> Option<Effect> {
    let mut effect = None;
    for fault in faults.iter_mut().filter(|fault| fault.matches(request)) {
        if fault.is_due() && effect.is_none() {
            fault.left = fault.left.map(|left| left - 1);
            effect = Some(fault.effect);
        }
    }
    effect
}
