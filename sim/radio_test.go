package sim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// takeRadio lists the size of each notification, with radioClosed for a Close and radioOpened for an Open.
func takeRadio(robot *sim.Robot) (seen []int) {
	for _, effect := range robot.TakeEffects() {
		if effect.Kind != sim.Write {
			seen = append(seen, map[sim.EffectKind]int{sim.Close: radioClosed, sim.Open: radioOpened}[effect.Kind])
		}
		for piece := range slices.Chunk(effect.Bytes, effect.Number-protocol.ATTHeader) {
			seen = append(seen, len(piece))
		}
	}
	return seen
}

const radioClosed, radioOpened = -1, -2

func TestWhatABLEHostIsSent(t *testing.T) {
	const long = "{on: ble, do: garbage, size: 500}" // before a HELLO of 63 bytes
	for name, test := range map[string]struct {
		faults []string
		want   []int
	}{
		"full MTU":  {[]string{long}, []int{244, 244, 12, 63}},
		"small MTU": {[]string{"{on: ble, do: small_mtu}"}, []int{20, 20, 20, 3}},
		"cut":       {[]string{"{on: ble, do: small_mtu}", "{on: ble, do: disconnect_mid_frame, keep: 30}"}, []int{20, 10, radioClosed, radioOpened}},
	} {
		robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.BLE}})
		if err != nil {
			t.Fatal(err)
		}
		for _, fault := range test.faults {
			if _, err := robot.Inject(fault); err != nil {
				t.Fatal(err)
			}
		}
		robot.Advance(0)
		robot.TakeEffects()
		simtest.Apply(t, robot, sim.Input{Kind: sim.LinkUp, Text: "a phone"})
		robot.Advance(900 * time.Millisecond)
		if got := takeRadio(robot); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestARobotIsOffTheAirUntilItIsSwitchedOn(t *testing.T) {
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.BLE}, BootAt: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	robot.Advance(time.Second - 1)
	before := takeRadio(robot)
	robot.Advance(time.Second)
	if after := takeRadio(robot); !slices.Equal(before, []int{radioClosed}) || !slices.Equal(after, []int{radioOpened}) {
		t.Errorf("got %v and then %v", before, after)
	}
}

func TestARobotOutOfRangeTakesNoNewConnection(t *testing.T) {
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.BLE}})
	if err != nil {
		t.Fatal(err)
	}
	simtest.Apply(t, robot, sim.Input{Kind: sim.LinkUp, Text: "a phone"})
	if _, err := robot.Inject("{on: ble, do: out_of_range}"); err != nil {
		t.Fatal(err)
	}
	simtest.Apply(t, robot, sim.Input{At: time.Millisecond, Kind: sim.LinkDown})
	simtest.Apply(t, robot, sim.Input{At: 2 * time.Millisecond, Kind: sim.LinkUp, Text: "a phone"})
	if robot.IsUp(0) {
		t.Error("a host connected within the last connection's timeout")
	}
}

func TestAFaultThatChangesTheMTUTellsTheDriverFirst(t *testing.T) {
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.BLE}})
	if err != nil {
		t.Fatal(err)
	}
	robot.Advance(0)
	robot.TakeEffects()
	mustInject(t, robot, "{on: ble, do: small_mtu}")
	if effects := robot.TakeEffects(); effects[0].Kind != sim.SetMTU || effects[0].Number != 23 || effects[1].Kind != sim.Close {
		t.Errorf("%+v", effects)
	}
}
