package refhost

import (
	"slices"
	"strings"
	"testing"
)

func FuzzAnArrowIsReadWhateverCameBefore(f *testing.F) {
	for _, before := range []string{"", "wasd ", "\x1b", "\x1b[", "\x1bOA\x1b[1;5", "wq", "\x03"} {
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, before string) {
		read := func(input string) (keys []key, quit bool) {
			readKeys(strings.NewReader(input), func(k key) { keys = append(keys, k) }, func() { quit = true })
			return keys, quit
		}
		want, wantQuit := read(before)
		if !wantQuit {
			want = append(want, keyLeft)
		}
		if got, quit := read(before + "\x1b[D"); !slices.Equal(got, want) || quit != strings.ContainsAny(before, "q\x03\x04") {
			t.Errorf("got %v and quit %v, want %v", got, quit, want)
		}
	})
}
