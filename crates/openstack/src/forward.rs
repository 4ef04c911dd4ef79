//! Sends another program's request as one of ours: within the budget, counted, and repeated where that is safe.

use reqwest::header::HeaderMap;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use super::redact::blank_out;
use super::request::{self, Request};
use super::transport::{Answer, Transport};
use super::{Error, Kind, Service};

/// It carries its own token; ours is not added.
pub struct Forwarded {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Value>,
}

impl Forwarded {
    pub fn is_login(&self) -> bool {
        request::is_login(&self.url)
    }

    fn is_repeatable(&self) -> bool {
        self.is_login() || (self.method != Method::POST && !self.url.path().ends_with("/add_router_interface"))
    }
}

/// A service's own refusal is an answer. A proxy's page is an error, since
/// the other program would take its 404 for a resource that is gone.
pub(super) async fn send(transport: &Transport, service: Service, forwarded: Forwarded) -> Result<Answer, Error> {
    let repeatable = forwarded.is_repeatable();
    let Forwarded { method, url, headers, body } = forwarded;
    let request = Request { headers, body, repeatable, ..Request::new(service, method, url) };
    let mut retries = transport.retry.start();
    loop {
        let error = match transport.exchange(&request, None).await {
            // 300 is a list of API versions. The program would follow any other, with its token or password.
            Ok(reply) if reply.status.as_u16() <= 300 => return Ok(reply.into_parts()),
            Ok(reply) => {
                let (secrets, logs_in_again) = (request.secrets(), reply.status == StatusCode::UNAUTHORIZED);
                let error = reply.refusal(&request, &secrets);
                if logs_in_again || !matches!(error.kind(), Kind::Unavailable | Kind::RateLimited) {
                    let (status, headers, body) = reply.into_parts();
                    return Ok((status, headers, blank_out(&String::from_utf8_lossy(&body), &secrets).into()));
                }
                error
            }
            Err(error) => error,
        };
        if !request.may_retry(&error) {
            return Err(error);
        }
        retries.pause(error).await?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_may_have_made_something_is_not_repeatable() {
        let is_repeatable = |method, path: &str| {
            let url = Url::parse(&format!("http://cloud{path}")).unwrap();
            Forwarded { method, url, headers: HeaderMap::new(), body: None }.is_repeatable()
        };
        assert!(!is_repeatable(Method::POST, "/v2.0/routers"));
        assert!(!is_repeatable(Method::PUT, "/v2.0/routers/r/add_router_interface"));
        assert!(is_repeatable(Method::POST, "/v3/auth/tokens"));
        assert!(is_repeatable(Method::DELETE, "/v2.0/routers/r"));
    }
}
