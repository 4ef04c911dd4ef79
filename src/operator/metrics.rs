//! Prometheus metrics. Apart from those in `troubles`, no label holds a name, so their number does not grow with the seed.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::troubles::Troubles;
use crate::engine::Outcome;
use crate::openstack::Exchange;

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    operations: Family<Labels, Counter>,
    operation_seconds: Family<Labels, Histogram>,
    errors: Family<Labels, Counter>,
    task_seconds: Family<Labels, Histogram>,
    requests: Family<Labels, Counter>,
    request_seconds: Family<Labels, Histogram>,
    drift: Family<Labels, Gauge>,
    pub troubles: Troubles,
    pub leader: Gauge,
    pub held_back: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let seconds =
            || -> Family<_, _> { Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.025, 3.0, 10))) };
        let mut all = Self {
            registry: Registry::with_prefix("rootstock"),
            operations: Family::default(),
            operation_seconds: seconds(),
            errors: Family::default(),
            task_seconds: seconds(),
            requests: Family::default(),
            request_seconds: seconds(),
            drift: Family::default(),
            troubles: Troubles::default(),
            leader: Gauge::default(),
            held_back: Gauge::default(),
        };
        let registry = &mut all.registry;
        registry.register("operations", "Finished runs of an operation", all.operations.clone());
        registry.register("operation_duration_seconds", "Time of one run", all.operation_seconds.clone());
        registry.register("errors", "Failed runs by error code", all.errors.clone());
        registry.register("task_duration_seconds", "Time of one task of a run", all.task_seconds.clone());
        registry.register("cloud_requests", "Requests to the cloud, retries included", all.requests.clone());
        registry.register("cloud_request_duration_seconds", "Time of one request", all.request_seconds.clone());
        registry.register("drift_objects", "Objects by the last drift check's verdict", all.drift.clone());
        registry.register("held_back", "Whether upstream's controller is seen at work", all.held_back.clone());
        registry.register("leader", "Whether this replica runs the controllers", all.leader.clone());
        registry.register_collector(Box::new(all.troubles.clone()));
        all
    }

    pub fn operation(&self, controller: &str, operation: &str, result: &str, elapsed: Duration) {
        let mut labels = vec![("controller", controller.into()), ("operation", operation.into())];
        self.operation_seconds.get_or_create(&labels).observe(elapsed.as_secs_f64());
        labels.push(("result", result.into()));
        self.operations.get_or_create(&labels).inc();
    }

    pub fn error(&self, controller: &str, code: &str) {
        self.errors.get_or_create(&vec![("controller", controller.into()), ("code", code.into())]).inc();
    }

    pub fn drift(&self, controller: &str, verdict: &str, count: i64) {
        self.drift.get_or_create(&vec![("controller", controller.into()), ("verdict", verdict.into())]).set(count);
    }

    pub fn task(&self, task: &str, outcome: Outcome, elapsed: Duration) {
        let labels = vec![("task", task.into()), ("outcome", outcome.name().into())];
        self.task_seconds.get_or_create(&labels).observe(elapsed.as_secs_f64());
    }

    pub fn request(&self, exchange: &Exchange<'_>) {
        let mut labels = vec![("service", exchange.service.name().into()), ("method", exchange.method.into())];
        self.request_seconds.get_or_create(&labels).observe(exchange.elapsed.as_secs_f64());
        labels.push(("status", exchange.status.map_or_else(|| "none".into(), |status| status.to_string())));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn encode(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
