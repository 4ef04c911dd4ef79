"""What has to be in place before sysinv's modules are imported."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from unittest import mock

# Clients of what is around sysinv. StarlingX's own are published as no package.
MOCKED = [
    "OpenSSL",
    "barbicanclient",
    "boto3",
    "botocore",
    "cephclient",
    "cinderclient",
    "docker",
    "elftools",
    "fm_api",
    "fmclient",
    "jinja2",
    "keyring",
    "keystoneauth1",
    "keystoneclient",
    "keystonemiddleware",
    "kombu",
    "kubernetes",
    "numpy",
    "oslo_messaging",
    "passlib",
    "platform_util",
    "pyudev",
    "zerorpc",
]


class Mocks(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in MOCKED else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return mock.MagicMock(__path__=[])

    def exec_module(self, module: ModuleType) -> None:
        pass


def prepare() -> None:
    sys.meta_path.insert(0, Mocks())
    # Without this folder, sysinv looks for a user of its own.
    Path("/run/sysinv").mkdir()
    # This module finds the machine's address by connecting a socket to a public name server.
    with mock.patch("socket.socket", side_effect=OSError):
        __import__("sysinv.netconf")
