package helper

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
)

// Kind is what a fault does.
type Kind string

// The kinds of fault, which docs/cpv1.md describes.
const (
	sequenceGap       Kind = "sequence_gap"
	formatChange      Kind = "format_change"
	overflow          Kind = "overflow"
	truncatedFrame    Kind = "truncated_frame"
	oversizedFrame    Kind = "oversized_frame"
	badMagic          Kind = "bad_magic"
	badVersion        Kind = "bad_version"
	badJSON           Kind = "bad_json"
	typeMismatch      Kind = "type_mismatch"
	earlyAudio        Kind = "early_audio"
	missingProof      Kind = "missing_proof"
	failedRestoration Kind = "failed_restoration"
	processSetChange  Kind = "process_set_change"
	sessionEnd        Kind = "session_end"
	sourceExit        Kind = "source_exit"
	missingCable      Kind = "missing_cable"
	ambiguousCable    Kind = "ambiguous_cable"
	cableAsOutput     Kind = "cable_as_output"
	aggregateDevice   Kind = "aggregate_device"
	unverifiedDevice  Kind = "unverified_device"
	routeLost         Kind = "route_lost"
	underrun          Kind = "underrun"
	stall             Kind = "stall"
	slowReady         Kind = "slow_ready"
	noReady           Kind = "no_ready"
	crash             Kind = "crash"
)

type helpers = []contract.Helper

var (
	taps          = helpers{contract.DarwinCapture, contract.LinuxCapture}
	captures      = append(helpers{contract.Win32Capture}, taps...)
	routeProvers  = append(helpers{contract.Win32Route}, taps...)
	outputHelpers = helpers{contract.DarwinOutput, contract.LinuxOutput, contract.Win32Output}

	at, atAndFor = []string{"at"}, []string{"at", "for"}
)

// kinds says which helpers can have each fault, and which times it takes. One
// with no "at" holds for the whole run.
var kinds = map[Kind]struct {
	on    helpers
	times []string
}{
	sequenceGap: {captures, at}, formatChange: {captures, at}, overflow: {captures, at},
	truncatedFrame: {contract.Helpers, at}, oversizedFrame: {contract.Helpers, at},
	badMagic: {contract.Helpers, at}, badVersion: {contract.Helpers, at},
	badJSON: {contract.Helpers, at}, typeMismatch: {contract.Helpers, at}, crash: {contract.Helpers, at},
	slowReady: {contract.Helpers, []string{"for"}}, noReady: {on: contract.Helpers},
	earlyAudio: {on: taps}, missingProof: {on: routeProvers}, failedRestoration: {taps, at},
	processSetChange: {helpers{contract.DarwinCapture}, at},
	sessionEnd:       {helpers{contract.DarwinCapture, contract.Win32Route}, atAndFor},
	sourceExit:       {helpers{contract.DarwinCapture, contract.Win32Capture, contract.Win32Route}, at},
	routeLost:        {helpers{contract.LinuxCapture, contract.Win32Route}, at},
	missingCable:     {on: helpers{contract.Win32Route}}, ambiguousCable: {on: helpers{contract.Win32Route}},
	cableAsOutput:   {on: helpers{contract.Win32Output}},
	aggregateDevice: {on: helpers{contract.DarwinOutput}}, unverifiedDevice: {on: helpers{contract.DarwinOutput}},
	underrun: {outputHelpers, at}, stall: {outputHelpers, atAndFor},
}

// forever is a time that no run reaches, and that is safe to add to.
const forever = 100 * 365 * 24 * time.Hour

// Fault is one entry of a scenario. At counts from the live Ready.
type Fault struct {
	On      contract.Role
	Do      Kind
	At, For time.Duration
}

// LoadFaults reads a scenario for helpers, and returns its faults in order of time.
func LoadFaults(file string, data []byte) (faults []Fault, err error) {
	var reader yamlfile.Reader
	if root := reader.Parse(file, data); root != nil && root.Only("name", "faults") {
		for _, node := range root.Require("faults").OneOrList() {
			faults = append(faults, readFault(node))
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
	return faults, reader.Err()
}

// IsScenario reports whether a file's faults are for helpers, and not for robots.
func IsScenario(data []byte) bool {
	root := new(yamlfile.Reader).Parse("", data)
	return root.Get("body") == nil && root.Get("steps") == nil &&
		slices.ContainsFunc(root.Get("faults").OneOrList(), func(fault *yamlfile.Node) bool {
			_, found := suggest.Match(fault.Get("on").Str(), contract.Roles)
			return found
		})
}

func readFault(node *yamlfile.Node) Fault {
	f := Fault{
		On: yamlfile.Choice(node.Require("on"), "helper", contract.Roles),
		Do: yamlfile.Choice(node.Require("do"), "fault", slices.Sorted(maps.Keys(kinds))),
	}
	kind := kinds[f.Do]
	if f.On == "" || f.Do == "" || !node.Only(append([]string{"on", "do"}, kind.times...)...) {
		return f
	}
	if !slices.ContainsFunc(kind.on, func(h contract.Helper) bool { return h.Role == f.On }) {
		node.Errorf("no %s helper can have %s; write \"on: %s\"", f.On, f.Do, kind.on[0].Role)
	}
	f.At, f.For = node.Get("at").Duration(), forever
	if f.Do == failedRestoration && node.Get("at") == nil {
		f.At = forever // it waits for the stop
	}
	if f.Do == slowReady || node.Get("for") != nil {
		f.For = node.Require("for").Duration()
	}
	return f
}

// schedule is the faults of one helper that are yet to happen.
type schedule []Fault

func (s schedule) find(kind Kind) (Fault, bool) {
	if i := slices.IndexFunc(s, func(f Fault) bool { return f.Do == kind }); i >= 0 {
		return s[i], true
	}
	return Fault{}, false
}

func (s schedule) has(kind Kind) bool {
	_, found := s.find(kind)
	return found
}

// take removes a fault of a kind, if one is due.
func (s *schedule) take(kind Kind, now time.Duration) (Fault, bool) {
	f, found := s.find(kind)
	if !found || f.At > now {
		return f, false
	}
	i := slices.Index(*s, f)
	*s = slices.Delete(*s, i, i+1)
	return f, true
}
