import subprocess
from collections.abc import Iterator

import pytest
from conftest import Simulator


@pytest.fixture
def driving(sim: Simulator) -> Iterator[Simulator]:
    """Start your own host here, in place of the reference one."""
    command = ["isaac-sim", "host", "--port", sim.serial_port, "--drive", "left=600,right=600"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as host:
        try:
            sim.wait_until("left.command", 600)
            yield sim
        finally:
            host.terminate()


def test_motors_stop_when_the_cable_goes_dead(driving: Simulator) -> None:
    driving.request("POST", "/api/faults", {"on": "usb", "do": "drop", "dir": "to_board"})
    driving.request("POST", "/api/step", {"for": "500ms"})
    assert driving.truth("left.command") == 0
    assert driving.truth("safety_stops") == 1
