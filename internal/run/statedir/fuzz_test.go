package statedir

import (
	"crypto/sha256"
	"reflect"
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// The checksum is supplied, or no input would get past it.
func FuzzWhatIsLoadedCanBeSavedUnchanged(f *testing.F) {
	const name = "robot-isaac-0.state"
	file := transporttest.Must(encodeFile(name, full))(f)
	f.Add(file[:len(file)-sha256.Size])
	f.Fuzz(func(t *testing.T, content []byte) {
		sum := sha256.Sum256(content)
		memory, err := decodeFile(name, slices.Concat(content, sum[:]))
		if err != nil {
			return
		}
		again, err := decodeFile(name, transporttest.Must(encodeFile(name, memory))(t))
		if err != nil || !reflect.DeepEqual(again, memory) {
			t.Errorf("%+v came back as %+v, %v", memory, again, err)
		}
	})
}
