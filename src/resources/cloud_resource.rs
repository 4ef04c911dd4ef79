//! What all kinds of cloud resource have in common.

use crate::openstack::Resource;
use crate::openstack::cinder::Volume;

use crate::openstack::neutron::{FloatingIp, Header, Network, Port, Router, SecurityGroup, Subnet, Trunk};
use crate::openstack::nova::Server;
use crate::openstack::octavia::{Listener, LoadBalancer, Member, Monitor, Pool};

/// A resource with a name and a description, which can be found and marked.
pub trait CloudResource: Resource + Clone + Send + Sync + 'static {
    fn header(&self) -> &Header;

    fn id(&self) -> &str {
        &self.header().id
    }

    fn name(&self) -> &str {
        &self.header().name
    }

    fn created_at(&self) -> Option<&str> {
        self.header().created_at.as_deref()
    }

    /// A query that lists the project's resources with one of these names, and maybe more.
    fn query(names: &[&str], project_id: &str) -> Vec<(&'static str, String)> {
        names.iter().map(|name| ("name", (*name).into())).chain([("project_id", project_id.into())]).collect()
    }

    /// For messages: `router "name" (id)`.
    fn title(&self) -> String {
        format!("{} {:?} ({})", Self::LABEL, self.name(), self.id())
    }
}

macro_rules! named {
    ($($type:ty),*) => {$(
        impl CloudResource for $type {
            fn header(&self) -> &Header {
                &self.header
            }
        }
    )*};
}

named!(Network, Subnet, Router, SecurityGroup, Port, Trunk);
named!(LoadBalancer, Listener, Pool, Monitor, Member);

impl CloudResource for FloatingIp {
    fn header(&self) -> &Header {
        &self.header
    }

    fn name(&self) -> &str {
        &self.floating_ip_address
    }
}

impl CloudResource for Server {
    fn header(&self) -> &Header {
        &self.header
    }

    fn created_at(&self) -> Option<&str> {
        self.created.as_deref()
    }

    /// Nova takes a regular expression, in its database's dialect. A dot for each odd character suits them all.
    fn query(names: &[&str], _: &str) -> Vec<(&'static str, String)> {
        let [name] = names else { return Vec::new() };
        let plain = |character: char| character.is_ascii_alphanumeric() || character == '-';
        vec![("name", format!("^{}$", name.replace(|character| !plain(character), ".+")))]
    }
}

impl CloudResource for Volume {
    fn header(&self) -> &Header {
        &self.header
    }

    /// Cinder takes one name, and lists the token's project by itself.
    fn query(names: &[&str], _: &str) -> Vec<(&'static str, String)> {
        if let [name] = names { vec![("name", (*name).into())] } else { Vec::new() }
    }
}
