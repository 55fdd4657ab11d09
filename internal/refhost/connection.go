package refhost

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"time"

	"go.bug.st/serial"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	streamRetry = 100 * time.Millisecond
	dialTimeout = 5 * time.Second
	// fallbackBaud suits a macOS pseudo-terminal, which refuses protocol.Baud.
	fallbackBaud = 115200
)

// Delivery is bytes from one robot. The first starts its session.
type Delivery struct {
	Robot string // its id on MQTT; "" on a byte stream
	Data  []byte // empty as a byte stream opens
	// Reply sends to that robot, in the same session. On MQTT it takes only whole frames.
	Reply func(data []byte)
}

// Connection says how to reach robots.
type Connection struct {
	name  string
	retry time.Duration
	// session connects, calls connected once robots can be heard, and delivers until
	// the connection or ctx ends. It always returns an error, which says why.
	session func(ctx context.Context, connected func(), deliver func(Delivery)) error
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
	return Connection{name, streamRetry, func(ctx context.Context, connected func(), deliver func(Delivery)) error {
		stream, err := open(ctx)
		if err != nil {
			return err
		}
		defer stream.Close()
		defer context.AfterFunc(ctx, func() { stream.Close() })()
		connected()
		// A failed write shows as a failed read.
		reply := func(frames []byte) { _, _ = stream.Write(frames) }
		deliver(Delivery{Reply: reply})
		for buffer := make([]byte, 4096); ; {
			n, err := stream.Read(buffer)
			if err != nil {
				return err
			}
			deliver(Delivery{Data: bytes.Clone(buffer[:n]), Reply: reply})
		}
	}}
}
