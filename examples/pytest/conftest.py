"""A pytest fixture that starts the simulator and talks to its control API. It needs `isaac-sim` on the PATH."""

import json
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

Value = float | bool | str | None
Json = Value | list["Json"] | dict[str, "Json"]


def wait_for(what: str, condition: Callable[[], bool], seconds: float = 30) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"no {what} within {seconds} s"
        time.sleep(0.01)


class Simulator:
    """One robot, isaac-0."""

    def __init__(self, ready_file: Path) -> None:
        ready = json.loads(ready_file.read_text(encoding="utf-8"))
        self.url: str = ready["http"]
        self.serial_port: str = ready["robots"][0]["pty"]

    def request(self, method: str, path: str, body: Json = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(urllib.request.Request(self.url + path, data, method=method)) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            raise AssertionError(json.load(refusal)["error"]) from None

    def truth(self, name: str) -> Value:
        value: Value = json.loads(self.request("GET", "/api/robots/isaac-0"))["values"][name]
        return value

    def wait_until(self, name: str, wanted: Value) -> None:
        wait_for(f"{name} == {wanted}", lambda: self.truth(name) == wanted)


@pytest.fixture
def sim(tmp_path: Path) -> Iterator[Simulator]:
    ready = tmp_path / "ready.json"
    command = ["isaac-sim", "--body", "isaac.yaml", "--pty", "--http", ":0", "--ready-file", str(ready)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            wait_for("ready file", lambda: ready.exists() or process.poll() is not None)
            yield Simulator(ready)
        finally:
            process.terminate()
