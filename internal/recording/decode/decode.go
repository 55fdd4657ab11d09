// Package decode turns recordings and raw captures into text, JSON Lines or CSV,
// in constant memory. No output holds a provisioning secret, or text that a
// terminal or a spreadsheet would act on. docs/recordings.md gives the formats.
package decode

import (
	"cmp"
	"errors"
	"io"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Format is a kind of output.
type Format string

// The formats.
const (
	Text  Format = "text"
	JSONL Format = "jsonl"
	CSV   Format = "csv"
)

// Formats lists every format.
var Formats = []Format{Text, JSONL, CSV}

// Options configures Print.
type Options struct {
	Input   Input
	Format  Format
	Profile *protocol.Profile
	Names   frametext.PartNames
	// Types, if not nil, are the only ones printed.
	Types *TypeSet
	// Hex adds each payload, unless it could hold a secret.
	Hex bool
	// Wide prints CSV with a column for each value, whatever Format and Hex say.
	Wide bool
	// Body gives Wide its columns. If it is nil, rows wait in a temporary file
	// until the input ends.
	Body *bodies.Body
}

// OutputError is a failure to write. Any other error is about the input.
type OutputError struct{ Err error }

func (e OutputError) Error() string { return "cannot write the output: " + e.Err.Error() }

func (e OutputError) Unwrap() error { return e.Err }

// Print writes the frames of source to out, up to any error. It returns no
// error if out's reader exits, as `head` does.
func Print(out io.Writer, source io.Reader, options Options) (*Summary, error) {
	f := newFormatter(options.Profile, options.Names)
	f.showsHex = options.Hex
	output := &flushingReader{source: source, out: out}
	printAll := printFrames
	if options.Wide {
		printAll = printWide
	}
	summary, err := printAll(f, output, options)
	if err = cmp.Or(err, output.flush()); errors.Is(err, errReaderExited) {
		return &Summary{}, nil
	}
	return summary, frametext.ExplainError(options.Profile, err)
}

// printFrames writes each frame that output reads, apart from the others.
func printFrames(f *formatter, output *flushingReader, options Options) (*Summary, error) {
	appendItem := f.appendText
	switch options.Format {
	case JSONL:
		appendItem = f.appendJSON
	case CSV:
		appendItem, output.header = f.appendCSV, csvHeader(options.Input)
	}
	return options.scan(output, func(item *Item) { output.waiting = appendItem(output.waiting, item) })
}

// scan calls yield with each frame that is to be printed, once the header is out.
func (o Options) scan(output *flushingReader, yield func(*Item)) (*Summary, error) {
	summary, err := o.Input.Scan(output, func(item *Item) {
		output.begin()
		if o.Types == nil || o.Types[item.Frame.ID()] {
			yield(item)
		}
	})
	if err == nil {
		output.begin()
	}
	return summary, err
}

// flushingReader writes what has been decoded before each read of the source. So a
// file costs one write a block, and a live pipe's frames show as they arrive.
type flushingReader struct {
	source  io.Reader
	out     io.Writer
	header  string // held back until the input shows itself to be of the right kind
	waiting []byte
}

func (r *flushingReader) begin() { r.waiting, r.header = append(r.waiting, r.header...), "" }

func (r *flushingReader) Read(buffer []byte) (int, error) {
	if err := r.flush(); err != nil {
		return 0, err
	}
	return r.source.Read(buffer)
}

func (r *flushingReader) flush() error {
	if len(r.waiting) == 0 {
		return nil
	}
	_, err := r.out.Write(r.waiting)
	r.waiting = r.waiting[:0]
	if err != nil {
		return OutputError{err}
	}
	return nil
}
