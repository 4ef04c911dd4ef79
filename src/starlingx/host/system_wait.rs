//! Whether upstream's System controller has got far enough for a host's first changes.

use std::time::Duration;

use k8s_openapi::jiff::Timestamp;

use crate::operator::objects::{Object, Objects};
use crate::starlingx::api::{self, Host, items};
use crate::starlingx::report::Report;
use crate::starlingx::sysinv::System;
use crate::starlingx::wait::Wait;

/// Upstream puts it on the Hosts that exist when the System's first settings have been applied.
const NOTIFIED: &str = "deployment-manager/notifications";
/// A Host that was made after that moment is never told.
const MAX_WAIT_FOR_NOTICE: Duration = Duration::from_secs(600);

pub async fn wait(objects: &Objects, host: &Host, system: &System) -> Result<Option<Wait>, Report> {
    let is_under_way = |it: &api::System| it.status.as_ref().is_none_or(|it| it.reconciled != Some(true));
    let Some(object) = objects.list_if_served::<api::System>(host.home()).await?.into_iter().find(is_under_way) else {
        return Ok(None);
    };
    let backends = object.spec.storage.as_ref().map(|it| items(&it.backends)).unwrap_or_default();
    let backend = backends.iter().find(|it| it.r#type.starts_with("ceph") && system.backend(&it.r#type).is_none());
    let vswitch = object.spec.vswitch_type.as_ref().filter(|kind| **kind != system.info.vswitch_type);
    let what = (backend.map(|it| format!("the backend {}", it.r#type)))
        .or(vswitch.map(|kind| format!("the vswitch type {kind}")))
        .or((!has_first_settings(&object, host)).then(|| format!("the System {:?}", object.own_name())));
    Ok(what.map(Wait::SystemSetting))
}

/// A System with file systems is not reconciled until the controllers are unlocked, so that cannot be waited for.
fn has_first_settings(object: &api::System, host: &Host) -> bool {
    let needs_hosts = object.spec.storage.as_ref().is_some_and(|it| !items(&it.filesystems).is_empty());
    let has_begun = object.status.as_ref().is_some_and(|status| status.id.is_some());
    let is_old =
        host.metadata.creation_timestamp.as_ref().is_some_and(|it| it.0 + MAX_WAIT_FOR_NOTICE < Timestamp::now());
    host.annotation(NOTIFIED).is_some() || (needs_hosts && has_begun && is_old)
}
