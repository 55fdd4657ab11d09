//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func benchPTYs(l load) error {
	h, folder := newHost(), filepath.Join(filepath.Dir(l.binary), "ports")
	defer h.close()
	return l.report("--pty", h, l.simulator("--pty-link", folder), func() error {
		for i := range l.robots {
			port, err := os.OpenFile(filepath.Join(folder, "isaac-"+strconv.Itoa(i)), os.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
			if err != nil {
				return err
			}
			go h.readPort(port)
		}
		return nil
	})
}

func (h *host) readPort(port *os.File) {
	defer port.Close()
	var decoder protocol.Decoder
	handle := h.serve(func(frame []byte) { _, _ = port.Write(frame) }) // a failure shows as a safety stop
	for buffer := make([]byte, 4096); ; {
		n, err := port.Read(buffer)
		if err != nil {
			return
		}
		for frame, rest := decoder.Next(buffer[:n]); frame != nil; frame, rest = decoder.Next(rest) {
			handle(frame)
		}
	}
}
