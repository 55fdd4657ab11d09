package yamlfile

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	syntaxLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// syntaxFixes explains the parser's messages, by a part of their text.
var syntaxFixes = []struct {
	part, fix string
	fromZero  bool // with this message, the parser counts lines from 0
}{
	{"mapping values are not allowed", `check this line's indentation, and quote text that contains ": "`, false},
	{"expected ',' or ']'", "add a missing comma, close the [ that opens here or above, or quote items that contain brackets", true},
	{"expected ',' or '}'", "add a missing comma, close the { that opens here or above, or quote values that contain braces or commas", true},
	{"expected key", "check the indentation of this line and those that follow", true},
	{"expected '-' indicator", "check the indentation of the list that starts here", true},
	{"expected node content", "look for a stray comma or an open bracket", true},
	{"expected ':'", `write each entry as "key: value"`, false},
	{"end of stream", "close the quotation mark", false},
	{"unknown escape", `write \\ for a backslash, or use single quotes`, false},
	{"expected hexdecimal", `write \\ for a backslash, or use single quotes`, false},
	{"unknown anchor", "define it with & above this line, or quote text that starts with *", false},
	{"UTF-8", "save the file as UTF-8", false},
	{"cannot start any token", "quote text that starts with %, @ or `, or remove a ``` copied with the text", false},
}

// syntaxError records the parser's error, with a better line and a fix.
func (r *Reader) syntaxError(file string, data []byte, err error) {
	at := Pos{File: file}
	cause := err.Error()
	if match := syntaxLine.FindStringSubmatch(cause); match != nil {
		at.Line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
	}
	if line := tabLine(data, at.Line, cause); line > 0 {
		r.Errorf(Pos{file, line}, "a tab indents this line; YAML needs spaces")
		return
	}
	if line := noBreakSpaceLine(data, at.Line); line > 0 {
		r.Errorf(Pos{file, line}, noBreakSpaceProblem)
		return
	}
	for _, known := range syntaxFixes {
		if strings.Contains(cause, known.part) {
			cause += "; " + known.fix
			if known.fromZero {
				at.Line++
			}
			break
		}
	}
	if at.Line == 0 {
		at.Line = locate(data, cause)
	}
	if strings.Contains(cause, "exceeded max depth") {
		r.Errorf(at, tooDeep, maxDepth)
		return
	}
	// The name is left out: it may be a password that starts with *.
	r.Errorf(at, "not valid YAML: %s", unknownAnchor.ReplaceAllString(cause, "unknown anchor"))
}

// tabLine returns the line whose indentation caused an error, or 0. The
// parser blames a tab on the line before it about as often as on its own.
func tabLine(data []byte, from int, cause string) int {
	return firstLine(data, func(number int, line []byte) bool {
		indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
		return number >= from && bytes.ContainsRune(indent, '\t') &&
			(strings.Contains(cause, "tab") || number == max(from, 1) && strings.Contains(cause, "any token"))
	})
}

// locate finds the line of an error for which the parser gives none, as it does
// for bad bytes, for aliases, and for everything on the first line.
func locate(data []byte, cause string) int {
	alias := unknownAnchor.FindStringSubmatch(cause)
	return firstLine(data, func(_ int, line []byte) bool {
		switch {
		case alias != nil:
			return bytes.Contains(line, []byte("*"+alias[1]))
		case strings.Contains(cause, "UTF-8"):
			return !utf8.Valid(line)
		case strings.Contains(cause, "control characters"):
			return bytes.ContainsFunc(bytes.TrimRight(line, "\r\n"), func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
		}
		return true
	})
}

// firstLine returns the number of the first line that matches, or 0.
func firstLine(data []byte, matches func(number int, line []byte) bool) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if matches(number, line) {
			return number
		}
	}
	return 0
}
