package refhost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"go.bug.st/serial"

	"github.com/isaac-tools/isaac-sim/internal/live/netaddr"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	streamRetry = 100 * time.Millisecond
	dialTimeout = 5 * time.Second
	// fallbackBaud suits a macOS pseudo-terminal, which refuses protocol.Baud.
	fallbackBaud = 115200
)

// arrival is bytes from one robot. The first starts its session, and may be empty.
type arrival struct {
	robot string // its id on MQTT; "" on a byte stream
	data  []byte
	// reply sends frames to that robot, in the same session.
	reply func(frames []byte)
}

// Connection is a way to reach robots.
type Connection struct {
	name  string
	retry time.Duration
	// session connects, calls connected, and delivers until it or ctx ends.
	session func(ctx context.Context, connected func(), deliver func(arrival)) error
}

// Serial reaches one robot on a serial port.
func Serial(path string) Connection {
	return byteStream(path, func(context.Context) (io.ReadWriteCloser, error) {
		port, err := serial.Open(path, &serial.Mode{BaudRate: protocol.Baud})
		if portError, ok := errors.AsType[*serial.PortError](err); ok &&
			(portError.Code() == serial.InvalidSerialPort || portError.Code() == serial.InvalidSpeed) {
			return serial.Open(path, &serial.Mode{BaudRate: fallbackBaud})
		}
		return port, err
	})
}

// TCP reaches one robot's byte stream on a TCP port.
func TCP(addr string) Connection {
	return byteStream(addr, func(ctx context.Context) (io.ReadWriteCloser, error) {
		conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", addr)
		if err != nil {
			return nil, netaddr.Explain(err)
		}
		return conn, nil
	})
}

func byteStream(name string, open func(context.Context) (io.ReadWriteCloser, error)) Connection {
	return Connection{name, streamRetry, func(ctx context.Context, connected func(), deliver func(arrival)) error {
		stream, err := open(ctx)
		if err != nil {
			return err
		}
		defer stream.Close()
		defer context.AfterFunc(ctx, func() { stream.Close() })()
		connected()
		// A failed write shows as a failed read.
		reply := func(frames []byte) { _, _ = stream.Write(frames) }
		deliver(arrival{reply: reply})
		for buffer := make([]byte, 4096); ; {
			n, err := stream.Read(buffer)
			if err != nil {
				return err
			}
			deliver(arrival{data: buffer[:n], reply: reply})
		}
	}}
}

// maintain keeps the connection up until ctx ends, and fails if it never was.
func (c Connection) maintain(ctx context.Context, s *station) error {
	var lastErr error
	everUp := false
	for ctx.Err() == nil {
		up := false
		err := c.session(ctx, func() {
			up, everUp, lastErr = true, true, nil
			s.notice("connected to " + c.name)
		}, s.receive)
		s.disconnected()
		switch {
		case ctx.Err() != nil:
		case up:
			s.notice(fmt.Sprintf("lost %s (%v); reconnecting", c.name, err))
		case lastErr == nil || lastErr.Error() != err.Error():
			lastErr = err
			s.notice(fmt.Sprintf("waiting for %s: %v", c.name, err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(c.retry):
		}
	}
	if everUp || lastErr == nil {
		return nil
	}
	return fmt.Errorf("never reached %s: %w", c.name, lastErr)
}
