//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// socket turns off the parts of TCP that hold data back on real time: Nagle's
// algorithm, and the pacing of BBR. Accepted sockets inherit this.
func (th *thread) socket() {
	const typeMask = 0xf
	if th.call.args[1]&typeMask != unix.SOCK_STREAM {
		th.then(func(fd int64) {
			id, _ := th.file(uint64(fd))
			th.tree.network.datagrams[id] = true
		})
		return
	}
	th.then(func(fd int64) {
		set := func(option uint64, value []byte) {
			th.injectAfterCall(unix.SYS_SETSOCKOPT, uint64(fd), unix.IPPROTO_TCP, option, th.scratch(value), uint64(len(value)))
		}
		if fd >= 0 {
			set(unix.TCP_NODELAY, bytesOf(new(int32(1))))
			set(unix.TCP_CONGESTION, []byte("reno"))
		}
	})
}

// address is where a socket leads: a port, with its host, or the path of a Unix socket.
type address struct {
	port       netip.AddrPort
	isDatagram bool
	path       string // begins with @ if it is abstract
}

func (a address) String() string {
	if a.path != "" {
		return a.path
	}
	return a.port.String()
}

// sockaddrBytes is the size of the largest address.
const sockaddrBytes = unix.SizeofSockaddrAny

// loadAddress reads a struct sockaddr for the socket of the thread's call. It reports false for a family that leads to no other program.
func (th *thread) loadAddress(pointer, size uint64) (a address, ok bool) {
	var raw [sockaddrBytes]byte
	size = min(uint64(uint32(size)), sockaddrBytes)
	if size <= 2 || !th.process.read(pointer, raw[:size]) {
		return a, false
	}
	switch port := binary.BigEndian.Uint16(raw[2:]); binary.NativeEndian.Uint16(raw[:]) {
	case unix.AF_INET:
		a.port = netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	case unix.AF_INET6:
		a.port = netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), port)
	case unix.AF_UNIX:
		a.path = th.socketPath(raw[2:size])
	default:
		return a, false
	}
	id, _ := th.file(th.call.args[0])
	a.isDatagram = th.tree.network.datagrams[id]
	return a, true
}

func (th *thread) socketPath(name []byte) string {
	if name[0] == 0 {
		return "@" + strings.TrimRight(string(name[1:]), "\x00")
	}
	name, _, _ = bytes.Cut(name, []byte{0})
	path := string(name)
	if !filepath.IsAbs(path) {
		folder, _ := os.Readlink(th.procPath("cwd"))
		path = filepath.Join(folder, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// noteAddress notes that a program serves the address that it binds or listens on.
func (th *thread) noteAddress() {
	th.then(func(result int64) {
		const sizeAddress, nameAddress = scratchAddress, scratchAddress + 8
		store(th.process, sizeAddress, uint32(sockaddrBytes))
		if result != 0 || th.injectAfterCall(unix.SYS_GETSOCKNAME, th.call.args[0], nameAddress, sizeAddress) != 0 {
			return
		}
		size, _ := load[uint32](th.process, sizeAddress)
		if a, ok := th.loadAddress(nameAddress, uint64(size)); ok {
			th.tree.network.serve(a)
		}
	})
}

// sendMessage looks only at the first of several messages.
func (th *thread) sendMessage() {
	header, _ := load[messageHeader](th.process, th.call.args[1])
	th.notePeer(header.name, header.nameLength)
}

// notePeer notes that the socket of the thread's call leads to an address, unless pointer is 0.
func (th *thread) notePeer(pointer, size uint64) {
	args := &th.call.args
	if a, ok := th.loadAddress(pointer, size); ok && !th.tree.network.serves(a) {
		id, _ := th.file(args[0])
		th.tree.network.outside[id] = outsideFile{a, th, args[0]}
	}
	th.resume()
}
