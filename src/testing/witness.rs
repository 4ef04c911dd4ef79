//! Raw HTTP to the embedded cloud, past the fault injector and without the client that is on trial.

use serde_json::{Value, json};

use crate::sim::Sim;

pub struct Witness {
    http: reqwest::Client,
    token: String,
    /// With the cloud's own address in its URLs.
    catalog: Vec<Value>,
    project_id: String,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

impl Witness {
    pub async fn log_in(sim: &Sim, public_url: &str) -> Self {
        crate::openstack::choose_tls_provider();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let (account, url) = (sim.account(), sim.auth_url());
        let domain = json!({"name": account.domain});
        let user = json!({"name": account.username, "domain": domain, "password": account.password});
        let body = json!({"auth": {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": account.project, "domain": domain}},
        }});
        let response = http.post(format!("{url}/auth/tokens")).json(&body).send().await.unwrap();
        let token = response.headers()["x-subject-token"].to_str().unwrap().into();
        let body = response.text().await.unwrap().replace(public_url, url.trim_end_matches("/v3"));
        let login = &serde_json::from_str::<Value>(&body).unwrap()["token"];
        let catalog = login["catalog"].as_array().unwrap().clone();
        Self { http, token, catalog, project_id: text(&login["project"]["id"]).into() }
    }

    pub async fn call(&self, service: &str, method: &str, path: &str, body: Option<Value>) -> Value {
        let entry = self.catalog.iter().find(|entry| entry["type"] == service).unwrap();
        let url = format!("{}{path}", text(&entry["endpoints"][0]["url"]).trim_end_matches('/'));
        let request = self.http.request(method.parse().unwrap(), url).header("x-auth-token", &self.token);
        let request = request.header("x-openstack-nova-api-version", "2.60");
        let response = body.iter().fold(request, |request, body| request.json(body)).send().await.unwrap();
        let (status, reply) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{method} {path}: {reply}");
        serde_json::from_str(&reply).unwrap_or_default()
    }

    /// Makes a Neutron resource, such as a `security_group`, and returns its ID.
    pub async fn make(&self, kind: &str, fields: Value) -> String {
        let path = format!("/v2.0/{}s", kind.replace('_', "-"));
        text(&self.call("network", "POST", &path, Some(json!({kind: fields}))).await[kind]["id"]).into()
    }

    pub async fn on_router(&self, id: &str, action: &str, body: Value) {
        self.call("network", "PUT", &format!("/v2.0/routers/{id}/{action}"), Some(body)).await;
    }

    pub async fn add_route(&self, router: &str, destination: &str, nexthop: &str) {
        let routes = json!({"router": {"routes": [{"destination": destination, "nexthop": nexthop}]}});
        self.on_router(router, "add_extraroutes", routes).await;
    }

    /// All that the project holds, by kind, without the counters that move when something comes and goes.
    pub async fn contents(&self) -> Value {
        let own = |path: &str| format!("{path}?project_id={}", self.project_id);
        let mut contents = json!({});
        for (kind, service, path) in [
            ("networks", "network", own("/v2.0/networks")),
            ("subnets", "network", own("/v2.0/subnets")),
            ("routers", "network", own("/v2.0/routers")),
            ("ports", "network", own("/v2.0/ports")),
            ("security_groups", "network", own("/v2.0/security-groups")),
            ("floatingips", "network", own("/v2.0/floatingips")),
            ("trunks", "network", own("/v2.0/trunks")),
            ("servers", "compute", "/servers/detail".into()),
            ("volumes", "block-storage", "/volumes/detail".into()),
            ("keypairs", "compute", "/os-keypairs".into()),
            ("share_networks", "sharev2", "/share-networks/detail".into()),
            ("loadbalancers", "load-balancer", own("/v2/lbaas/loadbalancers")),
        ] {
            let Value::Array(mut items) = self.call(service, "GET", &path, None).await[kind].take() else { panic!() };
            items.retain(|item| item["name"] != "default");
            for item in &mut items {
                item.as_object_mut().unwrap().retain(|key, _| key != "revision_number" && key != "updated_at");
            }
            contents[kind] = items.into();
        }
        contents
    }
}
