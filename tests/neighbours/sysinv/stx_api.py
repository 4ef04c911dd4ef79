"""Sysinv's API and conductor in one process, on SQLite."""

from __future__ import annotations

import json
import logging
import sqlite3
from typing import Any
from unittest import mock

import webob
from oslo_config import cfg
from oslo_db.sqlalchemy import enginefacade
from oslo_log import log
from pecan.hooks import PecanHook
from sysinv.api import app, hooks
from sysinv.api.controllers import root  # noqa: F401 - it registers the options
from sysinv.common import constants, context
from sysinv.conductor import manager, rpcapi, rpcapiproxy
from sysinv.db import api as dbapi
from sysinv.db.sqlalchemy import migration

Record = dict[str, Any]

# The conductor's parts that talk to other programs, or write their configuration.
MOCKED = [
    "fm_api",
    "fm_log",
    "_app",
    "_ceph",
    "_helm",
    "_kube",
    "_openstack",
    "_puppet",
    "evaluate_apps_reapply",
    "store_default_config",
    "_config_apply_runtime_manifest",
    "_config_update_file",
    "_generate_dnsmasq_hosts_file",
    "_update_pxe_config",
    "_remove_pxe_config",
    "_system_node_clusterrolebinding_add_host",
    "_system_node_clusterrolebinding_remove_host",
]


class Api:
    def __init__(self) -> None:
        log.register_options(cfg.CONF)
        cfg.CONF([], default_config_files=[])
        # The tables cause errors on purpose, and a reply says enough.
        logging.disable()
        self.db, self.context = dbapi.get_instance(), context.RequestContext(is_admin=True)
        cfg.CONF.set_override("connection", "sqlite://", "database")
        # What Puppet writes into sysinv.conf.
        for name, mib in {"min": 1024, "default": 1024, "max": 51_200}.items():
            cfg.CONF.set_override(f"journal_{name}_size", mib, "journal")
        migration.db_sync()
        self.database = enginefacade.get_legacy_facade().get_engine().raw_connection().connection
        self.empty = self.snapshot()

        client = rpcapi.ConductorAPI()
        client.call = client.cast = self.to_conductor
        rpcapiproxy.ConductorAPI = lambda *_, **__: client
        hooks.AuditLogging = PecanHook
        config = app.get_pecan_config()
        config.app.enable_acl = False
        constants.SYSINV_TMPDIR = "/tmp"
        self.app = app.setup_app(config)

    def snapshot(self) -> sqlite3.Connection:
        copy = sqlite3.connect(":memory:")
        self.database.backup(copy)
        return copy

    def restore(self, snapshot: sqlite3.Connection) -> None:
        snapshot.backup(self.database)
        self.conductor = manager.ConductorManager("controller-0", "conductor")
        self.conductor.dbapi = self.db
        for name in MOCKED:
            setattr(self.conductor, name, mock.MagicMock())

    def to_conductor(self, caller: Any, message: Record, **_: Any) -> Any:
        return getattr(self.conductor, message["method"])(caller, **message["args"])

    def send(self, method: str, path: str, body: Any = None, agent: str = "tests") -> tuple[int, Any]:
        headers = {"User-Agent": agent, "X-Roles": "admin", "X-Project-Name": "admin", "Accept": "application/json"}
        request = webob.Request.blank(f"/v1/{path}", method=method, headers=headers)
        if body is not None:
            request.content_type, request.text = "application/json", json.dumps(body)
        response = request.get_response(self.app)
        return response.status_code, json.loads(response.body or "null")

    def must(self, method: str, path: str, body: Any = None, agent: str = "tests") -> Any:
        status, reply = self.send(method, path, body, agent)
        assert status < 300, f"{method} {path} {body}: {status} {reply}"
        return reply

    def patch(self, path: str, agent: str, **fields: Any) -> None:
        steps = [{"op": "replace", "path": f"/{name}", "value": value} for name, value in fields.items()]
        self.must("PATCH", path, steps, agent)
