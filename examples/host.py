#!/usr/bin/env python3
"""A small Isaac host to copy. It shows what a robot senses, until Ctrl-C. Needs pyserial.

    python3 host.py /tmp/isaac        # socket://HOST:PORT works too
    python3 host.py /tmp/isaac HASH   # also drives, if the robot has the hash that `isaac-sim check BODY` prints

Type ids and layouts are those of the default wire profile (`isaac-sim profile`). See docs/writing-a-host.md.
"""

import argparse
import binascii
import contextlib
import struct
import time
from collections.abc import Callable

import serial  # type: ignore[import]

MAGIC, MAX_PAYLOAD, VERSION = b"\xa5\x5a", 1024, 1
HELLO, HELLO_ACK, PING, PONG = 0x01, 0x02, 0x03, 0x04
CMD_ACTUATOR, CMD_STOP, CMD_MODE, SENSE, ENC, LOG, NACK, ERR = 0x10, 0x11, 0x12, 0x20, 0x21, 0x70, 0x7E, 0x7F
# Known, but of no use here: also EVENT, AUDIO_IN, CAL_DATA, SKILL_STATUS, PAIR_RESULT and PROVISION_ACK.
IGNORED = {PONG, NACK, 0x22, 0x23, 0x32, 0x41, 0x51, 0x53}
BAD_TYPE, BAD_LENGTH, UNSUPPORTED = 1, 2, 8
TELEOP = 1
SENSE_KINDS = {0: "<H", 1: "<i", 2: "<f", 3: "<6f", 4: "<B"}


def crc(data: bytes) -> bytes:
    return struct.pack("<H", binascii.crc_hqx(data, 0xFFFF))


def now_ms() -> int:
    return int(time.monotonic() * 1000) % 2**32


class Host:
    """The host's end of one link, on any transport."""

    def __init__(self, write: Callable[[bytes], object], body_hash: bytes = b"") -> None:
        self.write, self.body_hash = write, body_hash
        self.unread, self.heard_at, self.seq = b"", 0.0, 0
        self.board_ms = 0
        self.readings: dict[int, tuple[float, ...]] = {}  # by sensor_idx
        self.ticks: dict[int, int] = {}  # by actuator_idx

    def send(self, type_id: int, payload: bytes) -> None:
        body = struct.pack("<HBB", len(payload), type_id, self.seq) + payload
        self.write(MAGIC + body + crc(body))
        self.seq = (self.seq + 1) % 256

    def receive(self, data: bytes) -> None:
        """Takes the result of each read, even an empty one."""
        if data:
            self.unread, self.heard_at = self.unread + data, time.monotonic()
        elif time.monotonic() - self.heard_at > 0.2:
            self.unread = b""
        while len(self.unread) >= 4:
            length = int.from_bytes(self.unread[2:4], "little")
            if not self.unread.startswith(MAGIC) or length > MAX_PAYLOAD:
                self.unread = self.unread[1:]
                continue
            if len(self.unread) < length + 8:
                return
            frame, self.unread = self.unread[:length + 8], self.unread[length + 8:]
            type_id, seq = frame[4:6]
            if crc(frame[2:-2]) == frame[-2:]:
                try:
                    self.handle(type_id, frame[6:-2])
                except (struct.error, LookupError):
                    self.send(ERR, bytes([BAD_LENGTH]))
            elif type_id != NACK:
                self.send(NACK, bytes([seq]))

    def handle(self, type_id: int, payload: bytes) -> None:
        """Acts on one good frame. unpack_from ignores trailing bytes, and raises if there are too few."""
        if type_id == HELLO and payload[0] > VERSION:
            self.send(ERR, bytes([UNSUPPORTED]))
        elif type_id == HELLO:
            _, body_hash, board_id, _ = struct.unpack_from("<B32s16sI", payload)
            print("HELLO from", board_id.rstrip(b"\0").decode(errors="replace"), "with body hash", body_hash.hex())
            self.send(HELLO_ACK, struct.pack("<BI", VERSION, now_ms()))
            if body_hash == self.body_hash:
                self.send(CMD_STOP, b"")  # a secondary board keeps driving through the primary's reboot
                self.send(CMD_MODE, bytes([TELEOP]))
                self.send(CMD_ACTUATOR, struct.pack("<BBh", 1, 0, 500))  # one entry: actuator 0, at half power
        elif type_id == PING:
            self.send(PONG, struct.unpack_from("4s", payload)[0])
        elif type_id == ENC:
            self.board_ms, count = struct.unpack_from("<IB", payload)
            for entry in range(count):
                index, ticks = struct.unpack_from("<Bi", payload, 5 + 5 * entry)
                self.ticks[index] = ticks
        elif type_id == SENSE:
            offset = 5
            for _ in range(payload[4]):
                index, layout = payload[offset], SENSE_KINDS[payload[offset + 1]]
                self.readings[index] = struct.unpack_from(layout, payload, offset + 2)
                offset += 2 + struct.calcsize(layout)
        elif type_id in (LOG, ERR):
            print("LOG" if type_id == LOG else "ERR", payload[0], payload[1:].decode(errors="replace"))
        elif type_id not in IGNORED:
            self.send(ERR, bytes([BAD_TYPE]))


def serve(port: serial.SerialBase, body_hash: bytes) -> None:
    """Runs until the port fails."""
    host = Host(port.write, body_hash)
    ping_at = show_at = time.monotonic()
    while True:
        host.receive(port.read(4096))
        now = time.monotonic()
        if now >= ping_at:
            ping_at = max(ping_at + 0.25, now)
            host.send(PING, struct.pack("<I", now_ms()))
        if now >= show_at and host.readings:
            show_at = now + 1
            print("ticks", host.ticks, "readings", {i: [round(x, 2) for x in v] for i, v in host.readings.items()})


def hex_bytes(text: str) -> bytes:
    return bytes.fromhex(text.removeprefix("0x"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("port")
    parser.add_argument("hash", nargs="?", type=hex_bytes, default=b"")
    parser.add_argument("--baud", type=int, default=921600, help="a macOS pseudo-terminal needs 115200")
    args = parser.parse_args()
    while True:
        try:
            with serial.serial_for_url(args.port, args.baud, timeout=0.02) as port:
                serve(port, args.hash)
        except serial.SerialException as error:
            print(f"{error}; trying again")
            time.sleep(0.5)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
