//! The parts of a shoot's infrastructure that a bastion stands on. They are used, and never made or deleted.

use serde_json::{Value, json};

use crate::gardener::api::Infrastructure;
use crate::gardener::desired::Purpose;
use crate::gardener::error::Error;
use crate::gardener::state::{Key, Stored};
use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::{Cloud, Resource};
use crate::resources::{self, CloudResource};

pub struct Ids {
    pub network: String,
    pub subnet: String,
    pub router: String,
    pub nodes_group: String,
    pub floating_network: String,
}

pub struct ShootNetwork {
    pub ids: Ids,
    pub network: Network,
    pub router: Router,
    pub nodes_group: SecurityGroup,
}

impl Ids {
    /// From `providerStatus`, else from the state, which is all that a state file keeps.
    pub fn of(infra: &Infrastructure) -> Option<Self> {
        let known = Stored::choose(infra.state(), None).map(|stored| stored.known()).unwrap_or_default();
        let status = infra.provider_status().unwrap_or(&Value::Null);
        let id = |reported: &Value, key| Some(reported["id"].as_str().or(known.get(key))?.to_owned());
        let for_nodes = |list: &Value| {
            list.as_array().into_iter().flatten().find(|it| it["purpose"] == "nodes").cloned().unwrap_or_default()
        };
        let networks = &status["networks"];
        Some(Self {
            network: id(networks, Key::NETWORK)?,
            subnet: id(&for_nodes(&networks["subnets"]), Key::subnet(Purpose::Nodes))?,
            router: id(&networks["router"], Key::ROUTER)?,
            nodes_group: id(&for_nodes(&status["securityGroups"]), Key::SECURITY_GROUP)?,
            floating_network: id(&networks["floatingPool"], Key::FLOATING_NETWORK)?,
        })
    }

    /// For a plan beside that of a new Infrastructure. `None` unless the cloud only pretends to write.
    pub async fn placeholders(cloud: &Cloud, shoot: &str) -> Result<Option<Self>, Error> {
        async fn make<T: CloudResource>(cloud: &Cloud, fields: &Value) -> Result<String, Error> {
            Ok(cloud.create::<T>(fields).await?.id().into())
        }
        if !cloud.is_dry_run() {
            return Ok(None);
        }
        let named = json!({"name": shoot});
        let (network, floating_network) =
            (make::<Network>(cloud, &named).await?, make::<Network>(cloud, &named).await?);
        Ok(Some(Self {
            subnet: make::<Subnet>(cloud, &json!({"network_id": network, "cidr": "192.0.2.0/24"})).await?,
            router: make::<Router>(cloud, &json!({"external_gateway_info": {"network_id": floating_network}})).await?,
            nodes_group: make::<SecurityGroup>(cloud, &named).await?,
            network,
            floating_network,
        }))
    }
}

impl ShootNetwork {
    pub async fn read(cloud: &Cloud, ids: Ids) -> Result<Self, Error> {
        let (network, router, nodes_group) =
            tokio::try_join!(get(cloud, &ids.network), get(cloud, &ids.router), get(cloud, &ids.nodes_group))?;
        Ok(Self { ids, network, router, nodes_group })
    }

    /// The floating subnet that the shoot's own traffic leaves from, and so the one that its users can reach.
    pub fn floating_subnet(&self) -> Option<&str> {
        let gateway = self.router.gateway.as_ref().filter(|it| it.network_id == self.ids.floating_network)?;
        let of_ipv4 = gateway.external_fixed_ips.iter().filter(|fixed| fixed.ip_address.is_ipv4());
        of_ipv4.min_by_key(|fixed| fixed.ip_address).map(|fixed| &*fixed.subnet_id)
    }
}

async fn get<T: Resource>(cloud: &Cloud, id: &str) -> Result<T, Error> {
    cloud.get(id).await?.ok_or_else(|| {
        let (kind, project) = (T::LABEL, cloud.project_id());
        let problem = format!(
            "the shoot's {kind} {id} is not in project {project}; check the credentials, or reconcile the shoot"
        );
        resources::Error::Broken(problem).into()
    })
}
