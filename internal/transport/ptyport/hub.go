//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// timing holds every wait of a port, so that tests need not race any.
type timing struct {
	// settle is how long a new host has to flush or write before its session
	// starts anyway. Most serial libraries flush just after opening.
	settle time.Duration
	// guard is how long after Up a silent host is still expected to flush.
	// Many sleep for a second or two first, to let a board reset.
	guard time.Duration
	// stall is how long a host may read nothing, with the kernel's buffer
	// full, before new frames are dropped.
	stall time.Duration
	// linger is how long the last bytes before a Hangup wait to be read.
	linger time.Duration
	// replug is the pause after a failure to plug the port back in.
	replug time.Duration
}

var defaultTiming = timing{
	settle: 50 * time.Millisecond,
	guard:  5 * time.Second,
	stall:  time.Second,
	linger: 100 * time.Millisecond,
	replug: time.Second,
}

// Hub holds what the ports of one process share: the watcher of opens and the
// folders for symlinks. Its methods may be called from any goroutine.
type Hub struct {
	watcher *watcher
	timing  timing
	now     func() time.Time
	// newDriver and stopWatching depend on the clock.
	newDriver    func(*Port) driver
	stopWatching func() error

	mu      sync.Mutex
	ports   map[string]*Port // by the path of the symlink
	folders folders
	closed  bool
}

// NewHub returns a hub with no ports. It clears away the private folders of
// simulators that crashed.
func NewHub() (*Hub, error) {
	watcher, err := newWatcher()
	if err != nil {
		return nil, err
	}
	sweepPrivateFolders()
	return &Hub{
		watcher: watcher, timing: defaultTiming, ports: map[string]*Port{},
		now: time.Now, newDriver: newRealDriver, stopWatching: watcher.close,
	}, nil
}

// NewPort makes a port that hosts can open at once. Its symlink is at link,
// or, if link is empty, is called name in the hub's private folder.
func (h *Hub) NewPort(name, link string) (*Port, error) {
	port, err := h.newPort(name, link)
	if err != nil {
		return nil, fmt.Errorf("serial port for %s: %w", name, explainFileLimit(err))
	}
	return port, nil
}

func (h *Hub) newPort(name, link string) (*Port, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, errors.New("the hub is closed")
	}
	path, err := h.linkPath(name, link)
	if err != nil {
		return nil, err
	}
	if h.ports[path] != nil {
		return nil, fmt.Errorf("%s is already the link of another robot", path)
	}
	port := &Port{hub: h, symlink: symlink{path: path}, plugged: true}
	port.out.stall, port.out.now = h.timing.stall, h.now
	port.driver = h.newDriver(port)
	// The private folder's own lock covers the links in it.
	if link != "" {
		if err := port.symlink.claim(); err != nil {
			return nil, err
		}
	}
	if err := port.plug(); err != nil {
		return nil, errors.Join(err, port.symlink.release())
	}
	h.ports[path] = port
	return port, nil
}

// linkPath returns the absolute path for a link, in a folder that exists.
func (h *Hub) linkPath(name, link string) (string, error) {
	if link == "" {
		if name != filepath.Base(name) || !filepath.IsLocal(name) || name == "." {
			return "", fmt.Errorf("%q cannot be the name of a file: choose a path with --pty-link", name)
		}
		folder, err := h.folders.privatePath()
		return filepath.Join(folder, name), err
	}
	path, err := filepath.Abs(link)
	if err == nil {
		err = h.folders.create(filepath.Dir(path))
	}
	if err != nil {
		return "", fmt.Errorf("cannot make the folder for %s: %w", link, err)
	}
	return path, nil
}

func (h *Hub) forget(port *Port) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.ports, port.Path())
}

// Close closes any ports that remain and removes the folders that the hub
// made, unless somebody else has put files in them.
func (h *Hub) Close() error {
	h.mu.Lock()
	closed, ports := h.closed, slices.Collect(maps.Values(h.ports))
	h.closed = true
	h.mu.Unlock()
	if closed {
		return nil
	}
	var err error
	for _, port := range ports {
		err = errors.Join(err, port.Close())
	}
	return errors.Join(err, h.stopWatching(), h.folders.remove())
}
