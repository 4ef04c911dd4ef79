//! Load balancing.

use std::net::IpAddr;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cloud::absent_as_none;
use super::neutron::Header;
use super::{Cloud, Error, Resource, Service, null_as_default};

#[derive(Debug, Clone, Default, Deserialize)]
pub struct LoadBalancer {
    #[serde(flatten)]
    pub header: Header,
    pub provisioning_status: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub provider: String,
    pub vip_address: Option<IpAddr>,
    pub vip_subnet_id: Option<String>,
    pub vip_port_id: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub listeners: Vec<Link>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Link {
    pub id: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Listener {
    #[serde(flatten)]
    pub header: Header,
    pub protocol_port: u16,
    #[serde(default, deserialize_with = "null_as_default")]
    pub provisioning_status: String,
    pub default_pool_id: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub allowed_cidrs: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Pool {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub provisioning_status: String,
    pub healthmonitor_id: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub members: Vec<Link>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Monitor {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub provisioning_status: String,
    pub delay: i64,
    pub timeout: i64,
    pub max_retries: i64,
    pub max_retries_down: Option<i64>,
}

/// Its collection is below its pool, so it has calls of its own.
#[derive(Debug, Clone, Deserialize)]
pub struct Member {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub provisioning_status: String,
    pub address: IpAddr,
    pub protocol_port: u16,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Provider {
    pub name: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Flavor {
    pub id: String,
    pub name: String,
    pub enabled: bool,
}

macro_rules! resource {
    ($type:ty, $path:literal, $one:literal, $label:literal) => {
        impl Resource for $type {
            const SERVICE: Service = Service::Octavia;
            const PATH: &'static [&'static str] = &["lbaas", $path];
            const ONE: &'static str = $one;
            const MANY: &'static str = concat!($one, "s");
            const LABEL: &'static str = $label;
        }
    };
}

resource!(LoadBalancer, "loadbalancers", "loadbalancer", "load balancer");
resource!(Listener, "listeners", "listener", "listener");
resource!(Pool, "pools", "pool", "pool");
resource!(Monitor, "healthmonitors", "healthmonitor", "monitor");
resource!(Member, "pools", "member", "pool member");
resource!(Provider, "providers", "provider", "provider");
resource!(Flavor, "flavors", "flavor", "flavor");

impl Cloud {
    pub async fn members(&self, pool_id: &str) -> Result<Vec<Member>, Error> {
        self.pages(self.request::<Member>(Method::GET, &[pool_id, "members"])?, &[]).await
    }

    pub async fn create_member(&self, pool_id: &str, fields: &Value) -> Result<Member, Error> {
        let request = self.request::<Member>(Method::POST, &[pool_id, "members"])?;
        self.fetch(request.body(json!({Member::ONE: fields})), Member::ONE).await
    }

    /// Absent means done.
    pub async fn delete_member(&self, pool_id: &str, id: &str) -> Result<(), Error> {
        let request = self.request::<Member>(Method::DELETE, &[pool_id, "members", id])?;
        absent_as_none(self.perform(request).await).map(drop)
    }

    /// Starts to delete a load balancer with its listeners, pools and members.
    pub async fn delete_load_balancer(&self, id: &str) -> Result<(), Error> {
        let mut request = self.request::<LoadBalancer>(Method::DELETE, &[id])?;
        request.url.query_pairs_mut().append_pair("cascade", "true");
        absent_as_none(self.perform(request).await).map(drop)
    }
}
