package pace

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// examplesOf writes a fault of a kind for each sort of target that it can be on.
func examplesOf(kind *faults.Kind) (examples []string) {
	// These kinds have settings without a default.
	settings := map[string]string{
		"throttle": "to: 200B/s", "inject": "bytes: aa55", "clock_skew": "by: -50%",
		"noise": "sigma: 1cm", "bias": "by: 1cm", "drift": "by: 1cm", "spike": "by: 1cm",
		"load": "current: 1A", "temperature": "to: 40C",
	}[kind.Name]
	if kind.Lasts > 0 {
		settings = "for: 1h"
	}
	targets := map[faults.Class][]string{
		faults.Link: {"usb", "mqtt", "ble", "uart"}, faults.Board: {"base", "arm"},
		faults.Sensor: {"front"}, faults.Actuator: {"left"}, faults.Cell: {"cell"},
	}
	switch kind.Name {
	case "small_mtu", "out_of_range":
		targets[faults.Link] = []string{"ble"}
	case "disconnect_mid_frame":
		targets[faults.Link] = []string{"usb", "mqtt", "ble"}
	case "store_failure":
		targets[faults.Board] = []string{"base"}
	}
	for class := faults.Link; class <= faults.Cell; class <<= 1 {
		if kind.On&class == 0 {
			continue
		}
		for _, target := range targets[class] {
			examples = append(examples, fmt.Sprintf("{on: %s, do: %s, %s}", target, kind.Name, settings))
		}
	}
	return examples
}

func (*countingLink) Open(string) {}

// addStreaming adds a robot with two boards, and a host on each of its transports.
func addStreaming(t *testing.T, pool *Pool) (*Runner, []*countingLink) {
	body := simtest.Body(t, `
boards: [{id: base, transport: [usb-serial, wifi-mqtt, ble]}, {id: arm}]
buses: [{id: uart, type: uart, board: base, peer: arm}]
actuators:
  - {id: left, kind: dc_motor, role: drive_left, board: base, encoder: true}
  - {id: right, kind: dc_motor, role: drive_right, board: base, encoder: true}
sensors: [{id: front, role: distance_front, board: arm}]`)
	robot := transporttest.Must(sim.New(sim.Config{Body: body, Links: []sim.Link{sim.USB, sim.MQTT, sim.BLE}}))(t)
	var counting []*countingLink
	var links []transport.Link
	for range 3 {
		link := &countingLink{flushed: map[protocol.Type]int{}}
		counting, links = append(counting, link), append(links, link)
	}
	return pool.Add(robot, links), counting
}

func TestEndingAnyFaultLeavesTheClockRunningAndDropsNothing(t *testing.T) {
	for _, kind := range faults.Kinds {
		examples := examplesOf(kind)
		if len(examples) == 0 {
			t.Errorf("%s has no target here", kind.Name)
		}
		for _, fault := range examples {
			t.Run(fault, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { beginAndEnd(t, fault) })
			})
		}
	}
}

// beginAndEnd ends a fault from outside the worker, as the control API does, and watches another robot.
func beginAndEnd(t *testing.T, fault string) {
	pool := NewPool(2, false)
	faulty, faultyLinks := addStreaming(t, pool)
	_, bystanderLinks := addStreaming(t, pool)
	pool.Start()
	defer pool.Stop()
	pass(time.Millisecond)
	for _, link := range append(faultyLinks, bystanderLinks...) {
		link.robot.Up("test")
	}
	var injection *sim.Injection
	faulty.Do(func(robot *sim.Robot, now time.Duration) {
		robot.Advance(now)
		injection = transporttest.Must(robot.Inject(fault))(t)
	})
	pass(3 * time.Second)
	faulty.Do(func(robot *sim.Robot, now time.Duration) {
		robot.Advance(now)
		robot.End(injection, now)
		if robot.NextDue() < robot.Now() {
			t.Errorf("at %v, the robot is due at %v", robot.Now(), robot.NextDue())
		}
	})
	pass(time.Second)
	if now, ticks := pool.Now(), bystanderLinks[0].flushed[protocol.TypeEnc]; now != 4*time.Second+time.Millisecond || ticks != 200 {
		t.Errorf("after 4 s, the clock is at %v and the other robot has sent %d ENC, want 200", now, ticks)
	}
	if totals := pool.Totals(); totals.Skipped != 0 || totals.Counters[metrics.LagDrops] != 0 || worstLag(pool) != 0 {
		t.Errorf("%v s were skipped and %d frames dropped, with a lag of %v", totals.Skipped, totals.Counters[metrics.LagDrops], worstLag(pool))
	}
}
