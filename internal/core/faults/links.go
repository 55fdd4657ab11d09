package faults

import (
	"math"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// LinkState is what faults hold on one link.
type LinkState struct {
	Disconnected bool
	Jitter       time.Duration // of the first dial once it is no longer Disconnected
	HalfOpen     bool
	MTU          int
	// OutOfRange allows no new connection. The one in progress is lost at LostAt.
	OutOfRange bool
	LostAt     time.Duration
}

// linkKinds are the faults of a whole link, and those that a radio brings.
var linkKinds = []*Kind{
	{
		Name: "disconnect", On: Link, silences: true,
		Doc: "The cable is pulled: a serial port really goes and comes back behind its link, and a connection really closes.",
		define: func(e *Effect) {
			jitter := param[time.Duration](e, Param{
				Name: "jitter", Unit: "s", Max: hour, Default: "250ms", Doc: "on MQTT, the robot dials again at a random time up to this long after the fault",
			})
			e.Begin = Robot.LoseTraffic
			e.changeLink = func(l *LinkState, _ time.Duration) { l.Disconnected, l.Jitter = true, *jitter }
		},
	},
	{
		Name: "half_open", On: Link, silences: true,
		Doc: "The link looks up at both ends but carries nothing. When the fault ends, the dead session is closed and a new one begins.",
		define: func(e *Effect) {
			e.Begin = Robot.LoseTraffic
			e.changeLink = func(l *LinkState, _ time.Duration) { l.HalfOpen = true }
		},
	},
	{
		Name: "inject", On: Link | Board, Instant: true, silences: true,
		Doc: "Bytes appear on a link, past any other faults, as soon as it is up. On a board, they go out on its links towards the host.",
		define: func(e *Effect) {
			raw := param[[]byte](e, Param{Name: "bytes", Unit: Bytes, Doc: "raw bytes"})
			e.params = append(e.params,
				Param{Name: "frame", Unit: Frame, Doc: "or a frame, written as for `send`"},
				Param{Name: "dir", Unit: Choice, Choices: []string{"to_host", "to_board"}, Doc: "by default to_host, unless the frame's type only goes to boards"})
			e.finish = func(r *reader) { r.finishInject(*raw) }
		},
	},
	{
		Name: "disconnect_mid_frame", On: Link, PerFrame: true, silences: true, checkTarget: checkConnection,
		Doc: "The start of a frame arrives, and then the link to the host closes.",
		define: func(e *Effect) {
			keep := param[int](e, keepParam)
			down := param[time.Duration](e, Param{Name: "down", Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "how long it stays closed"})
			e.Hit = func(w Wire, p Parcel) {
				p.ThenDown = max(p.ThenDown, *down)
				truncate(w, p, *keep)
			}
		},
	},
	{
		Name: "small_mtu", On: Link, checkTarget: checkRadio,
		Doc: "BLE connections agree on a smaller MTU. A connection keeps its MTU for life, so each change closes the one in progress.",
		define: func(e *Effect) {
			mtu := param[int](e, Param{
				Name: "mtu", Unit: Whole, Min: protocol.SmallestMTU, Max: protocol.FullMTU - 1, Default: "23", Doc: "a write or notification carries 3 bytes less",
			})
			e.changeLink = func(l *LinkState, _ time.Duration) { l.MTU = min(l.MTU, *mtu) }
		},
	},
	{
		Name: "out_of_range", On: Link, silences: true, checkTarget: checkRadio,
		Doc: "On BLE, the robot cannot be heard. Frames wait, and arrive late if it is back within the timeout; otherwise they are lost with the connection.",
		define: func(e *Effect) {
			timeout := param[time.Duration](e, Param{Name: "timeout", Unit: "s", Min: 0.1, Max: 32, Default: "2s", Doc: "the connection's supervision timeout"})
			e.finish = func(r *reader) { r.Filter = Filter{Direction: protocol.Both, Rate: 1, Burst: 1} }
			e.Begin = func(r Robot, _ Target) { r.ApplyStateIn(*timeout) }
			e.Hit = func(w Wire, p Parcel) { w.Hold(p, math.MaxInt64) } // until the fault ends
			e.changeLink = func(l *LinkState, began time.Duration) {
				if !l.OutOfRange || began+*timeout < l.LostAt {
					l.OutOfRange, l.LostAt = true, began+*timeout
				}
			}
		},
	},
}

// finishInject works out what the fault inject sends, and which way.
func (r *reader) finishInject(raw []byte) {
	if r.Class == Board {
		r.Links = r.Uplinks(r.Index)
	}
	if hasFrame := r.node.Get("frame") != nil; hasFrame == (len(raw) > 0) {
		r.node.Errorf("inject needs either \"bytes\" or \"frame\"")
		return
	}
	frame := yamlfile.ReadKey(r.node, "frame", func(frame *yamlfile.Node) *framespec.Template {
		return r.FramesOn(r.Links).ReadTemplate(framespec.AsMap(frame, "type"))
	})
	r.Sends, r.SentFrame = raw, frame
	if frame != nil {
		r.Sends = frame.Frame(0)
	}
	switch dir := r.choices["dir"]; {
	case dir != "":
		r.Direction = framespec.DirectionNamed(dir)
	case frame != nil && frame.Typed && !frame.Type.Travels(protocol.ToHost):
		r.Direction = protocol.ToBoard
	default:
		r.Direction = protocol.ToHost
	}
}

func checkConnection(r *reader) bool {
	return !slices.ContainsFunc(r.Links, r.isBus) || r.refuse("%s is a bus, which has no connection to close; use truncate", r.On)
}

func checkRadio(r *reader) bool {
	return !slices.ContainsFunc(r.Links, func(link int) bool { return r.isBus(link) || !r.HostLinks[link].Kind().HasMTU }) ||
		r.refuse("%s happens only to BLE; write \"on: ble\", with \"transport: ble\"", r.Kind.Name)
}
