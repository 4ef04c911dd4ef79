//! The credentials that a seed holds.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};

use crate::gardener::api::Cluster;
use crate::gardener::error::Error;
use crate::gardener::seed;
use crate::gardener::validation::secret;
use crate::openstack::Credentials;
use crate::operator::requests::{absent_as_none, with_retry};

pub struct Login {
    /// For messages.
    pub source: String,
    pub credentials: Credentials,
    /// `None` for a Secret that has outlived its shoot.
    pub region: Option<String>,
}

/// Those of the Infrastructures, and each other `cloudprovider` Secret for OpenStack, such as a force-deleted shoot's.
pub async fn logins(client: &Client) -> Result<Vec<Result<Login, Error>>, Error> {
    let (mut found, mut regions) = (Vec::new(), BTreeMap::new());
    for infra in seed::infrastructures(client, None).await?.into_iter().flatten() {
        let (namespace, name) = infra.secret();
        regions
            .insert((namespace.to_owned(), name.to_owned(), Some(infra.spec.region.clone())), infra.shoot().to_owned());
    }
    let (api, named) =
        (Api::<Secret>::all(client.clone()), ListParams::default().fields("metadata.name=cloudprovider"));
    let listed = with_retry(|| api.list(&named)).await.map(|list| list.items).unwrap_or_else(|error| {
        found.push(Err(Error::Operator(format!("listing the Secrets of shoots that have no Infrastructure: {error}"))));
        Vec::new()
    });
    let key = |secret: &Secret| (secret.namespace().unwrap_or_default(), secret.name_any());
    let listed: BTreeMap<_, _> = listed.into_iter().map(|secret| (key(&secret), secret)).collect();
    for ((namespace, name), secret) in &listed {
        let start = (namespace.clone(), name.clone(), None);
        let is_used = regions.range(&start..).next().is_some_and(|(next, _)| (&next.0, &next.1) == (namespace, name));
        if !is_used && secret.data.as_ref().is_some_and(|data| data.contains_key("tenantName")) {
            regions.insert(start, namespace.clone());
        }
    }
    for ((namespace, name, region), shoot) in regions {
        let secret = match listed.get(&(namespace.clone(), name.clone())) {
            Some(secret) => Ok(secret.clone()),
            None => {
                let api = Api::<Secret>::namespaced(client.clone(), &namespace);
                with_retry(|| api.get(&name)).await
            }
        };
        let title = format!("{namespace}/{name}");
        found.push(match secret {
            Ok(secret) => login(client, &title, secret, region, &shoot).await,
            Err(error) => Err(Error::Operator(format!("reading Secret {title}: {error}"))),
        });
    }
    Ok(found)
}

/// Clusters are large, so one is read only for what the Secret and the Infrastructure leave open.
async fn login(
    client: &Client,
    title: &str,
    secret: Secret,
    region: Option<String>,
    shoot: &str,
) -> Result<Login, Error> {
    let data: BTreeMap<_, _> = secret.data.into_iter().flatten().map(|(key, value)| (key, value.0)).collect();
    let api = Api::<DynamicObject>::all_with(client.clone(), &ApiResource::erase::<Cluster>(&()));
    let cluster = match region.is_none() || !data.contains_key("authURL") {
        true => absent_as_none(with_retry(|| api.get(shoot)).await)?,
        false => None,
    };
    let region = region.or_else(|| Some(cluster.as_ref()?.data["spec"]["shoot"]["spec"]["region"].as_str()?.into()));
    let cluster: Option<Cluster> = cluster.and_then(|cluster| cluster.try_parse().ok());
    let profile = cluster.as_ref().and_then(Cluster::profile);
    let credentials = secret::credentials(title, &data, profile, region.as_deref().unwrap_or_default())?;
    Ok(Login { source: format!("Secret {title}"), credentials, region })
}
