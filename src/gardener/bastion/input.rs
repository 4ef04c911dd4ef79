//! What one run on a Bastion is given, from a seed or from files.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::machine::{self, Machine};
use super::names;
use crate::engine::Journal;
use crate::gardener::api::{Bastion, Cluster, Infrastructure, PROVIDER_TYPE};
use crate::gardener::error::Error;
use crate::gardener::identity::shoot_uid;
use crate::gardener::validation::{Problems, secret};
use crate::openstack::{Connector, Credentials, DryRun};
use crate::operator::objects::{self, Object, Objects};
use crate::resources::Scope;

/// Where gardenlet puts the credentials.
pub const SECRET: &str = "cloudprovider";

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub objects: &'a Objects,
    pub connector: &'a Connector,
    pub journal: &'a Journal,
    /// What a run on files uses in place of the objects' own.
    pub overrides: &'a Overrides,
}

#[derive(Default)]
pub struct Overrides {
    pub credentials: Option<Credentials>,
    pub machine: Option<Machine>,
    /// In a plan, an Infrastructure that is not built yet will be by the time of the run.
    pub builds_infrastructure: bool,
    /// For a plan whose effects a later one is to see.
    pub dry_run: Option<Arc<DryRun>>,
}

pub struct Input {
    pub scope: Scope,
    /// See [`names::base`].
    pub name: String,
    pub infra: Option<Infrastructure>,
    /// Needed only to make a server.
    pub machine: Result<Machine, Problems>,
}

impl From<objects::Error> for Error {
    fn from(error: objects::Error) -> Self {
        Self::Operator(error.to_string())
    }
}

impl Input {
    /// Logs in. Either the Cluster or the Infrastructure is enough for that, so a deletion outlives the other.
    pub async fn read(cx: Context<'_>, bastion: &Bastion) -> Result<Self, Error> {
        let shoot = bastion.home();
        let (cluster, infras) =
            tokio::try_join!(cx.objects.get_as_stored::<Cluster>("", shoot), cx.objects.list::<Infrastructure>(shoot))?;
        let (cluster, whole) = cluster.map_or((None, Value::Null), |(cluster, whole)| (Some(cluster), whole));
        let infra = infras.into_iter().find(|infra| infra.spec.provider == PROVIDER_TYPE);
        let region = infra.as_ref().map(|it| &*it.spec.region).or(whole["spec"]["shoot"]["spec"]["region"].as_str());
        let region = region.ok_or_else(|| {
            Error::Operator(format!(
                "no region is known: there is no Infrastructure in {shoot}, and no Cluster has one"
            ))
        })?;
        let credentials = match &cx.overrides.credentials {
            Some(credentials) => credentials.clone(),
            None => credentials(cx.objects, shoot, infra.as_ref(), cluster.as_ref(), region).await?,
        };
        let machine = machine::choose(&whole["spec"]["cloudProfile"]["spec"], region, Timestamp::now());
        let uid = shoot_uid(infra.as_ref(), cluster.as_ref());
        let owner = names::owner(shoot, bastion.own_name()).with_uid(uid.as_deref());
        let owner = owner.in_garden(cluster.as_ref().and_then(Cluster::garden_identity));
        Ok(Self {
            scope: Scope { cloud: cx.connector.connect(&credentials, region).await?, owner },
            name: names::base(shoot, bastion.own_name()),
            machine: machine.map(|chosen| cx.overrides.machine.clone().unwrap_or(chosen)),
            infra,
        })
    }
}

async fn credentials(
    objects: &Objects,
    shoot: &str,
    infra: Option<&Infrastructure>,
    cluster: Option<&Cluster>,
    region: &str,
) -> Result<Credentials, Error> {
    let (namespace, name) = infra.map_or((shoot, SECRET), Infrastructure::secret);
    let title = format!("{namespace}/{name}");
    let found = objects.get::<Secret>(namespace, name).await?;
    let found = found.ok_or_else(|| Error::Operator(format!("Secret {title} does not exist")))?;
    let data = found.data.into_iter().flatten().map(|(key, value)| (key, value.0)).collect();
    Ok(secret::credentials(&title, &data, cluster.and_then(Cluster::profile), region)?)
}
