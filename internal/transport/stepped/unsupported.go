//go:build !linux

package stepped

import "errors"

var errUnsupported = errors.New("links run on virtual time only on Linux")

// poller cannot be made on this system, so neither can a Loop.
type poller struct{}

func newPoller() (*poller, error) { return nil, errUnsupported }
func (*poller) wakeReady()        {}
func (*poller) close() error      { return nil }
