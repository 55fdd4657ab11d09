package refhost

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// simulated is a connection to a simulated robot that follows the test's clock.
// The faults are in force from the start.
func simulated(t *testing.T, faults ...string) Connection {
	body := transporttest.Must(bodies.Load(nil, "isaac", bodies.Options{}))(t)
	pipe := transporttest.Must(sim.NewPipe(sim.Config{Body: body, AutoConsent: true}))(t)
	pipe.Timeout = 0
	buffer := make([]byte, 1<<16)
	transporttest.Must(pipe.Read(buffer))(t) // the first HELLO, which no fault has seen
	for _, fault := range faults {
		transporttest.Must(pipe.Robot.Inject(fault))(t)
	}
	return Connection{"robot", streamRetry, func(ctx context.Context, connected func(), deliver func(Delivery)) error {
		connected()
		fromHost := make(chan []byte, 100)
		for began := time.Now(); ; {
			pipe.Advance(time.Since(began))
			if n, _ := pipe.Read(buffer); n > 0 {
				deliver(Delivery{Data: bytes.Clone(buffer[:n]), Reply: func(data []byte) { fromHost <- bytes.Clone(data) }})
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case data := <-fromHost:
				_, _ = pipe.Write(data) // the link stays up
			case <-time.After(10 * time.Millisecond):
			}
		}
	}}
}

// withSession runs a test on a fake clock, with a session to a simulated robot.
func withSession(t *testing.T, faults []string, test func(*testing.T, *Session)) {
	synctest.Test(t, func(t *testing.T) {
		s := transporttest.Must(Open(t.Context(), simulated(t, faults...), protocol.DefaultProfile()))(t)
		defer s.Close()
		test(t, s)
	})
}

func rotate(t *testing.T, s *Session) (protocol.Tree, error) {
	return s.Calibrate(transporttest.Must(protocol.NewCalSet(protocol.Tree{"display": protocol.Tree{"rotation": 90}}))(t))
}

func TestARequestIsSentAgainAfterANack(t *testing.T) {
	withSession(t, []string{"{on: usb, do: corrupt, in: crc, type: CAL_SET, nth: 1}"}, func(t *testing.T, s *Session) {
		tree, err := rotate(t, s)
		if err != nil || !strings.Contains(fmt.Sprint(tree["display"]), "rotation:90") || tree["imu"] == nil {
			t.Errorf("the tree is %v, error %v", tree, err)
		}
	})
}

func TestAFailedRequestSaysWhy(t *testing.T) {
	for fault, want := range map[string]string{
		"{on: head, do: store_failure}":      "CAL_SET: the board answered ERR",
		"{on: usb, do: drop, type: CAL_SET}": "CAL_SET: no answer came within 5s",
	} {
		withSession(t, []string{fault}, func(t *testing.T, s *Session) {
			if _, err := rotate(t, s); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: the error is %v, want %s", fault, err, want)
			}
		})
	}
}

func TestOpenFailsIfNoRobotIsHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := Open(t.Context(), simulated(t, "{on: usb, do: drop}"), protocol.DefaultProfile())
		if err == nil || err.Error() != "robot: no robot was heard within 5s" {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestALongSkillIsLoadedAndItsWarningsReturned(t *testing.T) {
	withSession(t, nil, func(t *testing.T, s *Session) {
		warnings, err := s.LoadSkill([]byte(`{"rules": [{"name": "odd"}]}`+strings.Repeat(" ", 5000)), true)
		if err != nil || !slices.ContainsFunc(warnings, func(text string) bool { return strings.Contains(text, `"odd"`) }) {
			t.Errorf("the warnings are %q, error %v", warnings, err)
		}
		if _, err := s.LoadSkill([]byte("[]"), false); err == nil {
			t.Error("a bundle that is no object was loaded")
		}
	})
}

func TestAPairingIsSignedAndVerified(t *testing.T) {
	withSession(t, nil, func(t *testing.T, s *Session) {
		if result, err := s.Pair(&protocol.PairChallenge{RobotID: [32]byte{1}, ChainID: 1}); err != nil || result.DeviceKey == [20]byte{} {
			t.Errorf("the result is %+v, error %v", result, err)
		}
	})
}

func TestProvisionFailsUnlessTheBoardStores(t *testing.T) {
	withSession(t, nil, func(t *testing.T, s *Session) {
		config := protocol.Tree{"ssid": "home", "psk": "12345678"}
		provision := func() error { return s.Provision(transporttest.Must(protocol.NewProvision(config))(t)) }
		if err := provision(); err == nil || !strings.Contains(err.Error(), `BAD_CONFIG: "api_base"`) {
			t.Errorf("without api_base, the error is %v", err)
		}
		config["api_base"], config["device_token"] = "https://api.invalid", "token"
		if err := provision(); err != nil {
			t.Error(err)
		}
	})
}
