"""One system, with maintenance, the VIM and Ceph played around sysinv. Its public methods are the server's verbs."""

from __future__ import annotations

import json
import shutil
import sqlite3
from pathlib import Path
from typing import Any
from unittest import mock

from sysinv.common import constants
from tsconfig import tsconfig

import stx_bootstrap
from stx_agent import Agent
from stx_api import Api, Record

TASKS = {"unlock": "Unlocking", "lock": "Locking", "power-off": "Powering-off", "power-on": "Powering-on"}
TASKS["reinstall"] = "Reinstalling"
HEALTHY: tuple[mock.Mock, Record] = (mock.Mock(status_code=200), {"output": {}})
FOLDERS = ["/etc/platform", "/etc/sysinv", "/run/sysinv", "/run/lock", "/opt/platform/config/TEST.SW.VERSION"]


# A bootstrap takes seconds, and many cases start alike.
BOOTSTRAPPED: dict[str, sqlite3.Connection] = {}


class System:
    def __init__(self, api: Api, blueprint: Record) -> None:
        self.api, self.db, self.machines = api, api.db, blueprint["machines"]
        self.actions: dict[str, str] = {}
        self.deletions: set[str] = set()
        self.is_recovering = False
        for folder in FOLDERS:
            shutil.rmtree(folder, ignore_errors=True)
            Path(folder).mkdir(parents=True)
        for file in [tsconfig.PLATFORM_SIMPLEX_FLAG, tsconfig.PLATFORM_CONF_FILE, "/etc/hosts"]:
            Path(file).write_text("")
        stx_bootstrap.set_platform_conf(blueprint)
        self._play_surroundings()
        key = json.dumps(blueprint)
        api.restore(BOOTSTRAPPED.get(key, api.empty))
        if key not in BOOTSTRAPPED:
            self._bootstrap(blueprint)
            BOOTSTRAPPED[key] = api.snapshot()

    def _bootstrap(self, blueprint: Record) -> None:
        api = self.api
        stx_bootstrap.add_system(api, blueprint)
        stx_bootstrap.add_first_controller(api, self.machines[0]["disks"][0]["path"])
        self._boot(self.db.ihost_get_list()[0])
        stx_bootstrap.add_system_objects(api, blueprint)
        for it in self.machines:
            if it["presence"] == "Discovered":
                api.conductor.create_ihost(api.context, {"mgmt_mac": it["mac"], "serialid": it["serial"]})
        self.settle()

    def send(self, method: str, path: str, body: Any) -> tuple[int, Any]:
        status, reply = self.api.send(method, path, body)
        # Maintenance and the VIM name their task in a request of their own, a moment after they are called.
        for uuid, action in self.actions.items():
            self.db.ihost_update(uuid, {"task": TASKS[action]})
        return status, reply

    def settle(self) -> None:
        for host in self.db.ihost_get_list():
            action = self.actions.pop(host.uuid, None)
            if action == "lock":
                self.api.patch(f"ihosts/{host.uuid}", "vim/1.0", action=constants.VIM_SERVICES_DISABLED)
                self._maintain(host, administrative="locked", operational="disabled", availability="online")
            elif action == "unlock":
                self._enable(host)
            elif action == "power-off":
                self._maintain(host, availability="power-off")
            elif action or not host.inv_state:
                self._boot(host)
            if (agent := self._agent(host)) and host.inv_state:
                agent.report_runtime_changes()
            if host.uuid in self.deletions:
                self.api.must("DELETE", f"ihosts/{host.uuid}", agent="vim/1.0")

    def force(self, name: str, availability: str) -> None:
        host = self.db.ihost_get_by_hostname(name)
        is_enabled = host.administrative == "unlocked" and availability in ("available", "degraded")
        self._maintain(host, availability=availability, operational="enabled" if is_enabled else "disabled")

    def chore(self, name: str) -> None:
        self.is_recovering = name == "ceph-recovery"
        Path(tsconfig.BACKUP_IN_PROGRESS_FLAG).unlink(missing_ok=True)
        if name == "backup":
            Path(tsconfig.BACKUP_IN_PROGRESS_FLAG).touch()
        for it in self.db.storage_backend_get_list():
            self.db.storage_backend_update(it.uuid, {"state": "configuring" if name == "backend" else "configured"})
        for it in self.db.kube_app_get_all():
            self.db.kube_app_update(it.id, {"status": "applied"})
        if name == "application":
            app = {"name": "platform-integ-apps", "app_version": "1", "manifest_name": "m", "manifest_file": "m"}
            self.db.kube_app_create({**app, "status": "applying"})

    def _agent(self, host: Any) -> Agent | None:
        mac = self.machines[0]["mac"] if host.hostname == "controller-0" else host.mgmt_mac
        machine = next((it for it in self.machines if it["mac"] == mac), None)
        return Agent(self.api, self.db.ihost_get(host.uuid), machine) if machine and host.personality else None

    def _boot(self, host: Any) -> None:
        if agent := self._agent(host):
            self._maintain(host, availability="online")
            agent.report_inventory()

    def _enable(self, host: Any) -> None:
        self._maintain(host, administrative="unlocked")
        self._maintain(host, operational="enabled", availability="available")
        Path(tsconfig.INITIAL_CONFIG_COMPLETE_FLAG).touch()
        if agent := self._agent(host):
            agent.report_reboot()

    def _maintain(self, host: Any, **fields: str) -> None:
        self.api.patch(f"ihosts/{host.uuid}", "mtce/1.0", **fields, **({"task": ""} if host.task else {}))
        self.db.ihost_update(host.uuid, {"ihost_action": ""})

    def _to_maintenance(self, _token: Any, _address: str, _port: int, host: Record, *_: int) -> Record:
        if host["hostname"] == "controller-1":
            Path(tsconfig.PLATFORM_SIMPLEX_FLAG).unlink(missing_ok=True)
        if host.get("action") in TASKS.keys() - {"lock"}:
            self.actions[host["uuid"]] = host["action"]
        return {"status": "pass"}

    def _to_vim(self, _token: Any, uuid: str, _name: str, action: str, _timeout: int) -> None:
        if action == "lock":
            self.actions[uuid] = action

    def _quorum(self) -> list[str]:
        return [self.db.ihost_get(it.forihostid).hostname for it in self.db.ceph_mon_get_list()]

    def _pool(self, *_: str) -> Record:
        return {"size": int(self.db.storage_backend_get_list()[0].capabilities["replication"])}

    def _play_surroundings(self) -> None:
        mock.patch.stopall()
        api, ceph = "sysinv.api.controllers.v1", "sysinv.common.ceph.CephApiOperator"
        answers = {
            f"{api}.mtce_api.host_delete": {"status": "pass"},
            f"{api}.vim_api.vim_host_add": None,
            f"{api}.vim_api.vim_host_update": None,
            f"{api}.sm_api.lock_pre_check": None,
            f"{api}.host.HostController.check_unlock_patching": None,
            "cephclient.wrapper.CephWrapper": mock.Mock(**{"health.return_value": HEALTHY}),
            "sysinv.common.ceph.fix_crushmap": None,
            f"{ceph}.ceph_pools_empty": False,
            f"{ceph}.ceph_status_ok": True,
            f"{ceph}.list_osd_pools": ["kube-rbd"],
            f"{ceph}.update_crushmap": None,
            "sysinv.agent.rpcapiproxy.AgentAPI": mock.MagicMock(),
            "sysinv.common.utils.get_disk_capacity_mib": self.machines[0]["disks"][0]["gib"] * 1024,
            "sysinv.common.utils.is_virtual": False,
            "sysinv.common.utils.get_sw_version": tsconfig.SW_VERSION,
        }
        behaviours = {
            f"{api}.mtce_api.host_add": self._to_maintenance,
            f"{api}.mtce_api.host_modify": self._to_maintenance,
            f"{api}.vim_api.vim_host_action": self._to_vim,
            f"{api}.vim_api.vim_host_delete": lambda _token, uuid, *_: self.deletions.add(uuid),
            f"{ceph}._osd_quorum_names": self._quorum,
            f"{ceph}.osd_get_pool_param": self._pool,
            f"{ceph}.check_recovery_in_progress": lambda *_: self.is_recovering,
        }
        for target, answer in answers.items():
            mock.patch(target, return_value=answer).start()
        for target, behaviour in behaviours.items():
            mock.patch(target, side_effect=behaviour).start()
