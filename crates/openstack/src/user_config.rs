//! Credentials as OpenStack's own tools take them: `clouds.yaml` and `OS_*` variables.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use serde_json::Value;

use super::{Auth, Credentials, Reference, Tls, User};

const AUTH_TYPES: [&str; 4] = ["password", "v3password", "v3applicationcredential", "applicationcredential"];
const OVERRIDE: &str = "_endpoint_override";
/// Going on without one of these would log in as someone else, or fail for a reason that names something else.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("cert", "a client certificate"),
    ("trust_id", "a trust"),
    ("system_scope", "a system scope"),
    ("passcode", "a one-time passcode"),
];
/// These do no harm beside settings that are complete.
const NO_SUBSTITUTE: [(&str, &str); 3] =
    [("token", "a token"), ("profile", "a vendor's profile"), ("cloud", "a vendor's profile")];
const MAX_CA_FILE_BYTES: u64 = 4 << 20;

/// Settings by their `clouds.yaml` names; `OS_AUTH_URL` is `auth_url`.
#[derive(Default)]
pub struct UserConfig {
    values: BTreeMap<String, String>,
    from_variables: bool,
}

impl UserConfig {
    pub fn from_variables(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let named = |(name, value): (String, String)| Some((name.strip_prefix("OS_")?.to_lowercase(), value));
        Self { values: variables.into_iter().filter_map(named).collect(), from_variables: true }
    }

    /// `files` are `clouds.yaml`, then `secure.yaml`, whose values win.
    pub fn from_clouds_yaml(files: &[Value], cloud: &str) -> Result<Self, String> {
        let clouds = || files.iter().filter_map(|file| file["clouds"].as_object());
        let entries: Vec<_> = clouds().filter_map(|clouds| clouds.get(cloud)).collect();
        if entries.is_empty() {
            let names: Vec<_> = clouds().take(1).flat_map(|clouds| clouds.keys()).cloned().collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(format!("it has no cloud {cloud:?}; it has: {names}"));
        }
        let mut auth = entries.iter().filter_map(|entry| entry["auth"].as_object()).flatten();
        if let Some((key, _)) = auth.find(|(key, value)| has_lost_its_spelling(key, value)) {
            return Err(format!("{key} of cloud {cloud:?} must be a string; put it in quotes, here or in secure.yaml"));
        }
        let maps = entries.iter().flat_map(|entry| [entry.as_object(), entry["auth"].as_object()]).flatten();
        let scalar = |(key, value): (&String, &Value)| match value {
            Value::String(text) => Some((key.replace('-', "_"), text.clone())),
            Value::Bool(_) | Value::Number(_) => Some((key.replace('-', "_"), value.to_string())),
            _ => None,
        };
        Ok(Self { values: maps.flatten().filter_map(scalar).collect(), from_variables: false })
    }

    /// Where OpenStack's tools look for `name`, such as `clouds.yaml`, best first.
    pub fn search_path(name: &str) -> Vec<PathBuf> {
        let user = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
        let user = user.or_else(|| Some(std::env::home_dir()?.join(".config")));
        let folders =
            [Some(PathBuf::new()), user.map(|folder| folder.join("openstack")), Some("/etc/openstack".into())];
        folders.into_iter().flatten().map(|folder| folder.join(name)).collect()
    }

    /// For a Secret of Cluster API's. Upstream reads none of these there, and its author has no business with this machine's files.
    pub fn as_in_a_secret(mut self) -> Self {
        let is_ignored =
            |key: &str| ["cacert", "insecure", "interface", "cert", "key"].contains(&key) || key.ends_with(OVERRIDE);
        self.values.retain(|key, _| !is_ignored(key));
        self
    }

    pub fn region(&self) -> Option<String> {
        self.get(&["region_name"]).map(Into::into)
    }

    pub fn has_auth_url(&self) -> bool {
        self.get(&["auth_url"]).is_some()
    }

    pub fn credentials(&self) -> Result<Credentials, String> {
        let unsupported = |(key, what): (&str, &str)| {
            self.get(&[key]).map(|_| format!("{} is set, and {what} is not supported", self.spell(key)))
        };
        let overrides = self
            .values
            .keys()
            .filter(|key| key.ends_with(OVERRIDE))
            .map(|key| (&**key, "an endpoint outside the catalog"));
        if let Some(problem) = UNSUPPORTED.into_iter().chain(overrides).find_map(unsupported) {
            return Err(problem);
        }
        self.supported_credentials().map_err(|problem| match NO_SUBSTITUTE.into_iter().find_map(unsupported) {
            Some(cause) if problem.ends_with("must be set") => format!("{cause}, so {problem}"),
            _ => problem,
        })
    }

    fn supported_credentials(&self) -> Result<Credentials, String> {
        let url = Credentials::parse_auth_url(self.require(&["auth_url"])?);
        let url = url.map_err(|problem| format!("{} {problem}", self.spell("auth_url")))?;
        let mut credentials = Credentials::new(url, self.auth()?, self.tls()?);
        if let Some(interface) = self.get(&["interface", "endpoint_type"]) {
            credentials.interface = interface.trim_end_matches("URL").into();
        }
        Ok(credentials)
    }

    fn auth(&self) -> Result<Auth, String> {
        let auth_type = self.get(&["auth_type"]);
        // Another type's password, as for single sign-on, is not meant for Keystone.
        if let Some(other) = auth_type.filter(|kind| !AUTH_TYPES.contains(kind)) {
            let key = self.spell("auth_type");
            return Err(format!("{key} {other:?} is not supported; use a password or an application credential"));
        }
        let wants_password = auth_type.is_some_and(|kind| kind.ends_with("password"));
        if let Some(secret) = self.get(&["application_credential_secret"]).filter(|_| !wants_password) {
            let secret = secret.into();
            if let Some(id) = self.get(&["application_credential_id"]) {
                return Ok(Auth::ApplicationCredentialId { id: id.into(), secret });
            }
            let name = self.require(&["application_credential_name", "application_credential_id"])?.into();
            return Ok(Auth::ApplicationCredentialName { name, user: self.user()?, secret });
        }
        let project = match self.get(&["project_id", "tenant_id"]) {
            Some(id) => Reference::Id(id.into()),
            None => Reference::Name(self.require(&["project_name", "tenant_name", "project_id"])?.into()),
        };
        let password = self.require(&["password", "application_credential_secret"])?.into();
        Ok(Auth::Password { user: self.user()?, password, project, project_domain: self.domain("project", "user") })
    }

    fn user(&self) -> Result<User, String> {
        match self.get(&["user_id"]) {
            Some(id) => Ok(User::Id(id.into())),
            None => {
                let name = self.require(&["username", "user_id"])?.into();
                Ok(User::Name { name, domain: self.domain("user", "project") })
            }
        }
    }

    /// The domain of `of`, else the general one, else that of `other`, else Keystone's default.
    fn domain(&self, of: &str, other: &str) -> Reference {
        let prefixes = [format!("{of}_domain"), "domain".into(), format!("{other}_domain")];
        let found = prefixes.iter().find_map(|prefix| {
            let by_id = self.get(&[&format!("{prefix}_id")]).map(|id| Reference::Id(id.into()));
            by_id.or_else(|| self.get(&[&format!("{prefix}_name")]).map(|name| Reference::Name(name.into())))
        });
        found.unwrap_or_else(|| Reference::Id(self.get(&["default_domain"]).unwrap_or("default").into()))
    }

    fn tls(&self) -> Result<Tls, String> {
        let is = |key, words: [&str; 3]| self.get(&[key]).is_some_and(|value| words.contains(&&*value.to_lowercase()));
        let read = |path| read_ca(path).map_err(|error| format!("{} {path:?}: {error}", self.spell("cacert")));
        Ok(Tls {
            further_ca: None,
            ca: self.get(&["cacert"]).map(read).transpose()?,
            insecure: is("insecure", ["true", "1", "yes"]) || is("verify", ["false", "0", "no"]),
        })
    }

    fn get(&self, keys: &[&str]) -> Option<&str> {
        let values = keys.iter().filter_map(|key| self.values.get(*key));
        values.map(|value| value.trim_end_matches(['\r', '\n'])).find(|value| !value.is_empty())
    }

    fn require(&self, keys: &[&str]) -> Result<&str, String> {
        let names = || keys.iter().map(|key| self.spell(key)).collect::<Vec<_>>().join(" or ");
        self.get(keys).ok_or_else(|| format!("{} must be set", names()))
    }

    fn spell(&self, key: &str) -> String {
        if self.from_variables { format!("OS_{}", key.to_uppercase()) } else { key.into() }
    }
}

/// YAML reads `1.10`, `0x1f` and `yes` as values that print differently. Projects are often named by
/// plain digits, but a password that is guessed wrong can lock the account.
fn has_lost_its_spelling(key: &str, value: &Value) -> bool {
    let is_secret = key == "password" || key.ends_with("secret");
    let is_name = key.ends_with("name") || key.ends_with("id");
    (is_secret && !value.is_string() && !value.is_null()) || (is_name && (value.is_boolean() || value.is_f64()))
}

fn read_ca(path: &str) -> std::io::Result<String> {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let mut bytes = Vec::new();
    std::fs::File::open(in_home.unwrap_or_else(|| path.into()))?.take(MAX_CA_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_CA_FILE_BYTES {
        return Err(std::io::Error::other(format!("it is over the limit of {} MiB", MAX_CA_FILE_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> UserConfig {
        UserConfig::from_variables(pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())))
    }

    #[test]
    fn user_and_project_may_be_in_different_domains() {
        let config = variables(&[
            ("OS_AUTH_URL", "http://k"),
            ("OS_USERNAME", "me"),
            ("OS_PASSWORD", "pw\n"),
            ("OS_USER_DOMAIN_NAME", "people"),
            ("OS_PROJECT_NAME", "p"),
            ("OS_PROJECT_DOMAIN_ID", "d1"),
        ]);
        let auth = &config.credentials().unwrap().login_body()["auth"];
        let user = json!({"name": "me", "domain": {"name": "people"}, "password": "pw"});
        assert_eq!(auth["identity"]["password"]["user"], user);
        assert_eq!(auth["scope"], json!({"project": {"name": "p", "domain": {"id": "d1"}}}));
    }

    #[test]
    fn secure_yaml_completes_clouds_yaml() {
        let auth = json!({"auth_url": "http://k", "application_credential_id": "a"});
        let clouds = json!({"clouds": {"c": {"auth": auth, "verify": false, "interface": "internal"}}});
        let secure = json!({"clouds": {"c": {"auth": {"application_credential_secret": "s"}}}});
        let credentials = UserConfig::from_clouds_yaml(&[clouds, secure], "c").unwrap().credentials().unwrap();
        assert!(credentials.tls.insecure);
        assert_eq!(credentials.interface, "internal");
        let identity = &credentials.login_body()["auth"]["identity"];
        assert_eq!(identity["application_credential"], json!({"id": "a", "secret": "s"}));
    }

    #[test]
    fn what_is_missing_is_named_as_the_user_spells_it() {
        let error = variables(&[("OS_AUTH_URL", "http://k"), ("OS_PROJECT_ID", "p")]).credentials().unwrap_err();
        assert_eq!(error, "OS_PASSWORD or OS_APPLICATION_CREDENTIAL_SECRET must be set");
    }
}
