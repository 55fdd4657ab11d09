//go:build !linux

package stepped

import (
	"errors"
	"net"
	"net/netip"
)

var errUnsupported = errors.New("links run on virtual time only on Linux")

// poller cannot be made on this system, so neither can a Loop, and the rest is never called.
type poller struct{}

func newPoller() (*poller, error)    { return nil, errUnsupported }
func (*poller) add(int, *Task) error { return errUnsupported }
func (*poller) redirect(int, *Task)  {}
func (*poller) watchRoom(int, bool)  {}
func (*poller) remove(int) bool      { return false }
func (*poller) wakeReady()           {}
func (*poller) close() error         { return nil }

func copyListener(net.Listener) (int, error)                 { return -1, errUnsupported }
func acceptSocket(int) (int, netip.AddrPort, error)          { return -1, netip.AddrPort{}, errUnsupported }
func startConnecting(netip.AddrPort) (int, error)            { return -1, errUnsupported }
func checkConnecting(int, netip.AddrPort) (dialState, error) { return underWay, errUnsupported }
func readSocket(int, []byte) (int, error)                    { return 0, errUnsupported }
func writeSocket(int, []byte) (int, error)                   { return 0, errUnsupported }
func setWriteBuffer(_, _ int)                                {}
func closeSocketWrite(int)                                   {}
func closeSocket(int)                                        {}
func (*poller) unread() int                                  { return 0 }
func (*poller) watch(*Task)                                  {}
func (*poller) wakeWatchers()                                {}
