//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// view is the requests that one page of the dashboard repeats.
type view struct {
	name      string
	intervals map[string]time.Duration // by path
}

// firstCursor ends a path that is asked, from its second time on, for what came after the last answer.
const firstCursor = "&after=now"

var views = []view{
	{name: "closed"},
	{"fleet view", map[string]time.Duration{"/api/status": time.Second, "/api/robots": time.Second}},
	{"robot view", map[string]time.Duration{
		"/api/robots/isaac-0": 50 * time.Millisecond,
		"/api/events?robot=isaac-0&frames=true" + firstCursor: 250 * time.Millisecond,
	}},
}

// gatheringTime is longer than the simulator goes on gathering a robot's frames after the last request for them.
const gatheringTime = 11 * time.Second

// benchDashboard opens the views on one fleet. The first two take turns, so that any change in the
// machine's speed affects them equally. The robot view has the middle of the run to itself, since its cost outlasts it.
func benchDashboard(l load) error {
	h := newHost()
	defer h.close()
	sink, err := h.listen()
	if err != nil {
		return err
	}
	defer sink.Close()
	addr, err := freeAddress()
	if err != nil {
		return err
	}
	command := l.simulator("--mqtt", sink.URL(), "--http", addr.String())
	process, _, err := startChild(command[0], command[1:]...)
	if err != nil {
		return err
	}
	defer process.stop()
	if err := h.awaitGreeted(l.robots); err != nil {
		return err
	}
	cpu, open := make([]time.Duration, len(views)), make([]time.Duration, len(views))
	half := max(1, int(l.window.Seconds())/2)
	const closed, fleetView, robotView = 0, 1, 2
	turns := slices.Repeat([]int{closed, fleetView}, half)
	for _, phase := range [][]int{turns, slices.Repeat([]int{robotView}, 2*half), turns} {
		for _, i := range phase {
			before, began := process.cpu(), time.Now()
			if err := views[i].openForASecond("http://" + addr.String()); err != nil {
				return err
			}
			cpu[i] += process.cpu() - before
			open[i] += time.Since(began) // over a second, if the answers are slow
		}
		if phase[0] == robotView {
			time.Sleep(gatheringTime)
		}
	}
	cores := func(i int) float64 { return cpu[i].Seconds() / open[i].Seconds() }
	for i, v := range views {
		fmt.Printf("%-10s %.3f cores, %+.1f%%, over %.1f s\n", v.name, cores(i), 100*(cores(i)/cores(closed)-1), open[i].Seconds())
	}
	return nil
}

func (v view) openForASecond(server string) error {
	var polls errgroup.Group
	for path, interval := range v.intervals {
		polls.Go(func() error { return poll(server+path, interval, int(time.Second/interval)) })
	}
	time.Sleep(time.Second)
	return polls.Wait()
}

// poll makes a number of requests, the first of them at once.
func poll(address string, interval time.Duration, count int) error {
	stem, _ := strings.CutSuffix(address, firstCursor)
	for start, i := time.Now(), 0; i < count; i++ {
		time.Sleep(time.Until(start.Add(time.Duration(i) * interval)))
		cursor, err := fetch(address)
		if err != nil {
			return err
		}
		if cursor != "" {
			address = stem + "&after=" + url.QueryEscape(cursor)
		}
	}
	return nil
}

// fetch reads an answer to its end, and returns its cursor if it has one.
func fetch(address string) (cursor string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answered %s", address, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return response.Header.Get("Next-After"), err
}
