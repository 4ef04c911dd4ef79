//! Failures, classified in one place from the status and the error's type.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::redact::blank_out;

const MAX_MESSAGE: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Keystone refused the credentials.
    Unauthenticated,
    /// Policy refused the request.
    Forbidden,
    NotFound,
    /// The service refused the request's content.
    Invalid,
    Conflict,
    Quota,
    /// No free address or prefix is left.
    Exhausted,
    RateLimited,
    /// No connection was made, so the request had no effect.
    Unreachable,
    TimedOut,
    /// Not sent, because the service has stopped answering.
    Suspended,
    /// A server error, a broken connection, or a reply that is not the service's own.
    Unavailable,
    /// The server's certificate is not trusted, or the given CA cannot be used.
    Certificate,
    /// The catalog lacks the service in this region.
    NoEndpoint,
    /// The reply is over one of our limits.
    TooLarge,
}

#[derive(Debug, Clone, thiserror::Error)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: Kind,
    /// The method and URL, or what else was being tried.
    attempt: String,
    message: String,
    status: Option<u16>,
    /// Neutron's name for the error, such as `RouterNotFound`.
    type_name: Option<String>,
    request_id: Option<String>,
    retry_after: Option<Duration>,
}

/// A reply with a status other than success.
pub(super) struct Refusal<'a> {
    pub status: u16,
    pub body: &'a [u8],
    pub request_id: Option<String>,
    pub retry_after: Option<Duration>,
    /// Where a redirect points.
    pub location: Option<&'a str>,
    pub is_login: bool,
}

impl Error {
    pub(super) fn new(kind: Kind, attempt: impl Into<String>, message: impl Into<String>) -> Self {
        let (attempt, message) = (attempt.into(), message.into());
        let (status, type_name, request_id, retry_after) = (None, None, None, None);
        Self(Box::new(Details { kind, attempt, message, status, type_name, request_id, retry_after }))
    }

    /// `secrets` are blanked out, since servers and proxies echo what they refuse.
    pub(super) fn refused(attempt: String, refusal: Refusal<'_>, secrets: &[&str]) -> Self {
        let Refusal { status, body, request_id, retry_after, location, is_login } = refusal;
        let fault = serde_json::from_slice(body).ok().and_then(|body| Fault::of(&body));
        let kind = classify(status, fault.as_ref(), is_login);
        let clean = |text: &str| tidy(&blank_out(text, secrets));
        let (type_name, message) = match (fault, location.filter(|_| is_redirect(status))) {
            (_, Some(target)) => (None, clean(&format!("it redirects to {target}, and redirects are not followed"))),
            (Some(Fault { type_name, message }), _) => (type_name.as_deref().map(clean), clean(&message)),
            // Blanked first, since a secret with a `<` in it would be cut in two.
            (None, _) => (None, clean(&without_markup(&blank_out(&String::from_utf8_lossy(body), secrets)))),
        };
        let request_id = request_id.as_deref().map(clean);
        let status = Some(status);
        Self(Box::new(Details { kind, attempt, message, status, type_name, request_id, retry_after }))
    }

    pub(super) fn of_transport(attempt: String, error: reqwest::Error) -> Self {
        let kind = if is_certificate_error(&error) {
            Kind::Certificate
        } else if error.is_connect() {
            Kind::Unreachable
        } else if error.is_timeout() {
            Kind::TimedOut
        } else {
            Kind::Unavailable
        };
        let cause = causes(&error).last().map(ToString::to_string).unwrap_or_default();
        let message = match kind {
            Kind::Certificate => format!("{cause}; give the cloud's CA certificate"),
            Kind::Unreachable => format!("cannot connect: {cause}"),
            Kind::TimedOut => "no answer in time".into(),
            _ => cause,
        };
        Self::new(kind, attempt, message)
    }

    /// For a refusal that may quote a secret in a form that cannot be recognised.
    pub(super) fn without_reply(mut self) -> Self {
        if self.0.status.is_some() {
            self.0.message = "the reply is left out, since it may quote a secret".into();
        }
        self
    }

    /// Keystone's refusal is the same whichever name is wrong, so the names have to come from us.
    pub(super) fn naming(mut self, who: impl FnOnce() -> String) -> Self {
        if self.0.kind == Kind::Unauthenticated || self.0.status == Some(401) {
            self.0.message = format!("{}; tried {}", self.0.message.trim_end_matches('.'), tidy(&who()));
        }
        self
    }

    pub(super) fn not_before(mut self, delay: Duration) -> Self {
        self.0.retry_after = Some(delay);
        self
    }

    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// What the service said, without the request.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For a text that is to be the same each time.
    pub fn without_request_id(mut self) -> Self {
        self.0.request_id = None;
        self
    }

    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    pub(super) fn is_redirect(&self) -> bool {
        self.0.status.is_some_and(is_redirect)
    }

    /// Whether the cloud may have acted although the request failed.
    pub fn outcome_unknown(&self) -> bool {
        matches!(self.kind(), Kind::Unavailable | Kind::TimedOut)
    }

    /// Whether the service may still be at work on the request: we, or a gateway, stopped waiting for it.
    pub fn may_be_in_progress(&self) -> bool {
        self.outcome_unknown() && matches!(self.0.status, None | Some(502 | 504))
    }
}

impl Kind {
    /// For a service's reply that another program has received.
    pub fn of_reply(status: u16, body: &Value) -> Self {
        classify(status, Fault::of(body).as_ref(), false)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        write!(f, "{}:", details.attempt)?;
        match (details.status, &details.type_name) {
            (Some(status), Some(name)) => write!(f, " {status} {name}:")?,
            (Some(status), None) => write!(f, " {status}:")?,
            (None, _) => {}
        }
        write!(f, " {}", details.message)?;
        details.request_id.iter().try_for_each(|id| write!(f, " ({id})"))
    }
}

/// A service's own account of an error.
struct Fault {
    type_name: Option<String>,
    message: String,
}

impl Fault {
    /// Octavia has `faultstring`, and Glance a bare `message`. The others wrap it in one object whose key varies.
    fn of(body: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        if let Some(message) = text(&body["faultstring"]).or_else(|| text(&body["NeutronError"])) {
            return Some(Self { type_name: None, message });
        }
        // sysinv has JSON inside a string.
        if let Some(inner) = body["error_message"].as_str() {
            let nested: Value = serde_json::from_str(inner).unwrap_or_default();
            let message = text(&nested["faultstring"]).or_else(|| text(&nested["description"]));
            return Some(Self { type_name: None, message: message.unwrap_or_else(|| inner.into()) });
        }
        // Gateways send a bare `message` too, but without these two.
        if body["code"].is_string() && body["title"].is_string() {
            return Some(Self { type_name: None, message: text(&body["message"])?.replace("<br />", " ") });
        }
        let inner = body.as_object()?.values().find(|value| value["message"].is_string())?;
        Some(Self { type_name: text(&inner["type"]), message: text(&inner["message"])? })
    }
}

/// Only a service's own error says anything lasting. A proxy's 404 page must
/// not pass for "this resource is gone", nor its 403 page for a policy.
fn classify(status: u16, fault: Option<&Fault>, is_login: bool) -> Kind {
    if status == 429 {
        return Kind::RateLimited;
    }
    // Also a proxy's own page: behind it may be a Keystone that counts each failure.
    if status == 401 && is_login {
        return Kind::Unauthenticated;
    }
    let Some(fault) = fault else { return Kind::Unavailable };
    let names_quota = fault.message.to_lowercase().contains("quota");
    match (status, fault.type_name.as_deref().unwrap_or_default()) {
        (403 | 404, _) if is_login => Kind::Unauthenticated,
        (_, "OverQuota" | "SubnetPoolQuotaExceeded") => Kind::Quota,
        (_, "IpAddressGenerationFailure" | "ExternalIpAddressExhausted" | "SubnetAllocationError") => Kind::Exhausted,
        (403, _) if names_quota && !fault.message.contains("os-quota") => Kind::Quota,
        (413, _) => Kind::Quota,
        (403, _) => Kind::Forbidden,
        (404, _) => Kind::NotFound,
        (409 | 412, _) => Kind::Conflict,
        (400 | 405 | 406 | 415 | 422, _) => Kind::Invalid,
        _ => Kind::Unavailable,
    }
}

fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    // `io::Error::source` skips the error that it wraps, which is the one we look for.
    std::iter::successors(Some(error), |error| match error.downcast_ref::<std::io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

fn is_certificate_error(error: &reqwest::Error) -> bool {
    causes(error).any(|cause| matches!(cause.downcast_ref(), Some(rustls::Error::InvalidCertificate(_))))
}

fn is_redirect(status: u16) -> bool {
    (300..400).contains(&status)
}

fn without_markup(page: &str) -> String {
    let mut parts = page.split('<');
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    std::iter::once(first).chain(rest).collect::<Vec<_>>().join(" ")
}

/// One bounded line with no control characters, fit for a status or a terminal.
fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join(" ") {
        line if line.is_empty() => "the reply has no text".into(),
        line => line.chars().take(MAX_MESSAGE).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(status: u16, body: &str, is_login: bool) -> Error {
        let request_id = Some("req-1".to_owned());
        let refusal =
            Refusal { status, body: body.as_bytes(), request_id, retry_after: None, location: None, is_login };
        Error::refused("GET /x".into(), refusal, &["hun\"ter2"])
    }

    fn neutron(name: &str) -> String {
        format!(r#"{{"NeutronError": {{"type": "{name}", "message": "no", "detail": ""}}}}"#)
    }

    #[test]
    fn the_type_refines_the_status() {
        let nova_quota = r#"{"forbidden": {"code": 403, "message": "Quota exceeded, too many key pairs."}}"#;
        for (status, body, kind) in [
            (409, neutron("OverQuota"), Kind::Quota),
            (409, neutron("NetworkInUse"), Kind::Conflict),
            (409, neutron("IpAddressGenerationFailure"), Kind::Exhausted),
            (500, neutron("SubnetAllocationError"), Kind::Exhausted),
            (404, neutron("RouterNotFound"), Kind::NotFound),
            (403, neutron("PolicyNotAuthorized"), Kind::Forbidden),
            (403, nova_quota.to_owned(), Kind::Quota),
            (404, r#"{"message": "no<br />", "code": "404 Not Found", "title": "Not"}"#.to_owned(), Kind::NotFound),
            (404, r#"{"message": "no route matched"}"#.to_owned(), Kind::Unavailable),
            (404, r#"{"error_message": "{\"faultstring\": \"no host\"}"}"#.to_owned(), Kind::NotFound),
            (400, r#"{"faultstring": "has children"}"#.to_owned(), Kind::Invalid),
        ] {
            assert_eq!(refused(status, &body, false).kind(), kind, "{body}");
        }
    }

    #[test]
    fn a_page_from_a_proxy_is_a_transient_failure() {
        for status in [400, 401, 403, 404, 502] {
            for is_login in [status != 401, false] {
                assert_eq!(refused(status, "<h1>Nope</h1>", is_login).kind(), Kind::Unavailable);
            }
        }
        assert_eq!(refused(502, "<h1>Bad\ngateway</h1>", false).to_string(), "GET /x: 502: Bad gateway (req-1)");
    }

    #[test]
    fn only_a_login_can_be_unauthenticated() {
        let body = r#"{"error": {"code": 401, "message": "requires authentication"}}"#;
        assert_eq!(refused(401, body, true).kind(), Kind::Unauthenticated);
        assert_eq!(refused(401, "<h1>Nope</h1>", true).kind(), Kind::Unauthenticated);
        assert_eq!(refused(401, body, false).kind(), Kind::Unavailable);
    }

    #[test]
    fn an_echoed_secret_is_blanked_out() {
        for body in [r#"{"error": {"message": "bad hun\"ter2"}}"#, r#"you sent {"password": "hun\"ter2"}"#] {
            let text = refused(400, body, true).to_string();
            assert!(text.contains("***") && !text.contains("ter2"), "{text}");
        }
    }
}
