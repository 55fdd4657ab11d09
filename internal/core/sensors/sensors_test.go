package sensors_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestEachKindHasAModelAndAFormOnTheWire(t *testing.T) {
	onWire := protocol.DefaultProfile().SenseRoles
	for _, role := range sensors.Roles[string]() {
		text := fmt.Appendf(nil, "{boards: [{id: main}], sensors: [{id: part, role: %s}]}", role)
		body, err := bodies.Load(fstest.MapFS{"body.yaml": {Data: text}}, "body.yaml", bodies.Options{})
		if err != nil {
			t.Fatal(err)
		}
		robot := physics.New(body.Physics, physics.DefaultWorld(), seeded.ForRobot(1, 0))
		if !robot.Sample(0, new([6]float64)) && sensors.Of(role).Shape != sensors.Bits {
			t.Errorf("%s has no reading; add it to physics/sensor_kinds.go", role)
		}
		if _, ok := onWire[role]; !ok {
			t.Errorf("%s is never sent; add it to sense_roles in protocol/profile.yaml", role)
		}
	}
	for role := range onWire {
		if sensors.Of(role).Shape == sensors.None {
			t.Errorf("the profile has the role %s, which is not defined", role)
		}
	}
}
