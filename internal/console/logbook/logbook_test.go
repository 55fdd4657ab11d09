package logbook

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestATopicIsLimitedInEachWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		book := New(&out)
		for _, count := range []int{linesPerWindow + 3, 1} {
			for range count {
				if book.Admit("flood") {
					book.Printf("a\x1b")
				}
			}
			book.Once("hint")
			time.Sleep(window + time.Millisecond)
		}
		book.Close()
		if want := strings.Repeat("a\\x1b\n", linesPerWindow) + "hint\n… and 3 more \"flood\" lines\na\\x1b\n"; out.String() != want {
			t.Errorf("the log is\n%s", &out)
		}
	})
}

func TestASlowReaderLosesLinesUnlessTheBookIsPatient(t *testing.T) {
	const lines = 2 * queueLines
	for _, patient := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			book := New(writer)
			book.Blocking = patient
			go func() {
				for range lines {
					book.Printf("entry")
				}
				book.Close()
				writer.Close()
			}()
			synctest.Wait()
			text, _ := io.ReadAll(reader)
			lost := lines - strings.Count(string(text), "entry")
			if (lost == 0) != patient || strings.Contains(string(text), fmt.Sprintf("… %d lines were lost", lost)) == patient {
				t.Errorf("patient %v: %d were lost, and the log ends %q", patient, lost, text[len(text)-80:])
			}
		})
	}
}

func TestAReaderThatStopsAndThenGoesHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		book := New(writer)
		book.Printf("unread")
		book.Close()
		if book.Broken() {
			t.Error("broken while the reader is there")
		}
		reader.Close()
		synctest.Wait()
		if !book.Broken() {
			t.Error("not broken once it has gone")
		}
	})
}

func TestCloseWaitsForAReaderThatIsOnlySlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		book := New(writer)
		for range queueLines {
			book.Printf("entry")
		}
		go func() {
			book.Close()
			writer.Close()
		}()
		var text strings.Builder
		for err := error(nil); err == nil; time.Sleep(closeWait / 3) {
			_, err = io.CopyN(&text, reader, 4096)
		}
		if got := strings.Count(text.String(), "entry"); got != queueLines {
			t.Errorf("%d of %d lines arrived", got, queueLines)
		}
	})
}
