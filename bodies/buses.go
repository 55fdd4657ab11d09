package bodies

import (
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

const (
	defaultBaud = 921_600
	minBaud     = 300
	maxBaud     = 20_000_000
)

func isUART(name string) bool { return suggest.Fold(name) == "uart" }

// readBuses gives each secondary its link to the primary. Every other bus is
// wiring that a simulator has no use for.
func (l *loader) readBuses(list *yamlfile.Node) {
	before := l.Count()
	ids := idSet{}
	for _, entry := range list.List() {
		ids.add(entry.Get("id"))
		if isUART(l.unaliased(entry.Get("type"))) && entry.Get("peer").Present() {
			l.readLink(entry)
		}
	}
	if l.Count() > before {
		return // a board's bus may be among the faulty ones
	}
	primary := l.body.Boards[0].ID
	for _, board := range l.body.Boards[1:] {
		if board.Bus == (Bus{}) {
			l.Errorf(board.at, `the secondary board %q has no bus; under buses, add "- {id: %s_link, type: uart, board: %s, peer: %s}"`,
				board.ID, board.ID, primary, board.ID)
		}
	}
}

func (l *loader) readLink(entry *yamlfile.Node) {
	bus := Bus{ID: require(entry, "id", "link").Str(), Baud: defaultBaud}
	if baud := entry.Get("baud"); baud.Present() {
		bus.Baud = int(baud.Int(minBaud, maxBaud))
	}
	peerID := entry.Get("peer")
	board, boardFound := l.boardOf(entry)
	peer, peerFound := l.lookUp(peerID, "board", l.boards)
	if !boardFound || !peerFound {
		return
	}
	boards := l.body.Boards
	near, far := &boards[min(board, peer)], &boards[max(board, peer)]
	switch {
	case board == peer:
		peerID.Errorf("the bus %q links %q to itself; name the primary as its board and a secondary as its peer", bus.ID, far.ID)
	case near != &boards[0]:
		peerID.Errorf("the bus %q links the secondaries %q and %q, but only the primary relays; link each of them to %q alone",
			bus.ID, near.ID, far.ID, boards[0].ID)
	case far.Bus != (Bus{}):
		peerID.Errorf("the bus %q makes a cycle, as %q already links %q to %q; remove one of them", bus.ID, far.Bus.ID, far.ID, near.ID)
	default:
		far.Bus = bus
	}
}
