package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// remoteLink is the one link of a robot with Config.Remote.
const remoteLink = 0

// FromRemote gives a robot with Config.Remote a frame that its board sent. The
// frame passes the link's faults on its way to the host.
func (r *Robot) FromRemote(at time.Duration, frame protocol.Frame) {
	r.Advance(at)
	r.nodes[0].Write(remoteLink, frame)
	r.settle()
}

// toRemote passes on bytes that have got past the link's faults.
func (r *Robot) toRemote(data []byte) {
	r.config.Remote(data)
	r.remoteDecoder.Arrived(r.now)
	for frame, rest := r.remoteDecoder.Next(data); frame != nil; frame, rest = r.remoteDecoder.Next(rest) {
		r.nodes[0].Received(remoteLink, frame)
	}
}
