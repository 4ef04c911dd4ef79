//! The rules that upstream has in webhooks, each refusing and allowing.

use kube::api::PatchParams;
use serde_json::json;

use super::bench::{
    ALLOWED, Bench, CLUSTER, CLUSTER_TEMPLATE, Expected, MACHINE, MACHINE_TEMPLATE, SERVER, Side, fields, object, spec,
};

const FROZEN: Expected = Some("cannot change");
const NO_FLOATING_IP: &str = "disableAPIServerFloatingIP: true";
const BASTION: &str = "bastion: {spec: {flavor: a, image: {id: ID1}}}";
const BALANCER: &str = "apiServerLoadBalancer: {}";
const SUBNET: &str = "managedSubnets: [{cidr: 10.0.0.0/24}]";
const ENDPOINT: &str = "controlPlaneEndpoint: {host: a, port: 1}";
const PAIRS: &str = "ports: [{allowedAddressPairs: [{ipAddress: a}]}]";
const IDENTITY: &str = "identityRef: {type: ClusterIdentity, name: b, cloudName: b}";

/// One list of each type, since each type is compared in its own way.
const RICH_MACHINE: &str = "tags: [a, b], serverMetadata: [{key: a, value: a}], rootVolume: {sizeGiB: 1}, \
    ports: [{valueSpecs: [{name: a, key: a, value: a}], tags: [a]}, {}], securityGroups: [{filter: {tags: [a]}}]";
const RICH_CLUSTER: &str = "tags: [a, b], apiServerLoadBalancer: {additionalPorts: [1, 2], subnets: [{id: ID1}]}, \
    managedSubnets: [{cidr: a, allocationPools: [{start: a, end: b}]}], subnets: [{id: ID1}], network: {id: ID2}, \
    externalRouterIPs: [{subnet: {id: ID1}}], apiServerPort: 1, apiServerFixedIP: a, apiServerFloatingIP: a";

/// For a server and for a machine.
const CREATIONS: &[(&str, Expected)] = &[
    ("ports: [{}, {disablePortSecurity: true, securityGroups: [{id: ID1}]}]", Some("takes no security groups")),
    ("ports: [{disablePortSecurity: false, securityGroups: [{id: ID1}]}, {securityGroups: [{id: ID1}]}]", ALLOWED),
    ("ports: [{disablePortSecurity: true}, {disablePortSecurity: true, securityGroups: []}]", ALLOWED),
    (
        "rootVolume: {sizeGiB: 1}, additionalBlockDevices: [{name: root, sizeGiB: 1, storage: {type: Local}}]",
        Some("the name root is taken"),
    ),
    ("rootVolume: {sizeGiB: 1}, additionalBlockDevices: [{name: a, sizeGiB: 1, storage: {type: Local}}]", ALLOWED),
    ("additionalBlockDevices: [{name: root, sizeGiB: 1, storage: {type: Local}}]", ALLOWED),
];

/// For a server, a machine and a machine template: the fields before, and the change.
const SERVER_UPDATES: &[(&str, &str, Expected)] = &[
    ("", "flavor: b", FROZEN),
    ("", "image: {id: ID2}", FROZEN),
    ("", "trunk: true", FROZEN),
    ("", "rootVolume: {sizeGiB: 1}", FROZEN),
    ("rootVolume: {sizeGiB: 1}", "rootVolume: null", FROZEN),
    ("tags: [a]", "tags: [a, b]", FROZEN),
    ("tags: [a]", "tags: null", FROZEN),
    ("", "serverMetadata: [{key: a, value: a}]", FROZEN),
    ("ports: [{fixedIPs: [{ipAddress: a}]}]", "ports: [{fixedIPs: [{ipAddress: b}]}]", FROZEN),
    ("trunk: false, tags: [], serverMetadata: []", "trunk: null, tags: null, serverMetadata: null", ALLOWED),
];

const OTHER_UPDATES: &[(&str, &str, &str, Expected)] = &[
    (SERVER, "", IDENTITY, ALLOWED),
    (SERVER, "ports: [{}]", PAIRS, ALLOWED),
    (MACHINE_TEMPLATE, "ports: [{}]", PAIRS, ALLOWED),
    (MACHINE_TEMPLATE, "ports: [{trunk: true}]", PAIRS, FROZEN),
    (MACHINE_TEMPLATE, "", PAIRS, FROZEN),
    (MACHINE, "ports: [{}]", PAIRS, FROZEN),
    (CLUSTER, "", "primarySubnet: {id: ID1}", ALLOWED),
    (CLUSTER, NO_FLOATING_IP, "disableExternalNetwork: true", FROZEN),
    (CLUSTER, "", "disablePortSecurity: true", FROZEN),
    (CLUSTER, "", "disablePortSecurity: false", ALLOWED),
    (SERVER, "", "identityRef: {region: a}", Some("region cannot")),
    (SERVER, RICH_MACHINE, IDENTITY, ALLOWED),
    (MACHINE, "", IDENTITY, ALLOWED),
    (MACHINE, RICH_MACHINE, "providerID: a", ALLOWED),
    (MACHINE, "providerID: ''", "providerID: a", ALLOWED),
    (MACHINE, "tags: [a, b]", "tags: [b, a]", ALLOWED),
    (MACHINE, IDENTITY, "identityRef: {name: c}", ALLOWED),
    (MACHINE, "", "providerID: a", ALLOWED),
    (MACHINE, "providerID: a", IDENTITY, ALLOWED),
    (MACHINE, "providerID: a", "providerID: b", ALLOWED),
    (MACHINE, "providerID: a", "providerID: null", ALLOWED),
    (MACHINE_TEMPLATE, "", IDENTITY, FROZEN),
    (CLUSTER_TEMPLATE, "", IDENTITY, FROZEN),
    (CLUSTER_TEMPLATE, "", BASTION, FROZEN),
    (CLUSTER_TEMPLATE, "tags: []", "tags: null", ALLOWED),
];

const CLUSTER_UPDATES: &[(&str, &str, Expected)] = &[
    ("", "tags: [a]", FROZEN),
    ("", "networkMTU: 1400", FROZEN),
    ("", NO_FLOATING_IP, FROZEN),
    ("router: {id: ID1}", "router: {id: ID2}", FROZEN),
    ("externalNetwork: {id: ID1}", "externalNetwork: null", FROZEN),
    ("", IDENTITY, ALLOWED),
    ("", "controlPlaneAvailabilityZones: [a], controlPlaneOmitAvailabilityZone: true", ALLOWED),
    ("", BASTION, ALLOWED),
    (BASTION, "bastion: {spec: {flavor: b}}", ALLOWED),
    (BASTION, "bastion: {enabled: false}", ALLOWED),
    (BASTION, "bastion: null", Some("while it is enabled")),
    ("bastion: {enabled: false}", "bastion: null", ALLOWED),
    ("", "managedSecurityGroups: {}", ALLOWED),
    ("managedSecurityGroups: {}", "managedSecurityGroups: {allowAllInClusterTraffic: true}", ALLOWED),
    ("managedSecurityGroups: {}", "managedSecurityGroups: null", Some("cannot be removed")),
    (SUBNET, "managedSubnets: [{cidr: 10.0.0.0/24, dnsNameservers: [192.0.2.1]}]", ALLOWED),
    (SUBNET, "managedSubnets: [{cidr: 10.0.1.0/24}]", Some("only dnsNameservers")),
    (
        SUBNET,
        "managedSubnets: [{cidr: 10.0.0.0/24, allocationPools: [{start: a, end: b}]}]",
        Some("only dnsNameservers"),
    ),
    (SUBNET, "managedSubnets: []", Some("only dnsNameservers")),
    ("", SUBNET, Some("only dnsNameservers")),
    (BALANCER, "apiServerLoadBalancer: {allowedCIDRs: [192.0.2.0/24], monitor: {delay: 1}}", ALLOWED),
    (BALANCER, "apiServerLoadBalancer: {additionalPorts: [1]}", FROZEN),
    (BALANCER, "apiServerLoadBalancer: {enabled: false}", FROZEN),
    (BALANCER, "apiServerLoadBalancer: null", Some("cannot be added or removed")),
    ("", BALANCER, Some("cannot be added or removed")),
    ("", ENDPOINT, ALLOWED),
    (RICH_CLUSTER, ENDPOINT, ALLOWED),
    ("controlPlaneEndpoint: {host: '', port: 2}", ENDPOINT, ALLOWED),
    ("controlPlaneEndpoint: {host: a}", ENDPOINT, ALLOWED),
    ("controlPlaneEndpoint: {host: b}", ENDPOINT, FROZEN),
    (ENDPOINT, IDENTITY, ALLOWED),
    (ENDPOINT, "controlPlaneEndpoint: {host: b}", FROZEN),
    (ENDPOINT, "controlPlaneEndpoint: {port: 2}", FROZEN),
    (ENDPOINT, "controlPlaneEndpoint: null", FROZEN),
    (NO_FLOATING_IP, "apiServerFixedIP: 10.0.0.1, apiServerPort: 1", ALLOWED),
    ("", "apiServerFixedIP: 10.0.0.1", FROZEN),
    ("", "apiServerPort: 1", FROZEN),
    ("disableAPIServerFloatingIP: true, apiServerFixedIP: 10.0.0.1", "apiServerFixedIP: 10.0.0.2", FROZEN),
    ("disableAPIServerFloatingIP: true, apiServerPort: 1", "apiServerPort: 2", FROZEN),
    // With no status there is nothing to pin to.
    ("", "apiServerFloatingIP: 192.0.2.1", Some("can only be set")),
    (BY_NAME, "network: {filter: null, id: ID1}", Some("can only change")),
    (BY_NAME, "subnets: [{id: ID2}, {id: ID3}]", Some("can only change")),
];

const BY_NAME: &str = "network: {filter: {name: net}}, subnets: [{filter: {name: two}}, {filter: {name: three}}]";
const STATUS: &str = "apiServerLoadBalancer: {id: a, name: a, ip: 192.0.2.1, internalIP: 10.0.0.1}, \
    network: {id: ID1, name: net, subnets: [{id: ID3, name: three, cidr: a}, {id: ID2, name: two, cidr: a}]}";

/// For a cluster that has `STATUS`.
const PINS: &[(&str, &str, Expected)] = &[
    ("", "apiServerFloatingIP: 192.0.2.1", ALLOWED),
    ("", "apiServerFloatingIP: 192.0.2.2", Some("can only be set")),
    ("apiServerFloatingIP: 192.0.2.1", "apiServerFloatingIP: null", Some("can only be set")),
    (BY_NAME, "network: {filter: null, id: ID1}", ALLOWED),
    (BY_NAME, "network: {filter: null, id: ID2}", Some("can only change")),
    (BY_NAME, "network: {filter: {name: other}}", Some("can only change")),
    ("", "network: {id: ID1}", Some("can only change")),
    (BY_NAME, "subnets: [{id: ID2}, {id: ID3}]", ALLOWED),
    (BY_NAME, "subnets: [{filter: {name: two}}, {id: ID3}]", ALLOWED),
    (BY_NAME, "network: {filter: null, id: ID1}, subnets: [{id: ID2}, {id: ID3}]", ALLOWED),
    (BY_NAME, "subnets: [{id: ID3}, {id: ID2}]", Some("can only change")),
    (BY_NAME, "subnets: [{id: ID2}, {id: ID1}]", Some("can only change")),
    (BY_NAME, "subnets: [{id: ID2}]", Some("can only change")),
    (BY_NAME, "subnets: null", Some("can only change")),
    ("subnets: [{filter: {name: two}}]", "subnets: [{id: ID2}]", Some("can only change")),
    ("network: {id: ID1}, subnets: [{id: ID2}]", "subnets: [{id: ID3}]", Some("can only change")),
];

pub async fn check(bench: &mut Bench) {
    creations(bench).await;
    remotes(bench).await;
    updates(bench).await;
    pins(bench).await;
    dry_runs(bench).await;
    whole_specs(bench).await;
}

async fn creations(bench: &mut Bench) {
    for kind in [SERVER, MACHINE] {
        for (fields, expected) in CREATIONS {
            bench.creation(Side::Ours, kind, fields, *expected).await;
        }
    }
    bench.creation(Side::Ours, MACHINE_TEMPLATE, "providerID: a", Some("cannot be set in a template")).await;
}

async fn remotes(bench: &mut Bench) {
    let rule = |list: &str, remotes: &str| {
        format!("managedSecurityGroups: {{{list}SecurityGroupRules: [{{name: a, direction: ingress, {remotes}}}]}}")
    };
    let remotes = ["remoteManagedGroups: [worker]", "remoteGroupID: a", "remoteIPPrefix: 10.0.0.0/8"];
    for (index, one) in remotes.iter().enumerate() {
        let two = format!("{one}, {}", remotes[(index + 1) % 3]);
        bench.creation(Side::Ours, CLUSTER, &rule("allNodes", one), ALLOWED).await;
        bench.creation(Side::Ours, CLUSTER, &rule("allNodes", &two), Some("takes only one of")).await;
        bench.creation(Side::Ours, CLUSTER, &rule("workerNodes", &two), ALLOWED).await;
        bench.update(Side::Ours, CLUSTER, "", &rule("allNodes", &two), ALLOWED).await;
    }
}

async fn updates(bench: &mut Bench) {
    for kind in [SERVER, MACHINE, MACHINE_TEMPLATE] {
        for (before, change, expected) in SERVER_UPDATES {
            bench.update(Side::Ours, kind, before, change, *expected).await;
        }
    }
    for (kind, before, change, expected) in OTHER_UPDATES {
        bench.update(Side::Ours, kind, before, change, *expected).await;
    }
    for (before, change, expected) in CLUSTER_UPDATES {
        bench.update(Side::Ours, CLUSTER, before, change, *expected).await;
    }
}

async fn pins(bench: &mut Bench) {
    for (before, change, expected) in PINS {
        let [old, new] = [(); 2].map(|()| bench.subject(Side::Ours, CLUSTER));
        for subject in [&old, &new] {
            subject.create(&object(CLUSTER, before)).await.unwrap();
            subject.set_status(&fields(STATUS)).await.unwrap();
        }
        let (case, change) = (format!("pinning {before} to {change}"), spec(CLUSTER, change));
        bench.judge(&case, &old.patch(&change).await, *expected);
        bench.update_in_v1beta2(&new, &change, &case, *expected).await;
    }
}

async fn dry_runs(bench: &mut Bench) {
    for (kind, is_exempt) in
        [(SERVER, true), (MACHINE_TEMPLATE, true), (MACHINE, false), (CLUSTER, false), (CLUSTER_TEMPLATE, false)]
    {
        let subject = bench.subject(Side::Ours, kind);
        subject.create(&object(kind, "")).await.unwrap();
        for (dry_run, is_annotated) in [(true, true), (true, false), (false, true)] {
            let mut change = spec(kind, "tags: [a]");
            let annotation = if is_annotated { "topology.cluster.x-k8s.io/dry-run" } else { "other" };
            change["metadata"] = json!({"annotations": {annotation: ""}});
            let verdict = subject.patch_with(&change, &PatchParams { dry_run, ..Default::default() }).await;
            let expected = if is_exempt && dry_run && is_annotated { ALLOWED } else { FROZEN };
            bench.judge(&format!("{kind}, dry run {dry_run}, annotated {is_annotated}"), &verdict, expected);
        }
    }
}

/// Metadata stays writable with a spec and without one, and taking the spec away is no way round the rules.
async fn whole_specs(bench: &mut Bench) {
    for kind in [SERVER, MACHINE, MACHINE_TEMPLATE, CLUSTER, CLUSTER_TEMPLATE] {
        for (before, change) in [(object(kind, ""), json!({"spec": null})), (json!({}), object(kind, ""))] {
            let (subject, case) = (bench.subject(Side::Ours, kind), format!("{kind} {before}"));
            subject.create(&before).await.unwrap();
            bench.judge(&case, &subject.patch(&json!({"metadata": {"labels": {"a": "a"}}})).await, ALLOWED);
            bench.judge(&case, &subject.patch(&change).await, Some("cannot be added or removed"));
        }
    }
}
