package loadreport

import (
	"bytes"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// A report that is accepted can be merged, shown and written, and what is written reads back the same.
func FuzzParse(f *testing.F) {
	whole := transporttest.Must(sample(1).JSON())(f)
	f.Add(whole)
	f.Add(transporttest.Must(sample(2, scenario.Shard{Index: 1, Count: 2}).JSON())(f))
	f.Add(bytes.Replace(whole, []byte(`"connected": 2`), []byte(`"connected": 2e99`), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		part, err := parse(data)
		if err != nil {
			return
		}
		var merged Report
		err = merged.Merge(part)
		isWhole := merged.whyIncomplete() == "" && len(merged.Thresholds) == len(part.Thresholds)
		if err != nil || isWhole && merged.Status() != part.Status() {
			t.Fatalf("merged alone, %s became %s, with error %v", part.Status(), merged.Status(), err)
		}
		written := transporttest.Must(merged.JSON())(t)
		again := transporttest.Must(parse(written))(t)
		if rewritten := transporttest.Must(again.JSON())(t); !bytes.Equal(rewritten, written) || again.Text() != merged.Text() {
			t.Errorf("%s\nwas read back as\n%s", written, rewritten)
		}
	})
}
