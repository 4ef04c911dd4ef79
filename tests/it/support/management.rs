//! A management cluster: an API server with Cluster API's CRDs and the chart, on which the real program runs.
//!
//! Cluster API's own controllers and the garbage collector do not run. A test plays their part.

mod cases;
mod crds;
mod space;

use rootstock::cluster_api::api::versions::{self, Version};
use serde_json::{Value, json};

pub(crate) use self::cases::cases;
pub use self::cases::{Stage, run_cases};
pub use self::space::{Space, condition};
use super::apiserver::{ApiServer, Installed, wait_until};
use super::cloud::Tenant;
use super::gardenlet::Secrets;
use super::operator::Operator;

/// The Secret that each [`Space`] gets, and the entry in it.
pub const SECRET: &str = "cloud-config";
pub const CLOUD: &str = "openstack";

pub struct Management {
    pub server: ApiServer,
    pub chart: Installed,
    pub secrets: Secrets,
}

impl Management {
    /// With all CRDs, and the rights that the chart gives these controllers.
    pub async fn start(controllers: &[&str]) -> Self {
        let server = ApiServer::start().await;
        let controllers = format!("controllers={{{}}}", controllers.join(","));
        let values = ["--set", &controllers, "--set", "clusterAPI.installCRDs=false"];
        let (chart, ()) = tokio::join!(server.install_chart(&values), crds::install(&server));
        Self { server, chart, secrets: Secrets::default() }
    }

    /// Runs what the chart's pod would, with no Lease and no request budget. A later flag overrides an earlier one.
    pub async fn operator(&self, args: &[&str]) -> Operator {
        let mut command = self.chart.command();
        command.args(["--leader-election=false", "--cloud-qps=0"]).args(args);
        let operator = Operator::spawn(&mut command, self.secrets.clone()).listening().await;
        wait_until("the controllers have started", async || {
            assert_eq!(operator.logged("stopped"), [Value::Null; 0]);
            !operator.logged("started").is_empty()
        })
        .await;
        operator
    }

    /// A new namespace with the tenant's credentials, which [`identity_ref`] names.
    pub async fn space(&self, name: &str, tenant: &Tenant) -> Space {
        let space = Space::new(self, name);
        space.apply("Namespace", name, json!({})).await;
        space.give_credentials(SECRET, tenant).await;
        space
    }

    /// How many requests to change one of these resources, such as `events`, the API server has had from anyone.
    ///
    /// A patch that changes nothing counts, though it leaves no trace on its object.
    pub async fn writes_to(&self, resources: &[&str]) -> u64 {
        let request = axum::http::Request::get("/metrics").body(Vec::new()).unwrap();
        let page = self.server.client().request_text(request).await.unwrap();
        let has = |line: &str, label: &str, values: &[&str]| {
            values.iter().any(|value| line.contains(&format!(",{label}=\"{value}\"")))
        };
        page.lines()
            .filter(|line| line.starts_with("apiserver_request_total{") && has(line, "resource", resources))
            .filter(|line| !has(line, "verb", &["GET", "LIST", "WATCH"]))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap())
            .sum()
    }
}

pub fn identity_ref() -> Value {
    json!({"name": SECRET, "cloudName": CLOUD})
}

impl Tenant {
    /// The contents of a `clouds.yaml` whose entry [`CLOUD`] logs in as this user.
    pub fn clouds(&self) -> Value {
        let auth = json!({
            "auth_url": self.auth_url, "username": self.username, "password": self.password,
            "project_id": self.project_id, "user_domain_name": self.domain,
        });
        json!({"clouds": {CLOUD: {"auth": auth, "region_name": self.region}}})
    }
}

/// `base` after a JSON merge patch.
pub fn merged(mut base: Value, patch: Value) -> Value {
    json_patch::merge(&mut base, &patch);
    base
}

/// For an API server that has the CRDs of upstream v0.14. Other kinds stay as they are.
pub fn in_v1beta1(object: Value) -> Value {
    if Version::of(&object).is_some() { versions::convert(object, Version::V1beta1).unwrap() } else { object }
}
