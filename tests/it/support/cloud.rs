//! A cloud for tests: the embedded one or a real one, driven by raw HTTP.
//!
//! It does not use Rootstock's client, so that it can judge what that client did.

mod clean_up;
mod snapshot;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Client, RequestBuilder};
pub use rootstock::sim::Service;
use rootstock::sim::{Options, Sim};
use serde_json::{Value, json};

const DOMAIN: &str = "Default";

/// For each service: its types in a catalog, and the version with which its root ends.
const ROOTS: [(Service, &[&str], &str); 6] = [
    (Service::Neutron, &["network"], "/v2.0"),
    (Service::Nova, &["compute"], ""),
    (Service::Manila, &["sharev2", "shared-file-system"], ""),
    (Service::Octavia, &["load-balancer"], "/v2"),
    (Service::Glance, &["image"], "/v2"),
    (Service::Cinder, &["block-storage", "volumev3"], ""),
];

pub struct TestCloud {
    pub auth_url: String,
    pub region: String,
    /// The administrator's project, user name and password.
    admin: [String; 3],
    sim: Option<Sim>,
}

impl TestCloud {
    /// The embedded cloud, or with `ROOTSTOCK_TEST_CLOUD=openstack` the one that `OS_*` names.
    pub async fn start() -> Self {
        match std::env::var("ROOTSTOCK_TEST_CLOUD").unwrap_or_default().as_str() {
            "" => Self::embedded(Options::default()).await,
            "openstack" => Self {
                auth_url: required("OS_AUTH_URL"),
                region: required("OS_REGION_NAME"),
                admin: ["OS_ADMIN_PROJECT_NAME", "OS_ADMIN_USERNAME", "OS_ADMIN_PASSWORD"].map(required),
                sim: None,
            },
            other => panic!("ROOTSTOCK_TEST_CLOUD must be unset or `openstack`, not `{other}`"),
        }
    }

    pub async fn embedded(options: Options) -> Self {
        let sim = Sim::start(options).await.expect("the embedded cloud starts");
        let admin = sim.admin();
        Self {
            auth_url: sim.auth_url(),
            region: "RegionOne".into(),
            admin: [admin.project, admin.username, admin.password],
            sim: Some(sim),
        }
    }

    pub fn sim(&self) -> &Sim {
        self.sim.as_ref().expect("this test needs TestCloud::embedded")
    }

    pub async fn admin(&self) -> Tenant {
        let [project, username, password] = &self.admin;
        self.log_in(project, username, password).await
    }

    /// The member of the embedded cloud's own project `demo`.
    pub async fn demo(&self) -> Tenant {
        let account = self.sim().account();
        self.log_in(&account.project, &account.username, &account.password).await
    }

    /// A new project with a user who has the role `member` and these others.
    pub async fn project(&self, extra_roles: &[&str]) -> Tenant {
        let (admin, name) = (self.admin().await, unique_name());
        let fields = json!({"name": name, "domain_id": "default"});
        let project = admin.create(Service::Keystone, "/projects", "project", fields).await;
        self.member(&admin, &name, text(&project["id"]), extra_roles).await
    }

    /// A second, plain member of the tenant's project.
    pub async fn another_user(&self, tenant: &Tenant) -> Tenant {
        self.member(&self.admin().await, &tenant.project, &tenant.project_id, &[]).await
    }

    async fn member(&self, admin: &Tenant, project: &str, id: &str, extra_roles: &[&str]) -> Tenant {
        let (name, password) = (unique_name(), uuid::Uuid::new_v4().to_string());
        let fields = json!({"name": name, "domain_id": "default", "password": password});
        let user = admin.create(Service::Keystone, "/users", "user", fields).await;
        for role in ["member"].iter().chain(extra_roles) {
            let found = admin.get(Service::Keystone, &format!("/roles?name={role}")).await;
            let role = found["roles"][0]["id"].as_str().unwrap_or_else(|| panic!("no role {role}"));
            let path = format!("/projects/{id}/users/{}/roles/{role}", text(&user["id"]));
            admin.succeed(Service::Keystone, "PUT", &path, None).await;
        }
        self.log_in(project, &name, &password).await
    }

    async fn log_in(&self, project: &str, username: &str, password: &str) -> Tenant {
        let mut tenant = Tenant {
            auth_url: self.auth_url.clone(),
            region: self.region.clone(),
            domain: DOMAIN.into(),
            project: project.into(),
            project_id: String::new(),
            username: username.into(),
            user_id: String::new(),
            password: password.into(),
            http: http_client(),
            token: Arc::default(),
            roots: HashMap::new(),
        };
        let token = tenant.renew_token().await;
        tenant.project_id = text(&token["project"]["id"]).into();
        tenant.user_id = text(&token["user"]["id"]).into();
        tenant.roots = roots(&token["catalog"], &self.region);
        tenant.roots.insert(Service::Keystone, self.auth_url.clone());
        tenant
    }
}

/// A user who is logged in to a project.
#[derive(Clone)]
pub struct Tenant {
    pub auth_url: String,
    pub region: String,
    pub domain: String,
    pub project: String,
    pub project_id: String,
    pub username: String,
    pub user_id: String,
    pub password: String,
    http: Client,
    token: Arc<Mutex<String>>,
    roots: HashMap<Service, String>,
}

impl Tenant {
    /// A request with the token, for a test that needs headers. The path is as for `call`.
    pub fn request(&self, service: Service, method: &str, path: &str) -> RequestBuilder {
        let root = self.roots.get(&service).unwrap_or_else(|| panic!("no {service:?} endpoint"));
        self.http
            .request(method.parse().unwrap(), format!("{root}{path}"))
            .header("x-auth-token", self.token.lock().unwrap().as_str())
            .header("accept", "application/json")
    }

    /// Calls a path below the service's versioned root. It logs in again if the token is refused.
    pub async fn call(&self, service: Service, method: &str, path: &str, body: Option<Value>) -> (u16, Value) {
        let attempt = || match &body {
            Some(body) => send(self.request(service, method, path).json(body)),
            None => send(self.request(service, method, path)),
        };
        let reply = attempt().await;
        if reply.0 != 401 {
            return reply;
        }
        self.renew_token().await;
        attempt().await
    }

    pub async fn get(&self, service: Service, path: &str) -> Value {
        self.succeed(service, "GET", path, None).await
    }

    /// Posts `{key: fields}` and returns what the reply has under `key`.
    pub async fn create(&self, service: Service, path: &str, key: &str, fields: Value) -> Value {
        self.succeed(service, "POST", path, Some(json!({key: fields}))).await[key].take()
    }

    pub async fn put(&self, service: Service, path: &str, body: Value) -> Value {
        self.succeed(service, "PUT", path, Some(body)).await
    }

    pub async fn delete(&self, service: Service, path: &str) {
        self.succeed(service, "DELETE", path, None).await;
    }

    /// The same user, at the endpoints of another region.
    pub async fn in_region(&self, region: &str) -> Tenant {
        let mut tenant = Tenant { region: region.into(), ..self.clone() };
        tenant.roots = roots(&tenant.renew_token().await["catalog"], region);
        tenant
    }

    /// A new application credential's ID and secret.
    pub async fn application_credential(&self, name: &str) -> (String, String) {
        let path = format!("/users/{}/application_credentials", self.user_id);
        let fields = json!({"name": name});
        let made = self.create(Service::Keystone, &path, "application_credential", fields).await;
        (text(&made["id"]).into(), text(&made["secret"]).into())
    }

    /// The items under `key` on every page of a list.
    pub async fn list(&self, service: Service, path: &str, key: &str) -> Vec<Value> {
        let (mut items, mut path) = (Vec::new(), path.to_owned());
        loop {
            let page = self.get(service, &path).await;
            items.extend(page[key].as_array().unwrap_or_else(|| panic!("no {key}: {page}")).clone());
            if let Some(next) = page["next"].as_str() {
                // Glance links by a path that includes its version.
                path = next.replacen("/v2", "", 1);
                continue;
            }
            let mut links = page[format!("{key}_links")].as_array().into_iter().flatten();
            let Some(next) = links.find(|link| link["rel"] == "next") else { return items };
            path = text(&next["href"]).replacen(&self.roots[&service], "", 1);
        }
    }

    pub async fn succeed(&self, service: Service, method: &str, path: &str, body: Option<Value>) -> Value {
        let (status, reply) = self.call(service, method, path, body).await;
        assert!((200..300).contains(&status), "{method} {path} gave {status}: {reply}");
        reply
    }

    async fn renew_token(&self) -> Value {
        let domain = json!({"name": self.domain});
        let user = json!({"name": self.username, "domain": domain, "password": self.password});
        let body = json!({"auth": {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": self.project, "domain": domain}},
        }});
        let request = self.http.post(format!("{}/auth/tokens", self.auth_url)).json(&body);
        let response = request.send().await.expect("Keystone answers");
        assert_eq!(response.status(), 201, "{} cannot log in", self.username);
        *self.token.lock().unwrap() = response.headers()["x-subject-token"].to_str().unwrap().into();
        response.json::<Value>().await.unwrap()["token"].take()
    }
}

pub fn http_client() -> Client {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks only post-quantum algorithms")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().no_proxy().timeout(Duration::from_secs(180));
    // Reading the system's roots costs more than most tests' requests, and only a real cloud needs them.
    let needs_roots = std::env::var("OS_AUTH_URL").is_ok_and(|url| url.starts_with("https"));
    if needs_roots { builder } else { builder.tls_certs_only([]) }.build().unwrap()
}

/// The status and the body, which is a JSON string if it is not JSON.
pub async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.expect("the cloud answers");
    let status = response.status().as_u16();
    let body = response.text().await.expect("the reply is whole");
    (status, serde_json::from_str(&body).unwrap_or(Value::String(body)))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn required(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("ROOTSTOCK_TEST_CLOUD=openstack needs {name}"))
}

pub fn unique_name() -> String {
    format!("rootstock-test-{}", uuid::Uuid::new_v4().simple())
}

fn roots(catalog: &Value, region: &str) -> HashMap<Service, String> {
    let root = |(service, types, version): (Service, &[&str], &str)| {
        let entry = catalog.as_array()?.iter().find(|it| types.contains(&text(&it["type"])))?;
        let mut endpoints = entry["endpoints"].as_array()?.iter();
        let endpoint = endpoints.find(|it| it["interface"] == "public" && it["region"] == region)?;
        let url = text(&endpoint["url"]).trim_end_matches('/').trim_end_matches(version);
        Some((service, format!("{url}{version}")))
    };
    ROOTS.into_iter().filter_map(root).collect()
}
