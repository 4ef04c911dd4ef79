//! The services, and where each is mounted on the one port.

use url::form_urlencoded;

/// A service of the embedded cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Service {
    /// Identity.
    Keystone,
    /// Networking.
    Neutron,
    /// Compute.
    Nova,
    /// Shared file systems.
    Manila,
    /// Load balancing.
    Octavia,
    /// Images.
    Glance,
    /// Block storage.
    Cinder,
    /// StarlingX's inventory. Only a region that holds such a system has it.
    Sysinv,
}

impl Service {
    pub(super) const ALL: [Self; 8] = [
        Self::Keystone,
        Self::Neutron,
        Self::Nova,
        Self::Manila,
        Self::Octavia,
        Self::Glance,
        Self::Cinder,
        Self::Sysinv,
    ];

    /// The name, the catalog type and the version with which the catalog's URL ends.
    pub(super) fn catalog_entry(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Keystone => ("keystone", "identity", "/v3"),
            Self::Neutron => ("neutron", "network", ""),
            Self::Nova => ("nova", "compute", "/v2.1"),
            Self::Manila => ("manila", "sharev2", "/v2"),
            Self::Octavia => ("octavia", "load-balancer", ""),
            Self::Glance => ("glance", "image", ""),
            Self::Cinder => ("cinder", "block-storage", "/v3"),
            Self::Sysinv => ("sysinv", "platform", "/v1"),
        }
    }

    /// The path under which the service of a region is served.
    pub(super) fn mount(self, region: &str) -> String {
        if self == Self::Keystone {
            return String::new();
        }
        let region: String = form_urlencoded::byte_serialize(region.as_bytes()).collect();
        format!("/{}/{}", self.catalog_entry().0, region.replace('+', "%20"))
    }
}

/// Where a request's path leads.
pub(super) struct Target {
    pub service: Service,
    pub region: String,
    /// The path below the service's mount.
    pub path: String,
}

impl Target {
    pub fn of(path: &str) -> Self {
        let mut parts = path.splitn(4, '/').skip(1);
        let name = parts.next();
        let service = Service::ALL.into_iter().find(|it| Some(it.catalog_entry().0) == name);
        match (service, parts.next()) {
            (Some(service), Some(region)) if service != Service::Keystone => {
                let path = format!("/{}", parts.next().unwrap_or_default());
                Self { service, region: unescape(region), path }
            }
            _ => Self { service: Service::Keystone, region: String::new(), path: path.into() },
        }
    }

    pub fn segments(&self) -> Vec<String> {
        self.path.split('/').filter(|segment| !segment.is_empty()).map(unescape).collect()
    }
}

fn unescape(segment: &str) -> String {
    // The decoder is made for forms, where these three characters are not literal.
    let literal = segment.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    form_urlencoded::parse(literal.as_bytes()).map(|(text, _)| text).collect()
}
