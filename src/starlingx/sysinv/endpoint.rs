//! From a namespace's Secret `system-endpoint` to a session. The Secret is read on each pass.

use k8s_openapi::api::core::v1::Secret;
use url::Url;

use super::Sysinv;
use crate::openstack::{Auth, Cloud, Credentials, Error, Kind, Reference, Service, Tls, User};
use crate::starlingx::context::Context;
use crate::starlingx::report::Report;

const SECRET: &str = "system-endpoint";
/// Where a system keeps the objects for itself.
const OWN_NAMESPACE: &str = "deployment";
/// Has the certificate of the platform's own CA.
const PLATFORM_CERTIFICATE: &str = "system-restapi-gui-certificate";

pub async fn connect(cx: &Context, namespace: &str) -> Result<Sysinv, Report> {
    let secret = cx.objects.get::<Secret>(namespace, SECRET).await?;
    let secret =
        secret.ok_or_else(|| Report::unusable(format!("there is no Secret {SECRET:?} in namespace {namespace:?}")))?;
    let keys = Keys(&secret);
    let all = keys.credentials(cx.settings.ca.clone());
    let all = all.map_err(|problem| Report::unusable(format!("Secret {namespace}/{SECRET}: {problem}")))?;
    let region = keys.first(&["OS_REGION_NAME"]);
    let local = all.first().and_then(|first| local(cx, namespace, first));
    let mut failures = Vec::<Error>::new();
    for (at, credentials) in all.iter().chain(&local).enumerate() {
        // Only silence makes an address stale.
        if at == all.len() && failures.iter().any(|error| error.status().is_some() || error.kind() == Kind::Certificate)
        {
            break;
        }
        match open(cx, credentials, region.as_deref()).await? {
            Ok(sysinv) => return Ok(sysinv),
            Err(error) => failures.push(error),
        }
    }
    // An answer tells more than the silence of an address that is not in use yet.
    failures.sort_by_key(|error| error.status().is_none());
    Err(failures.into_iter().next().map_or_else(|| Report::unusable("OS_AUTH_URL is empty"), Report::from))
}

/// The name by which a system knows its own Keystone, whatever its addresses have become. Another namespace stands for
/// another system, and its password and its Hosts must not end up here.
fn local(cx: &Context, namespace: &str, given: &Credentials) -> Option<Credentials> {
    let address = cx.settings.local_keystone.as_ref().filter(|_| namespace == OWN_NAMESPACE)?;
    let auth_url = Credentials::parse_auth_url(&format!("{}://{address}", given.auth_url.scheme())).ok()?;
    Some(Credentials { auth_url, ..given.clone() })
}

/// The platform's CA is trusted too, as soon as there is one: a system switches to it during its setup.
async fn open(cx: &Context, credentials: &Credentials, region: Option<&str>) -> Result<Result<Sysinv, Error>, Report> {
    let mut credentials = credentials.clone();
    let secret = cx.objects.quietly().get::<Secret>(OWN_NAMESPACE, PLATFORM_CERTIFICATE).await?;
    credentials.tls.further_ca = secret.as_ref().and_then(|secret| Keys(secret).raw("ca.crt"));
    Ok(log_in(cx, credentials, region.unwrap_or_default()).await.map(|cloud| match region {
        Some(_) => Sysinv::new(cloud),
        None => Sysinv::new(cloud.in_default_region(Service::Sysinv)),
    }))
}

/// A port that has moved to HTTPS hangs up on plain HTTP. The other way round is never tried: it would show the password.
async fn log_in(cx: &Context, mut credentials: Credentials, region: &str) -> Result<Cloud, Error> {
    match cx.connector.connect(&credentials, region).await {
        Err(error) if error.kind() == Kind::Unavailable && credentials.auth_url.scheme() == "http" => {
            credentials.auth_url = encrypted(&credentials.auth_url);
            let again = cx.connector.connect(&credentials, region).await;
            again.map_err(
                |second| if second.status().is_some() || second.kind() == Kind::Certificate { second } else { error },
            )
        }
        result => result,
    }
}

fn encrypted(url: &Url) -> Url {
    let mut encrypted = url.clone();
    // Neither can fail for an HTTP URL.
    let _ = encrypted.set_scheme("https").and_then(|()| encrypted.set_port(url.port_or_known_default()));
    encrypted
}

struct Keys<'a>(&'a Secret);

impl Keys<'_> {
    /// As it is, since a password may end in a space.
    fn raw(&self, key: &str) -> Option<String> {
        let bytes = &self.0.data.as_ref()?.get(key)?.0;
        Some(String::from_utf8_lossy(bytes).into_owned()).filter(|text| !text.is_empty())
    }

    fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().filter_map(|key| self.raw(key)).map(|text| text.trim().to_owned()).find(|text| !text.is_empty())
    }

    fn reference(&self, ids: &[&str], names: &[&str]) -> Option<Reference> {
        self.first(ids).map(Reference::Id).or_else(|| self.first(names).map(Reference::Name))
    }

    /// One for each URL.
    fn credentials(&self, ca: Option<String>) -> Result<Vec<Credentials>, String> {
        let urls = self.first(&["OS_AUTH_URL"]).ok_or("OS_AUTH_URL is missing")?;
        let (auth, tls) = (self.auth()?, Tls { ca, ..Tls::default() });
        let interface = self.first(&["OS_INTERFACE"]).unwrap_or_else(|| "public".into());
        let one = |text: &str| {
            let auth_url = Credentials::parse_auth_url(text).map_err(|problem| format!("OS_AUTH_URL {problem}"))?;
            let interface = interface.trim_end_matches("URL").into();
            Ok(Credentials { auth_url, auth: auth.clone(), tls: tls.clone(), interface })
        };
        urls.split(',').filter(|text| !text.trim().is_empty()).map(one).collect()
    }

    fn auth(&self) -> Result<Auth, String> {
        let domain = self.reference(&["OS_PROJECT_DOMAIN_ID"], &["OS_PROJECT_DOMAIN_NAME"]);
        let domain = domain.unwrap_or_else(|| Reference::Name("Default".into()));
        let user = || match self.reference(&["OS_USERID"], &["OS_USERNAME"]) {
            Some(Reference::Id(id)) => Ok(User::Id(id)),
            Some(Reference::Name(name)) => Ok(User::Name { name, domain: domain.clone() }),
            None => Err("OS_USERNAME or OS_USERID is missing"),
        };
        let secret = |key: &str| self.raw(key).map(Into::into).ok_or_else(|| format!("{key} is missing"));
        Ok(match self.reference(&["OS_APPLICATION_CREDENTIAL_ID"], &["OS_APPLICATION_CREDENTIAL_NAME"]) {
            Some(Reference::Id(id)) => {
                Auth::ApplicationCredentialId { id, secret: secret("OS_APPLICATION_CREDENTIAL_SECRET")? }
            }
            Some(Reference::Name(name)) => Auth::ApplicationCredentialName {
                name,
                user: user()?,
                secret: secret("OS_APPLICATION_CREDENTIAL_SECRET")?,
            },
            None => {
                let project = self.reference(&["OS_PROJECT_ID"], &["OS_PROJECT_NAME"]);
                let project = project.or_else(|| self.reference(&["OS_TENANT_ID"], &["OS_TENANT_NAME"]));
                let project = project.ok_or("OS_PROJECT_NAME or OS_PROJECT_ID is missing")?;
                Auth::Password {
                    user: user()?,
                    password: secret("OS_PASSWORD")?,
                    project,
                    project_domain: domain.clone(),
                }
            }
        })
    }
}
