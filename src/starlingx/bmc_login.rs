//! A BMC's user name and password, and whether sysinv has them already.
//!
//! sysinv never shows a password. So an annotation on the Host holds the version of the Secret that was last sent.

use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use secrecy::SecretString;
use serde_json::json;

use super::api::{Host, Profile};
use super::context::Context;
use super::report::Report;
use crate::operator::objects::Object;

pub const SENT: &str = "rootstock.starlingx.windriver.com/bmc-secret-version";
/// Its value while a first password is on its way.
const NONE_YET: &str = "none";

#[derive(Debug, Clone)]
pub struct BmcLogin {
    pub username: String,
    pub password: SecretString,
    pub version: String,
    /// Whether another version was sent before. Where none is on record, sysinv is taken to have this one.
    pub is_rotated: bool,
}

impl BmcLogin {
    /// `None` if the profile has no BMC, or its Secret is not there.
    pub async fn read(cx: &Context, host: &Host, profile: &Profile) -> Result<Option<Self>, Report> {
        let Some(name) = profile.bmc().and_then(|bmc| bmc.secret()) else { return Ok(None) };
        let Some(secret) = cx.objects.get::<Secret>(host.home(), name).await? else { return Ok(None) };
        let value = |key: &str| {
            let bytes = secret.data.as_ref().and_then(|data| data.get(key)).filter(|bytes| !bytes.0.is_empty());
            let text = bytes.and_then(|bytes| String::from_utf8(bytes.0.clone()).ok());
            text.ok_or_else(|| Report::unusable(format!("the BMC's Secret {name:?} has no text under the key {key:?}")))
        };
        let version = format!("{name}/{}", secret.resource_version().unwrap_or_default());
        let is_rotated = host.annotation(SENT).is_some_and(|sent| sent != version);
        Ok(Some(Self { username: value("username")?, password: value("password")?.into(), version, is_rotated }))
    }

    /// Without this, a Secret that changes between a first password and its note would pass for the one that was sent.
    pub async fn note_as_due(cx: &Context, host: &mut Host) -> Result<(), Report> {
        if host.annotation(SENT).is_none() { note(cx, host, NONE_YET).await } else { Ok(()) }
    }

    pub async fn note_as_sent(&mut self, cx: &Context, host: &mut Host) -> Result<(), Report> {
        note(cx, host, &self.version).await?;
        self.is_rotated = false;
        Ok(())
    }
}

async fn note(cx: &Context, host: &mut Host, version: &str) -> Result<(), Report> {
    let patch = json!({"metadata": {"annotations": {SENT: version}}});
    cx.objects.edit(host, |host| (host.annotation(SENT) != Some(version)).then(|| patch.clone())).await?;
    Ok(())
}
