//! What a project holds for Cluster API objects that no management cluster knows. It only reads.

use std::collections::BTreeSet;

use kube::api::{DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};

use super::Controller;
use super::names::{self, CLUSTER_LABEL, FAMILY};
use crate::openstack::cinder::Volume;
use crate::openstack::glance::Image;
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, SecurityGroup, Subnet, Trunk};
use crate::openstack::nova::Server;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Cloud, Error, Kind, Resource};
use crate::operator::requests::{self, absent_as_none, with_retry};
use crate::resources::orphans::{self, Orphan, optional};
use crate::resources::{CloudResource, image};

/// All that has a mark of ours. Upstream's names do not tell whose a resource is.
pub async fn candidates(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    let trunks = async {
        match marked::<Trunk>(cloud).await {
            Err(error) if error.kind() == Kind::NotFound => Ok(Vec::new()),
            found => found,
        }
    };
    let all = tokio::try_join!(
        marked::<Router>(cloud),
        marked::<Network>(cloud),
        marked::<Subnet>(cloud),
        marked::<SecurityGroup>(cloud),
        marked::<FloatingIp>(cloud),
        marked::<LoadBalancer>(cloud),
        marked::<Port>(cloud),
        marked::<Server>(cloud),
        marked::<Volume>(cloud),
        trunks,
        optional(images(cloud)),
    )?;
    Ok(<[_; 11]>::from(all).concat())
}

async fn marked<T: CloudResource>(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    optional(orphans::candidates(cloud, FAMILY, |_: &T| None)).await
}

async fn images(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    let candidate = |image: Image| {
        // The mark ends in a digest of the content. Where that has been cut off, the object cannot be told.
        let owner =
            image::marked_owner(&image)?.name_in(FAMILY).filter(|it| !it.contains('~'))?.rsplit_once('/')?.0.into();
        let created_at = orphans::timestamp(image.created_at.as_deref());
        Some(Orphan {
            owner,
            kind: Image::LABEL,
            name: image.name,
            id: image.id,
            evidence: "mark",
            uid: None,
            garden: None,
            created_at,
        })
    };
    Ok(cloud.list(&[("owner", cloud.project_id())]).await?.into_iter().filter_map(candidate).collect())
}

/// The objects of the management clusters that have been read.
#[derive(Default)]
pub struct Living {
    /// As their marks name them.
    owners: BTreeSet<String>,
    /// A kind that none of the clusters serves may live in another.
    kinds: BTreeSet<&'static str>,
}

impl Living {
    /// Asks only for the kinds that `candidates` name, so that no other right is needed.
    pub async fn add_cluster(&mut self, client: &Client, candidates: &[Orphan]) -> Result<(), requests::Error> {
        for served in Controller::ALL.map(Controller::served) {
            if candidates.iter().all(|found| kind_of(found) != served.short_name) {
                continue;
            }
            let (api, all) = (Api::<DynamicObject>::all_with(client.clone(), &served.kind), ListParams::default());
            let Some(objects) = absent_as_none(with_retry(|| api.list_metadata(&all)).await)? else { continue };
            self.kinds.insert(served.short_name);
            for object in objects {
                // A cluster's mark has the name of its Cluster.
                let clusters =
                    object.owner_references().iter().map(|it| &it.name).chain(object.labels().get(CLUSTER_LABEL));
                for name in clusters.filter(|_| served.short_name == "cluster").chain(&object.metadata.name) {
                    let owner = names::owner(served.short_name, &object.namespace().unwrap_or_default(), name);
                    self.owners.extend(owner.name_in(FAMILY).map(Into::into));
                }
            }
        }
        Ok(())
    }

    pub fn orphans(&self, mut candidates: Vec<Orphan>) -> Vec<Orphan> {
        candidates.retain(|found| self.kinds.contains(kind_of(found)) && !self.owners.contains(&found.owner));
        candidates.sort();
        candidates
    }
}

fn kind_of(found: &Orphan) -> &str {
    found.owner.split('/').next().unwrap_or_default()
}
