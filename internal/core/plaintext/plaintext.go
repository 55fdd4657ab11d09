// Package plaintext decodes users' files, hides passwords, and escapes untrusted
// text for terminals, file names and shells.
package plaintext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Line escapes what a terminal would act on: control characters, line breaks,
// direction overrides and bytes that are not UTF-8.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Lines is Line for each line of text.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n")
}

// FileName turns a name into one that is safe as a single element of a path.
func FileName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
	// Keep the end: that is where a robot's number is.
	const maxRunes = 60
	runes := []rune(safe)
	return string(runes[max(0, len(runes)-maxRunes):])
}

// ShellLine joins words into a line that a POSIX shell splits into the same words.
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

// ShellWord quotes a word for a POSIX shell, if it needs it, in a form that Line
// leaves alone. Line breaks at its very end are lost.
func ShellWord(word string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,@%+", r)
	}
	switch {
	case word != "" && !strings.ContainsFunc(word, needsQuotes):
		return word
	case Line(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(word) {
		switch {
		case b == '\n':
			escaped.WriteString(`\n`)
		case b < ' ' || b > '~' || b == '\\':
			fmt.Fprintf(&escaped, `\0%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	return `"$(printf %b ` + ShellWord(escaped.String()) + `)"`
}
