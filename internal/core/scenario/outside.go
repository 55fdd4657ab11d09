package scenario

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

const defaultExecLimit = 30 * time.Second

// Outside is the programs around a run.
type Outside interface {
	// Exec starts a program for the robot at an index.
	Exec(command Command, robot int, limit time.Duration) Job
	// Control does one of HostActions to the host program.
	Control(action string) Job
	// FindOutput looks in the host's unread output, and reads past a match.
	FindOutput(pattern *regexp.Regexp) bool
	// SkipOutput counts all of the host's output so far as read.
	SkipOutput()
}

// Command is a program with its arguments, or if Shell one line for the shell.
// Its placeholders are not yet filled in.
type Command struct {
	Words []string
	Shell bool
}

// Job reports whether something that was started has ended, and how.
type Job func() (ended bool, err error)

// HostActions lists what the step `host` can do.
var HostActions = []string{"kill", "start", "restart", "pause", "resume"}

// robotPlaceholders stand for something that differs from robot to robot.
var robotPlaceholders = []string{"robot", "robot_id", "body_hash", "body", "pty", "tcp", "ble_address"}

// Placeholders lists the names that a command can have filled in.
var Placeholders = append([]string{"mqtt", "mqtt_host", "mqtt_port", "ble_bus", "ready", "profile"}, robotPlaceholders...)

// Placeholder matches a name in braces, such as {pty}, but not the shell's ${pty}.
var Placeholder = regexp.MustCompile(`\$?\{([a-z_]+)\}`)

// PlaceholdersIn lists the names in braces in words.
func PlaceholdersIn(words []string) (names []string) {
	for _, word := range words {
		for _, match := range Placeholder.FindAllStringSubmatch(word, -1) {
			if match[0][0] != '$' {
				names = append(names, match[1])
			}
		}
	}
	return names
}

func (l *loader) readExec(s *step, value *yamlfile.Node) {
	command := Command{Shell: value.Kind != yamlfile.List}
	for _, word := range value.OneOrList() {
		command.Words = append(command.Words, word.Str())
	}
	if len(command.Words) == 0 || command.Words[0] == "" {
		value.Errorf("name a program, like \"exec: [./agentctl, stop]\"")
	}
	forEach := s.node.Get("robots") != nil
	for _, name := range PlaceholdersIn(command.Words) {
		forEach = forEach || slices.Contains(robotPlaceholders, name)
		if closest, ok := suggest.Closest(name, Placeholders); ok && closest != name {
			value.Errorf("there is no placeholder {%s}; did you mean {%s}?", name, closest)
		} else if l.options.Host == BuiltInHost && (name == "pty" || name == "tcp" || strings.HasPrefix(name, "mqtt")) {
			l.needs(value, HostCommand, "{"+name+"}")
		}
	}
	if !forEach {
		s.robots = s.robots[:min(1, len(s.robots))]
	}
	limit, mayFail := l.readTime(s.node.Get("within"), defaultExecLimit), s.node.Get("may_fail").Bool()
	s.longest = limit
	s.play = func(r *Run) error {
		if r.outside == nil {
			return errors.New("this run was given no way to start programs")
		}
		for _, robot := range s.robots {
			if err := r.runJob(s, func() Job { return r.outside.Exec(command, robot, limit) }, mayFail, 0); err != nil {
				return err
			}
		}
		return nil
	}
}

func (l *loader) readHostControl(s *step, value *yamlfile.Node) {
	l.needs(value, HostCommand, "host")
	action := yamlfile.Choice(value, "action", HostActions)
	comeback := l.options.HostTimeout
	if action == "kill" || action == "pause" {
		comeback = forever
	}
	s.play = func(r *Run) error {
		return r.runJob(s, func() Job { return r.outside.Control(action) }, false, comeback)
	}
}

// runJob starts a job, and waits for it while the robots run on. The job may
// stop the host, whose silence is then no failure for the time comeback, as for
// sim.HostDisturbed.
func (r *Run) runJob(s *step, start func() Job, mayFail bool, comeback time.Duration) error {
	began := r.stage.Now()
	if r.options.Host != BuiltInHost {
		defer r.each(r.everyone, func(p *probe) { p.apply(sim.Input{Kind: sim.HostDisturbed, Time: began, Number: comeback.Seconds()}) })
	}
	job := start()
	return r.await(true, func() (time.Duration, error) {
		switch ended, err := job(); {
		case !ended:
			return forever, nil
		case err != nil && !mayFail:
			return done, r.failure(s.check, "it to succeed", err.Error())
		}
		return done, nil
	})
}
