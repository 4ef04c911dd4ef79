//! A request as the services see it.

use std::collections::{BTreeMap, BTreeSet};

use axum::http::HeaderMap;
use serde_json::{Value, json};
use url::form_urlencoded;

use super::Options;
use super::record::Record;

pub struct Call<'a> {
    pub method: &'a str,
    /// The decoded segments of the path within the service.
    pub path: &'a [&'a str],
    pub query: Vec<(String, String)>,
    pub headers: &'a HeaderMap,
    /// Null if the body is missing or is not JSON.
    pub body: Value,
    /// The public URL of the service, without a version.
    pub root: String,
    pub options: &'a Options,
}

/// Who a token stands for.
#[derive(Clone, Default)]
pub struct Caller {
    pub user: String,
    /// Empty for an unscoped token.
    pub project: String,
    pub roles: BTreeSet<String>,
}

impl Caller {
    pub fn is_admin(&self) -> bool {
        self.roles.contains("admin")
    }

    pub fn may_manage(&self, record: &Record) -> bool {
        self.is_admin() || (!self.project.is_empty() && self.project == record.project())
    }
}

impl Call<'_> {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.parameter(name).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    /// The values of each parameter, apart from those that shape the reply.
    pub fn filters(&self) -> BTreeMap<&str, Vec<&str>> {
        const SHAPING: [&str; 7] = ["fields", "limit", "marker", "offset", "page_reverse", "sort_key", "sort_dir"];
        let mut filters = BTreeMap::<_, Vec<_>>::new();
        for (key, value) in self.query.iter().filter(|(key, _)| !SHAPING.contains(&key.as_str())) {
            filters.entry(key.as_str()).or_default().push(value.as_str());
        }
        filters
    }

    /// The object under `key` in the body.
    pub fn envelope(&self, key: &str) -> Option<Record> {
        self.body.get(key).filter(|fields| fields.is_object()).cloned().map(Record::of)
    }

    /// Cuts a record down to the `fields` that were asked for, if any were.
    pub fn select_fields(&self, record: Record) -> Record {
        let asked = |name: &str| self.query.iter().any(|(k, v)| k == "fields" && v == name);
        if self.parameter("fields").is_some() { record.keeping(asked) } else { record }
    }

    /// The size of a page, from the client's limit and the server's. An error is the bad limit.
    pub fn limit(&self) -> Result<Option<usize>, &str> {
        let asked = self.parameter("limit").map(|text| text.parse().or(Err(text))).transpose()?;
        Ok([asked, self.options.page_size].into_iter().flatten().filter(|limit| *limit > 0).min())
    }

    /// A link to the `next` or `previous` page of this list.
    pub fn page_link(&self, relation: &str, marker: Option<&str>) -> Value {
        json!({"rel": relation, "href": format!("{}{}", self.root, self.page_path(relation, marker))})
    }

    /// The same, below the service's root.
    pub fn page_path(&self, relation: &str, marker: Option<&str>) -> String {
        let kept = self.query.iter().filter(|(key, _)| key != "marker" && key != "page_reverse");
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(kept)
            .extend_pairs(marker.map(|marker| ("marker", marker)))
            .extend_pairs((relation == "previous").then_some(("page_reverse", "True")))
            .finish();
        format!("/{}?{query}", self.path.join("/"))
    }

    /// The `links` of one of Nova's or Cinder's resources.
    pub fn resource_links(&self, collection: &str, id: &str) -> Value {
        let (root, version) = (&self.root, self.path.first().unwrap_or(&""));
        json!([
            {"rel": "self", "href": format!("{root}/{version}/{collection}/{id}")},
            {"rel": "bookmark", "href": format!("{root}/{collection}/{id}")},
        ])
    }

    /// The `links` of a version document.
    pub fn version_links(&self, version: &str) -> Value {
        json!([{"rel": "self", "href": format!("{}/{version}/", self.root)}])
    }
}
