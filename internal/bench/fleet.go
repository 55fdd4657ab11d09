//go:build linux

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

var framesSent = regexp.MustCompile(`(\d+) frames sent.*`)

func benchFleet(args []string) error {
	flags := flag.NewFlagSet("fleet", flag.ExitOnError)
	robots := flags.Int("robots", 2000, "size of the fleet")
	window := flags.Duration("for", 20*time.Second, "how long to measure")
	_ = flags.Parse(args) // it exits on an error
	binary, err := buildSimulator()
	if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(binary))
	runtime.GOMAXPROCS(1) // the sink is cheapest on one thread, and leaves the rest to what is measured
	sink, err := startSink()
	if err != nil {
		return err
	}
	defer sink.close()

	launched := time.Now()
	simulator, _, err := startChild(binary, "--body", "isaac", "--count", strconv.Itoa(*robots), "--mqtt", sink.URL())
	if err != nil {
		return err
	}
	defer simulator.stop()
	if err := sink.awaitGreeted(*robots); err != nil {
		return err
	}
	fmt.Printf("%d robots connected and greeted in %.2f s\n", *robots, time.Since(launched).Seconds())

	time.Sleep(time.Second)
	sink.takeRoundTrips()
	began, cpuBefore, countBefore := time.Now(), simulator.cpu(), sink.Messages()
	time.Sleep(*window)
	elapsed, cpu, count := time.Since(began), simulator.cpu()-cpuBefore, sink.Messages()-countBefore
	roundTrips := sink.takeRoundTrips()
	simulator.stop()
	sink.awaitQuiet()

	summary := framesSent.FindStringSubmatch(simulator.log.String())
	if summary == nil {
		return fmt.Errorf("the simulator gave no summary: %s", &simulator.log)
	}
	const messagesPerRobot = 50 + 50 + 4 // SENSE, ENC and PONG, a second
	fmt.Printf("%.0f messages a second, of %d intended\n", float64(count)/elapsed.Seconds(), *robots*messagesPerRobot)
	fmt.Printf("%.2f µs of CPU a message, %.2f cores, %d KB a robot\n",
		cpu.Seconds()*1e6/float64(count), cpu.Seconds()/elapsed.Seconds(), simulator.peakKB()/int64(*robots))
	fmt.Printf("PING to PONG: median %v, p99 %v\n", percentile(roundTrips, 50), percentile(roundTrips, 99))
	fmt.Printf("simulator: %s\nsink: %d frames received, %d safety stops\n", summary[0], sink.Messages(), sink.warnings.Load())
	return nil
}
