//! A request to a service, and whether it may be sent again.

use reqwest::Method;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{Error, Kind, Service};

pub(super) const LOGIN_PATH: &str = "/auth/tokens";

#[derive(Clone)]
pub(super) struct Request {
    pub service: Service,
    pub method: Method,
    pub url: Url,
    pub body: Option<Value>,
    pub headers: HeaderMap,
    /// Whether sending it twice does no more than sending it once.
    pub repeatable: bool,
    /// A secret in the body, which a refusal may quote.
    pub secret: Option<SecretString>,
    pub target: Option<Target>,
}

/// What a request is about.
#[derive(Clone)]
pub(super) struct Target {
    pub one: &'static str,
    pub many: &'static str,
    /// The path below the collection.
    pub tail: Vec<String>,
}

impl Request {
    /// What a server might echo: a token among the headers, or a secret in the body.
    pub(super) fn secrets(&self) -> Vec<&str> {
        let in_body = ["/auth/identity/password/user/password", "/auth/identity/application_credential/secret"];
        let in_body = in_body.into_iter().filter_map(|pointer| self.body.as_ref()?.pointer(pointer)?.as_str());
        let token = self.headers.get("x-auth-token").and_then(|token| token.to_str().ok());
        in_body.chain(token).chain(self.secret.as_ref().map(secrecy::ExposeSecret::expose_secret)).collect()
    }

    pub fn new(service: Service, method: Method, url: Url) -> Self {
        let repeatable = method != Method::POST;
        Self { service, method, url, body: None, headers: HeaderMap::new(), repeatable, secret: None, target: None }
    }

    pub fn body(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    /// For values of our own, which are always valid.
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.remove(name);
        self.headers
            .extend(HeaderValue::try_from(value.into()).ok().map(|value| (HeaderName::from_static(name), value)));
        self
    }

    pub fn repeatable(self, repeatable: bool) -> Self {
        Self { repeatable, ..self }
    }

    pub fn describe(&self) -> String {
        format!("{} {}", self.method, &self.url[..url::Position::AfterPath])
    }

    pub fn changes_nothing(&self) -> bool {
        self.method == Method::GET || is_login(&self.url)
    }

    pub fn may_retry(&self, error: &Error) -> bool {
        let had_no_effect = matches!(error.kind(), Kind::RateLimited | Kind::Unreachable);
        had_no_effect || (self.repeatable && error.outcome_unknown() && !error.is_redirect())
    }
}

pub(super) fn is_login(url: &Url) -> bool {
    url.path().ends_with(LOGIN_PATH)
}
