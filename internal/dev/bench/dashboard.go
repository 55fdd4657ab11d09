//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/web/control"
)

// view is the requests that one page of the dashboard repeats.
type view struct {
	name     string
	interval time.Duration
	paths    []string
}

var views = []view{
	{name: "closed"},
	{"fleet view", time.Second, []string{"/api/status", "/api/robots"}},
	{"robot view", 50 * time.Millisecond, []string{"/api/robots/isaac-0", "/api/events?robot=isaac-0&frames=true"}},
}

// benchDashboard opens the views in turn on one fleet, so that any change in the
// machine's speed affects them equally.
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
	client, _ := control.NewClient(addr.String(), "") // the address is valid
	cpu := make([]time.Duration, len(views))
	for turn := range len(views) * int(l.window.Seconds()) {
		before, i := process.cpu(), turn%len(views)
		if err := views[i].openForASecond(client); err != nil {
			return err
		}
		cpu[i] += process.cpu() - before
	}
	for i, v := range views {
		fmt.Printf("%-10s %.3f cores, %+.1f%%\n", v.name, cpu[i].Seconds()/l.window.Seconds(), 100*(float64(cpu[i])/float64(cpu[0])-1))
	}
	return nil
}

func (v view) openForASecond(client *control.Client) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	failed := make(chan error, len(v.paths))
	for _, path := range v.paths {
		go func() {
			for ticks := time.Tick(v.interval); ctx.Err() == nil; <-ticks {
				answer, err := client.Open(ctx, http.MethodGet, path, nil)
				if err != nil {
					failed <- err
					return
				}
				_, _ = io.Copy(io.Discard, answer) // a stream ends with ctx
				answer.Close()
			}
		}()
	}
	select {
	case err := <-failed:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return nil
}
