package decode

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
)

// printWide writes a wide table of the frames that output reads.
func printWide(f *formatter, output *flushingReader, options Options) (*Summary, error) {
	table := newWideTable(f, options)
	var held *heldRows
	if options.Body != nil {
		order := table.columns.order()
		output.header = table.header(options.Input, order)
		table.emit = func(place, message []byte) {
			output.waiting = appendRow(output.waiting, place, order, func(i int) []byte { return table.columns.all[i].cell }, message)
		}
	} else {
		var err error
		if held, err = newHeldRows(table.columns); err != nil {
			return &Summary{}, err
		}
		defer held.close()
		table.emit = held.add
	}
	summary, err := options.scan(output, table.add)
	table.endRow()
	summary.Misfits = table.misfits
	if held != nil && (err == nil || table.row > 0) {
		order := table.columns.order()
		output.waiting = append(output.waiting, table.header(options.Input, order)...)
		err = cmp.Or(held.copyTo(output, order), err)
	}
	return summary, err
}

// appendRow appends a line of the table, with the cells of its columns in the given order.
func appendRow(dst, place []byte, order []int, cell func(column int) []byte, message []byte) []byte {
	dst = append(dst, place...)
	for _, i := range order {
		dst = append(append(dst, cell(i)...), ',')
	}
	return append(append(dst, message...), '\n')
}

// heldRows keeps rows in a temporary file until the input has ended, since without a
// body only then is the header known. The file holds what will be printed, so no secrets.
//
// A line is a row's place, its values in the order in which their columns were
// found, and its message, with tabs between the three.
type heldRows struct {
	columns *columns
	file    *os.File
	writer  *bufio.Writer // its Flush returns the first error of any write
	line    []byte
}

func heldRowsError(err error) error {
	return OutputError{fmt.Errorf("without --body, --wide needs a temporary file: %w", err)}
}

func newHeldRows(columns *columns) (*heldRows, error) {
	file, err := os.CreateTemp("", "isaac-sim-rows-")
	if err != nil {
		return nil, heldRowsError(err)
	}
	// Removing it now leaves nothing behind a killed command. Windows refuses, so close tries again.
	_ = os.Remove(file.Name())
	return &heldRows{columns: columns, file: file, writer: bufio.NewWriterSize(file, blockSize)}, nil
}

func (h *heldRows) close() {
	_ = h.file.Close()
	_ = os.Remove(h.file.Name())
}

func (h *heldRows) add(place, message []byte) {
	line := append(append(h.line[:0], place...), '\t')
	for i := range h.columns.all {
		line = append(append(line, h.columns.all[i].cell...), ',')
	}
	h.line = append(append(append(line, '\t'), message...), '\n')
	_, _ = h.writer.Write(h.line)
}

// copyTo writes the rows with their columns in the given order, and empty cells for those found later.
func (h *heldRows) copyTo(output *flushingReader, order []int) error {
	if err := h.writer.Flush(); err != nil {
		output.waiting = nil
		return heldRowsError(err)
	}
	const longestLine = 1 << 20 // far more than maxColumns numbers and a message
	lines := bufio.NewScanner(io.NewSectionReader(h.file, 0, 1<<62))
	lines.Buffer(make([]byte, blockSize), longestLine)
	cells := make([][]byte, len(order))
	for lines.Scan() {
		place, rest, _ := bytes.Cut(lines.Bytes(), []byte{'\t'})
		values, message, _ := bytes.Cut(rest, []byte{'\t'})
		for i := range cells {
			end := max(0, bytes.IndexByte(values, ','))
			cells[i], values = values[:end], values[min(end+1, len(values)):]
		}
		output.waiting = appendRow(output.waiting, place, order, func(i int) []byte { return cells[i] }, message)
		if len(output.waiting) >= blockSize {
			if err := output.flush(); err != nil {
				return err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return heldRowsError(err)
	}
	return nil
}
