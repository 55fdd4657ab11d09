package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/run/trace"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
)

func (c *ctl) printf(format string, args ...any) {
	fmt.Fprintln(c.cmd.OutOrStdout(), plaintext.Line(fmt.Sprintf(format, args...)))
}

func (c *ctl) table(rows [][]string) error {
	table := tabwriter.NewWriter(c.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = plaintext.Line(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

func appendSorted[V any](rows [][]string, values map[string]V, format string) [][]string {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, []string{name, fmt.Sprintf(format, values[name])})
	}
	return rows
}

func (c *ctl) status([]string) error {
	return call(c, http.MethodGet, "/api/status", "", func(s control.Status) error {
		rows := [][]string{{"time", fmt.Sprintf("%.3f", s.Time)}, {"paused", fmt.Sprint(s.Paused)}}
		return c.table(appendSorted(appendSorted(appendSorted(rows, s.Figures, "%.0f"), s.Counters, "%d"), s.Timings, "%s"))
	})
}

func (c *ctl) list([]string) error {
	return call(c, http.MethodGet, "/api/robots"+c.query(), "", func(robots []control.Brief) error {
		rows := [][]string{{"ROBOT", "HOST", "MODE", "CHARGE", "FAULTS"}}
		for _, r := range robots {
			host := "none"
			switch {
			case r.Silent:
				host = "silent"
			case r.Quiet > 0:
				host = "away"
			case r.Acknowledged:
				host = "acknowledged"
			case r.Connected:
				host = "connected"
			}
			rows = append(rows, []string{r.Name, host, r.Mode, fmt.Sprintf("%.0f%%", r.Charge*100), fmt.Sprint(r.Faults)})
		}
		return c.table(rows)
	})
}

// onlyRobot returns the robot that --robot names, or the run's only one.
func (c *ctl) onlyRobot() (string, error) {
	robots := c.robots
	if robots == nil {
		all, err := control.Call[[]control.Brief](c.cmd.Context(), c.client, http.MethodGet, "/api/robots", nil)
		if err != nil {
			return "", err
		}
		for _, robot := range all {
			robots = append(robots, robot.Name)
		}
	}
	if len(robots) != 1 {
		return "", badInput("get reads one robot, and there are %d; name it with --robot", len(robots))
	}
	return robots[0], nil
}

// get prints one value bare, for a script, and several as a table. With --json
// it prints an object of those named, or with no names the whole state.
func (c *ctl) get(names []string) error {
	robot, err := c.onlyRobot()
	if err != nil {
		return err
	}
	type values = map[string]json.RawMessage
	path := "/api/robots/" + url.PathEscape(robot)
	if len(names) == 0 {
		return call(c, http.MethodGet, path, "", func(state struct{ Values values }) error {
			return c.printValues(state.Values, slices.Sorted(maps.Keys(state.Values)))
		})
	}
	state, err := control.Call[struct{ Values values }](c.cmd.Context(), c.client, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	named := values{}
	for _, name := range names {
		if named[name] = state.Values[name]; named[name] == nil {
			return badInput("there is no value %q; %s", name, suggest.Fix(name, slices.Sorted(maps.Keys(state.Values))))
		}
	}
	if c.asJSON {
		return json.NewEncoder(c.cmd.OutOrStdout()).Encode(named)
	}
	return c.printValues(named, names)
}

func (c *ctl) printValues(values map[string]json.RawMessage, order []string) error {
	var rows [][]string
	for _, name := range order {
		rows = append(rows, []string{name, strings.Trim(string(values[name]), `"`)})
	}
	if len(rows) == 1 {
		rows[0] = rows[0][1:]
	}
	return c.table(rows)
}

// badInput returns an error that has the exit status of a refusal by the API.
func badInput(format string, args ...any) error {
	return &control.RefusedError{Status: http.StatusBadRequest, Problem: control.Problem{Error: fmt.Sprintf(format, args...)}}
}

func (c *ctl) faults([]string) error {
	return call(c, http.MethodGet, "/api/faults"+c.query(), "", func(faults []control.Fault) error {
		var rows [][]string
		for _, f := range faults {
			rows = append(rows, []string{f.Robot, f.Text, fmt.Sprintf("since %.3f s, %d hits", f.Since, f.Hits)})
		}
		return c.table(rows)
	})
}

// stream prints entries until it is interrupted, or the simulator ends.
func (c *ctl) stream(frames bool) error {
	interrupted, stop := untilInterrupted()
	defer stop()
	body, err := c.client.Open(interrupted, http.MethodGet, fmt.Sprintf("/api/events%s&frames=%t", c.query(), frames), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	arrows := map[string]string{"to_host": "->", "to_board": "<-"}
	for lines := json.NewDecoder(body); ; {
		var e control.Entry
		switch err := lines.Decode(&e); {
		case interrupted.Err() != nil:
			return nil
		case err != nil:
			return errors.New("the simulator has exited or cannot be reached")
		case c.asJSON:
			_ = json.NewEncoder(c.cmd.OutOrStdout()).Encode(e)
		default:
			c.printf("%9.3f %s %s", e.Time, strings.Join(strings.Fields(e.Robot+" "+e.Board+" "+e.Link+" "+arrows[e.Direction]), " "),
				trace.Line(e.Text, e.Outcome, e.Sent))
		}
	}
}
