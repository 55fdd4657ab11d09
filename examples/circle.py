#!/usr/bin/env python3
"""Drives in a circle, goes silent, and sees the safety stop. It builds on host.py, and so needs pyserial.

    isaac-sim --body isaac.yaml --pty-link /tmp/isaac --broker :1883
    python3 circle.py /tmp/isaac                # socket://HOST:PORT works too
    python3 circle.py mqtt://127.0.0.1:1883     # needs paho-mqtt

For rover.yaml, add --right 2 --vbat 3. This is an experiment, not a whole host: it neither pings nor checks the hash.
"""

import argparse
import queue
import struct
import time
from collections.abc import Callable
from typing import Protocol
from urllib.parse import urlsplit

import serial  # type: ignore[import]
from host import CMD_ACTUATOR, CMD_MODE, LOG, TELEOP, Host

WARN = 2


class Link(Protocol):
    def read(self) -> bytes:
        """Returns what has arrived, after waiting at most 20 ms for it."""

    def write(self, frame: bytes) -> None:
        """Sends one frame."""


class SerialLink:
    def __init__(self, port: str, baud: int) -> None:
        self.port = serial.serial_for_url(port, baud, timeout=0.02)

    def read(self) -> bytes:
        return bytes(self.port.read(4096))

    def write(self, frame: bytes) -> None:
        self.port.write(frame)


class MqttLink:
    """Talks to the first robot that it hears."""

    def __init__(self, url: str) -> None:
        import paho.mqtt.client as mqtt

        self.inbox: queue.Queue[tuple[str, bytes]] = queue.Queue()
        self.up_topic = ""
        self.client = mqtt.Client()
        self.client.on_connect = lambda client, *_: client.subscribe("isaac/+/up")
        self.client.on_message = lambda _, __, message: self.inbox.put((message.topic, message.payload))
        self.client.connect(urlsplit(url).hostname or "127.0.0.1", urlsplit(url).port or 1883)
        self.client.loop_start()

    def read(self) -> bytes:
        try:
            topic, frame = self.inbox.get(timeout=0.02)
        except queue.Empty:
            return b""
        self.up_topic = self.up_topic or topic
        return frame if topic == self.up_topic else b""

    def write(self, frame: bytes) -> None:
        self.client.publish(self.up_topic.removesuffix("up") + "down", frame)


class Experiment(Host):
    def __init__(self, link: Link) -> None:
        super().__init__(link.write)
        self.link, self.warned_at_ms = link, 0

    def handle(self, type_id: int, payload: bytes) -> None:
        super().handle(type_id, payload)
        if type_id == LOG and payload[0] == WARN:
            self.warned_at_ms = self.warned_at_ms or self.board_ms

    def listen(self, until: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 30
        while not until():
            if time.monotonic() > deadline:
                raise SystemExit("the robot did not answer")
            self.receive(self.link.read())

    def wait(self, ms: int) -> None:
        end = self.board_ms + ms
        self.listen(until=lambda: self.board_ms >= end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("where", help="a serial port, socket://HOST:PORT or mqtt://HOST:PORT")
    parser.add_argument("--baud", type=int, default=921600, help="a macOS pseudo-terminal needs 115200")
    for name, index in {"left": 0, "right": 1, "imu": 0, "vbat": 2}.items():
        parser.add_argument(f"--{name}", type=int, default=index, help="its index, as `isaac-sim check` lists it")
    args = parser.parse_args()
    if args.where.startswith("mqtt://"):
        host = Experiment(MqttLink(args.where))
    else:
        host = Experiment(SerialLink(args.where, args.baud))

    host.listen(until=lambda: args.vbat in host.readings and bool(host.ticks))
    host.wait(40)
    if not {args.left, args.right} <= host.ticks.keys():
        raise SystemExit(f"the motors with encoders are {sorted(host.ticks)}; say which with --left and --right")
    print(f"cell at rest: {host.readings[args.vbat][0]:.3f} V")

    host.send(CMD_MODE, bytes([TELEOP]))
    for _ in range(15):  # any CMD_ACTUATOR or PING holds off the safety stop
        host.warned_at_ms, last_command_ms = 0, host.board_ms
        host.send(CMD_ACTUATOR, struct.pack("<BBhBh", 2, args.left, 500, args.right, 900))
        host.wait(100)
    print(f"ticks: left {host.ticks[args.left]}, right {host.ticks[args.right]}")
    print(f"turning at: {host.readings[args.imu][5]:.2f} rad/s")
    print(f"cell under load: {host.readings[args.vbat][0]:.3f} V")

    host.listen(until=lambda: host.warned_at_ms > 0)
    print(f"safety stop after: {host.warned_at_ms - last_command_ms} ms")
    host.wait(600)
    stopped_at = host.ticks[args.right]
    host.wait(100)
    print(f"ticks since stopping: {host.ticks[args.right] - stopped_at}")


if __name__ == "__main__":
    main()
