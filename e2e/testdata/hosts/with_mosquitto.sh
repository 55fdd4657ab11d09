#!/bin/sh
# Starts Mosquitto, and then the paho host. Usage: with_mosquitto.sh tcp://127.0.0.1:PORT HASH.
set -eu
PATH=$PATH:/usr/sbin
mosquitto -p "${1##*:}" &
sleep 0.2
/usr/bin/python3 "$(dirname "$0")/with_paho.py" "$@"
