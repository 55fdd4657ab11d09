package refhost

import (
	"bufio"
	"io"
)

type key int

const (
	keyUp key = iota + 1
	keyDown
	keyRight
	keyLeft
	keyStop
)

var (
	arrowKeys = map[byte]key{'A': keyUp, 'B': keyDown, 'C': keyRight, 'D': keyLeft}
	plainKeys = map[byte]key{'w': keyUp, 's': keyDown, 'd': keyRight, 'a': keyLeft, ' ': keyStop}
)

// readKeys calls pressed for each key until input ends, and quit for q, Ctrl-C or Ctrl-D.
func readKeys(input io.Reader, pressed func(key), quit func()) {
	const escape, ctrlC, ctrlD = 0x1B, 3, 4
	reader := bufio.NewReader(input)
	var beforeLast, last byte
	for {
		b, err := reader.ReadByte()
		if err != nil {
			return
		}
		keys := plainKeys
		if beforeLast == escape && (last == '[' || last == 'O') {
			keys = arrowKeys
		}
		if k, ok := keys[b]; ok {
			pressed(k)
		} else if b == 'q' || b == ctrlC || b == ctrlD {
			quit()
			return
		}
		beforeLast, last = last, b
	}
}
