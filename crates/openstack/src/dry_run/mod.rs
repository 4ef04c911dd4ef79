//! A dry run: reads go to the cloud, writes stay in memory, and later reads show them.
//!
//! So a plan is the run itself, and cannot disagree with it. What the cloud would choose, such as an ID or an
//! address, gets a placeholder.

mod effects;
mod query;

use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;
use std::net::Ipv4Addr;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::transport::{Request, Target};
use crate::{Cloud, Error, Kind, Resource, Service};

/// In the reserved range 240.0.0.0/4, far from where people borrow addresses.
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(255, 128, 0, 1);

/// The project, the region and the collection.
type Collection = (String, String, &'static str);

#[derive(Default)]
pub struct DryRun {
    /// By ID. `None` is a deletion.
    written: Mutex<BTreeMap<Collection, BTreeMap<String, Option<Value>>>>,
    placeholders: Mutex<HashSet<String>>,
}

/// A `T` with all its fields.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
struct Raw<T>(Value, #[serde(skip)] PhantomData<T>);

impl<T: Resource> Resource for Raw<T> {
    const SERVICE: Service = T::SERVICE;
    const PATH: &'static [&'static str] = T::PATH;
    const LIST_PATH: &'static [&'static str] = T::LIST_PATH;
    const ONE: &'static str = T::ONE;
    const MANY: &'static str = T::MANY;
    const LABEL: &'static str = T::LABEL;
    const HEADER: Option<(&'static str, &'static str)> = T::HEADER;
}

impl DryRun {
    /// Whether only a real run would know this ID, address or single-address range.
    pub fn is_placeholder(&self, text: &str) -> bool {
        self.placeholders.lock().contains(text.trim_end_matches("/32"))
    }

    fn placeholder(&self, make: impl FnOnce(u32) -> String) -> String {
        let mut all = self.placeholders.lock();
        let text = make(all.len() as u32);
        all.insert(text.clone());
        text
    }

    fn new_id(&self) -> String {
        self.placeholder(|count| format!("00000000-0000-0000-0000-{count:012x}"))
    }

    fn new_address(&self) -> String {
        self.placeholder(|count| Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + count).to_string())
    }
}

/// One project's part of a dry run.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub run: &'a DryRun,
    pub cloud: &'a Cloud,
}

impl<'a> View<'a> {
    /// The body of the reply. `None` for a read that no write can have changed.
    pub fn answer(self, request: &'a Request) -> Option<BoxFuture<'a, Result<Value, Error>>> {
        let target = request.target.as_ref()?;
        match (&request.method, &target.tail[..]) {
            (&Method::GET, [id]) => {
                Some(Box::pin(async move { Ok(target.wrap(self.one(request, target, id).await?)) }))
            }
            (&Method::GET, _) => None,
            _ => Some(Box::pin(self.write(request, target))),
        }
    }

    pub fn list(self, request: Request, many: &'static str) -> BoxFuture<'a, Result<Vec<Value>, Error>> {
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

    async fn get<T: Resource>(self, id: &Value) -> Result<Option<Value>, Error> {
        Ok(self.cloud.get::<Raw<T>>(text(id)).await?.map(|raw| raw.0))
    }

    async fn find<T: Resource>(self, key: &str, value: &str) -> Result<Vec<Value>, Error> {
        Ok(self.cloud.list::<Raw<T>>(&[(key, value)]).await?.into_iter().map(|raw| raw.0).collect())
    }

    async fn edit<T: Resource>(self, id: &Value, fields: impl FnOnce(&Value) -> Value) -> Result<(), Error> {
        if let Some(item) = self.get::<T>(id).await? {
            self.put(T::MANY, with(&item, &fields(&item)));
        }
        Ok(())
    }

    fn put(self, many: &'static str, item: Value) -> Value {
        self.set(many, text(&item["id"]), Some(item.clone()));
        item
    }

    fn set(self, many: &'static str, id: &str, item: Option<Value>) {
        self.run.written.lock().entry(self.collection(many)).or_default().insert(id.into(), item);
    }

    fn written(self, many: &'static str, id: &str) -> Option<Option<Value>> {
        self.run.written.lock().get(&self.collection(many))?.get(id).cloned()
    }

    fn is_deleted<T: Resource>(self, id: &Value) -> bool {
        self.written(T::MANY, text(id)) == Some(None)
    }

    fn collection(self, many: &'static str) -> Collection {
        (self.cloud.project_id().into(), self.cloud.region().into(), many)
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

/// `item`, with these fields in place of its own.
fn with(item: &Value, fields: &Value) -> Value {
    [item, fields].into_iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key, value.clone())).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
