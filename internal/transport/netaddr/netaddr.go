// Package netaddr turns the addresses that users type into TCP listeners, and
// socket errors into sentences that say what to do.
package netaddr

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// Normalise returns addr as host:port. With no host (":1883", "1883") it means
// loopback, so nothing is exposed to the network unless the user asks.
func Normalise(addr string) (string, error) {
	if strings.ContainsAny(addr, "/@") {
		// Not quoted, since it may hold a password.
		return "", errors.New("write an address, HOST:PORT or PORT, and not a URL; a broker's URL goes after --mqtt")
	}
	hostPort := addr
	if !strings.Contains(addr, ":") {
		hostPort = ":" + addr
	}
	host, port, splitErr := net.SplitHostPort(hostPort)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if splitErr != nil || portErr != nil {
		return "", fmt.Errorf("%q is not an address: write HOST:PORT or PORT, with a port from 0 to 65535", addr)
	}
	if host == "" {
		host = loopback
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), nil
}

// Listen listens on addr, as Normalise reads it. Port 0 takes a free port.
func Listen(addr string) (net.Listener, error) {
	addr, err := Normalise(addr)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", addr, Explain(err))
	}
	return listener, nil
}

// Dialable returns the host:port at which a client on this machine reaches a
// listener: loopback, if it listens on every interface.
func Dialable(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort(loopback, strconv.Itoa(tcp.Port))
	}
	return addr.String()
}

// Explain rewords an error from listening or dialling for a user. It leaves out
// the address, which the caller names.
func Explain(err error) error {
	var failed *net.OpError
	switch {
	case errors.Is(err, errInUse):
		return errors.New("the port is in use; stop the program that holds it, or choose another (0 takes a free one)")
	case errors.Is(err, errRefused):
		return errors.New("connection refused; nothing is listening there")
	case errors.Is(err, errTooManyFiles):
		return errors.New("too many open files; each connection needs one, so " + fileLimitAdvice())
	case errors.As(err, &failed) && (failed.Op == "dial" || failed.Op == "listen"):
		return failed.Err
	}
	return err
}

// PeerClosed reports whether a read failed because the other end closed its
// socket. One that does so with input unread causes a reset, not an EOF.
func PeerClosed(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errReset)
}
