//! Each layout's whole life: create, reconcile, restore and delete.

use serde_json::{Value, json};

use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::neighbours::without_revisions;
use crate::support::shoot::{Shoot, WORKERS, assert_no_private_key, public_key};

/// One module for each layout, with the roles that it needs and the program that runs it on Terraform.
macro_rules! layouts {
    ($($layout:ident $roles:expr, $program:literal;)*) => {$(
        mod $layout {
            async fn live(program: Option<&str>) {
                let cloud = super::TestCloud::start().await;
                let tenant = cloud.project(&$roles).await;
                let mut life = super::Life::new(&tenant, program);
                super::$layout(&tenant, &mut life).await;
                life.finish().await;
            }

            #[tokio::test]
            async fn on_flow() {
                live(None).await;
            }

            #[tokio::test]
            #[ignore = "needs tofu, terraform and the provider; run by make test"]
            async fn with_terraform() {
                live(Some($program)).await;
            }
        }
    )*};
}

layouts! {
    own_router_and_network [], "terraform";
    given_router [], "tofu";
    given_network [], "terraform";
    given_router_and_network [], "tofu";
    snat_off ["gateway"], "terraform";
    snat_on ["gateway"], "tofu";
    floating_subnet_by_glob ["gateway"], "terraform";
    floating_subnet_by_negated_expression ["gateway"], "tofu";
    floating_subnet_from_the_profile ["gateway"], "terraform";
    name_servers_and_the_old_spelling [], "tofu";
    subnet_pool [], "terraform";
    dual_stack_by_ranges [], "tofu";
    dual_stack_from_a_pool_in_a_given_network [], "terraform";
    share_network [], "tofu";
    no_ssh_key [], "terraform";
}

struct Life {
    tenant: Tenant,
    shoot: Shoot,
    /// The project before the shoot was made.
    found: Value,
}

impl Life {
    fn new(tenant: &Tenant, program: Option<&str>) -> Self {
        let mut shoot = Shoot::new(tenant);
        program.into_iter().for_each(|program| shoot.use_terraform(program));
        Self { tenant: tenant.clone(), shoot, found: Value::Null }
    }

    /// Returns the project's contents once the shoot exists.
    async fn create(&mut self) -> Value {
        self.found = self.tenant.snapshot().await;
        assert!(self.shoot.planned(&[]).await.contains(&"create subnet".into()));
        assert_eq!(self.tenant.snapshot().await, self.found, "the plan wrote");
        self.shoot.reconcile().await;
        self.check_router_addresses().await;
        self.tenant.snapshot().await
    }

    async fn check_router_addresses(&self) {
        let router = self.tenant.show("router", &self.shoot.router_id()).await;
        let fixed = router["external_gateway_info"]["external_fixed_ips"].as_array().unwrap();
        let mut addresses: Vec<_> = fixed.iter().map(|fixed| text(&fixed["ip_address"])).collect();
        addresses.sort_by_key(|address| address.contains(':'));
        let ranges: Vec<_> =
            addresses.iter().map(|ip| format!("{ip}/{}", if ip.contains(':') { 128 } else { 32 })).collect();
        let expected = json!({"id": router["id"], "ip": addresses[0], "externalFixedIP": addresses});
        assert_eq!((&self.shoot.networks()["router"], &self.shoot.status["egressCIDRs"]), (&expected, &json!(ranges)));
    }

    async fn finish(mut self) {
        let (made, status) = (self.tenant.snapshot().await, self.shoot.status.clone());
        assert_eq!(self.shoot.planned(&[]).await, [""; 0]);
        self.shoot.reconcile().await.wrote_nothing();
        assert_eq!(self.shoot.status["state"], status["state"]);
        self.shoot.restore().await.wrote_nothing();
        for field in ["providerStatus", "egressCIDRs", "networking"] {
            assert_eq!(self.shoot.status[field], status[field]);
        }
        assert_eq!(self.tenant.snapshot().await, made);
        let deletion = self.shoot.delete().await;
        assert!(!deletion.messages().contains("warning"), "{}", deletion.messages());
        assert_eq!(without_revisions(self.tenant.snapshot().await), without_revisions(self.found));
    }

    fn configure(&mut self, networks: Value) {
        json_patch::merge(&mut self.shoot.config["networks"], &networks);
    }

    fn make_dual_stack(&mut self, ipv6: Value) {
        self.shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
        self.configure(json!({"ipv6": ipv6}));
    }

    async fn subnet(&self, index: usize) -> Value {
        self.tenant.show("subnet", text(&self.shoot.networks()["subnets"][index]["id"])).await
    }
}

fn rules(made: &Value) -> Vec<String> {
    let line = |rule: &Value| {
        let remote = if rule["remote_group_id"].is_string() { "group" } else { "all" };
        let match_on = ["direction", "ethertype", "protocol", "port_range_min", "port_range_max"].map(|key| &rule[key]);
        let words = match_on.iter().filter(|value| !value.is_null()).map(|value| value.to_string().replace('"', ""));
        words.chain([remote.into()]).collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> =
        made["security_groups"][0]["security_group_rules"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn gateway(made: &Value) -> &Value {
    &made["routers"][0]["external_gateway_info"]
}

async fn own_router_and_network(tenant: &Tenant, life: &mut Life) {
    let made = life.create().await;
    assert_eq!(tenant.census().await, "keypairs=1 networks=1 ports=1 routers=1 security_groups=1 subnets=1");
    let (name, first) = (&life.shoot.name, |kind: &str| &made[kind][0]);
    for kind in ["networks", "subnets", "routers", "security_groups"] {
        assert_eq!(&first(kind)["name"], name);
        assert!(text(&first(kind)["description"]).ends_with("[rootstock:gardener/shoot--test--one]"));
    }
    assert_eq!((&first("subnets")["cidr"], &first("ports")["status"]), (&json!(WORKERS), &json!("ACTIVE")));
    assert_eq!(first("keypairs")["public_key"], public_key(1));
    let ingress = ["ingress IPv4 group", "ingress IPv4 tcp 30000 32767 all", "ingress IPv4 udp 30000 32767 all"];
    assert_eq!(rules(&made), [&["egress IPv4 all", "egress IPv6 all"][..], &ingress].concat());
    let expected = json!({
        "apiVersion": "openstack.provider.extensions.gardener.cloud/v1alpha1",
        "kind": "InfrastructureStatus",
        "networks": {
            "id": first("networks")["id"],
            "name": name,
            "floatingPool": {"id": gateway(&made)["network_id"], "name": "public"},
            "router": life.shoot.networks()["router"],
            "subnets": [{"purpose": "nodes", "id": first("subnets")["id"]}],
        },
        "node": {"keyName": name},
        "securityGroups": [{"purpose": "nodes", "id": first("security_groups")["id"], "name": name}],
    });
    assert_eq!(life.shoot.status["providerStatus"], expected);
    assert_eq!(life.shoot.status["egressCIDRs"].as_array().unwrap().len(), 2);
    let networking = json!({"nodes": ["10.250.0.0/16"], "pods": ["100.96.0.0/11"], "services": ["100.64.0.0/13"]});
    assert_eq!(life.shoot.status["networking"], networking);
}

async fn given_router(tenant: &Tenant, life: &mut Life) {
    let router = tenant.make_router("theirs").await;
    life.configure(json!({"router": {"id": router}}));
    // It would be refused, were it sent: this user may not set SNAT.
    life.shoot.profile["useSNAT"] = false.into();
    let made = life.create().await;
    assert_eq!((life.shoot.router_id(), &made["ports"][0]["device_id"]), (router.clone(), &json!(router)));
    assert_eq!(without_revisions(made)["routers"], without_revisions(life.found.clone())["routers"]);
}

async fn given_network(tenant: &Tenant, life: &mut Life) {
    let network = tenant.make("network", json!({"name": "theirs"})).await;
    tenant
        .make("subnet", json!({"name": "theirs", "network_id": network, "ip_version": 4, "cidr": "10.9.0.0/24"}))
        .await;
    life.configure(json!({"id": network}));
    life.create().await;
    assert_eq!((life.shoot.network_id(), &life.shoot.networks()["name"]), (network.clone(), &json!("theirs")));
    assert_eq!(life.subnet(0).await["network_id"], network);
}

/// Both bear the shoot's own name, which must not make them the shoot's.
async fn given_router_and_network(tenant: &Tenant, life: &mut Life) {
    let router = tenant.make_router(&life.shoot.name).await;
    let network = tenant.make("network", json!({"name": life.shoot.name})).await;
    life.configure(json!({"id": network, "router": {"id": router}}));
    life.create().await;
    assert_eq!((life.shoot.router_id(), life.shoot.network_id()), (router, network));
}

async fn snat_off(_: &Tenant, life: &mut Life) {
    life.shoot.profile["useSNAT"] = false.into();
    assert_eq!(gateway(&life.create().await)["enable_snat"], false);
}

async fn snat_on(_: &Tenant, life: &mut Life) {
    life.shoot.profile["useSNAT"] = true.into();
    assert_eq!(gateway(&life.create().await)["enable_snat"], true);
}

async fn create_with_gateway_on(tenant: &Tenant, life: &mut Life, subnet: &str) {
    let made = life.create().await;
    let fixed = gateway(&made)["external_fixed_ips"].as_array().unwrap();
    let subnets: Vec<_> = fixed.iter().map(|fixed| text(&fixed["subnet_id"])).collect();
    assert_eq!(subnets, [tenant.id_of("subnet", subnet).await]);
}

fn pool_with_default(tenant: &Tenant, subnet: &str) -> Value {
    json!({"floatingPools": [{"name": "pub*", "region": tenant.region, "defaultFloatingSubnet": subnet}]})
}

async fn floating_subnet_by_glob(tenant: &Tenant, life: &mut Life) {
    life.shoot.config["floatingPoolSubnetName"] = "*-b".into();
    life.shoot.profile["constraints"] = pool_with_default(tenant, "public-v4-a");
    create_with_gateway_on(tenant, life, "public-v4-b").await;
}

async fn floating_subnet_by_negated_expression(tenant: &Tenant, life: &mut Life) {
    life.shoot.config["floatingPoolSubnetName"] = "!~.*-(a|c)".into();
    create_with_gateway_on(tenant, life, "public-v4-b").await;
}

async fn floating_subnet_from_the_profile(tenant: &Tenant, life: &mut Life) {
    life.shoot.profile["constraints"] = pool_with_default(tenant, "public-v4-[a]");
    create_with_gateway_on(tenant, life, "public-v4-a").await;
    // It counts only when the router is made.
    life.shoot.profile["constraints"] = pool_with_default(tenant, "matches-nothing");
}

async fn name_servers_and_the_old_spelling(_: &Tenant, life: &mut Life) {
    life.shoot.profile["dnsServers"] = json!(["192.0.2.9", "2001:db8::53", "192.0.2.1"]);
    life.configure(json!({"workers": null, "worker": "10.250.32.0/24"}));
    life.create().await;
    let subnet = life.subnet(0).await;
    assert_eq!(
        (&subnet["dns_nameservers"], &subnet["cidr"]),
        (&json!(["192.0.2.9", "192.0.2.1"]), &json!("10.250.32.0/24"))
    );
}

async fn subnet_pool(tenant: &Tenant, life: &mut Life) {
    let pool = tenant.make("subnetpool", json!({"name": "pool", "prefixes": ["10.77.0.0/16"]})).await;
    life.configure(json!({"workers": null, "subnetPool": {"id": pool, "prefixLength": 22}}));
    life.shoot.networking["nodes"] = Value::Null;
    life.create().await;
    assert_eq!(life.shoot.networks()["subnets"][0]["cidr"], "10.77.0.0/22");
    assert_eq!(life.shoot.status["networking"]["nodes"], json!(["10.77.0.0/22"]));
    // As gardenlet then does. The range must not be listed twice.
    life.shoot.networking["nodes"] = "10.77.0.0/22".into();
}

async fn dual_stack_by_ranges(_: &Tenant, life: &mut Life) {
    life.make_dual_stack(json!({"nodeCIDR": "fd00:1::/64", "podCIDR": "fd00:2::/64", "serviceCIDR": "fd00:3::/64"}));
    life.shoot.profile["dnsServers"] = json!(["192.0.2.1", "2001:db8::53"]);
    let made = life.create().await;
    let purposes: Vec<_> =
        life.shoot.networks()["subnets"].as_array().unwrap().iter().map(|it| text(&it["purpose"])).collect();
    assert_eq!(purposes, ["nodes", "nodes-ipv6", "pods", "services"]);
    for (index, ending, mode) in
        [(1, "-ipv6", json!("slaac")), (2, "-ipv6-pod", Value::Null), (3, "-ipv6-svc", Value::Null)]
    {
        let subnet = life.subnet(index).await;
        assert_eq!(subnet["name"], format!("{}{ending}", life.shoot.name));
        assert_eq!((&subnet["ipv6_ra_mode"], &subnet["ipv6_address_mode"]), (&mode, &mode));
        assert_eq!(subnet["dns_nameservers"], json!(["2001:db8::53"]));
    }
    assert_eq!(made["ports"].as_array().unwrap().len(), 2);
    assert_eq!(rules(&made).iter().filter(|rule| rule.starts_with("ingress IPv6")).count(), 3);
    let networking = json!({
        "nodes": ["10.250.0.0/16", "fd00:1::/64"],
        "pods": ["100.96.0.0/11", "fd00:2::/64"],
        "services": ["100.64.0.0/13", "fd00:3::/112"],
    });
    assert_eq!(life.shoot.status["networking"], networking);
}

async fn dual_stack_from_a_pool_in_a_given_network(tenant: &Tenant, life: &mut Life) {
    life.configure(json!({"id": tenant.make("network", json!({"name": "theirs"})).await}));
    life.make_dual_stack(json!({"subnetPoolID": tenant.id_of("subnetpool", "shared-v6").await}));
    life.create().await;
    let networking = life.shoot.status["networking"].clone();
    assert_eq!(networking["nodes"][1], life.subnet(1).await["cidr"]);
    assert_eq!(networking["pods"][1], life.subnet(2).await["cidr"]);
    assert_eq!(networking["services"][1], text(&life.subnet(3).await["cidr"]).replace("/64", "/112"));
}

async fn share_network(_: &Tenant, life: &mut Life) {
    life.configure(json!({"shareNetwork": {"enabled": true}}));
    let made = life.create().await;
    let found = &made["share_networks"][0];
    assert_eq!(life.shoot.networks()["shareNetwork"], json!({"id": found["id"], "name": life.shoot.name}));
    assert_eq!(found["neutron_subnet_id"], life.shoot.subnet_id());
    assert_eq!(found["neutron_net_id"], life.shoot.network_id());
}

async fn no_ssh_key(_: &Tenant, life: &mut Life) {
    life.shoot.public_key = None;
    let made = life.create().await;
    assert_eq!(life.shoot.status["providerStatus"]["node"]["keyName"], made["keypairs"][0]["name"]);
    assert!(text(&made["keypairs"][0]["public_key"]).ends_with("rootstock-no-ssh-access"));
    let state = format!("{}{}", life.shoot.status, life.shoot.tfstate());
    assert_no_private_key(&state);
}
