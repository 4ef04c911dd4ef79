"""Does to an empty database what the bootstrap of controller-0 and the System's controller do."""

from __future__ import annotations

from ipaddress import ip_network

from tsconfig import tsconfig

from stx_api import Api, Record

# Each network that every system has, with the name and the range of its pool.
BUILT_IN = {
    "mgmt": ("management", "192.168.204.0/24"),
    "pxeboot": ("pxeboot", "169.254.202.0/24"),
    "oam": ("oam", "10.10.10.0/24"),
    "cluster-host": ("cluster-host-subnet", "192.168.206.0/24"),
}
UNITS = ["floating", "controller0", "controller1"]


def set_platform_conf(blueprint: Record) -> None:
    tsconfig.system_mode = blueprint["mode"]
    tsconfig.system_type = "All-in-one" if blueprint["is_all_in_one"] else "Standard"
    tsconfig.subfunctions = ["controller", "worker"] if blueprint["is_all_in_one"] else ["controller"]


def add_system(api: Api, blueprint: Record) -> None:
    capabilities = {"vswitch_type": blueprint["vswitch_type"], "shared_services": "[]", "region_config": False}
    system = api.conductor._create_default_system()
    api.db.isystem_update(system.uuid, {"system_type": tsconfig.system_type, "capabilities": capabilities})

    own = {it["kind"]: (it["name"], f"100.64.{at}.0/24") for at, it in enumerate(blueprint["networks"])}
    for kind, (name, cidr) in {**BUILT_IN, **own}.items():
        pool = add_pool(api, name, cidr, UNITS[:1] if blueprint["mode"] == "simplex" else UNITS)
        api.must("POST", "networks", {"name": kind, "type": kind, "dynamic": kind != "oam", "pool_uuid": pool})
    for it in blueprint["address_pools"]:
        add_pool(api, it["name"], f"{it['network']}/{it['prefix']}", [])


def add_pool(api: Api, name: str, cidr: str, units: list[str]) -> str:
    network = ip_network(cidr)
    pool = {"name": name, "network": str(network[0]), "prefix": network.prefixlen, "order": "sequential"}
    pool |= {f"{unit}_address": str(network[at]) for at, unit in enumerate(units, 2)}
    return str(api.must("POST", "addrpools", {**pool, "ranges": [[str(network[2]), str(network[-2])]]})["uuid"])


def add_first_controller(api: Api, root: str) -> None:
    host = {"hostname": "controller-0", "personality": "controller", "mgmt_mac": "00:00:00:00:00:00"}
    host |= {"administrative": "locked", "operational": "disabled", "availability": "offline"}
    host |= {"invprovision": "provisioning", "rootfs_device": root, "boot_device": root, "console": "ttyS0,115200"}
    uuid = api.must("POST", "ihosts", host)["uuid"]
    loopback = {"ifname": "lo", "iftype": "virtual", "ifclass": "platform", "imac": host["mgmt_mac"], "imtu": 1500}
    interface = api.must("POST", "iinterfaces", {**loopback, "ihost_uuid": uuid})["uuid"]
    for kind in ["mgmt", "cluster-host"]:
        network = api.db.network_get_by_type(kind).uuid
        api.must("POST", "interface_networks", {"interface_uuid": interface, "network_uuid": network})


def add_system_objects(api: Api, blueprint: Record) -> None:
    for it in blueprint["data_networks"]:
        tunnel = {"multicast_group": "239.0.2.1", "port_num": 4789, "ttl": 1} if it["kind"] == "vxlan" else {}
        api.must("POST", "datanetworks", {"name": it["name"], "network_type": it["kind"], "mtu": it["mtu"], **tunnel})
    instances = {
        name: api.must("POST", "ptp_instances", {"name": name, "service": "ptp4l"})["uuid"]
        for name in blueprint["ptp_instances"]
    }
    for it in blueprint["ptp_interfaces"]:
        api.must("POST", "ptp_interfaces", {"name": it["name"], "ptp_instance_uuid": instances[it["instance"]]})
    if backend := blueprint["backend"]:
        capabilities = {"replication": str(backend["replication"]), "min_replication": "1"}
        capabilities |= {"deployment_model": "open"} if backend["kind"] == "ceph-rook" else {}
        body = {"backend": backend["kind"], "confirmed": True, "capabilities": capabilities}
        uuid = api.must("POST", f"storage_{backend['kind'].replace('-', '_')}", body)["uuid"]
        api.db.storage_backend_update(uuid, {"state": "configured", "task": None})
