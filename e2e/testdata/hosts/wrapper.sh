#!/bin/bash
# Waits for the port, and runs the example host with its output stamped. Usage: wrapper.sh PORT HASH.
set -euo pipefail
until [ -e "$1" ]; do sleep 0.1; done
sleep "0.$((SRANDOM % 900 + 100))" # RANDOM is seeded from the process id, which is real
/usr/bin/python3 "$(dirname "$0")/../../../examples/host.py" "$@" |
  while read -r line; do echo "$(date +%T.%N) $line"; done
