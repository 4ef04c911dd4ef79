//! Which of the relay's URLs stands for which of the cloud's: `/N/path` is `/path` on the N-th host.

use std::net::SocketAddr;

use axum::body::Bytes;
use axum::http::Uri;
use parking_lot::Mutex;
use serde_json::Value;
use url::{Position, Url};

pub struct Routes {
    relay: SocketAddr,
    origins: Mutex<Vec<String>>,
}

impl Routes {
    pub fn new(relay: SocketAddr) -> Self {
        Self { relay, origins: Mutex::default() }
    }

    /// Opens the way to the URL's host, and returns the URL that leads there.
    ///
    /// Hosts go by number, since the provider would take the `v1.` of `dev1.example` for an API version.
    pub fn admit(&self, url: &Url) -> String {
        let (mut origins, origin) = (self.origins.lock(), &url[..Position::BeforePath]);
        let number = origins.iter().position(|known| known == origin).unwrap_or_else(|| {
            origins.push(origin.into());
            origins.len() - 1
        });
        format!("http://{}/{number}{}", self.relay, url.path())
    }

    pub fn resolve(&self, uri: &Uri) -> Option<Url> {
        let (number, rest) = uri.path_and_query()?.as_str().strip_prefix('/')?.split_once('/')?;
        let origins = self.origins.lock();
        Url::parse(&format!("{}/{rest}", origins.get(number.parse::<usize>().ok()?)?)).ok()
    }

    /// The reply to a login, with every endpoint of its catalog behind the relay.
    pub fn redirect(&self, login: Bytes) -> Bytes {
        let Ok(mut body) = serde_json::from_slice::<Value>(&login) else { return login };
        let Some(Value::Array(services)) = body.pointer_mut("/token/catalog") else { return login };
        let endpoints =
            services.iter_mut().filter_map(|service| service.get_mut("endpoints")?.as_array_mut()).flatten();
        for url in endpoints.filter_map(|endpoint| endpoint.get_mut("url")) {
            if let Some(Ok(real)) = url.as_str().map(Url::parse) {
                *url = self.admit(&real).into();
            }
        }
        body.to_string().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hosts_of_the_catalog_are_reached() {
        let routes = Routes::new("127.0.0.1:1".parse().unwrap());
        let resolve = |path: &str| routes.resolve(&path.parse().unwrap()).map(String::from);
        assert_eq!(resolve("/0/v2.0/routers"), None);
        let login = r#"{"token":{"catalog":[7,{"endpoints":[{"url":"https://cloud.test:9696/net"}]}]}}"#;
        assert_eq!(routes.redirect(login.into()), login.replace("https://cloud.test:9696", "http://127.0.0.1:1/0"));
        assert_eq!(resolve("/0/net/ports?a=b").unwrap(), "https://cloud.test:9696/net/ports?a=b");
        assert_eq!(resolve("/0/@other.test/").unwrap(), "https://cloud.test:9696/@other.test/");
        assert_eq!(resolve("/1/net"), None);
    }
}
