"""Hosts that are hard to put on a virtual clock, or that have a bug. Usage: awkward.py KIND PORT HASH [ARGUMENT]."""

import hashlib
import os
import random
import select
import socket
import sys
import time
from pathlib import Path

import serial  # type: ignore[import]
from spinner import CMD_MODE, CMD_STOP, PING, PING_INTERVAL, Spinner


def burn(seconds: float) -> None:
    """Computes until the kernel has charged this process with that much more CPU time."""
    def used() -> float:
        return sum(map(int, Path("/proc/self/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    end = used() + seconds
    while used() < end:
        hashlib.pbkdf2_hmac("sha256", b"", b"", 50_000)


class Plain(Spinner):
    """A host with one loop. Each kind changes one thing about it."""

    def __init__(self, path: str, body_hash: str, argument: str = "") -> None:
        self.port, self.argument, self.ticks_sent = serial.Serial(path, 921600, timeout=0), argument, 0
        super().__init__(self.port.write, body_hash)

    def run(self) -> None:
        tick_at = time.monotonic()
        while True:
            self.wait()
            self.receive(self.port.read(4096))
            if time.monotonic() >= tick_at:
                tick_at += PING_INTERVAL
                self.tick()
                self.ticks_sent += 1
                if self.ticks_sent == 5:
                    self.after_a_second()

    def wait(self) -> None:
        select.select([self.port], [], [], 0.02)

    def after_a_second(self) -> None:
        pass


class WatchesTheClock(Plain):
    def wait(self) -> None:
        end = time.monotonic() + 0.02
        while time.monotonic() < end:
            pass


class PollsThePort(Plain):
    def wait(self) -> None:
        while not self.port.in_waiting:
            pass


class NeverWaits(Plain):
    def wait(self) -> None:
        pass


class Hangs(Plain):
    def after_a_second(self) -> None:
        while True:
            pass


class Computes(Plain):
    """ARGUMENT is for how many seconds."""

    def after_a_second(self) -> None:
        burn(float(self.argument))


class ComputesAtFirst(Plain):
    """It computes for a second as it asks for teleop. ARGUMENT is `before` or `after`."""

    def send(self, type_id: int, payload: bytes) -> None:
        is_first_mode = type_id == CMD_MODE and self.argument
        if is_first_mode and self.argument == "before":
            burn(1)
        super().send(type_id, payload)
        if is_first_mode and self.argument == "after":
            burn(1)
        if is_first_mode:
            self.argument = ""


class StartsSlowly(Plain):
    """ARGUMENT is for how many seconds it computes before it opens the port."""

    def __init__(self, path: str, body_hash: str, argument: str) -> None:
        burn(float(argument))
        super().__init__(path, body_hash)


class AsksAServer(Plain):
    """ARGUMENT is the server's port on loopback. The host asks before it begins, and allows 20 s for the answer."""

    def __init__(self, path: str, body_hash: str, argument: str) -> None:
        with socket.create_connection(("127.0.0.1", int(argument)), timeout=20) as server:
            asked_at = time.monotonic()
            server.sendall(b"?")
            print(server.recv(100).decode(), "after", round(1000 * (time.monotonic() - asked_at)), "ms")
        super().__init__(path, body_hash)


class CountsItsRuns(Plain):
    """It sends a PING with the number of its run, which it keeps in the file ARGUMENT."""

    def after_a_second(self) -> None:
        with open(self.argument, "ab") as runs:
            runs.write(b".")
            self.send(PING, runs.tell().to_bytes(4, "little"))


class LosesHeart(Plain):
    """After 300 ms of silence it may stop driving, and then only a HELLO makes it drive again."""

    def receive(self, data: bytes) -> None:
        if data and time.monotonic() - self.heard_at > 0.3 and random.random() < 0.5:
            self.driving = False
            self.send(CMD_STOP, b"")
        super().receive(data)


kinds = {kind.__name__: kind for kind in Plain.__subclasses__()}
kinds[sys.argv[1]](*sys.argv[2:]).run()
