//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// featureTimer times features in the working folder. After a failure it does no more.
type featureTimer struct {
	binary string
	names  []string
	times  map[string][]time.Duration // a median for each scale
	err    error
}

// benchFeatures times each feature on one set of inputs, and on one ten times as large.
func benchFeatures([]string) error {
	binary, err := buildSimulator()
	if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(binary))
	s := featureTimer{binary: binary, times: map[string][]time.Duration{}}
	for _, scale := range []int{1, 10} {
		folder := filepath.Join(filepath.Dir(binary), strconv.Itoa(scale))
		if err := errors.Join(writeInputs(folder, scale), os.Chdir(folder)); err != nil {
			return err
		}
		s.offline()
		s.withSimulator(s.links, "--body", "body.yaml", "--pty", "--tcp", ":0", "--broker", ":0")
		s.withSimulator(s.api, "--body", "isaac", "--count", strconv.Itoa(100*scale), "--broker", ":0", "--http", ":0")
	}
	if s.err != nil {
		return s.err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "median ms\tsmall\tten times that")
	for _, name := range s.names {
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\n", name, s.times[name][0].Seconds()*1e3, s.times[name][1].Seconds()*1e3)
	}
	return table.Flush()
}

func (s *featureTimer) time(name string, runs int, do func() error) {
	var samples []time.Duration
	for i := 0; i < runs && s.err == nil; i++ {
		began := time.Now()
		if err := do(); err != nil {
			s.err = fmt.Errorf("%s: %w", name, err)
		}
		samples = append(samples, time.Since(began))
	}
	if s.times[name] == nil {
		s.names = append(s.names, name)
	}
	s.times[name] = append(s.times[name], percentile(samples, 50))
}

// command times a whole process. The arguments in where follow line, and are left
// out of the row's name.
func (s *featureTimer) command(line string, where ...string) {
	s.time(line, 5, func() error {
		var log strings.Builder
		cmd := exec.Command(s.binary, append(strings.Fields(line), where...)...)
		cmd.Stderr = &log
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%w: %s", err, &log)
		}
		return nil
	})
}

func (s *featureTimer) offline() {
	for _, line := range []string{
		"check body.yaml", "check world.yaml", "check steps.yaml", "test steps.yaml", "test fleet.yaml", "test minute.yaml --record .",
		"run --body body.yaml --duration 1ms", "run --body isaac --mic sound.wav --duration 1ms",
	} {
		s.command(line)
	}
	for _, line := range []string{"decode --check", "decode", "decode --format jsonl", "decode --format csv", "replay --as host --body body.yaml"} {
		s.command(line, "minute-seed-1/isaac-0/frames.bin")
	}
}

func (s *featureTimer) withSimulator(use func(*fleet.Ready) error, args ...string) {
	if s.err != nil {
		return
	}
	process, _, err := startChild(s.binary, append(args, "--ready-file", "ready.json")...)
	if s.err = err; err != nil {
		return
	}
	defer process.stop()
	var ready fleet.Ready
	data, err := os.ReadFile("ready.json")
	for giveUp := time.Now().Add(5 * time.Second); err != nil && time.Now().Before(giveUp); time.Sleep(time.Millisecond) {
		data, err = os.ReadFile("ready.json")
	}
	if s.err = errors.Join(err, json.Unmarshal(data, &ready)); s.err == nil {
		err = use(&ready)
		s.err = errors.Join(s.err, err)
	}
}

func (s *featureTimer) links(ready *fleet.Ready) error {
	broker, err := mqttclient.ParseTarget(ready.Broker, "")
	if err != nil {
		return err
	}
	robot := ready.Robots[0]
	for _, link := range []struct {
		flag, where string
		connection  refhost.Connection
	}{{"--port", robot.PTY, refhost.Serial(robot.PTY)}, {"--tcp", robot.TCP, refhost.TCP(robot.TCP)}, {"--mqtt", ready.Broker, refhost.MQTT(broker, robot.RobotID)}} {
		s.command("host skill skill.json "+link.flag, link.where)
		session, err := refhost.Open(context.Background(), link.connection, protocol.DefaultProfile())
		if err != nil {
			return err
		}
		s.time("CAL_GET to CAL_DATA, "+link.flag, 1001, func() error {
			_, err := session.Calibrate(&protocol.CalGet{})
			return err
		})
		session.Close()
	}
	return nil
}

func (s *featureTimer) api(ready *fleet.Ready) error {
	client, err := control.NewClient(ready.HTTP, "")
	if err != nil {
		return err
	}
	for _, request := range [][3]string{
		{"GET", "/api/status"}, {"GET", "/metrics"}, {"GET", "/api/robots"}, {"GET", "/api/robots/isaac-0"},
		{"POST", "/api/actions", "{set: {cell.soc: 70%}}"}, {"POST", "/api/faults", "{on: mqtt, do: drop, for: 1ms}"},
	} {
		s.time(request[0]+" "+request[1], 51, func() error {
			answer, err := client.Open(context.Background(), request[0], request[1], []byte(request[2]))
			if err != nil {
				return err
			}
			defer answer.Close()
			_, err = io.Copy(io.Discard, answer)
			return err
		})
	}
	s.command("ctl get left.rpm --robot isaac-0", "--http", ready.HTTP)
	return nil
}
