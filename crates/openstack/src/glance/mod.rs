//! Images. Glance puts no key around one object, so `Cloud::create` and `Cloud::update` do not suit it.

mod data;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

pub use self::data::{ImageData, image_data};
use super::cloud::absent_as_none;
use super::request::Request;
use super::{Cloud, Error, Resource, Service, null_as_default};

const WEB_DOWNLOAD: &str = "web-download";

#[derive(Debug, Clone, Deserialize)]
pub struct Image {
    pub id: String,
    pub created_at: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub status: String,
    /// The project's ID.
    #[serde(default, deserialize_with = "null_as_default")]
    pub owner: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub visibility: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub protected: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    pub tags: Vec<String>,
    pub size: Option<i64>,
    pub virtual_size: Option<i64>,
    /// Properties stand beside the fixed fields.
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Resource for Image {
    const SERVICE: Service = Service::Glance;
    const PATH: &'static [&'static str] = &["images"];
    const ONE: &'static str = "";
    const MANY: &'static str = "images";
    const LABEL: &'static str = "image";
}

impl Image {
    /// Empty if it has none of this name.
    pub fn property(&self, name: &str) -> &str {
        self.others.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    /// In GiB.
    pub fn min_disk(&self) -> i64 {
        self.others.get("min_disk").and_then(Value::as_i64).unwrap_or_default()
    }

    /// In MiB.
    pub fn min_ram(&self) -> i64 {
        self.others.get("min_ram").and_then(Value::as_i64).unwrap_or_default()
    }

    /// An image stays `queued` until the import that Glance has accepted gets its turn.
    pub fn has_import_task(&self) -> bool {
        ["os_glance_import_task", "os_glance_importing_to_stores"].iter().any(|name| !self.property(name).is_empty())
    }
}

/// A filter's value for a name. Glance would read what stands before a colon, as in `ubuntu:24.04`, as an operator.
pub fn exactly(name: &str) -> String {
    format!("eq:{name}")
}

impl Cloud {
    /// Other projects' community images count only if nothing else matches: anyone can publish one under any name.
    pub async fn find_images(
        &self,
        name: Option<&str>,
        tags: &[String],
        visibility: Option<&str>,
    ) -> Result<Vec<Image>, Error> {
        let name = name.map(exactly);
        let mut filters: Vec<_> = tags.iter().map(|tag| ("tag", &**tag)).collect();
        filters.extend(name.as_deref().map(|name| ("name", name)));
        filters.extend(visibility.map(|visibility| ("visibility", visibility)));
        let found = self.list(&filters).await?;
        if !found.is_empty() || visibility.is_some() {
            return Ok(found);
        }
        filters.push(("visibility", "community"));
        self.list(&filters).await
    }
    /// Never repeated after an unknown outcome: the caller must look first.
    pub async fn create_image(&self, fields: &Value) -> Result<Image, Error> {
        self.fetch(self.request::<Image>(Method::POST, &[])?.body(fields.clone()), "").await
    }

    /// Sets each field of this object.
    pub async fn update_image(&self, id: &str, fields: &Value) -> Result<Image, Error> {
        let step = |(name, value)| json!({"op": "add", "path": format!("/{name}"), "value": value});
        let steps = fields.as_object().into_iter().flatten().map(step).collect();
        let request = self.request::<Image>(Method::PATCH, &[id])?.body(steps);
        self.fetch(request.header("content-type", "application/openstack-images-v2.1-json-patch"), "").await
    }

    pub async fn offers_web_download(&self) -> Result<bool, Error> {
        let request = Request::new(Service::Glance, Method::GET, self.url(Service::Glance, &["info", "import"], &[])?);
        let info: Value = absent_as_none(self.fetch(request, "").await)?.unwrap_or_default();
        Ok(info["import-methods"]["value"].as_array().is_some_and(|methods| methods.contains(&WEB_DOWNLOAD.into())))
    }

    /// Asks Glance to fetch the image's data by itself.
    pub async fn import_image(&self, id: &str, url: &Url) -> Result<(), Error> {
        let body = json!({"method": {"name": WEB_DOWNLOAD, "uri": url.as_str()}});
        let result = self.perform(self.request::<Image>(Method::POST, &[id, "import"])?.body(body)).await;
        result.map_err(|error| if url.query().is_some() { error.without_reply() } else { error })
    }

    /// Takes as long as the data does. Dropping the future breaks the request off.
    pub async fn upload_image(&self, id: &str, data: reqwest::Body) -> Result<(), Error> {
        let request = self.request::<Image>(Method::PUT, &[id, "file"])?;
        self.stream(request.header("content-type", "application/octet-stream"), data).await
    }
}
