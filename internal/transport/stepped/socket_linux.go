package stepped

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

const socketFlags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// sendAtOnce turns off what makes TCP wait in real time: Nagle's algorithm, and the
// pacing of a congestion control such as BBR. Accepted sockets inherit both settings.
func sendAtOnce(fd int) {
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	_ = unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "reno") // every kernel has it, for every user
}

// copyListener returns a descriptor of the listener that the runtime's poller does not know.
func copyListener(listener net.Listener) (fd int, err error) {
	conn, err := listener.(*net.TCPListener).SyscallConn()
	if err != nil {
		return -1, err
	}
	_ = conn.Control(func(original uintptr) { // fails only once closed
		sendAtOnce(int(original))
		fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0)
	})
	return fd, err
}

// acceptSocket returns -1 and no error if no connection is waiting.
func acceptSocket(listener int) (int, netip.AddrPort, error) {
	for {
		fd, peer, err := unix.Accept4(listener, socketFlags)
		switch {
		case err == nil:
			sendAtOnce(fd) // in case it came before the listener was set
			return fd, addrPort(peer), nil
		case errors.Is(err, unix.EAGAIN):
			return -1, netip.AddrPort{}, nil
		case !errors.Is(err, unix.ECONNABORTED):
			return -1, netip.AddrPort{}, err
		}
	}
}

func startConnecting(peer netip.AddrPort) (int, error) {
	family := unix.AF_INET6
	if peer.Addr().Is4() {
		family = unix.AF_INET
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return -1, err
	}
	sendAtOnce(fd)
	if err := unix.Connect(fd, sockaddr(peer)); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		closeSocket(fd)
		return -1, err
	}
	return fd, nil
}

// checkConnecting relies on this machine answering a SYN inside the call that sends it.
func checkConnecting(fd int, peer netip.AddrPort) (dialState, error) {
	err := unix.Connect(fd, sockaddr(peer))
	name, _ := unix.Getsockname(fd)
	own := addrPort(name)
	switch {
	case errors.Is(err, unix.EALREADY) && (own.Addr().IsLoopback() || own.Addr() == peer.Addr()):
		return dropped, nil
	case errors.Is(err, unix.EALREADY):
		return underWay, nil
	case err != nil && !errors.Is(err, unix.EISCONN):
		return underWay, err
	case own == peer: // the port was free, and the kernel gave it to this very socket
		_ = unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
		return underWay, unix.ECONNREFUSED
	}
	return connected, nil
}

func sockaddr(addr netip.AddrPort) unix.Sockaddr {
	if addr.Addr().Is4() {
		return &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}
	}
	result := &unix.SockaddrInet6{Addr: addr.Addr().As16(), Port: int(addr.Port())}
	if zone := addr.Addr().Zone(); zone != "" {
		if device, err := net.InterfaceByName(zone); err == nil {
			result.ZoneId = uint32(device.Index)
		}
	}
	return result
}

func addrPort(addr unix.Sockaddr) netip.AddrPort {
	switch addr := addr.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(addr.Addr), uint16(addr.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(addr.Addr).Unmap(), uint16(addr.Port))
	}
	return netip.AddrPort{}
}

// readSocket returns 0 and no error if there is nothing to read.
func readSocket(fd int, into []byte) (int, error) {
	n, errno := transfer(unix.SYS_RECVFROM, fd, into, 0)
	switch {
	case errno == unix.EAGAIN:
		return 0, nil
	case errno != 0:
		return 0, errno
	case n == 0:
		return 0, io.EOF
	}
	return n, nil
}

// writeSocket returns 0 and no error if there is no room.
func writeSocket(fd int, data []byte) (int, error) {
	n, errno := transfer(unix.SYS_SENDTO, fd, data, unix.MSG_NOSIGNAL)
	switch errno {
	case 0:
		return n, nil
	case unix.EAGAIN:
		return 0, nil
	}
	return 0, errno
}

// transfer never blocks, so it need not tell the scheduler, which would wake its monitor thread.
func transfer(call uintptr, fd int, data []byte, flags uintptr) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), flags, 0, 0)
	return int(n), errno
}

func setWriteBuffer(fd, size int) { _ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, size) }

func closeSocketWrite(fd int) { _ = unix.Shutdown(fd, unix.SHUT_WR) }

// closeSocket shuts the socket down first, as a child between fork and exec may hold it too.
func closeSocket(fd int) {
	_ = unix.Shutdown(fd, unix.SHUT_RDWR)
	_ = unix.Close(fd)
}
