//! Credentials from Gardener's `cloudprovider` Secret.

use std::collections::BTreeMap;

use super::Problems;
use crate::engine::text::nearest;
use crate::gardener::api::ProfileConfig;
use crate::openstack::{Auth, Credentials, Reference, Tls, User};

const APPLICATION_SECRET: &str = "applicationCredentialSecret";
const KEYS: [&str; 10] = [
    "domainName",
    "tenantName",
    "username",
    "password",
    "applicationCredentialID",
    "applicationCredentialName",
    APPLICATION_SECRET,
    "authURL",
    "caCert",
    "insecure",
];

/// Messages name keys and never values.
struct Reader<'a> {
    name: &'a str,
    data: &'a BTreeMap<String, Vec<u8>>,
    problems: Problems,
}

/// Where the Secret has no `authURL`, as before upstream's webhook has seen it,
/// the profile's Keystone settings apply.
pub fn credentials(
    name: &str,
    data: &BTreeMap<String, Vec<u8>>,
    profile: Option<&ProfileConfig>,
    region: &str,
) -> Result<Credentials, Problems> {
    let mut reader = Reader { name, data, problems: Problems::default() };
    let auth = reader.auth();
    let insecure = reader.get("insecure").is_some_and(|value| value.trim().eq_ignore_ascii_case("true"));
    let mut tls = Tls { ca: reader.get("caCert"), further_ca: None, insecure };
    let url = match (reader.get("authURL"), profile.map(|profile| (profile, profile.keystone(region)))) {
        (Some(url), _) => url,
        (None, Some((profile, (Some(url), ca)))) => {
            tls.ca = ca.map(Into::into).or(tls.ca);
            tls.insecure |= profile.keystone_force_insecure == Some(true);
            url.into()
        }
        (None, _) => reader.require("authURL", ", since the CloudProfile names no Keystone for the region"),
    };
    if let Err(problem) = tls.certificates() {
        reader.report("caCert", problem);
    }
    match Credentials::parse_auth_url(&url) {
        Ok(url) => return reader.problems.or(Credentials::new(url, auth, tls)),
        Err(problem) => reader.report("authURL", problem),
    }
    Err(reader.problems)
}

impl Reader<'_> {
    fn auth(&mut self) -> Auth {
        let domain = Reference::Name(self.require("domainName", ""));
        let project = Reference::Name(self.require("tenantName", ""));
        let user =
            |reader: &mut Self, why| User::Name { name: reader.require("username", why), domain: domain.clone() };
        let Some(secret) = self.get(APPLICATION_SECRET) else {
            let password = self.require("password", " unless applicationCredentialSecret is set").into();
            let user = user(self, " with a password");
            return Auth::Password { user, password, project, project_domain: domain };
        };
        if self.get("password").is_some() {
            self.report("password", format!("cannot be set together with {APPLICATION_SECRET}"));
        }
        let secret = secret.into();
        if let Some(id) = self.get("applicationCredentialID") {
            return Auth::ApplicationCredentialId { id, secret };
        }
        let why = " unless applicationCredentialID is set";
        let name = self.require("applicationCredentialName", why);
        Auth::ApplicationCredentialName { name, user: user(self, why), secret }
    }

    /// `echo value | base64` leaves a newline that nobody means.
    fn get(&mut self, key: &str) -> Option<String> {
        let Ok(text) = str::from_utf8(self.data.get(key)?) else {
            self.report(key, "is not UTF-8 text; was it put in base64 exactly once?");
            return None;
        };
        Some(text.trim_end_matches(['\r', '\n']).to_owned()).filter(|text| !text.is_empty())
    }

    fn require(&mut self, key: &str, why: &str) -> String {
        self.get(key).unwrap_or_else(|| {
            let unknown = self.data.keys().map(String::as_str).filter(|given| !KEYS.contains(given));
            let misspelt = nearest(key, unknown).map(|given| format!("; is {given:?} a misspelling?"));
            self.report(key, format!("is required{why}{}", misspelt.unwrap_or_default()));
            String::new()
        })
    }

    fn report(&mut self, key: &str, message: impl Into<String>) {
        let path = format!("Secret {}: data.{key}", self.name);
        if !self.problems.covers(&path) {
            self.problems.add(path, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;
    use serde_json::json;

    use super::*;

    fn read(pairs: &[(&str, &str)], profile: Option<&ProfileConfig>) -> Result<Credentials, Problems> {
        let base = [("domainName", "d"), ("tenantName", "t")];
        let data = base.iter().chain(pairs).map(|(key, value)| (key.to_string(), value.as_bytes().to_vec()));
        credentials("ns/s", &data.collect(), profile, "two")
    }

    #[test]
    fn only_line_ends_are_trimmed() {
        let found = read(&[("authURL", "http://k\n"), ("username", "u\r\n"), ("password", " p \n")], None).unwrap();
        assert_eq!(found.secret().expose_secret(), " p ");
        assert!(matches!(found.auth, Auth::Password { user: User::Name { name, .. }, .. } if name == "u"));
    }

    #[test]
    fn the_profile_gives_the_url_only_where_the_secret_has_none() {
        let profile = json!({
            "keystoneURL": "http://global", "keystoneForceInsecure": true,
            "keystoneURLs": [{"region": "one", "url": "http://one"}, {"region": "two", "url": "http://two"}],
        });
        let profile = serde_json::from_value(profile).unwrap();
        let login = [("applicationCredentialID", "a"), (APPLICATION_SECRET, "s"), ("authURL", "http://own")];
        let from_profile = read(&login[..2], Some(&profile)).unwrap();
        assert_eq!((from_profile.auth_url.as_str(), from_profile.tls.insecure), ("http://two/v3", true));
        let own = read(&login, Some(&profile)).unwrap();
        assert_eq!((own.auth_url.as_str(), own.tls.insecure), ("http://own/v3", false));
    }

    #[test]
    fn all_problems_come_at_once_and_without_values() {
        let data = [("userName", "u"), ("password", "hunter2"), (APPLICATION_SECRET, "hunter3"), ("caCert", "hunter4")];
        insta::assert_snapshot!(read(&data, None).unwrap_err(), @r#"
        5 problems:
          Secret ns/s: data.password: cannot be set together with applicationCredentialSecret
          Secret ns/s: data.applicationCredentialName: is required unless applicationCredentialID is set
          Secret ns/s: data.username: is required unless applicationCredentialID is set; is "userName" a misspelling?
          Secret ns/s: data.authURL: is required, since the CloudProfile names no Keystone for the region
          Secret ns/s: data.caCert: holds no PEM certificate
        "#);
    }
}
