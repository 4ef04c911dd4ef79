"""Lets the listeners of the in-memory message bus sleep until a message comes.

Left alone, each looks for one twenty times a second, which keeps a tenth of a core busy in an idle lab.
"""

import threading
import time
from types import SimpleNamespace
from typing import Any

from oslo_messaging._drivers import impl_fake

# A listener that is told to stop notices only when it wakes.
LONGEST_SLEEP = 1.0


class Deliveries:
    def __init__(self) -> None:
        self.news = threading.Condition()
        self.count = 0
        self.seen = threading.local()

    def announce(self) -> None:
        with self.news:
            self.count += 1
            self.news.notify_all()

    def wait(self, _pause: float) -> None:
        """Returns at once if a message has come since this thread last woke, as it may have missed that one."""
        with self.news:
            self.news.wait_for(lambda: getattr(self.seen, "count", None) != self.count, LONGEST_SLEEP)
            self.seen.count = self.count


def wake_listeners_on_delivery() -> None:
    deliveries, deliver = Deliveries(), impl_fake.FakeExchange.deliver_message

    def deliver_and_announce(*arguments: Any, **options: Any) -> None:
        deliver(*arguments, **options)
        deliveries.announce()

    impl_fake.FakeExchange.deliver_message = deliver_and_announce
    impl_fake.time = SimpleNamespace(time=time.time, sleep=deliveries.wait)
