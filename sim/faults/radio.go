package faults

import (
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Faults that a radio brings.
var (
	SmallMTU = &Kind{
		Name: "small_mtu", On: Link,
		Doc: "BLE connections agree on a smaller MTU. A connection keeps its MTU for life, so each change closes the one in progress.",
		Params: []Param{{
			Name: "mtu", Unit: Whole, Min: protocol.SmallestMTU, Max: protocol.FullMTU - 1, Default: "23",
			Doc: "a write or notification carries 3 bytes less",
		}},
	}
	OutOfRange = &Kind{
		Name: "out_of_range", On: Link, silences: true,
		Doc: "On BLE, the robot cannot be heard. Frames wait, and arrive late if it is back within the timeout; otherwise they are lost with the connection.",
		Params: []Param{
			{Name: "timeout", Unit: "s", Min: 0.1, Max: 32, Default: "2s", Doc: "the connection's supervision timeout"},
		},
	}
	DisconnectMidFrame = &Kind{
		Name: "disconnect_mid_frame", On: Link, PerFrame: true, silences: true,
		Doc: "The start of a frame arrives, and then the link to the host closes.",
		Params: []Param{
			keep, {Name: "down", Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "how long it stays closed"},
		},
	}
)

var keep = Param{Name: "keep", Unit: Whole, Min: 1, Max: 1031, Doc: "bytes that survive; random by default"}

// checkLink refuses a fault on a link of a kind that cannot have it.
func (s Scope) checkLink(f *Fault, on *yamlfile.Node) {
	for _, link := range f.Links {
		isBus := link >= len(s.HostLinks)
		switch {
		case (f.Kind == SmallMTU || f.Kind == OutOfRange) && (isBus || s.HostLinks[link] != bodies.BLE):
			on.Errorf("%s happens only to BLE; write \"on: ble\", with \"transport: ble\"", f.Kind.Name)
			return
		case f.Kind == DisconnectMidFrame && isBus:
			on.Errorf("%s is a bus, which has no connection to close; use truncate", f.On)
		}
	}
	if f.Kind == OutOfRange {
		f.Filter = Filter{Direction: protocol.ToHost | protocol.ToBoard, Rate: 1, Burst: 1}
	}
}
