"""A host whose threads read, ping and write. Usage: with_threads.py PORT HASH."""

import contextlib
import queue
import sys
import threading
import time

import serial  # type: ignore[import]
from spinner import PING_INTERVAL, Spinner


def serve(port: serial.SerialBase, body_hash: str) -> None:
    outbox: queue.Queue[bytes] = queue.Queue()
    host, lock, closed = Spinner(outbox.put, body_hash), threading.Lock(), threading.Event()

    def write() -> None:
        with contextlib.suppress(serial.SerialException):  # the reader notices too
            while frame := outbox.get():
                port.write(frame)

    def ping() -> None:
        while not closed.wait(PING_INTERVAL):
            with lock:
                host.tick()

    threads = [threading.Thread(target=write), threading.Thread(target=ping)]
    for thread in threads:
        thread.start()
    try:
        while True:
            data = port.read(port.in_waiting or 1)
            with lock:
                host.receive(data)
    finally:
        closed.set()
        outbox.put(b"")
        for thread in threads:
            thread.join()


def main(url: str, body_hash: str) -> None:
    while True:
        try:
            with serial.serial_for_url(url, 921600, timeout=0.25) as port:
                serve(port, body_hash)
        except OSError as error:
            print(error)
        time.sleep(0.5)


main(*sys.argv[1:])
