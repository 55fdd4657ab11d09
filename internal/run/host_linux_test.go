package run_test

import (
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// hostFlag makes the test binary a host, which takes a serial port and then its quirks.
const hostFlag = "-be-host"

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == hostFlag {
		fmt.Println(beHost(os.Args[2], os.Args[3:]))
		os.Exit(3)
	}
	os.Exit(m.Run())
}

// beHost drives the left wheel, and knows nothing of the clock that it is on. A quirk
// that takes a value is followed by it.
func beHost(path string, quirks []string) error {
	has := func(quirk string) bool { return slices.Contains(quirks, quirk) }
	value := func(quirk string) string { return quirks[slices.Index(quirks, quirk)+1] }
	port, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	fmt.Println("the year is", time.Now().UTC().Year())
	power := 500
	if has("weak-once") && os.Mkdir(value("weak-once"), 0o700) == nil {
		power = 400
	}
	terminated := make(chan os.Signal, 1)
	if has("stubborn") {
		signal.Notify(terminated, syscall.SIGTERM)
	}
	var replies []protocol.Message
	h := host.New(host.Config{OnFrame: func(_ time.Duration, direction protocol.Direction, _ protocol.Frame, m protocol.Message) {
		_, isHello := m.(*protocol.Hello)
		_, isPong := m.(*protocol.Pong)
		if isHello {
			replies = append(replies, &protocol.CmdMode{Mode: protocol.ModeTeleop}, &protocol.CmdActuator{Entries: []protocol.Entry{{Value: power}}})
		}
		if isPong && direction == protocol.ToHost && has("eager") {
			replies = append(replies, &protocol.Ping{})
		}
	}})
	h.LinkUp(0)
	for began, data, acted := time.Now(), make([]byte, 4096), false; ; {
		_ = port.SetReadDeadline(began.Add(h.NextDue()))
		n, err := port.Read(data)
		if err != nil && !os.IsTimeout(err) {
			return err
		}
		now := time.Since(began)
		if now >= 2*time.Second && !acted {
			switch acted = true; {
			case has("exit"):
				return fmt.Errorf("leaving at %v", now.Truncate(time.Second))
			case has("think"):
				think(600 * time.Millisecond)
			case has("ask"):
				err = ask(value("ask"))
			}
		}
		if len(terminated) > 0 {
			fmt.Println("ignoring", <-terminated)
		}
		h.Input(now, data[:n])
		h.Advance(now)
		for _, m := range replies {
			_ = h.Send(m)
		}
		if replies = nil; err != nil && !os.IsTimeout(err) {
			return err
		} else if output := h.TakeOutput(); len(output) > 0 {
			_, _ = port.Write(output)
		}
	}
}

// think uses a length of CPU time.
func think(length time.Duration) {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	for end := used() + length; used() < end; {
		for range 10_000_000 {
			continue
		}
	}
}

// ask waits for a byte from a server.
func ask(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Read(make([]byte, 1))
	return err
}
