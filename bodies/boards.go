package bodies

import (
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// BoardRoles lists the roles that a board can have.
var BoardRoles = []BoardRole{Display, Identity, Speaker, Microphone}

func (l *loader) readBoards(root *yamlfile.Node) {
	list := root.Get("boards")
	if !list.Present() || list.Kind == yamlfile.List && len(list.Items) == 0 {
		root.Errorf(`the body has no boards; add one, like "boards: [{id: main}]"`)
	}
	ids := idSet{}
	l.boards = map[string]int{}
	for index, entry := range entries(list, "boards", maxBoards) {
		transport := entry.Get("transport")
		board := Board{
			ID:         readBoardID(require(entry, "id", "main"), ids),
			at:         entry.Pos,
			Transports: readNames(l, transport, "transport", Transports),
			Roles:      readNames(l, entry.Get("roles"), "board role", BoardRoles),
		}
		if index == 0 && !transport.Present() {
			board.Transports = []Transport{USBSerial}
		}
		l.boards[board.ID] = index
		l.body.Boards = append(l.body.Boards, board)
	}
}

func readBoardID(value *yamlfile.Node, ids idSet) string {
	id := ids.add(value)
	switch {
	case strings.ContainsFunc(id, func(r rune) bool { return r > '~' }):
		value.Errorf("the board id %.60q is not ASCII, as HELLO needs; use letters without accents", id)
	case len(id) > maxBoardIDBytes:
		value.Errorf("the board id %.60q is %d bytes long, and HELLO holds %d; shorten it", id, len(id), maxBoardIDBytes)
	}
	return id
}

// readNames reads one name or a list. It returns those that are known, once each.
func readNames[S ~string](l *loader, list *yamlfile.Node, what string, known []S) []S {
	var names []S
	for _, item := range list.OneOrList() {
		text := l.unaliased(item)
		name, ok := suggest.Match(text, known)
		switch {
		case ok && !slices.Contains(names, name):
			names = append(names, name)
		case !ok && !isUART(text): // a secondary's uart is described by its bus
			l.warnf(item, "the unknown %s %q is ignored; %s", what, text, suggest.Fix(text, known))
		}
	}
	return names
}
