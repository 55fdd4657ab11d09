//go:build linux && (amd64 || arm64)

package supervisor

import (
	"cmp"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A server outside the tree answers on real time. A program that waits for one looks idle,
// and would see its timeouts fire at once. So the clock keeps the real pace meanwhile.

const (
	// paceStep is how far the clock moves at a time while it is paced.
	paceStep = time.Millisecond
	// pollMemory is for how long a program that has sent on a socket, or polled it in vain, counts as waiting on it.
	pollMemory = time.Second
)

// network knows which of the programs' sockets lead out of the tree.
type network struct {
	served    []address       // by the tree or by its caller
	datagrams map[fileID]bool // the sockets of the Internet that are not streams
	outside   map[fileID]outsideFile
	// fifoEnds has, for each FIFO, a bit for each end that a program has opened.
	fifoEnds map[fileID]uint8
	// callerPeer is what the caller waits on, if it is valid.
	callerPeer netip.AddrPort

	polled      string // the address that was last sent to, or polled in vain
	polledUntil time.Duration
	waitingOn   string // "" unless the clock is paced

	paced     time.Duration
	firstPeer string
	overslept time.Duration
}

type outsideFile struct {
	peer address
	// holder had it as the descriptor fd when it was last seen.
	holder *thread
	fd     uint64
}

// AddPort says that the caller serves a TCP port of this machine in step with the
// clock, so that a connection to it does not lead out of the tree.
func (t *Tree) AddPort(port int) {
	t.network.serve(address{port: netip.AddrPortFrom(netip.IPv4Unspecified(), uint16(port))})
}

// AddPeer says that the caller has itself reached a server. Unless a program
// of the tree serves that address, the clock is paced from the next Settle on.
func (t *Tree) AddPeer(peer netip.AddrPort) { t.network.callerPeer = peer }

// IsPaced reports whether, as of the last Settle, a program waits on a socket that leads out of the tree.
func (t *Tree) IsPaced() bool { return t.network.waitingOn != "" }

// Paced returns how much time has passed at the real pace, and the first address that was waited on.
func (t *Tree) Paced() (time.Duration, string) { return t.network.paced, t.network.firstPeer }

func (n *network) serve(a address) {
	if !slices.Contains(n.served, a) {
		n.served = append(n.served, a)
	}
}

func (n *network) serves(peer address) bool {
	host := peer.port.Addr().Unmap()
	return slices.ContainsFunc(n.served, func(a address) bool {
		if a.path != "" || peer.path != "" {
			return a.path == peer.path
		}
		bound := a.port.Addr()
		return a.port.Port() == peer.port.Port() && a.isDatagram == peer.isDatagram &&
			(host == bound || host.IsUnspecified() || bound.IsUnspecified() && (host.IsLoopback() || slices.Contains(ownAddresses(), host)))
	})
}

var ownAddresses = sync.OnceValue(func() (all []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // without them, such a connection is only paced needlessly
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			all = append(all, prefix.Addr())
		}
	}
	return all
})

// review forgets the sockets that have been closed, and finds out whether any other is waited on.
func (n *network) review(t *Tree) {
	n.waitingOn = ""
	if peer := (address{port: n.callerPeer}); peer.port.IsValid() && !n.serves(peer) {
		n.waitingOn = peer.String()
	}
	if len(n.outside) == 0 {
		return
	}
	for id, socket := range n.outside {
		if socket.relocate(t, id) && !n.serves(socket.peer) {
			n.outside[id] = socket
		} else {
			delete(n.outside, id)
		}
	}
	if len(n.outside) > 0 && t.Now() < n.polledUntil {
		n.waitingOn = cmp.Or(n.waitingOn, n.polled)
	}
	for _, th := range t.threads {
		if (th.loan.isOpen || th.state == blocked && !th.wait.quiet) && n.waitingOn == "" {
			n.waitingOn = n.peerInCall(th)
		}
	}
}

// relocate finds a descriptor for the socket, and reports false if no program has one.
func (s *outsideFile) relocate(t *Tree, id fileID) bool {
	if found, _ := s.holder.file(s.fd); found == id {
		return true
	}
	searched := map[*process]bool{}
	for _, th := range t.threads {
		if searched[th.process] || th.state == dying {
			continue
		}
		searched[th.process] = true
		entries, _ := os.ReadDir(th.procPath("fd"))
		for _, entry := range entries {
			fd, _ := strconv.ParseUint(entry.Name(), 10, 32)
			if found, _ := th.file(fd); found == id {
				s.holder, s.fd = th, fd
				return true
			}
		}
	}
	return false
}

// noteCall is told of the end of each call. An answer is awaited after a send, and after a look that found nothing.
func (n *network) noteCall(th *thread, result int64) {
	if len(n.outside) == 0 {
		return
	}
	awaits := foundNothing(&th.call, result) || slices.Contains(writeCalls, th.call.number)
	if !awaits && (result <= 0 || !slices.Contains(readCalls, th.call.number)) {
		return
	}
	if peer := n.peerInCall(th); peer != "" && awaits {
		n.polled, n.polledUntil = peer, th.tree.Now()+pollMemory
	} else if peer != "" && peer == n.polled {
		n.polledUntil = 0
	}
}

// peerInCall returns the address outside the tree that the thread's call looks at, or "".
func (n *network) peerInCall(th *thread) string {
	if len(n.outside) == 0 {
		return ""
	}
	for _, fd := range th.descriptorsInCall() {
		id, _ := th.file(fd)
		if socket, found := n.outside[id]; found {
			return socket.peer.String()
		}
	}
	return ""
}

// pace returns how much of a length of time may pass at once, after sleeping for it if need be.
func (n *network) pace(length time.Duration) time.Duration {
	if n.waitingOn == "" {
		n.overslept = 0
		return length
	}
	length = min(length, paceStep)
	began := time.Now()
	for time.Since(began) < length-n.overslept {
		nap(length - n.overslept - time.Since(began))
	}
	// Only a little is made up for, so that a stall of ours never hurries a server.
	n.overslept = min(n.overslept+time.Since(began)-length, paceStep)
	n.paced, n.firstPeer = n.paced+length, cmp.Or(n.firstPeer, n.waitingOn)
	return length
}
