//! `--sim`: gives the embedded cloud what a spec takes for granted, or puts a stand-in into the spec.
//!
//! What cannot be made here is reported by the run itself, with its field's path.

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use ipnet::IpNet;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::core::text;
use crate::cli::output::note;
use crate::cli::standalone::embedded;
use crate::cluster_api::Controller;
use crate::cluster_api::api::Image;
use crate::cluster_api::compute::Identity;
use crate::cluster_api::context::Settings;
use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::nova::{Flavor, ServerGroup};
use crate::openstack::{Cloud, Connector, Error};
use crate::operator::objects::{ObjectKey, Overlay};
use crate::resources::CloudResource;
use crate::sim::Sim;

const EXTERNAL_NETWORK: &str = "public";
const IMAGE: &str = "lab-image";
const IMAGE_DATA: &str = "This is no disk.";
/// It has room for a local disk.
const FLAVOR: &str = "m1.ephemeral";
/// Of the right shape. Nobody has its private half.
const PUBLIC_KEY: &str = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

pub struct Fixtures<'a> {
    sim: &'a Sim,
    identity: Identity,
    connector: Connector,
    /// The run's own, which in a plan also sees what would be made.
    of_run: Arc<Connector>,
    image_url: String,
    said: Mutex<HashSet<String>>,
    _image_server: JoinSet<std::io::Result<()>>,
}

/// One region of the embedded cloud.
struct Region<'a> {
    fixtures: &'a Fixtures<'a>,
    cloud: Cloud,
    as_the_run_sees_it: Cloud,
}

impl<'a> Fixtures<'a> {
    pub async fn start(sim: &'a Sim, of_run: Arc<Connector>, settings: &mut Settings) -> anyhow::Result<Self> {
        let identity = Identity { credentials: embedded::credentials(sim)?, region: None };
        let (listener, mut server) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, JoinSet::new());
        let image_url = format!("http://{}/", listener.local_addr()?);
        server.spawn(axum::serve(listener, axum::Router::new().fallback(async || IMAGE_DATA)).into_future());
        settings.identity = Some(identity.clone());
        settings.image_allowed_ranges = vec![IpAddr::from(Ipv4Addr::LOCALHOST).into()];
        let (connector, said) = (embedded::connector(Some(sim)), Mutex::default());
        Ok(Self { sim, identity, connector, of_run, image_url, said, _image_server: server })
    }

    pub async fn provide(&self, controller: Controller, key: &ObjectKey, store: &Overlay) -> anyhow::Result<()> {
        let Some(mut object) = store.objects().read(key) else { return Ok(()) };
        let (spec, mut identity) = (&mut object["spec"], self.identity.clone());
        if let Some(region) = given(&spec["identityRef"]["region"]) {
            self.sim.ensure_external_network(region, EXTERNAL_NETWORK)?;
            identity = identity.with_region(region);
        }
        let (cloud, as_the_run_sees_it) =
            (identity.connect(&self.connector).await?, identity.connect(&self.of_run).await?);
        let region = Region { fixtures: self, cloud, as_the_run_sees_it };
        match controller {
            Controller::Cluster => region.for_cluster(spec).await?,
            Controller::FloatingIpPool => region.external_network(spec, "floatingIPNetwork")?,
            Controller::Image => self.for_image(spec),
            Controller::Server => {
                let image = ObjectKey::new::<Image>(&key.namespace, text(&spec["image"]["imageRef"]["name"]));
                region.for_server(spec, store.objects().read(&image).is_some()).await?;
            }
            Controller::Machine | Controller::MachineTemplate => {}
        }
        store.set(key, Some(object));
        Ok(())
    }

    fn for_image(&self, spec: &mut Value) {
        if let Some(content) = spec.pointer_mut("/resource/content") {
            let digest = hex::encode(ring::digest::digest(&ring::digest::SHA256, IMAGE_DATA.as_bytes()));
            let download = json!({"url": self.image_url, "hash": {"algorithm": "sha256", "value": digest}});
            self.replace(content, json!({"diskFormat": "raw", "download": download}), "A small file", "image's data");
        } else if let Some(import) = spec.get_mut("import") {
            self.replace(import, json!({"filter": {"name": IMAGE}}), IMAGE, "image");
        }
    }

    fn replace(&self, field: &mut Value, new: Value, stand_in: &str, what: &str) {
        let text = format!("{stand_in} stands in for the {what} on the embedded cloud.");
        if std::mem::replace(field, new) != *field && self.said.lock().insert(text.clone()) {
            note(&text);
        }
    }
}

impl Region<'_> {
    async fn for_cluster(&self, spec: &mut Value) -> anyhow::Result<()> {
        self.external_network(spec, "externalNetwork")?;
        // Looking a name up would leave the machine.
        if given(&spec["controlPlaneEndpoint"]["host"]).is_some_and(|host| host.parse::<IpAddr>().is_err())
            && spec["apiServerLoadBalancer"].is_object()
        {
            self.fixtures.replace(&mut spec["controlPlaneEndpoint"], Value::Null, "An address", "endpoint's name");
        }
        if let Some(id) = given(&spec["router"]["id"]) {
            let _ = self.fixtures.sim.ensure_router(self.cloud.region(), id, EXTERNAL_NETWORK);
        } else if let Some(name) = given(&spec["router"]["filter"]["name"]) {
            let _ = self.router(name).await;
        }
        if spec["managedSubnets"][0].is_null() && (spec["network"].is_object() || spec["subnets"][0].is_object()) {
            let _ = self.network(&spec["network"], &json!({"subnet": spec["subnets"][0]}), true).await;
        }
        Ok(())
    }

    fn external_network(&self, spec: &mut Value, field: &str) -> anyhow::Result<()> {
        let Some(network) = spec.get_mut(field) else { return Ok(()) };
        let name = given(&network["filter"]["name"]).unwrap_or(EXTERNAL_NETWORK).to_owned();
        self.fixtures.replace(network, json!({"filter": {"name": name}}), &name, "external network");
        Ok(self.fixtures.sim.ensure_external_network(self.cloud.region(), &name)?)
    }

    async fn for_server(&self, spec: &mut Value, has_image: bool) -> anyhow::Result<()> {
        let (cloud, fixtures) = (&self.cloud, self.fixtures);
        if !has_image && spec["image"] != json!({}) {
            fixtures.replace(&mut spec["image"], json!({"filter": {"name": IMAGE}}), IMAGE, "image");
        }
        let is_known = |flavor: &Flavor| match given(&spec["flavorID"]) {
            Some(id) => id == flavor.id,
            None => given(&spec["flavor"]).is_none_or(|name| name == flavor.name),
        };
        if !cloud.list(&[]).await?.iter().any(is_known) {
            fixtures.replace(&mut spec["flavor"], FLAVOR.into(), FLAVOR, "flavor");
            spec["flavorID"] = Value::Null;
        }
        let zones = cloud.availability_zones().await?;
        if let (Some(zone), Some(first)) = (given(&spec["availabilityZone"]), zones.first())
            && !zones.iter().any(|known| known == zone)
        {
            fixtures.replace(&mut spec["availabilityZone"], json!(first), first, "zone");
        }
        if let Some(name) = given(&spec["sshKeyName"]) {
            let _ = cloud.import_key_pair(name, PUBLIC_KEY).await;
        }
        if let Some(name) = given(&spec["serverGroup"]["filter"]["name"])
            && cloud.list::<ServerGroup>(&[]).await?.iter().all(|group| group.name != name)
        {
            let _ = cloud.create::<ServerGroup>(&json!({"name": name, "policies": ["soft-anti-affinity"]})).await;
        }
        let groups = [&*spec].into_iter().chain(items(&spec["ports"])).flat_map(|it| items(&it["securityGroups"]));
        for name in groups.filter_map(|group| given(&group["filter"]["name"])) {
            let _ = self.named::<SecurityGroup>(name, json!({})).await;
        }
        for port in items(&spec["ports"]) {
            let _ = self.network(&port["network"], &port["fixedIPs"][0], spec["floatingIPPoolRef"].is_object()).await;
        }
        Ok(())
    }

    async fn network(&self, network: &Value, fixed: &Value, needs_router: bool) -> anyhow::Result<()> {
        let (sim, region, filter) = (self.fixtures.sim, self.cloud.region(), &fixed["subnet"]["filter"]);
        let name = given(&filter["name"]).unwrap_or("given-subnet");
        let id = match given(&network["id"]) {
            Some(id) => id.to_owned(),
            None => {
                self.named::<Network>(given(&network["filter"]["name"]).unwrap_or(name), json!({})).await?.header.id
            }
        };
        let subnets: Vec<Subnet> = self.as_the_run_sees_it.list(&[("network_id", &id)]).await?;
        if subnets.iter().any(|subnet| filter["name"].is_null() || subnet.name() == name) {
            return Ok(());
        }
        let around = given(&fixed["ipAddress"]).and_then(|text| IpNet::new(text.parse().ok()?, 24).ok());
        let cidr = given(&filter["cidr"]).map(Into::into).or(around.map(|range| range.trunc().to_string()));
        sim.ensure_subnet(region, &id, name, cidr.as_deref().unwrap_or("10.0.0.0/24"))?;
        if needs_router {
            let made: Vec<Subnet> = self.cloud.list(&[("network_id", &id), ("name", name)]).await?;
            for subnet in made {
                self.cloud.add_router_interface(self.router("given-router").await?.id(), subnet.id()).await?;
            }
        }
        Ok(())
    }

    async fn router(&self, name: &str) -> Result<Router, Error> {
        let external: Network = self.named(EXTERNAL_NETWORK, json!({})).await?;
        self.named(name, json!({"external_gateway_info": {"network_id": external.id()}})).await
    }

    async fn named<T: CloudResource>(&self, name: &str, mut fields: Value) -> Result<T, Error> {
        fields["name"] = name.into();
        match self.as_the_run_sees_it.list(&[("name", name)]).await?.pop() {
            Some(found) => Ok(found),
            None => self.cloud.create(&fields).await,
        }
    }
}

fn given(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
