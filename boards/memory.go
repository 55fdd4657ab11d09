package boards

import (
	"errors"
	"time"
)

// Memory is what a board keeps through a reboot. The zero value is that of a
// new board. Its slices are never changed once stored, so copies can share them.
type Memory struct {
	// Key is the 32-byte secp256k1 identity, made on first boot. It is secret.
	Key []byte
	// RobotID is the 32 bytes of the last pairing, or nil.
	RobotID []byte
	// Calibration is the whole tree as CBOR; nil while it is still the body file's.
	Calibration []byte
	// Config is the provisioning map as CBOR, or nil. It holds secrets.
	Config []byte
	// Skill is the rule bundle, or nil.
	Skill []byte
}

// maxWaitingWrites bounds the requests that wait for a slow store.
const maxWaitingWrites = 64

var errStoreBusy = errors.New("too many writes are waiting")

// write is a request that reads or changes the memory.
type write struct {
	// change edits a copy of the memory, and reports whether to store it.
	change func(*Memory) bool
	// stored runs once the change is stored, or has failed and been forgotten.
	stored func(error)
}

// storage serves writes one at a time, so that each sees all those before it,
// and none is acknowledged until it would survive a loss of power.
type storage struct {
	memory  Memory
	waiting []write
	writing *Memory // the first of waiting is on its way to the store
	// mustReconnect is set by a write that needs a new MQTT session. That waits
	// for the writes behind it, whose answers would be lost with the old session.
	mustReconnect bool
}

// Memory returns what the board has stored.
func (b *Board) Memory() Memory { return b.memory }

func (b *Board) persist(change func(*Memory) bool, stored func(error)) {
	if len(b.waiting) == maxWaitingWrites {
		stored(errStoreBusy)
		return
	}
	if b.waiting = append(b.waiting, write{change, stored}); len(b.waiting) == 1 {
		b.serveWrites()
	}
}

func (b *Board) serveWrites() {
	for len(b.waiting) > 0 && b.writing == nil {
		changed := b.memory
		if !b.waiting[0].change(&changed) {
			b.waiting = b.waiting[1:]
			continue
		}
		b.writing = &changed
		if done, err := b.Hardware.Store(changed); done {
			b.finishWrite(err)
		}
	}
	if b.mustReconnect && len(b.waiting) == 0 {
		b.mustReconnect = false
		b.Hardware.Reconnect()
	}
}

// Stored ends a write that Hardware.Store left unfinished.
func (b *Board) Stored(now time.Duration, err error) {
	b.now = now
	b.finishWrite(err)
	b.serveWrites()
	b.schedule()
}

func (b *Board) finishWrite(err error) {
	if err == nil {
		b.memory = *b.writing
	} else {
		b.note(StoreFailed, NoPort, "the store failed: %v", err)
	}
	b.waiting[0].stored(err)
	b.waiting, b.writing = b.waiting[1:], nil
}
