package yamlfile

import (
	"regexp"
	"strings"
)

// Text copied from a web page often has no-break spaces, which look like
// spaces, but which YAML takes for letters.
const (
	noBreakSpace        = "\u00a0"
	noBreakSpaceProblem = "this line has a no-break space (U+00A0) where YAML needs a plain one; type its spaces again"
)

var structuralNoBreakSpace = regexp.MustCompile(`^[ -]*(?:[\w.-]+:)?\x{A0}|[{,] *[\w.-]+:\x{A0}`)

// hasMisplacedNoBreakSpace reports whether a no-break space indents text, or follows its dash or key.
func hasMisplacedNoBreakSpace(text string) bool {
	return strings.Contains(text, noBreakSpace) && structuralNoBreakSpace.MatchString(text)
}

// noBreakSpaceLine returns the line of a no-break space that caused a syntax
// error, or 0. The parser may count lines from 0.
func noBreakSpaceLine(data []byte, errorLine int) int {
	return firstLine(data, func(number int, line []byte) bool {
		return number <= errorLine+1 && hasMisplacedNoBreakSpace(string(line))
	})
}
