//! From an object's `identityRef` to a session. The Secret is read on each run, and never cached or watched.

use k8s_openapi::api::core::v1::{Namespace, Secret};
use kube::ResourceExt;
use kube::core::{Selector, SelectorExt};

use super::Error;
use super::api::{IdentityRef, IdentityType, OpenStackClusterIdentity};
use super::compute::Identity;
use super::context::Context;
use super::names::given;
use super::object_scope::check_project;
use crate::openstack::Cloud;
use crate::operator::objects::Object;
use crate::yaml;

/// A session in the project that `object` is tied to, if it is tied to one.
///
/// People delete a Secret together with what it serves, so a deletion may go on with the object's last session.
pub async fn connect(cx: &Context, object: &impl Object, reference: &IdentityRef) -> Result<Cloud, Error> {
    let last = || cx.last_cloud.lock();
    let identity = match find(cx, object.home(), reference).await? {
        Ok(identity) => identity,
        Err(missing) => {
            let cloud = last().clone().filter(|_| object.is_deleting()).ok_or_else(|| Error::credentials(missing))?;
            return Ok(cloud.with_intents(cx.intents.clone()));
        }
    };
    let cloud = identity.connect(&cx.connector).await?;
    check_project(object, &cloud)?;
    *last() = Some(cloud.clone());
    Ok(cloud.with_intents(cx.intents.clone()))
}

/// The inner error names an object that does not exist.
async fn find(cx: &Context, namespace: &str, reference: &IdentityRef) -> Result<Result<Identity, String>, Error> {
    let identity = match &cx.settings.identity {
        Some(identity) => Ok(identity.clone()),
        None => named(cx, namespace, reference).await?,
    };
    let identity = identity.or_else(|missing| cx.settings.fallback_identity.clone().ok_or(missing));
    Ok(identity.map(|identity| given(&reference.region).into_iter().fold(identity, Identity::with_region)))
}

async fn named(cx: &Context, namespace: &str, reference: &IdentityRef) -> Result<Result<Identity, String>, Error> {
    let Some((namespace, name)) = secret_place(cx, namespace, reference).await? else {
        return Ok(Err(format!("spec.identityRef: there is no OpenStackClusterIdentity {:?}", reference.name)));
    };
    let Some(secret) = cx.objects.get::<Secret>(&namespace, &name).await? else {
        return Ok(Err(format!("spec.identityRef: there is no Secret {name:?} in namespace {namespace:?}")));
    };
    of_secret(&secret, &reference.cloud_name, cx.settings.ca.as_deref())
        .map(Ok)
        .map_err(|error| Error::credentials(format!("Secret {namespace}/{name}: {error}")))
}

async fn secret_place(
    cx: &Context,
    namespace: &str,
    reference: &IdentityRef,
) -> Result<Option<(String, String)>, Error> {
    if reference.r#type == IdentityType::Secret {
        return Ok(Some((namespace.into(), reference.name.clone())));
    }
    let Some(identity) = cx.objects.get::<OpenStackClusterIdentity>("", &reference.name).await? else {
        return Ok(None);
    };
    if let Some(selector) = identity.spec.namespace_selector {
        let refuse = |problem| Error::credentials(format!("OpenStackClusterIdentity {:?}: {problem}", reference.name));
        let selector =
            Selector::try_from(selector).map_err(|error| refuse(format!("spec.namespaceSelector: {error}")))?;
        let labels = cx.objects.get::<Namespace>("", namespace).await?.map(|found| found.labels().clone());
        if !selector.matches(&labels.unwrap_or_default()) {
            return Err(refuse(format!("its namespaceSelector does not admit namespace {namespace:?}")));
        }
    }
    Ok(Some((identity.spec.secret_ref.namespace, identity.spec.secret_ref.name)))
}

fn of_secret(secret: &Secret, cloud_name: &str, default_ca: Option<&str>) -> Result<Identity, Error> {
    let value = |key: &str| Some(&secret.data.as_ref()?.get(key)?.0[..]);
    let clouds = value("clouds.yaml").ok_or_else(|| Error::credentials("it has no key \"clouds.yaml\""))?;
    let text = yaml::decode(clouds).map_err(|error| Error::credentials(format!("clouds.yaml: {error}")))?;
    let own_ca = value("cacert").map(String::from_utf8_lossy);
    // The last that holds a certificate wins.
    let cas = default_ca.into_iter().chain(own_ca.as_deref());
    Ok(cas.fold(Identity::from_clouds_yaml(&text, cloud_name)?, Identity::with_ca))
}
