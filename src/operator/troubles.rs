//! The objects that need attention now, as metrics. These alone have labels that name an object, and a healthy
//! object has no series.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;

/// How long gardenlet waits for an operation.
pub const OVERDUE_AFTER: Duration = Duration::from_secs(10 * 60);

/// A namespace and a name.
type Object = (String, String);
type Gauges = Family<Vec<(&'static str, String)>, Gauge>;

#[derive(Debug, Default)]
pub struct Trouble {
    pub operation: String,
    /// The first failure that no success has followed.
    pub failing_since: Option<Timestamp>,
    pub codes: Vec<String>,
    pub deleting_since: Option<Timestamp>,
}

pub fn is_overdue(since: Timestamp, now: Timestamp) -> bool {
    now.duration_since(since).try_into().is_ok_and(|age: Duration| age > OVERDUE_AFTER)
}

impl Trouble {
    /// When the deletion was asked for, if it fails or is overdue.
    pub fn stuck_since(&self, now: Timestamp) -> Option<Timestamp> {
        self.deleting_since.filter(|since| self.failing_since.is_some() || is_overdue(*since, now))
    }
}

/// By controller. It is judged at each scrape, since a deletion becomes overdue with no change to its object.
#[derive(Debug, Clone, Default)]
pub struct Troubles(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    troubles: BTreeMap<String, BTreeMap<Object, Trouble>>,
    drifted: BTreeMap<String, Vec<Object>>,
}

impl Troubles {
    /// From now on the controller's counts are served, also while they are 0.
    pub fn count(&self, controller: &str) {
        self.0.lock().troubles.entry(controller.into()).or_default();
    }

    pub fn set(&self, controller: &str, namespace: &str, name: &str, trouble: Trouble) {
        let (mut state, object) = (self.0.lock(), (namespace.into(), name.into()));
        let all = state.troubles.entry(controller.into()).or_default();
        match trouble.failing_since.or(trouble.deleting_since) {
            Some(_) => all.insert(object, trouble),
            None => all.remove(&object),
        };
    }

    /// For an object that is gone, or no longer served.
    pub fn forget(&self, controller: &str, namespace: &str, name: &str) {
        let (mut state, object) = (self.0.lock(), (namespace.into(), name.into()));
        state.troubles.get_mut(controller).map(|all| all.remove(&object));
        state.drifted.get_mut(controller).into_iter().for_each(|all| all.retain(|drifted| *drifted != object));
    }

    pub fn set_drifted(&self, controller: &str, objects: Vec<Object>) {
        self.0.lock().drifted.insert(controller.into(), objects);
    }
}

impl Collector for Troubles {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (state, now) = (self.0.lock(), Timestamp::now());
        let [failing, stuck, failing_since, stuck_since, drifted] = std::array::from_fn(|_| Gauges::default());
        for (controller, troubles) in &state.troubles {
            let [failing, stuck] =
                [&failing, &stuck].map(|all| all.get_or_create_owned(&vec![label("controller", controller)]));
            for (object, trouble) in troubles {
                let code = if trouble.codes.is_empty() { "none".into() } else { trouble.codes.join(",") };
                let mut labels = naming(controller, object);
                labels.extend([label("operation", &trouble.operation), label("code", &code)]);
                let each = [
                    (trouble.failing_since, &failing, &failing_since),
                    (trouble.stuck_since(now), &stuck, &stuck_since),
                ];
                for (since, count, times) in each {
                    if let Some(since) = since {
                        count.inc();
                        times.get_or_create(&labels).set(since.as_second());
                    }
                }
            }
        }
        for (controller, objects) in &state.drifted {
            objects.iter().for_each(|object| _ = drifted.get_or_create(&naming(controller, object)).set(1));
        }
        for (name, help, gauges) in [
            ("objects_failing", "Objects whose last operation has failed.", failing),
            ("objects_stuck_in_deletion", "Objects whose deletion fails or is overdue.", stuck),
            ("object_failing_since_seconds", "Unix time of a failing object's first failure.", failing_since),
            ("object_stuck_in_deletion_since_seconds", "Unix time at which a stuck deletion began.", stuck_since),
            ("object_drifted", "1 for an object that had drifted at the last check.", drifted),
        ] {
            gauges.encode(encoder.encode_descriptor(name, help, None, gauges.metric_type())?)?;
        }
        Ok(())
    }
}

/// Prometheus keeps the label `namespace` for the pod's own.
fn naming(controller: &str, (namespace, name): &Object) -> Vec<(&'static str, String)> {
    vec![label("controller", controller), label("object_namespace", namespace), label("object_name", name)]
}

fn label(name: &'static str, value: &str) -> (&'static str, String) {
    (name, value.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operator::metrics::Metrics;

    fn series(metrics: &Metrics) -> Vec<String> {
        metrics.encode().lines().filter(|line| line.starts_with("rootstock_object")).map(Into::into).collect()
    }

    #[test]
    fn a_deletion_is_stuck_once_it_is_overdue_and_only_trouble_is_named() {
        let (metrics, deleting) =
            (Metrics::new(), |since| Trouble { deleting_since: Some(since), ..Trouble::default() });
        let odd = Trouble { operation: "a\"\n".into(), ..deleting(Timestamp::from_second(60).unwrap()) };
        metrics.troubles.set("c", "old", "x", odd);
        metrics.troubles.set("c", "fresh", "x", deleting(Timestamp::now()));
        metrics.troubles.set("c", "healthy", "x", Trouble::default());
        assert_eq!(
            series(&metrics),
            [
                r#"rootstock_objects_failing{controller="c"} 0"#,
                r#"rootstock_objects_stuck_in_deletion{controller="c"} 1"#,
                r#"rootstock_object_stuck_in_deletion_since_seconds{controller="c",object_namespace="old",object_name="x",operation="a\"\n",code="none"} 60"#,
            ]
        );
        metrics.troubles.set_drifted("c", vec![("old".into(), "x".into())]);
        metrics.troubles.forget("c", "old", "x");
        assert_eq!(series(&metrics)[1..], [r#"rootstock_objects_stuck_in_deletion{controller="c"} 0"#]);
    }
}
