//! StarlingX's inventory service. Its objects come bare, and its records are read by `starlingx/`.

pub use reqwest::Method;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use secrecy::SecretString;
use serde_json::Value;

use super::cloud::absent_as_none;
use super::request::Request;
use super::{Cloud, Error, Service};

#[derive(Clone)]
pub struct Sysinv(Cloud);

/// A request that changes something. It is not `Debug`, since its body may hold a password.
#[derive(Clone)]
pub struct Write {
    pub method: Method,
    /// Each becomes exactly one segment.
    pub path: Vec<String>,
    pub query: Option<&'static str>,
    /// Null for none.
    pub body: Value,
    /// What the body holds that no error may quote.
    pub secret: Option<SecretString>,
}

impl Write {
    fn fill(&self, request: Request) -> Request {
        let mut request = request.repeatable(false);
        request.url.set_query(self.query);
        request.body = Some(self.body.clone()).filter(|body| !body.is_null());
        request.secret = self.secret.clone();
        // sysinv leaves a request without a content type out of its audit log, even one with no body.
        request.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        request
    }
}

impl Sysinv {
    pub fn new(cloud: Cloud) -> Self {
        Self(cloud)
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.url(Service::Sysinv, &[], &[]).is_ok_and(|url| url.scheme() == "https")
    }

    /// The list that the reply holds under `key`.
    pub async fn list(&self, path: &[&str], key: &str) -> Result<Vec<Value>, Error> {
        self.noting(self.0.pages_under(self.request(Method::GET, path)?, key).await)
    }

    pub async fn get(&self, path: &[&str]) -> Result<Option<Value>, Error> {
        absent_as_none(self.noting(self.0.fetch(self.request(Method::GET, path)?, "").await))
    }

    /// Sent once whatever its method, since sysinv's patches and deletes do not bear repeating. Returns what a POST made.
    pub async fn send(&self, write: &Write) -> Result<Value, Error> {
        let path: Vec<_> = write.path.iter().map(String::as_str).collect();
        let request = write.fill(self.request(write.method.clone(), &path)?);
        self.noting(match write.method {
            Method::POST => self.0.fetch(request, "").await,
            _ => self.0.perform(request).await.map(|()| Value::Null),
        })
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<Request, Error> {
        Ok(Request::new(Service::Sysinv, method, self.0.url(Service::Sysinv, &[], path)?))
    }

    /// The endpoints move when a system switches HTTPS on.
    fn noting<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        if result.as_ref().is_err_and(|error| error.status().is_none()) {
            self.0.invalidate_catalog();
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deletion_has_a_content_type_and_is_never_repeated() {
        let write = Write { method: Method::DELETE, path: Vec::new(), query: None, body: Value::Null, secret: None };
        let request = write.fill(Request::new(Service::Sysinv, Method::DELETE, "http://localhost/v1".parse().unwrap()));
        assert_eq!(request.headers[CONTENT_TYPE], "application/json");
        assert!(request.body.is_none() && !request.repeatable);
    }
}
