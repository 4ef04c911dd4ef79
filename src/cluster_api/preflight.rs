//! What Nova, Cinder or Neutron is sure to refuse of a plan, and what the plan needs of the quotas.
//!
//! A read that fails gives no verdict.

use std::collections::HashMap;
use std::net::IpAddr;

use serde_json::Value;

use crate::engine::{Action, Change, Need};
use crate::openstack::cinder::{Volume, VolumeType};
use crate::openstack::glance::Image;
use crate::openstack::neutron::{Port, Subnet};
use crate::openstack::nova::{Flavor, KeyPair, Server};
use crate::openstack::{Cloud, Resource, Service};
use crate::resources::quota;

const GIB: i64 = 1 << 30;

/// By ID, with `None` for one that does not exist.
type Found<T> = HashMap<String, Option<T>>;

/// What the creates in one project refer to. Each is read once.
pub struct Preflight<'a> {
    cloud: &'a Cloud,
    changes: &'a [&'a Change],
    flavors: Found<Flavor>,
    images: Found<Image>,
    key_pairs: Found<KeyPair>,
    subnets: Found<Subnet>,
    zones: Option<Vec<String>>,
    volume_types: Option<Vec<VolumeType>>,
}

fn field<'a>(change: &'a Change, name: &str) -> &'a Value {
    change.fields.iter().find(|field| field.name == name).and_then(|field| field.to.as_ref()).unwrap_or(&Value::Null)
}

fn text<'a>(change: &'a Change, name: &str) -> Option<&'a str> {
    field(change, name).as_str().filter(|text| !text.is_empty())
}

/// The addresses that a port asks for, each with its subnet.
fn fixed_ips(port: &Change) -> impl Iterator<Item = (&str, &str)> {
    let all = field(port, "fixed_ips").as_array().into_iter().flatten();
    all.filter_map(|fixed| fixed["subnet_id"].as_str().zip(fixed["ip_address"].as_str()))
}

async fn read<T: Resource>(cloud: &Cloud, ids: impl Iterator<Item = &str>) -> Found<T> {
    let mut found = Found::new();
    for id in ids.collect::<std::collections::BTreeSet<_>>() {
        found.extend(cloud.get(id).await.ok().map(|one| (id.to_owned(), one)));
    }
    found
}

impl<'a> Preflight<'a> {
    pub async fn read(cloud: &'a Cloud, changes: &'a [&'a Change]) -> Self {
        let creates = |kind| changes.iter().filter(move |it| it.action == Action::Create && it.kind == kind);
        let all = |kind, name| creates(kind).filter_map(move |change| text(change, name));
        // One that the same run uploads cannot be judged yet.
        let is_there = |id: &&str| creates(Image::LABEL).all(|image| image.id.as_deref() != Some(id));
        let (flavors, images, key_pairs, subnets, zones, volume_types) = tokio::join!(
            read(cloud, all(Server::LABEL, "flavorRef")),
            read(cloud, all(Server::LABEL, "imageRef").chain(all(Volume::LABEL, "imageRef")).filter(is_there)),
            read(cloud, all(Server::LABEL, "key_name")),
            read(cloud, creates(Port::LABEL).flat_map(|port| fixed_ips(port)).map(|(subnet, _)| subnet)),
            async {
                all(Server::LABEL, "availability_zone").next()?;
                cloud.availability_zones().await.ok()
            },
            async {
                all(Volume::LABEL, "volume_type").next()?;
                cloud.list(&[]).await.ok()
            },
        );
        Self { cloud, changes, flavors, images, key_pairs, subnets, zones, volume_types }
    }

    pub async fn needs(&self) -> Vec<Need> {
        let creates = |kind| self.changes.iter().filter(move |it| it.action == Action::Create && it.kind == kind);
        let flavors = || creates(Server::LABEL).filter_map(|server| self.flavor(server));
        let sizes = [
            (Service::Nova, "cores", flavors().map(|flavor| flavor.vcpus).sum()),
            (Service::Nova, "ram", flavors().map(|flavor| flavor.ram).sum()),
            (
                Service::Cinder,
                "gigabytes",
                creates(Volume::LABEL).filter_map(|it| field(it, "size").as_i64()).fold(0, i64::saturating_add),
            ),
        ];
        let sizes = sizes.map(|(service, quota, size)| (service, quota, usize::try_from(size).unwrap_or(0)));
        quota::needs(self.cloud, self.changes, &sizes).await
    }

    pub fn refusals(&self, change: &Change) -> Vec<String> {
        let (service, problems) = match &*change.kind {
            _ if change.action != Action::Create => return Vec::new(),
            Server::LABEL => ("Nova", self.of_server(change)),
            Volume::LABEL => ("Cinder", self.of_volume(change)),
            Port::LABEL => ("Neutron", fixed_ips(change).map(|(id, address)| self.of_address(id, address)).collect()),
            _ => return Vec::new(),
        };
        let Change { kind, name, .. } = change;
        problems
            .into_iter()
            .flatten()
            .map(|problem| format!("{service} will refuse {kind} {name:?}: {problem}"))
            .collect()
    }

    fn flavor(&self, server: &Change) -> Option<&Flavor> {
        self.flavors.get(text(server, "flavorRef")?)?.as_ref()
    }

    fn image(&self, change: &Change) -> Option<&Image> {
        self.images.get(text(change, "imageRef")?)?.as_ref()
    }

    fn of_server(&self, server: &Change) -> Vec<Option<String>> {
        let zone = text(server, "availability_zone").filter(|zone| !zone.contains(':')).zip(self.zones.as_ref());
        let zone = zone.filter(|(zone, zones)| zones.iter().all(|it| it != zone));
        let memory = self.flavor(server).zip(self.image(server)).filter(|(flavor, image)| flavor.ram < image.min_ram());
        vec![
            missing(&self.flavors, text(server, "flavorRef")),
            missing(&self.key_pairs, text(server, "key_name")),
            zone.map(|(zone, zones)| format!("there is no zone {zone:?}, only {zones:?}")),
            self.of_image(server, self.flavor(server).map_or(0, |flavor| flavor.disk)),
            memory.map(|(flavor, image)| {
                format!("image {:?} needs {} MiB of memory, and it has {}", image.name, image.min_ram(), flavor.ram)
            }),
        ]
    }

    fn of_volume(&self, volume: &Change) -> Vec<Option<String>> {
        let kind = text(volume, "volume_type").zip(self.volume_types.as_ref());
        let kind = kind.filter(|(wanted, all)| all.iter().all(|it| it.id != *wanted && it.name != *wanted));
        vec![
            kind.map(|(wanted, _)| format!("there is no volume type {wanted:?}")),
            self.of_image(volume, field(volume, "size").as_i64().unwrap_or_default()),
        ]
    }

    /// A disk of 0 GiB is as large as its image.
    fn of_image(&self, change: &Change, disk: i64) -> Option<String> {
        let Some(image) = self.image(change) else { return missing(&self.images, text(change, "imageRef")) };
        let needed = image.size.map_or(0, |bytes| bytes / GIB + i64::from(bytes % GIB > 0)).max(image.min_disk());
        match &*image.status {
            "active" => (disk > 0 && disk < needed)
                .then(|| format!("image {:?} needs a disk of {needed} GiB, and it has {disk}", image.name)),
            status => Some(format!("image {:?} is {status}", image.name)),
        }
    }

    fn of_address(&self, subnet_id: &str, address: &str) -> Option<String> {
        let Some(subnet) = self.subnets.get(subnet_id)? else { return missing(&self.subnets, Some(subnet_id)) };
        let is_in = address.parse().is_ok_and(|address: IpAddr| subnet.cidr.contains(&address));
        (!is_in).then(|| format!("{address:?} is no address in {}", subnet.cidr))
    }
}

fn missing<T: Resource>(found: &Found<T>, id: Option<&str>) -> Option<String> {
    id.filter(|id| matches!(found.get(*id), Some(None))).map(|id| format!("there is no {} {id:?}", T::LABEL))
}
