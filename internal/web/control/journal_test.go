package control

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func (a api) poll(after string) (entries, next string) {
	response := transporttest.Must(http.Get(a.URL() + "/api/events?frames=true&after=" + after))(a.t)
	defer response.Body.Close()
	return string(transporttest.Must(io.ReadAll(response.Body))(a.t)), response.Header.Get(cursorHeader)
}

func TestPollersEachGetEveryEntryOnceOrAGap(t *testing.T) {
	a := serve(t, "", "room", "isaac")
	a.want("POST /api/pause", "", http.StatusOK)
	_, start := a.poll("now")
	a.want("POST /api/faults", "{on: left, do: stall}", http.StatusOK)
	first, next := a.poll(start)
	second, _ := a.poll(start)
	if rest, _ := a.poll(next); !strings.Contains(first, "do: stall") || second != first || rest != "" {
		t.Errorf("two pollers got %q and %q, and then came %q", first, second, rest)
	}
	if entries, _ := a.poll("EARLIER.5"); !strings.Contains(entries, "entries are missing") {
		t.Errorf("the cursor of another run gets %q", entries)
	}
	for range 3 {
		for range backlog {
			a.feed.current()[0].offer(func() Entry { return Entry{Kind: "frame"} })
		}
		_, next = a.poll(next)
	}
	if entries, _ := a.poll(start); !strings.Contains(strings.SplitN(entries, "\n", 2)[0], `"kind":"dropped"`) {
		t.Errorf("a poller that fell behind gets %.200q", entries)
	}
	a.want("GET /api/events?after=7", "", http.StatusBadRequest, cursorHeader)
	serve(t, "", "room", "isaac", "rover").want("GET /api/events?after=now", "", http.StatusBadRequest, "one robot")
}
