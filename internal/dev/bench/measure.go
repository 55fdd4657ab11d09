//go:build linux

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"text/tabwriter"
	"time"
)

// load holds the settings of one fleet benchmark.
type load struct {
	robots int
	hertz  float64
	window time.Duration
	binary string // the simulator
}

// withLoad makes a subcommand of a fleet benchmark, whose default size is robots.
// The subcommand reads the flags, builds the simulator and calls run.
func withLoad(robots int, run func(load) error) func(args []string) error {
	return func(args []string) (err error) {
		var l load
		flag.IntVar(&l.robots, "robots", robots, "size of the fleet")
		flag.Float64Var(&l.hertz, "rate", 50, "SENSE and ENC a second, for the simulator")
		flag.DurationVar(&l.window, "for", 10*time.Second, "how long to measure")
		_ = flag.CommandLine.Parse(args) // it exits on an error
		if l.binary, err = buildSimulator(); err != nil {
			return err
		}
		defer os.RemoveAll(filepath.Dir(l.binary))
		runtime.GOMAXPROCS(1) // the host is cheapest on one thread, and leaves the rest to what is measured
		return run(l)
	}
}

func (l load) simulator(transport ...string) []string {
	command := append([]string{l.binary, "--body", "isaac", "--count", strconv.Itoa(l.robots)}, transport...)
	if l.hertz != 50 {
		command = append(command, "--rate", fmt.Sprint(l.hertz))
	}
	return command
}

// result is one process's run. All of it comes from that same run.
type result struct {
	name           string
	greeted        time.Duration // from its launch
	perSecond      float64
	cpuPerMessage  time.Duration
	cores          float64
	peakKB         int64
	sent, received int64
	safetyStops    int64
	median, p99    time.Duration
}

var sentCount = regexp.MustCompile(`(\d+) sent`)

// measure runs a command against a host. attach, if not nil, connects the host
// once the command is up.
func (l load) measure(name string, h *host, command []string, attach func() error) (r result, err error) {
	launched := time.Now()
	process, _, err := startChild(command[0], command[1:]...)
	if err != nil {
		return r, err
	}
	defer process.stop()
	if attach != nil {
		err = attach()
	}
	if err == nil {
		err = h.awaitGreeted(l.robots)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", name, err)
	}
	r = result{name: name, greeted: time.Since(launched)}

	time.Sleep(time.Second)
	h.takeRoundTrips()
	began, cpuBefore, countBefore := time.Now(), process.cpu(), h.frames.Load()
	time.Sleep(l.window)
	elapsed, cpu, count := time.Since(began), process.cpu()-cpuBefore, h.frames.Load()-countBefore
	roundTrips := h.takeRoundTrips()
	r.peakKB = process.peakKB()
	process.stop()
	h.awaitQuiet()

	sent := sentCount.FindStringSubmatch(process.finalOutput)
	if sent == nil || count == 0 {
		return r, fmt.Errorf("%s gave no count, or no messages: %s%s", name, process.finalOutput, &process.log)
	}
	r.sent, _ = strconv.ParseInt(sent[1], 10, 64)
	r.received, r.safetyStops = h.frames.Load(), h.warnings.Load()
	r.perSecond, r.cpuPerMessage, r.cores = float64(count)/elapsed.Seconds(), cpu/time.Duration(count), cpu.Seconds()/elapsed.Seconds()
	r.median, r.p99 = percentile(roundTrips, 50), percentile(roundTrips, 99)
	return r, nil
}

// report is measure for a benchmark with one result, which it prints.
func (l load) report(name string, h *host, command []string, attach func() error) error {
	r, err := l.measure(name, h, command, attach)
	if err == nil {
		l.print(r)
	}
	return err
}

func (l load) print(results ...result) {
	const pongsPerSecond = 4
	fmt.Printf("%d robots for %v; %.0f messages a second intended\n", l.robots, l.window, float64(l.robots)*(2*l.hertz+pongsPerSecond))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tmessages/s\tµs CPU each\tcores\tMB\tKB a robot\tsent\tlost\tsafety stops\tPONG p50 ms\tp99 ms\tgreeted in s\t")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%.0f\t%.2f\t%.2f\t%d\t%.1f\t%d\t%d\t%d\t%.1f\t%.1f\t%.2f\t\n",
			r.name, r.perSecond, r.cpuPerMessage.Seconds()*1e6, r.cores, r.peakKB/1024, float64(r.peakKB)/float64(l.robots),
			r.sent, r.sent-r.received, r.safetyStops, r.median.Seconds()*1e3, r.p99.Seconds()*1e3, r.greeted.Seconds())
	}
	_ = table.Flush()
}

func percentile(samples []time.Duration, percent int) time.Duration {
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	return samples[(len(samples)-1)*percent/100]
}
