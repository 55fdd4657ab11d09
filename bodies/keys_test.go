package bodies

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestNoTwoIDsShareTheNameOfTheirValues(t *testing.T) {
	const text = `
boards: [{id: b-1}, {id: b_1}, {id: arm}]
buses: [{id: host, type: uart, peer: b_1}, {id: the-link, type: uart, peer: arm}]
actuators: [{id: arm-1, kind: servo}, {id: arm_1, kind: servo}, {id: cell, kind: servo}, {id: arm, kind: servo}]
sensors: [{id: arm.1, role: line}, {id: arm_1-, role: line}]`
	body, err := Load(fstest.MapFS{"b": {Data: []byte(text)}}, "b", Options{})
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	for _, board := range body.Boards {
		keys = append(keys, board.Key, board.Bus.Key)
	}
	for _, part := range body.Actuators {
		keys = append(keys, part.Key)
	}
	for _, part := range body.Sensors {
		keys = append(keys, part.Key)
	}
	want := []string{"b_1_", "", "b_1", "host_", "arm", "the_link", "arm_1__", "arm_1", "cell_", "arm", "arm_1___", "arm_1_"}
	if !slices.Equal(keys, want) || len(body.Warnings) != 5 {
		t.Errorf("the keys are %q, and the warnings %q", keys, body.Warnings)
	}
}
