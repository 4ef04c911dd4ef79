//! Random profiles that are valid for the machines of `world`.

use fastrand::Rng;
use serde_json::{Value, json};

const MTUS: [i64; 3] = [1500, 4000, 9000];

pub struct Draw<'a> {
    rng: &'a mut Rng,
    personality: &'a str,
    is_worker: bool,
    /// Few, so that one profile's names are often another's for something else.
    names: Vec<String>,
    networks: Vec<Vec<&'static str>>,
    data_networks: Vec<&'static str>,
    pools: Vec<&'static str>,
    subnets: Vec<u8>,
    vids: Vec<u16>,
    profile: Value,
}

pub fn profile(rng: &mut Rng, personality: &str, is_worker: bool) -> Value {
    let mut networks =
        if rng.bool() { vec![vec!["mgmt", "cluster-host"]] } else { vec![vec!["mgmt"], vec!["cluster-host"]] };
    networks.extend([vec!["backup"]].into_iter().chain((personality == "controller").then(|| vec!["oam"])));
    let mut draw = Draw {
        names: shuffled(rng, ["mgmt0".into()].into_iter().chain((0..24).map(|at| format!("net{at}")))),
        networks: shuffled(rng, networks),
        data_networks: shuffled(rng, ["tagged0", "tagged1", "flat0", "tunnel0"]),
        pools: shuffled(rng, ["pool4", "pool6"]),
        subnets: shuffled(rng, 1..5),
        vids: shuffled(rng, 10..16),
        profile: json!({"personality": personality, "interfaces": {}}),
        personality,
        is_worker,
        rng,
    };
    draw.attributes();
    draw.processors_and_memory();
    draw.interfaces();
    draw.storage();
    draw.profile
}

fn shuffled<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    rng.shuffle(&mut items);
    items
}

fn push(list: &mut Value, item: Value) {
    *list = list.as_array().into_iter().flatten().cloned().chain([item]).collect();
}

impl Draw<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    /// Null half of the time.
    fn maybe<T: Copy + Into<Value>>(&mut self, items: &[T]) -> Value {
        if self.rng.bool() { self.pick(items).into() } else { Value::Null }
    }

    fn some_of(&mut self, items: &[&str]) -> Value {
        if self.rng.bool() { items.iter().filter(|_| self.rng.bool()).copied().collect() } else { Value::Null }
    }

    fn attributes(&mut self) {
        for (field, values) in [
            ("console", &["tty0", "ttyS1,9600"][..]),
            ("location", &["rack 1", "new \"rack\", 2"]),
            ("installOutput", &["text", "graphical"]),
            ("clockSynchronization", &["ntp", "ptp"]),
            ("appArmor", &["enabled", "disabled"]),
            ("hwSettle", &["0", "15"]),
            ("rootDevice", &["/dev/sda", "/dev/disk/by-path/slot-0"]),
        ] {
            self.profile[field] = self.maybe(values);
        }
        self.profile["ptpInstances"] = self.some_of(&["clock0", "clock1"]);
        for key in ["zone", "sriovdp-isrdma", "a.example/b_uuid"] {
            if self.rng.bool() {
                self.profile["labels"][key] = self.pick(&["enabled", "new one"]).into();
            }
        }
        if self.rng.bool() {
            let (kind, address) = (self.pick(&["bmc", "ipmi", "redfish"]), self.pick(&["192.0.2.1", "192.0.2.2"]));
            let secret = self.pick(&["bmc-a", "bmc-b"]);
            self.profile["boardManagement"] =
                json!({"type": kind, "address": address, "credentials": {"password": {"secret": secret}}});
        }
        if self.is_worker {
            self.profile["kernel"] = self.maybe(&["standard", "lowlatency"]);
            self.profile["maxCPUMhzConfigured"] = self.maybe(&["2500", "2800"]);
            self.profile["subfunctions"] = json!([self.personality, "worker"]);
        }
    }

    fn processors_and_memory(&mut self) {
        let size = self.pick(&[("2MB", 2048), ("1GB", 8)]);
        for node in 0..2 {
            if self.is_worker && self.rng.bool() {
                let counts = [
                    ("platform", self.rng.u8(1 - node..3)),
                    ("shared", self.rng.u8(..2)),
                    ("application-isolated", self.rng.u8(..3)),
                ];
                let functions: Value =
                    counts.iter().map(|(function, count)| json!({"function": function, "count": count})).collect();
                push(&mut self.profile["processors"], json!({"node": node, "functions": functions}));
            }
            let mut functions = Vec::new();
            if self.personality != "storage" && self.rng.bool() {
                functions.push(
                    json!({"function": "platform", "pageSize": "4KB", "pageCount": self.pick(&[3_000_000, 4_096_000])}),
                );
            }
            if self.is_worker && self.rng.bool() {
                functions.push(json!({"function": "vm", "pageSize": size.0, "pageCount": size.1 * self.rng.u32(..3)}));
            }
            push(&mut self.profile["memory"], json!({"node": node, "functions": functions}));
        }
    }

    fn interfaces(&mut self) {
        let mut ports = shuffled(self.rng, (0..6).map(|at| format!("eth{at}")));
        while let Some(port) = ports.pop() {
            let (mtu, class) = (self.pick(&MTUS), self.class(&["platform", "data"]));
            match self.rng.u8(..8) {
                0 => {}
                1..=3 => {
                    let others = ports.split_off(ports.len().saturating_sub(self.rng.usize(..3)));
                    self.bond([port].into_iter().chain(others).collect(), class, mtu);
                }
                _ => {
                    let class = self.class(&[
                        "platform",
                        "platform",
                        "data",
                        "data",
                        "pci-sriov",
                        "pci-sriov",
                        "pci-passthrough",
                        "none",
                    ]);
                    let name = self.port(&port, class, mtu);
                    self.vlans(&name, class, mtu);
                }
            }
        }
    }

    fn class(&mut self, classes: &[&'static str]) -> &'static str {
        Some(self.pick(classes)).filter(|class| self.is_worker || *class != "data").unwrap_or("platform")
    }

    fn lower_mtu(&mut self, most: i64) -> i64 {
        self.pick(&MTUS).min(most)
    }

    fn port(&mut self, port: &str, class: &'static str, mtu: i64) -> String {
        let name = if self.one_in(4) { port.into() } else { self.names.pop().unwrap() };
        let mut own = self.common(&name, class, mtu, "ethernet");
        own["port"] = json!({"name": port});
        if class == "pci-sriov" {
            (own["vfCount"], own["vfDriver"]) = (self.pick(&[8, 16]).into(), self.maybe(&["netdevice", "vfio"]));
            for _ in 0..self.rng.u8(..3) {
                let (upper, mtu) = (self.names.pop().unwrap(), self.lower_mtu(mtu));
                let is_vf = !self.one_in(3);
                let class = if is_vf { "pci-sriov" } else { self.class(&["platform", "data"]) };
                let mut it = self.common(&upper, class, mtu, "vf");
                it["lower"] = name.clone().into();
                match is_vf {
                    true => json_patch::merge(
                        &mut it,
                        &json!({"vfCount": self.pick(&[2, 3]), "vfDriver": self.maybe(&["vfio"]), "maxTxRate": self.maybe(&[0, 100])}),
                    ),
                    false => it["port"] = json!({"name": "dummy"}),
                }
                push(&mut self.profile["interfaces"][if is_vf { "vf" } else { "ethernet" }], it);
            }
        }
        push(&mut self.profile["interfaces"]["ethernet"], own);
        name
    }

    fn bond(&mut self, ports: Vec<String>, class: &'static str, mtu: i64) {
        let member = |port: String| match self.rng.u8(..6) {
            0 => self.port(&port, "pci-sriov", mtu),
            1 | 2 => self.port(&port, "none", mtu),
            // The defaults call this one `mgmt0`.
            _ if port == "eth0" => self.port(&port, "none", mtu),
            _ => port,
        };
        let (members, name): (Vec<_>, _) = (ports.into_iter().map(member).collect(), self.names.pop().unwrap());
        let mut own = self.common(&name, class, mtu, "bond");
        let is_management = own["platformNetworks"][0] == "mgmt";
        let mode = self.pick(&["active_standby", "802.3ad", "balanced"][..if is_management { 2 } else { 3 }]);
        (own["members"], own["mode"]) = (members.into(), mode.into());
        match (mode, class) {
            ("active_standby", "platform") => own["primaryReselect"] = self.maybe(&["always", "better"]),
            ("active_standby", _) => {}
            (_, "platform") => own["transmitHashPolicy"] = self.pick(&["layer2", "layer2+3"]).into(),
            _ => own["transmitHashPolicy"] = "layer2".into(),
        }
        push(&mut self.profile["interfaces"]["bond"], own);
        self.vlans(&name, class, mtu);
    }

    fn vlans(&mut self, lower: &str, lowers_class: &'static str, most: i64) {
        for _ in 0..self.rng.u8(..3) {
            let Some(vid) = self.vids.pop() else { return };
            let class = if matches!(lowers_class, "platform" | "data") {
                lowers_class
            } else {
                self.class(&["platform", "data"])
            };
            let (name, mtu) = (self.names.pop().unwrap(), self.lower_mtu(most));
            let mut own = self.common(&name, class, mtu, "vlan");
            (own["lower"], own["vid"]) = (lower.into(), vid.into());
            push(&mut self.profile["interfaces"]["vlan"], own);
        }
    }

    fn common(&mut self, name: &str, class: &str, mtu: i64, list: &str) -> Value {
        let mut own = json!({"name": name, "class": class, "mtu": mtu, "platformNetworks": [], "dataNetworks": []});
        own["ptpInterfaces"] = self.some_of(&["wire0", "wire1"]);
        let fits = |it: &mut &str| list != "vlan" || !it.starts_with("tagged");
        match class {
            "platform" if !self.one_in(4) && !self.networks.is_empty() => {
                own["platformNetworks"] = self.networks.pop().into()
            }
            "platform" => {
                (own["maxTxRate"], own["maxRxRate"]) = (self.maybe(&[0, 500]), self.maybe(&[0, 700]));
                own["ptpRole"] = if list == "bond" { Value::Null } else { self.maybe(&["master", "none"]) };
                self.address(name);
            }
            "data" if self.one_in(3) => own["platformNetworks"] = self.pools.pop().into_iter().collect(),
            "data" => self.address(name),
            _ => {}
        }
        if !matches!(class, "platform" | "none") && self.rng.bool() {
            own["dataNetworks"] = self.data_networks.pop_if(fits).into_iter().collect();
        }
        own
    }

    fn address(&mut self, interface: &str) {
        while let Some(net) = self.subnets.pop_if(|_| self.rng.bool()) {
            let (own, far, prefix) = if net % 2 == 0 {
                (format!("10.9.{net}."), format!("10.{net}.0.0"), 24)
            } else {
                (format!("fd09:{net}::"), format!("fd0a:{net}::"), 64)
            };
            let address = format!("{own}{}", self.rng.u8(5..7));
            push(&mut self.profile["addresses"], json!({"interface": interface, "address": address, "prefix": prefix}));
            if self.rng.bool() {
                let (gateway, metric) = (format!("{own}{}", self.rng.u8(1..3)), self.maybe(&[1, 5]));
                let route = json!({"interface": interface, "subnet": far, "prefix": prefix, "gateway": gateway, "metric": metric});
                push(&mut self.profile["routes"], route);
            }
        }
    }

    fn disk(&mut self, at: u8) -> String {
        if self.rng.bool() { format!("/dev/sd{}", (b'a' + at) as char) } else { format!("/dev/disk/by-path/slot-{at}") }
    }

    fn storage(&mut self) {
        let mut free = shuffled(self.rng, 1..4);
        if self.personality != "worker" {
            let journals: Vec<_> = (4..6).filter(|_| self.rng.bool()).collect();
            let mut osds: Vec<_> =
                journals.iter().map(|at| json!({"function": "journal", "path": self.disk(*at)})).collect();
            for at in free.split_off(self.rng.usize(1..3)) {
                let holder = (!journals.is_empty() && self.rng.bool()).then(|| self.pick(&journals));
                let journal = holder.map(|at| json!({"location": self.disk(at), "size": self.rng.u8(1..3)}));
                osds.push(json!({"function": "osd", "path": self.disk(at), "journal": journal}));
            }
            self.profile["storage"]["osds"] = osds.into();
        }
        if self.is_worker && self.one_in(3) {
            let mut volumes: Vec<_> = (0..self.rng.u8(1..3))
                .map(|_| json!({"type": "partition", "path": self.disk(0), "size": self.pick(&[10, 20])}))
                .collect();
            volumes.extend(self.one_in(3).then(|| json!({"type": "disk", "path": self.disk(free[0])})));
            push(
                &mut self.profile["storage"]["volumeGroups"],
                json!({"name": "nova-local", "physicalVolumes": volumes}),
            );
        } else if self.is_worker && self.one_in(4) {
            push(&mut self.profile["storage"]["filesystems"], json!({"name": "instances", "size": 10}));
        }
        if self.personality == "controller" && self.one_in(3) {
            push(&mut self.profile["storage"]["filesystems"], json!({"name": "image-conversion", "size": 5}));
        }
    }
}
