#!/usr/bin/env python3
"""Roams until the fuel gauge reads low, and then follows the dock's beacon home. It builds on host.py.

    isaac-sim test examples/virtual/dock.yaml -- python3 examples/dock.py {pty} {body_hash}

The scenario's body has two light sensors, which look 45 degrees to each side.
"""

import argparse
import random
import struct
import time

import serial  # type: ignore[import]
from host import CMD_ACTUATOR, PING, Host, hex_bytes, now_ms

LEFT_MOTOR, RIGHT_MOTOR = 0, 1
FRONT, GAUGE, CHARGER, LIGHT_LEFT, LIGHT_RIGHT = 1, 3, 6, 10, 11
EXTERNAL_POWER = 0b1  # a bit of the charger's reading
LOW_PERCENT = 20
AMBIENT_LIGHT = 205  # 5% of 4095
PERIOD = 0.125


class Robot(Host):
    def __init__(self, port: serial.SerialBase, body_hash: bytes) -> None:
        super().__init__(port.write, body_hash)
        self.port, self.periods = port, 0

    def read(self, sensor: int) -> float:
        while sensor not in self.readings:
            self.wait()
        return self.readings[sensor][0]

    def wait(self) -> None:
        """Lets one period pass, and takes in all that came meanwhile."""
        time.sleep(PERIOD)
        self.receive(self.port.read(4096))
        self.periods += 1
        if self.periods % 2 == 0:
            self.send(PING, struct.pack("<I", now_ms()))

    def drive(self, left: int, right: int) -> None:
        """Sets the motors, and waits for one period."""
        self.send(CMD_ACTUATOR, struct.pack("<BBhBh", 2, LEFT_MOTOR, left, RIGHT_MOTOR, right))
        self.wait()


def roam(robot: Robot) -> None:
    while robot.read(GAUGE) >= LOW_PERCENT:
        if robot.read(FRONT) > 0.3:
            robot.drive(600, 600)
        else:
            for _ in range(random.randint(3, 10)):
                robot.drive(-500, 500)


def return_to_dock(robot: Robot) -> None:
    while not int(robot.read(CHARGER)) & EXTERNAL_POWER:
        left, right = robot.read(LIGHT_LEFT) - AMBIENT_LIGHT, robot.read(LIGHT_RIGHT) - AMBIENT_LIGHT
        if left + right < 600:  # the beacon is behind
            robot.drive(-400, 400)
        else:
            turn = round(250 * (left - right) / (left + right))
            robot.drive(400 - turn, 400 + turn)
    robot.drive(0, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("port")
    parser.add_argument("hash", type=hex_bytes)
    args = parser.parse_args()
    with serial.serial_for_url(args.port, 921600, timeout=0) as port:
        robot = Robot(port, args.hash)
        roam(robot)
        print(f"the gauge reads {robot.read(GAUGE):.1f}%; returning to the dock")
        return_to_dock(robot)
        print("docked")
        while True:
            robot.wait()


if __name__ == "__main__":
    main()
