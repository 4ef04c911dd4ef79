//! Where each service lives.

use serde::Deserialize;
use url::Url;

use super::{Error, Kind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Service {
    Keystone,
    Neutron,
    Nova,
    Manila,
    Octavia,
    Glance,
    Cinder,
    Sysinv,
}

impl Service {
    const ALL: [Self; 8] = [
        Self::Keystone,
        Self::Neutron,
        Self::Nova,
        Self::Manila,
        Self::Octavia,
        Self::Glance,
        Self::Cinder,
        Self::Sysinv,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Keystone => "keystone",
            Self::Neutron => "neutron",
            Self::Nova => "nova",
            Self::Manila => "manila",
            Self::Octavia => "octavia",
            Self::Glance => "glance",
            Self::Cinder => "cinder",
            Self::Sysinv => "sysinv",
        }
    }

    /// The service's catalog types, best first.
    pub(super) fn types(self) -> &'static [&'static str] {
        match self {
            Self::Keystone => &["identity"],
            Self::Neutron => &["network"],
            Self::Nova => &["compute"],
            Self::Manila => &["sharev2", "shared-file-system"],
            Self::Octavia => &["load-balancer"],
            Self::Glance => &["image"],
            Self::Cinder => &["block-storage", "volumev3", "block-store"],
            Self::Sysinv => &["platform"],
        }
    }

    /// Added to a catalog URL that names no version.
    fn version(self) -> &'static str {
        match self {
            Self::Keystone | Self::Cinder => "v3",
            Self::Neutron => "v2.0",
            Self::Nova => "v2.1",
            Self::Sysinv => "v1",
            Self::Manila | Self::Octavia | Self::Glance => "v2",
        }
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Entry {
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default)]
    endpoints: Vec<Endpoint>,
}

#[derive(Debug, Deserialize)]
struct Endpoint {
    interface: Option<String>,
    region: Option<String>,
    region_id: Option<String>,
    url: String,
}

/// The endpoints of one interface, for the services that we use.
#[derive(Debug)]
pub(super) struct Catalog(Vec<Entry>);

impl Catalog {
    pub fn new(mut entries: Vec<Entry>, interface: &str) -> Self {
        entries.retain(|entry| Service::ALL.iter().any(|service| service.types().contains(&&*entry.kind)));
        for entry in &mut entries {
            entry.endpoints.retain(|endpoint| endpoint.interface.as_deref() == Some(interface));
            entry.endpoints.shrink_to_fit();
        }
        entries.shrink_to_fit();
        Self(entries)
    }

    /// The versioned root of a service. Looked up on use, so that a cloud needs
    /// only the services that a shoot asks for.
    pub fn root(&self, service: Service, region: &str) -> Result<Url, Error> {
        let fail = |message: String| Error::new(Kind::NoEndpoint, format!("finding {}", service.name()), message);
        let entries = service.types().iter().flat_map(|kind| self.0.iter().filter(move |entry| entry.kind == *kind));
        let endpoints: Vec<_> = entries.flat_map(|entry| &entry.endpoints).collect();
        let Some(endpoint) = endpoints.iter().find(|endpoint| endpoint.is_in(region)) else {
            let mut regions: Vec<_> = endpoints.iter().flat_map(|endpoint| endpoint.regions()).collect();
            regions.sort_unstable();
            regions.dedup();
            let others = if regions.is_empty() { "none".to_owned() } else { regions.join(", ") };
            return Err(fail(format!("the catalog has no endpoint in region {region:?}; regions with one: {others}")));
        };
        let url = Url::parse(&endpoint.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| fail(format!("the catalog gives {:?}, which is no HTTP URL", endpoint.url)))?;
        Ok(versioned(url, service.version()))
    }

    /// The region of the service's first endpoint, for credentials that name none.
    pub fn default_region(&self, service: Service) -> &str {
        let entries = self.0.iter().filter(|entry| service.types().contains(&&*entry.kind));
        entries.flat_map(|entry| &entry.endpoints).flat_map(Endpoint::regions).next().unwrap_or_default()
    }

    /// The service that a URL leads to. Keystone's own URL may differ from the catalog's, so it is what is left.
    pub fn service_at(&self, url: &Url, region: &str) -> Service {
        let serves =
            |service: &Service| self.root(*service, region).is_ok_and(|root| url.as_str().starts_with(root.as_str()));
        Service::ALL.into_iter().find(serves).unwrap_or(Service::Keystone)
    }
}

impl Endpoint {
    fn is_in(&self, region: &str) -> bool {
        self.regions().any(|name| name == region) || (region.is_empty() && self.regions().next().is_none())
    }

    fn regions(&self) -> impl Iterator<Item = &str> {
        self.region.iter().chain(&self.region_id).map(String::as_str)
    }
}

pub(super) fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|number| number.parse::<f32>().is_ok())
}

fn versioned(mut url: Url, version: &str) -> Url {
    let path = url.path().trim_end_matches('/').to_owned();
    url.set_path(&if path.split('/').any(is_version) { path } else { format!("{path}/{version}") });
    url
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn catalog() -> Catalog {
        let at = |interface, region, url| json!({"interface": interface, "region_id": region, "url": url});
        let entries = json!([
            {"type": "network", "endpoints": [
                at("internal", "one", "http://inside"), at("public", "one", "http://a:9696/"),
                at("public", "two", "http://b/v2.0/"),
            ]},
            {"type": "shared-file-system", "endpoints": [at("public", "one", "http://m/v2/project")]},
        ]);
        Catalog::new(serde_json::from_value(entries).unwrap(), "public")
    }

    #[test]
    fn roots_go_by_region_interface_and_alias() {
        let root = |service, region| catalog().root(service, region).unwrap().to_string();
        assert_eq!(root(Service::Neutron, "one"), "http://a:9696/v2.0");
        assert_eq!(root(Service::Neutron, "two"), "http://b/v2.0");
        assert_eq!(root(Service::Manila, "one"), "http://m/v2/project");
    }

    #[test]
    fn a_wrong_region_lists_the_right_ones() {
        let error = catalog().root(Service::Neutron, "three").unwrap_err();
        assert_eq!(error.kind(), Kind::NoEndpoint);
        assert!(error.to_string().ends_with("regions with one: one, two"), "{error}");
    }
}
