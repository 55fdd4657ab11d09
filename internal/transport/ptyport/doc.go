// Package ptyport makes a pseudo-terminal behave like a robot's USB serial
// port. The simulator holds the master; a host opens the slave through a
// symlink that outlives each pseudo-terminal.
//
// Unlike a USB device, a pseudo-terminal keeps unread bytes, settings and the
// exclusive flag from one host to the next, does not announce opens, and cuts
// writes short at any byte. A Port hides all of that behind transport.Link.
package ptyport
