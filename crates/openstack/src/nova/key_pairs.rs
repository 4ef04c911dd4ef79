//! Key pairs.

use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::MICROVERSION;
use crate::cloud::absent_as_none;
use crate::{Cloud, Error, Resource, Service};

/// A key pair belongs to a user, not to a project, and its name is its ID.
#[derive(Debug, Clone, Deserialize)]
pub struct KeyPair {
    pub name: String,
    pub public_key: String,
    /// A list leaves it out.
    pub created_at: Option<String>,
}

impl Resource for KeyPair {
    const SERVICE: Service = Service::Nova;
    const PATH: &'static [&'static str] = &["os-keypairs"];
    const ONE: &'static str = "keypair";
    const MANY: &'static str = "keypairs";
    const LABEL: &'static str = "key pair";
}

/// Nova wraps each item of this one list.
#[derive(Deserialize)]
struct Listed {
    keypair: KeyPair,
}

impl Cloud {
    /// The user's. The base microversion has no paging.
    pub async fn key_pairs(&self) -> Result<Vec<KeyPair>, Error> {
        let listed: Vec<Listed> = self.fetch(self.request::<KeyPair>(Method::GET, &[])?, KeyPair::MANY).await?;
        Ok(listed.into_iter().map(|item| item.keypair).collect())
    }

    pub async fn import_key_pair(&self, name: &str, public_key: &str) -> Result<KeyPair, Error> {
        let body = json!({"keypair": {"name": name, "public_key": public_key}});
        self.fetch(self.request::<KeyPair>(Method::POST, &[])?.body(body), KeyPair::ONE).await
    }

    /// Stock policy lets only an administrator do this.
    pub async fn delete_key_pair_of(&self, user_id: &str, name: &str) -> Result<(), Error> {
        let mut request = self.request::<KeyPair>(Method::DELETE, &[name])?.header(MICROVERSION, "2.10");
        request.url.query_pairs_mut().append_pair("user_id", user_id);
        absent_as_none(self.perform(request).await).map(drop)
    }
}
