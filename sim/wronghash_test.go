package sim

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestAWrongHashCanDifferInOneByte(t *testing.T) {
	body, err := bodies.Load(nil, "isaac", bodies.Options{})
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Body: body, Profile: protocol.DefaultProfile()}
	for text, at := range map[string]int{"{on: primary, do: wrong_hash, byte: 0}": 0, "{on: primary, do: wrong_hash, byte: 31}": 31} {
		fault, err := config.FaultScope().Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		want := body.Hash
		want[at] = ^want[at]
		if got := wrongHash(body.Hash, fault); got != want {
			t.Errorf("%s gives %x, want %x", text, got, want)
		}
	}
}
