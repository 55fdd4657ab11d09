//go:build linux

// Command bench measures the built simulator beside its baselines, as separate
// processes in one run. All traffic stays on loopback.
//
//	go run ./internal/dev/bench pty         # round trips, beside a bare echo
//	go run ./internal/dev/bench fleet       # to a sink, beside paho, mqtt.js and bare writes
//	go run ./internal/dev/bench mosquitto   # through Mosquitto to one subscriber
//	go run ./internal/dev/bench broker      # through --broker to one subscriber
//	go run ./internal/dev/bench ptys        # a serial port each
//	go run ./internal/dev/bench dashboard   # what an open dashboard costs
//	go run ./internal/dev/bench features    # each command, route and link, on small and large inputs
//	go run ./internal/dev/bench virtual     # real hosts on the virtual clock
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	commands := map[string]func(args []string) error{
		"pty": benchPTY, "fleet": benchFleet, "features": benchFeatures, "virtual": benchVirtual,
		"mosquitto": withLoad(1000, benchMosquitto), "broker": withLoad(2000, benchBroker),
		"ptys": withLoad(200, benchPTYs), "dashboard": withLoad(1000, benchDashboard),
		// These are the baselines, which the others start.
		"echo": serveEcho,
		"paho": func(args []string) error { return runBaseline(args, connectPaho) },
		"bare": func(args []string) error { return runBaseline(args, connectBare) },
	}
	err := errors.New("usage: bench pty|fleet|mosquitto|broker|ptys|dashboard|features|virtual [flags]")
	if len(os.Args) > 1 && commands[os.Args[1]] != nil {
		err = commands[os.Args[1]](os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
