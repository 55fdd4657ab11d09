package control

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// journalLife is how long entries are gathered after the last request for them.
	journalLife = 10 * time.Second
	maxJournals = 256
	// cursorHeader gives the value of "after" for the next request.
	cursorHeader = "Next-After"
)

// journal keeps one robot's latest entries for any number of clients that poll. A
// browser allows a host only six connections, so its windows cannot each hold a stream.
type journal struct {
	id     string // tells its cursors from those of an earlier journal or run
	reader *reader
	expiry *time.Timer

	mutex   sync.Mutex
	entries []Entry
	first   int // the number of entries[0]
}

type journalKey struct {
	robot  string
	frames bool
}

// journal finds or starts a journal, and prolongs its life.
func (f *feed) journal(key journalKey) (*journal, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if j := f.journals[key]; j != nil {
		j.expiry.Reset(journalLife)
		return j, nil
	}
	if len(f.journals) == maxJournals {
		return nil, statusError{http.StatusTooManyRequests, fmt.Errorf("%d robots are being polled, which is the limit", maxJournals)}
	}
	j := &journal{id: rand.Text(), reader: newReader(map[string]bool{key.robot: true}, key.frames)}
	j.expiry = time.AfterFunc(journalLife, func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if f.journals[key] == j {
			delete(f.journals, key)
			f.remove(j.reader)
		}
	})
	if f.journals == nil {
		f.journals = map[journalKey]*journal{}
	}
	f.journals[key] = j
	f.add(j.reader)
	return j, nil
}

// after returns the entries that follow a cursor, and the next cursor. An entry of the
// kind "dropped" stands for any that are missing.
func (j *journal) after(cursor string, now func() float64) (entries []Entry, next string, err error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if excess := len(j.entries) - backlog; excess > 0 {
		j.entries, j.first = j.entries[excess:], j.first+excess
	}
	j.entries = slices.AppendSeq(j.entries, j.reader.take(now))
	end := j.first + len(j.entries)
	next = fmt.Sprintf("%s.%d", j.id, end)
	if cursor == "now" {
		return nil, next, nil
	}
	id, number, _ := strings.Cut(cursor, ".")
	from, err := strconv.Atoi(number)
	var gap string
	switch {
	case err != nil || from < 0 || id == j.id && from > end:
		return nil, "", fmt.Errorf("after is \"now\", or the %s header of the last answer", cursorHeader)
	case id != j.id:
		gap = fmt.Sprintf("entries are missing: none are kept once nobody has asked for %v", journalLife)
	case from < j.first:
		gap = droppedText(uint64(j.first - from))
	default:
		return j.entries[from-j.first:], next, nil
	}
	at := now()
	if len(j.entries) > 0 {
		at = j.entries[0].Time
	}
	return append([]Entry{{Time: at, Kind: droppedKind, Text: gap}}, j.entries...), next, nil
}

// pollEvents answers at once with the entries that follow the request's cursor.
func (s *Server) pollEvents(w http.ResponseWriter, r request, frames bool) error {
	members, err := s.chosen(r)
	if err != nil {
		return err
	} else if len(members) != 1 {
		return errors.New("after takes one robot; name it with robot")
	}
	j, err := s.feed.journal(journalKey{members[0].Name, frames})
	if err != nil {
		return err
	}
	entries, next, err := j.after(r.query.Get("after"), s.now)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", entriesType)
	w.Header().Set(cursorHeader, next)
	lines := json.NewEncoder(w)
	for _, entry := range entries {
		_ = lines.Encode(entry) // it fails only if the client has left
	}
	return nil
}
