package loadreport

import (
	"io"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
)

// File is the kind of file that a run's report is.
var File = &outputs.Kind{Name: "a load report", Text: true, Matches: func(content io.Reader) bool {
	var found head
	return report.DecodeSingle(content, &found) && found.Format == format
}}

// MergedFile is the kind of file that a merged report is. The report of one
// run is not of this kind, or `report --report run-*.json` would replace the
// first of them.
var MergedFile = &outputs.Kind{Name: "a merged report", Text: true, Matches: func(content io.Reader) bool {
	var found head
	isReport := report.DecodeSingle(content, &found) && found.Format == format
	// Older merges list no runs, and are known only by their several shards.
	return isReport && (len(found.Runs) > 0 || len(found.Shards) > 1 || strings.HasPrefix(found.Failure, outputs.NoticeMark))
}}

// head is the part of a report that tells which command wrote it.
type head struct {
	Format, Failure string
	Runs            []string `json:"merged_runs"`
	Shards          []scenario.Shard
}

// NoVerdict is a failed report of no robots: why a command gave no verdict.
func NoVerdict(why string) ([]byte, error) { return (&Report{Failure: why, Seeds: []uint64{}}).JSON() }
