package fleet

import (
	"encoding/json"
	"io"

	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
)

var readyKind = &outputs.Kind{Name: "a ready file", Text: true, Transient: true, Matches: func(content io.Reader) bool {
	var earlier Ready
	decoder := json.NewDecoder(content)
	decoder.DisallowUnknownFields()
	return decoder.Decode(&earlier) == nil && len(earlier.Robots) > 0 && earlier.Robots[0].BodyHash != ""
}}

// ReadyFile is a run's claim on the path of its ready file. The zero value does nothing.
type ReadyFile struct{ file *outputs.File }

// ClaimReadyFile removes what an earlier run left at path, so that nobody takes
// it for this run's. It refuses any other file, and one whose run is alive. For
// the path "" it returns the zero value.
func ClaimReadyFile(path string) (ReadyFile, error) {
	file, err := outputs.Claim(path, readyKind)
	if file != nil {
		file.Remove()
	}
	return ReadyFile{file}, flagError("--ready-file", err)
}

// Write makes the ready file appear whole.
func (f ReadyFile) Write(ready *Ready) error {
	if f.file == nil {
		return nil
	}
	data, _ := json.MarshalIndent(ready, "", "  ") // it holds only text and an integer
	return f.file.Save(append(data, '\n'))
}

// Remove takes the ready file away, and gives up the claim.
func (f ReadyFile) Remove() {
	if f.file != nil {
		f.file.Remove()
		f.file.Close()
	}
}
