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
}

// Errorf records a problem.
func (r *Reader) Errorf(at Pos, format string, args ...any) {
	if len(r.problems) == maxProblems {
		return
	}
	problem := Problem{at, fmt.Sprintf(format, args...)}
	if !slices.Contains(r.problems, problem) {
		r.problems = append(r.problems, problem)
	}
}

// Count is the number of problems so far.
func (r *Reader) Count() int { return len(r.problems) }

// Err returns the problems, one a line, or nil if there are none.
func (r *Reader) Err() error {
	all := make([]error, len(r.problems))
	for i, problem := range r.problems {
		all[i] = problem
	}
	return errors.Join(all...)
}
