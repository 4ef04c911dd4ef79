//! Reads what belongs to an Infrastructure from the seed. Nothing is cached:
//! Secrets should not lie around, and Clusters are large.

use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};

use super::api::{Cluster, Infrastructure, PROVIDER_TYPE};
use super::error::Error;
use super::input::Input;
use super::status::Operation;
use super::upstream_version::Reader;
use super::validation::{Problems, secret};
use crate::operator::objects::without_field_lists;
use crate::operator::requests::{for_each_listed, with_retry};
use crate::operator::runner::SecretsRead;

/// The namespace of a self-hosted shoot, and so the name of its Cluster.
pub const SELF_HOSTED: &str = "kube-system";
const PAGE_SIZE: u32 = 100;

/// An Infrastructure that does not decode. It must harm nothing but itself.
pub struct Unreadable {
    pub object: Box<DynamicObject>,
    /// Has its metadata, type and class.
    pub stand_in: Box<Infrastructure>,
    problem: String,
}

impl Unreadable {
    pub fn error(&self) -> Error {
        Error::Operator(format!("Infrastructure {} cannot be read: {}", self.stand_in.title(), self.problem))
    }
}

pub fn undecoded_api(client: &Client, namespace: Option<&str>) -> Api<DynamicObject> {
    let kind = ApiResource::erase::<Infrastructure>(&());
    namespace.map_or_else(|| Api::all_with(client.clone(), &kind), |it| Api::namespaced_with(client.clone(), it, &kind))
}

pub fn decode(object: DynamicObject) -> Result<Infrastructure, Unreadable> {
    serde_path_to_error::deserialize(serde_json::json!(object)).map_err(|error| {
        let text = |key: &str| object.data["spec"][key].as_str().map(String::from);
        let mut stand_in = Infrastructure::new("", Default::default());
        (stand_in.metadata, stand_in.spec.class) = (object.metadata.clone(), text("class"));
        stand_in.spec.provider = text("type").unwrap_or_default();
        Unreadable {
            problem: format!("{}: {}", error.path(), error.inner()),
            stand_in: stand_in.into(),
            object: object.into(),
        }
    })
}

/// Those of type `openstack`, in one namespace or in all.
pub async fn infrastructures(
    client: &Client,
    namespace: Option<&str>,
) -> Result<Vec<Result<Infrastructure, Unreadable>>, Error> {
    let (api, mut found) = (&undecoded_api(client, namespace), Vec::new());
    let list = |page| async move { api.list(&page).await };
    let take = |object: DynamicObject| {
        found.extend((object.data["spec"]["type"] == PROVIDER_TYPE).then(|| decode(without_field_lists(object))));
    };
    let listed = for_each_listed(PAGE_SIZE, list, take).await;
    listed.map(|()| found).map_err(|error| Error::Operator(format!("listing Infrastructure objects: {error}")))
}

pub async fn cluster_names(client: &Client) -> Result<Vec<String>, Error> {
    let (api, all) = (Api::<Cluster>::all(client.clone()), ListParams::default());
    let clusters = with_retry(|| api.list_metadata(&all)).await;
    let clusters = clusters.map_err(|error| Error::Operator(format!("listing Cluster objects: {error}")))?;
    Ok(clusters.iter().map(ResourceExt::name_any).collect())
}

pub async fn cluster(client: &Client, infra: &Infrastructure) -> Result<Cluster, Error> {
    let api = Api::<Cluster>::all(client.clone());
    let cluster = with_retry(|| api.get(infra.shoot())).await;
    cluster.map_err(|error| Error::Operator(format!("reading Cluster {}: {error}", infra.shoot())))
}

pub async fn input(
    client: &Client,
    operation: Operation,
    infra: Infrastructure,
    cluster: Cluster,
) -> Result<Input, Error> {
    input_noting(client, operation, infra, cluster, &SecretsRead::default()).await
}

/// For a controller's run, which is repeated if it fails and the Secret then changes.
pub async fn input_noting(
    client: &Client,
    operation: Operation,
    infra: Infrastructure,
    cluster: Cluster,
    secrets: &SecretsRead,
) -> Result<Input, Error> {
    let (namespace, name) = infra.secret();
    if name.is_empty() {
        return Err(Problems::one("spec.secretRef.name", "is required").into());
    }
    let title = format!("{namespace}/{name}");
    let api = Api::<Secret>::namespaced(client.clone(), namespace);
    let found = with_retry(|| api.get(name)).await;
    match &found {
        Ok(secret) => secrets.note(namespace, name, Some(&serde_json::json!(secret))),
        Err(error) if error.has_code(404) => secrets.note(namespace, name, None),
        Err(_) => {}
    }
    let found = found.map_err(|error| Error::Operator(format!("reading Secret {title}: {error}")))?;
    let data = found.data.into_iter().flatten().map(|(key, value)| (key, value.0)).collect();
    let credentials = secret::credentials(&title, &data, cluster.profile(), &infra.spec.region);
    Ok(Input {
        operation,
        infra,
        cluster: Some(cluster),
        credentials,
        terraformer_state: None,
        reader: Reader::InSeed(None),
    })
}

pub fn has_ended(pod: &Pod) -> bool {
    matches!(pod.status.as_ref().and_then(|status| status.phase.as_deref()), Some("Succeeded" | "Failed"))
}
