package yamlfile

import (
	"errors"
	"fmt"
	"slices"
)

// maxProblems bounds a report: past this, more lines help nobody.
const maxProblems = 20

// Pos is a place in a file. Line counts from 1; 0 means the whole file.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is one thing wrong with a file. Its text gives the cause and then,
// after a semicolon, the likely fix.
type Problem struct {
	Pos
	Text string
}

func (p Problem) Error() string { return fmt.Sprintf("%s: %s", p.Pos, p.Text) }

// Reader parses files and collects the problems found while their nodes are
// read, so that a loader is straight-line code and a user sees all of their
// mistakes at once. The zero value is ready to use.
type Reader struct {
	problems []Problem
	count    int
	label    string // starts the text of each problem, during ReadKey
}

// Errorf records a problem.
func (r *Reader) Errorf(at Pos, format string, args ...any) {
	r.count++
	if r.Full() {
		return
	}
	problem := Problem{at, r.label + fmt.Sprintf(format, args...)}
	if !slices.Contains(r.problems, problem) {
		r.problems = append(r.problems, problem)
	}
}

// ReadKey reads the value of a key, and puts the key before each mistake in it,
// since a line may hold many. An absent key gives the zero value.
func ReadKey[T any](parent *Node, key string, read func(*Node) T) (result T) {
	value := parent.Get(key)
	if value == nil {
		return result
	}
	outer := value.reader.label
	defer func() { value.reader.label = outer }()
	value.reader.label += key + ": "
	return read(value)
}

// Count grows with every problem, even one that Err leaves out as a repeat or
// for lack of room. So comparing two counts tells whether a step went wrong.
func (r *Reader) Count() int { return r.count }

// Full reports whether Err has no room for another problem, so that the caller
// can skip a costly search for its fix.
func (r *Reader) Full() bool { return len(r.problems) == maxProblems }

// Err returns the problems, one a line, or nil if there are none.
func (r *Reader) Err() error {
	all := make([]error, len(r.problems))
	for i, problem := range r.problems {
		all[i] = problem
	}
	return errors.Join(all...)
}
