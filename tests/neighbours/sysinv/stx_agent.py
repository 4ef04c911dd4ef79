"""Plays sysinv's agent: reports a machine's inventory, and what Puppet has done on it."""

from __future__ import annotations

from typing import Any

from sysinv.common import constants

from stx_api import Api, Record

GIB = 1024
FILE_SYSTEMS = {"backup": 25, "docker": 40, "kubelet": 10, "log": 8, "root": 20, "scratch": 16, "var": 20}


class Agent:
    def __init__(self, api: Api, host: Any, machine: Record) -> None:
        self.api, self.db, self.host, self.machine = api, api.db, host, machine

    def report(self, method: str, *arguments: Any) -> None:
        getattr(self.api.conductor, method)(self.api.context, self.host.uuid, *arguments)

    def report_inventory(self) -> None:
        if not self.db.inode_get_by_ihost(self.host.uuid):
            sockets = range(self.machine["sockets"])
            self.report_ports()
            self.report("inumas_update_by_ihost", [{"numa_node": node, "capabilities": {}} for node in sockets])
            self.report_processors()
            self.report("imemory_update_by_ihost", [self.memory(node) for node in sockets], False)
            self.report_disks()
        self.report("iplatform_update_by_ihost", {"action_state": constants.HAS_REINSTALLED})
        self.report("initial_inventory_completed")
        self.report_kernel()

    def report_ports(self) -> None:
        wanted = {it.imac: it.sriov_numvfs for it in self.db.iinterface_get_by_ihost(self.host.uuid) if not it.uses}
        ports = []
        for at, it in enumerate(self.machine["ports"]):
            mac = f"{self.machine['mac'][:9]}{at:02x}{self.machine['mac'][11:]}"
            count = wanted.get(mac) or 0
            port = {"pname": it["name"], "mac": mac, "pciaddr": f"0000:{at:02x}:00.0", "numa_node": 0, "mtu": 1500}
            port |= {"pclass": "Ethernet controller", "pvendor": "Intel", "pdevice": "E810", "driver": "ice"}
            port |= {"sriov_totalvfs": it["total_vfs"] or None, "sriov_numvfs": count, "sriov_vf_driver": None}
            port["sriov_vfs_pci_address"] = ",".join(f"0000:{at:02x}:{vf + 1:02x}.0" for vf in range(count))
            ports.append({**port, "sriov_vf_pdevice_id": None, "speed": 100_000, "dpdksupport": True})
        self.report("iport_update_by_ihost", ports)

    def report_processors(self) -> None:
        sockets, cores = range(self.machine["sockets"]), range(self.machine["cores"])
        threads = [(thread, node, core) for thread in (0, 1) for node in sockets for core in cores]
        common = {"cpu_family": "6", "cpu_model": "Xeon", "capabilities": {}}
        cpus = [{"cpu": at, "thread": it[0], "numa_node": it[1], "core": it[2]} for at, it in enumerate(threads)]
        self.report("icpus_update_by_ihost", [cpu | common for cpu in cpus])
        capabilities = {**self.db.ihost_get(self.host.uuid).capabilities, "is_max_cpu_configurable": "configurable"}
        limits = {"min_cpu_mhz_allowed": "800", "max_cpu_mhz_allowed": "3000", "capabilities": capabilities}
        self.db.ihost_update(self.host.uuid, {**limits, "serialid": self.machine["serial"]})

    def memory(self, node: int) -> Record:
        total = self.machine["memory_gib"] * GIB
        report = {"numa_node": node, "memtotal_mib": total, "memavail_mib": total, "node_memtotal_mib": total}
        if "worker" not in self.host.subfunctions:
            return {**report, "hugepages_configured": False}
        report |= {"hugepages_configured": True, "vswitch_hugepages_size_mib": GIB, "vm_hugepages_use_1G": True}
        report |= {"vm_hugepages_possible_2M": total // 2, "vm_hugepages_possible_1G": total // GIB}
        counts = ["vswitch_hugepages_nr", "vm_hugepages_nr_2M", "vm_hugepages_nr_1G"]
        return report | {name: 0 for count in counts for name in (count, count.replace("_nr", "_avail"))}

    def report_disks(self) -> None:
        disks, device = self.machine["disks"], self.host.rootfs_device or ""
        root = next((it for it in disks if device in (it["path"], it["node"], it["node"][5:])), disks[0])
        # The system's own partitions take 2 GiB, and a partition table 2 MiB.
        size, reports = root["gib"] * GIB // 2, []
        for at, it in enumerate(disks):
            disk = {"device_path": it["path"], "device_node": it["node"], "device_num": at, "serial_id": it["path"]}
            disk |= {"device_type": "SSD" if it["is_ssd"] else "HDD", "size_mib": it["gib"] * GIB, "rpm": "7200"}
            disk["available_mib"] = it["gib"] * GIB - (size + 2 * GIB if it is root else 2)
            reports.append({**disk, "capabilities": {"stor_function": "rootfs"} if it is root else {}})
        self.report("idisk_update_by_ihost", reports)
        self.add_platform_volume(root, size)
        names = [name for name in FILE_SYSTEMS if name != "backup" or self.host.personality == "controller"]
        systems = [{"name": name, "size": FILE_SYSTEMS[name], "logical_volume": f"{name}-lv"} for name in names]
        self.report("create_host_filesystems", systems)

    def add_platform_volume(self, root: Record, size: int) -> None:
        disk = next(it for it in self.db.idisk_get_by_ihost(self.host.uuid) if it.device_path == root["path"])
        path, node, owner = f"{root['path']}-part5", f"{root['node']}5", {"forihostid": self.host.id}
        partition: Record = {"device_path": path, "device_node": node, "idisk_id": disk.id, "idisk_uuid": disk.uuid}
        partition |= {"start_mib": 2 * GIB, "end_mib": 2 * GIB + size, "size_mib": size, "capabilities": {}}
        partition |= {
            "status": constants.PARTITION_IN_USE_STATUS,
            "type_guid": constants.USER_PARTITION_PHYSICAL_VOLUME,
        }
        uuid = self.db.partition_create(self.host.id, partition | owner).uuid
        group = {"lvm_vg_name": "cgts-vg", "vg_state": "provisioned", "lvm_vg_size": size << 20, "capabilities": {}}
        group |= {"lvm_vg_total_pe": size // 32, "lvm_vg_free_pe": (size - sum(FILE_SYSTEMS.values()) * GIB) // 32}
        volume: Record = {
            "lvm_vg_name": "cgts-vg",
            "pv_state": "provisioned",
            "pv_type": "partition",
            "lvm_pv_name": node,
        }
        volume |= {"disk_or_part_uuid": uuid, "disk_or_part_device_path": path, "disk_or_part_device_node": node}
        volume |= {"forilvgid": self.db.ilvg_create(self.host.id, group | owner).id, "lvm_pv_size": size << 20}
        self.db.partition_update(uuid, {"foripvid": self.db.ipv_create(self.host.id, volume | owner).id})

    def report_kernel(self) -> None:
        kernel = "lowlatency" if "lowlatency" in self.host.subfunctions else "standard"
        self.db.ihost_update(self.host.uuid, {"kernel_running": kernel})

    def report_runtime_changes(self) -> None:
        self.report("iplatform_update_by_ihost", {"availability": constants.AVAILABILITY_ONLINE})
        self.report_ports()
        done = {"kernel_config_status": "", "apparmor_config_status": "", "config_applied": self.host.config_target}
        self.db.ihost_update(self.host.uuid, {**done, "config_status": None})
        self.finish_storage(False)

    def report_reboot(self) -> None:
        self.report_kernel()
        self.finish_storage(True)
        for memory in self.db.imemory_get_by_ihost(self.host.uuid):
            pending = {name: memory[f"{name}_pending"] for name in ("vm_hugepages_nr_2M", "vm_hugepages_nr_1G")}
            counts = {name: count for name, count in pending.items() if count is not None}
            self.db.imemory_update(memory.uuid, counts | {f"{name}_pending": None for name in pending})

    def finish_storage(self, is_reboot: bool) -> None:
        uuid, db = self.host.uuid, self.db
        for it in db.partition_get_by_ihost(uuid):
            if it.status == constants.PARTITION_CREATE_IN_SVC_STATUS:
                db.idisk_update(
                    it.idisk_uuid, {"available_mib": db.idisk_get(it.idisk_uuid).available_mib - it.size_mib}
                )
            if it.status != constants.PARTITION_CREATE_ON_UNLOCK_STATUS or is_reboot:
                status = constants.PARTITION_IN_USE_STATUS if it.foripvid else constants.PARTITION_READY_STATUS
                db.partition_update(it.uuid, {"status": status})
        for it in db.idisk_get_by_ihost(uuid):
            if it.foripvid:
                db.idisk_update(it.uuid, {"available_mib": 0})
        for it in db.ilvg_get_by_ihost(uuid) if is_reboot else []:
            db.ilvg_update(it.uuid, {"vg_state": "provisioned"})
        for it in db.ipv_get_by_ihost(uuid):
            if it.lvm_vg_name == "cgts-vg" or is_reboot:
                db.ipv_update(it.uuid, {"pv_state": "provisioned"})
        for it in db.host_fs_get_by_ihost(uuid):
            if "on unlock" not in it.state or is_reboot:
                if it.state.startswith("Deleting"):
                    db.host_fs_destroy(it.id)
                else:
                    db.host_fs_update(it.id, {"state": "In-Use" if it.name in FILE_SYSTEMS else "Ready"})
        for it in db.istor_get_by_ihost(uuid):
            if it.state == "deleting-with-app":
                db.istor_destroy(it.uuid)
            elif it.state != "configuring-on-unlock" or is_reboot:
                db.istor_update(it.uuid, {"state": "configured"})
        for it in db.ceph_mon_get_by_ihost(uuid) if is_reboot else []:
            db.ceph_mon_update(it.uuid, {"state": "configured", "task": None})
