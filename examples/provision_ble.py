#!/usr/bin/env python3
"""Finds an Isaac over BLE, provisions it and pairs it. Needs bleak and cbor2.

    isaac-sim --body isaac.yaml --count 20 --ble --broker :1883 --unprovisioned --auto-consent
    export DBUS_SYSTEM_BUS_ADDRESS=...          # as the simulator prints it
    python3 provision_ble.py isaac-7 --ssid workshop

The Wi-Fi password is read from ISAAC_PSK. Type ids and the layout of HELLO are those of the default wire profile.
A real host would also verify the signature, and take the challenge's fields from the chain.
"""

import argparse
import asyncio
import binascii
import os
import struct
from pathlib import Path

import cbor2  # type: ignore[import]
from bleak import BleakClient, BleakScanner
from bleak.exc import BleakError

SERVICE, RX, TX = (f"6e40000{n}-b5a3-f393-e0a9-e50e24dcca9e" for n in (1, 2, 3))
MAGIC, MAX_PAYLOAD, MAX_PIECE = b"\xa5\x5a", 1024, 244
HELLO, HELLO_ACK, ERR = 0x01, 0x02, 0x7F
PAIR_CHALLENGE, PAIR_RESULT, PROVISION, PROVISION_ACK = 0x50, 0x51, 0x52, 0x53
PAIR_STATUSES = {1: "rejected", 2: "timeout", 3: "busy", 4: "no identity"}
PATIENCE_S, CONSENT_S = 20, 60


def checksum(body: bytes) -> bytes:
    return binascii.crc_hqx(body, 0xFFFF).to_bytes(2, "little")


class Session:
    """The frames of one connection."""

    def __init__(self) -> None:
        self.unread, self.seq = bytearray(), 0
        self.inbox: asyncio.Queue[tuple[int, bytes] | None] = asyncio.Queue()  # None once it has ended

    def on_notification(self, _: object, piece: bytearray) -> None:
        self.unread += piece
        while len(self.unread) >= 8:
            length = int.from_bytes(self.unread[2:4], "little")
            plausible = self.unread.startswith(MAGIC) and length <= MAX_PAYLOAD
            if plausible and len(self.unread) < length + 8:
                return
            body, crc = bytes(self.unread[2:length + 6]), self.unread[length + 6:length + 8]
            if plausible and checksum(body) == crc:
                self.inbox.put_nowait((body[2], body[4:]))
                del self.unread[:length + 8]
            else:
                del self.unread[0]

    def on_disconnect(self, _: BleakClient) -> None:
        self.inbox.put_nowait(None)

    async def send(self, client: BleakClient, type_id: int, payload: bytes) -> None:
        body = struct.pack("<HBB", len(payload), type_id, self.seq) + payload
        frame, self.seq = MAGIC + body + checksum(body), (self.seq + 1) % 256
        rx = client.services.get_characteristic(RX)
        assert rx is not None
        size = min(MAX_PIECE, rx.max_write_without_response_size)
        for start in range(0, len(frame), size):
            await client.write_gatt_char(rx, frame[start:start + size], response=False)
        print(f"sent {len(frame)} bytes in writes of up to {size}")

    async def receive(self, wanted: int, timeout_s: float = PATIENCE_S) -> bytes:
        while frame := await asyncio.wait_for(self.inbox.get(), timeout_s):
            type_id, payload = frame
            if type_id == wanted:
                return payload
            if type_id == ERR:
                raise BleakError(f"the robot answered ERR {payload[0]}: {payload[1:].decode()}")
        raise BleakError("the connection was lost")


async def set_up(name: str, config: bytes, robot_id: bytes) -> None:
    device = await BleakScanner.find_device_by_filter(
        lambda _, advertisement: advertisement.local_name == name, timeout=PATIENCE_S, service_uuids=[SERVICE])
    if device is None:
        raise BleakError(f"no robot called {name} is advertising")
    print(f"found {name} at {device.address}")
    session = Session()
    async with BleakClient(device, disconnected_callback=session.on_disconnect) as client:
        await client.start_notify(TX, session.on_notification)
        hello = await session.receive(HELLO)
        print(f"HELLO with body hash 0x{hello[1:33].hex()}")
        await session.send(client, HELLO_ACK, struct.pack("<BI", 1, 0))

        await session.send(client, PROVISION, config)
        answer = await session.receive(PROVISION_ACK)
        if answer[0] != 0:
            raise BleakError(f"provisioning failed with status {answer[0]}: {answer[1:].decode()}")
        print("provisioned")

        owner, nonce, chain_id, contract = b"\x11" * 20, bytes(32), 31337, b"\x22" * 20
        challenge = struct.pack("<32s20s32sQ20sH", robot_id, owner, nonce, chain_id, contract, CONSENT_S)
        await session.send(client, PAIR_CHALLENGE, challenge)
        print("press talk to consent")
        result = await session.receive(PAIR_RESULT, CONSENT_S + PATIENCE_S)
        if result[117] != 0:
            raise BleakError(f"pairing failed: {PAIR_STATUSES.get(result[117], result[117])}")
        print(f"paired as 0x{robot_id.hex()}, with device key 0x{result[:20].hex()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", help="the name that the robot advertises")
    parser.add_argument("--ssid", required=True)
    parser.add_argument("--api-base", default="https://api.example.com")
    parser.add_argument("--voice-ca", type=Path, help="a PEM file with an ECDSA root certificate")
    parser.add_argument("--robot-id", type=lambda text: bytes.fromhex(text.removeprefix("0x")), default=os.urandom(32),
                        help="64 hex digits; random by default")
    args = parser.parse_args()
    config = {"ssid": args.ssid, "psk": os.environ.get("ISAAC_PSK", ""), "api_base": args.api_base}
    if args.voice_ca:
        config["voice_ca"] = args.voice_ca.read_text()
    payload = cbor2.dumps(config, canonical=True)
    if len(payload) > MAX_PAYLOAD:
        parser.error(f"the configuration takes {len(payload)} bytes, and one frame holds {MAX_PAYLOAD}")
    if len(args.robot_id) != 32:
        parser.error("--robot-id needs 64 hex digits")
    try:
        asyncio.run(set_up(args.name, payload, args.robot_id))
    except BleakError as error:
        raise SystemExit(str(error))
    except asyncio.TimeoutError:
        raise SystemExit("the robot did not answer")


if __name__ == "__main__":
    main()
