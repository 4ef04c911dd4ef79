//! Runs the Host controller in a cluster: each pass, its events and metrics, and when the next is due.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use kube::api::ApiResource;
use parking_lot::Mutex;

use super::api::{AddressPool, Host, HostProfile, PlatformNetwork, System};
use super::context::{self, Context, Settings};
use super::host;
use super::report::{Again, Report, Verdict};
use crate::engine::Action;
use crate::operator::runner::{self, Drift, ReconcileContext, Warnings, kind};
use crate::operator::{Error, Runtime};

/// How often the config file is looked at. The kubelet takes longer than this to update a mounted ConfigMap.
const CONFIG_POLL: Duration = Duration::from_secs(20);

/// Options of the Host controller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Serve only this namespace.
    pub namespace: Option<String>,
    /// PEM certificates to trust in place of the system's.
    pub ca_certs: Option<String>,
    /// How often a host with nothing to do is compared with its profile.
    pub sync_period: Duration,
    /// The pause between two rounds of drift detection. Without it, there is none.
    pub drift_interval: Option<Duration>,
    /// How many Hosts are worked on at once.
    pub concurrency: u16,
    /// A file of switches in upstream's format. It may be missing, and a change to it needs no restart.
    pub config_file: Option<PathBuf>,
    /// What each wait is divided by.
    pub(crate) speed: u32,
}

impl Default for Options {
    /// All namespaces, and no config file.
    fn default() -> Self {
        let Settings { config_file, ca, sync_period, .. } = Settings::default();
        Self {
            namespace: None,
            ca_certs: ca,
            sync_period,
            drift_interval: None,
            concurrency: 10,
            config_file,
            speed: 1,
        }
    }
}

/// Runs the Host controller until the runtime is shut down. Only the leader should run this.
///
/// Dropping the future stops all work at once, which is what a lost lease calls for.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), Error> {
    let Options { namespace, ca_certs, sync_period, drift_interval, concurrency, config_file, speed } = options;
    let local_keystone = Some("controller:5000/v3".into());
    let settings = Arc::new(Settings { config_file, ca: ca_certs, sync_period, local_keystone, ..Settings::default() });
    let config = Mutex::new(read_config(&settings));
    runner::run::<Worker>(
        runtime,
        "StarlingX",
        namespace,
        [Worker { settings, drift_interval, concurrency, speed, config }],
    )
    .await
}

struct Worker {
    settings: Arc<Settings>,
    drift_interval: Option<Duration>,
    concurrency: u16,
    speed: u32,
    /// The config file as it was last seen.
    config: Mutex<Option<Vec<u8>>>,
}

#[derive(Default)]
struct Memory {
    of_passes: Arc<context::Memory>,
    warnings: Warnings,
    last_report: Mutex<Option<(Verdict, String)>>,
}

impl runner::Controller for Worker {
    type Memory = Memory;

    fn kind(&self) -> ApiResource {
        kind::<Host>()
    }

    fn reads(&self) -> Vec<ApiResource> {
        vec![kind::<HostProfile>(), kind::<System>(), kind::<PlatformNetwork>(), kind::<AddressPool>()]
    }

    fn shown_fields(_kind: &str) -> &'static [&'static str] {
        &["/spec", "/status/id", "/status/reconciled", "/status/deploymentScope"]
    }

    fn concurrency(&self) -> u16 {
        self.concurrency
    }

    fn span(context: &ReconcileContext) -> tracing::Span {
        let (namespace, object) = (&context.key.namespace, &context.key.name);
        tracing::info_span!("starlingx", controller = context.controller(), namespace, object)
    }

    /// Each pass reads the file, but a Host that a switch has stopped has no next pass.
    async fn resync_trigger(&self) {
        loop {
            tokio::time::sleep(CONFIG_POLL / self.speed).await;
            let now = read_config(&self.settings);
            if swap(&self.config, now.clone()) != now {
                return tracing::info!("the config file has changed");
            }
        }
    }

    async fn run(&self, context: &ReconcileContext, memory: &Memory) -> Option<Duration> {
        let (objects, connector) = (context.objects.clone(), context.runtime.connector.clone());
        let cx = Context::new(objects, connector, self.settings.clone(), memory.of_passes.clone());
        let report = host::run(&cx, &context.key.namespace, &context.key.name).await;
        publish(context, memory, &cx, &report).await;
        let delay =
            delay(context, report.again, self.speed).map(|delay| delay.min(context.resync(self.settings.sync_period)));
        record(context, &report, delay);
        delay
    }

    fn drift_interval(&self) -> Option<Duration> {
        self.drift_interval
    }

    async fn drift(&self, context: &ReconcileContext, memory: &Memory) -> Option<Drift> {
        let is_idle = |(verdict, _): &(Verdict, String)| matches!(verdict, Verdict::InSync | Verdict::Stopped);
        memory.last_report.lock().as_ref().filter(|report| is_idle(report))?;
        let cx = Context::new(
            context.objects.clone(),
            context.runtime.connector.clone(),
            self.settings.clone(),
            Arc::default(),
        );
        Some(match host::preview(&cx, &context.key.namespace, &context.key.name, false).await {
            Ok(preview) => Drift::of(preview.steps().map(|step| &step.change), &preview.blockers()),
            Err(report) => Drift::Unknown(report.message),
        })
    }
}

fn read_config(settings: &Settings) -> Option<Vec<u8>> {
    std::fs::read(settings.config_file.as_ref()?).ok()
}

fn swap<T>(slot: &Mutex<T>, new: T) -> T {
    std::mem::replace(&mut *slot.lock(), new)
}

fn delay(context: &ReconcileContext, again: Again, speed: u32) -> Option<Duration> {
    let delay = match again {
        Again::Backoff => return Some(context.after_failure(None)),
        Again::After(delay) => Some(delay / speed),
        Again::OnChange => None,
    };
    context.reset_backoff();
    delay
}

/// In the log and the metrics.
fn record(context: &ReconcileContext, Report { verdict, message, .. }: &Report, delay: Option<Duration>) {
    let again_in = delay.map(tracing::field::debug);
    match verdict {
        Verdict::InSync | Verdict::Gone => {
            context.count("succeeded");
            tracing::debug!(again_in, "reconciled");
        }
        Verdict::Waiting | Verdict::Stopped => {
            context.count("waiting");
            tracing::info!(reason = message, again_in, "not finished");
        }
        Verdict::Invalid | Verdict::Refused | Verdict::Failed => {
            context.count("failed");
            context.count_error(&format!("{verdict:?}"));
            tracing::error!(error = message, again_in, "failed");
        }
    }
}

async fn publish(context: &ReconcileContext, memory: &Memory, cx: &Context, Report { verdict, message, .. }: &Report) {
    let (events, changes) = (context.events(cx.uid.get()), cx.journal.applied());
    for change in &changes {
        tracing::info!(change = change.title(), "changed");
        events.normal(reason(change.action), &change.title()).await;
    }
    memory.warnings.publish_new(&cx.journal, &events).await;
    let now = (*verdict, message.clone());
    let is_news = match swap(&memory.last_report, Some(now.clone())) {
        Some(last) => last != now,
        // After a restart, a Host that needs nothing was in sync before.
        None => *verdict != Verdict::InSync || !changes.is_empty(),
    };
    // Without a UID, the Host was not there to be read.
    if !is_news || message.is_empty() || (*verdict == Verdict::Gone && cx.uid.get().is_none()) {
        return;
    }
    match verdict {
        Verdict::Waiting => events.normal("Dependency", message).await,
        Verdict::InSync | Verdict::Gone => events.normal(&format!("{verdict:?}"), message).await,
        Verdict::Stopped | Verdict::Invalid | Verdict::Refused | Verdict::Failed => {
            events.warning(&format!("{verdict:?}"), message).await;
        }
    }
}

/// Upstream's.
fn reason(action: Action) -> &'static str {
    match action {
        Action::Create => "Created",
        Action::Update | Action::Replace | Action::Import => "Updated",
        Action::Delete => "Deleted",
    }
}
