package boards_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
	"github.com/isaac-tools/isaac-sim/sim"
)

type tree = protocol.Tree

const smallBody = `
boards: [{id: b, transport: [usb-serial, wifi-mqtt]}]
actuators: [{id: m, kind: dc_motor}]
calibration: {motors: {m: {deadband: 40, ticks_per_rev: 617}}, imu: {gyro_offset: [1, 2, 3]}}`

func calibrate(t *testing.T, r *simtest.Rig, update tree) []protocol.Message {
	t.Helper()
	return r.Send(&protocol.CalSet{CBOR: cbor(t, update)})
}

func TestCalibrationMergesAndSurvivesAReboot(t *testing.T) {
	r := simtest.New(t, smallBody)
	stored := []protocol.Message{&protocol.CalData{CBOR: cbor(t, tree{
		"motors": tree{"m": tree{"deadband": 55, "ticks_per_rev": 617}}, "imu": tree{"gyro_offset": []any{0.5}},
	})}}
	want(t, "reply", calibrate(t, r, tree{"motors": tree{"m": tree{"deadband": 55.0}}, "imu": tree{"gyro_offset": []any{0.5}}, "psk": "x"}), stored)
	wantErr(t, "not a map", r.Send(&protocol.CalSet{CBOR: []byte{0x80}}), 2)
	wantErr(t, "too large once merged", calibrate(t, r, tree{"display": tree{"rotation": strings.Repeat("x", 980)}}), 2)
	r.Fault("{on: b, do: store_failure, for: 1s}")
	wantErr(t, "a broken store", calibrate(t, r, tree{"a": 1}), 7)
	reboot(r)
	want(t, "after a reboot", r.Send(&protocol.CalGet{}), stored)
}

func TestCalibrationHasItsEffectOnEveryBoard(t *testing.T) {
	const body = `
extends: rover
sensors: [{id: imu, board: mast}]
sim: {ideal: true}`
	r := simtest.New(t, body)
	calibrate(t, r, tree{
		"motors": tree{"left": tree{"reverse": true}, "winch": tree{"reverse": true}, "lift": tree{"deadband": 500}, "turret": tree{"reverse": true}},
		"servos": tree{"shoulder": tree{"center_us": 1700, "max_us": 2600}},
		"imu":    tree{"gyro_offset": []any{0.25, 0, 0}},
	})
	r.Send(simtest.Teleop(0, 600, 1, 1500, 3, 200, 4, 600, 5, 1)...)
	r.Run(400 * ms)
	if r.Get("left.rpm") > -10 || r.Get("winch.rpm") > -10 || r.Get("turret.rpm") >= 0 || r.Get("lift.rpm") < 10 {
		t.Errorf("rpm: left %v, winch %v, turret %v, lift %v", r.Get("left.rpm"), r.Get("winch.rpm"), r.Get("turret.rpm"), r.Get("lift.rpm"))
	}
	if angle := r.Get("shoulder.angle"); math.Abs(angle-200*math.Pi/2000) > 0.02 {
		t.Errorf("the shoulder is at %v rad", angle)
	}
	want(t, "gyro x", readingsOf(r.Tap)[0][0].Values[3], -0.25)
	r.Send(simtest.Actuate(1, 9000))
	r.Run(5 * ms)
	want(t, "a widened limit", r.Command(1), 2600)
}

func TestTheDeprecatedKeys(t *testing.T) {
	net := tree{"net": tree{"ssid": "lab", "api_base": "http://x", "psk": "hunter22"}}
	update := tree{"pairing": tree{
		"robot_id": "0x" + strings.Repeat("ab", 32), "owner": bytes.Repeat([]byte{1}, 20), "nonce": "258", "chain_id": 8453,
		"contract": "0x" + strings.Repeat("02", 20),
	}}
	challenge := protocol.PairChallenge{
		RobotID: [32]byte(bytes.Repeat([]byte{0xAB}, 32)), Owner: [20]byte(bytes.Repeat([]byte{1}, 20)),
		Nonce: [32]byte{30: 1, 31: 2}, ChainID: 8453, Contract: [20]byte(bytes.Repeat([]byte{2}, 20)),
	}
	for revision, acks := range map[string]int{"1.0": 0, "1.1": 1, "1.2": 1} {
		r := simtest.New(t, "extends: isaac\nsim: {boards: {head: {revision: "+revision+"}}}")
		calibrate(t, r, net)
		calibrate(t, r, update)
		press(r, "talk")
		want(t, revision+" provisioned and paired", []float64{r.Get("provisioned"), r.Get("paired")}, []float64{1, 1})
		want(t, revision+" acknowledgements", len(simtest.Only[*protocol.ProvisionAck](r.Tap)), acks)
		results, args := simtest.Only[*protocol.PairResult](r.Tap), simtest.Only[*protocol.Event](r.Tap)[0].Args
		if revision == "1.0" && len(args) == 85 {
			results = append(results, &protocol.PairResult{DeviceKey: [20]byte(args), Signature: [65]byte(args[20:]), Digest: pairing.Digest(&challenge)})
		} else if len(args) > 0 {
			t.Errorf("%s: EVENT paired has args", revision)
		}
		if len(results) != 1 || pairing.Verify(&challenge, results[0]) != nil {
			t.Errorf("%s: results %v", revision, results)
		}
		for _, arrival := range r.Got {
			if bytes.Contains(arrival.Frame, []byte("hunter22")) || bytes.Contains(arrival.Frame, []byte("owner")) {
				t.Errorf("%s echoed %q", revision, arrival.Frame)
			}
		}
	}
	r := simtest.New(t, "extends: isaac\nsim: {boards: {head: {revision: 1.3}}}")
	wantErr(t, "net in 1.3", calibrate(t, r, net), 2)
	wantErr(t, "pairing in 1.3", calibrate(t, r, update), 2)
}

func TestEveryBoardKeepsTheCalibrationBesideTheDeprecatedKeys(t *testing.T) {
	for _, body := range []string{"isaac", "rover", "arm", "line-follower"} {
		for _, firmware := range bodies.Firmwares {
			for _, revision := range []bodies.Revision{bodies.Rev11, bodies.Rev12} {
				r := simtest.With(t, sim.Config{Body: simtest.Body(t, body).With(bodies.Override{Firmware: firmware, Revision: revision})})
				calibrate(t, r, tree{"net": goodConfig, "pairing": tree{}, "display": tree{"rotation": 90}})
				name := fmt.Sprint(body, " ", firmware, " ", revision)
				want(t, name+": ERRs", simtest.Only[*protocol.Err](r.Tap), nil)
				want(t, name+": CAL_DATA", len(simtest.Only[*protocol.CalData](r.Tap)), 1)
				want(t, name+": rotation", r.Robot.Board(0).Display().Rotation, 90)
				logs := simtest.Only[*protocol.Log](r.Tap)
				want(t, name+": a warning", len(logs) > 0 && strings.HasPrefix(logs[len(logs)-1].Text, "pairing in CAL_SET was ignored"), true)
			}
		}
	}
}

func TestCalDataHoldsOnlyTheStatedKeys(t *testing.T) {
	mixed := cbor(t, tree{
		"wifi": tree{"password": "x"}, "Net": 1, "display": tree{"rotation": 90, "net": tree{"ssid": "lab"}},
		"motors": tree{"m": tree{"reverse": true, "colour": 1}, "note": "x"},
	})
	stated := []protocol.Message{&protocol.CalData{CBOR: cbor(t, tree{"display": tree{"rotation": 90}, "motors": tree{"m": tree{"reverse": true}}})}}
	body := simtest.Body(t, "boards: [{id: b}]")
	want(t, "after CAL_SET", simtest.With(t, sim.Config{Body: body}).Send(&protocol.CalSet{CBOR: mixed}), stated)
	r := simtest.With(t, sim.Config{Body: body, Memory: boards.Memory{Calibration: mixed}})
	want(t, "from an earlier version's store", r.Send(&protocol.CalGet{}), stated)
}

func TestNothingIsAcknowledgedBeforeItIsStored(t *testing.T) {
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, smallBody), Persists: true})
	if err != nil {
		t.Fatal(err)
	}
	simtest.Apply(t, robot, sim.Input{Kind: sim.LinkUp, Text: "test"})
	profile := protocol.DefaultProfile()
	effects := func() (kinds []string) {
		for _, effect := range robot.TakeEffects() {
			if effect.Kind == sim.Persist {
				kinds = append(kinds, "persist")
			} else if t, _ := profile.Type(protocol.Frame(effect.Bytes).ID()); t != protocol.TypeHello {
				kinds = append(kinds, t.String())
			}
		}
		return kinds
	}
	for _, m := range []protocol.Message{&protocol.CalSet{CBOR: cbor(t, tree{"a": 1})}, &protocol.CalGet{}, provision(t, goodConfig), &protocol.Ping{}} {
		frame, _ := profile.Append(nil, 0, m)
		robot.Input(0, 0, frame)
	}
	want(t, "at once", effects(), []string{"persist", "PONG"})
	simtest.Apply(t, robot, sim.Input{At: ms, Kind: sim.Stored})
	want(t, "after the first write", effects(), []string{"CAL_DATA", "CAL_DATA", "persist"})
	simtest.Apply(t, robot, sim.Input{At: 2 * ms, Kind: sim.Stored, Text: errDisk.Error()})
	want(t, "after the second fails", effects(), []string{"PROVISION_ACK"})
	if memory := robot.Memory(); memory.Calibration == nil || memory.Config != nil {
		t.Errorf("memory %v", memory)
	}
}
