// Package transport is the contract between a live robot and whatever carries
// its bytes to a host: a pseudo-terminal, a TCP port or an MQTT session.
package transport

// Robot is the simulator's end of one link. A Link calls it from the link's
// own goroutines, one call at a time, and holds no lock that its own methods
// take: the robot answers by calling Send and Flush before it returns.
type Robot interface {
	// Up starts a session. peer names the other end, for the log.
	Up(peer string)
	// Received hands over bytes from the host, between Up and Down. The
	// slice is only valid during the call.
	Received(data []byte)
	// Flushed reports that the host discarded its unread input.
	Flushed()
	// Down ends a session, or an attempt to dial that never came up. cause
	// is nil when either end closed the session in an orderly way. A listening
	// link may also call it outside a session, to report a failure.
	Down(cause error)
}

// Link carries one robot's frames.
//
// A listening link (pty, TCP) is open from its creation and serves any number
// of sessions, one at a time. A dialling link (MQTT) starts closed; each Open
// is one attempt that ends in exactly one Down, and the robot decides when to
// try again.
//
// Send, Flush, Open and Hangup are called one at a time with the robot's lock
// held. They never wait for the network or the host, and never call the Robot.
type Link interface {
	// Start begins calling robot, though not before it returns. It is called
	// once, before all else but Close.
	Start(robot Robot)
	// Send queues one whole frame and does not keep the slice. With no session
	// the frame is discarded; with a full queue it is dropped and counted.
	Send(frame []byte)
	// Flush writes what Send has queued, in one system call where it can.
	Flush()
	// Open dials, or plugs a listening link back in after Hangup. robotID is
	// the middle level of the MQTT topics; other links ignore it.
	Open(robotID string)
	// Hangup ends the session, after the frames sent before it, and keeps
	// hosts away until Open. A session or attempt that it ends gets its Down.
	Hangup()
	// Dropped counts frames lost to a full queue. Any goroutine may call it.
	Dropped() uint64
	// Close frees everything and waits for the link's goroutines. It is called
	// without the robot's lock, after the last Send, Flush, Open and Hangup.
	Close() error
}

// Radio is a Link whose connections agree on an MTU. It splits frames to fit.
type Radio interface {
	Link
	// SetMTU sets the MTU of later connections. It is called as Send is.
	SetMTU(mtu int)
}
