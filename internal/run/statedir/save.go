package statedir

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"sync"

	"github.com/isaac-tools/isaac-sim/boards"
)

const (
	// writers is how many goroutines write files. The disk can merge their syncs.
	writers = 8
	// maxBatch is how many saves share one sync of the folder.
	maxBatch = 32
)

// errClosed answers a Save that comes after Close.
var errClosed = errors.New("the state folder is closed")

type save struct {
	robot  string
	memory boards.Memory
	done   func(error)
}

// queues holds the saves that wait for each writer. A robot always has the same
// writer, which keeps its saves in order.
type queues struct {
	mutex   sync.Mutex
	waiting [writers][]save
	running [writers]bool
	closed  bool
	active  sync.WaitGroup
}

// Save returns at once. It calls done, on another goroutine, when memory or a
// later Save of that robot is on disk, or with the reason why it is not. A
// robot's done calls come in order; they may call Save, and should be brief.
// An error names no path but the file's own name.
func (d *Dir) Save(robot string, memory boards.Memory, done func(error)) {
	q, writer := &d.queues, crc32.ChecksumIEEE([]byte(robot))%writers
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.closed {
		go done(errClosed)
		return
	}
	q.waiting[writer] = append(q.waiting[writer], save{robot, memory, done})
	if !q.running[writer] {
		q.running[writer] = true
		q.active.Go(func() {
			for batch := q.take(writer); len(batch) > 0; batch = q.take(writer) {
				d.write(batch)
			}
		})
	}
}

// take returns a writer's next saves. With none, the writer must end.
func (q *queues) take(writer uint32) []save {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	waiting := q.waiting[writer]
	batch := slices.Clone(waiting[:min(len(waiting), maxBatch)])
	clear(waiting[:len(batch)])
	q.waiting[writer], q.running[writer] = waiting[len(batch):], len(batch) > 0
	return batch
}

func (q *queues) close() {
	q.mutex.Lock()
	q.closed = true
	q.mutex.Unlock()
	q.active.Wait()
}

// write stores a batch, newest first: once a robot's memory is written, its
// earlier saves need not be.
func (d *Dir) write(batch []save) {
	errs, written := make([]error, len(batch)), map[string]bool{}
	for i, s := range slices.Backward(batch) {
		if !written[s.robot] {
			errs[i] = d.writeFile(fileName(s.robot), s.memory)
			written[s.robot] = errs[i] == nil
		}
	}
	folderErr := syncFolder(d.path)
	for i, s := range batch {
		err := cmp.Or(errs[i], folderErr)
		if err != nil {
			err = fmt.Errorf("cannot save %s: %w", fileName(s.robot), err)
		}
		s.done(err)
	}
}

func (d *Dir) writeFile(name string, memory boards.Memory) error {
	data, err := encodeFile(name, memory)
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(d.path, name), data)
}
