//! A dry run: reads go to the cloud, writes stay in memory, and later reads show them.
//!
//! So a plan is the run itself, and cannot disagree with it. What the cloud would choose, such as an ID or an
//! address, gets a placeholder.

mod effects;
mod query;
mod state;
mod values;
mod view;

use std::sync::Arc;

use reqwest::Method;
use serde_json::{Value, json};

use crate::cloud::{Overlay, Pending};
use crate::request::{Request, Target};
use crate::{Cloud, Error, Kind};
pub use state::DryRun;
use values::{items, text, with};
use view::View;

impl Cloud {
    /// The same session, with `run` taking its writes.
    pub fn dry(self, run: Arc<DryRun>) -> Self {
        self.with_overlay(run)
    }
}

impl Overlay for DryRun {
    fn answer<'a>(&'a self, cloud: &'a Cloud, request: &'a Request) -> Option<Pending<'a, Value>> {
        View { run: self, cloud }.answer(request)
    }

    fn list<'a>(&'a self, cloud: &'a Cloud, request: Request, many: &'static str) -> Pending<'a, Vec<Value>> {
        View { run: self, cloud }.list(request, many)
    }
}

impl<'a> View<'a> {
    fn answer(self, request: &'a Request) -> Option<Pending<'a, Value>> {
        let target = request.target.as_ref()?;
        match (&request.method, &target.tail[..]) {
            (&Method::GET, [id]) => {
                Some(Box::pin(async move { Ok(target.wrap(self.one(request, target, id).await?)) }))
            }
            (&Method::GET, _) => None,
            _ => Some(Box::pin(self.write(request, target))),
        }
    }

    fn list(self, request: Request, many: &'static str) -> Pending<'a, Vec<Value>> {
        Box::pin(async move {
            let filters = query::of(&request, many);
            let is_known = |text: &String| !self.run.is_placeholder(text);
            let is_asked = filters.values().all(|values| values.iter().any(is_known));
            let real: Vec<Value> = if is_asked { self.cloud.pages_under(request, many).await? } else { Vec::new() };
            let mut written = self.run.written.lock().get(&self.collection(many)).cloned().unwrap_or_default();
            let mut all = Vec::new();
            for item in real {
                let now = written.remove(text(&item["id"])).unwrap_or_else(|| Some(item.clone()));
                // The cloud has applied the filters, and knows more of them than we do.
                let still_fits = |now: &Value| query::fits(now, &filters) || !query::fits(&item, &filters);
                all.extend(now.map(|now| self.settled(now)).filter(still_fits));
            }
            let others = written.into_values().flatten().map(|item| self.settled(item));
            all.extend(others.filter(|item| query::fits(item, &filters)));
            Ok(all)
        })
    }

    async fn one(self, request: &Request, target: &Target, id: &str) -> Result<Value, Error> {
        let item = match self.written(target.many, id) {
            Some(written) => written,
            None if self.run.is_placeholder(id) => None,
            None => {
                let read = Request { method: Method::GET, body: None, ..request.clone() };
                Some(target.unwrap(&self.cloud.read(&read).await?).clone())
            }
        };
        item.map(|item| self.settled(item)).ok_or_else(|| Error::new(Kind::NotFound, request.describe(), "not found"))
    }

    async fn write(self, request: &Request, target: &Target) -> Result<Value, Error> {
        let body = request.body.as_ref().unwrap_or(&Value::Null);
        let tail: Vec<_> = target.tail.iter().map(String::as_str).collect();
        let item = match (request.method.as_str(), &tail[..]) {
            ("POST", []) if body[target.many].is_array() => {
                for fields in items(&body[target.many]) {
                    self.create(target.many, fields.clone()).await?;
                }
                Value::Null
            }
            ("POST", []) => self.create(target.many, target.unwrap(body).clone()).await?,
            ("POST", [pool, "members"]) => {
                self.create(target.many, with(target.unwrap(body), &json!({"pool_id": pool}))).await?
            }
            ("DELETE", [id] | [_, "members", id]) => return self.delete(target.many, id).await.map(|()| Value::Null),
            ("PUT", [router, "add_router_interface"]) => return self.add_interface(router, &body["subnet_id"]).await,
            ("PUT", [router, "remove_router_interface"]) => {
                return self.remove_interface(router, &body["subnet_id"]).await.map(|()| Value::Null);
            }
            (_, [id, action @ ..]) => {
                let mut of_item = request.clone();
                if let Ok(mut path) = of_item.url.path_segments_mut() {
                    action.iter().for_each(|_| _ = path.pop());
                }
                let before = self.one(&of_item, target, id).await?;
                let unknown = || Error::new(Kind::Suspended, request.describe(), "a dry run cannot tell what it does");
                self.put(target.many, effects::updated(&before, action, target.unwrap(body)).ok_or_else(unknown)?)
            }
            _ => return Err(Error::new(Kind::Suspended, request.describe(), "not sent in a dry run")),
        };
        Ok(target.wrap(item))
    }
}

impl Target {
    fn wrap(&self, item: Value) -> Value {
        if self.one.is_empty() { item } else { json!({self.one: item}) }
    }

    fn unwrap<'a>(&self, body: &'a Value) -> &'a Value {
        body.get(self.one).unwrap_or(body)
    }
}
