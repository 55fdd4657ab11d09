package outputs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

var errReplaced = errors.New("another program has changed it")

// File is a claimed output. Save writes it whole. One that grows is written with
// Write, and takes the place of the earlier file at the first Publish.
//
// A File is for one goroutine at a time. Its errors are those of the policy, or
// an *fs.PathError that names the path as the user gave it.
type File struct {
	path   string // as the user gave it
	target string // resolved; "" for a stream
	kind   *Kind
	lock   *flock.Flock // nil for a stream, or in a claimed folder
	stream *os.File     // set if the output is written directly
	// inFolder is set if the file has its place in a folder that is claimed for its kind.
	inFolder bool

	open      *os.File    // set from a Write until the next Flush
	flushed   fs.FileInfo // the file as the last Flush left it; nil before that
	offset    int64
	published bool
	err       error // the failure that ended the writing
}

// Path is the path as the user gave it.
func (f *File) Path() string { return f.path }

// hiddenPath returns the path of a hidden file beside the output.
func (f *File) hiddenPath(extension string) string {
	return filepath.Join(filepath.Dir(f.target), "."+filepath.Base(f.target)+"."+extension)
}

// draft is where the output is written until it is published. The name is fixed,
// so that the next run clears away what a killed one left.
func (f *File) draft() string { return f.hiddenPath("isaac-sim-draft") }

// CanSeek reports whether what has been written can be changed. In a pipe it cannot.
func (f *File) CanSeek() bool {
	_, err := f.Seek(0, io.SeekCurrent)
	return err == nil
}

// HasEarlier reports whether Publish would replace a file that is not empty.
func (f *File) HasEarlier() bool {
	info, err := os.Stat(f.target)
	return !f.published && err == nil && info.Size() > 0
}

// Write implements io.Writer. If it fails, all since the last Flush is taken
// back, so that the file never ends in half a record.
func (f *File) Write(data []byte) (n int, err error) {
	switch {
	case f.err != nil:
		return 0, f.err
	case f.stream != nil:
		n, err = f.stream.Write(data)
		return n, f.fail(err)
	case f.open == nil && f.flushed == nil:
		err = f.create()
	case f.open == nil:
		err = f.reopen()
	}
	if err == nil {
		n, err = f.open.WriteAt(data, f.offset)
		f.offset += int64(n)
	}
	return n, f.fail(err)
}

// Seek implements io.Seeker, from the start or from the current offset.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	if f.stream != nil {
		at, err := f.stream.Seek(offset, whence)
		return at, explain(f.path, err)
	}
	if whence == io.SeekCurrent {
		offset += f.offset
	}
	f.offset = offset
	return offset, nil
}

func (f *File) create() (err error) {
	if err := makeFolder(filepath.Dir(f.target), f.kind); err != nil {
		return err
	}
	earlier, _ := os.Stat(f.target) // nil if there is none
	mode, exact := fs.FileMode(0o644), false
	switch {
	case f.kind.Private:
		mode = 0o600
	case f.kind.Executable:
		mode, exact = 0o755, true
	case earlier != nil:
		mode, exact = earlier.Mode().Perm(), true
	}
	_ = os.Remove(f.draft()) // there is usually none
	if f.open, err = os.OpenFile(f.draft(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return err
	}
	if exact {
		_ = f.open.Chmod(mode) // it undoes the umask; some file systems keep no modes
	}
	if earlier != nil {
		keepOwner(f.open, earlier)
	}
	return nil
}

// reopen fails if the path no longer leads to the file that the last Flush left there.
func (f *File) reopen() error {
	path := f.draft()
	if f.published {
		path = f.target
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err != nil || !os.SameFile(info, f.flushed) || info.Size() != f.flushed.Size() {
		file.Close()
		return cmp.Or(err, errReplaced)
	}
	f.open = file
	return nil
}

// fail makes cause the error of every later write, and takes back what has not
// been flushed. It does nothing if cause is nil.
func (f *File) fail(cause error) error {
	if cause == nil {
		return nil
	}
	if f.open != nil {
		if f.flushed != nil {
			_ = f.open.Truncate(f.flushed.Size()) // the cause is the error to report
		}
		f.open.Close()
		f.open = nil
	}
	f.err = explain(f.path, cause)
	return f.err
}

// Flush hands what has been written to the system, and closes the descriptor
// until the next Write, so that a fleet's files need none.
func (f *File) Flush() error {
	if f.open == nil {
		return f.err
	}
	info, err := f.open.Stat()
	err = cmp.Or(err, f.open.Close())
	f.open, f.flushed = nil, info
	return f.fail(err)
}

// Publish is Flush, and puts the file at its path if anything has been written.
// From then on, what is flushed survives a SIGKILL.
func (f *File) Publish() error {
	if err := f.Flush(); err != nil || f.published || f.flushed == nil {
		return err
	}
	// Another program may have put a file there during the run.
	if _, f.err = f.check(); f.err != nil {
		return f.err
	}
	err := os.Rename(f.draft(), f.target)
	f.published = err == nil
	return f.fail(err)
}

// Save makes data the whole content of the output. If that fails, the path is
// left as it was.
func (f *File) Save(data []byte) error {
	if err := cmp.Or(f.writeDraft(data), f.Publish()); err != nil {
		return err
	} else if f.stream != nil {
		f.Close() // the reader of a FIFO waits for the end
		return nil
	}
	f.dropWithdrawn()
	claims.Lock()
	defer claims.Unlock()
	claims.saved[f.target] = true
	return nil
}

func (f *File) writeDraft(data []byte) error {
	f.flushed, f.offset, f.published, f.err = nil, 0, false, nil
	if _, err := f.Write(data); err != nil || f.stream != nil {
		return err
	}
	return f.fail(f.open.Sync()) // some file systems report a full disk only now
}

// Remove deletes the file at the path, if the policy would let the output replace it.
func (f *File) Remove() {
	if f.stream != nil {
		return
	}
	if earlier, _ := f.check(); earlier != nil {
		_ = os.Remove(f.target) // a later write reports a folder that cannot be changed
	}
}

// Close gives up the claim, and discards whatever has not been published.
func (f *File) Close() {
	switch {
	case f == nil || f.stream == os.Stdout || f.stream == os.Stderr:
	case f.stream != nil:
		f.stream.Close()
	default:
		_ = f.Flush()            // Publish has reported any error that matters
		_ = os.Remove(f.draft()) // there is usually none
		releaseLock(f.lock)
		unreserve(f.target, f.kind)
	}
}
