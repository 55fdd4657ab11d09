package control

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestAFaultIsOfferedJustWhereItIsAccepted(t *testing.T) {
	for _, name := range bodies.BuiltInNames() {
		config := sim.Config{Body: simtest.Body(t, name), Profile: protocol.DefaultProfile(), Links: fleet.Transports{TCP: ":0"}.Links()}
		scope := faults.Scope{Body: config.Body, Profile: config.Profile, HostLinks: config.Transports()}
		for _, kind := range faultKindsOf(&config) {
			axis := slices.IndexFunc(kind.Settings, func(s Setting) bool { return s.Name == "axis" })
			for _, target := range scope.Targets(^faults.Class(0)) {
				// A mistake in the target is on line 2, and one in a setting is not.
				text := fmt.Sprintf("do: %s\non: %s\n", kind.Name, target.On)
				_, err := scope.Parse(text)
				offered := slices.Contains(kind.Targets, target.On)
				if offered == strings.Contains(fmt.Sprint(err), "fault:2:") {
					t.Errorf("%s: %s on %s: offered is %t, and the error is %v", name, kind.Name, target.On, offered, err)
				}
				if offered && axis >= 0 {
					_, err := scope.Parse(text + "axis: gyro")
					if slices.Contains(kind.Settings[axis].NotOn, target.On) != strings.Contains(fmt.Sprint(err), "has no axes") {
						t.Errorf("%s: %s on %s: axis is not on %q, and the error is %v", name, kind.Name, target.On, kind.Settings[axis].NotOn, err)
					}
				}
			}
		}
	}
}

func TestAnIDEndsOneFaultOfOneRobot(t *testing.T) {
	a := serve(t, "", "room", "isaac", "rover")
	for range 2 {
		a.want("POST /api/faults", "{on: left, do: stall}", http.StatusOK)
	}
	a.want("DELETE /api/faults?name=isaac-0%231&robot=rover-0", "", http.StatusNotFound)
	if left := a.want("DELETE /api/faults?name=isaac-0%231", "", http.StatusOK, "isaac-0#2", "rover-0#1", "rover-0#2"); strings.Contains(left, "isaac-0#1") {
		t.Errorf("it is still in force: %s", left)
	}
	a.want("DELETE /api/faults?name=isaac-0%231", "", http.StatusNotFound, "no fault in force")
}
