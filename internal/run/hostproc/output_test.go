package hostproc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestFindMatchesEachPieceOfOutputOnce(t *testing.T) {
	var output Output
	ready := regexp.MustCompile("ready")
	for i, step := range []struct {
		write      string
		skip, want bool
	}{
		{write: "rea"}, {write: "dy, ready", want: true}, {want: true}, {}, {write: "ready", skip: true}, {write: "ready", want: true},
	} {
		if step.write != "" {
			fmt.Fprint(&output, step.write)
		}
		if step.skip {
			output.Skip()
		}
		if got := output.Find(ready); got != step.want {
			t.Errorf("step %d: Find gives %v", i, got)
		}
	}
}

func TestAFloodOfOutputKeepsOnlyItsEnd(t *testing.T) {
	var output Output
	fmt.Fprint(&output, "first", strings.Repeat(".", 2*maxOutput), "last")
	if output.Find(regexp.MustCompile("first")) || !output.Find(regexp.MustCompile("last")) {
		t.Error("want the end of the output, and not its start")
	}
}

func TestTailGivesShortValidLinesWithoutPasswords(t *testing.T) {
	var output Output
	if lines := output.Tail(3); lines != nil {
		t.Errorf("no output gives %q", lines)
	}
	fmt.Fprint(&output, "dropped\nthe key is hunter2\nbad \xff\r\n", strings.Repeat("x", 500), "\n\n")
	lines := output.Tail(3, "hunter2")
	if len(lines) != 3 || !strings.HasPrefix(lines[0], "the key is ") || strings.Contains(lines[0], "hunter2") ||
		!slices.Equal(lines[1:], []string{"bad \uFFFD", strings.Repeat("x", 400)}) {
		t.Errorf("the lines are %q", lines)
	}
}
