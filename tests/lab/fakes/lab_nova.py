"""Gives the servers of Nova's fake driver the device metadata that a real driver records.

Without it, detaching a tagged volume fails half-way, and Nova deletes that volume with its former server.
"""

from typing import Any

from nova import objects
from nova.virt import fake


def record_device_metadata() -> None:
    spawn = fake.FakeDriver.spawn

    def spawn_with_metadata(driver: object, context: object, instance: Any, *args: object, **kwargs: object) -> None:
        spawn(driver, context, instance, *args, **kwargs)
        instance.device_metadata = objects.InstanceDeviceMetadata(devices=[])

    fake.FakeDriver.spawn = spawn_with_metadata
