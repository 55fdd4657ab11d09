package faults

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Filter chooses the frames that a link fault hits.
type Filter struct {
	Direction         protocol.Direction
	Types             []protocol.Type // nil for all
	Rate              float64
	Burst, Nth, Every int
}

// FilterParams are the settings that choose frames, for a PerFrame kind.
var FilterParams = new(Filter).filterParams()

func (f *Filter) filterParams() []Param {
	return []Param{
		{Name: "dir", Unit: Choice, Choices: []string{"both", "to_host", "to_board"}, Default: "both", Doc: "on a bus, to_host is towards the primary; each direction counts its own frames"},
		{Name: "type", Unit: Choice, Doc: "a message type, or a list of them; by default all"},
		{Name: "rate", field: &f.Rate, Unit: "%", Max: 1, Default: "100%", Doc: "the chance that a frame is hit"},
		{Name: "burst", field: &f.Burst, Unit: Whole, Min: 1, Max: large, Default: "1", Doc: "frames in a row that each hit takes"},
		{Name: "nth", field: &f.Nth, Unit: Whole, Min: 1, Max: large, Doc: "hit only this frame, counting from 1"},
		{Name: "every", field: &f.Every, Unit: Whole, Min: 1, Max: large, Doc: "hit each frame whose count is a multiple of this; with `nth`, from that one on"},
	}
}

func (r *reader) finishFilter() {
	r.Direction = framespec.DirectionNamed(r.choices["dir"])
	r.Types = yamlfile.ReadKey(r.node, "type", func(list *yamlfile.Node) (types []protocol.Type) {
		if len(list.OneOrList()) == 0 {
			list.Errorf("name a message type, or leave this out to hit them all")
		}
		for _, name := range list.OneOrList() {
			if t, ok := framespec.ReadType(name, r.Profile); ok && t.Travels(r.Direction) {
				types = append(types, t)
			} else if ok {
				name.Errorf("%s never travels %s, so the fault would do nothing; change dir", t, r.Direction)
			}
		}
		return types
	})
}

func (f *Filter) includesAny(types ...protocol.Type) bool {
	return f.Types == nil || slices.ContainsFunc(types, func(t protocol.Type) bool { return slices.Contains(f.Types, t) })
}

// share estimates how many of the frames of its types the filter chooses.
func (f *Filter) share() float64 {
	share := f.Rate * float64(f.Burst)
	if f.Every > 0 {
		return share / float64(f.Every)
	} else if f.Nth > 0 {
		return min(share, float64(f.Burst-1)) // one frame alone counts for nothing
	}
	return share
}
