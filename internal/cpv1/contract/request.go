package contract

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const (
	defaultPrebufferMs = 500
	maxNameLength      = 4096
)

// Request is what a helper's arguments ask of it.
type Request struct {
	Probe    bool
	RootPIDs []int
	Route    string
	Endpoint string // the cable's id
	Device   string // --device-uid or --target-object
	Mode     string
	Format   cpv1.Format

	PrebufferMs, DelayMs int
	// Policy is the version of the Linux policy. No argument sets it.
	Policy int
}

// NewRequest returns the request that a helper has when it is given no arguments.
func NewRequest(policy int) Request { return Request{PrebufferMs: defaultPrebufferMs, Policy: policy} }

// Routes lists the Linux routes of the request's policy.
func (r Request) Routes() []string {
	if r.Policy < 3 {
		return []string{"chatgpt", "codex"}
	}
	return []string{"chatgpt", "codex", "grok-bot"}
}

// A live run must have its neededFlags. Both a live run and a probe may have optionalFlags.
var (
	neededFlags = map[Helper][]string{
		DarwinCapture: {"--root-pid"}, LinuxCapture: {"--route"}, Win32Capture: {"--root-pid"},
		Win32Route:   {"--suppression-endpoint-id", "--root-pid"},
		DarwinOutput: {"--sample-rate", "--channels"}, LinuxOutput: {"--sample-rate", "--channels"},
		Win32Output: {"--sample-rate", "--channels", "--mode"},
	}
	optionalFlags = map[Helper][]string{
		DarwinOutput: {"--device-uid", "--startup-prebuffer-ms", "--startup-delay-ms"}, LinuxOutput: {"--target-object"},
	}
)

// Flags lists the helper's flags that take a value.
func (h Helper) Flags() []string { return slices.Concat(neededFlags[h], optionalFlags[h]) }

// IsFlag reports whether a word is a flag of any helper.
func IsFlag(word string) bool {
	return slices.ContainsFunc(Helpers, func(h Helper) bool { return slices.Contains(h.Flags(), word) })
}

// values returns what the request holds for a flag: nothing if it is unset.
func (r Request) values(flag string) (values []string) {
	number := func(value, unset int) string {
		if value == unset {
			return ""
		}
		return strconv.Itoa(value)
	}
	if flag == "--root-pid" {
		for _, pid := range r.RootPIDs {
			values = append(values, strconv.Itoa(pid))
		}
	} else if value := map[string]string{
		"--route": r.Route, "--suppression-endpoint-id": r.Endpoint, "--device-uid": r.Device, "--target-object": r.Device,
		"--mode": r.Mode, "--sample-rate": number(r.Format.Rate, 0), "--channels": number(r.Format.Channels, 0),
		"--startup-prebuffer-ms": number(r.PrebufferMs, defaultPrebufferMs), "--startup-delay-ms": number(r.DelayMs, 0),
	}[flag]; value != "" {
		values = []string{value}
	}
	return values
}

// Args returns the arguments that make a request.
func (h Helper) Args(r Request) (args []string) {
	flags := h.Flags()
	if r.Probe {
		args, flags = []string{"--self-test"}, optionalFlags[h]
	}
	for _, flag := range flags {
		for _, value := range r.values(flag) {
			args = append(args, flag, value)
		}
	}
	return args
}

// Read adds arguments to a request. macOS helpers skip those that they do not know.
func (h Helper) Read(r *Request, args []string) error {
	for i := 0; i < len(args); i++ {
		switch flag := args[i]; {
		case flag == "--self-test":
			r.Probe = true
		case !slices.Contains(h.Flags(), flag):
			if h.Platform != Darwin {
				return fmt.Errorf("the %v helper has no argument %q; %s", h, flag, suggest.Fix(flag, append(h.Flags(), "--self-test")))
			}
		case i+1 == len(args):
			return fmt.Errorf("%s needs a value", flag)
		default:
			i++
			if err := r.set(flag, args[i]); err != nil {
				return fmt.Errorf("%s %.40q: %w", flag, args[i], err)
			}
		}
	}
	return nil
}

// CheckComplete returns an error if a live run lacks an argument.
func (h Helper) CheckComplete(r Request) error {
	for _, flag := range neededFlags[h] {
		if !r.Probe && r.values(flag) == nil {
			return fmt.Errorf("the %v helper needs %s, or --self-test", h, flag)
		}
	}
	if h.Platform == Win32 && len(r.RootPIDs) > 1 {
		return errors.New("--root-pid can be given only once on win32")
	}
	return nil
}

func (r *Request) set(flag, value string) (err error) {
	number := func(low, high int) int {
		n, bad := strconv.Atoi(value)
		if bad != nil || n < low || n > high {
			err = fmt.Errorf("give a whole number from %d to %d", low, high)
		}
		return n
	}
	oneOf := func(known ...string) string {
		if !slices.Contains(known, value) {
			err = fmt.Errorf("give one of %s", suggest.Join(known))
		}
		return value
	}
	if value == "" || utf8.RuneCountInString(value) > maxNameLength {
		return fmt.Errorf("give 1 to %d characters", maxNameLength)
	}
	switch flag {
	case "--root-pid":
		r.RootPIDs = append(r.RootPIDs, number(1, math.MaxInt32))
	case "--route":
		r.Route = oneOf(r.Routes()...)
	case "--mode":
		r.Mode = oneOf(Converted, Passthrough)
	case "--sample-rate":
		r.Format.Rate = number(cpv1.MinRate, cpv1.MaxRate)
	case "--channels":
		r.Format.Channels = number(1, cpv1.MaxChannels)
	case "--startup-prebuffer-ms":
		if r.PrebufferMs = number(200, 1000); err == nil && r.PrebufferMs%20 != 0 {
			err = errors.New("give a multiple of 20")
		}
	case "--startup-delay-ms":
		r.DelayMs = number(0, 500)
	case "--suppression-endpoint-id":
		r.Endpoint = value
	default:
		r.Device = value
	}
	return err
}
