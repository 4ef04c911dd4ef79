"""Runs inside the virtual environment, in the state folder.

serve.py SERVICE PORT       one service: its API and all its workers in this process
serve.py TOOL ARGUMENT...   one of the services' own tools, such as nova-manage
"""

import gc
import importlib
import os
import runpy
import socket
import sys
from pathlib import Path
from typing import Any

from oslo_utils import netutils

import settings

sys.path.append(str(Path(__file__).with_name("fakes")))

# Option defaults would otherwise probe for this host's outward address and DNS name.
netutils.get_my_ipv4 = lambda: "127.0.0.1"
netutils.get_my_ipv6 = lambda: "::1"
socket.getfqdn = lambda name="": name or "localhost"

# The default thresholds spend much of the CPU time walking these large, stable heaps.
gc.set_threshold(50_000, 20, 20)

THREADS = {
    # Its middleware keeps the caller's token in an attribute that all threads share.
    "keystone": 1,
    # More only fight over the interpreter and row locks.
    "neutron": 4,
}


def neutron() -> object:
    from sqlalchemy.orm import RelationshipProperty

    # Three relations of ports are still loaded by subquery, against Neutron's own rule N350, and
    # building those queries takes much of its time. Both strategies load the same rows.
    strategies = RelationshipProperty._all_strategies[RelationshipProperty]
    strategies[(("lazy", "subquery"),)] = strategies[(("lazy", "selectin"),)]
    from neutron.wsgi.api import application

    return application


def nova() -> object:
    from nova.wsgi.osapi_compute import application  # first: it selects native threads

    # isort: split
    import lab_nova
    from nova import context, service
    from nova.compute import rpcapi
    from nova.objects import host_mapping

    lab_nova.record_device_metadata()
    service.Service.create(binary="nova-conductor", topic="conductor").start()
    for host in settings.HOSTS:
        service.Service.create(
            host=host, binary="nova-compute", topic=rpcapi.RPC_TOPIC, topic_alt=rpcapi.RPC_TOPIC_ALT
        ).start()
    host_mapping.discover_hosts(context.get_admin_context())
    service.Service.create(binary="nova-scheduler", topic="scheduler").start()
    return application


def cinder() -> object:
    from cinder import monkey_patch

    monkey_patch.patch(backend="threading")
    from cinder.wsgi.api import application

    # isort: split
    from cinder import service

    service.Service.create(binary="cinder-scheduler").start()
    for zone in settings.ZONES:
        service.Service.create(host=f"lab@{zone}", binary="cinder-volume", service_name=zone, coordination=True).start()
    return application


def manila() -> object:
    from manila import monkey_patch

    monkey_patch.patch(backend="threading")
    from manila.wsgi.api import application

    return application


def spare_workers_from_silence(server: Any) -> None:
    """Makes a new connection wait like an idle one, until it has a request.

    A client's pool can open a connection and not use it for minutes. Four of those would hold all of Neutron's threads.
    """
    process = server.process_conn

    def process_or_park(connection: Any) -> None:
        is_new = connection.last_used is None
        (server.put_conn if is_new else process)(connection)

    server.process_conn = process_or_park


def serve(name: str, port: int) -> None:
    from cheroot import wsgi

    conf = Path(f"etc/{name}.conf").resolve()
    files = f"{sys.prefix}/etc/nova/api-paste.ini;{conf}" if name == "nova" else str(conf)
    os.environ[f"OS_{name.upper()}_CONFIG_DIR"] = str(conf.parent)
    os.environ[f"OS_{name.upper()}_CONFIG_FILES"] = files
    sys.argv = [name, "--config-file", str(conf)]

    load = {"neutron": neutron, "nova": nova, "cinder": cinder, "manila": manila}.get(name)
    application = load() if load else importlib.import_module(f"{name}.wsgi.api").application
    # After the service, which must be the first to load the bus: it chooses between native and green threads.
    importlib.import_module("lab_bus").wake_listeners_on_delivery()
    gc.freeze()
    threads = THREADS.get(name, 40)
    server = wsgi.Server(("127.0.0.1", port), application, numthreads=threads, request_queue_size=512, timeout=600)
    server.keep_alive_conn_limit = None
    spare_workers_from_silence(server)
    server.start()


if __name__ == "__main__":
    if sys.argv[1] in settings.SERVICES:
        try:
            serve(sys.argv[1], int(sys.argv[2]))
        except BaseException:  # noqa: BLE001 - reported, then the process ends
            sys.excepthook(*sys.exc_info())
        os._exit(1)  # worker threads would keep a failed service alive
    del sys.argv[0]
    runpy.run_path(f"{sys.prefix}/bin/{sys.argv[0]}", run_name="__main__")
