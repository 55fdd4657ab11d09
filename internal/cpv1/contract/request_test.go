package contract

import (
	"reflect"
	"strings"
	"testing"
)

func FuzzAcceptedArgumentsMakeTheSameRequestAgain(f *testing.F) {
	for i, line := range []string{
		"--root-pid 1 --unknown --root-pid +02", "--route codex", "--self-test", "--suppression-endpoint-id é --root-pid 7",
		"--sample-rate 8000 --channels 1 --device-uid --self-test --startup-prebuffer-ms 220 --startup-delay-ms 5",
		"--self-test --target-object sink", "--sample-rate 48000 --channels 2 --mode passthrough",
	} {
		f.Add(uint8(i), line)
	}
	f.Fuzz(func(t *testing.T, which uint8, line string) {
		h, first, again := Helpers[int(which)%len(Helpers)], NewRequest(3), NewRequest(3)
		if h.Read(&first, strings.Split(line, " ")) != nil || h.CheckComplete(first) != nil {
			return
		}
		args := h.Args(first)
		// A probe leaves out what only a live run needs.
		if err := h.Read(&again, args); err != nil || !reflect.DeepEqual(h.Args(again), args) || !first.Probe && !reflect.DeepEqual(first, again) {
			t.Errorf("%v: %+v gave %q, and that %+v, %v", h, first, args, again, err)
		}
	})
}
