package loadreport

import (
	"encoding/json"
	"io"

	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/sim"
)

// File is the kind of file that a run's report is.
var File = &outputs.Kind{Name: "a load report", Text: true, Matches: func(content io.Reader) bool {
	_, isReport := shardsIn(content)
	return isReport
}}

// MergedFile is the kind of file that a merged report is. The report of one
// shard is not of this kind, or `report --report shard-*.json` would replace
// the first of them.
var MergedFile = &outputs.Kind{Name: "a merged report", Text: true, Matches: func(content io.Reader) bool {
	shards, isReport := shardsIn(content)
	return isReport && (len(shards) != 1 || shards[0].Count == 1)
}}

func shardsIn(content io.Reader) (shards []sim.Shard, isReport bool) {
	var head struct {
		Format string
		Shards []sim.Shard
	}
	// Several reports in one file are a log that the user has kept.
	decoder := json.NewDecoder(content)
	isReport = decoder.Decode(&head) == nil && !decoder.More() && head.Format == format
	return head.Shards, isReport
}

// NoVerdict is a failed report of no robots: why a command gave no verdict.
func NoVerdict(why string) ([]byte, error) { return (&Report{Failure: why, Seeds: []uint64{}}).JSON() }
