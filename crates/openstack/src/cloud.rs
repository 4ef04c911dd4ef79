//! A project in a region, and the calls that all services spell alike.

use std::sync::Arc;

use futures::future::BoxFuture;
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::forward::{self, Forwarded};
use super::keystone::{Rights, Token};
use super::request::{Request, Target};
use super::session::Session;
use super::transport::{Answer, Reply};
use super::{Error, Intents, Kind, RetryPolicy, Service};

const MAX_PAGES: usize = 1000;
const MAX_LIST_BYTES: usize = 64 << 20;

/// Something that a service keeps in a collection.
pub trait Resource: DeserializeOwned {
    const SERVICE: Service;
    /// The collection's path below the service's root.
    const PATH: &'static [&'static str];
    /// The path that lists whole objects.
    const LIST_PATH: &'static [&'static str] = Self::PATH;
    /// The key around one object.
    const ONE: &'static str;
    /// The key around a list.
    const MANY: &'static str;
    /// What people call it.
    const LABEL: &'static str;
    /// Sent with each request, to ask for a microversion.
    const HEADER: Option<(&'static str, &'static str)> = None;
}

pub(super) type Pending<'a, T> = BoxFuture<'a, Result<T, Error>>;

/// What answers in the cloud's place in a dry run. A trait, since a dry run itself reads through a [`Cloud`].
pub(super) trait Overlay: Send + Sync {
    /// The body of the reply. `None` for a read that no write can have changed.
    fn answer<'a>(&'a self, cloud: &'a Cloud, request: &'a Request) -> Option<Pending<'a, Value>>;

    fn list<'a>(&'a self, cloud: &'a Cloud, request: Request, many: &'static str) -> Pending<'a, Vec<Value>>;
}

#[derive(Clone)]
pub struct Cloud {
    session: Arc<Session>,
    /// Kept for its project, user and catalog; requests take the session's newest token.
    login: Arc<Token>,
    region: String,
    intents: Arc<Intents>,
    dry_run: Option<Arc<dyn Overlay>>,
}

impl Cloud {
    pub(super) async fn new(
        session: Arc<Session>,
        region: &str,
        dry_run: Option<Arc<dyn Overlay>>,
    ) -> Result<Self, Error> {
        Ok(Self { login: session.token().await?, session, region: region.into(), intents: Arc::default(), dry_run })
    }

    /// The same session, for the object that has these intents.
    pub fn with_intents(self, intents: Arc<Intents>) -> Self {
        Self { intents, ..self }
    }

    pub(super) fn with_overlay(self, overlay: Arc<dyn Overlay>) -> Self {
        Self { dry_run: Some(overlay), ..self }
    }

    pub fn intents(&self) -> &Intents {
        &self.intents
    }

    /// The same session in the first region that has the service.
    pub fn in_default_region(self, service: Service) -> Self {
        Self { region: self.login.catalog.default_region(service).into(), ..self }
    }

    /// Makes the next run log in again, and so get a new catalog.
    pub(super) fn invalidate_catalog(&self) {
        self.login.invalidate();
    }

    /// The same for two that have logged in with the same credentials, as long as one of them lives.
    pub fn session_id(&self) -> usize {
        Arc::as_ptr(&self.session).addr()
    }

    pub fn region(&self) -> &str {
        &self.region
    }

    pub fn project_id(&self) -> &str {
        &self.login.project_id
    }

    /// For messages: `"name" (id)`.
    pub fn project_title(&self) -> String {
        let Token { project_id: id, project_name: name, .. } = &*self.login;
        name.as_ref().map_or_else(|| id.clone(), |name| format!("{name:?} ({id})"))
    }

    pub fn user_id(&self) -> &str {
        &self.login.user_id
    }

    pub fn rights(&self) -> &Rights {
        &self.login.rights
    }

    pub fn retry_policy(&self) -> RetryPolicy {
        self.session.retry_policy()
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run.is_some()
    }

    /// Every request goes through here, so a write that a dry run does not know is refused and never sent.
    fn session_for(&self, method: &Method) -> Result<&Arc<Session>, Error> {
        match self.is_dry_run() && !method.is_safe() {
            true => Err(Error::new(Kind::Suspended, method.as_str(), "not sent in a dry run")),
            false => Ok(&self.session),
        }
    }

    pub fn offers(&self, service: Service) -> bool {
        self.login.catalog.root(service, &self.region).is_ok()
    }

    /// `None` if there is no such resource.
    pub async fn get<T: Resource>(&self, id: &str) -> Result<Option<T>, Error> {
        let get = async { self.fetch(self.request::<T>(Method::GET, &[id])?, T::ONE).await };
        absent_as_none(get.await)
    }

    pub async fn list<T: Resource>(&self, filters: &[(&str, &str)]) -> Result<Vec<T>, Error> {
        let mut request = self.request::<T>(Method::GET, &[])?;
        request.url = self.url(T::SERVICE, T::LIST_PATH, &[])?;
        self.pages(request, filters).await
    }

    pub(super) async fn pages<T: Resource>(
        &self,
        mut request: Request,
        filters: &[(&str, &str)],
    ) -> Result<Vec<T>, Error> {
        if !filters.is_empty() {
            request.url.query_pairs_mut().extend_pairs(filters);
        }
        let Some(run) = &self.dry_run else { return self.pages_under(request, T::MANY).await };
        let items = run.list(self, request.clone(), T::MANY).await?;
        self.take(&request, &mut json!({T::MANY: items}), T::MANY)
    }

    pub(super) async fn pages_under<T: DeserializeOwned>(
        &self,
        mut request: Request,
        key: &str,
    ) -> Result<Vec<T>, Error> {
        let (mut all, mut size) = (Vec::new(), 0);
        for _ in 0..MAX_PAGES {
            let read = |reply: &Reply| Ok((self.read_page::<T>(&request, reply, key)?, reply.size()));
            let ((page, next), page_size) = self.session_for(&request.method)?.send(&request, read).await?;
            size += page_size;
            if size > MAX_LIST_BYTES {
                return Err(list_too_large(&request, &format!("{} MiB", MAX_LIST_BYTES >> 20)));
            }
            let is_last = page.is_empty();
            all.extend(page);
            // Only the link's query is used. Services behind a proxy link to hosts that
            // we cannot reach, and the token must go to no host but the catalog's.
            match next.filter(|_| !is_last) {
                Some(next) => request.url.set_query(next.query()),
                None => return Ok(all),
            }
        }
        Err(list_too_large(&request, &format!("{MAX_PAGES} pages")))
    }

    /// Never repeated after an unknown outcome: the caller must look first.
    pub async fn create<T: Resource>(&self, fields: &Value) -> Result<T, Error> {
        self.fetch(self.request::<T>(Method::POST, &[])?.body(json!({T::ONE: fields})), T::ONE).await
    }

    pub async fn update<T: Resource>(&self, id: &str, fields: &Value) -> Result<T, Error> {
        self.fetch(self.request::<T>(Method::PUT, &[id])?.body(json!({T::ONE: fields})), T::ONE).await
    }

    /// Absent means done.
    pub async fn delete<T: Resource>(&self, id: &str) -> Result<(), Error> {
        let delete = async { self.perform(self.request::<T>(Method::DELETE, &[id])?).await };
        absent_as_none(delete.await).map(drop)
    }

    pub async fn forward(&self, request: Forwarded) -> Result<Answer, Error> {
        let service = self.login.catalog.service_at(&request.url, &self.region);
        let body = request.body.clone().filter(|_| request.method == Method::POST);
        let send = forward::send(&self.session_for(&request.method)?.transport, service, request);
        self.intents.around(body.as_ref(), self.session.transport.max_create_time, send).await
    }

    pub(super) fn request<T: Resource>(&self, method: Method, tail: &[&str]) -> Result<Request, Error> {
        let target = Some(Target { one: T::ONE, many: T::MANY, tail: tail.iter().map(|&part| part.into()).collect() });
        let request = Request { target, ..Request::new(T::SERVICE, method, self.url(T::SERVICE, T::PATH, tail)?) };
        Ok(T::HEADER.into_iter().fold(request, |request, (name, value)| request.header(name, value)))
    }

    /// Sends a request and decodes what its reply holds under `key`, or all of it for an empty key.
    pub(super) async fn fetch<T: DeserializeOwned>(&self, request: Request, key: &str) -> Result<T, Error> {
        if let Some(answer) = self.dry_run.as_ref().and_then(|run| run.answer(self, &request)) {
            return self.take(&request, &mut answer.await?, key);
        }
        let send = self
            .session_for(&request.method)?
            .send(&request, |reply| self.take(&request, &mut reply.decode(&request)?, key));
        let body = request.body.as_ref().filter(|_| request.method == Method::POST);
        self.intents.around(body, self.session.transport.max_create_time, Box::pin(send)).await
    }

    /// The cloud's own reply, also in a dry run.
    pub(super) async fn read(&self, request: &Request) -> Result<Value, Error> {
        self.session_for(&request.method)?.send(request, |reply| reply.decode(request)).await
    }

    fn read_page<T: DeserializeOwned>(
        &self,
        request: &Request,
        reply: &Reply,
        key: &str,
    ) -> Result<(Vec<T>, Option<Url>), Error> {
        let mut body: Value = reply.decode(request)?;
        let links = body[format!("{key}_links")].as_array();
        let next = links.and_then(|links| links.iter().find(|link| link["rel"] == "next"));
        // Glance and sysinv have a plain `next`.
        let next =
            next.map_or(&body["next"], |link| &link["href"]).as_str().and_then(|link| request.url.join(link).ok());
        Ok((self.take(request, &mut body, key)?, next))
    }

    fn take<T: DeserializeOwned>(&self, request: &Request, body: &mut Value, key: &str) -> Result<T, Error> {
        let fail = |problem: String| Error::new(Kind::Unavailable, request.describe(), format!("the reply {problem}"));
        let value = if key.is_empty() { Some(body) } else { body.get_mut(key) };
        let value = value.ok_or_else(|| fail(format!("has no {key:?}")))?.take();
        self.intents.see(key, &value);
        serde_path_to_error::deserialize(value).map_err(|error| fail(format!("has a bad {key:?} at {}", error.path())))
    }

    pub(super) async fn perform(&self, request: Request) -> Result<(), Error> {
        if let Some(answer) = self.dry_run.as_ref().and_then(|run| run.answer(self, &request)) {
            return answer.await.map(drop);
        }
        self.session_for(&request.method)?.send(&request, |reply| reply.confirm(&request)).await
    }

    pub(super) async fn stream(&self, request: Request, data: reqwest::Body) -> Result<(), Error> {
        self.session_for(&request.method)?.stream(&request, data).await
    }

    /// Each of `tail` becomes exactly one path segment, whatever it holds.
    pub(super) fn url(&self, service: Service, path: &[&str], tail: &[&str]) -> Result<Url, Error> {
        if let Some(odd) = tail.iter().find(|segment| matches!(segment.trim(), "" | "." | "..")) {
            return Err(Error::new(Kind::NotFound, path.join("/"), format!("{odd:?} is not an ID")));
        }
        let mut url = self.login.catalog.root(service, &self.region).inspect_err(|_| self.login.invalidate())?;
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path).extend(tail);
        }
        Ok(url)
    }
}

pub(super) fn absent_as_none<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.kind() == Kind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn list_too_large(request: &Request, limit: &str) -> Error {
    Error::new(Kind::TooLarge, request.describe(), format!("the list is over the limit of {limit}"))
}
