//! The second version on a real API server, through the chart's certificate and the real webhook.

use serde_json::{Value, json};

use super::bench::{ALLOWED, Bench, CLUSTER, MACHINE, MACHINE_TEMPLATE, Side, fields, object};

pub async fn check(bench: &mut Bench) {
    let (old, spec) = (bench.subject(Side::Ours, CLUSTER), "apiServerLoadBalancer: {}, disablePortSecurity: true");
    old.create(&object(CLUSTER, spec)).await.unwrap();
    let condition = "type: Ready, status: 'False', severity: Error, lastTransitionTime: '2026-01-01T00:00:00Z'";
    let status = format!("failureReason: a, failureDomains: {{az1: {{}}}}, conditions: [{{{condition}}}]");
    let stored = old.set_status(&fields(&status)).await.unwrap();

    // Core writes in v1beta2, and what only v1beta1 can say must outlast that.
    let seen = old.in_v1beta2().patch(&json!({"metadata": {"labels": {"a": "a"}}})).await.unwrap();
    assert_eq!(seen["spec"]["apiServer"], json!({"managedLoadBalancer": {"enabled": true}}));
    assert_eq!(seen["spec"]["managedNetwork"], json!({"enablePortSecurity": false}));
    assert_eq!(seen["status"]["failureDomains"], json!([{"name": "az1"}]));
    let now = old.patch(&json!({})).await.unwrap();
    let lasting =
        |it: &Value| json!([it["spec"], it["status"], it["metadata"]["generation"], it["metadata"]["annotations"]]);
    assert_eq!(lasting(&now), lasting(&stored));

    for (kind, spec, expected) in [
        (MACHINE, "flavor: {id: a}", ALLOWED),
        (MACHINE, "flavor: {id: a, filter: {name: a}}", Some("spec.flavor")),
        (MACHINE, "flavor: null", Some("spec.flavor: Required")),
        (MACHINE_TEMPLATE, "flavor: {filter: {}}", Some("flavor.filter")),
        (CLUSTER, "enableExternalNetwork: false", Some("apiServer.enableFloatingIP")),
        (CLUSTER, "enableExternalNetwork: false, apiServer: {enableFloatingIP: false}", ALLOWED),
    ] {
        let verdict = bench.subject(Side::Ours, kind).in_v1beta2().create(&object(kind, spec)).await;
        bench.judge(&format!("v1beta2: {kind} with {spec}"), &verdict, expected);
    }
}
