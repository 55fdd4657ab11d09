"""A host for any number of robots on MQTT. Usage: with_paho.py tcp://HOST:PORT HASH."""

import sys
import threading
import time
from urllib.parse import urlsplit

import paho.mqtt.client as mqtt
from spinner import PING_INTERVAL, Spinner


def main(url: str, body_hash: str) -> None:
    robots: dict[str, Spinner] = {}
    lock = threading.Lock()

    def on_message(client: mqtt.Client, _: object, message: mqtt.MQTTMessage) -> None:
        down = message.topic.removesuffix("up") + "down"
        with lock:
            if down not in robots:
                robots[down] = Spinner(lambda frame: client.publish(down, frame), body_hash)
            robots[down].receive(message.payload)

    client = mqtt.Client()
    client.on_connect = lambda client, *_: client.subscribe("isaac/+/up")
    client.on_message = on_message
    client.connect_async(urlsplit(url).hostname or "127.0.0.1", urlsplit(url).port or 1883)
    client.loop_start()
    while True:
        time.sleep(PING_INTERVAL)
        with lock:
            for robot in robots.values():
                robot.tick()


main(*sys.argv[1:])
