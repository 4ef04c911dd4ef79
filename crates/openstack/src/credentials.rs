//! Who logs in, and where.

use std::fmt;

use ring::digest;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

/// A Keystone domain or project, as its owner named it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reference {
    Id(String),
    Name(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum User {
    Id(String),
    Name { name: String, domain: Reference },
}

#[derive(Debug, Clone)]
pub enum Auth {
    Password { user: User, password: SecretString, project: Reference, project_domain: Reference },
    ApplicationCredentialId { id: String, secret: SecretString },
    ApplicationCredentialName { name: String, user: User, secret: SecretString },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Tls {
    /// PEM text. It replaces the system's roots, for every endpoint.
    pub ca: Option<String>,
    /// PEM text that is trusted beside `ca`, or beside the system's roots.
    pub further_ca: Option<String>,
    pub insecure: bool,
}

#[derive(Debug, Clone)]
pub struct Credentials {
    /// Keystone's v3 root, as `parse_auth_url` returns it.
    pub auth_url: Url,
    pub auth: Auth,
    pub tls: Tls,
    /// The catalog interface: `public`, `internal` or `admin`.
    pub interface: String,
}

impl Credentials {
    pub fn new(auth_url: Url, auth: Auth, tls: Tls) -> Self {
        Self { auth_url, auth, tls, interface: "public".into() }
    }

    /// Accepts Keystone's URL with or without its version.
    ///
    /// The error never quotes the text, which may hold a password.
    pub fn parse_auth_url(text: &str) -> Result<Url, String> {
        let mut url = Url::parse(text.trim()).map_err(|error| format!("is not a URL ({error})"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err("must start with https:// or http://".into());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("must not hold a user name or password".into());
        }
        let path = url.path().trim_end_matches('/');
        let root = path.strip_suffix("/v3").or(path.strip_suffix("/v2.0")).unwrap_or(path);
        url.set_path(&format!("{root}/v3"));
        url.set_query(None);
        url.set_fragment(None);
        Ok(url)
    }

    pub fn secret(&self) -> &SecretString {
        match &self.auth {
            Auth::Password { password: secret, .. }
            | Auth::ApplicationCredentialId { secret, .. }
            | Auth::ApplicationCredentialName { secret, .. } => secret,
        }
    }

    /// `text` with the secret blanked out.
    pub fn redact(&self, text: &str) -> String {
        super::redact::blank_out(text, &[self.secret().expose_secret()])
    }

    /// Who logs in, for a message.
    pub fn describe(&self) -> String {
        let text = match &self.auth {
            Auth::Password { user, project: project @ Reference::Id(_), .. } => format!("{user}, project {project}"),
            Auth::Password { user, project, project_domain, .. } => {
                format!("{user}, project {project} in domain {project_domain}")
            }
            Auth::ApplicationCredentialId { id, .. } => match self.doubtful_id() {
                None => format!("application credential with ID {id:?}"),
                Some(_) => "an application credential whose ID is not 32 hexadecimal digits".into(),
            },
            Auth::ApplicationCredentialName { name, user, .. } => format!("application credential {name:?} of {user}"),
        };
        self.redact(&text)
    }

    /// An application credential's ID that Keystone cannot have made. It may be the secret, put in the wrong field.
    pub(super) fn doubtful_id(&self) -> Option<&str> {
        let Auth::ApplicationCredentialId { id, .. } = &self.auth else { return None };
        (id.len() != 32 || !id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
    }

    /// Equal for credentials that may share a token. It covers the secret, so
    /// that a wrong password never rides on someone else's login.
    pub(super) fn fingerprint(&self) -> Vec<u8> {
        let Self { auth_url, tls, interface, .. } = self;
        let all = json!([auth_url.as_str(), self.login_body(), tls.ca, tls.further_ca, tls.insecure, interface]);
        digest::digest(&digest::SHA256, all.to_string().as_bytes()).as_ref().to_vec()
    }

    /// An application credential carries its own scope; Keystone refuses another.
    pub(super) fn login_body(&self) -> Value {
        let secret = self.secret().expose_secret();
        let application = |credential: Value| {
            json!({"auth": {"identity": {
                "methods": ["application_credential"],
                "application_credential": credential,
            }}})
        };
        match &self.auth {
            Auth::Password { user, project, project_domain, .. } => {
                let mut user = user.to_json();
                user["password"] = secret.into();
                let mut scope = project.to_json();
                if matches!(project, Reference::Name(_)) {
                    scope["domain"] = project_domain.to_json();
                }
                json!({"auth": {
                    "identity": {"methods": ["password"], "password": {"user": user}},
                    "scope": {"project": scope},
                }})
            }
            Auth::ApplicationCredentialId { id, .. } => application(json!({"id": id, "secret": secret})),
            Auth::ApplicationCredentialName { name, user, .. } => {
                application(json!({"name": name, "user": user.to_json(), "secret": secret}))
            }
        }
    }
}

impl Tls {
    /// The certificates of `ca`; an error if it is set and holds none.
    pub fn certificates(&self) -> Result<Option<Vec<CertificateDer<'static>>>, String> {
        let Some(pem) = &self.ca else { return Ok(None) };
        // Windows puts a mark before the first line, which would hide the first certificate.
        let pem = pem.trim_start_matches('\u{feff}');
        match CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>() {
            Ok(certificates) if !certificates.is_empty() => Ok(Some(certificates)),
            _ => Err("holds no PEM certificate".into()),
        }
    }
}

impl Reference {
    fn to_json(&self) -> Value {
        match self {
            Self::Id(id) => json!({"id": id}),
            Self::Name(name) => json!({"name": name}),
        }
    }
}

impl User {
    fn to_json(&self) -> Value {
        match self {
            Self::Id(id) => json!({"id": id}),
            Self::Name { name, domain } => json!({"name": name, "domain": domain.to_json()}),
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "with ID {id:?}"),
            Self::Name(name) => write!(f, "{name:?}"),
        }
    }
}

impl fmt::Display for User {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "user with ID {id:?}"),
            Self::Name { name, domain } => write!(f, "user {name:?} in domain {domain}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn application(secret: &str) -> Credentials {
        let auth = Auth::ApplicationCredentialId { id: "id".into(), secret: secret.into() };
        Credentials::new("http://127.0.0.1/v3".parse().unwrap(), auth, Tls::default())
    }

    #[test]
    fn auth_urls_end_in_v3() {
        for given in ["https://k/id", "https://k/id/", "https://k/id/v3/\n", "https://k/id/v2.0"] {
            assert_eq!(Credentials::parse_auth_url(given).unwrap().as_str(), "https://k/id/v3");
        }
    }

    #[test]
    fn a_password_in_the_url_is_refused_and_not_quoted() {
        let error = Credentials::parse_auth_url("https://me:hunter2@k/v3").unwrap_err();
        assert_eq!(error, "must not hold a user name or password");
    }

    #[test]
    fn another_secret_is_another_session() {
        assert_eq!(application("a").fingerprint(), application("a").fingerprint());
        assert_ne!(application("a").fingerprint(), application("b").fingerprint());
    }

    #[test]
    fn a_description_has_each_name_as_text_and_never_the_secret() {
        let describe = |user: User, project| {
            let project_domain = Reference::Id("default".into());
            let auth = Auth::Password { user, password: "hun\"ter2".into(), project, project_domain };
            Credentials { auth, ..application("") }.describe()
        };
        let named = |name: &str| User::Name { name: name.into(), domain: Reference::Name("corp".into()) };
        assert_eq!(
            describe(named("me \n"), Reference::Name("hun\"ter2".into())),
            r#"user "me \n" in domain "corp", project "***" in domain with ID "default""#
        );
        assert_eq!(
            describe(User::Id("u".into()), Reference::Id("p".into())),
            r#"user with ID "u", project with ID "p""#
        );
    }

    #[test]
    fn debug_output_hides_the_secret() {
        assert!(!format!("{:?}", application("hunter2")).contains("hunter2"));
    }
}
