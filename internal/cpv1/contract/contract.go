// Package contract holds what CPV1's own host and helpers agree on beyond the
// framing: arguments, JSON fields and time limits. The protocol page names some
// of the fields; the rest, and all arguments and limits on waiting, are what
// that software does, and the page does not promise them.
package contract

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Platform is an operating system, by Node's name for it.
type Platform string

// Role is a helper's job.
type Role string

// The platforms and the roles.
const (
	Darwin Platform = "darwin"
	Linux  Platform = "linux"
	Win32  Platform = "win32"

	Capture Role = "capture"
	Route   Role = "route"
	Output  Role = "output"
)

// Helper is one of the programs of the protocol.
type Helper struct {
	Platform Platform
	Role     Role
}

// These are the helpers, and the lists of all helpers, platforms and roles.
var (
	DarwinCapture = Helper{Darwin, Capture}
	LinuxCapture  = Helper{Linux, Capture}
	Win32Capture  = Helper{Win32, Capture}
	Win32Route    = Helper{Win32, Route}
	DarwinOutput  = Helper{Darwin, Output}
	LinuxOutput   = Helper{Linux, Output}
	Win32Output   = Helper{Win32, Output}

	Helpers   = []Helper{DarwinCapture, LinuxCapture, Win32Capture, Win32Route, DarwinOutput, LinuxOutput, Win32Output}
	Platforms = []Platform{Darwin, Linux, Win32}
	Roles     = []Role{Capture, Route, Output}
)

// The states of a Status, and the modes of the Windows output.
const (
	Armed       = "armed"
	Engaged     = "engaged"
	Running     = "running"
	Rebuffering = "rebuffering"

	Converted   = "converted"
	Passthrough = "passthrough"
)

// The host's limits on waiting.
const (
	ProbeLimit     = 3 * time.Second
	TerminateLimit = 3 * time.Second
)

// CaptureFormat is that of capture on Linux and Windows.
var CaptureFormat = cpv1.Format{Rate: 48000, Channels: 2}

func (h Helper) String() string { return string(h.Platform) + " " + string(h.Role) }

// Exists reports whether the platform has a helper of the role.
func (h Helper) Exists() bool { return slices.Contains(Helpers, h) }

// ReadyLimit is how long the host waits for a live Ready.
func (h Helper) ReadyLimit() time.Duration {
	switch h {
	case DarwinCapture:
		return 30 * time.Second
	case DarwinOutput, LinuxOutput:
		return 5 * time.Second
	}
	return 10 * time.Second
}

// CloseLimit is how long the host waits after closing stdin; 0 for a helper
// that has none.
func (h Helper) CloseLimit() time.Duration {
	switch h {
	case Win32Route:
		return 5 * time.Second
	case DarwinOutput, LinuxOutput:
		return 6 * time.Second
	case Win32Output:
		return 8 * time.Second
	}
	return 0
}

// Identify returns the helper that sent a Ready.
func Identify(ready cpv1.Message) (Helper, bool) {
	h := Helper{Role: Role(ready.Text("helper"))}
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return ready[name] != nil })
	}
	switch {
	case hasAny("routeOwner", "policyVersion", "targetObject", "supportsNativePipeWire"):
		h.Platform = Linux
	case hasAny("supportsDeferredTap", "deviceUid", "memberDeviceUids"):
		h.Platform = Darwin
	case hasAny("backend"):
		h.Platform = Win32
	}
	return h, h.Exists()
}

// Bounds are an output's buffers. The protocol page states them.
type Bounds struct {
	Frame, Prebuffer, Capacity time.Duration
	Slots                      int // frames; 0 if only time is counted
}

// Bounds returns an output helper's buffer limits.
func (h Helper) Bounds(r Request) Bounds {
	const ms, slots = time.Millisecond, 64
	switch {
	case h.Platform != Win32:
		return Bounds{40 * ms, time.Duration(r.PrebufferMs) * ms, slots * 40 * ms, slots}
	case r.Mode == Passthrough:
		return Bounds{80 * ms, 40 * ms, 250 * ms, 0}
	}
	return Bounds{80 * ms, 500 * ms, 1500 * ms, 0}
}
