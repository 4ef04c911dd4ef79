//! Signs that upstream's controller is reconciling one of our kinds in the seed.
//!
//! The two share no lock, so both would create a new shoot's resources.

use std::time::Duration;

use k8s_openapi::api::core::v1::{Container, Pod};
use k8s_openapi::jiff::Timestamp;
use kube::api::{ListParams, ObjectMeta};
use kube::{Api, Client, ResourceExt};

use super::seed::has_ended;
use super::upstream_version::Version;
use crate::operator::requests::{self, with_retry};

/// The label of upstream's pods, and the name under which it writes.
const UPSTREAM: &str = "gardener-extension-provider-openstack";
/// How long a status write of upstream's counts. While it works on an object, it writes more often.
pub const QUIET_TIME: Duration = Duration::from_secs(120);

/// What upstream's pods show.
#[derive(Clone)]
pub struct Upstream {
    /// Says why, if one may have the kind's controller on for a class that we serve.
    pub conflict: Option<String>,
    /// The oldest that runs.
    pub version: Option<Version>,
}

impl Upstream {
    pub async fn of_seed(client: &Client, classes: &[String]) -> Result<Self, requests::Error> {
        Self::for_kind(client, "Infrastructure", classes).await
    }

    pub async fn for_kind(client: &Client, kind: &str, classes: &[String]) -> Result<Self, requests::Error> {
        let controller = kind.to_lowercase();
        let api = Api::<Pod>::all(client.clone());
        // From the server's cache: asking etcd would read every pod of the seed.
        let params = ListParams::default().labels(&format!("app.kubernetes.io/name={UPSTREAM}")).match_any();
        let pods = match with_retry(|| api.list(&params)).await {
            Err(error) if error.has_code(403) => {
                let conflict = "without the right to list pods, nothing shows that upstream's controller is off".into();
                return Ok(Self { conflict: Some(conflict), version: None });
            }
            result => result?,
        };
        let running = || {
            pods.iter()
                .filter(|pod| !has_ended(pod))
                .filter_map(|pod| Some((pod, pod.spec.as_ref()?.containers.first()?)))
        };
        let conflict = running().find(|(_, container)| serves(container, &controller, classes)).map(|(pod, _)| {
            let title = format!("{}/{}", pod.namespace().unwrap_or_default(), pod.name_any());
            format!("upstream's pod {title} reconciles {kind} too; run it with --disable-controllers={controller}")
        });
        let version = running().filter_map(|(_, container)| Version::of_image(container.image.as_ref()?)).min();
        Ok(Self { conflict, version })
    }
}

/// When upstream last wrote this object's status. This shows a controller that runs anywhere.
pub fn last_write(metadata: &ObjectMeta) -> Option<Timestamp> {
    let entries = metadata.managed_fields.iter().flatten();
    let upstreams =
        entries.filter(|it| it.manager.as_deref() == Some(UPSTREAM) && it.subresource.as_deref() == Some("status"));
    upstreams.filter_map(|entry| Some(entry.time.as_ref()?.0)).max()
}

/// Says why, if that write is recent.
pub fn recent_write(written: Option<Timestamp>) -> Option<String> {
    recent_write_to("Infrastructure", written)
}

pub fn recent_write_to(kind: &str, written: Option<Timestamp>) -> Option<String> {
    let article = if kind.starts_with('I') { "an" } else { "a" };
    let written = written.filter(|time| Timestamp::now().duration_since(*time).unsigned_abs() < QUIET_TIME)?;
    let quiet = humantime::format_duration(QUIET_TIME);
    Some(format!("upstream's controller wrote {article} {kind}'s status at {written}; it must be quiet for {quiet}"))
}

fn serves(container: &Container, controller: &str, classes: &[String]) -> bool {
    let words: Vec<_> =
        container.command.iter().chain(&container.args).flatten().flat_map(|word| word.split(['=', ','])).collect();
    let values = |flags: &[&str]| -> Vec<&str> {
        let after_flag = words.split(|word| flags.contains(word)).skip(1);
        after_flag
            .flat_map(|rest| rest.iter().take_while(|word| !word.starts_with('-')))
            .copied()
            .filter(|it| !it.is_empty())
            .collect()
    };
    let (enabled, served) = (values(&["--controllers"]), values(&["--extension-class", "--extension-classes"]));
    (enabled.is_empty() || enabled.contains(&controller))
        && !values(&["--disable-controllers"]).contains(&controller)
        && classes.iter().any(|class| served.contains(&class.as_str()) || (served.is_empty() && class == "shoot"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pods_flags_show_whether_it_serves_our_objects() {
        for (flags, expected) in [
            ("--disable-controllers= --infrastructure-max-concurrent-reconciles=5", true),
            ("--disable-controllers=worker --disable-webhooks=infrastructure", true),
            ("--controllers=heartbeat,infrastructure --extension-classes=seed,shoot", true),
            ("--disable-controllers=worker,infrastructure", false),
            ("--disable-controllers=worker --disable-controllers infrastructure", false),
            ("--controllers=backupbucket,dnsrecord", false),
            ("--extension-class=garden", false),
        ] {
            let container =
                Container { command: Some(flags.split(' ').map(Into::into).collect()), ..Container::default() };
            assert_eq!(serves(&container, "infrastructure", &["shoot".into()]), expected, "{flags}");
        }
    }
}
