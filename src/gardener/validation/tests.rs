use serde_json::{Value, json};

use super::*;

fn check(config: Value, networking: Value, running: bool) -> Validated {
    let spec = json!({"type": "openstack", "region": "r", "secretRef": {}, "providerConfig": config});
    let infra = serde_json::from_value(json!({"metadata": {"namespace": "s"}, "spec": spec})).unwrap();
    let profile =
        json!({"dnsServers": ["2001:db8::53", "192.0.2.53"], "constraints": {"floatingPools": [{"name": "p"}]}});
    let spec =
        json!({"cloudProfile": {"spec": {"providerConfig": profile}}, "shoot": {"spec": {"networking": networking}}});
    let cluster = serde_json::from_value(json!({"metadata": {}, "spec": spec})).unwrap();
    validate("s", &infra, Some(&cluster), None, running)
}

fn errors(networks: Value, networking: Value) -> String {
    let errors = check(json!({"floatingPoolName": "p", "networks": networks}), networking, false).errors;
    errors.to_string().replace("spec.providerConfig.", "")
}

#[test]
fn every_problem_is_reported_once_with_its_path() {
    let networks = json!({"wokers": "10.0.0.1/24", "router": {"id": 1234}, "shareNetwork": true, "zones": []});
    let config =
        json!({"kind": "Config", "floatingpoolName": "p", "floatingPoolSubnetName": "~(", "networks": networks});
    insta::assert_snapshot!(check(config, json!({}), false).errors, @r#"
    9 problems:
      spec.providerConfig.floatingpoolName: unknown field; did you mean "floatingPoolName"?
      spec.providerConfig.kind: must be "InfrastructureConfig"
      spec.providerConfig.networks.wokers: unknown field; did you mean "workers"?
      spec.providerConfig.networks.zones: unknown field; the choices are ["worker", "workers", "subnetPool", "id", "router", "shareNetwork", "ipv6"]
      spec.providerConfig.networks.shareNetwork: must be an object, not a boolean
      spec.providerConfig.networks.router.id: must be a string, not a number
      spec.providerConfig.floatingPoolSubnetName: is not a regular expression: error: unclosed group
      spec.providerConfig.floatingPoolSubnetName: cannot be set with networks.router, whose gateway exists already
      spec.providerConfig.networks.workers: 10.0.0.1/24 has host bits set; did you mean 10.0.0.0/24?
    "#);
}

#[test]
fn each_rule_refuses_a_new_shoot() {
    let (none, dual) = (json!({}), json!({"ipFamilies": ["IPv4", "IPv6"]}));
    let workers = "10.0.0.0/24";
    let v6 = |pods| json!({"workers": workers, "ipv6": {"nodeCIDR": "fd00:1::/64", "podCIDR": pods, "serviceCIDR": "fd00:3::/64"}});
    for (networks, shoot, expected) in [
        (json!({}), &none, "networks.workers: is required"),
        (json!({"worker": "fd00::/64"}), &none, "networks.worker: \"fd00::/64\" is not an IPv4 CIDR"),
        (json!({"workers": workers}), &json!({"nodes": "10.0.0.0/25"}), "networks.workers: 10.0.0.0/24 is not inside"),
        (
            json!({"workers": workers, "subnetPool": {"id": "a", "prefixLength": 24}}),
            &none,
            "networks.subnetPool: cannot",
        ),
        (json!({"subnetPool": {"prefixLength": 24}}), &none, "networks.subnetPool.id: is required"),
        (json!({"subnetPool": {"id": "a", "prefixLength": 33}}), &none, "networks.subnetPool.prefixLength: must"),
        (json!({"workers": workers, "id": "net"}), &none, "networks.id: \"net\" is not a UUID"),
        (json!({"workers": workers, "router": {}}), &none, "networks.router.id: \"\" is not a UUID"),
        (json!({"workers": workers}), &dual, "networks.ipv6: is required"),
        (json!({"workers": workers, "ipv6": {}}), &dual, "networks.ipv6: needs subnetPoolID"),
        (v6(""), &dual, "networks.ipv6.podCIDR: is required"),
        (v6("fd00:1::/48"), &dual, "networks.ipv6.podCIDR: fd00:1::/48 overlaps nodeCIDR"),
        (v6("10.1.0.0/16"), &dual, "networks.ipv6.podCIDR: \"10.1.0.0/16\" is not an IPv6 CIDR"),
        (json!({"workers": workers}), &json!({"ipFamilies": ["IPv6"]}), "shoot.spec.networking.ipFamilies: IPv6 alone"),
    ] {
        let found = errors(networks, shoot.clone());
        assert!(found.starts_with(expected), "{found:?} should start with {expected:?}");
    }
}

#[test]
fn running_infrastructure_fails_only_where_upstream_would() {
    let config = json!({"floatingPoolName": "[old]", "networks": {"workers": "10.0.0.1/24", "router": {"id": "r"}}});
    let Validated { errors, warnings, .. } = check(config, json!({}), true);
    assert_eq!((errors.into_iter().count(), warnings.into_iter().count()), (0, 4));
    let misspelt = json!({"floatingPoolName": "p", "networks": {"wokers": "10.0.0.0/24"}});
    assert!(check(misspelt, json!({}), true).errors.covers("spec.providerConfig.networks.wokers"));
}

#[test]
fn the_profiles_pools_only_warn() {
    let found = check(json!({"floatingPoolName": "q", "networks": {"workers": "10.0.0.0/24"}}), json!({}), false);
    assert!(found.errors.is_empty());
    assert!(found.warnings.to_string().contains("not among the CloudProfile's pools"));
}

#[test]
fn a_missing_config_is_one_problem() {
    assert_eq!(check(Value::Null, json!({}), false).errors.to_string(), "spec.providerConfig: is required");
}

#[test]
fn newer_and_more_exact_fields_win() {
    let ipv6 =
        json!({"subnetPoolID": "a", "nodeCIDR": "fd00:1::/64", "podCIDR": "fd00:2::/64", "serviceCIDR": "fd00:3::/64"});
    let config =
        json!({"floatingPoolName": "p", "networks": {"worker": "10.1.0.0/24", "workers": "10.0.0.0/24", "ipv6": ipv6}});
    let found = check(config, json!({"nodes": "10.0.0.0/16", "ipFamilies": ["IPv6", "IPv4"]}), false);
    assert_eq!(found.errors, Problems::default());
    let shown = |subnet: &DesiredSubnet| {
        format!("{} {:?} {:?}", subnet.spec.name, subnet.range, subnet.spec.dns_servers.clone().unwrap())
    };
    insta::assert_snapshot!(found.desired.subnets.iter().map(shown).collect::<Vec<_>>().join("\n"), @r"
    s Some(Cidr(10.0.0.0/24)) [192.0.2.53]
    s-ipv6 Some(Cidr(fd00:1::/64)) [2001:db8::53]
    s-ipv6-pod Some(Cidr(fd00:2::/64)) [2001:db8::53]
    s-ipv6-svc Some(Cidr(fd00:3::/64)) [2001:db8::53]
    ");
}
