//go:build linux

package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// serveEcho is the baseline: a Go process that writes back what it reads from a pty.
func serveEcho([]string) error {
	opened, slave, err := pty.Open()
	if err != nil {
		return err
	}
	defer slave.Close()
	defer opened.Close()
	// A non-blocking copy goes through the runtime's poller, as in any Go server.
	descriptor, err := unix.Dup(int(opened.Fd()))
	if err == nil {
		err = unix.SetNonblock(descriptor, true)
	}
	if err != nil {
		return err
	}
	fmt.Println(slave.Name())
	master := os.NewFile(uintptr(descriptor), "master")
	_, err = io.Copy(master, master)
	return err
}

// pinger times round trips on a port, with blocking reads.
type pinger struct {
	descriptor int
	answer     protocol.Type
	decoder    protocol.Decoder
	buffer     [4096]byte
	samples    []time.Duration
}

func openPinger(path string, answer protocol.Type) (*pinger, error) {
	descriptor, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err == nil {
		_, err = term.MakeRaw(descriptor)
	}
	return &pinger{descriptor: descriptor, answer: answer}, err
}

func (p *pinger) ping(frame []byte) error {
	sent := time.Now()
	if _, err := unix.Write(p.descriptor, frame); err != nil {
		return err
	}
	for answered := false; !answered; {
		n, err := unix.Read(p.descriptor, p.buffer[:])
		if n <= 0 {
			return cmp.Or(err, io.EOF)
		}
		for frame, rest := p.decoder.Next(p.buffer[:n]); frame != nil; frame, rest = p.decoder.Next(rest) {
			answered = answered || protocol.DefaultProfile().Is(frame, p.answer)
		}
	}
	p.samples = append(p.samples, time.Since(sent))
	return nil
}

func benchPTY(args []string) error {
	flags := flag.NewFlagSet("pty", flag.ExitOnError)
	rounds := flags.Int("rounds", 100, "turns that each side takes")
	_ = flags.Parse(args) // it exits on an error
	binary, err := buildSimulator()
	if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(binary))
	link := filepath.Join(filepath.Dir(binary), "port")
	simulator, _, err := startChild(binary, "--body", "isaac", "--pty-link", link)
	if err != nil {
		return err
	}
	defer simulator.stop()
	const idleTime = 5 * time.Second
	before := simulator.cpu()
	time.Sleep(idleTime)
	fmt.Printf("idle, with no host: %.1f%% of a core\n", 100*float64(simulator.cpu()-before)/float64(idleTime))

	echo, echoPort, err := startChild("/proc/self/exe", "echo")
	if err != nil {
		return err
	}
	defer echo.stop()
	ours, err := openPinger(link, protocol.TypePong)
	if err != nil {
		return err
	}
	bare, err := openPinger(echoPort, protocol.TypePing)
	if err != nil {
		return err
	}
	if err := comparePings("back to back", ours, bare, *rounds, 200, 0); err != nil {
		return err
	}
	return comparePings("every 7 ms", ours, bare, *rounds, 3, 7*time.Millisecond)
}

// comparePings takes turns between the two, so that both meet the same noise.
func comparePings(pattern string, ours, bare *pinger, rounds, pings int, pause time.Duration) (err error) {
	frame := encode(&protocol.Ping{})
	ours.samples, bare.samples = nil, nil
	for i := 0; err == nil && i < 2*rounds*pings; i++ {
		time.Sleep(pause)
		err = []*pinger{ours, bare}[i/pings%2].ping(frame)
	}
	median, bareMedian := percentile(ours.samples, 50), percentile(bare.samples, 50)
	fmt.Printf("%s: median PING to PONG %v, bare echo %v, ratio %.2f\n", pattern, median, bareMedian, float64(median)/float64(bareMedian))
	return err
}
