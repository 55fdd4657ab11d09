//go:build linux

package ptyport

import (
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// openBlocking opens a port as most hosts do, outside the runtime's poller.
func openBlocking(b *testing.B, path string) *os.File {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	check(b, err)
	file := os.NewFile(uintptr(fd), path)
	b.Cleanup(func() { _ = file.Close() })
	return file
}

// startBareEcho returns the host's end of a raw terminal that a plain loop echoes.
func startBareEcho(b *testing.B) *os.File {
	var t terminal
	check(b, t.openMaster(t.joinPoller))
	b.Cleanup(func() { _ = t.master.Close() })
	check(b, unix.IoctlSetPointerInt(t.fd, unix.TIOCPKT, 0))
	slave := openBlocking(b, t.slavePath)
	go func() {
		for buffer := make([]byte, packetSize); ; {
			n, err := t.master.Read(buffer)
			if err != nil {
				return
			}
			_, _ = t.master.Write(buffer[:n])
		}
	}()
	return slave
}

// BenchmarkRoundTrip takes turns between a port and a bare echo, so that both
// meet the same load.
func BenchmarkRoundTrip(b *testing.B) {
	port, err := newTestHub(b).NewPort("robot", "")
	check(b, err)
	port.Start(echoRobot{port})
	hosts := [2]*os.File{openBlocking(b, port.Path()), startBareEcho(b)}
	var times [2][]time.Duration
	frame := numbered(1, 32)
	for b.Loop() {
		for i, h := range hosts {
			start := time.Now()
			_, _ = h.Write(frame)
			if _, err := io.ReadFull(h, frame); err != nil {
				b.Fatal(err)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	var medians [2]float64
	for i := range times {
		slices.Sort(times[i])
		medians[i] = float64(times[i][len(times[i])/2])
	}
	b.ReportMetric(medians[0], "port-p50-ns")
	b.ReportMetric(medians[1], "bare-p50-ns")
	b.ReportMetric(medians[0]/medians[1], "ratio")
}

func processTime(b *testing.B) time.Duration {
	var usage unix.Rusage
	check(b, unix.Getrusage(unix.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkFleet reports the share of a core that 200 ports take at 50 Hz. It
// includes the hosts' reads.
func BenchmarkFleet(b *testing.B) {
	for _, mode := range []struct {
		name                          string
		opens, writes, streams, reads bool
	}{
		{name: "no host", streams: true},
		{name: "idle host", opens: true, writes: true},
		{name: "streaming", opens: true, writes: true, streams: true, reads: true},
		{name: "streaming before the host writes", opens: true, streams: true, reads: true},
		{name: "stalled host", opens: true, writes: true, streams: true},
	} {
		b.Run(mode.name, func(b *testing.B) {
			hub := newTestHub(b, settleSoon, func(t *timing) { t.stall = defaultTiming.stall })
			var ports []*Port
			var hosts []rawHost
			for i := range 200 {
				port, err := hub.NewPort(fmt.Sprint(i), "")
				check(b, err)
				port.Start(echoRobot{port})
				ports = append(ports, port)
				if mode.opens {
					hosts = append(hosts, openRaw(b, port.Path()))
				}
				if mode.writes {
					hosts[i].roundTrip(b)
				}
				if mode.streams && !mode.reads {
					echoRobot{port}.Received(make([]byte, 30000))
				}
			}
			frame, buffer := numbered(1, 100), make([]byte, packetSize)
			ticker := time.NewTicker(20 * time.Millisecond)
			defer ticker.Stop()
			start := processTime(b)
			for b.Loop() {
				<-ticker.C
				for i, port := range ports {
					if mode.reads {
						_, _ = unix.Read(hosts[i].fd, buffer)
					}
					if mode.streams {
						port.Send(frame)
						port.Flush()
					}
				}
			}
			b.ReportMetric(100*float64(processTime(b)-start)/float64(b.Elapsed()), "%core")
		})
	}
}
