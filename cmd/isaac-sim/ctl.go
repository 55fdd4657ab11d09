package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
)

// ctl is the command-line client of the control API.
type ctl struct {
	where  string
	robots []string
	asJSON bool

	cmd    *cobra.Command
	client *control.Client
}

// liveWording drops what a step's description says only of scenario files.
var liveWording = strings.NewReplacer("The built-in host", "The host", "a file, ", "", ", and goes on at once", "")

func newCtlCommand() *cobra.Command {
	c := &ctl{}
	root := &cobra.Command{
		Use:   "ctl",
		Short: "Look at and steer a simulator that runs with --http",
		Example: `  isaac-sim ctl press talk
  isaac-sim ctl set cell.soc=3%
  isaac-sim ctl fault on=usb do=drop for=2s --robot isaac-0
  isaac-sim ctl get left.rpm mode`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("ctl has no command %q; `isaac-sim ctl --help` lists them", args[0])
			}
			return cmd.Help()
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&c.where, "http", "", "the simulator's `ADDR` (default: ISAAC_SIM_HTTP, or else :8080)")
	flags.StringArrayVar(&c.robots, "robot", nil, "only the robot with this `NAME` (repeatable)")
	flags.BoolVar(&c.asJSON, "json", false, "print the API's answer, as JSON")
	root.AddGroup(&cobra.Group{ID: "look", Title: "Look:"}, &cobra.Group{ID: "act", Title: "Act, as a scenario's steps do:"}, &cobra.Group{ID: "run", Title: "Steer the run:"})
	add := func(group, use, short string, count cobra.PositionalArgs, run func(args []string) error) *cobra.Command {
		cmd := &cobra.Command{GroupID: group, Use: use, Short: short, Args: count, RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args, run) }}
		root.AddCommand(cmd)
		return cmd
	}
	add("look", "status", "Print the time, and the totals of the run", cobra.NoArgs, c.status)
	add("look", "robots", "List the robots", cobra.NoArgs, c.list)
	add("look", "get [VALUE…]", "Print true values of one robot, or all that it has", cobra.ArbitraryArgs, c.get)
	add("look", "faults", "List the faults in force", cobra.NoArgs, c.faults)
	add("look", "events", "Print events as they happen", cobra.NoArgs, func([]string) error { return c.stream(false) })
	add("look", "frames", "Print events and decoded frames as they happen", cobra.NoArgs, func([]string) error { return c.stream(true) })
	for _, action := range scenario.Actions() {
		short, _, _ := strings.Cut(action.Doc+" ", ". ")
		words, count := " VALUE…|KEY=VALUE…", cobra.MinimumNArgs(1)
		act := func(args []string) error { return c.post("/api/actions"+c.query(), stepText(action.Key, args)) }
		if action.Key == "clear" {
			words, count, act = " NAME", cobra.ExactArgs(1), c.clear
		}
		cmd := add("act", action.Key+words, liveWording.Replace(short), count, act)
		cmd.Example = fmt.Sprintf("  isaac-sim ctl %s '%s'", action.Key, strings.TrimPrefix(action.Example, action.Key+": "))
	}
	add("run", "pause", "Halt the clock", cobra.NoArgs, func([]string) error { return c.post("/api/pause", "") })
	add("run", "resume", "Let it run", cobra.NoArgs, func([]string) error { return c.post("/api/resume", "") })
	add("run", "step [TIME]", "Run for a time, 20 ms by default, and pause", cobra.MaximumNArgs(1), func(args []string) error {
		return c.post("/api/step", "for: "+strconv.Quote(append(args, "20ms")[0]))
	})
	add("run", "add [BODY [COUNT]]", "Add robots of one of the run's bodies, or a built-in", cobra.MaximumNArgs(2), c.add)
	add("run", "remove NAME…", "Remove robots", cobra.MinimumNArgs(1), c.remove)
	return root
}

func (c *ctl) run(cmd *cobra.Command, args []string, run func([]string) error) (err error) {
	c.cmd = cmd
	if c.robots != nil && (cmd.GroupID == "run" || cmd.Name() == "status") {
		return fmt.Errorf("%s is for the whole run, so it takes no --robot", cmd.Name())
	}
	if c.client, err = control.NewClient(cmp.Or(c.where, os.Getenv("ISAAC_SIM_HTTP"), ":8080"), os.Getenv(control.TokenVariable)); err != nil {
		return err
	}
	err = run(args)
	if refusal, ok := errors.AsType[*control.RefusedError](err); ok && refusal.Status != http.StatusConflict {
		return errors.New(strings.ReplaceAll(err.Error(), "request:1: ", ""))
	}
	return broke(err)
}

func (c *ctl) query() string { return "?" + url.Values{"robot": c.robots}.Encode() }

// stepText writes a step from a shell's words: YAML as it is, KEY=VALUE words
// as a map, and other words as a list. Words before the pairs, as in
// `press a for=1s`, are the step's value, and the pairs then stand beside it.
func stepText(key string, words []string) string {
	if joined := strings.Join(words, " "); strings.HasPrefix(joined, "{") || strings.HasPrefix(joined, "[") {
		return fmt.Sprintf("{%s: %s}", key, joined)
	}
	var values, pairs []string
	for _, word := range words {
		switch name, value, isPair := strings.Cut(word, "="); {
		case !isPair:
			values = append(values, strconv.Quote(word))
		case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "["):
			pairs = append(pairs, fmt.Sprintf("%q: %s", name, value))
		default:
			pairs = append(pairs, fmt.Sprintf("%q: %q", name, value))
		}
	}
	value := "[" + strings.Join(values, ", ") + "]"
	switch len(values) {
	case 0:
		value, pairs = "{"+strings.Join(pairs, ", ")+"}", nil
	case 1:
		value = values[0]
	}
	return "{" + strings.Join(append([]string{key + ": " + value}, pairs...), ", ") + "}"
}

// call makes a request, and prints its answer with show unless --json was given.
func call[T any](c *ctl, method, path, body string, show func(T) error) error {
	answer, err := control.Call[json.RawMessage](c.cmd.Context(), c.client, method, path, []byte(body))
	if err != nil {
		return err
	}
	if c.asJSON {
		c.printf("%s", answer)
		return nil
	}
	var result T
	if err := json.Unmarshal(answer, &result); err != nil {
		return err
	}
	return show(result)
}

func printNothing[T any](T) error { return nil }

func (c *ctl) post(path, body string) error {
	return call(c, http.MethodPost, path, body, printNothing[control.Clock])
}

func (c *ctl) add(args []string) error {
	args = append(args, "", "")
	return call(c, http.MethodPost, "/api/robots", fmt.Sprintf("{body: %q, count: %q}", args[0], cmp.Or(args[1], "1")), func(added []fleet.ReadyRobot) error {
		var rows [][]string
		for _, r := range added {
			rows = append(rows, append([]string{r.Name}, r.Addresses()...))
		}
		return c.table(rows)
	})
}

// clear, unlike the step, fails for a name that no fault in force has.
func (c *ctl) clear(args []string) error {
	if args[0] == "" { // the API would read this as all
		return badInput("name the faults to end, or all")
	}
	return call(c, http.MethodDelete, "/api/faults"+c.query()+"&name="+url.QueryEscape(args[0]), "", printNothing[[]control.Fault])
}

func (c *ctl) remove(names []string) error {
	for _, name := range names {
		if err := call(c, http.MethodDelete, "/api/robots/"+url.PathEscape(name), "", printNothing[control.Clock]); err != nil {
			return err
		}
	}
	return nil
}
