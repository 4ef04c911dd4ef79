//! Finds what a spec names by ID or by filter, and says which field matched nothing, or too much.

use serde::Serialize;
use serde_json::Value;

use super::Error;
use super::api::NetworkStatus;
use crate::openstack::Cloud;
use crate::openstack::neutron::Network;
use crate::resources::{CloudResource, tags};

/// The filters' fields, and Neutron's names for them.
const QUERY_NAMES: [(&str, &str); 12] = [
    ("name", "name"),
    ("description", "description"),
    ("projectID", "project_id"),
    ("ipVersion", "ip_version"),
    ("gatewayIP", "gateway_ip"),
    ("cidr", "cidr"),
    ("ipv6AddressMode", "ipv6_address_mode"),
    ("ipv6RAMode", "ipv6_ra_mode"),
    ("tags", "tags"),
    ("tagsAny", "tags-any"),
    ("notTags", "not-tags"),
    ("notTagsAny", "not-tags-any"),
];

/// A network, subnet, router or security group as a spec names it.
pub struct Lookup {
    field: String,
    id: Option<String>,
    query: Vec<(&'static str, String)>,
}

impl Lookup {
    /// `param` has an `id` or a `filter`. Without either, everything matches.
    pub fn new(field: impl Into<String>, param: &impl Serialize) -> Self {
        let param = serde_json::json!(param);
        let text = |value: &Value| match value {
            Value::Array(tags) => Some(tags.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(",")),
            Value::Number(number) => Some(number.to_string()).filter(|number| number != "0"),
            other => other.as_str().map(Into::into),
        };
        let given = |value: &Value| text(value).filter(|text| !text.is_empty());
        let query = QUERY_NAMES.iter().filter_map(|(ours, theirs)| Some((*theirs, given(&param["filter"][ours])?)));
        Self { field: field.into(), id: given(&param["id"]), query: query.collect() }
    }

    /// Narrows a filter, unless it has this parameter already. An ID is taken as it is.
    pub fn within(mut self, key: &'static str, value: &str) -> Self {
        if self.query.iter().all(|(present, _)| *present != key) {
            self.query.push((key, value.into()));
        }
        self
    }

    pub async fn all<T: CloudResource>(&self, cloud: &Cloud) -> Result<Vec<T>, Error> {
        if let Some(id) = &self.id {
            return Ok(Vec::from_iter(cloud.get(id).await?));
        }
        let query: Vec<_> = self.query.iter().map(|(key, value)| (*key, value.as_str())).collect();
        let mut found: Vec<T> = cloud.list(&query).await?;
        found.sort_by(|a, b| a.id().cmp(b.id()));
        Ok(found)
    }

    pub async fn one<T: CloudResource>(&self, cloud: &Cloud) -> Result<T, Error> {
        self.the_one(self.all(cloud).await?)
    }

    /// As `one`. What was chosen before stays chosen when a filter comes to match more.
    pub async fn one_as_before<T: CloudResource>(&self, cloud: &Cloud, before: &[&str]) -> Result<T, Error> {
        let (kept, others): (Vec<T>, _) =
            self.all(cloud).await?.into_iter().partition(|one: &T| before.contains(&one.id()));
        self.the_one(if kept.is_empty() { others } else { kept })
    }

    pub fn the_one<T: CloudResource>(&self, found: Vec<T>) -> Result<T, Error> {
        the_one(&self.field, T::LABEL, &self.asked(), found, |one| format!("{:?} ({})", one.name(), one.id()))
    }

    /// An ID is not checked, since the resource may be another project's and hidden from us.
    pub async fn id<T: CloudResource>(&self, cloud: &Cloud) -> Result<String, Error> {
        match &self.id {
            Some(id) => Ok(id.clone()),
            None => Ok(self.one::<T>(cloud).await?.id().into()),
        }
    }

    /// Whether it has neither an ID nor anything to filter by.
    pub fn is_empty(&self) -> bool {
        self.id.is_none() && self.query.is_empty()
    }

    /// As `id`, for a filter that may match several.
    pub async fn ids<T: CloudResource>(&self, cloud: &Cloud) -> Result<Vec<String>, Error> {
        if let Some(id) = &self.id {
            return Ok(vec![id.clone()]);
        }
        match self.all::<T>(cloud).await? {
            none if none.is_empty() => self.the_one(none).map(|_| Vec::new()),
            found => Ok(found.iter().map(|one| one.id().into()).collect()),
        }
    }

    fn asked(&self) -> String {
        match &self.id {
            Some(id) => format!("the ID {id:?}"),
            None if self.query.is_empty() => "an empty filter".into(),
            None => self.query.iter().map(|(key, value)| format!("{key}={value:?}")).collect::<Vec<_>>().join(", "),
        }
    }
}

/// `asked` says what was looked for, and `title` names each match.
pub fn the_one<T>(
    field: &str,
    kind: &str,
    asked: &str,
    found: Vec<T>,
    title: impl Fn(&T) -> String,
) -> Result<T, Error> {
    let found = match <[T; 1]>::try_from(found) {
        Ok([one]) => return Ok(one),
        Err(found) => found,
    };
    if found.is_empty() {
        return Err(Error::spec(field, format!("no {kind} matches {asked}")));
    }
    let mut titles: Vec<_> = found.iter().map(title).collect();
    titles.sort_unstable();
    Err(Error::spec(
        field,
        format!("{} {kind}s match {asked}: {}", titles.len(), crate::engine::text::summarise(&titles)),
    ))
}

impl NetworkStatus {
    /// `tags` are those that it has just been given.
    pub(super) fn of(network: &Network, tags: &[String]) -> Self {
        Self { name: network.name().into(), id: network.id().into(), tags: tags::after(network, tags) }
    }
}
