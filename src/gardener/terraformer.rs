//! What upstream's Terraformer leaves in a shoot's namespace: three objects and maybe a pod.
//!
//! Upstream reads a shoot's Terraform state from one of them alone, so that one stays for as long as the shoot is on Terraform.

use std::fmt::Debug;
use std::time::Duration;

use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::api::core::v1::{ConfigMap, Pod, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::api::{DeleteParams, ListParams, ObjectMeta, Patch};
use kube::{Api, Client, Resource, ResourceExt};
use serde::de::DeserializeOwned;

use super::api::Infrastructure;
use super::error::Error;
use super::seed::has_ended;
use super::state::TerraformState;
use crate::operator::requests::{self, absent_as_none, with_retry};
use crate::operator::writes::{self, Writer};
use crate::resources;

const FINALIZER: &str = "gardener.cloud/terraformer";
/// The key of the tfstate in its ConfigMap.
pub const STATE_KEY: &str = "terraform.tfstate";

pub fn state_config_map(infrastructure: &str) -> String {
    format!("{infrastructure}.infra.tf-state")
}

pub struct Terraformer {
    client: Client,
    namespace: String,
    name: String,
    owner: Option<OwnerReference>,
}

/// What is there of the state's ConfigMap.
pub struct Found {
    pub tfstate: String,
    /// Rootstock has written it, and Terraformer has not been at work since.
    pub is_ours: bool,
}

impl Terraformer {
    pub fn of(client: &Client, infra: &Infrastructure) -> Self {
        Self {
            client: client.clone(),
            namespace: infra.shoot().into(),
            name: infra.name_any(),
            owner: infra.owner_ref(&()),
        }
    }

    /// The tfstate, once no pod can change it any more. `None` if there is no such ConfigMap.
    pub async fn settled_state(&self) -> Result<Option<Found>, Error> {
        // Upstream makes the ConfigMap before any pod, so for most shoots this one request is all.
        match self.find().await? {
            Some(Found { is_ours: false, .. }) => self.check_no_pod_runs().await?,
            found => return Ok(found),
        }
        self.find().await
    }

    pub async fn check_no_pod_runs(&self) -> Result<(), Error> {
        let Some(pod) = self.pods().await?.into_iter().find(|pod| !has_ended(pod)) else { return Ok(()) };
        let reason = format!("Terraformer's pod {} to end", pod.name_any());
        Err(resources::Error::Waiting { reason, delay: Duration::from_secs(5) }.into())
    }

    /// The state goes last, so that a clean-up that was cut short is noticed and repeated.
    pub async fn remove(&self) -> Result<(), Error> {
        self.remove_all_but_the_state().await?;
        self.delete::<ConfigMap>(&state_config_map(&self.name)).await
    }

    /// Puts our tfstate where upstream reads it, and removes the rest.
    pub async fn keep(&self, tfstate: &str, found: Option<&Found>) -> Result<(), Error> {
        let (api, name, params) = (self.api::<ConfigMap>(), state_config_map(&self.name), writes::params());
        let fail = failure("writing Terraformer's state");
        let Some(found) = found else {
            let owner_references = Some(Vec::from_iter(self.owner.clone()));
            let metadata = ObjectMeta { name: Some(name), owner_references, ..ObjectMeta::default() };
            let map =
                ConfigMap { metadata, data: Some([(STATE_KEY.into(), tfstate.into())].into()), ..ConfigMap::default() };
            return requests::once(api.create(&Default::default(), &map)).await.map(drop).map_err(fail);
        };
        if !found.is_ours {
            self.remove_all_but_the_state().await?;
        } else if found.tfstate == tfstate {
            return Ok(());
        }
        let patch = Patch::Merge(serde_json::json!({"data": {STATE_KEY: tfstate}}));
        let write = async {
            let map = with_retry(|| api.patch(&name, &params, &patch)).await?;
            Writer::new(api.clone(), &map).remove_finalizer(&map, FINALIZER).await
        };
        write.await.map_err(fail)
    }

    async fn remove_all_but_the_state(&self) -> Result<(), Error> {
        for pod in self.pods().await? {
            self.delete::<Pod>(&pod.name_any()).await?;
        }
        self.delete::<ConfigMap>(&format!("{}.infra.tf-config", self.name)).await?;
        self.delete::<Secret>(&format!("{}.infra.tf-vars", self.name)).await
    }

    /// As it is at this moment.
    pub async fn state(&self) -> Result<Option<String>, Error> {
        Ok(self.find().await?.map(|found| found.tfstate))
    }

    async fn find(&self) -> Result<Option<Found>, Error> {
        let (api, name) = (self.api::<ConfigMap>(), state_config_map(&self.name));
        let found =
            absent_as_none(with_retry(|| api.get(&name)).await).map_err(failure("reading Terraformer's state"))?;
        Ok(found.map(|map| {
            let is_held = map.finalizers().iter().any(|name| name == FINALIZER);
            let tfstate = map.data.and_then(|mut data| data.remove(STATE_KEY)).unwrap_or_default();
            Found {
                is_ours: !is_held && TerraformState::parse(tfstate.as_bytes()).is_ok_and(|it| it.is_ours()),
                tfstate,
            }
        }))
    }

    async fn pods(&self) -> Result<Vec<Pod>, Error> {
        let selector =
            format!("terraformer.gardener.cloud/name={},terraformer.gardener.cloud/purpose=infra", self.name);
        let (api, params) = (self.api::<Pod>(), ListParams::default().labels(&selector));
        Ok(with_retry(|| api.list(&params)).await.map_err(failure("listing Terraformer's pods"))?.items)
    }

    async fn delete<K>(&self, name: &str) -> Result<(), Error>
    where
        K: Resource<Scope = NamespaceResourceScope, DynamicType = ()> + Clone + Debug + DeserializeOwned,
    {
        let (api, params) = (self.api::<K>(), DeleteParams::default());
        let delete = async {
            // The reply is the object if something still holds it.
            let held = absent_as_none(with_retry(|| api.delete(name, &params)).await)?.and_then(|reply| reply.left());
            match held {
                Some(object) => Writer::new(api.clone(), &object).remove_finalizer(&object, FINALIZER).await,
                None => Ok(()),
            }
        };
        delete.await.map_err(failure(&format!("removing Terraformer's {name}")))
    }

    fn api<K: Resource<Scope = NamespaceResourceScope, DynamicType = ()>>(&self) -> Api<K> {
        Api::namespaced(self.client.clone(), &self.namespace)
    }
}

fn failure(attempt: &str) -> impl FnOnce(requests::Error) -> Error {
    move |error| Error::Operator(format!("{attempt}: {error}"))
}
