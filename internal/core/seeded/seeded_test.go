package seeded

import "testing"

func TestAStreamDependsOnlyOnSeedRobotAndName(t *testing.T) {
	streams := ForRobot(1, 2)
	first := streams("imu").Uint64()
	streams("cell").Uint64()
	if again, anew := streams("imu").Uint64(), ForRobot(1, 2)("imu").Uint64(); again != first || anew != first {
		t.Errorf("the same stream begins with %d, %d and %d", first, again, anew)
	}
	for change, other := range map[string]uint64{
		"another seed": ForRobot(2, 2)("imu").Uint64(), "another robot": ForRobot(1, 3)("imu").Uint64(),
		"another name": streams("cell").Uint64(), "seed and robot swapped": ForRobot(2, 1)("imu").Uint64(),
	} {
		if other == first {
			t.Errorf("%s gives the same stream", change)
		}
	}
}
