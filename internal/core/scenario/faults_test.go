package scenario_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
)

// onLink writes a scenario in which LINK stands for a link. The body's only
// encoder is on the secondary, so every link carries 50 ENC a second.
func onLink(link string, steps ...string) string {
	const body = "{boards: [{id: base, transport: [usb-serial, wifi-mqtt]}, {id: arm}], " +
		"buses: [{id: uart, type: uart, board: base, peer: arm}], actuators: [{id: winch, kind: dc_motor, board: arm, encoder: true}]}"
	text := strings.Replace(script(append([]string{"wait: 10ms"}, steps...)...), "isaac.yaml", body, 1)
	if link == "mqtt" {
		text += "transport: mqtt\n"
	}
	return strings.ReplaceAll(text, "LINK", link)
}

var links = []string{"usb", "mqtt", "uart"}

func encs(count string) string {
	return fmt.Sprintf("expect: {frame: ENC, on: LINK, count: %q, for: 1s}", count)
}

const ping = "send: {type: PING, t_ms: 7}"

func pong(timing string) string {
	return "expect: {frame: {type: PONG, t_ms: 7, on: LINK}, " + timing + "}"
}

// effect is a fault, and steps that pass while it is in force and at no other time.
type effect struct {
	fault string
	steps []string
}

var linkEffects = []effect{
	{"do: drop", []string{encs("0")}},
	{"do: corrupt, in: crc, dir: to_host", []string{"expect: {frame: {type: ENC, crc: bad, on: LINK}, count: 50, for: 1s}"}},
	{"do: truncate, keep: 1", []string{encs("0")}},
	{"do: garbage, size: 50", []string{"fault: {on: LINK, do: throttle, to: 1500B/s, for: 2s}", encs("< 30")}},
	{"do: duplicate, copies: 2", []string{encs(">= 150")}},
	{"do: reorder, type: CMD_ACTUATOR", []string{teleop, "drive: {winch: 1}", "drive: {winch: 2}", "wait: 10ms", "expect: winch.command == 1"}},
	{"do: delay, by: 50ms", []string{ping, pong("count: 0, for: 99ms"), pong("within: 110ms")}},
	{"do: throttle, to: 200B/s", []string{encs("5..12")}},
	{"do: split, gap: 5ms", []string{encs("5..12")}},
	{"do: disconnect", []string{encs("0"), "expect: not LINK.connected"}},
	{"do: half_open", []string{ping, encs("0")}},
}

func replugFor(hello string) []string {
	return []string{"fault: {on: usb, do: disconnect, for: 1ms}", "expect: {frame: {type: HELLO, " + hello + "}}"}
}

func whileDriving(condition string) []string {
	return []string{teleop, "set: {pose.x: 0, pose.y: 0}", "drive: {left: 400, right: 400}", "wait: 500ms", "expect: " + condition}
}

func soon(condition string) []string { return []string{"wait: 100ms", "expect: " + condition} }

var otherEffects = []effect{
	{"on: head, do: reboot", soon("not on and usb.connected")},
	{"on: head, do: brownout", soon("not on and not usb.connected")},
	{"on: head, do: hang", []string{"expect: {no_frame: {dir: to_host}, for: 100ms}", "expect: on"}},
	{"on: head, do: clock_skew, by: -50%", []string{"expect: {frame: ENC, count: 12..25, for: 1s}"}},
	{"on: head, do: wrong_hash, hash: " + strings.Repeat("ab", 32), replugFor("body_hash: " + strings.Repeat("ab", 32))},
	{"on: head, do: proto_ver, version: 0", replugFor("proto_ver: 0")},
	{"on: head, do: store_failure", []string{"calibrate: {display: {rotation: 90}}", "expect: {frame: {type: ERR, code: INTERNAL}}", "expect: display.rotation == 0"}},
	{"on: imu, do: noise, axis: gyro, sigma: 1rad/s", []string{"expect: {that: host.imu.gyro_x > 1, within: 2s}", "expect: {that: host.imu.gyro_x < -1, within: 2s}"}},
	{"on: imu, do: bias, axis: accel_x, by: 1g", soon("host.imu.accel_x > 9 and abs(host.imu.accel_y) < 1")},
	{"on: imu, do: drift, axis: gyro_x, by: 2rad/s", []string{"wait: 100ms", "let: {x: host.imu.gyro_x}", "wait: 500ms", "expect: host.imu.gyro_x > x + 0.9"}},
	{"on: talk, do: stuck, value: 1", soon("host.talk.value == 1 and not talk.pressed")},
	{"on: imu, do: dropout", []string{"expect: {no_frame: {type: SENSE, readings: {imu: any}}, for: 200ms}"}},
	{"on: imu, do: spike, axis: gyro_z, by: 5rad/s, rate: 20%", []string{"expect: {that: host.imu.gyro_z > 4, within: 2s}", "expect: {that: host.imu.gyro_z < 1, within: 1s}"}},
	{"on: left, do: stall", whileDriving("left.rpm == 0 and right.rpm > 10")},
	{"on: left, do: weak, by: 90%", whileDriving("left.rpm < 0.7 * right.rpm")},
	{"on: left, do: reversed", whileDriving("left.rpm < -50")},
	{"on: left, do: disconnected", whileDriving("left.current == 0 and right.current > 0")},
	{"on: left, do: slip, by: 80%", whileDriving("left.rpm > 50 and chassis.yaw_rate > 1")},
	{"on: left, do: lost_ticks, by: 100%", whileDriving("left.rpm > 50 and left.ticks == 0")},
	{"on: cell, do: load, current: 1A", soon("cell.current > 1")},
	{"on: cell, do: ageing, capacity: 10%", []string{"let: {soc: cell.soc}", "wait: 10s", "expect: soc - cell.soc > 0.05%"}},
	{"on: cell, do: temperature, to: 10°C", soon("ambient < 11")},
	{"on: cell, do: charger_fault", append([]string{"plug: charger"}, soon("charger.fault")...)},
}

// checkOnAndOff plays an effect's steps in each state of its fault. healthy
// is steps that pass once it is over.
func checkOnAndOff(t *testing.T, write func(...string) string, e effect, healthy ...string) {
	// This outlasts any steps. It is no longer, since a run goes on until its faults end.
	const long = "1min"
	fault := func(name, length string) string {
		return fmt.Sprintf("fault: {%s, name: %s, for: %s, optional: true}", e.fault, name, length)
	}
	for _, on := range [][]string{
		{fault("x", long)},
		{fault("x", long), fault("y", long), "clear: x"},
		{fault("x", long), fault("y", long), "clear: y"},
	} {
		mustPass(t, write(slices.Concat(on, e.steps)...))
	}
	for _, off := range [][]string{
		{},
		{fault("x", "1s"), "wait: 4s"},
		{fault("x", long), fault("y", long), "wait: 1s", "clear: all", "wait: 3s"},
	} {
		mustPass(t, write(slices.Concat(off, healthy)...))
		mustFail(t, write(slices.Concat(off, e.steps)...))
	}
}

func TestEachFaultOnAndOff(t *testing.T) {
	for _, e := range linkEffects {
		for _, link := range links {
			t.Run(link+" "+e.fault, func(t *testing.T) {
				write := func(steps ...string) string { return onLink(link, steps...) }
				checkOnAndOff(t, write, effect{"on: LINK, " + e.fault, e.steps}, encs("50"), ping, pong("within: 1ms"), "expect: LINK.acknowledged")
			})
		}
	}
	for _, e := range otherEffects {
		t.Run(strings.ReplaceAll(e.fault, "/", ""), func(t *testing.T) {
			checkOnAndOff(t, script, e, "expect: {frame: ENC, count: 50, for: 1s}", "expect: usb.acknowledged")
		})
	}
	for _, kind := range faults.Kinds {
		tested := func(e effect) bool { return strings.Contains(e.fault+",", "do: "+kind.Name+",") }
		if !kind.Instant && !slices.ContainsFunc(slices.Concat(linkEffects, otherEffects, bleEffects), tested) {
			t.Errorf("%s has no entry in the tables of effects", kind.Name)
		}
	}
}

func TestFiltersChooseFrames(t *testing.T) {
	for filter, count := range map[string]string{
		"type: ENC": "0", "type: [LOG, ENC]": "0", "type: PONG": "50", "dir: to_host": "0", "dir: to_board": "50",
		"type: ENC, nth: 50": "49", "type: ENC, nth: 51, optional: true": "50", "type: ENC, every: 10": "45",
		"type: ENC, nth: 41, every: 2": "45", "type: ENC, nth: 1, burst: 7": "43", "type: ENC, every: 20, burst: 3": "44",
		"type: ENC, rate: 0%": "50", "type: ENC, rate: 50%": "13..37",
	} {
		for _, link := range links {
			mustPass(t, onLink(link, "fault: {on: LINK, do: drop, "+filter+"}", encs(count)))
		}
	}
}

func TestStackedFaultsCombine(t *testing.T) {
	const (
		delay     = "fault: {on: LINK, do: delay, by: 30ms, dir: to_host}"
		duplicate = "fault: {on: LINK, do: duplicate, type: ENC}"
		halve     = "fault: {on: LINK, do: drop, type: ENC, every: 2}"
	)
	for _, link := range links {
		mustPass(t, onLink(link, delay, delay, ping, pong("count: 0, for: 59ms"), pong("within: 2ms")))
		mustPass(t, onLink(link, halve, halve, encs("13")))
		mustPass(t, onLink(link, "repeat: {times: 30, steps: ["+duplicate+"]}", encs("1550")))
		mustPass(t, onLink(link, "fault: {on: LINK, do: throttle, to: 200B/s}", "fault: {on: LINK, do: split, for: 500ms}", encs("5..12")))
		mustPass(t, onLink(link, delay, "wait: 10ms", ping, "wait: 5ms", "fault: {on: LINK, do: half_open}", pong("count: 0, for: 1s")))
	}
	mustPass(t, script("fault: {on: cell, do: load, current: 1A}", "fault: {on: cell, do: load, current: 500mA}", "wait: 50ms", "expect: 1.5 < cell.current < 1.7"))
	mustPass(t, script(slices.Concat(slices.Repeat([]string{"fault: {on: left, do: reversed}"}, 2), whileDriving("left.rpm > 50"))...))
}

func TestInjectionReachesEitherEndOfAnyLink(t *testing.T) {
	for _, link := range links {
		mustPass(t, onLink(link,
			"fault: {on: LINK, do: drop, dir: to_board, optional: true}",
			"fault: {on: LINK, do: inject, frame: {type: PING, t_ms: 7}, dir: to_board}", pong("within: 1ms"),
			"fault: {on: LINK, do: inject, frame: {type: LOG, text: boo}}", "expect: {frame: {type: LOG, text: boo, on: LINK}, count: 1, for: 1s}"))
	}
	mustPass(t, script("fault: {on: usb, do: disconnect, for: 1s}", "fault: {on: head, do: inject, frame: {type: LOG, text: boo}}",
		"expect: {no_frame: LOG, for: 999ms}", "expect: {frame: {type: LOG, text: boo}, within: 1ms}"))
}

func TestAWrappedClockLastsUntilTheNextBoot(t *testing.T) {
	mustPass(t, script("fault: {on: head, do: clock_wrap, in: 1s}", "expect: t_ms == 2^32 - 1000", "wait: 1500ms", "expect: t_ms == 500",
		"fault: {on: head, do: reboot, for: 100ms}", "wait: 300ms", "expect: t_ms == 200"))
}

func TestTimedFaultsKeepTheirTimes(t *testing.T) {
	mustPass(t, script("expect: {that: usb.connected, for: 1233ms}", "wait: 1ms", "expect: {that: not usb.connected, for: 99ms}", "wait: 1ms", "expect: usb.connected")+
		"faults: [{at: 1234ms, for: 100ms, on: usb, do: disconnect}]")
}

func TestAFaultAtZeroCatchesTheFirstFrame(t *testing.T) {
	const dropHello = "start: boot\nfaults: [{at: 0s, on: LINK, do: drop, nth: 1, dir: to_host}]"
	for _, link := range links {
		mustPass(t, onLink(link, "expect: {frame: HELLO, on: LINK, within: 2s}", "expect: time >= 2s")+strings.ReplaceAll(dropHello, "LINK", link))
	}
	// The steps wait for the handshake that the fault has put off, and its length counts from there.
	mustPass(t, script("expect: time == 300ms", "expect: {frame: ENC, count: 65, for: 1s}")+
		"faults: [{on: usb, do: delay, by: 300ms, dir: to_host, for: 500ms}]")
}
