//! Credentials from the text of a `clouds.yaml`.

use serde_json::Value;

use crate::cluster_api::Error;
use crate::openstack::user_config::UserConfig;
use crate::openstack::{Cloud, Connector, Credentials, Service};
use crate::yaml;

/// Who logs in, and to which region. Its `Debug` output hides the secret.
#[derive(Debug, Clone)]
pub struct Identity {
    pub(crate) credentials: Credentials,
    pub(crate) region: Option<String>,
}

impl Identity {
    /// The entry `cloud_name`, with a password or an application credential. No file that it names is read.
    pub fn from_clouds_yaml(text: &str, cloud_name: &str) -> Result<Self, Error> {
        let fail = |problem: String| Error::credentials(format!("clouds.yaml: {problem}"));
        let documents = yaml::parse(text).map_err(|error| fail(error.to_string()))?;
        let mut file = documents.into_iter().find(|document| !document.is_null()).unwrap_or_default();
        keep_digits(&mut file, text, cloud_name);
        let config = UserConfig::from_clouds_yaml(&[file], cloud_name).map_err(fail)?.as_in_a_secret();
        let credentials =
            config.credentials().map_err(|problem| fail(format!("in cloud {cloud_name:?}, {problem}")))?;
        Ok(Self { credentials, region: config.region() })
    }

    /// Trusts these PEM certificates in place of the system's. A text that holds none changes nothing, since the
    /// usual cluster templates fill in an empty or a made-up one.
    #[must_use]
    pub fn with_ca(mut self, pem: &str) -> Self {
        let before = self.credentials.tls.ca.replace(pem.into());
        if self.credentials.tls.certificates().is_err() {
            self.credentials.tls.ca = before;
        }
        self
    }

    /// Overrides the entry's `region_name`. With neither, the catalog's first region is used.
    #[must_use]
    pub fn with_region(self, region: &str) -> Self {
        Self { region: Some(region.into()), ..self }
    }

    pub(crate) async fn connect(&self, connector: &Connector) -> Result<Cloud, Error> {
        let region = self.region.as_deref().unwrap_or_default();
        let cloud = connector.connect(&self.credentials, region).await?;
        Ok(if region.is_empty() { cloud.in_default_region(Service::Nova) } else { cloud })
    }
}

/// Upstream takes a password of plain digits without quotes. That is safe where the text spells it just so.
fn keep_digits(file: &mut Value, text: &str, cloud_name: &str) {
    let auth = file.get_mut("clouds").and_then(|clouds| clouds.get_mut(cloud_name)?.get_mut("auth")?.as_object_mut());
    for value in auth.into_iter().flat_map(|auth| auth.values_mut()).filter(|value| value.is_u64()) {
        let digits = value.to_string();
        if text.split([' ', '\t', '\r', '\n', ',', '}']).any(|word| word == digits) {
            *value = digits.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::*;

    fn with(auth: &str, entry: &str) -> Result<Identity, Error> {
        let auth = format!("auth_url: http://k, username: me, project_id: p, {auth}");
        Identity::from_clouds_yaml(&format!("---\nclouds:\n  c: {{auth: {{{auth}}}, {entry}}}"), "c")
    }

    #[test]
    fn a_file_that_the_entry_names_is_not_read() {
        let identity = with("password: pw", "cacert: /no/such/file, region_name: one").unwrap();
        assert_eq!((identity.credentials.tls.ca, identity.region.as_deref()), (None, Some("one")));
    }

    #[test]
    fn only_verify_and_endpoint_type_count_as_for_upstream() {
        let read = |entry| {
            with("password: pw", entry).map(|it| (it.credentials.tls.insecure, it.credentials.interface)).unwrap()
        };
        assert_eq!(read("insecure: true, interface: internal"), (false, "public".into()));
        assert_eq!(read("verify: false, interface: admin, endpoint_type: internalURL"), (true, "internal".into()));
    }

    #[test]
    fn a_key_that_is_not_supported_is_named_and_not_what_follows_from_it() {
        for (auth, cause) in [
            ("token: t", "token is set, and a token is not supported"),
            ("password: pw, trust_id: t", "trust_id is set"),
        ] {
            let error = with(auth, "").unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_password_of_digits_is_taken_only_as_it_is_spelt() {
        assert_eq!(with("password: 31337", "").unwrap().credentials.secret().expose_secret(), "31337");
        let error = with("password: 0x1f", "").unwrap_err().to_string();
        assert!(error.contains("put it in quotes") && !error.contains("0x1f"), "{error}");
    }

    #[test]
    fn a_ca_text_without_a_certificate_leaves_the_systems_roots() {
        let pem = rcgen::generate_simple_self_signed(["k".into()]).unwrap().cert.pem();
        let ca = |text: &str| with("password: pw", "").unwrap().with_ca(text).credentials.tls.ca;
        assert_eq!([ca(""), ca("\n"), ca("dummy"), ca(&pem)], [None, None, None, Some(pem)]);
    }
}
