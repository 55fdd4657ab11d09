package faults

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// linkKinds are the faults of a whole link, and those that a radio brings.
var linkKinds = []*Kind{
	kindOf[disconnect](), kindOf[halfOpen](), kindOf[inject](), kindOf[disconnectMidFrame](), kindOf[smallMTU](), kindOf[outOfRange](),
}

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

type disconnect struct{ jitter time.Duration }

func (f *disconnect) define() Kind {
	return Kind{
		Name: "disconnect", On: Link, silences: true,
		Doc: "The cable is pulled: a serial port really goes and comes back behind its link, and a connection really closes.",
		Params: []Param{
			{Name: "jitter", field: &f.jitter, Unit: "s", Max: hour, Default: "250ms", Doc: "on MQTT, the robot dials again at a random time up to this long after the fault"},
		},
	}
}

func (*disconnect) Begin(r Robot, on Target) { r.LoseTraffic(on.Links) }

func (f *disconnect) changeLink(l *LinkState, _ time.Duration) {
	l.Disconnected, l.Jitter = true, f.jitter
}

type halfOpen struct{}

func (*halfOpen) define() Kind {
	return Kind{
		Name: "half_open", On: Link, silences: true,
		Doc: "The link looks up at both ends but carries nothing. When the fault ends, the dead session is closed and a new one begins.",
	}
}

func (*halfOpen) Begin(r Robot, on Target)                 { r.LoseTraffic(on.Links) }
func (*halfOpen) changeLink(l *LinkState, _ time.Duration) { l.HalfOpen = true }

type inject struct {
	bytes []byte
	frame *framespec.Template
	dir   string
}

func (f *inject) define() Kind {
	return Kind{
		Name: "inject", On: Link | Board, Instant: true, silences: true, finish: f.finish,
		Doc: "Bytes appear on a link, past any other faults, as soon as it is up. On a board, they go out on its links towards the host.",
		Params: []Param{
			{Name: "bytes", field: &f.bytes, Unit: Bytes, Doc: "raw bytes"},
			{Name: "frame", Unit: Frame, Doc: "or a frame, written as for `send`"},
			{Name: "dir", field: &f.dir, Unit: Choice, Choices: []string{"to_host", "to_board"}, Doc: "by default to_host, unless the frame's type only goes to boards"},
		},
	}
}

func (f *inject) finish(r *reader) {
	if r.Class == Board {
		r.Links = r.Uplinks(r.Index)
	}
	if hasFrame := r.node.Get("frame") != nil; hasFrame == (len(f.bytes) > 0) {
		r.node.Errorf("inject needs either \"bytes\" or \"frame\"")
		return
	}
	f.frame = yamlfile.ReadKey(r.node, "frame", func(frame *yamlfile.Node) *framespec.Template {
		return r.FramesOn(r.Links).ReadTemplate(framespec.AsMap(frame, "type"))
	})
	switch {
	case f.dir != "":
		r.Direction = framespec.DirectionNamed(f.dir)
	case f.frame != nil && f.frame.Typed && !f.frame.Type.Travels(protocol.ToHost):
		r.Direction = protocol.ToBoard
	default:
		r.Direction = protocol.ToHost
	}
}

func (f *inject) Sends() ([]byte, *framespec.Template) {
	if f.frame != nil {
		return f.frame.Frame(0), f.frame
	}
	return f.bytes, nil
}

type disconnectMidFrame struct {
	cut  truncate
	down time.Duration
}

func (f *disconnectMidFrame) define() Kind {
	return Kind{
		Name: "disconnect_mid_frame", On: Link, PerFrame: true, silences: true,
		Doc: "The start of a frame arrives, and then the link to the host closes.",
		Params: []Param{
			f.cut.keepParam(), {Name: "down", field: &f.down, Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "how long it stays closed"},
		},
		finish: func(r *reader) {
			if slices.ContainsFunc(r.Links, r.isBus) {
				r.on.Errorf("%s is a bus, which has no connection to close; use truncate", r.On)
			}
		},
	}
}

func (f *disconnectMidFrame) Hit(w Wire, p Parcel) {
	p.ThenDown = max(p.ThenDown, f.down)
	f.cut.Hit(w, p)
}

func checkRadio(r *reader) {
	if slices.ContainsFunc(r.Links, func(link int) bool { return r.isBus(link) || !r.HostLinks[link].Kind().HasMTU }) {
		r.on.Errorf("%s happens only to BLE; write \"on: ble\", with \"transport: ble\"", r.Kind.Name)
	}
}

type smallMTU struct{ mtu int }

func (f *smallMTU) define() Kind {
	return Kind{
		Name: "small_mtu", On: Link, finish: checkRadio,
		Doc: "BLE connections agree on a smaller MTU. A connection keeps its MTU for life, so each change closes the one in progress.",
		Params: []Param{
			{Name: "mtu", field: &f.mtu, Unit: Whole, Min: protocol.SmallestMTU, Max: protocol.FullMTU - 1, Default: "23", Doc: "a write or notification carries 3 bytes less"},
		},
	}
}

func (f *smallMTU) changeLink(l *LinkState, _ time.Duration) { l.MTU = min(l.MTU, f.mtu) }

type outOfRange struct{ timeout time.Duration }

func (f *outOfRange) define() Kind {
	return Kind{
		Name: "out_of_range", On: Link, silences: true,
		Doc: "On BLE, the robot cannot be heard. Frames wait, and arrive late if it is back within the timeout; otherwise they are lost with the connection.",
		Params: []Param{
			{Name: "timeout", field: &f.timeout, Unit: "s", Min: 0.1, Max: 32, Default: "2s", Doc: "the connection's supervision timeout"},
		},
		finish: func(r *reader) {
			checkRadio(r)
			r.Filter = Filter{Direction: protocol.Both, Rate: 1, Burst: 1}
		},
	}
}

func (f *outOfRange) Begin(r Robot, _ Target) { r.ApplyStateIn(f.timeout) }
func (*outOfRange) Hit(w Wire, p Parcel)      { w.Hold(p, Forever) }

func (f *outOfRange) changeLink(l *LinkState, began time.Duration) {
	if !l.OutOfRange || began+f.timeout < l.LostAt {
		l.OutOfRange, l.LostAt = true, began+f.timeout
	}
}
