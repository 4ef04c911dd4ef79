//! Images in memory, the embedded cloud, and a host that serves a file.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use k8s_openapi::api::core::v1::Secret;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::cluster_api::api::Image;
use crate::cluster_api::compute::Identity;
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::{Error, object_scope};
use crate::openstack::{Cloud, Connector, RetryPolicy, Settings, glance};
use crate::operator::objects::{InMemory, ObjectKey, Objects};
use crate::sim::{Account, Options, Sim};

pub const HOME: &str = "home";

pub struct World {
    pub sim: Sim,
    pub cloud: Cloud,
    store: Arc<InMemory>,
    connector: Arc<Connector>,
    pub settings: Arc<crate::cluster_api::context::Settings>,
}

/// One Image, and what the runner would keep of it between runs.
pub struct Subject<'a> {
    world: &'a World,
    key: ObjectKey,
    pub cx: Context,
}

pub struct Host {
    pub url: String,
    /// Of each request, in lower case.
    pub heads: Arc<Mutex<Vec<String>>>,
    /// Until it is cancelled, a host that stalls keeps its last byte.
    pub go_on: CancellationToken,
}

impl World {
    pub async fn new(options: Options) -> Self {
        Self::with_timeout(options, Duration::from_secs(60)).await
    }

    pub async fn with_timeout(options: Options, request_timeout: Duration) -> Self {
        let sim = Sim::start(options).await.unwrap();
        let retry = RetryPolicy { first_delay: Duration::from_millis(1), retries: 3 };
        let connector =
            Arc::new(Connector::new(Settings { request_timeout, retry, use_proxies: false, ..Settings::default() }));
        let identity = Identity::from_clouds_yaml(&clouds(&sim, sim.account()), "c").unwrap();
        let cloud = identity.connect(&connector).await.unwrap();
        let image_allowed_ranges = vec!["127.0.0.1/32".parse().unwrap()];
        let settings = crate::cluster_api::context::Settings { image_allowed_ranges, ..Default::default() }.into();
        let world = Self { sim, cloud, store: Arc::default(), connector, settings };
        world.add_secret("cloud", world.sim.account());
        world
    }

    pub fn add_secret(&self, name: &str, account: Account) {
        let data = json!({"clouds.yaml": k8s_openapi::ByteString(clouds(&self.sim, account).into())});
        let secret = json!({"metadata": {"name": name, "namespace": HOME}, "data": data});
        self.store.put(&ObjectKey::new::<Secret>(HOME, name), secret);
    }

    pub fn holds_secret(&self, name: &str) -> bool {
        let secret = self.store.read(&ObjectKey::new::<Secret>(HOME, name)).unwrap();
        secret["metadata"]["finalizers"][0] == "openstack.k-orc.cloud/image"
    }

    pub fn add(&self, name: &str, spec: Value) -> Subject<'_> {
        let metadata = json!({"uid": format!("uid-of-{name}"), "name": name, "namespace": HOME, "generation": 1});
        let mut object = json!({"metadata": metadata, "spec": spec});
        object["spec"]["cloudCredentialsRef"] = json!({"secretName": "cloud", "cloudName": "c"});
        let key = ObjectKey::new::<Image>(HOME, name);
        self.store.put(&key, object);
        Subject { world: self, key, cx: self.context() }
    }

    pub fn managed(&self, name: &str, download: Value) -> Subject<'_> {
        self.add(name, json!({"resource": {"content": {"diskFormat": "raw", "download": download}}}))
    }

    fn context(&self) -> Context {
        Context::new(Objects::new(self.store.clone()), self.connector.clone(), self.settings.clone())
    }

    /// The project's own.
    pub async fn images(&self) -> Vec<glance::Image> {
        self.cloud.list(&[("owner", self.cloud.project_id())]).await.unwrap()
    }

    /// An active image that is not the controller's.
    pub async fn make_by_hand(&self, mut fields: Value) -> String {
        json_patch::merge(&mut fields, &json!({"disk_format": "raw", "container_format": "bare"}));
        let id = self.cloud.create_image(&fields).await.unwrap().id;
        self.cloud.upload_image(&id, "data".into()).await.unwrap();
        id
    }

    /// Since the last call, each as its method and the end of its path: `POST images`.
    pub fn writes(&self) -> Vec<String> {
        let writes = self.sim.take_requests().into_iter().filter(|request| request.is_write());
        let end = |path: &str| path.rsplit('/').next().filter(|end| end.len() < 36).unwrap_or("image").to_owned();
        writes.map(|request| format!("{} {}", request.method, end(&request.path))).collect()
    }
}

impl Subject<'_> {
    pub async fn run(&self) -> Result<Next, Error> {
        object_scope::run::<Image>(&self.cx, HOME, &self.key.name).await
    }

    /// Runs until there is nothing to wait for.
    pub async fn settle(&self) -> Result<Next, Error> {
        until(async || Some(self.run().await).filter(|result| !result.as_ref().is_err_and(Error::is_wait))).await
    }

    pub fn restart(&mut self) {
        self.cx = self.world.context();
    }

    /// Null once it is gone.
    pub fn object(&self) -> Value {
        self.world.store.read(&self.key).unwrap_or_default()
    }

    pub fn status(&self) -> Value {
        self.object()["status"].take()
    }

    pub fn id(&self) -> String {
        self.status()["id"].as_str().unwrap().into()
    }

    /// As `True/Reason: message`.
    pub fn condition(&self, kind: &str) -> String {
        let status = self.status();
        let found = status["conditions"].as_array().unwrap().iter().find(|found| found["type"] == kind).unwrap();
        let [status, reason, message] = ["status", "reason", "message"].map(|key| found[key].as_str().unwrap());
        format!("{status}/{reason}: {message}")
    }

    #[track_caller]
    pub fn assert_condition(&self, kind: &str, start: &str, words: &str) {
        let found = self.condition(kind);
        assert!(found.starts_with(start) && found.contains(words), "{} has {kind} {found}", self.key.name);
    }

    /// A merge patch.
    pub fn patch(&self, patch: Value) {
        let mut object = self.object();
        json_patch::merge(&mut object, &patch);
        if patch.get("spec").is_some() {
            object["metadata"]["generation"] = json!(object["metadata"]["generation"].as_i64().unwrap() + 1);
        }
        self.world.store.put(&self.key, object);
    }

    pub async fn delete(&self) -> Result<Next, Error> {
        self.patch(json!({"metadata": {"deletionTimestamp": "2020-01-01T00:00:00Z"}}));
        self.run().await
    }
}

impl Host {
    pub async fn with_file(file: &[u8]) -> Self {
        Self::with_reply(&format!("200 OK\r\ncontent-length: {}", file.len()), file).await
    }

    /// `head` starts at the status.
    pub async fn with_reply(head: &str, body: &[u8]) -> Self {
        let host = Self::stalling(head, body).await;
        host.go_on.cancel();
        host
    }

    pub async fn stalling(head: &str, body: &[u8]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        let host = Self { url, heads: Arc::default(), go_on: CancellationToken::new() };
        let reply = Arc::new([format!("HTTP/1.1 {head}\r\nconnection: close\r\n\r\n").as_bytes(), body].concat());
        let (heads, go_on) = (host.heads.clone(), host.go_on.clone());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (heads, go_on, reply) = (heads.clone(), go_on.clone(), reply.clone());
                tokio::spawn(async move {
                    let (mut stream, mut head) = (BufReader::new(stream), String::new());
                    while stream.read_line(&mut head).await? > 2 {}
                    heads.lock().unwrap().push(head.to_lowercase());
                    let (most, last) = reply.split_at(reply.len() - 1);
                    stream.write_all(most).await?;
                    go_on.cancelled().await;
                    stream.write_all(last).await
                });
            }
        });
        host
    }
}

pub async fn until<T>(attempt: impl AsyncFn() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = attempt().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("gave up waiting");
}

fn clouds(sim: &Sim, Account { domain, project, username, password, .. }: Account) -> String {
    let auth = json!({
        "auth_url": sim.auth_url(), "username": username, "password": password, "project_name": project,
        "user_domain_name": domain, "project_domain_name": domain,
    });
    json!({"clouds": {"c": {"auth": auth}}}).to_string()
}
