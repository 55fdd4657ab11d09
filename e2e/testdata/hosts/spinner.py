"""What the Python hosts here share: the example host, made to spin its robot at random speeds."""

import os
import random
import struct
import sys
import time
from collections.abc import Callable

sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../../examples"))
from host import CMD_ACTUATOR, CMD_MODE, CMD_STOP, HELLO, PING, Host, hex_bytes  # noqa: E402

__all__ = ["CMD_MODE", "CMD_STOP", "PING", "PING_INTERVAL", "Spinner"]

PING_INTERVAL = 0.25


class Spinner(Host):
    def __init__(self, write: Callable[[bytes], object], body_hash: str) -> None:
        super().__init__(write, hex_bytes(body_hash))
        self.driving = False

    def handle(self, type_id: int, payload: bytes) -> None:
        super().handle(type_id, payload)
        if type_id == HELLO:
            self.driving = payload[1:33] == self.body_hash

    def tick(self) -> None:
        """Sends the time of day and a random speed, so that a recording shows if either differs."""
        self.send(PING, struct.pack("<I", time.time_ns() // 1000 % 2**32))
        if self.driving:
            power = random.randrange(300, 900)
            self.send(CMD_ACTUATOR, struct.pack("<BBhBh", 2, 0, power, 1, -power))
