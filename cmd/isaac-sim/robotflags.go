package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/live/fleet"
	"github.com/isaac-tools/isaac-sim/internal/live/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// robotFlags say which robots there are.
type robotFlags struct {
	bodies       []string
	count        int
	seed         uint64
	bodyHash     string
	idFile       string
	unregistered bool
}

func (r *robotFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.bodies, "body", nil, "a body `FILE`, or a built-in such as isaac.yaml (repeatable)")
	flags.IntVar(&r.count, "count", 1, "run `N` robots of each body")
	flags.Uint64Var(&r.seed, "seed", 0, "fix all randomness with `N` (default: a fresh seed, printed)")
	flags.StringVar(&r.bodyHash, "body-hash", "", "the body hash that your host expects, in `HEX`")
	flags.StringVar(&r.idFile, "robot-ids", "", "a `FILE` of robot ids for the MQTT topics, one a line")
	flags.BoolVar(&r.unregistered, "unregistered", false, "keep every robot on the MQTT topics of its body hash")
	cmd.MarkFlagsMutuallyExclusive("robot-ids", "unregistered")
}

func (r *robotFlags) roster(cmd *cobra.Command, profile *protocol.Profile) (roster sim.Roster, err error) {
	roster = sim.Roster{Count: r.count, Unregistered: r.unregistered}
	if r.bodyHash != "" && len(r.bodies) > 1 {
		return roster, errors.New("--body-hash fits one body; with several, set sim.body_hash in each file")
	}
	for _, name := range r.bodies {
		body, err := loadBody(cmd, name, r.bodyHash, profile)
		if err != nil {
			return roster, err
		}
		roster.Bodies = append(roster.Bodies, body)
	}
	if r.idFile != "" {
		roster.IDs, err = userfiles.RobotIDs(r.idFile)
	}
	return roster, err
}

// seedOrFresh is --seed, or else a seed short enough to retype.
func (r *robotFlags) seedOrFresh(cmd *cobra.Command) uint64 {
	if cmd.Flags().Changed("seed") {
		return r.seed
	}
	return uint64(rand.Uint32())
}

// transportFlags say where hosts find the robots.
type transportFlags struct {
	fleet.Transports
	mqtt mqttFlags
}

func (t *transportFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&t.PTY, "pty", false, "give each robot a serial port (the default with no other transport)")
	flags.StringVar(&t.PTYLink, "pty-link", "", "put the serial port at `PATH`; a folder for several robots")
	flags.StringVar(&t.TCP, "tcp", "", "offer the serial byte stream on `ADDR`; further robots take the next ports")
	t.mqtt.register(flags, "connect each robot to the broker at `URL` (tcp:// or ssl://)")
	flags.StringVar(&t.Broker, "broker", "", "run an MQTT broker on `ADDR`, with the robots attached")
}

func (t *transportFlags) resolve() (transports fleet.Transports, err error) {
	transports = t.Transports
	transports.PTY = t.PTY || t.PTYLink != ""
	for _, flag := range [][2]string{{"--tcp", t.TCP}, {"--broker", t.Broker}} {
		if _, err := netaddr.Normalise(flag[1]); flag[1] != "" && err != nil {
			return transports, fmt.Errorf("%s: %w", flag[0], err)
		}
	}
	transports.MQTT, err = t.mqtt.target()
	return transports, err
}
